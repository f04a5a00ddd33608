//! What the game asks of the page.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "import('./page.js').Page")]
    #[derive(Clone)]
    pub type Page;

    /// One of the console's replies or events.
    #[wasm_bindgen(method)]
    pub fn print(this: &Page, json: &str);

    /// The player has logged out, perhaps with something gone wrong.
    #[wasm_bindgen(method, js_name = showTitle)]
    pub fn show_title(this: &Page, complaint: Option<String>);

    /// The player has quit.
    #[wasm_bindgen(method)]
    pub fn close(this: &Page);

    #[wasm_bindgen(method, js_name = loseGraphics)]
    pub fn lose_graphics(this: &Page);

    #[wasm_bindgen(method)]
    pub fn crash(this: &Page, cause: &str);
}

//! `farstep_bindgen WASM FOLDER NAME` writes `NAME.js` and `NAME_bg.wasm`. It builds in a third of the time that
//! wasm-bindgen's own command line takes. With `KEEP_NAMES` set, functions keep their names, for a profiler.

use std::{env, error::Error};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [wasm, folder, name] = &arguments[..] else {
        return Err("expected WASM FOLDER NAME".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(wasm).out_name(name).web(true)?.omit_default_module_path(false);
    let keeps_names = env::var_os("KEEP_NAMES").is_some();
    bindgen.remove_name_section(!keeps_names).remove_producers_section(true);
    Ok(bindgen.generate(folder)?)
}

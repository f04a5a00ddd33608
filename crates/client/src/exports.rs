//! What the page asks of the game. It is the program's, since a library's exports end up in whatever links it.

use std::{
    panic,
    path::Path,
    sync::mpsc::{self, Sender},
};

use clap::ValueEnum;
use farstep_client::game::{
    browser::{DATA, Launch, Page, Request},
    console::Console,
    session::{
        Connect, Server,
        characters::Characters,
        keyring::KeyScope,
        solo_save::{self, Import},
        start_in,
    },
    view::{Cue, Flags, SAMPLE_RATE},
};
use farstep_shared::game::{
    address::ServerAddress, language::parse_tag, name::PlayerName, secret::Secret,
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Game {
    server: Server,
    lines: Sender<String>,
    requests: Sender<Request>,
    /// The renderer starts with the first session, so that it slows nobody who is typing a name.
    launch: Option<Launch>,
}

#[wasm_bindgen]
impl Game {
    /// With `joins`, sessions are on the server that the page came from. Without, they are in the page.
    #[wasm_bindgen(constructor)]
    pub fn new(
        page: Page,
        joins: bool,
        quality: Option<String>,
        resolution: Option<String>,
        language: &str,
    ) -> Result<Self, JsError> {
        let witness = page.clone();
        panic::set_hook(Box::new(move |cause| witness.crash(&cause.to_string())));
        let flags = Flags {
            quality: choice(quality, "?quality= takes low or high.")?,
            resolution: choice(resolution, "?resolution= takes adaptive or full.")?,
        };
        start_in(Some(
            parse_tag(language).map_err(|why| JsError::new(&format!("?language=: {why}.")))?,
        ));
        let server = match joins.then(ServerAddress::of_this_page) {
            Some(Some(address)) => Server::Remote(address),
            Some(None) => return Err(JsError::new("This page's address names no server.")),
            None => Server::Own(None),
        };
        let ((console, lines), (requests, inbox)) = (Console::new(false), mpsc::channel());
        Ok(Self { server, lines, requests, launch: Some(Launch { page, console, inbox, flags }) })
    }

    /// The names that have been played here.
    pub fn characters(&self) -> Vec<String> {
        let is_alone = matches!(self.server, Server::Own(_));
        let mut all = Characters::open(Path::new(DATA)).list();
        all.retain(|it| (it.scope == KeyScope::Local) == is_alone);
        all.dedup_by_key(|it| it.name.key());
        all.iter().map(|it| it.name.to_string()).collect()
    }

    /// Starts a session. `code` is one from `link` or from the operator.
    pub fn enter(&mut self, name: &str, code: Option<String>) -> Result<(), JsError> {
        let (name, claim) = (name.trim().parse()?, code.as_deref().map(Secret::from_code));
        let connect = Connect { server: self.server.clone(), name, claim, trust: None };
        self.requests.send(Request::Enter(connect))?;
        self.launch.take().map_or(Ok(()), Launch::run)
    }

    /// One line of the console. Its reply is printed.
    pub fn command(&self, line: String) -> Result<(), JsError> {
        Ok(self.lines.send(line)?)
    }

    /// Has the next frame save a game that is played alone.
    pub fn save(&self) {
        _ = self.requests.send(Request::Save);
    }

    #[wasm_bindgen(js_name = exportSave)]
    pub fn export_save(&self) -> Result<String, JsError> {
        Ok(solo_save::export(Path::new(DATA))?)
    }

    /// Checks an exported save, and returns the names of the characters that importing it would replace.
    #[wasm_bindgen(js_name = checkSave)]
    pub fn check_save(&self, text: &str) -> Result<Vec<String>, JsError> {
        Ok(Import::check(text, Path::new(DATA))?
            .replaced()
            .iter()
            .map(PlayerName::to_string)
            .collect())
    }

    /// Returns the names of the characters that were left out, since they are damaged.
    #[wasm_bindgen(js_name = importSave)]
    pub fn import_save(&self, text: &str) -> Result<Vec<String>, JsError> {
        let import = Import::check(text, Path::new(DATA))?;
        let damaged = import.damaged.clone();
        import.apply(Path::new(DATA))?;
        Ok(damaged)
    }
}

#[wasm_bindgen(getter_with_clone)]
pub struct Sound {
    pub rate: f32,
    pub channels: u32,
    /// The channels' samples, interleaved.
    pub samples: Vec<f32>,
}

/// The cue with this number. There is none past the last.
#[wasm_bindgen]
pub fn synthesise(cue: usize) -> Option<Sound> {
    let (channels, samples) = Cue::all().nth(cue)?.samples();
    Some(Sound { rate: SAMPLE_RATE, channels, samples })
}

fn choice<T: ValueEnum>(word: Option<String>, fault: &str) -> Result<Option<T>, JsError> {
    word.map(|it| T::from_str(&it, true).map_err(|_| JsError::new(fault))).transpose()
}

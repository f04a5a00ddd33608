//! Storage in `localStorage`, whose keys are the paths. A write is done when it returns, so closing the tab loses
//! none.

use std::{
    collections::BTreeSet,
    io::{self, ErrorKind},
    path::Path,
    time::SystemTime,
};

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DomException, Storage};

use crate::game::language::tr;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_to_string(path).map(String::into_bytes)
}

pub fn read_to_string(path: impl AsRef<Path>) -> io::Result<String> {
    let text = storage()?.get_item(&path.as_ref().to_string_lossy()).map_err(explain)?;
    text.ok_or(ErrorKind::NotFound.into())
}

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    storage()?.set_item(&path.to_string_lossy(), text).map_err(explain)
}

/// Writes a text unless the path has one.
pub fn write_once(path: &Path, text: &str) -> io::Result<()> {
    if exists(path) { Ok(()) } else { write(path, text) }
}

pub fn remove(path: impl AsRef<Path>) -> io::Result<()> {
    storage()?.remove_item(&path.as_ref().to_string_lossy()).map_err(explain)
}

pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    let (from, to) = (from.as_ref(), to.as_ref());
    write(to, &read_to_string(from)?)?;
    remove(from)
}

/// A folder is an empty entry. Texts can be written under it without one.
pub fn create_folder(path: &Path) -> io::Result<()> {
    write(path, "")
}

pub fn exists(path: &Path) -> bool {
    read_to_string(path).is_ok()
}

/// A browser keeps no times.
pub fn modified(_: &Path) -> Option<SystemTime> {
    None
}

/// The names of a folder's entries, in order. A folder that is missing has none.
pub fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let keys = storage().into_iter().flat_map(|storage| {
        (0..storage.length().unwrap_or_default())
            .filter_map(move |index| storage.key(index).ok()?)
    });
    let name = |key: String| {
        Some(Path::new(&key).strip_prefix(folder).ok()?.iter().next()?.to_str()?.to_owned())
    };
    keys.filter_map(name).collect::<BTreeSet<_>>().into_iter()
}

fn storage() -> io::Result<Storage> {
    web_sys::window().and_then(|window| window.local_storage().ok()?).ok_or_else(refused)
}

fn explain(error: JsValue) -> io::Error {
    match error.dyn_ref::<DomException>() {
        Some(error) if error.name() == "QuotaExceededError" => {
            io::Error::new(ErrorKind::StorageFull, tr!("cause-storage-full"))
        }
        _ => refused(),
    }
}

fn refused() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, tr!("cause-storage-refused"))
}

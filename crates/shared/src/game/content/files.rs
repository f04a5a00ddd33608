//! The assets as bytes, from a folder or from inside the program.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, DirEntry, include_dir};
use thiserror::Error;

use super::fault::{Fault, Faults};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/$FARSTEP_ASSETS");

pub(super) const LARGEST_FILE: u64 = 1 << 20;
/// Deep enough for folders of icons, and an end to links that lead in circles.
const DEEPEST_FOLDER: usize = 4;

#[derive(Clone, Debug, Default)]
pub enum Source {
    #[default]
    BuiltIn,
    Folder(PathBuf),
}

impl From<Option<PathBuf>> for Source {
    fn from(folder: Option<PathBuf>) -> Self {
        folder.map_or(Self::BuiltIn, Self::Folder)
    }
}

impl Source {
    pub fn files(&self) -> Result<Files, Faults> {
        let mut files = Files::default();
        match self {
            Self::BuiltIn => files.add_built_in(&BUILT_IN),
            Self::Folder(folder) => files.add_folder(folder, "").map_err(|error| {
                let message = format!("cannot read the assets folder: {error}");
                Fault::error(&folder.display().to_string(), message)
            })?,
        }
        Ok(files)
    }
}

#[derive(Clone, Debug, Error)]
pub(super) enum Unreadable {
    #[error("the file is larger than 1 MiB")]
    TooLarge,
    #[error("cannot read it: {0}")]
    Io(Arc<io::Error>),
}

/// Each file's bytes, or why they could not be had, by its path with `/` between the parts.
#[derive(Clone, Debug, Default)]
pub struct Files(pub(super) BTreeMap<String, Result<Vec<u8>, Unreadable>>);

impl Files {
    pub fn insert(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        let bytes = Some(bytes.into()).filter(|bytes| bytes.len() as u64 <= LARGEST_FILE);
        self.0.insert(path.to_owned(), bytes.ok_or(Unreadable::TooLarge));
    }

    pub fn remove(&mut self, prefix: &str) {
        self.0.retain(|path, _| !path.starts_with(prefix));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().filter_map(|(path, bytes)| Some((path.as_str(), bytes.as_deref().ok()?)))
    }

    /// Writes every file under a folder. If any is there already, it writes none.
    pub fn export(&self, folder: &Path) -> io::Result<()> {
        if let Some((path, _)) = self.iter().find(|(path, _)| folder.join(path).exists()) {
            let message = format!("{path} is there already; choose an empty folder");
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
        }
        for (path, bytes) in self.iter() {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, bytes)?;
        }
        Ok(())
    }

    fn add_built_in(&mut self, folder: &Dir) {
        let name =
            |entry: &DirEntry| entry.path().file_name().unwrap_or_default().display().to_string();
        for entry in folder.entries().iter().filter(|entry| !is_litter(&name(entry))) {
            match entry {
                DirEntry::Dir(folder) => self.add_built_in(folder),
                DirEntry::File(file) => {
                    self.insert(&file.path().to_string_lossy().replace('\\', "/"), file.contents());
                }
            }
        }
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = format!("{prefix}{name}");
            if !is_litter(&name)
                && let Err(error) = self.add_entry(&entry.path(), &path)
            {
                self.0.insert(path, Err(Unreadable::Io(error.into())));
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, entry: &Path, path: &str) -> io::Result<()> {
        let kind = fs::metadata(entry)?;
        if kind.is_dir() && path.matches('/').count() < DEEPEST_FOLDER {
            self.add_folder(entry, &format!("{path}/"))
        } else if kind.is_file() {
            let mut bytes = Vec::new();
            File::open(entry)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
            self.insert(path, bytes);
            Ok(())
        } else {
            // Opening a pipe would wait for ever.
            Err(io::Error::other("it is not a plain file"))
        }
    }
}

/// What editors and file managers leave beside real files.
fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(['.', '#', '~'])
        || ["~", ".bak", ".swp", ".tmp", ".orig", ".old"].iter().any(|end| name.ends_with(end))
        || ["thumbs.db", "desktop.ini", "__macosx"].contains(&name.as_str())
}

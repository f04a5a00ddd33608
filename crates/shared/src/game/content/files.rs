//! The assets as bytes, from a folder or from inside the program.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use include_dir::{Dir, DirEntry, include_dir};
use thiserror::Error;

use super::fault::{Fault, Faults};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/$BUILT_IN_ASSETS");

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
            Self::Folder(folder) => files.add_root(folder).map_err(|error| {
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
    #[error("it is a link that leads outside the content's folder")]
    Outside,
    #[error("cannot read it: {0}")]
    Io(Arc<io::Error>),
}

type Bytes = Result<Vec<u8>, Unreadable>;

/// A file on disk is read when it is first wanted, so one that nothing uses costs no memory or time.
#[derive(Clone, Debug)]
pub(super) enum Asset {
    InHand(Bytes),
    OnDisk(PathBuf, OnceLock<Bytes>),
}

impl Asset {
    /// They are the same at every call, whatever becomes of the file.
    pub(super) fn bytes(&self) -> Result<&[u8], &Unreadable> {
        match self {
            Self::InHand(bytes) => bytes.as_deref(),
            Self::OnDisk(path, bytes) => bytes.get_or_init(|| read(path)).as_deref(),
        }
    }

    /// The bytes, which are not kept.
    pub(super) fn peek(&self) -> Result<Cow<'_, [u8]>, Unreadable> {
        match self {
            Self::InHand(_) => self.bytes().map(Cow::Borrowed).map_err(Clone::clone),
            Self::OnDisk(path, _) => read(path).map(Cow::Owned),
        }
    }
}

fn read(path: &Path) -> Bytes {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|it| it.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    read.map_err(|error| Unreadable::Io(error.into()))?;
    within_limit(bytes)
}

fn within_limit(bytes: Vec<u8>) -> Bytes {
    if bytes.len() as u64 <= LARGEST_FILE { Ok(bytes) } else { Err(Unreadable::TooLarge) }
}

/// Each file by its path, with `/` between the parts.
#[derive(Clone, Debug, Default)]
pub struct Files(pub(super) BTreeMap<String, Asset>);

impl Files {
    pub fn insert(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.to_owned(), Asset::InHand(within_limit(bytes.into())));
    }

    pub fn remove(&mut self, prefix: &str) {
        self.0.retain(|path, _| !path.starts_with(prefix));
    }

    /// Whether this is a link, to a file or a folder, that is not followed.
    pub(super) fn leads_outside(&self, path: &str) -> bool {
        matches!(self.0.get(path), Some(Asset::InHand(Err(Unreadable::Outside))))
    }

    /// Those that can be read.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().filter_map(|(path, file)| Some((path.as_str(), file.bytes().ok()?)))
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

    fn add_root(&mut self, folder: &Path) -> io::Result<()> {
        self.add_folder(&folder.canonicalize()?, folder, "")
    }

    fn add_folder(&mut self, root: &Path, folder: &Path, prefix: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = format!("{prefix}{name}");
            if !is_litter(&name)
                && let Err(error) = self.add_entry(root, &entry.path(), &path)
            {
                self.0.insert(path, Asset::InHand(Err(Unreadable::Io(error.into()))));
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, root: &Path, entry: &Path, path: &str) -> io::Result<()> {
        let mut kind = fs::symlink_metadata(entry)?;
        if kind.is_symlink() {
            if !entry.canonicalize()?.starts_with(root) {
                self.0.insert(path.into(), Asset::InHand(Err(Unreadable::Outside)));
                return Ok(());
            }
            kind = fs::metadata(entry)?;
        }
        if kind.is_dir() && path.matches('/').count() < DEEPEST_FOLDER {
            self.add_folder(root, entry, &format!("{path}/"))
        } else if kind.is_file() {
            self.0.insert(path.into(), Asset::OnDisk(entry.into(), OnceLock::new()));
            Ok(())
        } else {
            // Opening a pipe would wait for ever.
            Err(io::Error::other("it is not a plain file"))
        }
    }
}

/// What editors and file managers leave beside real files.
pub fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(['.', '#', '~'])
        || ["~", ".bak", ".swp", ".tmp", ".orig", ".old"].iter().any(|end| name.ends_with(end))
        || ["thumbs.db", "desktop.ini", "__macosx"].contains(&name.as_str())
}

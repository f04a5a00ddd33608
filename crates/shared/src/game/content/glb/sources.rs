//! A model's file, and what its URIs name. They are looked up among the content's files, and never on the disk.

use std::{collections::BTreeMap, rc::Rc};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::error::{BadModel, BadUri, MOST_FILES};
use crate::game::{
    content::{
        files::{Files, Unreadable},
        folders::fold,
    },
    secret::Digest,
};

pub struct Sources<'f> {
    files: &'f Files,
    /// The model's path.
    pub model: &'f str,
    is_kept: bool,
    read: BTreeMap<&'f str, Rc<[u8]>>,
}

impl<'f> Sources<'f> {
    /// For a model in use, whose clients must get the very bytes that were read.
    pub fn kept(files: &'f Files, model: &'f str) -> Self {
        Self { files, model, is_kept: true, read: BTreeMap::new() }
    }

    /// For one that is only checked.
    pub fn passing(files: &'f Files, model: &'f str) -> Self {
        Self { is_kept: false, ..Self::kept(files, model) }
    }

    /// The paths of the files that have been read.
    pub fn paths(&self) -> impl Iterator<Item = &'f str> {
        self.read.keys().copied()
    }

    /// One digest of all the files that have been read.
    pub(super) fn digest(&self) -> Digest {
        let digests = self.read.values().map(|bytes| Digest::of(bytes).to_string());
        Digest::of(digests.collect::<String>().as_bytes())
    }

    pub(super) fn own(&mut self) -> Result<Rc<[u8]>, BadModel> {
        self.file(self.model).map_err(BadModel::Unreadable)
    }

    /// Refuses a URI that leads outside, whether or not it is needed.
    pub(super) fn check(&self, uri: &str) -> Result<(), BadModel> {
        if is_data(uri) { Ok(()) } else { self.resolve(uri).map(drop).map_err(|why| why.of(uri)) }
    }

    pub(super) fn fetch(&mut self, uri: &str) -> Result<Rc<[u8]>, BadModel> {
        if is_data(uri) {
            let data = DataUrl::process(uri).ok().and_then(|it| it.decode_to_vec().ok());
            let (bytes, _) = data.ok_or(BadModel::Damaged("a data URI cannot be decoded"))?;
            return Ok(bytes.into());
        }
        let path = self.resolve(uri).and_then(|path| self.find(path)).map_err(|why| why.of(uri))?;
        let bytes = self.file(path).map_err(|why| BadUri::Unreadable(why).of(uri))?;
        if self.read.len() > MOST_FILES { Err(BadModel::TooManyFiles) } else { Ok(bytes) }
    }

    fn file(&mut self, path: &'f str) -> Result<Rc<[u8]>, Unreadable> {
        if !self.read.contains_key(path) {
            let file = &self.files.0[path];
            let bytes = match self.is_kept {
                true => file.bytes().map_err(Clone::clone)?.into(),
                false => file.peek()?.into(),
            };
            self.read.insert(path, bytes);
        }
        Ok(self.read[path].clone())
    }

    /// The path that a URI has within the content.
    fn resolve(&self, uri: &str) -> Result<String, BadUri> {
        let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if relative.starts_with('/')
            || relative.split('/').next().is_some_and(|it| it.contains(':'))
        {
            return Err(BadUri::Absolute);
        }
        let mut path = self.model.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
        for part in relative.split('/') {
            match part {
                "" | "." => (),
                ".." if path.is_empty() => return Err(BadUri::Outside),
                ".." => path.truncate(path.rfind('/').unwrap_or(0)),
                _ if path.is_empty() => path += part,
                _ => path.extend(["/", part]),
            }
            if self.files.leads_outside(&path) {
                return Err(BadUri::Unreadable(Unreadable::Outside));
            }
        }
        Ok(path)
    }

    /// On the maker's Windows or macOS, neither case nor the spelling of accents made a difference.
    fn find(&self, path: String) -> Result<&'f str, BadUri> {
        let exact = self.files.0.get_key_value(&path).map(|(path, _)| path);
        let found = exact.or_else(|| {
            let folded = fold(&path);
            self.files.0.keys().find(|it| fold(it) == folded)
        });
        found.map(String::as_str).ok_or(BadUri::Missing(path))
    }
}

fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

//! Files from servers, each under its digest. That is the whole of its name, so no server chooses a
//! path, and it is checked on every read, so a file that is damaged or half written is just missing.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use bevy_replicon::bytes::Bytes;
use farstep_shared::game::{content::LARGEST_MANIFEST, secret::Digest};

/// On disk. It is more than the largest content takes.
const CAPACITY: u64 = 300 << 20;
/// The least that a file takes.
const BLOCK: u64 = 4096;

pub struct Cache {
    folder: PathBuf,
    capacity: u64,
}

impl Cache {
    pub fn new(data: &Path) -> Self {
        Self { folder: data.join("content"), capacity: CAPACITY }
    }

    pub fn get(&self, digest: Digest) -> Option<Bytes> {
        let (path, mut bytes) = (self.folder.join(digest.to_string()), Vec::new());
        File::open(&path).ok()?.take(LARGEST_MANIFEST).read_to_end(&mut bytes).ok()?;
        // Those unused for longest are the first to go.
        _ = File::options()
            .write(true)
            .open(path)
            .and_then(|it| it.set_modified(SystemTime::now()));
        (Digest::of(&bytes) == digest).then(|| bytes.into())
    }

    /// For files of these sizes.
    pub fn make_room(&self, sizes: impl IntoIterator<Item = u64>) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let on_disk = |size: u64| size.max(1).next_multiple_of(BLOCK);
        let describe = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.parse::<Digest>().ok()?;
            let facts = entry.metadata().ok()?;
            Some((facts.modified().ok()?, on_disk(facts.len()), entry.path()))
        };
        let mut kept: Vec<_> = fs::read_dir(&self.folder)?.flatten().filter_map(describe).collect();
        kept.sort_unstable();
        let mut total: u64 = sizes.into_iter().map(on_disk).sum();
        for (_, size, path) in kept.into_iter().rev() {
            total += size;
            if total > self.capacity {
                // Another client may have removed it first.
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    pub fn put(&self, digest: Digest, bytes: &[u8]) -> io::Result<()> {
        fs::write(self.folder.join(digest.to_string()), bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_least_recently_used_make_way_and_a_damaged_file_is_missing() {
        let data = tempfile::tempdir().unwrap();
        let cache = Cache { capacity: 3 * BLOCK, ..Cache::new(data.path()) };
        let [a, b, c, d] = [b"a", b"b", b"c", b"d"].map(|bytes| Digest::of(bytes));
        let path = |digest: Digest| cache.folder.join(digest.to_string());
        cache.make_room([]).unwrap();
        fs::write(cache.folder.join("notes.txt"), "not ours").unwrap();
        for (age, (digest, bytes)) in (1..).zip([(c, b"c"), (b, b"b"), (a, b"a")]) {
            cache.put(digest, bytes).unwrap();
            let file = File::options().write(true).open(path(digest)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(60 * age)).unwrap();
        }

        assert_eq!(cache.get(a).unwrap(), "a");
        cache.make_room([1]).unwrap();
        cache.put(d, b"d").unwrap();

        assert_eq!([a, b, c, d].map(|it| cache.get(it).is_some()), [true, false, true, true]);
        assert!(cache.folder.join("notes.txt").exists());
        fs::write(path(d), "e").unwrap();
        assert_eq!(cache.get(d), None);
    }
}

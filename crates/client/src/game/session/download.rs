//! Gets an edition of a server's content, in the background, fetching only what is not here.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, TryRecvError},
    },
};

use bevy::{platform::cell::SyncCell, prelude::*};
use bevy_replicon::bytes::Bytes;
use farstep_shared::game::{
    content::{self, BadManifest, Content, Edition, LARGEST_MANIFEST, Manifest},
    language::tr,
    net::{
        self, Session,
        fetching::{BulkError, Wanted},
    },
    secret::Digest,
};
use thiserror::Error;

use super::cache::Cache;

#[derive(Debug, Error)]
pub enum DownloadError {
    #[error("{0}.")]
    Transfer(#[from] BulkError),
    #[error("{0}.")]
    Manifest(#[from] BadManifest),
    /// The faults quote the server's files, so they are not shown.
    #[error("{}", tr!("failure-content-unreadable"))]
    Unreadable,
}

/// On a connection, while it fetches. The work ends when the connection does.
#[derive(Component)]
pub struct Download {
    counts: Arc<Counts>,
    outcome: SyncCell<Receiver<Result<Content, DownloadError>>>,
}

#[derive(Default)]
struct Counts {
    files: AtomicU64,
    received: AtomicU64,
    expected: AtomicU64,
}

/// Of what has to come from the server.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub files: u64,
    /// In bytes.
    pub received: u64,
    /// Zero until the list of files has come.
    pub expected: u64,
}

impl Download {
    /// `in_hand` are editions whose files need not be fetched.
    pub(super) fn start(
        session: Session,
        edition: Digest,
        in_hand: [Edition; 2],
        cache: Option<Cache>,
    ) -> Self {
        let counts = Arc::<Counts>::default();
        let job = Job { session, in_hand, cache, counts: counts.clone(), files: HashMap::new() };
        let (sender, outcome) = mpsc::channel();
        let work = async move { _ = sender.send(job.run(edition).await) };
        #[cfg(not(target_family = "wasm"))]
        std::thread::spawn(|| net::quic::runtime().block_on(work));
        #[cfg(target_family = "wasm")]
        bevy::tasks::IoTaskPool::get().spawn(work).detach();
        Self { counts, outcome: SyncCell::new(outcome) }
    }

    pub fn progress(&self) -> Progress {
        let Counts { files, received, expected } = &*self.counts;
        let [files, received, expected] = [files, received, expected].map(|it| it.load(Relaxed));
        Progress { files, received, expected }
    }

    pub(super) fn outcome(&mut self) -> Option<Result<Content, DownloadError>> {
        match self.outcome.get().try_recv() {
            Err(TryRecvError::Empty) => None,
            outcome => Some(outcome.unwrap_or(Err(DownloadError::Unreadable))),
        }
    }
}

struct Job {
    session: Session,
    in_hand: [Edition; 2],
    cache: Option<Cache>,
    counts: Arc<Counts>,
    files: HashMap<Digest, Bytes>,
}

impl Job {
    async fn run(mut self, edition: Digest) -> Result<Content, DownloadError> {
        let missing = self.gather([(edition, LARGEST_MANIFEST)]);
        self.fetch(&missing).await?;
        let manifest = Manifest::decode(self.files.get(&edition).ok_or(BulkError::Gone)?)?;

        let missing = self.gather(manifest.0.iter().map(|entry| (entry.digest, entry.size)));
        let to_come: u64 = missing.iter().map(|(_, size)| size).sum();
        if to_come > 0 {
            self.counts.expected.store(self.counts.received.load(Relaxed) + to_come, Relaxed);
        }
        self.fetch(&missing).await?;

        let files = manifest.files(|digest| self.files.get(&digest).cloned());
        let content = content::read(&files.ok_or(BulkError::Forged)?);
        content.ok().filter(|it| it.edition.digest == edition).ok_or(DownloadError::Unreadable)
    }

    /// Takes up those that are here, and returns the rest, each once.
    fn gather(&mut self, wanted: impl IntoIterator<Item = Wanted>) -> Vec<Wanted> {
        let mut missing = Vec::new();
        for (digest, largest) in wanted.into_iter().collect::<HashMap<_, _>>() {
            let in_hand = self.in_hand.iter().find_map(|edition| edition.get(digest));
            let found = self.cache.as_ref().and_then(|cache| cache.get(digest)).or(in_hand);
            match found.filter(|file| file.len() as u64 <= largest) {
                Some(file) => _ = self.files.insert(digest, file),
                None => missing.push((digest, largest)),
            }
        }
        missing
    }

    /// A disk that will not keep the files is no reason not to play.
    async fn fetch(&mut self, wanted: &[Wanted]) -> Result<(), BulkError> {
        if wanted.is_empty() {
            return Ok(());
        }
        let Self { session, cache, counts, files, .. } = self;
        let sizes = wanted.iter().map(|&(_, size)| size);
        let mut kept = cache.as_ref().map_or(Ok(()), |cache| cache.make_room(sizes));
        let count = |bytes| _ = counts.received.fetch_add(bytes, Relaxed);
        let keep = |digest, file: Bytes| {
            if let (Some(cache), Ok(())) = (&cache, &kept) {
                kept = cache.put(digest, &file);
            }
            counts.files.fetch_add(1, Relaxed);
            files.insert(digest, file);
        };
        let fetched = net::fetch(session, wanted, count, keep).await;
        if let Err(cause) = kept {
            warn!(%cause, "cannot keep the server's files, so the next join will fetch them again");
        }
        fetched
    }
}

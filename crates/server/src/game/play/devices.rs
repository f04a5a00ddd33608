//! The keys that open one character, and the code that adds another.

use std::time::Duration;

use farstep_shared::game::secret::Digest;

/// It bounds a save's size, and the work of checking a login.
pub const MOST_DEVICES: usize = 8;

/// A device is known by the digest of its key. They are kept in the order of their last logins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Devices {
    pub latest: Digest,
    /// The one that has gone longest without a login is last.
    pub earlier: Vec<Digest>,
    pub link: Option<PendingLink>,
}

/// A code that has been made and not yet used. Like a ban, it is kept as the time left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PendingLink {
    pub code: Digest,
    pub left: Duration,
}

impl Devices {
    pub fn one(key: Digest) -> Self {
        Self { latest: key, earlier: Vec::new(), link: None }
    }

    pub fn keys(&self) -> impl Iterator<Item = Digest> {
        [self.latest].into_iter().chain(self.earlier.iter().copied())
    }

    /// Notes a login with this key, which may be new. One past the bound pushes out the last.
    pub fn note_login(&mut self, key: Digest) {
        let earlier = self.keys().filter(|it| *it != key).take(MOST_DEVICES - 1).collect();
        (self.latest, self.earlier) = (key, earlier);
    }

    /// Lets time pass for the code.
    pub fn age(&mut self, time: Duration) {
        let link = self.link.filter(|link| link.left > time);
        self.link = link.map(|link| PendingLink { left: link.left - time, ..link });
    }
}

//! Every party that the store has, and the one way to change them.
//!
//! A party is one JSON document, and each world keeps a copy of them all. A [`change`] is a function, which is run on
//! a [`Draft`] of that copy. The store takes the result only if no other world has written since the copy was read.
//! Otherwise the copy catches up and the function runs again. So changes happen in one order throughout a realm, and
//! [`Parties`] shows only what is saved.

mod changes;
mod draft;
mod party;
mod private_copy;
mod replica;

pub use changes::{Change, Changes, OnFailure, change};
pub use draft::Draft;
pub use party::{Party, PartyId, PartyRow, PartyWrite, Revision};
pub use private_copy::{Post, PrivateCopy, Share};
pub use replica::{Parties, PartyChanged, install, install_all};

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Parties>().init_resource::<Changes>().add_observer(replica::follow_renames);
}

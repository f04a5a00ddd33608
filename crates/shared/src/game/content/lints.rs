//! Warns of content that loads, but would trap or mislead a player. None of it is an error, since what
//! once loaded must still load.

mod gates;
mod locks;
mod oddities;
mod sites;

use super::reader::Reader;
use crate::{
    game::{catalogue::Catalogue, world::Ground},
    teleport::Atlas,
};

pub(super) fn warn(reader: &Reader, ground: &Ground, atlas: &Atlas, catalogue: &Catalogue) {
    sites::warn(reader, ground, atlas, catalogue);
    gates::warn(reader, ground, atlas, catalogue);
    locks::warn(reader, atlas, catalogue);
    oddities::warn(reader, atlas, catalogue);
}

//! Warns of content that loads, but would trap or mislead a player. None of it is an error, since what
//! once loaded must still load.

mod bars;
mod gates;
mod locks;
mod oddities;
mod reaches;
mod sites;
mod spaces;

use super::reader::Reader;
use crate::{
    game::{catalogue::Catalogue, world::Grounds},
    teleport::Atlas,
};

pub(super) fn warn(reader: &Reader, grounds: &Grounds, atlas: &Atlas, catalogue: &Catalogue) {
    sites::warn(reader, grounds, atlas, catalogue);
    gates::warn(reader, grounds, atlas, catalogue);
    spaces::warn(reader, grounds, atlas, catalogue);
    locks::warn(reader, atlas, catalogue);
    reaches::warn(reader, atlas, catalogue);
    bars::warn(reader, atlas, catalogue);
    oddities::warn(reader, atlas, catalogue);
}

//! The ground of every space.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{cell::Land, ground::Ground, landscape::Landscape};
use crate::{
    game::{catalogue::Catalogue, secret::Digest},
    teleport::{Atlas, Space, SpaceId},
};

/// A space's place among the [`Grounds`], which stands for it in snapshots. The island's is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpaceIndex(u16);

/// In the order of their ids, so the island is first. All copies of a space share its ground.
#[derive(Resource, Clone)]
pub struct Grounds(Arc<[Ground]>);

impl Grounds {
    /// With no stations, hearths or gates on them. There is an island, even if it has no landscape.
    pub fn bare(mut landscapes: BTreeMap<SpaceId, Landscape>) -> Self {
        landscapes.entry(SpaceId::MAIN).or_default();
        let ground = |(id, landscape)| Ground::bare(Space::new(id), Land::new(landscape).into());
        Self(landscapes.into_iter().map(ground).collect())
    }

    /// The same lands, whose cells stay built, with this content standing on them.
    pub fn furnished(&self, atlas: &Atlas, catalogue: &Catalogue) -> Self {
        Self(self.iter().map(|ground| ground.furnished(atlas, catalogue)).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Ground> {
        self.0.iter()
    }

    pub fn island(&self) -> &Ground {
        &self.0[0]
    }

    /// `None` if the content has no such space.
    pub fn get(&self, space: &Space) -> Option<&Ground> {
        self.index_of(space).map(|index| self.at(index))
    }

    /// For a space that the content is known to have.
    pub fn of(&self, space: &Space) -> &Ground {
        self.get(space).unwrap_or(self.island())
    }

    pub fn index_of(&self, space: &Space) -> Option<SpaceIndex> {
        if space.is_main() {
            return Some(SpaceIndex(0));
        }
        let index = self.0.binary_search_by(|it| it.space.id.cmp(&space.id));
        index.ok().map(|index| SpaceIndex(index as u16))
    }

    pub fn at(&self, index: SpaceIndex) -> &Ground {
        self.0.get(usize::from(index.0)).unwrap_or(self.island())
    }

    /// Equal for two sets exactly when they have the same spaces, with the same terrain, walls and props.
    pub fn fingerprint(&self) -> Digest {
        if let [island] = &*self.0 {
            return island.land.fingerprint;
        }
        let parts: Vec<_> = self.iter().map(|it| (&it.space, it.land.fingerprint)).collect();
        Digest::of(&serde_json::to_vec(&parts).unwrap_or_default())
    }
}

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
pub struct Grounds {
    own: Arc<[Ground]>,
    /// On a client, those of the world that it looks into, if that has other content.
    far: Option<Arc<[Ground]>>,
}

impl Grounds {
    /// With no stations, hearths or gates on them. There is an island, even if it has no landscape.
    pub fn bare(mut landscapes: BTreeMap<SpaceId, Landscape>) -> Self {
        landscapes.entry(SpaceId::MAIN).or_default();
        let ground = |(id, landscape)| Ground::bare(Space::new(id), Land::new(landscape).into());
        Self { own: landscapes.into_iter().map(ground).collect(), far: None }
    }

    /// The same lands, whose cells stay built, with this content standing on them.
    pub fn furnished(&self, atlas: &Atlas, catalogue: &Catalogue) -> Self {
        Self { own: self.iter().map(|it| it.furnished(atlas, catalogue)).collect(), far: None }
    }

    /// The same grounds. Each takes the land of `others` if that is the same, since its cells are built.
    #[must_use]
    pub fn sharing_with(&self, others: &Self) -> Self {
        let share = |ground: &Ground| {
            let mut ground = ground.clone();
            let same = others.get(&ground.space).map(|it| &it.land);
            if let Some(land) = same.filter(|it| it.fingerprint == ground.land.fingerprint) {
                ground.land = land.clone();
            }
            ground
        };
        Self { own: self.iter().map(share).collect(), far: None }
    }

    /// Builds each cell that `others` have built, so that taking their place holds nobody up.
    pub fn build_like(&self, others: &Self) {
        for (ground, other) in self.iter().filter_map(|it| Some((it, others.get(&it.space)?))) {
            other.land.built().for_each(|cell| _ = ground.land.cell(cell));
        }
    }

    /// Sets where the spaces of the far world are looked up.
    pub fn set_far(&mut self, far: Option<&Self>) {
        self.far = far.map(|far| far.sharing_with(self).own);
    }

    /// Those of the far world, or these if it has the same.
    #[must_use]
    pub fn far(&self) -> Self {
        Self { own: self.far.clone().unwrap_or_else(|| self.own.clone()), far: None }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Ground> {
        self.own.iter()
    }

    pub fn island(&self) -> &Ground {
        &self.own[0]
    }

    /// `None` if the content has no such space.
    pub fn get(&self, space: &Space) -> Option<&Ground> {
        self.index_of(space).map(|index| &self.side_of(space)[usize::from(index.0)])
    }

    /// For a space that the content is known to have.
    pub fn of(&self, space: &Space) -> &Ground {
        self.get(space).unwrap_or(self.island())
    }

    pub fn index_of(&self, space: &Space) -> Option<SpaceIndex> {
        if space.is_main() {
            return Some(SpaceIndex(0));
        }
        let index = self.side_of(space).binary_search_by(|it| it.space.id.cmp(&space.id));
        index.ok().map(|index| SpaceIndex(index as u16))
    }

    pub fn at(&self, index: SpaceIndex) -> &Ground {
        self.own.get(usize::from(index.0)).unwrap_or(self.island())
    }

    fn side_of(&self, space: &Space) -> &[Ground] {
        self.far.as_ref().filter(|_| space.is_in_far_world()).unwrap_or(&self.own)
    }

    /// Equal for two sets exactly when they have the same spaces, with the same terrain, walls and props.
    pub fn fingerprint(&self) -> Digest {
        if let [island] = &*self.own {
            return island.land.fingerprint;
        }
        let parts: Vec<_> = self.iter().map(|it| (&it.space, it.land.fingerprint)).collect();
        Digest::of(&serde_json::to_vec(&parts).unwrap_or_default())
    }
}

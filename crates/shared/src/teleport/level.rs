//! Tells the host game when to load a level, and when to let it go.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;

use super::space::Space;

/// There is one for each [`Space`] that somebody is in, bound for, or looking into through a gate: on a
/// server, anybody, and on a client, its player.
///
/// Observe its `Add`, and spawn your level as its children. The plugin despawns it, and so them, when the
/// space is no longer needed. It has a `Space` of its own too.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[component(immutable)]
#[require(Transform)]
#[non_exhaustive]
pub struct Level {
    /// The space to load.
    pub space: Space,
}

/// Put this on a [`Level`] as it is added, and remove it when the level is whole. Meanwhile a server holds
/// every move into the level, and a client keeps its view covered.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct LevelLoading;

/// Who needs a level. A listen server has both halves of the plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LevelUser {
    /// The server's plugin.
    Server,
    /// The client's plugin.
    Client,
    /// Your game, for reasons of its own, such as a player of another world who looks in.
    Host,
}

/// Finds the [`Level`] of a space.
#[derive(Resource, Default)]
pub struct Levels(BTreeMap<Space, (Entity, BTreeSet<LevelUser>)>);

impl Levels {
    /// The level's entity, while it is needed.
    pub fn get(&self, space: &Space) -> Option<Entity> {
        self.0.get(space).map(|&(level, _)| level)
    }

    /// Spawns a space's level if there is none, and returns whether it has finished loading.
    pub fn require(world: &mut World, user: LevelUser, space: &Space) -> bool {
        let level = match world.resource_mut::<Self>().0.get_mut(space) {
            Some((level, users)) => {
                users.insert(user);
                *level
            }
            None => {
                let level = world.spawn_empty().id();
                world.resource_mut::<Self>().0.insert(space.clone(), (level, [user].into()));
                world.entity_mut(level).insert((Level { space: space.clone() }, space.clone()));
                world.flush();
                level
            }
        };
        world.get::<LevelLoading>(level).is_none()
    }

    /// Requires these spaces, and despawns the levels that nothing needs any more.
    pub fn require_only(world: &mut World, user: LevelUser, spaces: &BTreeSet<Space>) {
        let mut levels = world.resource_mut::<Self>();
        let unused = levels.0.extract_if(.., |space, (_, users)| {
            !spaces.contains(space) && users.remove(&user) && users.is_empty()
        });
        for (_, (level, _)) in unused.collect::<Vec<_>>() {
            _ = world.try_despawn(level);
        }
        for space in spaces {
            Self::require(world, user, space);
        }
    }
}

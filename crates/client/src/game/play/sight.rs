//! Keeps an entity for each thing that this client is shown: by its own world, and by one that it looks into.

use std::mem::replace;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        character::Identity,
        protocol::snapshot::{
            Changes, EntitySnapshot, Glimpse, NetEntityId, SnapshotNumber, Walkers,
        },
    },
    teleport::{Attempt, GateLifetime, Registry, Space, Teleporting, WarmPoint},
};

use super::spaces::Elsewhere;
use crate::{
    game::session::Glimpsed,
    teleport::{LocalTraveller, ServerChanged, TeleportClientSystems, TeleportStatus},
};

/// Several times what an honest server shows at once.
const MOST_THINGS: usize = 1024;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sight>()
        .add_observer(read_glimpse)
        .add_observer(move_in)
        .add_systems(PreUpdate, read_snapshots.after(ClientSystems::Receive))
        .add_systems(OnExit(ClientState::Connected), forget)
        .add_systems(Update, await_neighbours.in_set(TeleportClientSystems::Warm));
}

/// Whether exactly one snapshot before a body's latest was lost, or was put off by a server that is late.
#[derive(Component)]
pub(super) struct MissedSnapshot(pub bool);

/// On what the far world shows.
#[derive(Component)]
pub struct Abroad;

#[derive(Resource)]
struct Sight {
    own: Scene,
    far: Scene,
}

impl Default for Sight {
    fn default() -> Self {
        Self { own: default(), far: Scene { is_far: true, ..default() } }
    }
}

/// What one world shows.
#[derive(Default)]
struct Scene {
    is_far: bool,
    /// Each with the snapshot that it was last seen in.
    things: HashMap<NetEntityId, (Entity, SnapshotNumber)>,
    /// The latest journeys whose destinations have their creatures. Two can be warming at once.
    populated: Vec<Attempt>,
    /// The player's own character, while it is between worlds. It keeps its entity when it appears again.
    crossing: Option<Entity>,
}

type Player<'w, 's> = Query<'w, 's, &'static Identity, With<LocalTraveller>>;

impl Scene {
    fn lose(&mut self, commands: &mut Commands, entity: Entity, player: &Player) {
        if player.contains(entity) {
            self.crossing = Some(entity);
        } else {
            commands.entity(entity).despawn();
        }
    }

    /// In an order that does not depend on the hash map's.
    fn entities(&self) -> Vec<Entity> {
        let mut entities: Vec<_> =
            self.things.values().map(|it| it.0).chain(self.crossing).collect();
        entities.sort_unstable();
        entities
    }

    fn clear(&mut self, commands: &mut Commands) {
        self.entities().into_iter().for_each(|entity| commands.entity(entity).despawn());
        *self = Self { is_far: self.is_far, ..default() };
    }

    fn change(&mut self, commands: &mut Commands, changes: &Changes, player: &Player) {
        for id in &changes.left {
            if let Some((entity, _)) = self.things.remove(id) {
                self.lose(commands, entity, player);
            }
        }
        for (identity, entity_snapshot) in
            changes.entered.iter().take(MOST_THINGS - self.things.len())
        {
            let own = self.crossing.take_if(|own| player.get(*own) == Ok(&identity));
            let entity = own.unwrap_or_else(|| self.spawn(commands, identity, changes.snapshot));
            if let Some((twin, _)) = self.things.insert(entity_snapshot.id, (entity, default())) {
                commands.entity(twin).despawn();
            }
            self.update(commands, changes.snapshot, entity_snapshot);
        }
        for entity_snapshot in changes.changed.iter() {
            self.update(commands, changes.snapshot, entity_snapshot);
        }
        self.populated.splice(..0, changes.populated);
        self.populated.truncate(if changes.glimpse == Some(Glimpse::Over) { 0 } else { 4 });
    }

    fn spawn(&self, commands: &mut Commands, identity: Identity, now: SnapshotNumber) -> Entity {
        let mut entity = commands.spawn(identity.clone());
        entity.insert_if((Abroad, Elsewhere, Space::MAIN.in_far_world()), || self.is_far);
        if let Identity::Gate(mut gate, opened) = identity {
            if self.is_far {
                gate.space = gate.space.clone().in_far_world();
            }
            entity.insert(*gate);
            if let Some(opened) = opened {
                let age = now.time().saturating_sub(opened.at);
                entity.insert(GateLifetime::new(opened.lifetime).after(age));
            }
        }
        entity.id()
    }

    fn walk(&mut self, commands: &mut Commands, walkers: &Walkers) {
        for entity_snapshot in walkers.entity_snapshots.iter() {
            self.update(commands, walkers.snapshot, entity_snapshot);
        }
    }

    fn update(
        &mut self,
        commands: &mut Commands,
        snapshot: SnapshotNumber,
        entity_snapshot: EntitySnapshot,
    ) {
        let Some((entity, seen)) =
            self.things.get_mut(&entity_snapshot.id).filter(|(_, seen)| *seen < snapshot)
        else {
            return;
        };
        let missed_one = snapshot.0 - replace(seen, snapshot).0 == 2;
        let mut entity = commands.entity(*entity);
        entity.insert((entity_snapshot.body, MissedSnapshot(missed_one)));
        match entity_snapshot.teleporting {
            Some(teleporting) => entity.insert(teleporting),
            None => entity.remove::<Teleporting>(),
        };
    }
}

fn read_snapshots(
    mut commands: Commands,
    mut changes: MessageReader<Changes>,
    mut walkers: MessageReader<Walkers>,
    mut sight: ResMut<Sight>,
    player: Player,
) {
    changes.read().for_each(|changes| sight.own.change(&mut commands, changes, &player));
    walkers.read().for_each(|walkers| sight.own.walk(&mut commands, walkers));
}

fn read_glimpse(
    seen: On<Glimpsed>,
    mut commands: Commands,
    mut sight: ResMut<Sight>,
    player: Player,
) {
    match &*seen {
        Glimpsed::Changes(changes) => sight.far.change(&mut commands, changes, &player),
        Glimpsed::Walkers(walkers) => sight.far.walk(&mut commands, walkers),
        Glimpsed::Nothing => sight.far.clear(&mut commands),
    }
}

fn forget(mut commands: Commands, mut sight: ResMut<Sight>) {
    sight.own.clear(&mut commands);
}

/// The far world's things stay as they are. Of the old world's, only the player does.
fn move_in(_: On<ServerChanged>, mut commands: Commands, mut sight: ResMut<Sight>, player: Player) {
    let Sight { own, far } = std::mem::take(&mut *sight);
    far.entities().into_iter().for_each(|entity| _ = commands.entity(entity).remove::<Abroad>());
    sight.own = Scene { is_far: false, ..far };
    own.entities().into_iter().for_each(|entity| sight.own.lose(&mut commands, entity, &player));
}

/// A crossing's creatures are for its reveal to wait for. Its move does not, since the look may never begin.
fn await_neighbours(
    (sight, status, registry): (Res<Sight>, Res<TeleportStatus>, Res<Registry>),
    points: Query<&mut WarmPoint>,
) {
    let crossing = status.journey().filter(|it| it.world_ahead(registry.world()).is_some());
    for mut point in points {
        let attempt = point.attempt().filter(|&it| crossing.is_none_or(|own| own.attempt() != it));
        if attempt.is_some_and(|attempt| !sight.own.populated.contains(&attempt)) {
            point.hold();
        }
    }
}

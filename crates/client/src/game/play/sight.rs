//! Keeps an entity for each thing that the server shows this client.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        character::Identity,
        protocol::snapshot::{Changes, EntitySnapshot, NetEntityId, SnapshotNumber, Walkers},
    },
    teleport::{Attempt, GateLifetime, Teleporting, WarmPoint},
};

use crate::teleport::{LocalTraveller, ServerChanged, TeleportClientSystems};

/// Several times what an honest server shows at once.
const MOST_THINGS: usize = 1024;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sight>()
        .add_observer(keep_only_the_player)
        .add_systems(PreUpdate, read_snapshots.after(ClientSystems::Receive))
        .add_systems(OnExit(ClientState::Connected), forget)
        .add_systems(Update, await_neighbours.in_set(TeleportClientSystems::Warm));
}

#[derive(Resource, Default)]
struct Sight {
    /// Each with the snapshot that it was last seen in.
    things: HashMap<NetEntityId, (Entity, SnapshotNumber)>,
    /// The latest journeys whose destinations have their creatures. Two can be warming at once.
    populated: Vec<Attempt>,
    /// The player's own character, while it is between worlds. It keeps its entity when it appears again.
    crossing: Option<Entity>,
}

type Player<'w, 's> = Query<'w, 's, &'static Identity, With<LocalTraveller>>;

impl Sight {
    fn lose(&mut self, commands: &mut Commands, entity: Entity, player: &Player) {
        if player.contains(entity) {
            self.crossing = Some(entity);
        } else {
            commands.entity(entity).despawn();
        }
    }

    /// In an order that does not depend on the hash map's.
    fn take_things(&mut self) -> Vec<Entity> {
        let Self { things, crossing, .. } = std::mem::take(self);
        let mut entities: Vec<_> = things.into_values().map(|(it, _)| it).chain(crossing).collect();
        entities.sort_unstable();
        entities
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
        *seen = snapshot;
        let mut entity = commands.entity(*entity);
        entity.insert(entity_snapshot.body);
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
    for changes in changes.read() {
        for id in &changes.left {
            if let Some((entity, _)) = sight.things.remove(id) {
                sight.lose(&mut commands, entity, &player);
            }
        }
        for (identity, entity_snapshot) in
            changes.entered.iter().take(MOST_THINGS - sight.things.len())
        {
            let own = sight.crossing.take_if(|own| player.get(*own) == Ok(&identity));
            let entity = own.unwrap_or_else(|| commands.spawn(identity.clone()).id());
            if let Identity::Gate(gate, opened) = identity {
                commands.entity(entity).insert(*gate);
                if let Some(opened) = opened {
                    let age = changes.snapshot.time().saturating_sub(opened.at);
                    commands.entity(entity).insert(GateLifetime::new(opened.lifetime).after(age));
                }
            }
            if let Some((twin, _)) = sight.things.insert(entity_snapshot.id, (entity, default())) {
                commands.entity(twin).despawn();
            }
            sight.update(&mut commands, changes.snapshot, entity_snapshot);
        }
        for entity_snapshot in changes.changed.iter() {
            sight.update(&mut commands, changes.snapshot, entity_snapshot);
        }
        sight.populated.splice(..0, changes.populated);
        sight.populated.truncate(4);
    }
    for walkers in walkers.read() {
        for entity_snapshot in walkers.entity_snapshots.iter() {
            sight.update(&mut commands, walkers.snapshot, entity_snapshot);
        }
    }
}

fn forget(mut commands: Commands, mut sight: ResMut<Sight>) {
    sight.take_things().into_iter().for_each(|entity| commands.entity(entity).despawn());
}

fn keep_only_the_player(
    _: On<ServerChanged>,
    mut commands: Commands,
    mut sight: ResMut<Sight>,
    player: Player,
) {
    sight.take_things().into_iter().for_each(|entity| sight.lose(&mut commands, entity, &player));
}

fn await_neighbours(sight: Res<Sight>, points: Query<&mut WarmPoint>) {
    for mut point in points {
        if point.attempt().is_some_and(|attempt| !sight.populated.contains(&attempt)) {
            point.hold();
        }
    }
}

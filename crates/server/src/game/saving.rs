//! Turns characters into records and back, and decides when.

use bevy::{ecs::query::QueryData, ecs::system::SystemParam, prelude::*};

use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Body, Health, Identity, Progress, Swing},
        net::Afflictions,
        sheet::Sheet,
        world::{Ground, Intent},
    },
    teleport::{
        Arrival, Cooldowns, Facing, Journey, Phase, Routes, TeleportCancelled, TeleportStarted,
        Teleported,
    },
};

use super::{
    GameSystems,
    account::Account,
    between_snapshots,
    clock::WallClock,
    combat::Fighter,
    store::{Record, Store},
    travel::LANDING_RADIUS,
};
use crate::teleport::Traveller;

/// Half a second, which leaves the disk the other half of the second that a crash may lose.
const SNAPSHOTS_PER_SAVE: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(save_at_once::<TeleportStarted>)
        .add_observer(save_at_once::<TeleportCancelled>)
        .add_observer(save_at_once::<Teleported>)
        .add_observer(save_at_once::<SaveNow>)
        .add_systems(
            FixedUpdate,
            save_changes.run_if(between_snapshots(SNAPSHOTS_PER_SAVE)).in_set(GameSystems::Settle),
        );
}

#[derive(EntityEvent)]
pub(super) struct SaveNow(pub Entity);

#[derive(QueryData)]
struct Character {
    account: Ref<'static, Account>,
    transform: Ref<'static, Transform>,
    health: Ref<'static, Health>,
    sheet: Ref<'static, Sheet>,
    afflictions: &'static Afflictions,
    cooldowns: &'static Cooldowns,
    journey: Option<&'static Journey>,
}

#[derive(SystemParam)]
struct Saver<'w> {
    store: Res<'w, Store>,
    clock: Res<'w, WallClock>,
    catalogue: Res<'w, Catalogue>,
}

impl Saver<'_> {
    /// A character that is departing is saved as arrived, and one that is dead as respawned.
    fn save(&self, character: CharacterItem) {
        let flight = character.journey.filter(|journey| journey.phase() == Phase::Departing);
        let (stance, health) = match flight {
            _ if character.health.is_dead() => {
                (self.catalogue.origins.respawn, character.health.full)
            }
            Some(flight) => (flight.arrival(), character.health.current),
            None => (Arrival::from(&*character.transform), character.health.current),
        };
        let mut cooldowns = character.cooldowns.clone();
        if let Some(flight) = flight {
            cooldowns.start(flight.route());
        }
        self.store.save(Record {
            account: Account::clone(&character.account),
            stance,
            health,
            sheet: Sheet::clone(&character.sheet),
            teleblock: character.afflictions.teleblock,
            cooldowns,
            saved_at: self.clock.now(),
        });
    }
}

fn save_at_once<E: EntityEvent>(event: On<E>, saver: Saver, characters: Query<Character>) {
    if let Ok(character) = characters.get(event.event_target()) {
        saver.save(character);
    }
}

fn save_changes(saver: Saver, characters: Query<Character>) {
    for character in &characters {
        let changed = character.transform.is_changed()
            || character.health.is_changed()
            || character.sheet.is_changed()
            || character.account.is_changed()
            || !character.afflictions.teleblock.is_zero();
        if changed {
            saver.save(character);
        }
    }
}

/// The record of a character that has never played.
pub(super) fn newcomer(world: &World, account: Account) -> Record {
    let catalogue = world.resource::<Catalogue>();
    let mut sheet = Sheet::default();
    for (id, item) in &catalogue.items {
        sheet.give(id, item.starting_count);
    }
    for (id, skill) in &catalogue.skills {
        sheet.train(id, skill.starting_level.threshold());
    }
    Record {
        account,
        stance: catalogue.origins.start,
        health: Health::PLAYER.full,
        sheet,
        teleblock: default(),
        cooldowns: default(),
        saved_at: world.resource::<WallClock>().now(),
    }
}

pub(super) fn spawn(world: &mut World, record: Record) -> Entity {
    let Record { account, stance, health, sheet, teleblock, mut cooldowns, saved_at } = record;
    cooldowns.resume(world.resource::<WallClock>().since(saved_at), world.resource::<Routes>());

    // The world may have changed under a save.
    let ground = world.resource::<Ground>();
    let footing = ground.nearest_footing(stance.position, LANDING_RADIUS);
    let facing = if stance.facing.0.is_finite() { stance.facing } else { Facing::default() };
    let stance = footing.map_or(world.resource::<Catalogue>().origins.home, |position| Arrival {
        position,
        facing,
    });

    let health = Health { current: health.clamp(1, Health::PLAYER.full), ..Health::PLAYER };
    let public = (Identity::Player(account.name.clone()), Body::default());
    let motion = (
        Transform::from(stance),
        Intent::Stand,
        Progress::default(),
        Traveller::default(),
        cooldowns,
    );
    let combat =
        (health, Swing::default(), Fighter::default(), Afflictions { teleblock, ..default() });
    world.spawn((account, sheet, public, motion, combat)).id()
}

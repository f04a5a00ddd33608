//! Turns characters into records, and decides when to save them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Afflictions, Health},
        inheritance::former_ids,
        name::NameKey,
        recent::{RecentActs, RecentSpeech},
        sheet::Sheet,
    },
    teleport::{Journey, Phase, Price, TeleportCancelled, TeleportStarted, Teleported},
};

use super::{
    chronicle::Chronicle,
    clock::{Timestamp, WallClock},
    driver::SaveNumber,
    handle::Store,
    record::Record,
    saved_sheet::SavedSheet,
};
use crate::{
    game::play::{
        account::{Account, LinkMade, LinkSaved},
        ban::Ban,
        chat::Mute,
        combat::TeleblockChanged,
        copies::{
            eviction::{Overstay, OverstayBegun},
            rewards::{self, SharesTaken},
        },
        gifts::Transfers,
        happenings::Happened,
        parties::Share,
        roster::Roster,
        step::{GameSystems, between_snapshots},
        travel::{deposit::DepositSettled, gate::GateOpened, price},
    },
    teleport::{CastFinished, Owner, TeleportSaves},
};

/// Half a second, which leaves the disk the other half of the second that a crash may lose.
const SNAPSHOTS_PER_SAVE: u32 = 5;

pub(in crate::game) fn plugin(app: &mut App) {
    app.register_required_components::<Account, LastSheet>();
    app.register_required_components::<Account, Fetch>();
    app.register_required_components::<Account, Chronicle>();
    app.add_observer(save_at_once::<TeleportStarted, ()>)
        .add_observer(save_at_once::<CastFinished, ()>)
        .add_observer(save_at_once::<TeleportCancelled, ()>)
        .add_observer(save_at_once::<Teleported, ()>)
        .add_observer(save_at_once::<GateOpened, ()>)
        .add_observer(save_at_once::<DepositSettled, ()>)
        .add_observer(save_at_once::<TeleblockChanged, ()>)
        .add_observer(save_at_once::<Insert, Owner>)
        .add_observer(save_at_once::<OverstayBegun, ()>)
        .add_observer(save_at_once::<SaveNow, ()>)
        .add_observer(note_happening)
        .add_observer(save_link)
        .add_observer(save_shares)
        .add_observer(save_and_release)
        .add_systems(
            FixedUpdate,
            save_changes.run_if(between_snapshots(SNAPSHOTS_PER_SAVE)).in_set(GameSystems::Settle),
        );
}

#[derive(EntityEvent)]
pub struct SaveNow(pub Entity);

/// What would be saved of a character now.
pub fn record_of(world: &mut World, character: Entity) -> Option<Record> {
    fn read(In(it): In<Entity>, saver: Saver, mut characters: Query<Character>) -> Option<Record> {
        characters.get_mut(it).ok().map(|mut character| saver.record(&mut character))
    }
    world.run_system_cached_with(read, character).ok()?
}

/// The sheet as [`save_changes`] last saw it.
#[derive(Component, Default)]
struct LastSheet(SavedSheet);

/// What is known of the save that a character was fetched from.
#[derive(Component, Default)]
pub(super) struct Fetch {
    /// A character that has only been looked at is not written, since the clock may be wrong just now.
    pub is_untouched: AtomicBool,
    pub saved_at: Timestamp,
    pub timed_ban: Option<Ban>,
    pub has_timed_mute: bool,
}

impl Fetch {
    /// The time for a new save. A sanction is saved as the time left, so a save dated by a clock that has been
    /// set back would shorten it once the clock is mended.
    fn date(&self, now: Timestamp, account: &Account, mute: Mute) -> Timestamp {
        let is_still_banned = self.timed_ban.is_some() && account.ban == self.timed_ban;
        let is_still_muted = self.has_timed_mute && matches!(mute, Mute::For(_));
        if is_still_banned || is_still_muted { now.max(self.saved_at) } else { now }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Character {
    entity: Entity,
    chronicle: &'static mut Chronicle,
    fetch: &'static Fetch,
    account: Ref<'static, Account>,
    transform: Ref<'static, Transform>,
    health: Ref<'static, Health>,
    sheet: Ref<'static, Sheet>,
    afflictions: &'static Afflictions,
    mute: &'static Mute,
    recent_speech: &'static RecentSpeech,
    journey: Option<&'static Journey>,
    overstay: Option<&'static Overstay>,
}

#[derive(SystemParam)]
struct Saver<'w, 's> {
    teleports: TeleportSaves<'w, 's>,
    store: Res<'w, Store>,
    clock: Res<'w, WallClock>,
    catalogue: Res<'w, Catalogue>,
    transfers: Res<'w, Transfers>,
}

impl Saver<'_, '_> {
    fn save(&self, character: CharacterItem) -> SaveNumber {
        self.save_with(Sheet::clone(&character.sheet).into(), character)
    }

    fn save_with(&self, sheet: SavedSheet, mut character: CharacterItem) -> SaveNumber {
        character.fetch.is_untouched.store(false, Relaxed);
        let number = self.store.save(self.record_with(sheet, &mut character));
        character.chronicle.note_save(number);
        number
    }

    /// Adds what is on its way to the character: a price that a crash would give back, and a gift.
    fn add_owed(&self, sheet: &mut SavedSheet, character: &CharacterItem, refund: &Price) {
        for (item, count) in price::stacks(refund) {
            sheet.give(&item, count);
        }
        if let Some(gift) = self.transfers.bound_for(&character.account.name) {
            sheet.give(&gift.item, gift.count);
        }
    }

    fn record(&self, character: &mut CharacterItem) -> Record {
        self.record_with(Sheet::clone(&character.sheet).into(), character)
    }

    /// A character that is departing is saved as arrived, and one that is dead as respawned. A visit to
    /// another world is saved as not begun, until that world has made its move.
    fn record_with(&self, mut sheet: SavedSheet, character: &mut CharacterItem) -> Record {
        let save = self.teleports.of(character.entity).expect("every character is a traveller");
        self.add_owed(&mut sheet, character, &save.refund);
        let is_undone = |it: &Journey| it.needs_its_world() && it.phase() == Phase::Departing;
        let journey = character.journey.filter(|journey| !is_undone(journey));
        let flight = journey.filter(|journey| journey.phase() == Phase::Departing);
        let (stance, health) = match character.health.is_dead() {
            true => (self.catalogue.origins.respawn.clone(), character.health.full),
            false => (save.stance.in_space(save.space), character.health.current),
        };
        // Note the move here too, since a save may come before the return point has been set.
        let paid_for = journey.filter(|journey| journey.phase() != Phase::Casting);
        if let Some(journey) = paid_for.filter(|_| flight.is_none() || !character.health.is_dead())
        {
            sheet.note_move(journey);
        }
        if let Some(recent) = RecentActs::of(character.recent_speech, &save.recent_offers) {
            sheet.recent = Some(recent);
        }
        if let Some(&Overstay(left)) = character.overstay {
            sheet.overstay = Some(left);
        }
        let formerly = former_ids(&sheet, &self.catalogue.former);
        if formerly != sheet.formerly {
            sheet.formerly = formerly;
        }
        let now = self.clock.now();
        Record {
            history: character.chronicle.tail_for(now, &sheet),
            account: Account::clone(&character.account),
            stance,
            health,
            sheet,
            teleblock: character.afflictions.teleblock,
            cooldowns: save.cooldowns,
            mute: *character.mute,
            saved_at: character.fetch.date(now, &character.account, *character.mute),
        }
    }
}

fn save_at_once<E: EntityEvent, B: Bundle>(
    event: On<E, B>,
    saver: Saver,
    mut characters: Query<Character>,
) {
    if let Ok(character) = characters.get_mut(event.event_target()) {
        saver.save(character);
    }
}

fn note_happening(happened: On<Happened>, saver: Saver, mut characters: Query<Character>) {
    if let Ok(mut character) = characters.get_mut(happened.entity)
        && let Some(save) = saver.teleports.of(happened.entity)
    {
        let mut sheet = Sheet::clone(&character.sheet).into();
        saver.add_owed(&mut sheet, &character, &save.refund);
        let Happened { happening, by, .. } = &*happened;
        character.chronicle.note(saver.clock.now(), happening.clone(), by.clone(), &sheet);
    }
}

/// The first save that has a character's newest code for linking a device, until it is written.
#[derive(Component)]
struct LinkSave(SaveNumber);

fn save_link(
    made: On<LinkMade>,
    mut commands: Commands,
    saver: Saver,
    mut characters: Query<Character>,
) {
    if let Ok(character) = characters.get_mut(made.0) {
        commands.entity(made.0).try_insert(LinkSave(saver.save(character)));
    }
}

pub(super) fn confirm_link(world: &mut World, name: &NameKey, written: SaveNumber) {
    if let Some(character) = world.resource::<Roster>().find(name)
        && world.get::<LinkSave>(character).is_some_and(|save| save.0 <= written)
    {
        world.entity_mut(character).remove::<LinkSave>();
        world.trigger(LinkSaved(character));
        world.flush();
    }
}

/// The first save that has these shares, until it is written.
#[derive(Component)]
struct SharesSave(SaveNumber, Vec<Share>);

fn save_shares(
    taken: On<SharesTaken>,
    mut commands: Commands,
    saver: Saver,
    mut characters: Query<Character>,
) {
    if let Ok(character) = characters.get_mut(taken.entity) {
        let save = SharesSave(saver.save(character), taken.shares.clone());
        commands.entity(taken.entity).try_insert(save);
    }
}

pub(super) fn confirm_shares(world: &mut World, name: &NameKey, written: SaveNumber) {
    if let Some(character) = world.resource::<Roster>().find(name)
        && world.get::<SharesSave>(character).is_some_and(|save| save.0 <= written)
        && let Some(SharesSave(_, shares)) = world.entity_mut(character).take()
    {
        rewards::discharge(world, name.clone(), shares);
    }
}

fn save_and_release(
    gone: On<Despawn, Account>,
    saver: Saver,
    mut characters: Query<Character>,
) -> Result {
    let character = characters.get_mut(gone.entity)?;
    let name = character.account.name.key();
    if !character.fetch.is_untouched.load(Relaxed) {
        saver.save(character);
    }
    saver.store.release(name);
    Ok(())
}

fn save_changes(saver: Saver, characters: Query<(Character, &mut LastSheet)>) {
    for (character, mut last) in characters {
        if character.sheet.is_changed() {
            last.0 = Sheet::clone(&character.sheet).into();
        }
        let changed = character.transform.is_changed()
            || character.health.is_changed()
            || character.sheet.is_changed()
            || character.account.is_changed()
            || character.chronicle.needs_saving()
            || !character.afflictions.teleblock.is_zero();
        if changed && !character.fetch.is_untouched.load(Relaxed) {
            saver.save_with(last.0.clone(), character);
        }
    }
}

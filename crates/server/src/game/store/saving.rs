//! Turns characters into records and back, and decides when.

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
    teleport::{
        Journey, Obstacle, Phase, Price, Routes, TeleportCancelled, TeleportStarted, Teleported,
    },
};

use super::{
    chronicle::Chronicle,
    clock::{Timestamp, WallClock},
    driver::{Ack, Fetched, SaveNumber},
    handle::Store,
    record::Record,
    saved_sheet::SavedSheet,
};
use crate::{
    game::play::{
        account::{Account, LinkMade, LinkSaved},
        ban::Ban,
        character::{self, Belongings},
        chat::Mute,
        claim::{self, Unavailable, Wanted},
        combat::TeleblockChanged,
        copies::{
            eviction::{Overstay, OverstayBegun},
            rewards::{self, SharesTaken},
        },
        gifts::{Transfer, Transfers},
        happenings::{Happened, Happening},
        names::{self, NameIndex},
        outage::SavingFails,
        parties::Share,
        roster::Roster,
        step::{GameSystems, between_snapshots},
        travel::{deposit::DepositSettled, gate::GateOpened, price, spell},
    },
    teleport::{CastFinished, Owner, TeleportSaves},
};

/// Half a second, which leaves the disk the other half of the second that a crash may lose.
const SNAPSHOTS_PER_SAVE: u32 = 5;

pub(in crate::game) fn plugin(app: &mut App) {
    read_names(&mut app.world_mut().resource_mut());
    app.register_required_components::<Account, LastSheet>();
    app.register_required_components::<Account, Fetch>();
    app.register_required_components::<Account, Chronicle>();
    app.add_observer(|wanted: On<Wanted>, store: Res<Store>| {
        store.claim(wanted.0.clone(), wanted.1)
    })
    .add_observer(save_at_once::<TeleportStarted, ()>)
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
        (
            hear_the_store.in_set(GameSystems::Fetch),
            save_changes.run_if(between_snapshots(SNAPSHOTS_PER_SAVE)).in_set(GameSystems::Settle),
        ),
    );
}

fn read_names(store: &mut Store) {
    let archive = store.archive();
    let read = move || {
        let names = archive.names().inspect_err(|cause| {
            error!(%cause, "the saved names cannot be read, so no character can be made or renamed")
        });
        Ok(NameIndex::of(&names?))
    };
    store.job(read, names::add_saved);
}

#[derive(EntityEvent)]
pub struct SaveNow(pub Entity);

/// So many saves have reached the disk.
#[derive(Event)]
pub struct Written(pub usize);

/// A character has been fetched in the middle of a crossing, and has its [`HandoffState`](claim::HandoffState).
#[derive(EntityEvent)]
pub struct Received {
    pub entity: Entity,
    /// If it has come back to the world that it left, why.
    pub turned_back: Option<Obstacle>,
}

/// This character is another world's now. If it is still here, nothing that it does will be saved.
#[derive(Event)]
pub struct Fenced(pub NameKey);

/// This character's last save is written, and the store no longer holds it for this server.
#[derive(Event)]
pub struct Released(pub NameKey);

/// This save of this character is written.
#[derive(Event)]
pub struct Saved(pub NameKey, pub SaveNumber);

/// The store has turned a transfer down for good.
#[derive(Event)]
pub struct TransferUndone(pub Transfer);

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
struct Fetch {
    /// A character that has only been looked at is not written, since the clock may be wrong just now.
    is_untouched: AtomicBool,
    saved_at: Timestamp,
    timed_ban: Option<Ban>,
    has_timed_mute: bool,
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

fn confirm_link(world: &mut World, name: &NameKey, written: SaveNumber) {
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

fn confirm_shares(world: &mut World, name: &NameKey, written: SaveNumber) {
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

fn hear_the_store(world: &mut World) {
    let mut written = 0;
    for ack in world.resource_mut::<Store>().poll() {
        match ack {
            Ack::Claimed(name, Err(why)) => refuse_claim(world, &name, why),
            // Whoever wants a name that nobody has may be about to take it.
            Ack::Claimed(name, Ok(None)) => {
                names::when_known(world, move |world, known| match known {
                    Ok(()) => grant_claim(world, &name, None),
                    Err(why) => {
                        world.resource::<Store>().release(name.clone());
                        refuse_claim(world, &name, why);
                    }
                })
            }
            Ack::Claimed(name, Ok(fetched)) => grant_claim(world, &name, fetched),
            Ack::Read(name, fetched) => {
                let copy = fetched.map(|fetched| restore(world, *fetched));
                claim::finish(world, &name, Ok(()));
                if let Some(copy) = copy {
                    world.despawn(copy);
                }
                claim::resume(world, &name);
            }
            Ack::AskAgain(name) => claim::resume(world, &name),
            Ack::TurnedBack(fetched, why) => {
                let entity = restore(world, *fetched);
                world.trigger(Received { entity, turned_back: Some(why) });
                world.flush();
            }
            Ack::Fenced(name) => {
                world.trigger(Fenced(name));
                world.flush();
            }
            Ack::Saved(name, number) => {
                written += 1;
                let character = world.resource::<Roster>().find(&name);
                if let Some(mut chronicle) = character.and_then(|it| world.get_mut::<Chronicle>(it))
                {
                    chronicle.note_written(number);
                }
                confirm_link(world, &name, number);
                confirm_shares(world, &name, number);
                world.trigger(Saved(name, number));
                world.flush();
            }
            Ack::Undone(transfer) => {
                world.trigger(TransferUndone(transfer));
                world.flush();
            }
            Ack::Released(name) => world.trigger(Released(name)),
        }
    }
    let fails = world.resource::<Store>().backlog().failure().is_some();
    world.resource_mut::<SavingFails>().set_if_neq(SavingFails(fails));
    if written > 0 {
        world.trigger(Written(written));
    }
    world.resource::<Store>().take_sequels().into_iter().for_each(|sequel| sequel(world));
}

fn refuse_claim(world: &mut World, name: &NameKey, why: Unavailable) {
    claim::finish(world, name, Err(why));
    claim::resume(world, name);
}

fn grant_claim(world: &mut World, name: &NameKey, fetched: Option<Box<Fetched>>) {
    let is_crossing = fetched.as_ref().is_some_and(|it| it.handoff.is_some());
    if let Some(fetched) = fetched {
        restore(world, *fetched);
    }
    claim::finish(world, name, Ok(()));
    match world.resource::<Roster>().find(name) {
        Some(entity) if is_crossing => world.trigger(Received { entity, turned_back: None }),
        Some(_) => (),
        None => world.resource::<Store>().release(name.clone()),
    }
    world.flush();
    claim::resume(world, name);
}

fn restore(world: &mut World, Fetched { record, age, handoff }: Fetched) -> Entity {
    let Record {
        account,
        stance,
        health,
        sheet,
        teleblock,
        mut cooldowns,
        mute,
        saved_at,
        history,
    } = record;
    let (chronicle, had_deposit) =
        (Chronicle::new(history, sheet.clone()), sheet.gate_deposit.is_some());
    let offline = age.unwrap_or_else(|| world.resource::<WallClock>().since(saved_at));
    let account = account.after(offline);
    cooldowns.resume(offline, &spell::with_cooldowns(world.resource::<Routes>(), world.resource()));
    let (mut sheet, mute) = (sheet.into_inner(), mute.after(offline));
    sheet.recent = sheet.recent.take().map(|recent| recent.after(offline));
    sheet.overstay = sheet.overstay.map(|left| left.saturating_sub(offline));
    let fetch = Fetch {
        is_untouched: handoff.is_none().into(),
        // A realm's database dates saves by its own clock.
        saved_at: if age.is_none() { saved_at } else { default() },
        timed_ban: account.ban.clone().filter(|ban| ban.left.is_some()),
        has_timed_mute: matches!(mute, Mute::For(_)),
    };
    let belongings = Belongings { stance, health, sheet, teleblock, cooldowns, mute };
    let character = character::spawn(world, account, belongings);
    world.entity_mut(character).insert((fetch, chronicle));
    world.trigger(Happened::to(
        character,
        if had_deposit { Happening::Refund } else { Happening::Other },
    ));
    if let Some(handoff) = handoff {
        world.entity_mut(character).insert(handoff);
    }
    character
}

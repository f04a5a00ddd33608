//! Asks the store for characters and hears its answers. It spawns those that are fetched, and tells of the rest in events.

use bevy::prelude::*;
use farstep_shared::{
    game::name::NameKey,
    teleport::{Obstacle, Routes},
};

use super::{
    chronicle::Chronicle,
    clock::WallClock,
    driver::{Ack, Fetched, SaveNumber},
    handle::Store,
    record::Record,
    saving::{Fetch, confirm_link, confirm_shares},
};
use crate::game::play::{
    character::{self, Belongings},
    chat::Mute,
    claim::{self, Unavailable, Wanted},
    gifts::Transfer,
    happenings::{Happened, Happening},
    names::{self, NameIndex, NamesWanted},
    outage::SavingFails,
    roster::Roster,
    step::GameSystems,
    travel::spell,
};

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_observer(|wanted: On<Wanted>, store: Res<Store>| {
        store.claim(wanted.0.clone(), wanted.1)
    })
    .add_observer(read_names)
    .add_systems(FixedUpdate, hear_the_store.in_set(GameSystems::Fetch));
    // So that the first newcomer need not wait for them.
    names::when_known(app.world_mut(), |_, _| ());
}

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

fn read_names(_: On<NamesWanted>, mut store: ResMut<Store>) {
    let archive = store.archive();
    let read = move || {
        let names = archive.names().inspect_err(|cause| {
            error!(%cause, "the saved names cannot be read, so no character can be made or renamed")
        });
        Ok(NameIndex::of(&names?))
    };
    store.job(read, names::add_saved);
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

//! A move that is made in another world.
//!
//! The character leaves this world as a save with a ticket. Whichever world claims that, the other or
//! this one again, spawns it and makes the move. So there is no frozen character for the rules to mind,
//! and a crossing that fails takes the same path as one that works.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Stacks,
        character::{Afflictions, Progress},
        name::{NameKey, PlayerName},
        protocol::{Dispatch, Notice, TurnBack},
        realm::WorldCard,
        secret::Secret,
    },
    teleport::{Attempt, Journey, Obstacle, Sequence, WorldId, protocol::Passport},
};
use serde::{Deserialize, Serialize};

use super::{member::Member, worlds::Worlds};
use crate::{
    game::{
        net::{
            dismissal::{Dismiss, Dismissal},
            login, publish,
        },
        play::{
            account::Account, claim::Luggage, notices::Notify, roster::Roster, step::GameSystems,
            travel::price::Paid,
        },
        store::saving::{self, Fenced, Received},
    },
    teleport::{
        Owner, TeleportControl,
        crossing::{self, Leaving},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Crossings>()
        .add_observer(|received: On<Received>, mut commands: Commands| {
            let Received { entity, turned_back } = *received;
            commands.queue(move |world: &mut World| receive(world, entity, turned_back));
        })
        .add_observer(|fenced: On<Fenced>, mut commands: Commands| {
            let name = fenced.0.clone();
            commands.queue(move |world: &mut World| drop_fenced(world, &name));
        })
        .add_systems(
            FixedUpdate,
            (turn_back.in_set(GameSystems::Connect), see_off.in_set(GameSystems::Depart)),
        );
}

/// A crossing from this world is over.
#[derive(Event)]
pub struct CrossingEnded {
    pub name: PlayerName,
    pub to: WorldId,
    /// Why it failed, if it did.
    pub turned_back: Option<Obstacle>,
    /// From the move until this world knew.
    pub time: Duration,
}

impl CrossingEnded {
    /// The outcome, for consoles, logs and metrics.
    pub fn word(&self) -> &'static str {
        if self.turned_back.is_some() { "turned_back" } else { "crossed" }
    }
}

/// The characters that have left this world, and that no other is known to have.
#[derive(Resource, Default)]
pub struct Crossings(BTreeMap<NameKey, Crossing>);

impl Crossings {
    pub fn contains(&self, name: &NameKey) -> bool {
        self.0.contains_key(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

struct Crossing {
    name: PlayerName,
    client: Entity,
    attempt: Attempt,
    to: WorldCard,
    since: Duration,
}

/// What a character takes along that a save leaves out.
#[derive(Serialize, Deserialize)]
struct Packed {
    passport: Passport,
    combat: Duration,
    paid: Stacks,
    order: Sequence,
}

fn see_off(world: &mut World, leavers: &mut QueryState<Entity, With<Leaving>>) {
    for character in leavers.iter(world).collect::<Vec<_>>() {
        if hand_over(world, character).is_none() {
            world.entity_mut(character).remove::<Leaving>();
            world.settle_teleport(character);
        }
    }
}

fn hand_over(world: &mut World, character: Entity) -> Option<()> {
    let (record, ticket) = (saving::record_of(world, character)?, Secret::generate().ok()?);
    let (owner, journey, afflictions, paid, progress) = world
        .entity(character)
        .get_components::<(&Owner, &Journey, &Afflictions, &Paid, &Progress)>()
        .ok()?;
    let crossing = Crossing {
        name: record.account.name.clone(),
        client: owner.0.entity()?,
        attempt: journey.attempt(),
        to: world.resource::<Worlds>().card(journey.world()?.as_str())?.clone(),
        since: world.resource::<Time>().elapsed(),
    };
    let (combat, paid, order) = (afflictions.combat, paid.0.clone(), progress.order);
    let packed = Packed { passport: crossing::depart(world, character)?, combat, paid, order };
    let (luggage, to) = (Luggage(serde_json::to_string(&packed).ok()?), crossing.to.name.clone());
    world.resource::<Member>().with(|custody| custody.hand_over(record, luggage, to, ticket));
    world.resource_mut::<Crossings>().0.insert(crossing.name.key(), crossing);
    world.despawn(character);
    Some(())
}

pub(super) fn give_ticket(world: &mut World, name: &NameKey, ticket: Secret) {
    tell(world, name, |crossing| Dispatch::Ticket(crossing.attempt, crossing.to.clone(), ticket));
}

pub(super) fn explain_wait(world: &mut World, name: &NameKey) {
    tell(world, name, |_| Dispatch::Notice(Notice::BetweenWorlds));
}

fn tell(world: &mut World, name: &NameKey, word: impl FnOnce(&Crossing) -> Dispatch) {
    let crossing = world.resource::<Crossings>().0.get(name);
    let message = crossing.map(|crossing| publish::to(crossing.client.into(), word(crossing)));
    world.write_message_batch(message);
}

fn turn_back(
    mut wishes: MessageReader<FromClient<TurnBack>>,
    crossings: Res<Crossings>,
    member: Res<Member>,
) {
    for wish in wishes.read() {
        let is_it =
            |it: &Crossing| Some(it.client) == wish.client_id.entity() && it.attempt == wish.0;
        if let Some((name, _)) = crossings.0.iter().find(|(_, crossing)| is_it(crossing)) {
            member.with(|custody| custody.turn_back(name));
        }
    }
}

/// The client has most often hung up already.
pub(super) fn finish(world: &mut World, name: &NameKey) {
    if let Some(crossing) = end(world, name, None) {
        world.trigger(Dismiss { entity: crossing.client, why: Dismissal::InAnotherWorld });
    }
}

fn end(world: &mut World, name: &NameKey, turned_back: Option<Obstacle>) -> Option<Crossing> {
    let crossing = world.resource_mut::<Crossings>().0.remove(name)?;
    let time = world.resource::<Time>().elapsed() - crossing.since;
    let (name, to) = (crossing.name.clone(), crossing.to.name.clone());
    world.trigger(CrossingEnded { name, to, turned_back, time });
    Some(crossing)
}

fn receive(world: &mut World, character: Entity, turned_back: Option<Obstacle>) -> Result {
    if let Some(why) = turned_back {
        let name = world.entity(character).components::<&Account>().name.key();
        let to = world.resource::<Crossings>().0.get(&name).map(|it| it.to.name.clone());
        // The world's own state may be a better reason than that nothing came of the ticket.
        let why = to.and_then(|to| world.resource::<Worlds>().obstacle(&to)).unwrap_or(why);
        if let Some(Crossing { client, to, .. }) = end(world, &name, Some(why)) {
            login::hand_to(world, client, character);
            world.trigger(Notify { entity: character, notice: Notice::TurnedBack(to.name, why) });
        }
        world.resource::<Member>().with(|custody| custody.unreserve(name));
    }
    let mut entity = world.entity_mut(character);
    let luggage = entity.take::<Luggage>().ok_or("a character crossed with no luggage")?;
    let Packed { passport, combat, paid, order } = serde_json::from_str(&luggage.0)?;
    entity.insert((Paid(paid), Progress { order, ..default() }));
    entity.get_mut::<Afflictions>().into_iter().for_each(|mut it| it.combat = combat);
    crossing::arrive(world, character, passport);
    Ok(())
}

fn drop_fenced(world: &mut World, name: &NameKey) {
    warn!(name = name.as_str(), "another world has claimed this character, so it is dropped here");
    let character = world.resource::<Roster>().find(name);
    let player = character.and_then(|character| world.get::<Owner>(character)?.0.entity());
    let crossing = world.resource_mut::<Crossings>().0.remove(name);
    character.into_iter().for_each(|character| _ = world.despawn(character));
    if let Some(entity) = player.or(crossing.map(|crossing| crossing.client)) {
        world.trigger(Dismiss { entity, why: Dismissal::InAnotherWorld });
    }
}

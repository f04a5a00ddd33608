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
        landfall,
        name::{NameKey, PlayerName},
        protocol::{Notice, ServerMessage, TurnBack, orders::Order},
        realm::{Setback, WorldCard},
        routes::WORLD,
        secret::Secret,
    },
    teleport::{Attempt, Cooldowns, DestinationId, Journey, Obstacle, Registry, Sequence, WorldId},
};
use serde::{Deserialize, Serialize};

use super::{
    custody::{Custody, CustodyEvent},
    failed_visit,
    member::Member,
    worlds::Worlds,
};
use crate::{
    game::{
        net::{
            dismissal::{Dismiss, Dismissal},
            login, publish,
        },
        play::{
            account::Account,
            claim::HandoffState,
            copies::eviction,
            notices::{Notify, Unread},
            roster::Roster,
            step::GameSystems,
            travel::price::Paid,
        },
        store::{
            acks::{Fenced, Received},
            saving,
        },
    },
    teleport::{
        Ordered, Owner, TeleportControl,
        crossing::{self, Leaving, Passport},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Crossings>()
        .add_observer(note_speech)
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
    speech: LatestSpeech,
    /// What the other world said as it turned the player away, by the player's own game.
    rebuff: Option<String>,
}

/// What a character takes along that a save leaves out.
#[derive(Serialize, Deserialize)]
struct Packed {
    passport: Passport,
    combat: Duration,
    paid: Stacks,
    order: Sequence,
    /// The destination that the journey leads to, which the other world may have in another place.
    destination: Option<DestinationId>,
}

/// On a connection: the number of the latest line that its character has said. The client says any later one again in the
/// other world.
#[derive(Component, Clone, Copy, Default)]
struct LatestSpeech(Sequence);

fn note_speech(ordered: On<Ordered<Order>>, mut commands: Commands, owners: Query<&Owner>) {
    if matches!(&ordered.order, Order::Social(social) if social.is_speech())
        && let Ok(Some(client)) = owners.get(ordered.entity).map(|owner| owner.0.entity())
    {
        commands.entity(client).try_insert(LatestSpeech(ordered.stamp.sequence));
    }
}

fn see_off(world: &mut World, leavers: &mut QueryState<Entity, With<Leaving>>) {
    let leavers: Vec<_> = leavers.iter(world).collect();
    if leavers.is_empty() {
        return;
    }
    for character in leavers {
        if hand_over(world, character).is_none() {
            world.settle_teleport(character);
        }
    }
    // A ticket that is committed in time leaves with this step's messages.
    let member = world.resource::<Member>();
    member.linger_for(Custody::awaits_a_ticket);
    let is_ticket = |event: &mut _| matches!(event, CustodyEvent::Ticket(..));
    for event in member.with(|it| Vec::from_iter(it.outcomes.events.extract_if(.., is_ticket))) {
        if let CustodyEvent::Ticket(name, ticket) = event {
            give_ticket(world, &name, ticket);
        }
    }
}

fn hand_over(world: &mut World, character: Entity) -> Option<()> {
    let (record, ticket) = (saving::record_of(world, character)?, Secret::generate().ok()?);
    let (owner, journey, afflictions, paid, progress) = world
        .entity(character)
        .get_components::<(&Owner, &Journey, &Afflictions, &Paid, &Progress)>()
        .ok()?;
    let client = owner.0.entity()?;
    let atlas = world.resource::<Registry>().atlas();
    let destination = landfall::destination_at(atlas, journey.target()).cloned();
    let crossing = Crossing {
        name: record.account.name.clone(),
        client,
        speech: world.get(client).copied().unwrap_or_default(),
        attempt: journey.attempt(),
        to: world.resource::<Worlds>().card(journey.world()?.as_str())?.clone(),
        since: world.resource::<Time>().elapsed(),
        rebuff: None,
    };
    let (combat, paid, order) = (afflictions.combat, paid.0.clone(), progress.order);
    let packed =
        Packed { passport: crossing::depart(world, character)?, combat, paid, order, destination };
    let (handoff, to) =
        (HandoffState(serde_json::to_string(&packed).ok()?), crossing.to.name.clone());
    world.resource::<Member>().with(|custody| custody.hand_over(record, handoff, to, ticket));
    world.resource_mut::<Crossings>().0.insert(crossing.name.key(), crossing);
    world.despawn(character);
    Some(())
}

pub(super) fn give_ticket(world: &mut World, name: &NameKey, ticket: Secret) {
    tell(world, name, |crossing| {
        ServerMessage::Ticket(crossing.attempt, crossing.to.clone(), crossing.speech.0, ticket)
    });
}

pub(super) fn explain_wait(world: &mut World, name: &NameKey) {
    tell(world, name, |_| ServerMessage::Notice(Notice::BetweenWorlds));
}

fn tell(world: &mut World, name: &NameKey, word: impl FnOnce(&Crossing) -> ServerMessage) {
    let crossing = world.resource::<Crossings>().0.get(name);
    let message = crossing.map(|crossing| publish::to(crossing.client.into(), word(crossing)));
    world.write_message_batch(message);
}

fn turn_back(
    mut requests: MessageReader<FromClient<TurnBack>>,
    mut crossings: ResMut<Crossings>,
    member: Res<Member>,
) {
    for request in requests.read() {
        let is_it = |it: &Crossing| {
            Some(it.client) == request.client_id.entity() && it.attempt == request.0
        };
        if let Some((name, crossing)) = crossings.0.iter_mut().find(|(_, it)| is_it(it)) {
            crossing.rebuff.clone_from(&request.1);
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
    let handoff = world.entity_mut(character).take::<HandoffState>();
    let handoff = handoff.ok_or("a character crossed with no handoff state")?;
    let Packed { mut passport, combat, mut paid, order, destination } =
        serde_json::from_str(&handoff.0)?;
    find_landing(world, character, &mut passport, destination);
    if let Some(why) = turned_back {
        take_back(world, character, why, passport.journey());
    }
    if passport.journey().needs_its_world() {
        paid = failed_visit::charge_again(world, character, &passport.journey().route().id, paid);
    }
    let mut entity = world.entity_mut(character);
    entity.insert((Paid(paid), Progress { order, ..default() }));
    if let Some(mut it) = entity.get_mut::<Afflictions>() {
        it.combat = combat;
    }
    // The save's cooldowns have run on during the crossing.
    passport.cooldowns = entity.components::<&Cooldowns>().clone();
    crossing::arrive(world, character, passport);
    if turned_back.is_some() {
        eviction::hurry_from_ended(world, character);
    }
    Ok(())
}

fn find_landing(
    world: &mut World,
    character: Entity,
    passport: &mut Passport,
    destination: Option<DestinationId>,
) {
    let content = (&**world.resource::<Registry>().atlas(), world.resource(), world.resource());
    let point = passport.journey().target().clone();
    passport.redirect(landfall::find(point, || destination.as_ref(), content));
    // Its save names the other world's point, and has been judged as a login's is.
    if let Some(mut unread) = world.get_mut::<Unread>(character) {
        unread.0.retain(|it| {
            !matches!(it, ServerMessage::Notice(Notice::Displaced | Notice::HomeLost(_)))
        });
    }
}

/// Gives a character that has been turned back to its player again, with the reason.
fn take_back(world: &mut World, character: Entity, why: Obstacle, journey: &Journey) {
    let name = Account::of(world, character).name.key();
    let crossing = world.resource::<Crossings>().0.get(&name);
    let why = crossing.map_or(why, |crossing| crossing.best_reason(why, world.resource()));
    if let Some(Crossing { client, to, rebuff, .. }) = end(world, &name, Some(why)) {
        let setback = Setback {
            world: to.name,
            why,
            rebuff: rebuff.filter(|_| why == Obstacle::Refused),
            is_moved: journey.route().id != WORLD && !journey.needs_its_world(),
        };
        login::hand_to(world, client, character);
        world.trigger(Notify { entity: character, notice: Notice::TurnedBack(setback) });
    }
    world.resource::<Member>().with(|custody| custody.unreserve(name));
}

impl Crossing {
    /// That nothing came of the ticket is all that custody knows. A world that has answered is not down,
    /// whatever its heartbeat suggests.
    fn best_reason(&self, why: Obstacle, worlds: &Worlds) -> Obstacle {
        match worlds.obstacle(&self.to.name) {
            _ if why != Obstacle::Unreached => why,
            None | Some(Obstacle::Down) if self.rebuff.is_some() => Obstacle::Refused,
            known => known.unwrap_or(why),
        }
    }
}

fn drop_fenced(world: &mut World, name: &NameKey) {
    warn!(name = name.as_str(), "another world has claimed this character, so it is dropped here");
    let character = world.resource::<Roster>().find(name);
    let player = character.and_then(|character| world.get::<Owner>(character)?.0.entity());
    let crossing = world.resource_mut::<Crossings>().0.remove(name);
    if let Some(character) = character {
        world.despawn(character);
    }
    if let Some(entity) = player.or(crossing.map(|crossing| crossing.client)) {
        world.trigger(Dismiss { entity, why: Dismissal::InAnotherWorld });
    }
}

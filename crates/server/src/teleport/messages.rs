//! Hears what clients send, in the order sent.

use std::collections::BTreeMap;

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Journey, Phase,
    protocol::{TeleportClientMessage, TeleportOutcome},
};

use super::{
    admit::try_admit,
    advance,
    judge::{self, Verdict},
    orders,
    sets::TeleportSystems,
    traveller::{TeleportCause, Travellers, announce},
};

/// How many of one client's messages may wait, behind a reservation or for its character to come back.
const MOST_HELD: usize = 64;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, read_messages.in_set(TeleportSystems::Admit));
}

type Held = BTreeMap<ClientId, Vec<TeleportClientMessage>>;

fn read_messages(
    world: &mut World,
    mut cursor: Local<MessageCursor<FromClient<TeleportClientMessage>>>,
    mut held: Local<Held>,
) {
    let fresh: Vec<_> = cursor.read(world.resource()).cloned().collect();
    let older = std::mem::take(&mut *held).into_iter().flat_map(|(client, client_messages)| {
        let may_wait = client_messages.len() < MOST_HELD;
        client_messages.into_iter().map(move |message| (client, message, may_wait))
    });
    let fresh = fresh.into_iter().map(|it| (it.client_id, it.message, true));
    for (client, message, may_wait) in older.chain(fresh) {
        let travellers = world.resource::<Travellers>();
        // An earlier message's observers may have given the client another character.
        let waits = match travellers.of(client) {
            Some(_) if held.contains_key(&client) => Some(message),
            Some(entity) => hear(world, client, entity, message, may_wait),
            None if travellers.awaits_character(client) => {
                Some(message).filter(|_| held.get(&client).is_none_or(|it| it.len() < MOST_HELD))
            }
            None => None,
        };
        if let Some(message) = waits {
            held.entry(client).or_default().push(message);
        }
        world.flush();
    }
}

/// Gives the message back if it has to wait.
fn hear(
    world: &mut World,
    client: ClientId,
    entity: Entity,
    message: TeleportClientMessage,
    may_wait: bool,
) -> Option<TeleportClientMessage> {
    match message {
        TeleportClientMessage::Request(sequence, request) => {
            let cause = TeleportCause::Request(request.clone(), None);
            if try_admit(world, entity, cause, Some(sequence), may_wait).is_pending() {
                return Some(TeleportClientMessage::Request(sequence, request));
            }
            world.resource_mut::<Travellers>().note_answered(client, sequence);
        }
        TeleportClientMessage::DryRun(request) => {
            let cause = TeleportCause::Request(request.clone(), None);
            let Verdict { price, plan } = judge::start(world, entity, &cause);
            announce(world, entity, TeleportOutcome::DryRun(request, price, plan.err()));
        }
        TeleportClientMessage::Order(stamp, order) => orders::hear(world, entity, stamp, &order),
        TeleportClientMessage::StopCast => advance::stop_cast(world, entity),
        TeleportClientMessage::Ready(attempt) => {
            world.get_mut::<Journey>(entity)?.mark_ready(attempt)
        }
        TeleportClientMessage::Revealed(attempt) => {
            let journey = world.get::<Journey>(entity)?;
            if journey.attempt() == attempt && journey.phase() == Phase::Arriving {
                advance::end(world, entity);
            }
        }
    }
    None
}

//! Rule 9. From a teleport's start, a character stands until it gets an order that was given afterwards. A
//! ready message counts for its own attempt alone.

use std::collections::VecDeque;

use farstep_shared::{
    game::protocol::orders::Order,
    teleport::{
        Attempt, Cancellation, MoveTrigger, Phase, Sequence, protocol::TeleportClientMessage,
    },
};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker {
    models: EachLife<Model>,
}

#[derive(Default)]
struct Model {
    connection: Option<ServerEntity>,
    /// Requests that have come and are yet to be answered.
    waiting: VecDeque<Sequence>,
    /// The request that started the latest teleport.
    fence: Sequence,
    may_walk: bool,
    ready: Option<Attempt>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        // Whose cast has been cancelled as moved, until the order that did it has been seen.
        let mut walked_out = None;
        for (_, entry @ Entry { who, fact, state, .. }) in scene.now.entries() {
            let (name, model) = (NAMES[*who], self.models.entry(state.life).or_default());
            // Each connection counts from the beginning.
            if state.owner.is_some()
                && std::mem::replace(&mut model.connection, state.owner) != state.owner
            {
                (model.fence, model.waiting) = Default::default();
            }
            let is_answer = entry.answers.as_ref().is_some_and(|it| it.0.is_own());
            let request = model.waiting.pop_front_if(|_| is_answer);
            require!(
                walked_out.is_none() || matches!(fact, Fact::Ordered(..)),
                "no new order ended the cast of {walked_out:?}"
            );
            let departing = state.in_phase(Phase::Departing);
            match fact {
                Fact::Ordered(stamp, order) => {
                    let is_fresh = stamp.jumps == state.jumps && stamp.sequence > model.fence;
                    let moves =
                        matches!(order, Order::Walk(_) | Order::Steer(_) | Order::Attack(_));
                    if moves && is_fresh && departing.is_none() {
                        (model.may_walk, walked_out) = (true, None);
                    }
                }
                Fact::Signalled(TeleportClientMessage::Request(sequence, _)) => {
                    model.waiting.push_back(*sequence)
                }
                Fact::Signalled(TeleportClientMessage::Ready(attempt)) => {
                    // A request ahead of it in this step may be about to start that attempt.
                    let is_current = departing.is_some_and(|journey| journey.attempt() == *attempt);
                    if is_current || !model.waiting.is_empty() {
                        model.ready = Some(*attempt)
                            .filter(|_| is_current || model.ready.is_none())
                            .or(model.ready);
                    }
                }
                Fact::Started(_) | Fact::Moved(..) if state.is_blinking() => (),
                Fact::Started(_) => {
                    (model.fence, model.may_walk) = (request.unwrap_or(model.fence), false);
                    model.ready.take_if(|ready| {
                        state.journey.as_ref().is_none_or(|journey| journey.attempt() != *ready)
                    });
                }
                Fact::Cancelled(_, Cancellation::Moved) => walked_out = Some(name),
                Fact::Moved(..) | Fact::HandedOver if !entry.ends_crossing => {
                    model.may_walk = false;
                    let journey = state.journey.as_ref().ok_or("a move with no journey")?;
                    let route = journey.route();
                    let early = route.trigger == MoveTrigger::Ready
                        && journey.elapsed() < longest_flight(route);
                    let was_ready = model.ready.take() == Some(journey.attempt());
                    require!(
                        !early || was_ready || entry.at_shutdown,
                        "{name} was moved on an old ready signal"
                    );
                }
                _ => (),
            }
        }
        require!(walked_out.is_none(), "no new order ended the cast of {walked_out:?}");
        for (server, who, before, now) in scene.characters() {
            // One who is taken along sets out after the step's walking, and must stand from there on.
            let is_taken = |it: &&Entry| {
                it.who == who
                    && matches!(it.fact, Fact::Started(_))
                    && it.answers.as_ref().is_some_and(|it| it.0.leader.is_some())
            };
            let first = server.entries.iter().find(is_taken).map_or(before, |entry| &entry.state);
            let (from, to) = (first.place(), now.place());
            require!(
                from == to || self.models[&now.life].may_walk || server.moved(who),
                "{} walked from {from} to {to} on an old order",
                NAMES[who]
            );
        }
        Ok(())
    }
}

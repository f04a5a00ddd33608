//! From a teleport's start, a character stands until it gets an order that was given afterwards. A
//! ready signal counts for its own attempt alone.

use std::collections::VecDeque;

use farstep_shared::{
    game::protocol::orders::Order,
    teleport::{Attempt, Cancellation, MoveTrigger, Phase, Sequence, protocol::Signal},
};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker {
    models: EachCharacter<Model>,
}

#[derive(Default)]
struct Model {
    line: Option<Id>,
    /// Requests that have come in this step and are yet to be answered.
    waiting: VecDeque<Sequence>,
    /// The request that started the latest teleport.
    fence: Sequence,
    latest_walk: Sequence,
    may_walk: bool,
    ready: Option<Attempt>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let mut asked = None;
        for Entry { who, fact, state } in &scene.now.entries {
            let (name, model, request) = (NAMES[*who], &mut self.models[*who], asked.take());
            // Each connection counts from the beginning.
            if state.owner.is_some()
                && std::mem::replace(&mut model.line, state.owner) != state.owner
            {
                (model.fence, model.latest_walk) = Default::default();
            }
            let departing = state.in_phase(Phase::Departing);
            match fact {
                Fact::Ordered(stamp, order) => {
                    let is_fresh = stamp.jumps == state.jumps && stamp.sequence > model.fence;
                    let moves =
                        matches!(order, Order::Walk(_) | Order::Steer(_) | Order::Attack(_));
                    if moves && is_fresh && departing.is_none() {
                        (model.latest_walk, model.may_walk) = (stamp.sequence, true);
                    }
                }
                Fact::Signalled(Signal::Request(sequence, _)) => model.waiting.push_back(*sequence),
                Fact::Signalled(Signal::Ready(attempt)) => {
                    // A request ahead of it in this step may be about to start that attempt.
                    let is_current = departing.is_some_and(|journey| journey.attempt() == *attempt);
                    if is_current || !model.waiting.is_empty() {
                        model.ready = Some(*attempt)
                            .filter(|_| is_current || model.ready.is_none())
                            .or(model.ready);
                    }
                }
                Fact::Asked(Plea { meeting: None, .. }) => asked = model.waiting.pop_front(),
                Fact::Started(_) => {
                    (model.fence, model.may_walk) = (request.unwrap_or(model.fence), false);
                    model.ready.take_if(|ready| {
                        state.journey.as_ref().is_none_or(|journey| journey.attempt() != *ready)
                    });
                }
                Fact::Cancelled(_, Cancellation::Moved) => {
                    require!(
                        model.latest_walk > model.fence,
                        "an order from before {name}'s cast ended it"
                    );
                    model.may_walk = true;
                }
                Fact::Moved(..) => {
                    model.may_walk = false;
                    let journey = state.journey.as_ref().ok_or("a move with no journey")?;
                    let route = journey.route();
                    let early = route.trigger == MoveTrigger::Ready
                        && journey.elapsed() < longest_flight(route);
                    let was_ready = model.ready.take() == Some(journey.attempt());
                    require!(
                        !early || was_ready || scene.now.deeds.stopped,
                        "{name} was moved on an old ready signal"
                    );
                }
                _ => (),
            }
        }
        for (who, before, now) in
            scene.characters().filter(|&(who, ..)| !scene.moved(who) && !scene.reloaded())
        {
            let (from, to) = (before.place(), now.place());
            require!(
                from == to || self.models[who].may_walk,
                "{} walked from {from} to {to} on an old order",
                NAMES[who]
            );
        }
        Ok(())
    }
}

//! Rule 2. Each request is started or refused, once. A refusal has the first reason that holds and changes
//! nothing, and the player hears each answer, in order. Only a request for another world may wait.

use std::collections::{BTreeMap, VecDeque};

use farstep_shared::teleport::{Obstacle, Refusal, RouteId, protocol::TeleportClientMessage};

use super::{Rule, Verdict};
use crate::simulator::{model::decide, moment::*};

/// How a client that changes worlds answers the requests that it made in flight.
const REFUSED_AT_A_SWAP: &str = "teleport_refused busy";

#[derive(Default)]
pub struct Checker {
    connections: BTreeMap<ServerEntity, Connection>,
    /// The requests that each client has sent, and has shown no answer to.
    awaited: EachDevice<usize>,
    is_gentle: bool,
}

#[derive(Default)]
struct Connection {
    /// The requests that have reached the server, and have no answer yet.
    unanswered: i32,
    /// The events that its client has yet to show, each with whether it answers a request.
    owed: VecDeque<(String, bool)>,
}

impl Checker {
    fn check_servers(&mut self, scene: &Scene) -> Verdict {
        let mut waiting = Vec::new();
        for (server, Entry { who, fact, state, answers, .. }) in scene.now.entries() {
            let name = NAMES[*who];
            let event = match (fact, answers.as_deref()) {
                (Fact::Signalled(TeleportClientMessage::Request(..)), _) => None,
                (Fact::Deferred(request), _) => {
                    let due = decide(request, state, server, state.journey.is_some());
                    require!(
                        due.as_ref()
                            .is_ok_and(|it| it.world.is_some() || it.arrival.space.copy.is_some())
                            && request.is_own(),
                        "{name}'s request got no answer, and the model has {due:?}"
                    );
                    waiting.push(state.life);
                    continue;
                }
                (Fact::Started(route), _) => Some(format!("teleport_started {route}")),
                (Fact::Cancelled(_, why), _) => Some(format!("teleport_cancelled {}", why.word())),
                (Fact::Refused(_, refusal), Some((request, before))) => {
                    let due = decide(request, before, server, before.journey.is_some());
                    let is_right = match &due {
                        Ok(it) => {
                            // A Yes at the last moment of a led trip's cast leaves no time to reserve a place.
                            let is_late = request.leader.is_some()
                                && matches!(
                                    refusal,
                                    Refusal::WorldUnavailable(_, Obstacle::Unreached)
                                );
                            it.world.is_some_and(|to| {
                                is_late || scene.excuses(refusal.word(), server, to)
                            }) || scene.excuses_no_copy(refusal.word(), server, &it.arrival)
                        }
                        Err(word) => *word == refusal.word(),
                    };
                    require!(
                        is_right,
                        "{name} was refused as {refusal:?}, and the model has {due:?}"
                    );
                    require!(
                        state == before,
                        "a refusal changed {name} from {before:?} to {state:?}"
                    );
                    Some(format!("teleport_refused {}", refusal.word()))
                }
                // The checker of gates judges these.
                (Fact::Refused(route, refusal), None) if *route == RouteId::GATE => {
                    Some(format!("teleport_refused {}", refusal.word()))
                }
                _ => continue,
            };
            let Some(owner) = state.owner else { continue };
            // A Yes stands in for the traveller's own request.
            let is_answer = answers.as_ref().is_some_and(|it| it.0.is_own());
            let connection = self.connections.entry(owner).or_default();
            connection.unanswered += i32::from(event.is_none()) - i32::from(is_answer);
            require!(connection.unanswered >= 0, "{name} got an answer too many");
            connection.owed.extend(event.map(|event| (event, is_answer)));
        }
        for (_, who, character) in scene.now.characters().filter(|(server, ..)| server.ran) {
            let connection = character.owner.and_then(|owner| self.connections.get(&owner));
            require!(
                connection.is_none_or(|it| it.unanswered == 0) || waiting.contains(&character.life),
                "a request of {}'s is left unanswered",
                NAMES[who]
            );
        }
        Ok(())
    }

    fn check_client(&mut self, device: usize, frame: &Frame) -> Verdict {
        let is_outcome = |event: &&String| {
            ["started", "refused", "cancelled"].iter().any(|kind| event.contains(kind))
        };
        let (name, awaited) = (frame.name, &mut self.awaited[device]);
        let mut events = frame.events.iter().filter(is_outcome).peekable();
        if frame.changed_server {
            let refused = std::iter::from_fn(|| events.next_if(|it| *it == REFUSED_AT_A_SWAP));
            let (refused, due) = (refused.count(), std::mem::take(awaited));
            // After a fault, the client may have given up on some of them.
            require!(
                refused == due || (refused < due && !self.is_gentle),
                "{name} changed worlds with {due} requests open, and refused {refused}"
            );
        }
        *awaited += frame.requests;
        for event in events {
            let connection = frame.connection.and_then(|it| self.connections.get_mut(&it));
            let owed = connection.and_then(|it| it.owed.pop_front());
            let is_owed = owed.as_ref().is_some_and(|(owed, _)| owed == event);
            require!(is_owed, "{name} was shown {event}, and was owed {owed:?}");
            *awaited = awaited.saturating_sub(owed.is_some_and(|it| it.1).into());
        }
        if !frame.connected {
            *awaited = 0;
        }
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        self.is_gentle = scene.config.is_gentle;
        self.check_servers(scene)?;
        scene.frames().try_for_each(|(device, _, frame)| self.check_client(device, frame))
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for (frame, awaited) in moment.frames.iter().zip(self.awaited).filter(|it| it.0.connected) {
            let owed = frame.connection.and_then(|it| self.connections.get(&it)?.owed.front());
            require!(
                owed.is_none() && awaited == 0 && !frame.awaits_answer,
                "{} still waits for {awaited} answers, and is owed {owed:?}",
                frame.name
            );
        }
        Ok(())
    }
}

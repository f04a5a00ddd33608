//! Each request is started or refused, once. A refusal has the first reason that holds and changes
//! nothing, and the player hears each answer, in order.

use std::collections::{BTreeMap, VecDeque};

use farstep_shared::teleport::{RouteId, protocol::Signal};

use super::{Rule, Verdict};
use crate::simulator::{model::ruling, moment::*};

#[derive(Default)]
pub struct Checker {
    /// The events that each connection's client has yet to show.
    owed: BTreeMap<Id, VecDeque<String>>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let (mut unanswered, mut asked) = (EachCharacter::<i32>::default(), None);
        for Entry { who, fact, state } in &scene.now.entries {
            let (name, request) = (NAMES[*who], asked.take());
            let event = match fact {
                Fact::Signalled(Signal::Request(..)) => {
                    unanswered[*who] += 1;
                    continue;
                }
                Fact::Asked(request) => {
                    // A Yes stands in for the traveller's own request.
                    unanswered[*who] += i32::from(request.meeting.is_some());
                    asked = Some((request, state));
                    continue;
                }
                Fact::Started(route) => format!("teleport_started {route}"),
                Fact::Cancelled(_, reason) => format!("teleport_cancelled {}", reason.word()),
                // The checker of gates judges these.
                Fact::Refused(route, refusal) if request.is_none() && *route == RouteId::GATE => {
                    format!("teleport_refused {}", refusal.word())
                }
                Fact::Refused(_, refusal) => {
                    let Some((request, before)) = request else { continue };
                    let due = ruling(request, before, &scene.now.atlas, before.journey.is_some());
                    require!(
                        due == Err(refusal.word()),
                        "{name} was refused as {refusal:?}, and the ruling is {due:?}"
                    );
                    require!(
                        state == before,
                        "a refusal changed {name} from {before:?} to {state:?}"
                    );
                    format!("teleport_refused {}", refusal.word())
                }
                _ => continue,
            };
            unanswered[*who] -= i32::from(request.is_some());
            state
                .owner
                .into_iter()
                .for_each(|line| self.owed.entry(line).or_default().push_back(event.clone()));
        }
        require!(unanswered == [0; NAMES.len()], "the requests left unanswered are {unanswered:?}");

        let is_news = |event: &&String| {
            ["started", "refused", "cancelled"].iter().any(|kind| event.contains(kind))
        };
        for (_, _, frame) in scene.frames() {
            for event in frame.events.iter().filter(is_news) {
                let owed = frame.line.and_then(|line| self.owed.get_mut(&line)?.pop_front());
                require!(
                    owed.as_ref() == Some(event),
                    "{} was shown {event}, and was owed {owed:?}",
                    frame.name
                );
            }
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for frame in moment.frames.iter().filter(|frame| frame.connected) {
            let owed = frame.line.and_then(|line| self.owed.get(&line)?.front());
            require!(
                owed.is_none() && !frame.awaits_answer,
                "{} still waits for {owed:?}",
                frame.name
            );
        }
        Ok(())
    }
}

//! A teleport starts, and a cast ends in a move, only when the server's own state allows it, and nothing else moves a character
//! faster than it runs.

use farstep_shared::teleport::{Journey, RouteId};

use super::{Rule, Verdict};
use crate::{
    harness::STEP,
    simulator::{
        model::{leads_to, ruling},
        moment::*,
    },
};

/// In metres a second.
const RUN_SPEED: f32 = 6.0;

#[derive(Default)]
pub struct Checker;

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let (mut due, mut still_stands) = (None, None);
        for Entry { who, fact, state } in &scene.now.entries {
            let (name, stood) = (NAMES[*who], still_stands.take());
            match (fact, due.take()) {
                (Fact::Asked(request), _) => {
                    due = Some(ruling(request, state, &scene.now.atlas, state.journey.is_some()))
                }
                (Fact::Rechecked(request), _) => {
                    let ruling = ruling(request, state, &scene.now.atlas, false);
                    still_stands =
                        Some(ruling.ok() == state.journey.as_ref().map(Journey::arrival));
                }
                (Fact::CastFinished, _) => {
                    require!(
                        stood == Some(true),
                        "{name}'s cast was paid for, and its second check is {stood:?}"
                    );
                }
                (Fact::Cancelled(..), _) => {
                    require!(stood != Some(true), "{name}'s cast passed its second check in vain");
                }
                (Fact::Started(route), Some(due)) => {
                    let arrival = state.journey.as_ref().map(Journey::arrival);
                    let way = state.journey.as_ref().zip(due.ok());
                    require!(
                        way.is_some_and(|(journey, due)| leads_to(journey, due, &scene.now.atlas)),
                        "{name}'s {route} started for {arrival:?}, and the ruling is {due:?}"
                    );
                }
                (Fact::Started(route), None) => {
                    let has_cause = (*route == RouteId::RESPAWN && state.health == 0)
                        || (*route == RouteId::FORCED && scene.operated(*who, Operation::Place))
                        || (*route == RouteId::STATION && scene.operated(*who, Operation::Send));
                    require!(has_cause, "{name}'s {route} started with nobody asking");
                }
                _ => (),
            }
        }
        for (who, before, now) in
            scene.characters().filter(|&(who, ..)| !scene.moved(who) && !scene.reloaded())
        {
            let distance = before.place().distance(now.place());
            // Sliding round a corner can add a little to a stride.
            require!(
                distance <= 2.0 * RUN_SPEED * STEP.as_secs_f32(),
                "{} jumped {distance} m",
                NAMES[who]
            );
        }
        Ok(())
    }
}

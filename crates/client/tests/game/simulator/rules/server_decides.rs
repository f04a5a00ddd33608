//! Rule 1. A teleport starts, and a cast ends in a move, only when the server's own state allows it, and
//! nothing else moves a character faster than it runs.

use farstep_shared::teleport::{Journey, RouteId};

use super::{Rule, Verdict};
use crate::{
    harness::STEP,
    simulator::{
        model::{decide, leads_to, objection_to},
        moment::*,
    },
};

/// In metres a second.
const RUN_SPEED: f32 = 6.0;
/// How far a plan may move during its cast, in metres, as `SecondCheck::Whole` documents.
const SAME_SPOT: f32 = 0.5;

#[derive(Default)]
pub struct Checker;

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let mut second_check = None;
        for (server, Entry { who, fact, state, answers, .. }) in scene.now.entries() {
            let (name, still_leads_to) = (NAMES[*who], second_check.take().flatten());
            match (fact, answers.as_deref()) {
                (Fact::Rechecked(request), _) => {
                    let journey = state.journey.as_ref().ok_or("a second check with no journey")?;
                    let target = decide(request, state, server, false).ok();
                    second_check = Some(target.filter(|it| {
                        metres(journey.target(), &it.arrival.space, it.arrival.position)
                            <= SAME_SPOT
                            && it.world == target_world(journey)
                    }));
                }
                (Fact::CastFinished, _) => {
                    require!(
                        still_leads_to.is_some(),
                        "{name}'s cast was paid for, and has passed no second check"
                    );
                }
                (Fact::Cancelled(..), _) => {
                    let has_cause = still_leads_to.is_none_or(|target| {
                        target
                            .world
                            .is_some_and(|to| scene.excuses("world_unavailable", server, to))
                    });
                    require!(has_cause, "{name}'s cast passed its second check in vain");
                }
                (Fact::Started(route), Some((request, before))) => {
                    let due = decide(request, before, server, before.journey.is_some());
                    let way = state.journey.as_ref().zip(due.as_ref().ok());
                    require!(
                        way.is_some_and(|(journey, due)| leads_to(journey, due, &server.atlas)),
                        "{name}'s {route} started for {:?}, and the model has {due:?}",
                        state.journey.as_ref().map(|it| (Journey::target(it), target_world(it)))
                    );
                }
                (Fact::Started(route), None) => {
                    // A reload leaves one who is in flight where they are, until the flight is called off.
                    let ground = server.grounds.of(state.space());
                    let is_unsettled = || {
                        server.facts(*who).any(|it| matches!(it, Fact::Cancelled(..)))
                            && objection_to(state.stance.position, &server.atlas, ground).is_some()
                    };
                    let has_cause = (*route == RouteId::RESPAWN && state.health == 0)
                        || (*route == RouteId::FORCED && is_unsettled())
                        || (*route == RouteId::FORCED && scene.operated(*who, Operation::Place))
                        || (*route == RouteId::STATION && scene.operated(*who, Operation::Send))
                        || (route.as_str() == "world" && server.is_draining)
                        // The checker of waking judges these.
                        || (["forced", "world"].contains(&route.as_str()) && state.space().copy.is_some());
                    require!(has_cause, "{name}'s {route} started with nobody asking");
                }
                _ => (),
            }
        }
        for (server, who, before, now) in scene.characters() {
            let distance = before.place().distance(now.place());
            // Sliding round a corner can add a little to a stride.
            let is_a_stride =
                before.space() == now.space() && distance <= 2.0 * RUN_SPEED * STEP.as_secs_f32();
            let has_woken_outside = before.space().copy.is_some()
                && server.facts(who).any(|it| matches!(it, Fact::Joined));
            require!(
                is_a_stride || has_woken_outside || server.moved(who),
                "{} jumped {distance} m",
                NAMES[who]
            );
        }
        Ok(())
    }
}

//! Whatever a player asks for, it does not set out for a place whose requirements the character lacks,
//! for one that it has not discovered, or into a zone. A place is discovered only by standing near it.

use bevy::prelude::*;
use farstep_shared::teleport::{Phase, TeleportRequest};

use super::{Rule, Verdict};
use crate::harness::arrival_of;
use crate::simulator::{
    model::{is_in_the_hollow, locks_at},
    moment::*,
};

#[derive(Default)]
pub struct Checker;

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (server, Entry { who, fact, state, .. }) in scene.now.entries() {
            let sets_out = matches!(fact, Fact::Started(_) | Fact::CastFinished);
            let Some(journey) = state.in_phase(Phase::Departing).filter(|_| sets_out) else {
                continue;
            };
            let (name, point, Some(request)) = (NAMES[*who], journey.target(), journey.request())
            else {
                continue;
            };
            // A change of worlds leads to the spot that the character stands on, and a blink where it could walk.
            if request.route().as_str() == "world" || state.is_blinking() {
                continue;
            }
            // The Undercroft's exit is within The Hollow's lock, and open to whoever an operator has put inside.
            if state.space().copy.is_some()
                && matches!(request, TeleportRequest::Gate(_))
                && point.space.is_main()
                && point.position.xz() == arrival_of("undercroft_stair")
            {
                continue;
            }
            let lacking = locks_at(point, &state.sheet, &server.atlas);
            require!(lacking.is_empty(), "{name} sets out for {point:?}, and lacks {lacking:?}");
            require!(!is_in_the_hollow(point), "{name} sets out for The Hollow");
            if let TeleportRequest::Station { destination, .. } = request {
                let is_wild = destination.as_str().ends_with("_stone")
                    && destination.as_str() != "haven_stone";
                require!(
                    !is_wild || state.sheet.discovered.contains(destination),
                    "{name} has not found {destination}"
                );
            }
        }
        for (server, who, before, now) in scene.characters().filter(|it| it.0.ran) {
            for (id, place) in server
                .atlas
                .destinations
                .iter()
                .filter(|(_, it)| it.requirements.iter().any(|it| it.is_discovery()))
            {
                let is_near = place.space == *now.space()
                    && place.arrival.position.xz().distance(now.place()) <= 12.0;
                let [knew, knows] = [before, now].map(|it| it.sheet.discovered.contains(id));
                require!(
                    knows == (knew || is_near),
                    "{} is at {}, and knows {id}: {knows}",
                    NAMES[who],
                    now.place()
                );
            }
        }
        Ok(())
    }
}

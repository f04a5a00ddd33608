//! Rule 4. The dead have one journey, the respawn, and nothing cancels it, replaces it or moves them first.

use farstep_shared::teleport::{Phase, RouteId};

use super::{Rule, Verdict};
use crate::{harness::CONTENT, simulator::moment::*};

#[derive(Default)]
pub struct Checker {
    dead: EachLife<bool>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (_, Entry { who, fact, state, .. }) in scene.now.entries() {
            let (name, dead) = (NAMES[*who], self.dead.entry(state.life).or_default());
            match fact {
                Fact::Started(route) => {
                    require!(!*dead, "{route} replaced {name}'s respawn");
                    *dead = state.health == 0;
                    require!(
                        *dead == (*route == RouteId::RESPAWN),
                        "{name} started {route} with {} health",
                        state.health
                    );
                }
                Fact::Cancelled(route, _) => {
                    require!(*route != RouteId::RESPAWN, "{name}'s respawn was cancelled");
                }
                Fact::Moved(route, landing, _) if *route == RouteId::RESPAWN => {
                    require!(std::mem::take(dead), "{name} respawned without dying");
                    require!(
                        landing.position.distance(CONTENT.catalogue.origins.respawn.position)
                            <= 3.0,
                        "{name} respawned at {landing:?}"
                    );
                }
                Fact::Moved(..) | Fact::HandedOver => {
                    require!(!*dead && state.health > 0, "{name} was moved while dead");
                }
                _ => (),
            }
        }
        for (_, who, character) in scene.now.characters() {
            let respawning = character
                .in_phase(Phase::Departing)
                .is_some_and(|journey| journey.route().id == RouteId::RESPAWN);
            let signs = [character.health == 0, respawning, self.dead[&character.life]];
            require!(
                signs == [signs[0]; 3],
                "{}: dead, respawning and due to respawn are {signs:?}",
                NAMES[who]
            );
        }
        Ok(())
    }
}

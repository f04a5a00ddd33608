//! Rule 10. A character lands on free ground near its arrival point, apart from others and facing as authored. It is unharmed until
//! its player can see or acts, or until the limit, and no longer.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{Journey, Phase, RouteId, protocol::TeleportClientMessage};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, STEP},
    simulator::{model::objection_to, moment::*},
};

#[derive(Default)]
pub struct Checker {
    /// When its protection may end and when it must, by its server's clock.
    limits: EachLife<(Duration, Duration)>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (server, Entry { who, fact, state, .. }) in scene.now.entries() {
            let journey = state.journey.as_ref().filter(|_| !state.is_blinking());
            let (Fact::Moved(route, _, others), Some(journey)) = (fact, journey) else {
                continue;
            };
            let (name, stance, Server { atlas, grounds, .. }) =
                (NAMES[*who], &state.stance, server);
            let authored = scene.start_of(*who, journey)?.journey.target();
            let objection = objection_to(stance.position, atlas, grounds.of(&stance.space));
            require!(objection.is_none(), "{name} landed at {}: {objection:?}", stance.position);

            // Five characters always have room, and an operator's `place` means the very spot.
            let gap = |spot: Vec3| {
                others.iter().map(|it| it.xz().distance(spot.xz())).fold(f32::MAX, f32::min)
            };
            let spreads = *route != RouteId::FORCED;
            require!(!spreads || gap(stance.position) >= 0.6, "{name} landed on top of someone");
            // A reload can put a station or its boulder on the point, or its edge near enough to count.
            let is_blocked =
                atlas.stations.iter().any(|it| metres(authored, &it.space, it.position) < 1.5)
                    || (authored.position.xz().distance(BOULDER) < 2.0
                        && grounds.fingerprint() != CONTENT.grounds.fingerprint());
            let is_free = !is_blocked && (!spreads || gap(authored.position) > 0.65);
            require!(
                !is_free || stance.position.distance(authored.position) < 0.01,
                "{name} had the point to itself, and landed beside it"
            );
            let turned = stance.facing.rotation().angle_between(authored.facing.rotation());
            let is_near = stance.space == authored.space
                && stance.position.distance(authored.position) <= 3.0;
            require!(is_near && turned < 0.01, "{name} landed as {stance:?}, not {authored:?}");
            let longest =
                scene.config.timings.max_wait + crossing_time(journey) + journey.route().min_black;
            let limit = server.clock + longest + Duration::from_secs(1);
            // A reload moves a character ahead of the step, which then counts towards the limit.
            let is_early = *route == RouteId::FORCED && scene.reloaded(server);
            self.limits.insert(state.life, (limit - STEP * u32::from(is_early), limit));
        }
        for (server, who, before, after) in scene.characters() {
            let name = NAMES[who];
            let Some(attempt) = before.in_phase(Phase::Arriving).map(Journey::attempt) else {
                continue;
            };
            let (now, (earliest, limit)) = (server.clock, self.limits[&after.life]);
            let killed = after.health == 0 || server.moved(who);
            // A teleport that the server starts takes the arrival's place ahead of the step's blows.
            let is_over = server.entries.iter().any(|it| {
                it.who == who
                    && matches!(it.fact, Fact::Started(_))
                    && it.state.health == before.health
            });
            require!(
                after.health >= before.health
                    || is_over
                    || (killed && scene.operated(who, Operation::Kill)),
                "{name} was harmed unseeing"
            );
            if after.journey.as_ref().map(Journey::attempt) == Some(attempt) {
                require!(now < limit + STEP, "{name}'s protection has outlasted its limit");
                continue;
            }
            let has_cause = server.facts(who).any(|fact| match fact {
                Fact::Signalled(TeleportClientMessage::Revealed(revealed)) => *revealed == attempt,
                Fact::Ordered(stamp, _) => stamp.jumps == before.jumps,
                Fact::Started(_) => true,
                _ => false,
            });
            require!(has_cause || now >= earliest, "{name} lost protection early");
        }
        Ok(())
    }
}

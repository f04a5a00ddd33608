//! Rule 5. Once a client has heard that a teleport is over, its portal, pose, lock, cover and warm point go.

use std::{collections::BTreeMap, time::Duration};

use farstep_client::teleport::PresenceAnimation;
use farstep_shared::teleport::{Phase, TICK};

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

/// From a change on the server to the snapshot that has it.
const SNAPSHOT_LAG: Duration = STEP.saturating_mul(2);
/// Frames for a sudden vanish and the arrival after it.
const ANIMATION: u32 = 28;

#[derive(Default)]
pub struct Checker {
    servers: BTreeMap<Boot, History>,
    /// Frames for which each client has known that each character is idle.
    known_idle: EachDevice<EachCharacter<u32>>,
}

/// By one server's clock.
#[derive(Clone, Copy, Default)]
struct History {
    last_casting: EachCharacter<Duration>,
    last_travelling: EachCharacter<Duration>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (server, who, state) in scene.now.states().filter(|it| it.2.journey.is_some()) {
            let history = self.servers.entry(server.boot).or_default();
            history.last_travelling[who] = server.clock;
            if state.in_phase(Phase::Casting).is_some() {
                history.last_casting[who] = server.clock;
            }
        }
        for (device, before, frame) in scene.frames() {
            let name = frame.name;
            let history = frame.connection.and_then(|it| self.servers.get(&it.boot));
            let History { last_casting, last_travelling } = history.copied().unwrap_or_default();
            let has_heard = |since: Duration| since + SNAPSHOT_LAG < frame.heard;
            for (who, frames) in self.known_idle[device].iter_mut().enumerate() {
                let idle = has_heard(last_travelling[who] + TICK)
                    && !(who == frame.who && (frame.arriving || frame.awaits_answer));
                *frames = if idle { *frames + 1 } else { 0 };
            }
            for figure in frame.figures.iter().filter(|figure| figure.body.is_some()) {
                let (who, shown) = (figure.who, NAMES[figure.who]);
                let may_cast =
                    !has_heard(last_casting[who]) || (figure.is_own && frame.awaits_answer);
                require!(
                    may_cast || !figure.presence.has_portal(),
                    "{name} still shows {shown}'s portal"
                );
                let stage = figure.presence.stage();
                require!(
                    stage == PresenceAnimation::Standing
                        || self.known_idle[device][who] <= ANIMATION,
                    "{name} still shows {shown} {stage:?}"
                );
            }
            require!(
                frame.journey.is_none() || !has_heard(last_travelling[frame.who]),
                "{name} still has a journey"
            );
            if [before, frame].iter().all(|frame| frame.journey.is_none() && !frame.arriving)
                && !frame.saw("teleported")
            {
                require!(!frame.locked, "{name}'s input is still locked");
                require!(frame.journey_warm_points == 0, "{name} still has a warm point");
                require!(
                    frame.cover == 0.0
                        || frame.loading
                        || before.loading
                        || frame.cover < before.cover,
                    "{name}'s cover stays at {}",
                    frame.cover
                );
            }
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for frame in &moment.frames {
            require!(
                frame.has_standby == frame.is_looking,
                "{} has an idle second connection",
                frame.name
            );
            let server = moment.server_of(frame).filter(|_| frame.connected);
            let expected = server.map_or(0, |it| it.characters.iter().flatten().count());
            let standing = frame
                .figures
                .iter()
                .filter(|figure| figure.presence.stage() == PresenceAnimation::Standing)
                .count();
            require!(
                [standing, frame.figures.len()] == [expected; 2],
                "{} shows {standing} of {} standing",
                frame.name,
                frame.figures.len()
            );
        }
        Ok(())
    }
}

//! Rule 8. Whatever the server last said, the view and the input come back within its deadline and five
//! seconds. They come back at once if the connection drops, and the player is told why.

use std::time::Duration;

use farstep_shared::teleport::CROSSING_TIME;

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

const GRACE: Duration = Duration::from_secs(5);
const LOGIN_FADE: Duration = Duration::from_millis(550);
/// Each of a transition's stages may take a frame of its own.
const ROUNDING: Duration = STEP.saturating_mul(6);

#[derive(Default)]
pub struct Checker {
    /// How much longer each client may be held. A frozen one spends a step of it on its long frame.
    patience: EachDevice<Duration>,
    /// For how long each has been black, with no news of a teleport.
    black_for: EachDevice<Duration>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let timings = &scene.config.timings;
        let lifting = timings.fade_in + ROUNDING;
        let arrival = timings.fade_out + timings.max_wait.max(timings.min_black) + lifting;
        let longest_black = timings.max_wait + CROSSING_TIME + GRACE + Duration::from_secs(1);
        for (device, before, frame) in scene.frames() {
            let (name, patience) = (frame.name, &mut self.patience[device]);
            let has_news = frame.saw("teleport_started") || frame.saw("teleported");
            let is_black = frame.cover == 1.0 && frame.playing && !has_news;
            let black_for = &mut self.black_for[device];
            *black_for = if is_black { *black_for + STEP } else { Duration::ZERO };
            require!(*black_for < longest_black, "{name} is stranded in the dark");
            if let Some(report) = frame.reports.last() {
                let left = report.journey.as_ref().map(|journey| {
                    (journey.route().cast
                        + longest_flight(journey.route())
                        + crossing_time(journey))
                    .saturating_sub(journey.elapsed())
                });
                let arrival =
                    arrival + report.landed.as_ref().map(crossing_time).unwrap_or_default();
                *patience = left.map_or(arrival, |left| arrival.max(left + GRACE + lifting));
            }
            if before.connected && !frame.connected {
                *patience = if before.playing { lifting } else { lifting.max(LOGIN_FADE) };
                require!(
                    before.journey.is_none() || frame.saw("teleport_abandoned"),
                    "{name} was not told of the drop"
                );
            }
            // A login holds the cover for its own loading, and then fades in.
            if frame.loading {
                *patience = LOGIN_FADE.max(*patience);
                continue;
            }
            // Reports wait for the character.
            if frame.position.is_some() || !frame.connected {
                *patience = patience.saturating_sub(STEP);
            }
            require!(
                !patience.is_zero() || !(frame.locked || frame.cover > 0.0),
                "{name} is still held"
            );
            let gave_up =
                before.journey.is_some() && frame.journey.is_none() && frame.reports.is_empty();
            require!(
                !gave_up || frame.saw("teleport_abandoned"),
                "{name} gave up waiting, and did not say so"
            );
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for frame in &moment.frames[..NAMES.len()] {
            require!(
                frame.playing && !frame.locked && frame.cover == 0.0,
                "{} is not in control",
                frame.name
            );
        }
        Ok(())
    }
}

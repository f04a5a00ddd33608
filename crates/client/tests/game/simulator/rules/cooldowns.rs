//! Rule 11. Home's cooldown starts at the move, and at nothing else. It runs on through logouts and restarts,
//! no clock makes it longer than its length, and the client never shows it as over too soon.

use std::time::Duration;

use farstep_shared::teleport::RouteId;

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

/// A load and a save each fall somewhere within their step.
const ROUNDING: Duration = STEP.saturating_mul(2);

#[derive(Default)]
pub struct Checker {
    /// Each by its server's clock.
    running: EachLife<Countdown>,
    /// Each by the simulator's clock.
    saved: EachCharacter<Countdown>,
}

#[derive(Default)]
struct Countdown {
    started_at: Duration,
    ends_at: Duration,
    /// Time has stood still or jumped for it, or a save may have been lost.
    is_in_doubt: bool,
}

impl Countdown {
    fn restart(&mut self, now: Duration, length: Duration) {
        (self.started_at, self.ends_at) = (now, now + length);
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let (now, length) = (scene.now.now, scene.config.timings.home_cooldown);
        for (who, saved) in self.saved.iter_mut().enumerate() {
            let is_safe = now > saved.started_at + ROUNDING
                && scene.before.servers.iter().all(|it| !scene.owns(it, who) || it.is_healthy())
                && scene.now.servers.iter().all(|it| !scene.owns(it, who) || it.has_crashed);
            saved.is_in_doubt |=
                scene.now.actions.clock_stepped || (scene.may_lose_play(who) && !is_safe);
        }
        for (server, Entry { who, fact, state, .. }) in scene.now.entries() {
            let (name, saved) = (NAMES[*who], &mut self.saved[*who]);
            let left = match fact {
                Fact::Moved(route, ..) if *route == RouteId::HOME => length,
                Fact::Entered => {
                    let (left, due) = (state.home_cooldown, saved.ends_at.saturating_sub(now));
                    let is_stale = !scene.owns(server, *who) && !server.is_healthy();
                    let runs_on = left.abs_diff(due) <= ROUNDING || saved.is_in_doubt || is_stale;
                    require!(
                        runs_on && left <= length,
                        "{name} came back with {left:?} to wait, not {due:?}"
                    );
                    left
                }
                // Taking control saves the character by the clock as it now is.
                Fact::Joined if scene.owns(server, *who) && server.is_healthy() => {
                    saved.is_in_doubt &= !matches!(server.facts(*who).next(), Some(Fact::Entered));
                    continue;
                }
                // It is saved as arrived, and its move starts the cooldown again.
                Fact::HandedOver => {
                    let route = state.journey.as_ref().map(|it| &it.route().id);
                    saved.is_in_doubt |= route == Some(&RouteId::HOME);
                    continue;
                }
                _ => continue,
            };
            let running = self.running.entry(state.life).or_default();
            running.restart(server.clock, left);
            running.is_in_doubt = false;
            if scene.owns(server, *who) {
                saved.restart(now, left);
            }
        }
        for (server, who, character) in scene.now.characters() {
            let running = self.running.get_mut(&character.life).ok_or("a life has no entry")?;
            running.is_in_doubt |= !server.ran;
            let (left, due) =
                (character.home_cooldown, running.ends_at.saturating_sub(server.clock));
            require!(left == due, "{} has {left:?} to wait, not {due:?}", NAMES[who]);
        }
        for (_, _, frame) in scene.frames() {
            let (name, shown) = (frame.name, frame.home_cooldown);
            require!(shown <= length, "{name} shows a cooldown of {shown:?}");
            let own = scene.now.server_of(frame).and_then(|it| it.characters[frame.who].as_ref());
            if let Some(own) = own.filter(|own| own.owner == frame.connection && frame.playing) {
                let (running, left) = (&self.running[&own.life], own.home_cooldown);
                // A client counts on while its server is paused.
                let is_informed = frame.heard >= running.started_at && !running.is_in_doubt;
                require!(shown >= left || !is_informed, "{name} shows {shown:?} of {left:?}");
            }
        }
        Ok(())
    }
}

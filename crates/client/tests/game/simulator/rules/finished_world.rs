//! Rule 7. A reveal comes after the move and the least black time. Until the limit, it also waits for the
//! destination's cells and for the players who stand there.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{Journey, JumpCount};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

/// Anyone this near a landing is in sight of it, wherever they have walked since.
const NEAR: f32 = 40.0;
/// A reload can raise or lower the ground by this much, and leave a character where it stands.
const SETTLING: f32 = 0.5;

#[derive(Default)]
pub struct Checker {
    moves: Vec<Move>,
    /// When each character last entered the world, or jumped.
    appeared_at: EachLife<Duration>,
    black_since: EachDevice<Duration>,
    /// When each client was last shown another world.
    looked_at: EachDevice<Duration>,
}

struct Move {
    life: ServerEntity,
    owner: Option<ServerEntity>,
    jumps: JumpCount,
    journey: Journey,
    started_at: Duration,
    landing: Vec3,
    /// Where the character has blinked to since, which a client that lags may reveal in its place.
    blinks: Vec<Vec3>,
    has_crossed: bool,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let now = scene.now.now;
        for (server, Entry { who, fact, state, .. }) in scene.now.entries() {
            if matches!(fact, Fact::Entered | Fact::Moved(..)) {
                self.appeared_at.insert(state.life, now);
            }
            if let (Fact::Moved(_, landing, _), true) = (fact, state.is_blinking()) {
                let latest = self.moves.iter_mut().rfind(|it| it.life == state.life);
                latest.into_iter().for_each(|it| it.blinks.push(landing.position));
            } else if let (Fact::Moved(_, landing, _), Some(journey)) = (fact, &state.journey) {
                let started_at = scene.start_of(*who, journey)?.time;
                self.moves.push(Move {
                    life: state.life,
                    owner: state.owner,
                    jumps: state.jumps,
                    journey: journey.clone(),
                    started_at,
                    landing: landing.position,
                    blinks: Vec::new(),
                    has_crossed: target_world(journey).is_some_and(|it| server.world == Some(it)),
                });
            }
        }
        for (device, before, frame) in scene.frames() {
            let name = frame.name;
            if before.cover < 1.0 {
                self.black_since[device] = now;
            }
            if frame.glimpsed {
                self.looked_at[device] = now;
            }
            if !frame.saw("revealed") {
                continue;
            }
            // A character that is kicked as it arrives can be gone before its client has changed servers.
            let is_own = |made: &Move| {
                frame.lives.contains(&made.life)
                    || made.owner.is_some_and(|it| Some(it) == frame.connection)
            };
            let made = self.moves.iter().rfind(|made| is_own(made) && made.jumps == frame.jumps);
            let Move { life, journey, started_at, landing, blinks, has_crossed, .. } =
                made.ok_or(format!("{name} revealed a move that was never made"))?;
            let (route, black) = (journey.route(), now - self.black_since[device]);
            require!(
                frame.cover == 1.0 && black >= route.min_black,
                "{name}'s black lasted {black:?}"
            );
            // A blink is drawn as a dash, which may be under way.
            let stops = || [landing].into_iter().chain(blinks);
            let is_between = |(&from, &to): (&Vec3, &Vec3)| {
                frame.position.is_some_and(|it| {
                    it.distance(from.move_towards(to, from.distance(it))) <= SETTLING
                })
            };
            let mut legs = stops().zip(blinks.iter().chain(stops().last()));
            let is_there = frame.space == *journey.space() && legs.any(is_between);
            require!(is_there, "{name} revealed {:?}, not {landing}", frame.position);
            if now >= *started_at + route.cast + route.max_wait + crossing_time(journey) {
                continue;
            }
            require!(
                frame.missing_cells == 0,
                "{name} revealed a world with {} cells missing",
                frame.missing_cells
            );
            let own = frame.figures.iter().find(|it| it.is_own).and_then(|it| it.body);
            // The snapshot may be from after further moves.
            let mut since = std::iter::successors(Some(frame.jumps), |it| Some(it.next())).take(8);
            let is_informed = own.is_some_and(|body| since.any(|it| it == body.jumps));
            require!(
                is_informed || self.looked_at[device] >= *started_at || !has_crossed,
                "{name} revealed a world that has shown it nothing"
            );
            let is_still_there = |server: &&Server| {
                let own = server.characters[frame.who].as_ref();
                own.is_some_and(|own| (own.life, own.jumps) == (*life, frame.jumps))
            };
            let Some(server) = scene.now.server(life.boot).filter(is_still_there) else { continue };
            for (who, other) in server.characters.iter().enumerate() {
                let is_waiting = other.as_ref().is_some_and(|other| {
                    other.metres_to(journey.space(), *landing) < NEAR
                        && self.appeared_at[&other.life] < *started_at
                });
                let is_shown = frame.figures.iter().any(|figure| figure.who == who);
                require!(is_shown || !is_waiting, "{name} revealed a world without {}", NAMES[who]);
            }
        }
        Ok(())
    }
}

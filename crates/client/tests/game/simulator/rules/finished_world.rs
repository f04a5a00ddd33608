//! A reveal comes after the move and the least black time. Until the limit, it also waits for the
//! destination's cells and for the players who stand there.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{JumpCount, Route};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

/// Anyone this near a landing is in sight of it, wherever they have walked since.
const NEAR: f32 = 40.0;

#[derive(Default)]
pub struct Checker {
    moves: Vec<Move>,
    /// When each character last entered the world, or jumped.
    appeared_at: EachCharacter<Duration>,
    black_since: EachDevice<Duration>,
}

struct Move {
    life: Id,
    jumps: JumpCount,
    route: Route,
    started_at: Duration,
    landing: Vec3,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let now = scene.now.now;
        for Entry { who, fact, state } in &scene.now.entries {
            if matches!(fact, Fact::Entered | Fact::Moved(..)) {
                self.appeared_at[*who] = now;
            }
            if let (Fact::Moved(_, landing, _), Some(journey)) = (fact, &state.journey) {
                let (route, started_at) = (journey.route().clone(), now - journey.elapsed());
                self.moves.push(Move {
                    life: state.life,
                    jumps: state.jumps,
                    route,
                    started_at,
                    landing: landing.position,
                });
            }
        }
        for (device, before, frame) in scene.frames() {
            let name = frame.name;
            if before.cover < 1.0 {
                self.black_since[device] = now;
            }
            if !frame.saw("revealed") {
                continue;
            }
            let made = self
                .moves
                .iter()
                .rfind(|made| (Some(made.life), made.jumps) == (frame.life, frame.jumps));
            let Move { route, started_at, landing, .. } =
                made.ok_or(format!("{name} revealed a move that was never made"))?;
            let black = now - self.black_since[device];
            require!(
                frame.cover == 1.0 && black >= route.min_black,
                "{name}'s black lasted {black:?}"
            );
            // A reload can have had the character step aside.
            let is_there =
                frame.position.is_some_and(|position| position.distance(*landing) <= 3.1);
            require!(is_there, "{name} revealed {:?}, not {landing}", frame.position);
            if now >= *started_at + route.cast + route.max_wait {
                continue;
            }
            require!(
                frame.missing_cells == 0,
                "{name} revealed a world with {} cells missing",
                frame.missing_cells
            );
            let still_there = scene.now.characters[frame.who]
                .as_ref()
                .is_some_and(|own| (Some(own.life), own.jumps) == (frame.life, frame.jumps));
            for (who, other) in scene.now.characters.iter().enumerate().filter(|_| still_there) {
                let waiting = other
                    .as_ref()
                    .is_some_and(|other| other.stance.position.distance(*landing) < NEAR);
                let shown = frame.figures.iter().any(|figure| figure.who == who);
                require!(
                    shown || !waiting || self.appeared_at[who] >= *started_at,
                    "{name} revealed a world without {}",
                    NAMES[who]
                );
            }
        }
        Ok(())
    }
}

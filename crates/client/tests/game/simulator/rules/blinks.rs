//! A blink leads at most 10 m, straight towards its point, and never where a walk could not. It is over in the step that
//! it starts in, and comes once in 8 s.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{
    blink::Blink,
    world::{Intent, RUN_SPEED},
};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

const RANGE: f32 = 10.0;
const COOLDOWN: Duration = Duration::from_secs(8);
/// Twice what the range takes.
const MOST_STRIDES: usize = 70;

#[derive(Default)]
pub struct Checker {
    /// By its server's clock.
    latest: EachLife<Duration>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (server, Entry { who, fact, state, .. }) in
            scene.now.entries().filter(|it| it.1.state.is_blinking())
        {
            let (name, Fact::Moved(..), Some(journey)) = (NAMES[*who], fact, &state.journey) else {
                continue;
            };
            let (from, to) = (journey.source(), state.stance.position);
            let Blink(point) =
                journey.request().and_then(|it| it.decode()).ok_or("a blink with no point")?;
            let (way, asked) = (to.xz() - from.position.xz(), point - from.position.xz());
            require!(
                from.space == state.stance.space
                    && way.length() < RANGE.min(asked.length()) + 0.01
                    && way.angle_to(asked).abs() < 0.01,
                "{name} blinked from {from:?} to {to}, for {point}"
            );
            let (mut walker, mut intent) = (from.stance(), Intent::Follow([to.xz()].into()));
            (0..MOST_STRIDES).for_each(|_| {
                intent.stride(server.grounds.of(&from.space), &mut walker, RUN_SPEED)
            });
            require!(
                walker.position.distance(to) < 0.1,
                "{name} blinked from {from:?} to {to}, where a walk cannot go"
            );
            let latest = self.latest.insert(state.life, server.clock);
            require!(
                latest.is_none_or(|it| server.clock - it >= COOLDOWN),
                "{name} blinked again too soon"
            );
        }
        for (_, who, character) in scene.now.characters() {
            require!(!character.is_blinking(), "{}'s blink has outlasted its step", NAMES[who]);
        }
        Ok(())
    }
}

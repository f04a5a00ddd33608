//! Rule 6. The owner's view jumps only between two black frames, and nobody is drawn where they never were.

use std::time::Duration;

use bevy::{platform::collections::HashSet, prelude::*};
use farstep_shared::game::world::RUN_SPEED;
use farstep_shared::teleport::SpaceId;

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

/// Room for a prediction and its correction, and less than any teleport between these places.
const LEEWAY: f32 = 4.0;
const BLINK_RANGE: f32 = 10.0;
/// From the answer to a blink until the view has followed it, or has come back.
const SETTLING: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Checker {
    /// The squares, [`LEEWAY`] across, that each character has stood in.
    visited: EachCharacter<HashSet<(SpaceId, IVec2)>>,
    /// The steps that each client's next frame will last, less one.
    frozen_for: EachDevice<u32>,
    blink_settled_at: EachDevice<Duration>,
}

fn square(position: Vec3) -> IVec2 {
    (position.xz() / LEEWAY).floor().as_ivec2()
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (_, who, state) in scene.now.states() {
            let from = state
                .journey
                .as_ref()
                .filter(|_| state.is_blinking())
                .map(|it| it.source().position);
            let way = from
                .map(|from| from.midpoint(state.stance.position))
                .into_iter()
                .chain([state.stance.position]);
            self.visited[who].extend(way.map(|point| (state.space().id.clone(), square(point))));
        }
        self.frozen_for.iter_mut().for_each(|steps| *steps += 1);
        for (device, before, frame) in scene.frames() {
            let length = STEP * std::mem::take(&mut self.frozen_for[device]);
            // After a fault, the client may have lifted its cover to say that it waits.
            require!(
                !(frame.swapped && scene.config.is_gentle) || before.cover == 1.0,
                "{} changed worlds in plain view",
                frame.name
            );
            let has_blinked = frame.events.iter().any(|it| it.ends_with(" blink"))
                || frame.figures.iter().any(|it| it.is_own && it.presence.flash() > 0.0);
            let settled_at = &mut self.blink_settled_at[device];
            if has_blinked || (frame.awaits_answer && *settled_at > scene.before.now - length) {
                *settled_at = scene.now.now + SETTLING;
            }
            let blink = if scene.now.now - length <= *settled_at { BLINK_RANGE } else { 0.0 };
            if let Some((from, to)) = before.position.zip(frame.position).filter(|_| before.playing)
            {
                let walkable = LEEWAY + blink + RUN_SPEED * length.as_secs_f32();
                let jumped = from.distance(to) > walkable
                    || frame.jumps != before.jumps
                    || frame.space != before.space;
                let covers = [before.cover, frame.cover];
                require!(
                    !jumped || covers == [1.0; 2],
                    "{} saw a cut from {from} to {to}, under covers of {covers:?}",
                    frame.name
                );
            }
            for figure in frame.all_figures().filter(|it| !it.is_own) {
                let mut around = [4, 0, 1, 2, 3, 5, 6, 7, 8]
                    .into_iter()
                    .map(|n| square(figure.position) + IVec2::new(n / 3 - 1, n % 3 - 1));
                let was_there = around.any(|square| {
                    self.visited[figure.who].contains(&(figure.space.id.clone(), square))
                });
                require!(
                    was_there,
                    "{} saw {} slide through {}",
                    frame.name,
                    NAMES[figure.who],
                    figure.position
                );
            }
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for (frame, figure) in moment
            .frames
            .iter()
            .flat_map(|frame| frame.figures.iter().map(move |figure| (frame, figure)))
        {
            let truth = moment.server_of(frame).and_then(|it| it.characters[figure.who].as_ref());
            let truth = truth
                .filter(|it| it.space().id == figure.space.id)
                .map(|character| character.stance.position);
            let agrees = truth.is_some_and(|truth| truth.distance(figure.position) < 0.05);
            require!(
                agrees,
                "{} shows {} at {}, not {truth:?}",
                frame.name,
                NAMES[figure.who],
                figure.position
            );
        }
        Ok(())
    }
}

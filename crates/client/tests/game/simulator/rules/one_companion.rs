//! On every client, a player who wears a companion has exactly one, which is beside them and vanishes as
//! they do. None is left behind.

use bevy::prelude::*;

use super::{Rule, Verdict};
use crate::simulator::moment::*;

/// In metres.
const BESIDE: f32 = 1.7;

#[derive(Default)]
pub struct Checker;

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (_, _, frame) in scene.frames() {
            for figure in frame.all_figures() {
                let (name, owner) = (frame.name, NAMES[figure.who]);
                let worn =
                    usize::from(figure.body.is_some_and(|body| body.attire.companion.is_some()));
                require!(
                    figure.companions.len() == worn,
                    "{name} shows {owner} with {:?}",
                    figure.companions
                );
                for &(at, vanished) in &figure.companions {
                    require!(
                        at.xz().distance(figure.position.xz()) <= BESIDE
                            && vanished == figure.presence.vanished(),
                        "{name} shows {owner} at {}, and the companion at {at}, {vanished} gone",
                        figure.position
                    );
                }
            }
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for frame in &moment.frames {
            let server = moment.server_of(frame).filter(|_| frame.connected);
            let present = server.into_iter().flat_map(|it| it.characters.iter().flatten());
            let due = present.filter(|it| it.sheet.equipped.contains("wolf_pup")).count();
            require!(
                frame.companions == due,
                "{} shows {} companions of {due}",
                frame.name,
                frame.companions
            );
        }
        Ok(())
    }
}

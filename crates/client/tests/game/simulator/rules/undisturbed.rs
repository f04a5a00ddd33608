//! While nothing breaks, nobody is disconnected, has to log in again or is left to give up on a teleport.

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker;

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (_, _, frame) in scene.frames().filter(|_| scene.config.is_gentle) {
            for upset in ["disconnected", "teleport_abandoned", "joined"] {
                require!(!frame.saw(upset), "{} saw {upset}, with no fault to blame", frame.name);
            }
        }
        Ok(())
    }
}

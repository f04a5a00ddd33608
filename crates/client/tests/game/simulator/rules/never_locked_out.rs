//! Rule 17. In the end each character is played on one server, which its client knows itself to be in.

use farstep_shared::teleport::WorldId;

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker;

impl Rule for Checker {
    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for frame in &moment.frames[..NAMES.len()] {
            let lives = moment.characters().filter(|it| it.1 == frame.who);
            let played: Vec<_> = lives.map(|(server, _, it)| (server.world, it.owner)).collect();
            let believed = (frame.world.as_ref().map(WorldId::as_str), frame.connection);
            require!(
                frame.connected && played == [believed],
                "{} is played in {played:?}, and its client is in {believed:?}",
                frame.name
            );
        }
        Ok(())
    }
}

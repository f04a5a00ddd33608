//! The return point is where the last trip that its player asked for began. A return spends it, and
//! nothing else touches it.

use farstep_shared::teleport::{Arrival, Journey};

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker {
    began_at: EachCharacter<Arrival>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let mut due = scene.before.characters.each_ref().map(|it| it.as_ref()?.sheet.return_point);
        for Entry { who, fact, state } in &scene.now.entries {
            let was_asked_for = state.journey.as_ref().and_then(Journey::request).is_some();
            match fact {
                Fact::Started(_) => self.began_at[*who] = state.stance,
                Fact::Moved(route, ..) if was_asked_for => {
                    due[*who] = (route.as_str() != "return").then_some(self.began_at[*who]);
                }
                _ => (),
            }
        }
        for (who, _, now) in scene.characters() {
            let point = now.sheet.return_point;
            require!(
                point == due[who],
                "{} would return to {point:?}, not {:?}",
                NAMES[who],
                due[who]
            );
        }
        Ok(())
    }
}

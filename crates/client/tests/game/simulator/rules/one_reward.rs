//! Rule 22. A character is given one roll for each saved fall that names it, and notes that on the same sheet. In the end
//! it has had every one. The checker of crashes holds each sheet to the one before it, so no fault can repeat a roll.

use std::{collections::BTreeSet, sync::Arc};

use farstep_shared::{game::sheet::Sheet, teleport::CopyId};

use super::{Rule, Verdict};
use crate::{harness::WARDENS_DROP, simulator::moment::*};

#[derive(Default)]
pub struct Checker {
    sheets: EachLife<Arc<Sheet>>,
    /// Each share that has been saved: whose it is, its copy, and its fall.
    shares: BTreeSet<(usize, CopyId, usize)>,
}

fn had(sheet: &Sheet, copy: CopyId) -> usize {
    sheet.rewarded.iter().find(|it| it.0 == copy).map_or(0, |it| it.1)
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let owed = scene.now.owed.iter();
        self.shares
            .extend(owed.filter_map(|it| Some((index_of(it.member.as_str())?, it.copy, it.fall))));
        let rewards = scene
            .now
            .entries()
            .map(|(_, it)| (it.who, &it.state, matches!(it.fact, Fact::Rewarded)));
        for (who, state, is_rewarded) in
            rewards.chain(scene.now.characters().map(|(_, who, it)| (who, it, false)))
        {
            let (name, after) = (NAMES[who], &state.sheet);
            let before = self.sheets.insert(state.life, after.clone()).unwrap_or(after.clone());
            if !is_rewarded {
                require!(before.rewarded == after.rewarded, "{name} has forgotten a reward");
                continue;
            }
            let is_new = |&&(whose, copy, fall): &&_| {
                whose == who && (had(&before, copy)..had(after, copy)).contains(&fall)
            };
            let due = self.shares.iter().filter(is_new).count();
            let got = after.count(WARDENS_DROP).saturating_sub(before.count(WARDENS_DROP));
            require!(got as usize == due, "{name} has got {got} rewards, and was due {due}");
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for (_, who, character) in moment.characters() {
            let is_remembered =
                |copy| character.sheet.rewarded.len() <= 8 || moment.copy(copy).is_some();
            let mut own = self.shares.iter().filter(|it| it.0 == who && is_remembered(it.1));
            require!(
                own.all(|&(_, copy, fall)| fall < had(&character.sheet, copy)),
                "{} has missed a reward",
                NAMES[who]
            );
            require!(
                moment.owed.iter().all(|it| it.member.as_str() != NAMES[who]),
                "a share of {}'s is never deleted",
                NAMES[who]
            );
        }
        Ok(())
    }
}

//! Rule 22. A character is given one roll for each saved fall that names it, and notes that on the same sheet. In the end
//! it has had every one. The checker of crashes holds each sheet to the one before it, so no fault can repeat a roll.

use std::{collections::BTreeMap, sync::Arc};

use farstep_server::game::play::parties::Fallen;
use farstep_shared::{game::sheet::Sheet, teleport::CopyId};

use super::{Rule, Verdict};
use crate::{harness::WARDENS_DROP, simulator::moment::*};

#[derive(Default)]
pub struct Checker {
    sheets: EachLife<Arc<Sheet>>,
    /// Who has a share in each fall of each copy, as it was first saved.
    falls: BTreeMap<CopyId, Vec<EachCharacter<bool>>>,
}

fn had(sheet: &Sheet, copy: CopyId) -> usize {
    sheet.rewarded.iter().find(|it| it.0 == copy).map_or(0, |it| it.1)
}

fn sharers(fallen: &Fallen) -> EachCharacter<bool> {
    NAMES.map(|name| fallen.sharers.iter().any(|it| it.as_str() == name))
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (_, copy) in &scene.now.copies {
            let falls = self.falls.entry(copy.id).or_default();
            falls.extend(copy.fallen.iter().skip(falls.len()).map(sharers));
        }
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
            let &(copy, count) = after.rewarded.last().ok_or("a reward is not noted")?;
            let new = self.falls.get(&copy).and_then(|falls| falls.get(had(&before, copy)..count));
            let due = new
                .ok_or(format!("{name} is rewarded for a fall that is not saved"))?
                .iter()
                .filter(|it| it[who])
                .count();
            let got = after.count(WARDENS_DROP).saturating_sub(before.count(WARDENS_DROP));
            require!(got as usize == due, "{name} has got {got} rewards, and was due {due}");
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for (_, who, character) in moment.characters() {
            for (_, copy) in &moment.copies {
                let mut untaken = copy.fallen.iter().skip(had(&character.sheet, copy.id));
                require!(
                    !untaken.any(|it| sharers(it)[who]),
                    "{} is still owed a reward",
                    NAMES[who]
                );
            }
        }
        Ok(())
    }
}

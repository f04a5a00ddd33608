//! Advice in words.

use super::adviser::{Advice, Adviser, Goal, Leg};
use crate::game::{
    catalogue::{Camp, Monster},
    language::tr,
    quests::Objective,
};

/// From this near, a player can see whether a monster still stands at its post. In metres.
const AT_ITS_POST: f32 = 10.0;

impl Adviser<'_> {
    /// A heading, and a sentence or two.
    pub fn words(&self, Advice { goal, leg, .. }: &Advice) -> (String, String) {
        let Self { sheet, catalogue, registry, .. } = *self;
        let prey = |id| {
            tr!(
                "advice-prey",
                monster = catalogue.monsters[id].name,
                level = catalogue.monsters[id].level.0
            )
        };
        let tally = |id, objective| {
            let tally =
                sheet.tallies(id, &catalogue.quests[id]).find(|it| it.objective == objective);
            tally.map(|it| it.words(catalogue, registry)).unwrap_or_default()
        };
        let may_have_missed = |id| {
            let monster: &Monster = &catalogue.monsters[id];
            let is_here = |it: &Camp| {
                it.space.covers(self.space) && it.centre.distance(self.here) < AT_ITS_POST
            };
            monster.once && self.is_in_a_party && monster.camps.iter().any(is_here)
        };
        let name = |id| catalogue.quests[id].name.clone();
        let (heading, task) = match goal {
            Goal::Wear(item) => {
                (tr!("advice-wear-heading"), tr!("advice-wear", item = catalogue.item_name(item)))
            }
            Goal::Meet(id) => match &catalogue.quests[id] {
                quest if quest.hint.is_empty() => {
                    (name(id), tr!("advice-meet", giver = quest.giver))
                }
                quest => (name(id), quest.hint.clone()),
            },
            Goal::Gather(id, item, monster) => {
                let tally = tally(id, Objective::Gather(item));
                (name(id), tr!("advice-gather", tally, prey = prey(monster)))
            }
            Goal::Defeat(id, monster) => match catalogue.quests[id].defeat[monster] {
                1 if may_have_missed(monster) => {
                    (name(id), tr!("advice-defeat-or-reset", prey = prey(monster)))
                }
                1 => (name(id), tr!("advice-defeat", prey = prey(monster))),
                _ => (
                    name(id),
                    tr!("advice-defeat-many", tally = tally(id, Objective::Defeat(monster))),
                ),
            },
            Goal::Reach(id, place) => {
                let place = registry.destination(place).map_or(place.as_str(), |it| &it.name);
                (name(id), tr!("advice-reach", place))
            }
            Goal::HandIn(id) => {
                (name(id), tr!("advice-hand-in", giver = catalogue.quests[id].giver))
            }
            Goal::Train(level, monster) => (
                tr!("advice-train-heading", level = level.0),
                tr!("advice-train", level = sheet.magic(catalogue).0, prey = prey(monster)),
            ),
        };
        let way = leg.as_ref().and_then(|leg| match leg {
            Leg::Home => Some(tr!("advice-by-home")),
            Leg::Station(station, id) => Some(tr!(
                "advice-by-station",
                station = station.name,
                place = registry.destination(id)?.name
            )),
            Leg::Gate(id) => Some(tr!("advice-by-gate", gate = catalogue.gates.get(id)?.name)),
        });
        (heading, way.iter().fold(task, |task, way| format!("{task} {way}")))
    }
}

//! Advice in words.

use super::adviser::{Advice, Adviser, Goal, Leg};
use crate::game::{
    catalogue::{Camp, Monster},
    quests::Objective,
};

/// From this near, a player can see whether a monster still stands at its post. In metres.
const AT_ITS_POST: f32 = 10.0;

impl Adviser<'_> {
    /// A heading, and a sentence or two.
    pub fn words(&self, Advice { goal, leg, .. }: &Advice) -> (String, String) {
        let Self { sheet, catalogue, registry, .. } = *self;
        let prey = |id| {
            format!("{} (level {})", catalogue.monsters[id].name, catalogue.monsters[id].level.0)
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
            Goal::Wear(item) => (
                "Dress for the road".into(),
                format!("Put on the {}, in your inventory.", catalogue.item_name(item)),
            ),
            Goal::Meet(id) => match &catalogue.quests[id] {
                quest if quest.hint.is_empty() => (name(id), format!("Speak to {}.", quest.giver)),
                quest => (name(id), quest.hint.clone()),
            },
            Goal::Gather(id, item, monster) => {
                let tally = tally(id, Objective::Gather(item));
                (name(id), format!("{tally}. Dropped by: {}. Open with a fireball.", prey(monster)))
            }
            Goal::Defeat(id, monster) => match catalogue.quests[id].defeat[monster] {
                1 if may_have_missed(monster) => (
                    name(id),
                    format!("Defeat: {}. If it fell without you, ask for a Reset.", prey(monster)),
                ),
                1 => (name(id), format!("Defeat: {}.", prey(monster))),
                _ => (name(id), format!("{} defeated.", tally(id, Objective::Defeat(monster)))),
            },
            Goal::Reach(id, place) => {
                let place = registry.destination(place).map_or(place.as_str(), |it| &it.name);
                (name(id), format!("Make your way to {place}."))
            }
            Goal::HandIn(id) => (name(id), format!("Go back to {}.", catalogue.quests[id].giver)),
            Goal::Train(level, monster) => (
                format!("Next spell at Magic {}", level.0),
                format!("You have {}. Train on: {}.", sheet.magic(catalogue).0, prey(monster)),
            ),
        };
        let way = leg.as_ref().and_then(|leg| match leg {
            Leg::Home => Some(" Go home first: it saves a long walk.".into()),
            Leg::Station(station, id) => {
                Some(format!(" Take the {} to {}.", station.name, registry.destination(id)?.name))
            }
            Leg::Gate(id) => {
                Some(format!(" The way is through: {}.", catalogue.gates.get(id)?.name))
            }
        });
        (heading, task + &way.unwrap_or_default())
    }
}

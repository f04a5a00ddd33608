//! What a character had best do next, and how to get there: its quests, easiest first, and then training
//! for its next spell. It follows from the content, so it holds on any island.

use bevy::prelude::*;

use super::{
    catalogue::{Catalogue, ItemId, Monster, MonsterId, Quest, QuestId},
    sheet::{QuestStage, Sheet},
    skills::Level,
};
use crate::teleport::{DestinationId, Location, Registry, Space, Station};

/// A teleport is advised if it saves more of a walk than this, in metres.
const WORTH_A_TRIP: f32 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub goal: Goal,
    /// Where to walk first: to a leg's station, or else to the goal. `None` if anywhere will do.
    pub spot: Option<Vec3>,
    pub leg: Option<Leg>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Wear(ItemId),
    Meet(QuestId),
    Gather(QuestId, ItemId, MonsterId),
    HandIn(QuestId),
    Train(Level, MonsterId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Leg {
    Home,
    Station(Station, DestinationId),
}

/// A character, as far as advice depends on it.
pub struct Adviser<'a> {
    pub sheet: &'a Sheet,
    pub space: &'a Space,
    pub here: Vec3,
    pub catalogue: &'a Catalogue,
    pub registry: &'a Registry,
}

impl Adviser<'_> {
    /// `None` once all is done.
    pub fn advice(&self) -> Option<Advice> {
        let (goal, place) = self.errand().or_else(|| self.training())?;
        if !place.space.covers(self.space) {
            return Some(self.way_into(goal, &place.space));
        }
        let place = place.position;
        if let Some(item) = self.worth_wearing(place) {
            return Some(Advice { goal: Goal::Wear(item.clone()), spot: None, leg: None });
        }
        let (walk, leg) = self.way(self.here, place);
        let home = self.sheet.home(self.catalogue, self.registry).0;
        if self.catalogue.zone_at(self.space, self.here).is_none()
            && home.space.covers(self.space)
            && self.way(home.position, place).0 + WORTH_A_TRIP < walk
        {
            return Some(Advice { goal, spot: None, leg: Some(Leg::Home) });
        }
        let spot = if let Some(Leg::Station(station, _)) = &leg { station.position } else { place };
        Some(Advice { goal, spot: Some(spot), leg })
    }

    /// For a goal in another space: the nearest gate that leads there, or else out of this one, or else home.
    fn way_into(&self, goal: Goal, space: &Space) -> Advice {
        let ways = self.catalogue.gates.values().filter(|gate| gate.space.covers(self.space));
        let ways = ways.filter_map(|gate| {
            let beyond = &self.registry.destination(&gate.destination)?.space;
            let is_on_the_way = beyond == space || (beyond.is_main() && !self.space.is_main());
            is_on_the_way.then_some((beyond != space, gate.at.position))
        });
        let spot =
            ways.min_by_key(|&(is_detour, at)| (is_detour, at.distance(self.here).to_bits()));
        let leg = (spot.is_none() && !self.space.is_main()).then_some(Leg::Home);
        Advice { goal, spot: spot.map(|(_, at)| at), leg }
    }

    /// Something held that opens a place. It is advised beside whoever gave it, and wherever it shortens the
    /// way to `place`, so that a player who has taken it off is otherwise left in peace.
    fn worth_wearing(&self, place: Vec3) -> Option<&ItemId> {
        let Self { sheet, here, catalogue, .. } = *self;
        let is_free = |slot| {
            sheet.equipped.iter().all(|it| catalogue.items.get(it).is_none_or(|it| it.slot != slot))
        };
        let is_just_given = |id: &ItemId| {
            catalogue
                .quest_in_reach(self.space, here)
                .is_some_and(|(_, quest)| quest.gives.contains_key(id))
        };
        let shortens_the_way = |id: &ItemId| {
            let mut dressed = sheet.clone();
            dressed.equip(id, catalogue);
            Adviser { sheet: &dressed, ..*self }.way(here, place).0 + WORTH_A_TRIP
                < self.way(here, place).0
        };
        sheet.items.keys().find(|&id| {
            let item = catalogue.items.get(id);
            item.is_some_and(|it| it.slot.is_some() && !it.tags.is_empty() && is_free(it.slot))
                && (is_just_given(id) || shortens_the_way(id))
        })
    }

    fn errand(&self) -> Option<(Goal, Location)> {
        let step = |(id, quest): (&QuestId, &Quest)| {
            let (stage, giver) = (self.sheet.quests.get(id), quest.giver_stands.clone());
            let lacking = self.sheet.shortfall(&quest.wants).into_keys();
            let hunts: Vec<_> =
                lacking.map(|item| Some((self.source_of(&item)?, item))).collect::<Option<_>>()?;
            let hardest = hunts
                .iter()
                .map(|((monster, _), _)| self.catalogue.monsters[monster].level())
                .max();
            let step = match (stage, hunts.into_iter().next()) {
                (Some(QuestStage::Done), _) => return None,
                (None, _) => (Goal::Meet(id.clone()), giver),
                (_, None) => (Goal::HandIn(id.clone()), giver),
                (_, Some(((monster, camp), item))) => {
                    (Goal::Gather(id.clone(), item, monster), camp)
                }
            };
            Some(((stage.is_none(), hardest), step))
        };
        self.catalogue
            .quests
            .iter()
            .filter_map(step)
            .min_by_key(|(order, _)| *order)
            .map(|(_, step)| step)
    }

    fn source_of(&self, item: &ItemId) -> Option<(MonsterId, Location)> {
        self.nearest_camp(|monster| {
            monster.drops.iter().any(|it| it.item == *item && it.chance > 0.0)
        })
    }

    fn training(&self) -> Option<(Goal, Location)> {
        let magic = self.sheet.magic(self.catalogue);
        let levels = self.catalogue.spells.values().map(|spell| Level(spell.level.amount));
        let next = levels.filter(|&level| level > magic).min()?;
        let worthy = self.nearest_camp(|monster| 2 * monster.level().0 >= magic.0);
        let (monster, camp) = worthy.or_else(|| self.nearest_camp(|_| true))?;
        Some((Goal::Train(next, monster), camp))
    }

    /// Of a monster that the character can beat, in a place that it can leave.
    fn nearest_camp(&self, suits: impl Fn(&Monster) -> bool) -> Option<(MonsterId, Location)> {
        let magic = self.sheet.magic(self.catalogue);
        let monsters =
            self.catalogue.monsters.iter().filter(|(_, it)| it.level() <= magic && suits(it));
        let camps = monsters.flat_map(|(id, it)| it.camps.iter().map(move |camp| (id, camp)));
        let open = camps.filter(|(_, camp)| {
            self.catalogue.zone_at(&camp.space, camp.centre).is_none()
                && !self.catalogue.is_private(&camp.space)
        });
        let (id, camp) = open.min_by_key(|(_, camp)| {
            (!camp.space.covers(self.space), camp.centre.distance(self.here).to_bits())
        })?;
        Some((id.clone(), Location { space: camp.space.clone(), ..camp.centre.into() }))
    }

    /// The metres to walk, with a leg by a network that has no fare if that is worth it.
    fn way(&self, here: Vec3, place: Vec3) -> (f32, Option<Leg>) {
        let Self { sheet, catalogue, registry, .. } = *self;
        let on_foot = here.distance(place) - WORTH_A_TRIP;
        let stations = registry.atlas().stations.iter().filter(|it| {
            it.space.covers(self.space)
                && it.position.distance(here) < on_foot
                && registry.atlas().networks.get(&it.network).is_none_or(|it| it.fare.is_none())
        });
        let legs = stations.flat_map(|station| {
            let open = registry.destinations_of(&station.network).filter(|(_, it)| {
                it.space == station.space
                    && it.scatter.is_none()
                    && it.requirements.iter().all(|it| sheet.meets(it, catalogue))
            });
            open.map(move |(id, it)| {
                (here.distance(station.position) + it.arrival.position.distance(place), station, id)
            })
        });
        match legs.filter(|leg| leg.0 < on_foot).min_by_key(|leg| leg.0.to_bits()) {
            Some((walk, station, id)) => (walk, Some(Leg::Station(station.clone(), id.clone()))),
            None => (here.distance(place), None),
        }
    }

    /// A heading, and a sentence or two.
    pub fn words(&self, Advice { goal, leg, .. }: &Advice) -> (String, String) {
        let Self { sheet, catalogue, registry, .. } = *self;
        let prey = |id| {
            format!("{} (level {})", catalogue.monsters[id].name, catalogue.monsters[id].level().0)
        };
        let (heading, task) = match goal {
            Goal::Wear(item) => (
                "Dress for the road".into(),
                format!("Put on the {}, in your inventory.", catalogue.item_name(item)),
            ),
            Goal::Meet(id) => match &catalogue.quests[id] {
                quest if quest.hint.is_empty() => {
                    (quest.name.clone(), format!("Speak to {}.", quest.giver))
                }
                quest => (quest.name.clone(), quest.hint.clone()),
            },
            Goal::Gather(id, item, monster) => {
                let (quest, held) = (&catalogue.quests[id], sheet.count(item.as_str()));
                let tally =
                    format!("{}: {held} of {}", catalogue.item_name(item), quest.wants[item]);
                (
                    quest.name.clone(),
                    format!("{tally}. Dropped by: {}. Open with a fireball.", prey(monster)),
                )
            }
            Goal::HandIn(id) => (
                catalogue.quests[id].name.clone(),
                format!("Go back to {}.", catalogue.quests[id].giver),
            ),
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
        });
        (heading, task + &way.unwrap_or_default())
    }
}

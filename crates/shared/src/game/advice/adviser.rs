//! Chooses the next goal, and the first leg of the way there.

use std::collections::BTreeSet;

use bevy::prelude::*;

use crate::{
    game::{
        catalogue::{Camp, Catalogue, ItemId, Monster, MonsterId, Quest, QuestId},
        quests::Objective,
        sheet::Sheet,
        skills::Level,
        world::Grounds,
    },
    teleport::{DestinationId, GateId, Location, Registry, RouteId, Space, Station},
};

/// A teleport is advised if it saves more of a walk than this, in metres.
const WORTH_A_TRIP: f32 = 100.0;
/// In a private copy, a party can beat monsters of so many levels above its own.
const PARTYS_EDGE: u32 = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub goal: Goal,
    /// Where to walk first: to a leg's station or gate, or else to the goal. `None` if anywhere will do.
    pub spot: Option<Vec3>,
    pub leg: Option<Leg>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Wear(ItemId),
    Meet(QuestId),
    Gather(QuestId, ItemId, MonsterId),
    Defeat(QuestId, MonsterId),
    Reach(QuestId, DestinationId),
    HandIn(QuestId),
    Train(Level, MonsterId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Leg {
    Home,
    Station(Station, DestinationId),
    Gate(GateId),
}

/// A character, as far as advice depends on it.
pub struct Adviser<'a> {
    pub sheet: &'a Sheet,
    pub space: &'a Space,
    pub here: Vec3,
    pub is_in_a_party: bool,
    pub catalogue: &'a Catalogue,
    pub registry: &'a Registry,
    pub grounds: &'a Grounds,
}

impl Adviser<'_> {
    /// `None` once all is done.
    pub fn advice(&self) -> Option<Advice> {
        let wear = |item: &ItemId| Advice { goal: Goal::Wear(item.clone()), spot: None, leg: None };
        let Some((goal, place)) = self.errand().or_else(|| self.training()) else {
            let last_reward = self.worth_wearing(self.here).filter(|_| !self.space.is_main());
            return last_reward.map(wear);
        };
        let gates = self.gates_to(&place);
        let is_far_inside = !self.space.is_main()
            && !place.space.covers(self.space)
            && gates.as_ref().is_none_or(|gates| gates.len() > 1 && place.space.is_main());
        let Some(gates) = gates.filter(|_| !is_far_inside) else {
            return Some(Advice { goal, spot: None, leg: is_far_inside.then_some(Leg::Home) });
        };
        let gate = gates.first();
        let place = gate
            .map_or(place.position, |it| it.at.position + it.at.facing.rotation() * Vec3::NEG_Z);
        if let Some(item) = self.worth_wearing(place) {
            return Some(wear(item));
        }
        let (walk, leg) = self.way(self.here, place);
        let home = self.sheet.home(self.catalogue, self.registry).0;
        if self.catalogue.zone_holding(&RouteId::HOME, self.space, self.here).is_none()
            && home.space.covers(self.space)
            && self.way(home.position, place).0 + WORTH_A_TRIP < walk
        {
            return Some(Advice { goal, spot: None, leg: Some(Leg::Home) });
        }
        let spot = if let Some(Leg::Station(station, _)) = &leg { station.position } else { place };
        Some(Advice {
            goal,
            spot: Some(spot),
            leg: leg.or(gate.map(|it| Leg::Gate(it.id.clone()))),
        })
    }

    /// Something held that opens a place or hastens a route. It is advised where it was given, and wherever it
    /// shortens the way to `place`, so that a player who has taken it off is otherwise left in peace.
    fn worth_wearing(&self, place: Vec3) -> Option<&ItemId> {
        let Self { sheet, here, catalogue, .. } = *self;
        let is_free = |slot| {
            sheet.equipped.iter().all(|it| catalogue.items.get(it).is_none_or(|it| it.slot != slot))
        };
        let is_just_given = |id: &ItemId| {
            let giver = catalogue.quest_in_reach(self.space, here);
            giver.is_some_and(|(_, quest)| quest.gives.contains_key(id))
                || (!self.space.is_main() && !catalogue.items[id].hastens.is_empty())
        };
        let shortens_the_way = |id: &ItemId| {
            let mut dressed = sheet.clone();
            dressed.equip(id, catalogue);
            Adviser { sheet: &dressed, ..*self }.way(here, place).0 + WORTH_A_TRIP
                < self.way(here, place).0
        };
        sheet.items.keys().find(|&id| {
            let item = catalogue.items.get(id);
            let is_of_use = item.is_some_and(|it| !(it.tags.is_empty() && it.hastens.is_empty()));
            is_of_use
                && item.is_some_and(|it| it.slot.is_some() && is_free(it.slot))
                && (is_just_given(id) || shortens_the_way(id))
        })
    }

    /// The next step of a quest. One that is under way comes first, then one whose giver is near, then the easiest.
    fn errand(&self) -> Option<(Goal, Location)> {
        let step = |(id, quest): (&QuestId, &Quest)| {
            let unmet = self.sheet.tallies(id, quest).filter(|it| !it.is_met());
            let mut tasks: Vec<_> =
                unmet.map(|it| self.task(id, it.objective)).collect::<Option<_>>()?;
            tasks.sort_by_key(|(foe, _, place)| {
                (foe.unwrap_or(Level(u32::MAX)), self.remoteness(place))
            });
            let hardest = tasks
                .iter()
                .filter_map(|(foe, ..)| *foe)
                .max()
                .unwrap_or(self.sheet.magic(self.catalogue));
            let (is_new, giver) = (!self.sheet.quests.contains_key(id), quest.giver_stands.clone());
            let is_far = self.remoteness(&giver) > (false, WORTH_A_TRIP.to_bits());
            let step = match tasks.into_iter().next() {
                _ if is_new => (Goal::Meet(id.clone()), giver),
                Some((_, goal, place)) => (goal, place),
                None => (Goal::HandIn(id.clone()), giver),
            };
            Some(((is_new, is_new && is_far, hardest), step))
        };
        let steps = self.sheet.open_quests(self.catalogue).filter_map(step);
        steps.min_by_key(|(order, _)| *order).map(|(_, step)| step)
    }

    /// The level of the monster that an objective takes, its goal and its place. `None` if the character is not up to it.
    fn task(
        &self,
        quest: &QuestId,
        objective: Objective,
    ) -> Option<(Option<Level>, Goal, Location)> {
        let quest = quest.clone();
        let (kind, camp) = match objective {
            Objective::Reach(id) => {
                let place = self.registry.destination(id)?.location();
                return Some((None, Goal::Reach(quest, id.clone()), place));
            }
            Objective::Defeat(wanted) => self.nearest_camp(|id, _| id == wanted)?,
            Objective::Gather(item) => self.nearest_camp(|_, monster| {
                monster.drops.iter().any(|it| it.item == *item && it.chance > 0.0)
            })?,
        };
        let level = self.catalogue.monsters[&kind].level;
        let goal = match objective {
            Objective::Gather(item) => Goal::Gather(quest, item.clone(), kind),
            _ => Goal::Defeat(quest, kind),
        };
        Some((Some(level), goal, camp))
    }

    fn training(&self) -> Option<(Goal, Location)> {
        let magic = self.sheet.magic(self.catalogue);
        let levels = self.catalogue.spells.values().map(|spell| Level(spell.level.amount));
        let next = levels.filter(|&level| level > magic).min()?;
        let is_quarry = |monster: &Monster| monster.camps.iter().any(|it| it.space.is_main());
        let worthy = self.nearest_camp(|_, it| is_quarry(it) && 2 * it.level.0 >= magic.0);
        let (monster, camp) = worthy.or_else(|| self.nearest_camp(|_, it| !it.once))?;
        Some((Goal::Train(next, monster), camp))
    }

    /// The nearest camp of a monster that the character can beat, in a place that it can leave.
    fn nearest_camp(
        &self,
        suits: impl Fn(&MonsterId, &Monster) -> bool,
    ) -> Option<(MonsterId, Location)> {
        let magic = self.sheet.magic(self.catalogue);
        let is_open = |monster: &Monster, camp: &Camp| {
            let has_help = self.is_in_a_party && self.catalogue.is_private(&camp.space);
            monster.level.0 <= magic.0 + if has_help { PARTYS_EDGE } else { 0 }
                && self.catalogue.zone_holding(&RouteId::HOME, &camp.space, camp.centre).is_none()
        };
        let monsters = self.catalogue.monsters.iter().filter(|(id, it)| suits(id, it));
        let camps = monsters.flat_map(|(id, monster)| {
            let open = monster.camps.iter().filter(|camp| is_open(monster, camp));
            open.map(move |camp| (id, Location { space: camp.space.clone(), ..camp.centre.into() }))
        });
        camps.min_by_key(|(_, camp)| self.remoteness(camp)).map(|(id, camp)| (id.clone(), camp))
    }

    /// It sorts places from near to far.
    fn remoteness(&self, place: &Location) -> (bool, u32) {
        (!place.space.covers(self.space), place.position.distance(self.here).to_bits())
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
        // A network's stations in one space all lead to the same places, so only the nearest counts.
        let (mut stations, mut seen) = (Vec::from_iter(stations), BTreeSet::new());
        stations.sort_by_key(|it| it.position.distance(here).to_bits());
        let nearest = stations.into_iter().filter(|&it| seen.insert((&it.network, &it.space)));
        let legs = nearest.flat_map(|station| {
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
}

//! The game's content other than the landscape and the teleport atlas.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    blows::WarnedBlow,
    colour::Colour,
    former::FormerIds,
    reach::nearest_in_reach,
    seasons::Calendar,
    skills::{Experience, Level, SkillId},
    spaces::{Bars, SpaceRules},
};
use crate::{
    game::language::tr,
    id::id_type,
    teleport::{
        Destination, DestinationId, Facing, Gate, GateId, IconId, Location, NetworkId, Requirement,
        RouteId, Space, SpaceId, SpellId,
    },
};

id_type!(ItemId);
id_type!(ItemTag);
id_type!(QuestId);
id_type!(HearthId);
id_type!(MonsterId);
id_type!(PlaceId);
id_type!(TownsfolkId);
id_type!(ZoneId);

/// So many of each item.
pub type Stacks = BTreeMap<ItemId, u32>;

/// How near a character must be to a hearth or a quest giver, in metres.
pub const TALKING_REACH: f32 = 4.0;

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub origins: Origins,
    /// All but the island.
    pub spaces: BTreeMap<SpaceId, SpaceRules>,
    pub former_spaces: FormerIds<SpaceId>,
    pub former_monsters: FormerIds<MonsterId>,
    pub items: BTreeMap<ItemId, Item>,
    pub skills: BTreeMap<SkillId, Skill>,
    pub spells: BTreeMap<SpellId, Spell>,
    pub quests: BTreeMap<QuestId, Quest>,
    pub monsters: BTreeMap<MonsterId, Monster>,
    pub hearths: BTreeMap<HearthId, Hearth>,
    /// Those that always stand.
    pub gates: BTreeMap<GateId, Gate>,
    /// For those of the gates that have one.
    pub tolls: BTreeMap<GateId, Stacks>,
    pub calendar: Calendar,
    pub zones: BTreeMap<ZoneId, Zone>,
    pub places: BTreeMap<PlaceId, Place>,
    pub townsfolk: BTreeMap<TownsfolkId, Vec<Villager>>,
    pub station_models: BTreeMap<NetworkId, StationModel>,
    pub former: Renames,
}

/// The former ids of all that a save can name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Renames {
    pub items: FormerIds<ItemId>,
    pub skills: FormerIds<SkillId>,
    pub quests: FormerIds<QuestId>,
    pub hearths: FormerIds<HearthId>,
    pub destinations: FormerIds<DestinationId>,
}

impl Catalogue {
    /// The skill that spells need and play trains.
    pub fn magic(&self) -> SkillId {
        self.former.skills.today(SkillId::from_static("magic"))
    }

    pub fn item_name<'a>(&'a self, id: &'a ItemId) -> &'a str {
        self.items.get(id).map_or(id.as_str(), |item| &item.name)
    }

    /// Each stack in words, such as "3 × Air rune".
    pub fn describe(&self, stacks: &Stacks) -> Vec<String> {
        stacks.iter().map(|(id, count)| format!("{count} × {}", self.item_name(id))).collect()
    }

    /// Whether each party has its own copy of a space.
    pub fn is_private(&self, space: &Space) -> bool {
        self.spaces.get(&space.id).is_some_and(|it| it.is_private)
    }

    /// Whether a destination's lock holds for the hearths around it, whatever their town. It does if the
    /// destination has a season or a `lock_radius`.
    pub fn locks_hearths(&self, id: &DestinationId, destination: &Destination) -> bool {
        destination.lock_radius.is_some() || self.calendar.seasons.contains_key(id)
    }

    /// What players call a space other than the island.
    pub fn space_name(&self, space: &SpaceId) -> String {
        self.spaces.get(space).map_or_else(|| space.title(), |rules| rules.name.clone())
    }

    /// A saved point, with today's id for its space.
    pub fn today(&self, mut point: Location) -> Location {
        point.space.id = self.former_spaces.today(point.space.id);
        point
    }

    pub fn places_in<'a>(&'a self, space: &Space) -> impl Iterator<Item = &'a Place> {
        self.places.values().filter(|place| place.space.covers(space))
    }

    /// The place that someone standing here would say that they are in.
    pub fn place_at(&self, space: &Space, position: Vec3) -> Option<&Place> {
        const RADIUS: f32 = 70.0;
        let centre = |place: &&Place| Vec3::new(place.centre.x, position.y, place.centre.y);
        nearest_in_reach(position, RADIUS, self.places_in(space), centre)
    }

    /// A point in a few words, such as "Elderwood" or "North of Tidewatch".
    pub fn whereabouts(&self, space: &Space, position: Vec3) -> String {
        if let Some(place) = self.place_at(space, position) {
            return place.name.clone();
        } else if let Some(rules) = self.spaces.get(&space.id) {
            return rules.name.clone();
        }
        let distance = |place: &&Place| place.centre.distance(position.xz()).to_bits();
        let Some(Place { name, centre, .. }) = self.places_in(space).min_by_key(distance) else {
            return tr!("server-wilds");
        };
        let bearing = Facing::towards(position.xz() - *centre).0;
        match (bearing / 90.0).round() as usize % 4 {
            0 => tr!("server-north-of", name),
            1 => tr!("server-east-of", name),
            2 => tr!("server-south-of", name),
            _ => tr!("server-west-of", name),
        }
    }

    pub fn zone_at(&self, space: &Space, position: Vec3) -> Option<&Zone> {
        self.zones_at(space, position).next()
    }

    pub fn zones_at<'a>(&'a self, space: &Space, position: Vec3) -> impl Iterator<Item = &'a Zone> {
        self.zones.values().filter(move |zone| zone.contains(space, position))
    }

    /// A zone here that has no `bars`, and so lets no route out.
    pub fn sealed_zone_at(&self, space: &Space, position: Vec3) -> Option<&Zone> {
        self.zones_at(space, position).find(|zone| zone.bars.is_none())
    }

    /// A zone here that this route does not lead out of.
    pub fn zone_holding(&self, route: &RouteId, space: &Space, position: Vec3) -> Option<&Zone> {
        self.zones_at(space, position).find(|zone| zone.holds(route))
    }

    /// Nothing, for a gate that is free.
    pub fn toll(&self, gate: &GateId) -> &Stacks {
        const FREE: &Stacks = &Stacks::new();
        self.tolls.get(gate).unwrap_or(FREE)
    }

    pub fn hearth_in_reach(&self, space: &Space, position: Vec3) -> Option<(&HearthId, &Hearth)> {
        let here = self.hearths.iter().filter(|(_, it)| it.arrival.space.covers(space));
        nearest_in_reach(position, TALKING_REACH, here, |(_, hearth)| hearth.position)
    }

    /// The quest whose giver is in reach.
    pub fn quest_in_reach(&self, space: &Space, position: Vec3) -> Option<(&QuestId, &Quest)> {
        let here = self.quests.iter().filter(|(_, it)| it.giver_stands.space.covers(space));
        nearest_in_reach(position, TALKING_REACH, here, |(_, it)| it.giver_stands.position)
    }

    /// Whether monsters keep away from this point.
    pub fn is_safe(&self, space: &Space, point: Vec2) -> bool {
        self.places_in(space).any(|place| place.centre.distance(point) < place.safe_radius)
    }
}

/// Where characters begin, go home to and return to life.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origins {
    pub start: Location,
    pub home: Location,
    pub respawn: Location,
}

impl Origins {
    /// Each point, with its key in `origins.toml`.
    pub fn points(&self) -> [(&'static str, &Location); 3] {
        [("start", &self.start), ("home", &self.home), ("respawn", &self.respawn)]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub description: String,
    pub icon: IconId,
    /// How to come by one.
    pub hint: String,
    /// Where it is worn; `None` if it cannot be.
    pub slot: Option<Slot>,
    pub tags: BTreeSet<ItemTag>,
    /// How many a new character has.
    pub starting_count: u32,
    pub teleport: Option<ItemTeleport>,
    /// The creature that it is, if it is worn as a companion.
    pub model: Option<MonsterModel>,
    /// The routes whose cast and cooldown it halves while it is worn.
    pub hastens: BTreeSet<RouteId>,
}

/// Where using an item up leads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ItemTeleport {
    pub destination: DestinationId,
    pub cast: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    Head,
    Neck,
    Back,
    Companion,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    pub name: String,
    pub icon: IconId,
    /// How to train it.
    pub hint: String,
    pub starting_level: Level,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spell {
    pub name: String,
    pub icon: IconId,
    pub destination: DestinationId,
    /// The Magic level that it takes.
    pub level: Requirement,
    pub runes: Stacks,
    pub experience: Experience,
    /// The wind-up before its runes are spent; zero for none.
    pub cast: Duration,
    /// From when its runes are spent until it can be cast again; zero for none.
    pub cooldown: Duration,
    /// The colour of its light, if that is not the usual violet.
    pub colour: Option<Colour>,
}

impl Spell {
    /// What it costs to cast as a gate.
    pub fn gate_runes(&self) -> Stacks {
        self.runes.iter().map(|(rune, count)| (rune.clone(), 3 * count)).collect()
    }
}

/// An errand: things to bring, monsters to defeat and places to reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quest {
    pub name: String,
    /// How to begin it.
    pub hint: String,
    pub giver: String,
    pub giver_stands: Location,
    /// To begin it.
    pub requirements: Vec<Requirement>,
    pub wants: Stacks,
    pub defeat: BTreeMap<MonsterId, u32>,
    pub reach: BTreeSet<DestinationId>,
    /// Whether it ends at its giver. Otherwise it ends as its last objective is met.
    pub is_handed_in: bool,
    pub gives: Stacks,
    pub experience: Experience,
    /// What the giver says before, during, at the end of and after the errand.
    pub offer: String,
    pub reminder: String,
    pub thanks: String,
    pub farewell: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Monster {
    pub name: String,
    pub model: MonsterModel,
    pub health: u16,
    /// About the Magic level that it takes to beat it.
    pub level: Level,
    /// Its model's scale.
    pub size: f32,
    /// The hardest of its plain blows, which cannot be dodged; zero if it has none.
    pub damage: u16,
    /// It deals them in turn.
    pub blows: Vec<WarnedBlow>,
    /// From one of its `blows` to the warning of the next.
    pub pause: Duration,
    /// Whether it attacks unprovoked.
    pub aggressive: bool,
    /// The teleblock that it casts; zero for none.
    pub teleblock: Duration,
    /// Whether it stays fallen for as long as its copy of a space lasts.
    pub once: bool,
    pub drops: Vec<Drop>,
    pub camps: Vec<Camp>,
}

impl Monster {
    /// If it is aggressive, the Magic level from which it leaves a player alone.
    pub fn respects(&self) -> Option<Level> {
        self.aggressive.then(|| Level(2 * self.level.0))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MonsterModel {
    #[default]
    Wisp,
    Boar,
    Wolf,
    Crab,
    Imp,
    Wraith,
    Pup,
    Golem,
    Regent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drop {
    pub item: ItemId,
    pub count: u32,
    pub chance: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camp {
    pub space: Space,
    pub centre: Vec3,
    pub count: u32,
}

impl Camp {
    /// How far its monsters wander from the centre, in metres.
    pub const ROAMING_RADIUS: f32 = 11.0;
    /// How far from itself an aggressive one notices a player.
    pub const NOTICING_RADIUS: f32 = 9.0;
    /// How far from the centre an aggressive monster may notice a player.
    pub const HUNTING_RANGE: f32 = Self::ROAMING_RADIUS + Self::NOTICING_RADIUS;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hearth {
    pub name: String,
    pub position: Vec3,
    pub arrival: Location,
    /// The destination whose requirements apply here too.
    pub town: Option<DestinationId>,
}

/// Someone who lives in a town. Only clients move them, so they cost the server nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Villager {
    pub stands: Location,
    /// They walk there and back, in a straight line.
    pub strolls_to: Option<Vec3>,
    /// When clicked. If it is empty, they tell the player what to do next.
    pub says: String,
}

/// An area that restricts teleports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub name: String,
    pub space: Space,
    pub area: Rect,
    /// With none, no route leaves it, and no route to a point that a player chose enters it.
    pub bars: Option<Bars>,
}

impl Zone {
    pub fn contains(&self, space: &Space, position: Vec3) -> bool {
        self.area.contains(position.xz()) && self.space.covers(space)
    }

    /// Whether this route does not lead out of it.
    pub fn holds(&self, route: &RouteId) -> bool {
        self.bars.as_ref().is_none_or(|bars| bars.leaving.contains(route))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub space: Space,
    pub centre: Vec2,
    pub safe_radius: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StationModel {
    Tree,
    #[default]
    Obelisk,
    Waystone,
}

//! The routes that have a look and a sound of their own.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, StationModel},
        reach::nearest_in_reach,
        routes::{ITEM, LEAD, RECALL, RETURN, WORLD},
    },
    teleport::{Registry, RouteId, Space},
};

use crate::teleport::Presence;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RouteStyle {
    Home,
    Spell,
    /// A tree's, and that of a trip that is seen far from any station.
    Station,
    Obelisk,
    Waystone,
    Respawn,
    Return,
    Recall,
    Visit,
    Item,
    Gate,
    World,
    Lead,
    /// An operator's move, or one whose route was not seen.
    Other,
}

impl RouteStyle {
    pub const ALL: [Self; 14] = {
        use RouteStyle::*;
        [
            Home, Spell, Station, Obelisk, Waystone, Respawn, Return, Recall, Visit, Item, Gate,
            World, Lead, Other,
        ]
    };
}

/// A traveller this near a station is taken to travel by it, in metres.
const BESIDE_A_STATION: f32 = 12.0;

#[derive(SystemParam)]
pub(super) struct RouteStyles<'w> {
    registry: Res<'w, Registry>,
    catalogue: Res<'w, Catalogue>,
}

impl RouteStyles<'_> {
    /// The style of a character's teleport. `None` for a follower.
    pub fn of(&self, presence: &Presence, at: &Transform) -> Option<RouteStyle> {
        let styles = [
            (RouteId::HOME, RouteStyle::Home),
            (RouteId::SPELL, RouteStyle::Spell),
            (RouteId::RESPAWN, RouteStyle::Respawn),
            (RETURN, RouteStyle::Return),
            (RECALL, RouteStyle::Recall),
            (RouteId::VISIT, RouteStyle::Visit),
            (ITEM, RouteStyle::Item),
            (RouteId::GATE, RouteStyle::Gate),
            (WORLD, RouteStyle::World),
            (LEAD, RouteStyle::Lead),
        ];
        let route = presence.route()?;
        if *route == RouteId::STATION {
            return Some(self.of_station(presence.space(), at.translation));
        }
        Some(
            styles
                .into_iter()
                .find(|(it, _)| it == route)
                .map_or(RouteStyle::Other, |(_, style)| style),
        )
    }

    fn of_station(&self, space: &Space, here: Vec3) -> RouteStyle {
        let stations = self.registry.atlas().stations.iter().filter(|it| it.space.covers(space));
        let station = nearest_in_reach(here, BESIDE_A_STATION, stations, |it| it.position);
        match station.and_then(|it| self.catalogue.station_models.get(&it.network)) {
            Some(StationModel::Obelisk) => RouteStyle::Obelisk,
            Some(StationModel::Waystone) => RouteStyle::Waystone,
            Some(StationModel::Tree) | None => RouteStyle::Station,
        }
    }
}

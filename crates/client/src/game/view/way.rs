//! The routes that have a look and a sound of their own.

use farstep_shared::{
    game::routes::{ITEM, RECALL, RETURN, WORLD},
    teleport::RouteId,
};

use crate::teleport::{Presence, PresenceAnimation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Home,
    Spell,
    Station,
    Respawn,
    Return,
    Recall,
    Visit,
    Item,
    Gate,
    World,
    /// An operator's move, or one whose route was not seen.
    Other,
}

impl Way {
    pub const ALL: [Self; 11] = {
        use Way::*;
        [Home, Spell, Station, Respawn, Return, Recall, Visit, Item, Gate, World, Other]
    };

    /// The way by which a character is travelling, and how far it has come. `None` for a follower.
    pub fn of(presence: &Presence) -> Option<(Self, PresenceAnimation)> {
        let ways = [
            (RouteId::HOME, Self::Home),
            (RouteId::SPELL, Self::Spell),
            (RouteId::STATION, Self::Station),
            (RouteId::RESPAWN, Self::Respawn),
            (RETURN, Self::Return),
            (RECALL, Self::Recall),
            (RouteId::VISIT, Self::Visit),
            (ITEM, Self::Item),
            (RouteId::GATE, Self::Gate),
            (WORLD, Self::World),
        ];
        let route = presence.route.as_ref()?;
        let way = ways.iter().find(|(it, _)| it == route).map_or(Self::Other, |&(_, way)| way);
        Some((way, presence.stage()))
    }
}

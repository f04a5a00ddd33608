//! The routes that have a look and a sound of their own.

use farstep_shared::{
    game::routes::{ITEM, LEAD, RECALL, RETURN, WORLD},
    teleport::RouteId,
};

use crate::teleport::{Presence, PresenceAnimation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RouteStyle {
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
    Lead,
    /// An operator's move, or one whose route was not seen.
    Other,
}

impl RouteStyle {
    pub const ALL: [Self; 12] = {
        use RouteStyle::*;
        [Home, Spell, Station, Respawn, Return, Recall, Visit, Item, Gate, World, Lead, Other]
    };

    /// The style of a character's teleport, and its animation. `None` for a follower.
    pub fn of(presence: &Presence) -> Option<(Self, PresenceAnimation)> {
        let styles = [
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
            (LEAD, Self::Lead),
        ];
        let route = presence.route()?;
        let style =
            styles.iter().find(|(it, _)| it == route).map_or(Self::Other, |&(_, style)| style);
        Some((style, presence.stage()))
    }
}

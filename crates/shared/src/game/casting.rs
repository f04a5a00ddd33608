//! Whether a character can cast a spell, for the HUD and the bots. The server checks each request itself.

use crate::{
    game::{
        catalogue::{Catalogue, Spell, Stacks},
        routes::Lead,
        sheet::Sheet,
    },
    teleport::{Atlas, Requirement, Route, RouteId, Routes, SpellId, TeleportRequest},
};

/// What a character lacks to cast a spell.
pub struct Lacking<'a> {
    /// The spell's level if that is unmet, and then its destination's unmet requirements.
    pub requirements: Vec<&'a Requirement>,
    pub runes: Stacks,
}

impl Sheet {
    /// `price` is the spell's runes, or more for a gate.
    pub fn lacking_for<'a>(
        &self,
        spell: &'a Spell,
        price: &Stacks,
        atlas: &'a Atlas,
        catalogue: &Catalogue,
    ) -> Lacking<'a> {
        let place = atlas.destinations.get(&spell.destination);
        let wanted =
            [&spell.level].into_iter().chain(place.into_iter().flat_map(|it| &it.requirements));
        Lacking {
            requirements: wanted.filter(|it| !self.meets(it, catalogue)).collect(),
            runes: self.shortfall(price),
        }
    }

    pub fn can_cast(&self, spell: &Spell, atlas: &Atlas, catalogue: &Catalogue) -> bool {
        let Lacking { requirements, runes } =
            self.lacking_for(spell, &spell.runes, atlas, catalogue);
        requirements.is_empty()
            && runes.is_empty()
            && atlas.destinations.contains_key(&spell.destination)
    }
}

impl Catalogue {
    /// The spell that a request casts, alone or for a party.
    pub fn spell_of(&self, request: &TeleportRequest) -> Option<(&SpellId, &Spell)> {
        match request {
            TeleportRequest::Spell(id) => self.spells.get_key_value(id),
            _ => self.spells.get_key_value(&request.decode::<Lead>()?.0),
        }
    }
}

/// What a spell's own cooldown is kept under, among those of the routes. No route's id has a slash.
pub fn cooldown_id(spell: &SpellId) -> RouteId {
    format!("spell/{spell}").into()
}

impl Spell {
    /// Its own cooldown, in the form that `Cooldowns` takes. Nothing travels by it.
    pub fn as_cooldown(&self, id: &SpellId, routes: &Routes) -> Route {
        Route::instant(cooldown_id(id), routes.timings()).with_cooldown(self.cooldown)
    }
}

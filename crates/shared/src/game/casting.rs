//! Whether a character can cast a spell, for the HUD and the bots. The server checks each request itself.

use crate::{
    game::{
        catalogue::{Catalogue, Spell, Stacks},
        sheet::Sheet,
    },
    teleport::{Atlas, Requirement},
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

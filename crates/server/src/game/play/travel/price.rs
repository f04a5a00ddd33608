//! Whatever a route costs is checked and taken here.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Stacks},
        sheet::Sheet,
    },
    teleport::Refusal,
};

use crate::teleport::{PayForTeleport, PlanTeleport};

/// What the character has paid for the journey under way. Whoever records its end takes it.
#[derive(Component, Default)]
pub struct Paid(pub Stacks);

#[derive(SystemParam)]
pub(super) struct Purses<'w, 's> {
    characters: Query<'w, 's, (&'static mut Sheet, &'static mut Paid)>,
    catalogue: Res<'w, Catalogue>,
}

impl Purses<'_, '_> {
    pub fn sheet(&self, character: Entity) -> Result<&Sheet> {
        Ok(self.characters.get(character)?.0)
    }

    /// Refuses the plan if its character is short of the price.
    pub fn check(&self, plan: &mut PlanTeleport, price: &Stacks) -> Result {
        let missing = self.sheet(plan.entity)?.shortfall(price);
        if !missing.is_empty() {
            plan.refusals.push(Refusal::Cost(self.catalogue.describe(&missing)));
        }
        Ok(())
    }

    /// Takes all of the price or none.
    pub fn take(&mut self, payment: &mut PayForTeleport, price: Stacks) -> Result {
        let (mut sheet, mut paid) = self.characters.get_mut(payment.entity)?;
        payment.declined = !sheet.pay(&price);
        if !payment.declined {
            paid.0 = price;
        }
        Ok(())
    }
}

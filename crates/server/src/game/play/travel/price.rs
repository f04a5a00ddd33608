//! Whatever a route costs is checked and taken here.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Stacks},
        character::Afflictions,
        sheet::Sheet,
    },
    teleport::{Refusal, Registry},
};

use crate::teleport::{PayForTeleport, PlanTeleport, Target};

/// Nobody pays for a trip shorter than this, in metres.
const SHORTEST_TRIP: f32 = 3.0;

/// What the character has paid for the journey under way. Whoever records its end takes it.
#[derive(Component, Default)]
pub struct Paid(pub Stacks);

#[derive(SystemParam)]
pub(super) struct Purses<'w, 's> {
    characters: Query<'w, 's, (&'static mut Sheet, &'static mut Paid)>,
    bodies: Query<'w, 's, (&'static Transform, &'static Afflictions)>,
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
}

impl Purses<'_, '_> {
    pub fn sheet(&self, character: Entity) -> Result<&Sheet> {
        Ok(self.characters.get(character)?.0)
    }

    /// Refuses the plan if its character is short of the price, or would get nothing for it. The plan must
    /// have its target.
    pub fn check(&self, plan: &mut PlanTeleport, price: &Stacks) -> Result {
        let missing = self.sheet(plan.entity)?.shortfall(price);
        if !missing.is_empty() {
            plan.refusals.push(Refusal::Cost(self.catalogue.describe(&missing)));
        }
        // In combat, even the shortest trip shakes off the attackers.
        let (at, afflictions) = self.bodies.get(plan.entity)?;
        if let Some((end, name)) = plan.target.as_ref().and_then(|target| self.end_of(target))
            && end.distance(at.translation) < SHORTEST_TRIP
            && !(price.is_empty() || afflictions.in_combat())
        {
            plan.refusals.push(Refusal::AlreadyThere(name.into()));
        }
        Ok(())
    }

    /// Where a trip ends and what that is called, unless it scatters.
    fn end_of(&self, target: &Target) -> Option<(Vec3, &str)> {
        match target {
            Target::Point(point) => Some((point.position, "that spot")),
            Target::Destination(id) if self.registry.extras().scatter(id).is_some() => None,
            Target::Destination(id) => {
                self.registry.destination(id).map(|it| (it.arrival.position, it.name.as_str()))
            }
        }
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

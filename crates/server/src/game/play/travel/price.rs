//! Every price on the island is in items. The plugin checks it, and it is taken here.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, ItemId, Stacks},
        character::Afflictions,
        language::tr,
        sheet::{ITEMS, Sheet},
    },
    teleport::{Price, Refusal, Registry, Requirement, Space},
};

use crate::teleport::{CheckPlan, PayForTeleport, Target, TeleportPaid};

/// Nobody pays for a trip shorter than this, in metres.
const SHORTEST_TRIP: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(refuse_for_nothing).add_observer(pay).add_observer(note_payment);
}

/// What the character has paid for the journey under way. Whoever records its end takes it.
#[derive(Component, Default)]
pub struct Paid(pub Stacks);

pub(super) fn of(stacks: &Stacks, catalogue: &Catalogue) -> Price {
    let currency = |item| Requirement::new(ITEMS, ItemId::as_str(item), catalogue.item_name(item));
    stacks.iter().map(|(item, &count)| (currency(item), count)).collect()
}

pub fn stacks(price: &Price) -> Stacks {
    price.parts().map(|part| (part.key.as_str().into(), part.amount)).collect()
}

fn refuse_for_nothing(
    mut plan: On<CheckPlan>,
    characters: Query<(&Space, &Transform, &Afflictions)>,
    registry: Res<Registry>,
) -> Result {
    let end = match &plan.target {
        _ if plan.price.is_free() || plan.world.is_some() => None,
        Target::Destination(id) => (registry.destination(id).filter(|it| it.scatter.is_none()))
            .map(|it| (it.arrival.position, Some(&it.name))),
        target => target.point().map(|point| (point.position, None)),
    };
    let Some((end, name)) = end else { return Ok(()) };
    let (space, at, afflictions) = characters.get(plan.entity)?;
    // In combat, even the shortest trip shakes off the attackers.
    if plan.space == *space
        && end.distance(at.translation) < SHORTEST_TRIP
        && !afflictions.in_combat()
    {
        let name = name.cloned().unwrap_or_else(|| tr!("server-that-spot"));
        plan.refusals.push(Refusal::AlreadyThere(name));
    }
    Ok(())
}

fn pay(mut payment: On<PayForTeleport>) {
    payment.charge(ITEMS, |sheet: &mut Sheet, part| {
        sheet.take(&part.key.as_str().into(), part.amount);
    });
}

fn note_payment(paid: On<TeleportPaid>, mut characters: Query<&mut Paid>) -> Result {
    characters.get_mut(paid.entity)?.0 = stacks(&paid.price);
    Ok(())
}

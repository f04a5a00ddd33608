//! Items that are used up to teleport.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, ItemTeleport, Stacks},
        routes::{self, ITEM},
    },
    teleport::TeleportRequest,
};

use super::price::Purses;
use crate::teleport::{AdjustRoute, PayForTeleport, PlanTeleport, Target};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan).add_observer(set_cast).add_observer(pay);
}

/// What the request's item does, and the item as a price.
fn used<'a>(
    request: &TeleportRequest,
    catalogue: &'a Catalogue,
) -> Option<(&'a ItemTeleport, Stacks)> {
    let (id, item) = catalogue.items.get_key_value(routes::choice(request, &ITEM)?)?;
    Some((item.teleport.as_ref()?, [(id.clone(), 1)].into()))
}

fn plan(mut plan: On<PlanTeleport>, purses: Purses, catalogue: Res<Catalogue>) -> Result {
    let Some((teleport, price)) = used(&plan.request, &catalogue) else { return Ok(()) };
    plan.target = Some(Target::Destination(teleport.destination.clone()));
    purses.check(&mut plan, &price)
}

fn set_cast(mut adjustment: On<AdjustRoute>, catalogue: Res<Catalogue>) {
    if let Some((teleport, _)) = used(&adjustment.request, &catalogue) {
        adjustment.route.cast = teleport.cast;
    }
}

fn pay(mut payment: On<PayForTeleport>, mut purses: Purses, catalogue: Res<Catalogue>) -> Result {
    used(&payment.request, &catalogue).map_or(Ok(()), |(_, price)| purses.take(&mut payment, price))
}

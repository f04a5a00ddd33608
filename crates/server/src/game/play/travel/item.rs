//! Items that are used up to teleport.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, ItemTeleport, Stacks},
        routes::{self, ITEM},
    },
    teleport::{Refusal, TeleportRequest},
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
    // It may have been renamed during the cast.
    let id = catalogue.former.items.today(routes::choice(request, &ITEM)?.into());
    let item = catalogue.items.get(&id)?;
    Some((item.teleport.as_ref()?, [(id, 1)].into()))
}

fn plan(mut plan: On<PlanTeleport>, purses: Purses, catalogue: Res<Catalogue>) -> Result {
    let Some(id) = routes::choice(&plan.request, &ITEM) else { return Ok(()) };
    let Some((teleport, price)) = used(&plan.request, &catalogue) else {
        let words = match catalogue.items.get(id) {
            Some(item) => format!("{} is no teleport item.", item.name),
            None => "There is no such item.".into(),
        };
        plan.refusals.push(Refusal::NoSuch(words));
        return Ok(());
    };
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

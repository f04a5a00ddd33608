//! The route `item`, by something that is used up.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Item, ItemId},
        language::tr,
        routes::UseItem,
    },
    teleport::{Refusal, Route, TICK, TeleportRequest},
};

use super::{price, routes};
use crate::teleport::{Plan, Target};

pub(super) fn plugin(app: &mut App) {
    routes::add::<UseItem>(app, |route, _| Route {
        allowed_in_combat: true,
        ..route.with_flight(3 * TICK)
    });
    app.add_observer(plan);
}

/// The item may have been renamed during the cast.
fn used<'a>(request: &UseItem, catalogue: &'a Catalogue) -> Option<(&'a ItemId, &'a Item)> {
    catalogue.items.get_key_value(&catalogue.former.items.today(request.0.clone()))
}

fn plan(mut plan: On<Plan<UseItem>>, catalogue: Res<Catalogue>) {
    let lack = match used(&plan.request, &catalogue) {
        Some((id, Item { teleport: Some(teleport), .. })) => {
            plan.target = Some(Target::Destination(teleport.destination.clone()));
            plan.price = price::of(&[(id.clone(), 1)].into(), &catalogue);
            return;
        }
        Some((_, item)) => tr!("server-no-teleport-item", name = item.name),
        None => tr!("server-no-such-item"),
    };
    plan.refusals.push(Refusal::NoSuch(lack));
}

/// Each item has its own cast. `None` for a request that uses none.
pub(super) fn cast_of(request: &TeleportRequest, catalogue: &Catalogue) -> Option<Duration> {
    Some(used(&request.decode()?, catalogue)?.1.teleport.as_ref()?.cast)
}

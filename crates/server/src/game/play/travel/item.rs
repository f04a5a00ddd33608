//! The route `item`, by something that is used up.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Item, ItemId},
        routes::UseItem,
    },
    teleport::{Refusal, Route, TICK},
};

use super::{price, routes};
use crate::teleport::{AdjustRoute, Plan, Target};

pub(super) fn plugin(app: &mut App) {
    routes::add::<UseItem>(app, |route, _| Route {
        allowed_in_combat: true,
        ..route.with_flight(3 * TICK)
    });
    app.add_observer(plan).add_observer(set_cast);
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
        Some((_, item)) => format!("{} is no teleport item.", item.name),
        None => "There is no such item.".into(),
    };
    plan.refusals.push(Refusal::NoSuch(lack));
}

/// Each item has its own cast.
fn set_cast(mut adjustment: On<AdjustRoute>, catalogue: Res<Catalogue>) {
    let item = adjustment.request.decode().and_then(|request| used(&request, &catalogue));
    if let Some(teleport) = item.and_then(|(_, item)| item.teleport.as_ref()) {
        adjustment.route.cast = teleport.cast;
    }
}

//! A visit to another world, or a trip into a copy there, is made there or not at all, since its point means nothing anywhere else.
//!
//! It is saved as if it had not begun, so a crash undoes it too. The world that spawns the visitor takes
//! the price again, and gives it back if it is not the friend's.

use std::mem::take;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Stacks},
        protocol::Notice,
        routes::point_price,
        sheet::Sheet,
    },
    teleport::RouteId,
};

use crate::{
    game::play::{
        happenings::{Happened, Happening},
        notices::Notify,
        travel::price::Paid,
    },
    teleport::RefundTeleport,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(repay);
}

/// Returns what it has taken.
pub(super) fn charge_again(
    world: &mut World,
    visitor: Entity,
    route: &RouteId,
    paid: Stacks,
) -> Stacks {
    let catalogue = world.resource::<Catalogue>();
    let price = match *route == RouteId::VISIT {
        true => point_price(catalogue),
        false => Some(
            paid.into_iter()
                .map(|(item, count)| (catalogue.former.items.today(item), count))
                .collect(),
        ),
    };
    let paid = price
        .zip(world.get_mut::<Sheet>(visitor))
        .and_then(|(price, mut sheet)| sheet.pay(&price).then_some(price));
    world.trigger(Happened::to(visitor, Happening::Payment));
    paid.unwrap_or_default()
}

/// Gives back what this world took, in its own ids.
fn repay(
    refund: On<RefundTeleport>,
    mut commands: Commands,
    mut visitors: Query<(&mut Sheet, &mut Paid)>,
) -> Result {
    let (mut sheet, mut paid) = visitors.get_mut(refund.entity)?;
    let price = take(&mut paid.0);
    price.iter().for_each(|(item, &count)| _ = sheet.give(item, count));
    if !price.is_empty() {
        commands.trigger(Happened::to(refund.entity, Happening::Refund));
        commands.trigger(Notify { entity: refund.entity, notice: Notice::Repaid(price) });
    }
    Ok(())
}

//! What items and spells do to a route's durations.

use bevy::prelude::*;
use farstep_shared::game::{catalogue::Catalogue, sheet::Sheet};

use super::item;
use crate::teleport::AdjustRoute;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(adjust);
}

fn adjust(mut adjustment: On<AdjustRoute>, sheets: Query<&Sheet>, catalogue: Res<Catalogue>) {
    let AdjustRoute { entity, request, route, .. } = adjustment.event_mut();
    route.cast = item::cast_of(request, &catalogue).unwrap_or(route.cast);
    if let Some((_, spell)) = catalogue.spell_of(request) {
        route.cast = route.cast.max(spell.cast);
    }
    let mut worn = sheets.get(*entity).into_iter().flat_map(|sheet| sheet.worn(&catalogue));
    if worn.any(|item| item.hastens.contains(&route.id)) {
        (route.cast, route.cooldown) = (route.cast / 2, route.cooldown / 2);
    }
}

//! Names, on the cast bar, where the cast leads.

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, language::tr, routes::WORLD, sheet::Sheet},
    teleport::{Registry, RouteId},
};

use crate::teleport::{CastDestination, LocalTraveller, TeleportClientSystems, TeleportStatus};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, name.in_set(TeleportClientSystems::Present));
}

fn name(
    sheet: Single<&Sheet, With<LocalTraveller>>,
    (status, catalogue, registry): (Res<TeleportStatus>, Res<Catalogue>, Res<Registry>),
    mut destination: ResMut<CastDestination>,
) {
    let Some((route, _)) = status.cast() else { return };
    let name = |point| sheet.name_for(point, &catalogue, &registry);
    destination.set_if_neq(CastDestination(match status.journey() {
        Some(journey) if journey.is_random() => Some(tr!("hud-cast-to-anywhere")),
        Some(journey) if route.id == WORLD => {
            journey.world().map(|world| tr!("hud-cast-to-world", world))
        }
        Some(journey) => Some(name(journey.target())),
        // Home is known before the server answers.
        None if route.id == RouteId::HOME => Some(name(&sheet.home(&catalogue, &registry).0)),
        None => None,
    }));
}

//! What keeps a character from teleporting, whatever the route.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Afflictions, Health},
        protocol::Notice,
        sheet::Sheet,
    },
    teleport::{Interruption, Refusal, Registry, RouteId, Space, TeleportCancelled},
};

use crate::{
    game::play::{abroad::StandIn, notices::Notify},
    teleport::CheckConditions,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(check).add_observer(explain);
}

fn check(
    mut check: On<CheckConditions>,
    characters: Query<(&Health, &Afflictions, &Space, &Transform)>,
    stand_ins: Query<(), With<StandIn>>,
    catalogue: Res<Catalogue>,
) -> Result {
    if stand_ins.contains(check.entity) {
        return Ok(());
    }
    let (health, afflictions, space, transform) = characters.get(check.entity)?;
    let teleblock = Some(afflictions.teleblock).filter(|left| !left.is_zero());
    let zone = catalogue.sealed_zone_at(space, transform.translation);
    let refusals = [
        health.is_dead().then_some(Refusal::Dead),
        afflictions.in_combat().then_some(Refusal::InCombat),
        teleblock.map(Refusal::Teleblocked),
        zone.map(|zone| Refusal::RestrictedZone(zone.name.clone())),
    ];
    check.refusals.extend(refusals.into_iter().flatten());
    Ok(())
}

fn explain(
    cancelled: On<TeleportCancelled>,
    mut commands: Commands,
    sheets: Query<&Sheet>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
) -> Result {
    // The realm tells of a turn-back, in more detail.
    let cause = cancelled.cause.clone().filter(|cause| *cause != Interruption::TurnedBack);
    let (entity, Some(reason)) = (cancelled.entity, cause) else { return Ok(()) };
    let home_has_changed =
        cancelled.route == RouteId::HOME && reason == Interruption::LeadsElsewhere;
    let lost_home = sheets.get(entity)?.home(&catalogue, &registry).1.filter(|_| home_has_changed);
    commands.trigger(Notify { entity, notice: Notice::CastFailed(reason, lost_home) });
    Ok(())
}

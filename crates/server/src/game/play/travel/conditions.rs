//! What keeps a character from teleporting, whatever the route.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Afflictions, Health},
        protocol::Notice,
        routes::WORLD,
        sheet::Sheet,
    },
    teleport::{Interruption, Journey, Refusal, Registry, RouteId, TeleportInterrupted},
};

use crate::{
    game::play::{abroad::StandIn, notices::Notify},
    teleport::{CheckConditions, SecondCheck},
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(SecondCheck::Whole).add_observer(check).add_observer(explain);
}

fn check(
    mut check: On<CheckConditions>,
    characters: Query<(&Health, &Afflictions, &Transform, Option<&Journey>)>,
    stand_ins: Query<(), With<StandIn>>,
    catalogue: Res<Catalogue>,
) -> Result {
    if stand_ins.contains(check.entity) {
        return Ok(());
    }
    let (health, afflictions, transform, journey) = characters.get(check.entity)?;
    // Nothing holds a character in a world that is closing.
    let is_free = journey.is_some_and(|it| it.route().id == WORLD && it.request().is_none());
    let teleblock = Some(afflictions.teleblock).filter(|left| !(is_free || left.is_zero()));
    let zone = catalogue.zone_at(transform.translation).filter(|_| !is_free);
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
    interrupted: On<TeleportInterrupted>,
    mut commands: Commands,
    sheets: Query<&Sheet>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
) -> Result {
    let (entity, reason) = (interrupted.entity, interrupted.reason.clone());
    let home_has_changed =
        interrupted.route == RouteId::HOME && reason == Interruption::LeadsElsewhere;
    let lost_home = sheets.get(entity)?.home(&catalogue, &registry).1.filter(|_| home_has_changed);
    commands.trigger(Notify { entity, notice: Notice::CastFailed(reason, lost_home) });
    Ok(())
}

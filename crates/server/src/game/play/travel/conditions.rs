//! What keeps a character from teleporting, whatever the route.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Afflictions, Health},
        protocol::Notice,
        sheet::Sheet,
    },
    teleport::{Interruption, Refusal, Registry, RouteId, TeleportInterrupted},
};

use crate::{
    game::play::notices::Notify,
    teleport::{CheckConditions, SecondCheck},
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(SecondCheck::Whole).add_observer(check).add_observer(explain);
}

fn check(
    mut check: On<CheckConditions>,
    characters: Query<(&Health, &Afflictions, &Transform)>,
    catalogue: Res<Catalogue>,
) -> Result {
    let (health, afflictions, transform) = characters.get(check.entity)?;
    let zone = catalogue.zone_at(transform.translation);
    let refusals = [
        health.is_dead().then_some(Refusal::Dead),
        afflictions.in_combat().then_some(Refusal::InCombat),
        (!afflictions.teleblock.is_zero()).then_some(Refusal::Teleblocked(afflictions.teleblock)),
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

//! Where the game answers the teleport plugin.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Stacks},
        character::Health,
        net::Afflictions,
        sheet::Sheet,
        world::{Ground, Intent},
    },
    teleport::{Refusal, Registry, RouteId, TeleportRequest, Teleported},
};

use super::combat::{AttackedBy, Attacking, Train};
use crate::teleport::{CheckConditions, ChooseLanding, PayForTeleport, PlanTeleport, Target};

/// How far from its arrival point a character may land, in metres.
pub(super) const LANDING_RADIUS: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan)
        .add_observer(check_conditions)
        .add_observer(pay)
        .add_observer(choose_landing)
        .add_observer(leave_everything_behind);
}

/// What the journey under way has cost, for the log.
#[derive(Component, Default)]
pub(super) struct Paid(pub Stacks);

fn plan(
    mut plan: On<PlanTeleport>,
    sheets: Query<&Sheet>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
) -> Result {
    let sheet = sheets.get(plan.entity)?;
    match &plan.request {
        TeleportRequest::Home => {
            plan.target = Some(Target::Point(sheet.home(&catalogue, &registry)));
        }
        TeleportRequest::Spell(id) => {
            let Some(spell) = catalogue.spells.get(id) else { return Ok(()) };
            plan.target = Some(Target::Destination(spell.destination.clone()));
            plan.requirements.push(spell.level.clone());
            let missing = sheet.shortfall(&spell.runes);
            if !missing.is_empty() {
                plan.refusals.push(Refusal::Cost(catalogue.describe(&missing)));
            }
        }
        _ => (),
    }
    Ok(())
}

fn check_conditions(
    mut check: On<CheckConditions>,
    characters: Query<(&Health, &Afflictions, &Transform)>,
    catalogue: Res<Catalogue>,
) -> Result {
    let (health, afflictions, transform) = characters.get(check.entity)?;
    let zone = catalogue.zone_at(transform.translation);
    check.refusals.extend(
        [
            health.is_dead().then_some(Refusal::Dead),
            afflictions.in_combat().then_some(Refusal::InCombat),
            (!afflictions.teleblock.is_zero())
                .then_some(Refusal::Teleblocked(afflictions.teleblock)),
            zone.map(|zone| Refusal::RestrictedZone(zone.name.clone())),
        ]
        .into_iter()
        .flatten(),
    );
    Ok(())
}

fn pay(
    payment: On<PayForTeleport>,
    mut commands: Commands,
    mut sheets: Query<&mut Sheet>,
    catalogue: Res<Catalogue>,
) -> Result {
    let TeleportRequest::Spell(id) = &payment.request else { return Ok(()) };
    let spell = catalogue.spells.get(id).ok_or("a spell was admitted and then lost")?;
    let mut sheet = sheets.get_mut(payment.entity)?;
    for (rune, &count) in &spell.runes {
        sheet.take(rune, count);
    }
    commands.entity(payment.entity).insert(Paid(spell.runes.clone()));
    commands.trigger(Train { entity: payment.entity, experience: spell.experience });
    Ok(())
}

fn choose_landing(mut choice: On<ChooseLanding>, ground: Res<Ground>) {
    if let Ok(position) = ground.nearest_footing(choice.landing.position, LANDING_RADIUS) {
        choice.landing.position = position;
    }
}

fn leave_everything_behind(
    moved: On<Teleported>,
    mut commands: Commands,
    mut characters: Query<(&mut Intent, &mut Health)>,
) -> Result {
    let (mut intent, mut health) = characters.get_mut(moved.entity)?;
    *intent = Intent::Stand;
    if moved.route == RouteId::RESPAWN {
        health.current = health.full;
    }
    commands.entity(moved.entity).remove::<(Attacking, AttackedBy)>();
    Ok(())
}

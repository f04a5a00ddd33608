use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Stacks},
        sheet::Sheet,
    },
    teleport::{Refusal, TeleportRequest},
};

use crate::{
    game::play::training::Train,
    teleport::{PayForTeleport, PlanTeleport, Target},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan).add_observer(pay);
}

/// What the character's latest spell cost.
#[derive(Component)]
pub struct Paid(pub Stacks);

fn plan(mut plan: On<PlanTeleport>, sheets: Query<&Sheet>, catalogue: Res<Catalogue>) -> Result {
    let TeleportRequest::Spell(id) = &plan.request else { return Ok(()) };
    let Some(spell) = catalogue.spells.get(id) else { return Ok(()) };
    plan.target = Some(Target::Destination(spell.destination.clone()));
    plan.requirements.push(spell.level.clone());
    let missing = sheets.get(plan.entity)?.shortfall(&spell.runes);
    if !missing.is_empty() {
        plan.refusals.push(Refusal::Cost(catalogue.describe(&missing)));
    }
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

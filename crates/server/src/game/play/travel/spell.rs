use bevy::prelude::*;
use farstep_shared::{game::catalogue::Catalogue, teleport::TeleportRequest};

use super::price::Purses;
use crate::{
    game::play::training::Train,
    teleport::{PayForTeleport, PlanTeleport, Target},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan).add_observer(pay);
}

fn plan(mut plan: On<PlanTeleport>, purses: Purses, catalogue: Res<Catalogue>) -> Result {
    let TeleportRequest::Spell(id) = &plan.request else { return Ok(()) };
    let Some(spell) = catalogue.spells.get(id) else { return Ok(()) };
    plan.target = Some(Target::Destination(spell.destination.clone()));
    plan.requirements.push(spell.level.clone());
    purses.check(&mut plan, &spell.runes)
}

fn pay(
    mut payment: On<PayForTeleport>,
    mut commands: Commands,
    mut purses: Purses,
    catalogue: Res<Catalogue>,
) -> Result {
    let TeleportRequest::Spell(id) = &payment.request else { return Ok(()) };
    let spell = catalogue.spells.get(id).ok_or("a spell was admitted and then lost")?;
    purses.take(&mut payment, spell.runes.clone())?;
    if !payment.declined {
        commands.trigger(Train { entity: payment.entity, experience: spell.experience });
    }
    Ok(())
}

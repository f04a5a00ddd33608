use bevy::prelude::*;
use farstep_shared::{game::catalogue::Catalogue, teleport::TeleportRequest};

use super::price;
use crate::{
    game::play::training::Train,
    teleport::{PlanTeleport, Target, TeleportPaid},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan).add_observer(train);
}

fn plan(mut plan: On<PlanTeleport>, catalogue: Res<Catalogue>) {
    let TeleportRequest::Spell(id) = &plan.request else { return };
    let Some(spell) = catalogue.spells.get(id) else { return };
    plan.target = Some(Target::Destination(spell.destination.clone()));
    plan.requirements.push(spell.level.clone());
    plan.price = price::of(&spell.runes, &catalogue);
}

fn train(paid: On<TeleportPaid>, mut commands: Commands, catalogue: Res<Catalogue>) {
    if let TeleportRequest::Spell(id) = &paid.request
        && let Some(spell) = catalogue.spells.get(id)
    {
        commands.trigger(Train { entity: paid.entity, experience: spell.experience });
    }
}

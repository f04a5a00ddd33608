//! The route `spell`, and what holds for a spell whether it is cast alone, for a party or as a gate.

use bevy::prelude::*;
use farstep_shared::{
    game::{casting::cooldown_id, catalogue::Catalogue, character::Body},
    teleport::{Cooldowns, Journey, Refusal, RouteId, Routes, SpellId, TeleportRequest},
};

use super::price;
use crate::{
    game::play::training::Train,
    teleport::{PlanTeleport, Target, TeleportPaid},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan)
        .add_observer(train)
        .add_observer(check_cooldown)
        .add_observer(cool_down)
        .add_observer(show_colour)
        .add_observer(hide_colour);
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

/// The members of a led trip cast nothing, so only its leader waits.
fn check_cooldown(
    mut plan: On<PlanTeleport>,
    casters: Query<&Cooldowns>,
    catalogue: Res<Catalogue>,
) -> Result {
    if let Some((id, _)) = catalogue.spell_of(&plan.request).filter(|_| plan.leader.is_none()) {
        let remaining = casters.get(plan.entity)?.remaining(&cooldown_id(id));
        plan.refusals.extend(
            (!remaining.is_zero())
                .then_some(Refusal::Cooldown { route: RouteId::SPELL, remaining }),
        );
    }
    Ok(())
}

/// With the payment, so that one save holds both.
fn cool_down(
    paid: On<TeleportPaid>,
    mut commands: Commands,
    journeys: Query<&Journey>,
    catalogue: Res<Catalogue>,
) -> Result {
    let (caster, route) = (paid.entity, journeys.get(paid.entity)?.route());
    let is_taken_along = route.id != RouteId::SPELL && route.cast.is_zero();
    if let Some((id, _)) = catalogue.spell_of(&paid.request).filter(|_| !is_taken_along) {
        let id = id.clone();
        commands.queue(move |world: &mut World| start_cooldown(world, caster, &id));
    }
    Ok(())
}

pub(super) fn start_cooldown(world: &mut World, caster: Entity, id: &SpellId) {
    let spell = world.resource::<Catalogue>().spells.get(id).filter(|it| !it.cooldown.is_zero());
    let cooldown = spell.map(|spell| spell.as_cooldown(id, world.resource()));
    if let Some((cooldown, mut cooldowns)) = cooldown.zip(world.get_mut::<Cooldowns>(caster)) {
        cooldowns.start(&cooldown);
    }
}

/// The routes, and each spell that has a cooldown of its own: all that a save's cooldowns may name.
pub fn with_cooldowns(routes: &Routes, catalogue: &Catalogue) -> Routes {
    let mut all = routes.clone();
    for (id, spell) in catalogue.spells.iter().filter(|(_, it)| !it.cooldown.is_zero()) {
        all.insert(spell.as_cooldown(id, routes));
    }
    all
}

fn show_colour(
    insert: On<Insert, Journey>,
    mut travellers: Query<(&Journey, &mut Body)>,
    catalogue: Res<Catalogue>,
) {
    if let Ok((journey, body)) = travellers.get_mut(insert.entity) {
        let colour = journey.request().and_then(|it| catalogue.spell_of(it)?.1.colour);
        body.map_unchanged(|body| &mut body.spell_colour).set_if_neq(colour);
    }
}

fn hide_colour(remove: On<Remove, Journey>, mut bodies: Query<&mut Body>) {
    if let Ok(body) = bodies.get_mut(remove.entity) {
        body.map_unchanged(|body| &mut body.spell_colour).set_if_neq(None);
    }
}

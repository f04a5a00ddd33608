//! The gates that stand on the island, and those that players open. The plugin plans the way through.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Stacks},
        character::{Afflictions, Body, Identity, Opened},
        language::tr,
        name::NameKey,
        routes::LANDING_RADIUS,
        sheet::Sheet,
        world::{Grounds, walk_line},
    },
    teleport::{
        Arrival, Facing, Gate, GateId, GateLifetime, Refusal, Registry, RouteId, Space, SpellId,
        TeleportRequest,
    },
};

use super::{deposit, landing::SETTLING, price, spaces, spell::start_cooldown, zones};
use crate::{
    game::play::{
        account::Account,
        admin_actions::AdminAction,
        happenings::{Happened, Happening},
        step::GameSystems,
        training::Train,
    },
    teleport::{PlanTeleport, TeleportControl},
};

/// How far from its caster a gate opens, in metres.
const AHEAD: f32 = 3.0;
/// How near another gate one may open, in metres.
const APART: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GatesOpened>().add_observer(plan).add_observer(follow_action).add_systems(
        FixedUpdate,
        (raise_standing_gates, follow_destinations)
            .run_if(resource_changed::<Catalogue>)
            .in_set(GameSystems::Connect),
    );
}

/// How long an opened gate stands.
#[derive(Resource)]
pub struct OpenedGateLifetime(pub Duration);

/// A character has paid for a gate.
#[derive(EntityEvent)]
pub struct GateOpened {
    pub entity: Entity,
    pub gate: Gate,
    pub paid: Stacks,
}

/// By name, since a gate outlasts its caster's logout. `None` once the caster has been deleted.
#[derive(Component)]
struct OpenedBy(Option<NameKey>);

#[derive(Resource, Default)]
struct GatesOpened(u64);

fn in_the_world(gate: Gate, opened: Option<Opened>) -> impl Bundle {
    let body = Body { position: gate.at.position, facing: gate.at.facing, ..default() };
    (
        Identity::Gate(gate.clone().into(), opened),
        body,
        Transform::from(gate.at),
        gate.space.clone(),
        gate,
    )
}

fn raise_standing_gates(
    mut commands: Commands,
    catalogue: Res<Catalogue>,
    standing: Query<(Entity, &Gate), Without<OpenedBy>>,
) {
    let mut missing = catalogue.gates.clone();
    for (entity, gate) in standing {
        if missing.get(&gate.id) == Some(gate) {
            missing.remove(&gate.id);
        } else {
            commands.entity(entity).despawn();
        }
    }
    missing.into_values().for_each(|gate| _ = commands.spawn(in_the_world(gate, None)));
}

/// New content may rename the destination of an opened gate, or remove it.
fn follow_destinations(
    mut commands: Commands,
    (catalogue, registry, grounds): (Res<Catalogue>, Res<Registry>, Res<Grounds>),
    gates: Query<(Entity, &Identity, &GateLifetime, &OpenedBy)>,
) {
    for (entity, identity, &lifetime, by) in gates {
        let Identity::Gate(gate, opened) = identity else { continue };
        let stands = bears(&grounds, gate);
        if stands && registry.destination(&gate.destination).is_some() {
            continue;
        }
        // Clients are told what a gate is only as it enters their sight.
        commands.entity(entity).despawn();
        let mut gate = Gate::clone(gate);
        gate.destination = catalogue.former.destinations.today(gate.destination);
        if stands && registry.destination(&gate.destination).is_some() {
            commands.spawn((in_the_world(gate, *opened), lifetime, OpenedBy(by.0.clone())));
        } else {
            commands.queue(move |world: &mut World| deposit::refund(world, &gate.id));
        }
    }
}

/// Whether an opened gate is still on the ground, with room to come up to it.
fn bears(grounds: &Grounds, gate: &Gate) -> bool {
    let (ground, foot) = (grounds.get(&gate.space), gate.at.position);
    let ground = ground.filter(|it| it.nearest_footing(foot, LANDING_RADIUS).is_ok());
    ground.and_then(|it| it.surface(foot)).is_some_and(|it| (it.height - foot.y).abs() <= SETTLING)
}

/// The plugin knows how near a traveller is, but nothing of walls.
fn plan(
    mut plan: On<PlanTeleport>,
    gates: Query<&Gate>,
    travellers: Query<(&Space, &Transform)>,
    (grounds, catalogue): (Res<Grounds>, Res<Catalogue>),
) -> Result {
    let TeleportRequest::Gate(id) = &plan.request.clone() else { return Ok(()) };
    plan.price = price::of(catalogue.toll(id), &catalogue);
    let (space, &Transform { translation: here, .. }) = travellers.get(plan.entity)?;
    let refusal = match gates.iter().find(|gate| gate.id == *id) {
        None => Refusal::NoSuch(tr!("server-no-such-gate")),
        Some(gate) if !gate.space.covers(space) || gate.distance(here) > Gate::REACH => {
            return Ok(());
        }
        Some(gate) if !gate.reaches(here) => Refusal::BehindGate(gate.name.clone()),
        Some(gate) if grounds.of(space).is_walled_off(here, gate.at.position) => {
            Refusal::OutOfRange(gate.name.clone())
        }
        Some(_) => return Ok(()),
    };
    plan.refusals.push(refusal);
    Ok(())
}

fn follow_action(action: On<AdminAction>, gates: Query<&mut OpenedBy>) {
    for mut by in gates.into_iter().filter(|by| by.0.as_ref().is_some_and(|it| action.vacates(it)))
    {
        by.0 = if let AdminAction::Rename { new, .. } = &*action { Some(new.key()) } else { None };
    }
}

/// `is_current` is false for an order that a teleport has overtaken.
pub fn open(world: &mut World, caster: Entity, spell: SpellId, is_current: bool) {
    match judge(world, caster, &spell, is_current) {
        Ok(at) => pay_and_open(world, caster, &spell, at),
        Err(refusal) => world.refuse_teleport(caster, RouteId::GATE, refusal),
    }
}

/// Whatever refuses the spell refuses its gate, and so do a few things more.
fn judge(
    world: &mut World,
    caster: Entity,
    id: &SpellId,
    is_current: bool,
) -> Result<Arrival, Refusal> {
    let as_a_spell = world.dry_run_teleport(caster, TeleportRequest::Spell(id.clone())).err();
    let (mut open_gates, mut gates) = (world.query::<&OpenedBy>(), world.query::<&Gate>());
    let (account, sheet, afflictions, space, at) =
        world.entity(caster).components::<(&Account, &Sheet, &Afflictions, &Space, &Transform)>();
    let (catalogue, name) = (world.resource::<Catalogue>(), account.name.key());
    let missing = catalogue
        .spells
        .get(id)
        .map(|spell| sheet.shortfall(&spell.gate_runes()))
        .unwrap_or_default();
    let foot = walk_line(
        world.resource::<Grounds>().of(space),
        at.translation,
        (at.translation + at.forward() * AHEAD).xz(),
    );
    // Nobody could enter one in a zone.
    let zone = foot.and_then(|foot| catalogue.sealed_zone_at(space, foot));
    let is_near = |gate: &&Gate| {
        gate.space.covers(space) && foot.is_some_and(|foot| gate.distance(foot) < APART)
    };
    let neighbour = gates.iter(world).filter(is_near).min_by_key(|gate| &gate.id);
    let beyond = catalogue
        .spells
        .get(id)
        .and_then(|it| world.resource::<Registry>().destination(&it.destination));
    let barred = beyond.and_then(|to| {
        let from = (space, foot.unwrap_or(at.translation));
        spaces::barrier(catalogue, &RouteId::GATE, space, &to.space)
            .or_else(|| zones::barrier_to(catalogue, &RouteId::GATE, from, to))
    });
    // A deposit stands for a gate in any world.
    let has_one = sheet.gate_deposit.is_some()
        || open_gates.iter(world).any(|by| by.0.as_ref() == Some(&name));

    let refusals = [
        as_a_spell.filter(|refusal| !matches!(refusal, Refusal::Cost(_))),
        barred,
        (!is_current).then_some(Refusal::Busy),
        has_one.then_some(Refusal::GateStillOpen),
        afflictions.in_combat().then_some(Refusal::InCombat),
        (!missing.is_empty()).then(|| Refusal::Cost(catalogue.describe(&missing))),
        (foot.is_none() || zone.is_some()).then_some(Refusal::NoRoomForGate),
        neighbour.map(|gate| Refusal::NearAnotherGate(gate.name.clone())),
    ];
    let position =
        refusals.into_iter().flatten().min().map_or(foot.ok_or(Refusal::NoRoomForGate), Err)?;
    Ok(Arrival { position, facing: Facing::towards(at.back().xz()) })
}

fn pay_and_open(world: &mut World, caster: Entity, spell: &SpellId, at: Arrival) {
    start_cooldown(world, caster, spell);
    let spell = world.resource::<Catalogue>().spells[spell].clone();
    let paid = spell.gate_runes();
    if let Some(mut sheet) = world.get_mut::<Sheet>(caster) {
        sheet.pay(&paid);
    }
    world.trigger(Happened::to(caster, Happening::Gate { destination: spell.destination.clone() }));
    world.trigger(Train { entity: caster, experience: spell.experience });

    let mut count = world.resource_mut::<GatesOpened>();
    count.0 += 1;
    // No file's name has a slash, so this is no standing gate's id.
    let id = GateId::from(format!("opened/{}", count.0));
    let place = world
        .resource::<Registry>()
        .destination(&spell.destination)
        .map_or(&spell.name, |it| &it.name);
    let gate = Gate::new(id, tr!("server-gate-to", name = place), at, spell.destination)
        .in_space(Space::of(world, caster).clone());
    let opened = Opened {
        at: world.resource::<Time<Fixed>>().elapsed(),
        lifetime: world.resource::<OpenedGateLifetime>().0,
    };
    let by = OpenedBy(Some(Account::of(world, caster).name.key()));
    deposit::take(world, caster, gate.id.clone(), paid.clone());
    world.spawn((in_the_world(gate.clone(), Some(opened)), GateLifetime::new(opened.lifetime), by));
    world.trigger(GateOpened { entity: caster, gate, paid });
}

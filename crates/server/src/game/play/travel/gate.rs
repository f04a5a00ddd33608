//! The gates that stand on the island, and those that players open. The plugin plans the way through.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Stacks},
        character::{Afflictions, Body, Identity, Opened},
        name::NameKey,
        sheet::Sheet,
        world::{Ground, walk_line},
    },
    teleport::{
        Arrival, Facing, Gate, GateId, GateLifetime, Refusal, Registry, RouteId, SpellId,
        TeleportRequest,
    },
};

use crate::{
    game::play::{account::Account, step::GameSystems, training::Train},
    teleport::TeleportWorldExt,
};

/// How far from its caster a gate opens, in metres.
const AHEAD: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GatesOpened>().add_systems(
        FixedUpdate,
        raise_standing_gates.run_if(resource_changed::<Catalogue>).in_set(GameSystems::Connect),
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

/// By name, since a gate outlasts its caster's logout.
#[derive(Component)]
struct OpenedBy(NameKey);

#[derive(Resource, Default)]
struct GatesOpened(u64);

fn in_the_world(gate: Gate, opened: Option<Opened>) -> impl Bundle {
    let body = Body { position: gate.at.position, facing: gate.at.facing, ..default() };
    (Identity::Gate(gate.clone().into(), opened), body, Transform::from(gate.at), gate)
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
    let mut open_gates = world.query::<&OpenedBy>();
    let (account, sheet, afflictions, at) =
        world.entity(caster).components::<(&Account, &Sheet, &Afflictions, &Transform)>();
    let (catalogue, name) = (world.resource::<Catalogue>(), account.name.key());
    let missing = catalogue
        .spells
        .get(id)
        .map(|spell| sheet.shortfall(&spell.gate_runes()))
        .unwrap_or_default();
    let foot = walk_line(
        world.resource::<Ground>(),
        at.translation,
        (at.translation + at.forward() * AHEAD).xz(),
    );
    // Nobody could enter one in a zone.
    let foot = foot.filter(|&foot| catalogue.zone_at(foot).is_none());

    let refusals = [
        as_a_spell.filter(|refusal| !matches!(refusal, Refusal::Cost(_))),
        (!is_current || open_gates.iter(world).any(|by| by.0 == name)).then_some(Refusal::Busy),
        afflictions.in_combat().then_some(Refusal::InCombat),
        (!missing.is_empty()).then(|| Refusal::Cost(catalogue.describe(&missing))),
    ];
    let position = refusals.into_iter().flatten().min().map_or(foot.ok_or(Refusal::NoRoom), Err)?;
    Ok(Arrival { position, facing: Facing::towards(at.back().xz()) })
}

fn pay_and_open(world: &mut World, caster: Entity, spell: &SpellId, at: Arrival) {
    let spell = world.resource::<Catalogue>().spells[spell].clone();
    let paid = spell.gate_runes();
    if let Some(mut sheet) = world.get_mut::<Sheet>(caster) {
        sheet.pay(&paid);
    }
    world.trigger(Train { entity: caster, experience: spell.experience });

    let mut count = world.resource_mut::<GatesOpened>();
    count.0 += 1;
    // No file's name has a slash, so this is no standing gate's id.
    let id = GateId::from(format!("opened/{}", count.0));
    let place = world
        .resource::<Registry>()
        .destination(&spell.destination)
        .map_or(&spell.name, |it| &it.name);
    let gate = Gate::new(id, format!("Gate to {place}"), at, spell.destination);
    let opened = Opened {
        at: world.resource::<Time<Fixed>>().elapsed(),
        lifetime: world.resource::<OpenedGateLifetime>().0,
    };
    let by = OpenedBy(world.entity(caster).components::<&Account>().name.key());
    world.spawn((in_the_world(gate.clone(), Some(opened)), GateLifetime::new(opened.lifetime), by));
    world.trigger(GateOpened { entity: caster, gate, paid });
}

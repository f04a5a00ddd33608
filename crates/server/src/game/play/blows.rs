//! The blows that monsters show on the ground first.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        blows::{Aim, WarnedBlow, Warning},
        catalogue::{Catalogue, Monster},
        character::{Afflictions, Body, Health, Identity, Swing},
        fighting::Attack,
        protocol::Notice,
        world::{Grounds, walk_towards},
    },
    teleport::{Facing, Journey, Phase, Registry, RouteId, Space},
};

use super::{
    activity::Attacking,
    combat::{self, Blow, CombatDuration, Teleblock},
    copies::entry,
    nearby::{Kind, Nearby},
    notices::Notify,
    step::GameSystems,
};
use crate::teleport::TeleportControl;

/// From the start of a fight to its first warning.
const OPENING: Duration = Duration::from_millis(1500);
/// A monster that has banished its foe does not heal for this long, which is time enough to come back.
const VIGIL: Duration = Duration::from_secs(45);
/// More than the index of who is near can be out of date by, in metres.
const MARGIN: f32 = 4.0;
const BESIDE: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|gone: On<Remove, Warning>, mut bodies: Query<&mut Body>| {
        bodies.get_mut(gone.entity).into_iter().for_each(|mut body| body.warning = None);
    })
    .add_systems(FixedUpdate, (land, warn).chain().in_set(GameSystems::Think));
}

/// On a monster that has such blows.
#[derive(Component)]
pub struct Rhythm {
    /// The turn of the next blow.
    next: usize,
    /// Until the next warning or, during one, until its blow. It runs only in a fight.
    wait: Duration,
}

impl Default for Rhythm {
    fn default() -> Self {
        Self { next: 0, wait: OPENING }
    }
}

fn kind_of<'a>(identity: &Identity, catalogue: &'a Catalogue) -> Option<&'a Monster> {
    let Identity::Monster(kind, _) = identity else { return None };
    catalogue.monsters.get(kind)
}

fn warn(
    mut commands: Commands,
    monsters: Query<(Entity, &Identity, &Attacking, &mut Rhythm, &mut Body), Without<Warning>>,
    mut places: Query<&mut Transform>,
    (time, catalogue): (Res<Time>, Res<Catalogue>),
) -> Result {
    for (entity, identity, &Attacking(foe), mut rhythm, mut body) in monsters {
        rhythm.wait = rhythm.wait.saturating_sub(time.delta());
        if !rhythm.wait.is_zero() {
            continue;
        }
        let blows = kind_of(identity, &catalogue).map_or(&[][..], |kind| &kind.blows);
        let [mut own, foe] = places.get_many_mut([entity, foe])?;
        // One that is out of reach gives up its turn, so that keeping away does not stop them all.
        let mut turns = (rhythm.next..).take(blows.len()).map(|turn| turn % blows.len());
        let distance = own.translation.distance(foe.translation);
        let Some(turn) = turns.find(|&turn| distance <= blows[turn].reach()) else { continue };
        let centre = match blows[turn].aim {
            Aim::Foe => foe.translation,
            Aim::Around => own.translation,
        };
        own.rotation = Facing::towards((foe.translation - own.translation).xz()).rotation();
        *rhythm = Rhythm { next: turn + 1, wait: blows[turn].warning };
        let warning = Warning { blow: turn as u8, centre };
        body.warning = Some(warning);
        commands.entity(entity).insert(warning);
    }
    Ok(())
}

fn land(
    mut commands: Commands,
    monsters: Query<(
        (Entity, &Identity, &Space, &Health, Option<&Attacking>),
        (&Warning, &mut Rhythm, &mut Transform, &mut Swing, &mut Afflictions),
    )>,
    players: Query<(&Transform, &Health, &Afflictions, Option<&Journey>), Without<Warning>>,
    (time, catalogue, grounds): (Res<Time>, Res<Catalogue>, Res<Grounds>),
    (nearby, combat): (Res<Nearby>, Res<CombatDuration>),
) {
    for (
        (entity, identity, space, health, attacking),
        (warning, mut rhythm, mut at, mut swing, mut own),
    ) in monsters
    {
        rhythm.wait = rhythm.wait.saturating_sub(time.delta());
        if !(rhythm.wait.is_zero() || health.is_dead()) {
            continue;
        }
        commands.entity(entity).remove::<Warning>();
        let Some(kind) = kind_of(identity, &catalogue).filter(|_| !health.is_dead()) else {
            continue;
        };
        let Some(blow) = kind.blows.get(usize::from(warning.blow)) else { continue };
        rhythm.wait = kind.pause;
        own.combat = own.combat.max(combat.0);
        swing.strike(Attack::Plain, at.translation.distance(warning.centre));
        if blow.blinks {
            // Beside its foe, and not on top of them.
            let short = warning.centre.xz().move_towards(at.translation.xz(), BESIDE);
            at.translation = walk_towards(grounds.of(space), warning.centre, short);
        }
        // A passer-by is safe from another's fight.
        let is_hit = |&player: &Entity| {
            players.get(player).is_ok_and(|(feet, health, afflictions, journey)| {
                (afflictions.in_combat() || attacking.is_some_and(|it| it.0 == player))
                    && warning.covers(blow, feet.translation)
                    && !grounds.of(space).is_parted(warning.centre, feet.translation)
                    && !(health.is_dead() || combat::is_protected(journey))
            })
        };
        let near = nearby.within(Kind::Player, space, warning.centre.xz(), blow.radius + MARGIN);
        for victim in near.map(|(player, _)| player).filter(is_hit) {
            let (blow, name) = (blow.clone(), kind.name.clone());
            commands.queue(move |world: &mut World| hit(world, (entity, name), victim, blow));
        }
    }
}

fn hit(world: &mut World, (monster, name): (Entity, String), entity: Entity, blow: WarnedBlow) {
    combat::strike_back(world.entity_mut(entity), monster);
    world.trigger(Blow { entity, damage: blow.damage });
    world.flush();
    let cell = blow.banish.and_then(|id| world.resource::<Registry>().destination(&id));
    // One who has paid for a flight is on the way out already.
    let is_in_flight =
        world.get::<Journey>(entity).is_some_and(|it| it.phase() == Phase::Departing);
    if let Some(mut cell) = cell.map(|it| it.location()).filter(|_| !is_in_flight) {
        cell.space = entry::open_own(world, entity, cell.space);
        if world.force_teleport(entity, &RouteId::FORCED, cell).is_ok() {
            // The fight is over for the banished, so that a summons can reach them.
            if let Some(mut afflictions) = world.get_mut::<Afflictions>(entity) {
                afflictions.combat = Duration::ZERO;
            }
            if let Some(mut afflictions) = world.get_mut::<Afflictions>(monster) {
                afflictions.combat = VIGIL;
            }
            world.trigger(Teleblock { entity, duration: blow.teleblock });
            world.trigger(Notify { entity, notice: Notice::Banished(name) });
        }
    } else if world.get::<Afflictions>(entity).is_some_and(|it| it.teleblock < blow.teleblock) {
        world.trigger(Teleblock { entity, duration: blow.teleblock });
    }
}

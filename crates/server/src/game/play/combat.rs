//! Blows, teleblocks, healing and death, for players and monsters alike.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        STEP,
        blows::Warning,
        catalogue::Catalogue,
        character::{Afflictions, Health, Swing},
        fighting::{Attack, LEAST_HEALTH},
        protocol::Notice,
        sheet::Sheet,
        skills::Experience,
        world::{Grounds, Intent},
    },
    teleport::{Facing, Journey, Phase, Space, TICK},
};

use super::{
    activity::{Attacking, Tactic, disengage, halt},
    dice::Dice,
    notices::Notify,
    sharing::{self, Earned, StruckBy},
    step::{GameSystems, every},
};
use crate::teleport::{Owner, TeleportSystems};

const ATTACK_INTERVAL: Duration = TICK.saturating_mul(3);
/// A fight ends when its two sides are farther apart than this.
const OUT_OF_SIGHT: f32 = 45.0;
const EXPERIENCE_PER_DAMAGE: u32 = 4;
/// A thirtieth of full health returns this often, out of combat.
const HEALING_INTERVAL: Duration = TICK.saturating_mul(2);
const TELEBLOCK_CHANCE: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(sharing::share_experience);
    app.add_observer(take_blow).add_observer(take_teleblock).add_systems(
        FixedUpdate,
        (recover.in_set(TeleportSystems::Tick), attack.in_set(GameSystems::Fight)),
    );
}

#[derive(Component, Default)]
pub struct Fighter {
    until_next_blow: Duration,
}

/// How long a character stays in combat after the last blow.
#[derive(Resource, Clone, Copy)]
pub struct CombatDuration(pub Duration);

/// What a monster attacks with.
#[derive(Component)]
pub struct NaturalWeapon {
    /// Its hardest plain blow; zero if it has none.
    pub damage: u16,
    /// In metres.
    pub reach: f32,
    /// The teleblock that it casts; zero for none.
    pub teleblock: Duration,
}

/// Harm that has got past every protection. It starts combat.
#[derive(EntityEvent)]
pub struct Blow {
    pub entity: Entity,
    pub damage: u16,
}

#[derive(EntityEvent)]
pub struct Teleblock {
    pub entity: Entity,
    pub duration: Duration,
}

#[derive(EntityEvent)]
pub struct Died(pub Entity);

/// A character's teleblock has been set or lifted.
#[derive(EntityEvent)]
pub struct TeleblockChanged(pub Entity);

/// From the move until its player can see, a character cannot be harmed.
pub fn is_protected(journey: Option<&Journey>) -> bool {
    journey.is_some_and(|journey| journey.phase() == Phase::Arriving)
}

fn recover(time: Res<Time<Fixed>>, fighters: Query<(&mut Fighter, &mut Afflictions, &mut Health)>) {
    let heals = every(&time, HEALING_INTERVAL.div_duration_f32(STEP).round() as u32);
    for (mut fighter, mut afflictions, mut health) in fighters {
        fighter.until_next_blow = fighter.until_next_blow.saturating_sub(time.delta());
        // Clients count down by themselves, so time passing is not a change to tell them of.
        afflictions.bypass_change_detection().tick(time.delta());
        if heals && !afflictions.in_combat() && (1..health.full).contains(&health.current) {
            health.current =
                (health.current + (health.full / LEAST_HEALTH).max(1)).min(health.full);
        }
    }
}

fn attack(
    mut commands: Commands,
    attackers: Query<(
        Entity,
        &Attacking,
        (&mut Fighter, &mut Intent, &mut Swing),
        (Option<&Sheet>, Option<&Tactic>, Option<&NaturalWeapon>),
    )>,
    mut bodies: Query<(&mut Transform, &Health, &mut Afflictions, Option<&Journey>, &Space)>,
    warnings: Query<(), With<Warning>>,
    combat: Res<CombatDuration>,
    (catalogue, grounds): (Res<Catalogue>, Res<Grounds>),
    mut dice: ResMut<Dice>,
) {
    for (
        entity,
        &Attacking(target),
        (mut fighter, mut intent, mut swing),
        (sheet, tactic, monster),
    ) in attackers
    {
        let Ok(
            [
                (mut transform, health, mut afflictions, _, space),
                (there, target_health, _, journey, far_space),
            ],
        ) = bodies.get_many_mut([entity, target])
        else {
            continue;
        };
        let is_ready = tactic == Some(&Tactic::Fireball) && afflictions.fireball.is_zero();
        let attack = if is_ready { Attack::Fireball } else { Attack::Plain };
        let reach = monster.map_or(attack.reach(), |weapon| weapon.reach);
        let limit = if tactic == Some(&Tactic::StandGround) { reach } else { OUT_OF_SIGHT };
        let offset = there.translation - transform.translation;
        if health.is_dead()
            || target_health.is_dead()
            || is_protected(journey)
            || offset.length() > limit
            || space != far_space
            || grounds.of(space).is_parted(transform.translation, there.translation)
        {
            commands.entity(entity).queue(halt);
            continue;
        }
        // A monster stands while it warns, and no chase takes a player back into what they have just dodged.
        let chase = Intent::approach(transform.translation, there.translation, reach);
        let is_in_reach = chase == Intent::Stand;
        let is_warning = warnings.contains(entity);
        *intent = if is_warning || warnings.contains(target) { Intent::Stand } else { chase };
        let is_unarmed = monster.is_some_and(|weapon| weapon.damage == 0);
        if !is_in_reach || is_warning || is_unarmed || !fighter.until_next_blow.is_zero() {
            continue;
        }

        fighter.until_next_blow = ATTACK_INTERVAL;
        afflictions.combat = combat.0;
        transform.rotation = Facing::towards(offset.xz()).rotation();
        swing.strike(attack, offset.length());
        if attack == Attack::Fireball {
            afflictions.fireball = Attack::FIREBALL_COOLDOWN;
            commands.entity(entity).remove::<Tactic>();
        }
        if let Some(monster) = monster {
            commands
                .entity(target)
                .queue(move |victim: EntityWorldMut| strike_back(victim, entity));
            commands.trigger(Blow { entity: target, damage: dice.u16(1..=monster.damage) });
            if !monster.teleblock.is_zero() && dice.f32() < TELEBLOCK_CHANCE {
                commands.trigger(Teleblock { entity: target, duration: monster.teleblock });
            }
        } else if let Some(sheet) = sheet {
            let damage =
                dice.u16(attack.damage(sheet.magic(&catalogue))).min(target_health.current);
            commands.entity(target).insert_if_new(Attacking(entity)).insert(StruckBy(entity));
            commands.trigger(Blow { entity: target, damage });
            commands.trigger(Earned {
                entity: target,
                experience: Experience(u32::from(damage) * EXPERIENCE_PER_DAMAGE),
            });
        }
    }
}

/// Only for a player who is doing nothing else, so that it never spoils an escape.
pub(super) fn strike_back(mut victim: EntityWorldMut, attacker: Entity) {
    let is_busy = victim.contains::<Attacking>() || victim.contains::<Journey>();
    if victim.contains::<Owner>() && victim.get() == Some(&Intent::Stand) && !is_busy {
        victim.insert((Attacking(attacker), Tactic::StandGround));
    }
}

fn take_blow(
    blow: On<Blow>,
    mut commands: Commands,
    mut victims: Query<(&mut Health, &mut Afflictions)>,
    combat: Res<CombatDuration>,
) -> Result {
    let (mut health, mut afflictions) = victims.get_mut(blow.entity)?;
    if health.is_dead() {
        return Ok(());
    }
    health.current = health.current.saturating_sub(blow.damage);
    afflictions.combat = combat.0;
    if health.is_dead() {
        *afflictions = Afflictions::default();
        commands.entity(blow.entity).queue(disengage);
        commands.trigger(Died(blow.entity));
    }
    Ok(())
}

fn take_teleblock(
    block: On<Teleblock>,
    mut commands: Commands,
    mut victims: Query<(&Health, &mut Afflictions)>,
) -> Result {
    let (health, mut afflictions) = victims.get_mut(block.entity)?;
    if !health.is_dead() {
        if afflictions.teleblock.is_zero() && !block.duration.is_zero() {
            commands.trigger(Notify {
                entity: block.entity,
                notice: Notice::Teleblocked(block.duration),
            });
        }
        afflictions.teleblock = block.duration;
        commands.trigger(TeleblockChanged(block.entity));
    }
    Ok(())
}

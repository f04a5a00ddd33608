//! Blows, teleblocks, healing and death, for players and monsters alike.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        STEP,
        catalogue::Catalogue,
        character::{ATTACK_REACH, Health, Swing},
        net::{Afflictions, Notice},
        sheet::Sheet,
        skills::{Experience, MAGIC},
        world::Intent,
    },
    teleport::{Facing, Journey, Phase, RouteId, TICK},
};

use super::{
    Dice, GameSystems, every, monsters::Monster, publish::Notify, saving::SaveNow,
    settings::Settings,
};
use crate::teleport::TeleportControl;

const ATTACK_INTERVAL: Duration = TICK.saturating_mul(3);
const MONSTER_REACH: f32 = 1.9;
/// A fight ends when its two sides are farther apart than this.
const OUT_OF_SIGHT: f32 = 45.0;
const EXPERIENCE_PER_DAMAGE: u32 = 5;
/// One point of health returns this often, out of combat.
const HEALING_INTERVAL: Duration = TICK.saturating_mul(2);
const TELEBLOCK_CHANCE: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_blow)
        .add_observer(take_teleblock)
        .add_observer(respawn)
        .add_observer(train)
        .add_systems(
            FixedUpdate,
            (
                recover.in_set(crate::teleport::TeleportSystems::Tick),
                attack.in_set(GameSystems::Fight),
            ),
        );
}

#[derive(Component, Default)]
pub(super) struct Fighter {
    until_next_blow: Duration,
}

#[derive(Component)]
#[relationship(relationship_target = AttackedBy)]
pub(super) struct Attacking(pub Entity);

/// Removing it makes every attacker lose its target.
#[derive(Component)]
#[relationship_target(relationship = Attacking)]
pub(super) struct AttackedBy(Vec<Entity>);

/// Harm that has got past every protection. It starts combat.
#[derive(EntityEvent)]
pub(super) struct Blow {
    pub entity: Entity,
    pub damage: u16,
}

#[derive(EntityEvent)]
pub(super) struct Teleblock {
    pub entity: Entity,
    pub duration: Duration,
}

#[derive(EntityEvent)]
pub(super) struct Died(pub Entity);

/// Gives Magic experience.
#[derive(EntityEvent)]
pub(super) struct Train {
    pub entity: Entity,
    pub experience: Experience,
}

/// From the move until its player can see, a character cannot be harmed.
pub(super) fn is_protected(journey: Option<&Journey>) -> bool {
    journey.is_some_and(|journey| journey.phase() == Phase::Arriving)
}

fn recover(time: Res<Time<Fixed>>, fighters: Query<(&mut Fighter, &mut Afflictions, &mut Health)>) {
    let heals = every(&time, HEALING_INTERVAL.div_duration_f32(STEP).round() as u32);
    for (mut fighter, mut afflictions, mut health) in fighters {
        fighter.until_next_blow = fighter.until_next_blow.saturating_sub(time.delta());
        // Clients count down by themselves, so time passing is not a change to tell them of.
        afflictions.bypass_change_detection().tick(time.delta());
        if heals && !afflictions.in_combat() && (1..health.full).contains(&health.current) {
            health.current += 1;
        }
    }
}

fn attack(
    mut commands: Commands,
    attackers: Query<(
        Entity,
        &Attacking,
        &mut Fighter,
        &mut Intent,
        &mut Swing,
        Option<&Sheet>,
        Option<&Monster>,
    )>,
    mut bodies: Query<(&mut Transform, &Health, &mut Afflictions, Option<&Journey>)>,
    settings: Res<Settings>,
    mut dice: ResMut<Dice>,
) {
    for (entity, &Attacking(target), mut fighter, mut intent, mut swing, sheet, monster) in
        attackers
    {
        let Ok([(mut transform, health, mut afflictions, _), (there, target_health, _, journey)]) =
            bodies.get_many_mut([entity, target])
        else {
            continue;
        };
        let offset = there.translation - transform.translation;
        if health.is_dead()
            || target_health.is_dead()
            || is_protected(journey)
            || offset.length() > OUT_OF_SIGHT
        {
            *intent = Intent::Stand;
            commands.entity(entity).remove::<Attacking>();
            continue;
        }
        let reach = if monster.is_some() { MONSTER_REACH } else { ATTACK_REACH };
        *intent = Intent::approach(transform.translation, there.translation, reach);
        if *intent != Intent::Stand || !fighter.until_next_blow.is_zero() {
            continue;
        }

        fighter.until_next_blow = ATTACK_INTERVAL;
        afflictions.combat = settings.combat_duration;
        transform.rotation = Facing::towards(offset.xz()).rotation();
        swing.strike(offset.length());
        if let Some(monster) = monster {
            commands.trigger(Blow { entity: target, damage: dice.u16(1..=monster.damage) });
            if !monster.teleblock.is_zero() && dice.f32() < TELEBLOCK_CHANCE {
                commands.trigger(Teleblock { entity: target, duration: monster.teleblock });
            }
        } else if let Some(sheet) = sheet {
            let hardest = 3 + sheet.level(MAGIC.as_str()).0 as u16 / 16;
            let damage = dice.u16(hardest - 1..=hardest + 1).min(target_health.current);
            commands.entity(target).insert_if_new(Attacking(entity));
            commands.trigger(Blow { entity: target, damage });
            commands.trigger(Train {
                entity,
                experience: Experience(u32::from(damage) * EXPERIENCE_PER_DAMAGE),
            });
        }
    }
}

fn take_blow(
    blow: On<Blow>,
    mut commands: Commands,
    mut victims: Query<(&mut Health, &mut Afflictions)>,
    settings: Res<Settings>,
) -> Result {
    let (mut health, mut afflictions) = victims.get_mut(blow.entity)?;
    if health.is_dead() {
        return Ok(());
    }
    health.current = health.current.saturating_sub(blow.damage);
    afflictions.combat = settings.combat_duration;
    if health.is_dead() {
        *afflictions = Afflictions::default();
        commands.entity(blow.entity).remove::<(Attacking, AttackedBy)>().insert(Intent::Stand);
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
        commands.trigger(SaveNow(block.entity));
    }
    Ok(())
}

fn respawn(
    died: On<Died>,
    mut commands: Commands,
    players: Query<(), With<Sheet>>,
    catalogue: Res<Catalogue>,
) {
    let (entity, shrine) = (died.0, catalogue.origins.respawn);
    if players.contains(entity) {
        commands.trigger(Notify { entity, notice: Notice::Died });
        commands.queue(move |world: &mut World| {
            world.force_teleport(entity, &RouteId::RESPAWN, shrine)
        });
    }
}

fn train(train: On<Train>, mut commands: Commands, mut sheets: Query<&mut Sheet>) -> Result {
    if let Some(level) = sheets.get_mut(train.entity)?.train(&MAGIC, train.experience) {
        commands
            .trigger(Notify { entity: train.entity, notice: Notice::LevelReached(MAGIC, level) });
    }
    Ok(())
}

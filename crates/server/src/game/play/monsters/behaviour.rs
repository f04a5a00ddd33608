//! How a monster roams, picks a fight and gives it up.

use std::{f32::consts::TAU, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        blows::Warning,
        catalogue::{Camp, Catalogue},
        character::{Afflictions, Health},
        reach::nearest_in_reach,
        sheet::Sheet,
        skills,
        world::{Grounds, Intent},
    },
    teleport::{Journey, Space},
};

use crate::game::play::{
    activity::{AttackedBy, Attacking},
    combat,
    dice::Dice,
    movement::Speed,
    nearby::{Kind, Nearby},
};

pub(super) const STROLLING: Speed = Speed(1.4);
/// Slower than a player, so that running away works.
const CHASING: Speed = Speed(4.6);
/// A monster gives up a chase this far from its camp.
const LEASH: f32 = 32.0;

#[derive(Component)]
#[require(Audience)]
pub struct Monster {
    /// As [`Monster::respects`](farstep_shared::game::catalogue::Monster::respects).
    pub(super) respects: Option<skills::Level>,
    pub(super) camp: Vec3,
    /// How far from the camp it wanders, in metres.
    pub(super) roaming: f32,
    /// As [`Post::number`](crate::game::play::parties::Post::number).
    pub(super) number: usize,
}

/// Until when a monster counts as shown to some client. With nobody to see it, an idle one is left
/// still.
#[derive(Component, Default)]
pub struct Audience(pub Duration);

pub(super) fn think(
    mut commands: Commands,
    time: Res<Time>,
    (catalogue, grounds): (Res<Catalogue>, Res<Grounds>),
    monsters: Query<
        (
            Entity,
            &Monster,
            &mut Speed,
            (&Space, &Transform),
            &mut Intent,
            &mut Health,
            &Audience,
            Option<&Attacking>,
        ),
        Without<Warning>,
    >,
    nearby: Res<Nearby>,
    players: Query<
        (&Transform, &Health, &Afflictions, &Sheet, Option<&Journey>, Option<&AttackedBy>),
        Without<Monster>,
    >,
    mut dice: ResMut<Dice>,
) {
    let mut picked = Vec::new();
    for (
        entity,
        monster,
        mut speed,
        (space, transform),
        mut intent,
        mut health,
        audience,
        attacking,
    ) in monsters
    {
        if health.is_dead() || (attacking.is_none() && audience.0 <= time.elapsed()) {
            continue;
        }
        let (here, camp) = (transform.translation, monster.camp);
        let in_range = |at: Vec3| at.distance(camp) < LEASH && !catalogue.is_safe(space, at.xz());

        if let Some(&Attacking(target)) = attacking {
            *speed = CHASING;
            if !(in_range(here)
                && players.get(target).is_ok_and(|(at, ..)| in_range(at.translation)))
            {
                // Healing keeps a fight from being won out of its reach.
                health.current = health.full;
                *intent = Intent::Follow([camp.xz()].into());
                commands.entity(entity).remove::<Attacking>();
            }
            continue;
        }

        // Unprovoked, they come one at a time, with a breath between.
        let is_prey = |&(player, at): &(Entity, Vec3)| {
            let Ok((_, health, afflictions, sheet, journey, foes)) = players.get(player) else {
                return false;
            };
            let is_engaged = afflictions.in_combat() || foes.is_some() || picked.contains(&player);
            monster.respects.is_some_and(|level| sheet.magic(&catalogue) < level)
                && in_range(at)
                && !grounds.of(space).is_parted(here, at)
                && !(is_engaged || health.is_dead() || combat::is_protected(journey))
        };
        let near =
            nearby.within(Kind::Player, space, here.xz(), Camp::NOTICING_RADIUS).filter(is_prey);
        if let Some((prey, _)) = nearest_in_reach(here, Camp::NOTICING_RADIUS, near, |it| it.1) {
            picked.push(prey);
            commands.entity(entity).insert(Attacking(prey));
        } else if *intent == Intent::Stand && dice.f32() < 0.05 {
            *speed = STROLLING;
            let goal = somewhere_near(camp, monster.roaming, &mut dice);
            if !catalogue.is_safe(space, goal) {
                *intent = Intent::Follow([goal].into());
            }
        }
    }
}

pub(super) fn somewhere_near(camp: Vec3, radius: f32, dice: &mut Dice) -> Vec2 {
    camp.xz() + Vec2::from_angle(dice.f32() * TAU) * dice.f32().sqrt() * radius
}

//! The numbers that rise from a head: damage, and experience gained.

use bevy::prelude::*;
use farstep_shared::game::{language::tr, sheet::Sheet};

use super::tags::{self, Lift, tag};
use crate::{
    game::view::{
        avatar::Hurt,
        frame::ViewSystems,
        theme::{self, Style},
    },
    teleport::LocalTraveller,
};

pub const FLOATER_TEXT_SIZE: f32 = 22.0;
const SECONDS: f32 = 1.1;
/// Pixels a second.
const RISE: f32 = 34.0;
/// The player's own numbers rise from beside the hips, wounds on the left, and leave the foe's plate clear.
const BESIDE: Vec2 = Vec2::new(52.0, -90.0);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(show_damage).add_systems(
        Update,
        (show_experience, rise).before(tags::position).in_set(ViewSystems::Draw),
    );
}

#[derive(Component, Default)]
pub(in crate::game::view) struct Floater {
    age: f32,
}

pub(in crate::game::view) fn floater(
    owner: Entity,
    text: String,
    colour: Color,
    style: &Style,
) -> impl Bundle + use<> {
    (
        tag(owner),
        (Floater::default(), Lift::CLEAR_OF_THE_NAME),
        children![(style.bold(text, FLOATER_TEXT_SIZE, colour), theme::shadow())],
    )
}

fn show_damage(
    hurt: On<Hurt>,
    mut commands: Commands,
    players: Query<(), With<LocalTraveller>>,
    style: Res<Style>,
) {
    let (colour, lift) = if players.contains(hurt.entity) {
        (Color::srgb(1.0, 0.35, 0.3), BESIDE * Vec2::new(-1.0, 1.0))
    } else {
        (Color::srgb(1.0, 0.92, 0.5), Vec2::Y * 30.0)
    };
    commands
        .spawn(floater(hurt.entity, format!("-{}", hurt.damage), colour, &style))
        .insert(Lift(lift));
}

/// In all skills, as last shown.
#[derive(Component)]
struct Earned(u64);

fn show_experience(
    mut commands: Commands,
    player: Single<(Entity, &Sheet, Option<&Earned>), (With<LocalTraveller>, Changed<Sheet>)>,
    style: Res<Style>,
) {
    let (entity, sheet, before) = *player;
    let now: u64 = sheet.skills.values().map(|it| u64::from(it.0)).sum();
    commands.entity(entity).insert(Earned(now));
    if let Some(gain @ 1..) = before.map(|it| now.saturating_sub(it.0)) {
        commands
            .spawn(floater(entity, tr!("hud-experience-gained", gain), style.magic, &style))
            .insert(Lift(BESIDE + Vec2::X * 24.0));
    }
}

fn rise(
    mut commands: Commands,
    time: Res<Time>,
    floaters: Query<(Entity, &mut Floater, &mut Lift)>,
    style: Res<Style>,
) {
    for (entity, mut floater, mut lift) in floaters {
        floater.age += time.delta_secs();
        lift.0.y += RISE * time.delta_secs() * f32::from(!style.reduced_motion);
        if floater.age > SECONDS {
            commands.entity(entity).despawn();
        }
    }
}

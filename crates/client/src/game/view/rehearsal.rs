//! Shows, behind the curtain, everything that a teleport shows. So the first one has no shader to
//! compile and no letter to draw.

use bevy::prelude::*;

use super::{
    avatar::Effects,
    hud,
    theme::{Decorative, Style},
    warmth::{self, QuietFrames},
};
use crate::{
    game::session::{Curtain, Screen},
    teleport::{LocalTraveller, PortalPlugin, TeleportClientSystems},
};

/// Those of the cooldown, the log, the cast bar, the Home button and a blow's number. Each size
/// and weight has a texture of its own, which takes a few frames' time to make.
const TEXT_SIZES: [f32; 5] = [12.0, 13.0, 14.0, 16.0, 22.0];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        rehearse.before(warmth::hold_points).in_set(TeleportClientSystems::Warm),
    )
    .add_systems(Update, end_rehearsal.in_set(TeleportClientSystems::Draw));
}

#[derive(Component)]
#[require(DespawnOnExit::<Screen>(Screen::Entering))]
struct Rehearsal;

fn rehearse(
    mut commands: Commands,
    camera: Single<Entity, With<Camera3d>>,
    player: Single<Entity, Added<LocalTraveller>>,
    effects: Res<Effects>,
    style: Res<Style>,
    mut quiet: ResMut<QuietFrames>,
) {
    quiet.0 = 0;
    let stage = (Transform::from_xyz(0.0, -1.0, -6.0), Visibility::default(), ChildOf(*camera));
    commands.spawn((Rehearsal, stage, children![PortalPlugin::rehearsal(), effects.sparkles()]));
    // Not a `Rehearsal`, since it is its very set of components that is costly the first time.
    commands.spawn(hud::hit(*player, 0, Color::NONE, &style));
    let letters: String = ('!'..='~').collect();
    for size in TEXT_SIZES {
        commands.spawn((Rehearsal, Decorative, style.text(&letters, size, Color::BLACK)));
        commands.spawn((Rehearsal, Decorative, style.bold(&letters, size, Color::BLACK)));
    }
}

/// It ends in the frame in which the curtain starts to rise.
fn end_rehearsal(
    mut commands: Commands,
    curtain: Single<&Curtain>,
    parts: Query<Entity, Or<(With<Rehearsal>, With<hud::Hit>)>>,
) {
    for part in parts.iter().filter(|_| curtain.opacity < 1.0) {
        commands.entity(part).despawn();
    }
}

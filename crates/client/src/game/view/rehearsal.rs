//! Shows, behind the cover while loading, everything that a teleport shows. So the first one has no shader to
//! compile and no letter to draw.

use bevy::prelude::*;

use super::{
    hud,
    models::Models,
    paint::Paints,
    theme::{Decorative, Style},
    world::warmth::{self, QuietFrames},
};
use crate::{
    game::{play::intro::Loading, session::Screen},
    teleport::{
        CastBar, GateCamera, GateViewPlugin, HomeButton, LocalTraveller, PortalPlugin,
        TeleportClientSystems,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        rehearse.before(warmth::hold_points).in_set(TeleportClientSystems::Warm),
    )
    .add_observer(end_rehearsal);
}

#[derive(Component)]
#[require(DespawnOnExit::<Screen>(Screen::Entering))]
struct Rehearsal;

fn rehearse(
    mut commands: Commands,
    camera: Single<Entity, With<GateCamera>>,
    player: Single<Entity, Added<LocalTraveller>>,
    (models, paints, style): (Res<Models>, Res<Paints>, Res<Style>),
    mut quiet: ResMut<QuietFrames>,
) {
    quiet.0 = 0;
    let stage = (Transform::from_xyz(0.0, -1.0, -6.0), Visibility::default(), ChildOf(*camera));
    commands.spawn((
        Rehearsal,
        stage,
        children![
            PortalPlugin::rehearsal(),
            GateViewPlugin::rehearsal(),
            paints.rehearsal(&models.loot)
        ],
    ));
    // Not a `Rehearsal`, since it is its very set of components that is costly the first time.
    commands.spawn(hud::floater(*player, "0".into(), Color::NONE, &style));
    let letters: String = ('!'..='~').collect();
    let widgets = [HomeButton::COUNTDOWN_SIZE, CastBar::TEXT_SIZE, HomeButton::TEXT_SIZE];
    for size in widgets.into_iter().chain([hud::LOG_TEXT_SIZE, hud::FLOATER_TEXT_SIZE]) {
        commands.spawn((Rehearsal, Decorative, style.text(&letters, size, Color::BLACK)));
        commands.spawn((Rehearsal, Decorative, style.bold(&letters, size, Color::BLACK)));
    }
}

/// It ends in the frame in which the loading does.
fn end_rehearsal(
    _: On<Remove, Loading>,
    mut commands: Commands,
    parts: Query<Entity, Or<(With<Rehearsal>, With<hud::Floater>)>>,
) {
    for part in parts {
        commands.entity(part).try_despawn();
    }
}

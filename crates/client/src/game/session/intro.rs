//! The black between logging in and a finished world.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{game::sheet::Sheet, teleport::WarmPoint};

use super::Screen;
use crate::{
    game::player::Viewpoint,
    teleport::{InputLock, LocalTraveller, TeleportClientSystems, Transition},
};

const FADE: Duration = Duration::from_millis(400);
/// A first start on a slow machine compiles every shader behind the curtain.
const LONGEST_LOADING: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Entering), lower)
        .add_systems(Update, raise.in_set(TeleportClientSystems::Input));
}

#[derive(Component)]
#[require(InputLock)]
pub struct Curtain {
    pub opacity: f32,
    loading_for: Duration,
}

fn lower(mut commands: Commands) {
    commands.spawn((
        Curtain { opacity: 1.0, loading_for: Duration::ZERO },
        DespawnOnExit(Screen::Entering),
    ));
}

fn raise(
    time: Res<Time<Real>>,
    mut curtain: Single<&mut Curtain>,
    player: Single<&Transform, (With<LocalTraveller>, With<Sheet>)>,
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    transition: Res<Transition>,
    mut screen: ResMut<NextState<Screen>>,
) {
    // The viewpoint reaches the player a frame after the player appears, and is checked then.
    let checked = transition.is_informed()
        && !curtain.loading_for.is_zero()
        && viewpoint.position == player.translation;
    curtain.loading_for += time.delta();
    if curtain.opacity < 1.0
        || (checked && viewpoint.is_warm())
        || curtain.loading_for > LONGEST_LOADING
    {
        curtain.opacity = (curtain.opacity - time.delta().div_duration_f32(FADE)).max(0.0);
    }
    if curtain.opacity == 0.0 && !transition.is_locked() && matches!(*screen, NextState::Unchanged)
    {
        screen.set(Screen::Playing);
    }
}

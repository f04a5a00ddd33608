//! The black between logging in and a finished world.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{game::sheet::Sheet, teleport::WarmPoint};

use super::player::Viewpoint;
use crate::{
    game::session::{Delayed, Screen},
    teleport::{CoverHold, InputLock, LocalTraveller, TeleportClientSystems, Transition},
};

const FADE: Duration = Duration::from_millis(400);
/// A first start on a slow machine compiles every shader behind the cover.
const LONGEST_LOADING: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Entering), begin)
        // A search can start in the last moments of a login.
        .add_observer(|_: On<Delayed>, mut commands: Commands| {
            commands.run_system_cached(hold_cover)
        })
        .add_systems(Update, (finish_loading, hand_over).in_set(TeleportClientSystems::Input));
}

/// Holds the cover down until the world is ready.
#[derive(Component, Default)]
#[require(CoverHold::new(FADE), DespawnOnExit::<Screen>(Screen::Entering))]
pub struct Loading {
    /// Since the character appeared.
    elapsed: Duration,
}

fn begin(mut commands: Commands) {
    commands.run_system_cached(hold_cover);
    commands.spawn((InputLock, DespawnOnExit(Screen::Entering)));
}

fn hold_cover(mut commands: Commands, loading: Query<(), With<Loading>>) {
    if loading.is_empty() {
        commands.spawn(Loading::default());
    }
}

fn finish_loading(
    mut commands: Commands,
    time: Res<Time<Real>>,
    loading: Single<(Entity, &mut Loading)>,
    player: Single<&Transform, (With<LocalTraveller>, With<Sheet>)>,
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    transition: Res<Transition>,
) {
    let (entity, mut loading) = loading.into_inner();
    // The viewpoint reaches the player a frame after the player appears, and is checked then.
    let checked = transition.is_informed()
        && !loading.elapsed.is_zero()
        && viewpoint.position == player.translation;
    loading.elapsed += time.delta();
    if (checked && viewpoint.is_warm()) || loading.elapsed > LONGEST_LOADING {
        commands.entity(entity).despawn();
    }
}

fn hand_over(
    loading: Query<(), With<Loading>>,
    transition: Res<Transition>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
) {
    let is_ready = loading.is_empty() && transition.cover() == 0.0 && !transition.is_locked();
    if *screen == Screen::Entering && is_ready && matches!(*next, NextState::Unchanged) {
        next.set(Screen::Playing);
    }
}

use bevy::prelude::*;

use super::{TeleportClientSystems, Transition};

/// Draws [`Transition::cover`] as black over everything, the HUD included.
pub struct CoverPlugin;

impl CoverPlugin {
    /// The cover's `GlobalZIndex`. Put above it whatever must stay usable in the dark.
    pub const LAYER: i32 = 1000;
}

impl Plugin for CoverPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Startup, spawn)
            .add_systems(Update, shade.in_set(TeleportClientSystems::Draw));
    }
}

#[derive(Component)]
struct Cover;

fn spawn(mut commands: Commands) {
    let whole_screen = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..default()
    };
    commands.spawn((Cover, whole_screen, GlobalZIndex(CoverPlugin::LAYER), Pickable::IGNORE));
}

fn shade(transition: Res<Transition>, mut cover: Single<&mut BackgroundColor, With<Cover>>) {
    // Blending is in linear light, where an even fade would seem to come all at the end.
    let alpha = 1.0 - (1.0 - transition.cover()).powf(2.2);
    cover.set_if_neq(BackgroundColor(Color::BLACK.with_alpha(alpha)));
}

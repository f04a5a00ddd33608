use bevy::prelude::*;

use super::{
    sets::TeleportClientSystems, style::TeleportStyle, transition::Transition, widget::whole_screen,
};

/// Draws [`Transition::cover`] over everything, the HUD included.
pub struct CoverPlugin;

impl CoverPlugin {
    /// The cover's `GlobalZIndex`. Put above it whatever must stay usable in the dark.
    pub const LAYER: i32 = 1000;
}

impl Plugin for CoverPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<TeleportStyle>()
            .add_systems(Startup, spawn)
            .add_systems(Update, shade.in_set(TeleportClientSystems::Draw));
    }
}

#[derive(Component)]
struct Cover;

fn spawn(mut commands: Commands) {
    commands.spawn((Cover, whole_screen(), GlobalZIndex(CoverPlugin::LAYER), Pickable::IGNORE));
}

fn shade(
    transition: Res<Transition>,
    style: Res<TeleportStyle>,
    mut cover: Single<&mut BackgroundColor, With<Cover>>,
) {
    // Bevy blends in linear light, so without this curve the screen would darken only at the fade's end.
    let alpha = 1.0 - (1.0 - transition.cover()).powf(2.2);
    cover.set_if_neq(BackgroundColor(style.cover.with_alpha(alpha)));
}

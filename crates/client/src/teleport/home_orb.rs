use std::f32::consts::TAU;

use bevy::{prelude::*, ui::InteractionDisabled};

use super::{
    home_button::{self, Home},
    phrase::Phrase,
    sets::TeleportClientSystems,
    style::TeleportStyle,
    widget::{self, Worded},
};

/// Fills in every [`HomeOrb`].
pub struct HomeOrbPlugin;

impl Plugin for HomeOrbPlugin {
    fn build(&self, app: &mut App) {
        widget::require(app);
        app.register_type::<HomeOrb>()
            .add_observer(build)
            .add_systems(Update, refill.in_set(TeleportClientSystems::Draw));
    }
}

/// A round home button whose ring refills over the cooldown. Spawn it with a `Node` to place it.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Node)]
pub struct HomeOrb;

/// A piece of the house on the orb.
#[derive(Component)]
struct Masonry;

const SIZE: f32 = 50.0;

fn build(
    add: On<Add, HomeOrb>,
    mut commands: Commands,
    style: Res<TeleportStyle>,
    mut nodes: Query<&mut Node>,
) -> Result {
    let mut node = nodes.get_mut(add.entity)?;
    (node.width, node.height, node.border_radius) = (px(SIZE), px(SIZE), BorderRadius::MAX);

    let piece = |[left, top, width, height]: [f32; 4], radius: Val| {
        let (left, top, width, height) = (px(left), px(top), px(width), px(height));
        let border_radius = BorderRadius::all(radius);
        (
            Node {
                position_type: PositionType::Absolute,
                left,
                top,
                width,
                height,
                border_radius,
                ..default()
            },
            Pickable::IGNORE,
        )
    };
    let turned = |degrees| UiTransform::from_rotation(Rot2::degrees(degrees));
    let face = BackgroundColor(style.panel);
    commands
        .entity(add.entity)
        .insert((
            (widget::PushButton, Worded(Phrase::HomeOrb), BackgroundGradient::default()),
            Outline::new(px(1.5), px(0), style.border),
            children![
                (piece([5.0, 5.0, 40.0, 40.0], percent(50)), face),
                (Masonry, piece([10.0, 17.5, 19.0, 3.5], px(1.5)), turned(-45.0)),
                (Masonry, piece([21.0, 17.5, 19.0, 3.5], px(1.5)), turned(45.0)),
                (Masonry, piece([19.4, 19.0, 11.2, 11.2], px(0)), turned(45.0)),
                (Masonry, piece([17.0, 24.5, 16.0, 11.5], px(1))),
                (piece([22.5, 28.0, 5.0, 8.5], px(1)), face),
            ],
        ))
        .observe(home_button::go_home)
        .observe(home_button::ask_about_cooldown);
    Ok(())
}

fn refill(
    mut commands: Commands,
    home: Home,
    style: Res<TeleportStyle>,
    orbs: Query<(Entity, &mut BackgroundGradient, Has<InteractionDisabled>), With<HomeOrb>>,
    masonry: Query<&mut BackgroundColor, With<Masonry>>,
) {
    let filled = TAU * home.cooldown().map_or(1.0, |cooldown| cooldown.progress());
    let stops =
        [(style.magic, 0.0), (style.magic, filled), (style.button, filled), (style.button, TAU)];
    for (entity, mut ring, disabled) in orbs {
        let stops = stops.map(|(colour, angle)| AngularColorStop::new(colour, angle));
        ring.set_if_neq(ConicGradient::new(UiPosition::CENTER, stops.to_vec()).into());
        widget::set_disabled(commands.entity(entity), disabled, home.is_disabled());
    }
    for mut colour in masonry {
        colour.set_if_neq(BackgroundColor(if home.is_disabled() {
            style.faint
        } else {
            style.highlight
        }));
    }
}

use bevy::prelude::*;

use super::{
    phrase::Phrase, sets::TeleportClientSystems, status::TeleportStatus, style::TeleportStyle,
    widget, wording::TeleportWording,
};

/// Fills in every [`CastBar`].
pub struct CastBarPlugin;

impl Plugin for CastBarPlugin {
    fn build(&self, app: &mut App) {
        widget::require(app);
        app.register_type::<CastBar>()
            .init_resource::<CastDestination>()
            .add_observer(build)
            .add_systems(Update, fill.in_set(TeleportClientSystems::Draw));
    }
}

/// Spawn this where the cast bar belongs in your layout. It is hidden unless the player is casting.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Node, Pickable::IGNORE)]
pub struct CastBar;

impl CastBar {
    /// The size of its caption. Draw text of this size while loading, and the first cast has no glyphs to
    /// rasterise.
    pub const TEXT_SIZE: f32 = 14.0;
}

/// The name of the place that the player's cast leads to. Set it, and the cast bar names that in place of the route.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
pub struct CastDestination(pub Option<String>);

#[derive(Component)]
struct Fill;

#[derive(Component)]
struct Caption;

fn build(add: On<Add, CastBar>, mut commands: Commands, style: Res<TeleportStyle>) {
    let fill = Node {
        position_type: PositionType::Absolute,
        left: px(0),
        height: percent(100),
        border_radius: BorderRadius::all(px(8)),
        ..default()
    };
    let sheen = LinearGradient::to_right(vec![
        style.magic.darker(0.22).into(),
        style.magic.darker(0.05).into(),
    ]);
    commands.entity(add.entity).with_child((
        style.panel(Node {
            width: px(320),
            height: px(28),
            justify_content: JustifyContent::Center,
            align_items: AlignItems::Center,
            ..default()
        }),
        Pickable::IGNORE,
        children![
            (Fill, fill, BackgroundGradient::from(sheen), Pickable::IGNORE),
            (
                Caption,
                style.bold("", CastBar::TEXT_SIZE, style.text),
                TextShadow { offset: Vec2::ONE, ..default() }
            ),
        ],
    ));
}

fn fill(
    status: Res<TeleportStatus>,
    (wording, destination): (Res<TeleportWording>, Res<CastDestination>),
    bars: Query<&mut Node, (With<CastBar>, Without<Fill>)>,
    fills: Query<&mut Node, With<Fill>>,
    captions: Query<&mut Text, With<Caption>>,
) {
    let cast = status.cast();
    for bar in bars {
        widget::show(bar, cast.is_some());
    }
    let Some((route, progress)) = cast else { return };
    for mut fill in fills {
        fill.width = percent(100.0 * progress);
    }
    let left = route.cast.mul_f32(1.0 - progress);
    for mut caption in captions {
        caption.set_if_neq(Text(wording.say(match &destination.0 {
            Some(place) => Phrase::CastBarTo(&route.id, place, left),
            None => Phrase::CastBar(&route.id, left),
        })));
    }
}

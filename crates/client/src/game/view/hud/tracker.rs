//! What to do next, and which way it lies.

use bevy::prelude::*;
use farstep_shared::{game::language::tr, teleport::Facing};

use super::{vitals::WIDTH, warnings::Warnings};
use crate::{
    game::{
        play::offers::Offers,
        view::{
            camera::Orbit,
            form_factor::{FormFactor, OnPhone},
            frame::ViewSystems,
            guidance::{Guidance, Teaching},
            icon::Icon,
            open::Overlay,
            theme::{self, Glyphs, Style, column, row},
        },
    },
    teleport::LocalTraveller,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        ((write.run_if(resource_changed::<Guidance>), aim).chain(), make_way)
            .in_set(ViewSystems::Draw),
    );
}

#[derive(Component, Default)]
#[require(Node, Pickable::IGNORE)]
pub(super) struct Tracker;

/// Turns an upward arrow towards this spot.
#[derive(Component)]
pub(super) struct Compass(pub Vec3);

#[derive(Component)]
struct Distance(Vec3);

fn write(
    mut commands: Commands,
    tracker: Single<Entity, With<Tracker>>,
    guidance: Res<Guidance>,
    (style, glyphs): (Res<Style>, Res<Glyphs>),
) {
    commands.entity(*tracker).despawn_children();
    let Some(step) = &guidance.0 else { return };
    let words = children![
        style.bold(&step.heading, 14.0, style.highlight),
        style.text(&step.task, 12.0, style.text)
    ];
    let mut card = commands.spawn((
        style.panel(Node { width: px(WIDTH), padding: UiRect::axes(px(12), px(6)), ..row(6.0) }),
        (Pickable::IGNORE, OnPhone::FULL_WIDTH, ChildOf(*tracker)),
        children![(
            Node { flex_grow: 1.0, flex_basis: px(0), ..column(1.0) },
            Pickable::IGNORE,
            words
        )],
    ));
    if let Some(spot) = step.spot {
        card.with_child((
            (
                Node { width: px(42), align_items: AlignItems::Center, ..column(0.0) },
                Pickable::IGNORE,
            ),
            children![
                (glyphs.icon(Icon::ArrowBigUp, 22.0, style.highlight), Compass(spot)),
                (style.text("", 12.0, style.faint), TextLayout::no_wrap(), Distance(spot))
            ],
        ));
    }
}

fn aim(
    player: Single<&Transform, With<LocalTraveller>>,
    orbit: Res<Orbit>,
    arrows: Query<(&Compass, &mut UiTransform)>,
    distances: Query<(&Distance, &mut Text)>,
) {
    for (Compass(spot), mut transform) in arrows {
        let bearing = Facing::towards((spot - player.translation).xz());
        transform
            .set_if_neq(UiTransform::from_rotation(Rot2::degrees(bearing.0 - orbit.bearing.0)));
    }
    for (Distance(spot), mut text) in distances {
        let metres = spot.xz().distance(player.translation.xz()).round_ties_even() as u32;
        text.set_if_neq(Text(tr!("hud-distance", metres)));
    }
}

/// Offers and the chat's history need its room, and a hint speaks in its place.
fn make_way(
    tracker: Single<&mut Node, With<Tracker>>,
    (offers, teaching): (Res<Offers>, Res<Teaching>),
    (overlay, form): (Res<State<Overlay>>, Res<FormFactor>),
    warnings: Query<&Children, With<Warnings>>,
) {
    let is_crowded_out = *form == FormFactor::Sideways && warnings.iter().any(|it| it.len() > 1);
    theme::show(
        tracker.into_inner(),
        offers.is_empty() && !teaching.0 && *overlay != Overlay::Chat && !is_crowded_out,
    );
}

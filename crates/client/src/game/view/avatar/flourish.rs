//! Shows each traveller's emblems, for exactly as long as its [`Presence`] calls for them.

use bevy::{light::NotShadowCaster, platform::collections::HashMap, prelude::*};
use farstep_shared::game::world::smoothstep;

use super::{
    emblems::{Emblem, emblems},
    figure::Figure,
};
use crate::{
    game::view::{
        frame::ViewSystems,
        models::sculpted,
        paint::{Paint, Paints},
        route_style::{RouteStyle, RouteStyles},
        theme::Style,
    },
    teleport::{Presence, PresenceAnimation},
};

const OPENING_SECONDS: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Flourishes>()
        .add_systems(Update, (open_and_close, animate).chain().in_set(ViewSystems::Draw));
}

type Part = (Mesh3d, MeshMaterial3d<Paint>, NotShadowCaster);

#[derive(Resource)]
struct Flourishes(HashMap<RouteStyle, Vec<(Emblem, Part)>>);

impl FromWorld for Flourishes {
    fn from_world(world: &mut World) -> Self {
        let mut part = |emblem: Emblem| {
            let (mesh, paints) = (sculpted(world, emblem.shape), world.resource::<Paints>());
            let paint = if emblem.is_light { &paints.light } else { &paints.solid };
            (emblem, (mesh, paint.clone(), NotShadowCaster))
        };
        Self(
            RouteStyle::ALL
                .into_iter()
                .map(|style| (style, emblems(style).into_iter().map(&mut part).collect()))
                .collect(),
        )
    }
}

/// On a traveller.
#[derive(Component)]
struct Flourish {
    style: RouteStyle,
    parts: Vec<Entity>,
    age: f32,
}

fn open_and_close(
    mut commands: Commands,
    (flourishes, styles): (Res<Flourishes>, RouteStyles),
    travellers: Query<(Entity, &Presence, &Transform, Option<&Flourish>), With<Figure>>,
) {
    for (traveller, presence, at, shown) in travellers {
        let style = styles.of(presence, at);
        if style == shown.map(|it| it.style) {
            continue;
        }
        shown.iter().flat_map(|it| &it.parts).for_each(|&part| commands.entity(part).despawn());
        commands.entity(traveller).remove::<Flourish>();
        if let Some(style) = style {
            let spawn =
                |(_, part): &(_, Part)| commands.spawn((part.clone(), ChildOf(traveller))).id();
            let parts = flourishes.0[&style].iter().map(spawn).collect();
            commands.entity(traveller).insert(Flourish { style, parts, age: 0.0 });
        }
    }
}

fn animate(
    (time, style, flourishes): (Res<Time>, Res<Style>, Res<Flourishes>),
    travellers: Query<(&Presence, &mut Flourish)>,
    mut transforms: Query<&mut Transform>,
) -> Result {
    for (presence, mut flourish) in travellers {
        flourish.age += time.delta_secs();
        let gone = smoothstep(0.0, 0.8, presence.vanished());
        let size = match presence.stage() {
            PresenceAnimation::Arriving => smoothstep(0.0, 0.3, presence.vanished()),
            _ => smoothstep(0.0, OPENING_SECONDS, flourish.age),
        };
        let seconds = if style.reduced_motion { 1.0 } else { flourish.age };
        for ((emblem, _), &part) in flourishes.0[&flourish.style].iter().zip(&flourish.parts) {
            let pose = Vec3::from(emblem.poses[0]).lerp(emblem.poses[1].into(), gone);
            let [height, width, tallness] = pose.to_array();
            *transforms.get_mut(part)? = Transform {
                translation: Vec3::Y * height,
                rotation: Quat::from_scaled_axis(emblem.spin * seconds),
                scale: Vec3::new(width, tallness, width) * size.max(1e-3),
            };
        }
    }
    Ok(())
}

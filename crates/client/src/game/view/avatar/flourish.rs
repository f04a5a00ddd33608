//! Shows each traveller's emblems, for exactly as long as its [`Presence`] calls for them.

use bevy::{
    ecs::system::SystemParam, light::NotShadowCaster, platform::collections::HashMap, prelude::*,
};
use farstep_shared::game::{
    catalogue::Catalogue, character::Body, colour::Colour, world::smoothstep,
};

use super::{
    emblems::{Emblem, emblems},
    figure::Figure,
};
use crate::{
    game::{
        sculpt::{Sculpt, linear},
        view::{
            frame::ViewSystems,
            models::sculpted,
            paint::{Paint, Paints},
            route_style::{RouteStyle, RouteStyles},
            theme::Style,
        },
    },
    teleport::{LocalTraveller, Presence, PresenceAnimation, TeleportStatus},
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
    colour: Option<Colour>,
    parts: Vec<Entity>,
    age: f32,
}

/// The shapes of each style, in each colour of a spell that has been seen.
#[derive(SystemParam)]
struct Dyed<'w, 's> {
    meshes: ResMut<'w, Assets<Mesh>>,
    made: Local<'s, HashMap<(RouteStyle, Colour), Vec<Mesh3d>>>,
}

impl Dyed<'_, '_> {
    fn shapes(&mut self, style: RouteStyle, colour: Colour) -> &[Mesh3d] {
        let Colour([red, green, blue]) = colour;
        let dyed = |emblem: Emblem| {
            let mut sculpt = Sculpt::new(3);
            (emblem.shape)(&mut sculpt);
            sculpt.dye(linear(u32::from_be_bytes([0, red, green, blue])));
            sculpt.into_model().map(|mesh| Mesh3d(self.meshes.add(mesh))).unwrap_or_default()
        };
        self.made
            .entry((style, colour))
            .or_insert_with(|| emblems(style).into_iter().map(dyed).collect())
    }
}

fn open_and_close(
    mut commands: Commands,
    (flourishes, styles): (Res<Flourishes>, RouteStyles),
    (status, catalogue, mut dyed): (Res<TeleportStatus>, Res<Catalogue>, Dyed),
    travellers: Query<
        (Entity, &Presence, &Transform, Option<&Flourish>, Option<&Body>, Has<LocalTraveller>),
        With<Figure>,
    >,
) {
    for (traveller, presence, at, shown, body, is_player) in travellers {
        let style = styles.of(presence, at);
        // The player's own is known before a snapshot brings it, and an arrival's animation outlasts its journey.
        let own =
            status.journey().filter(|_| is_player).and_then(|it| catalogue.spell_of(it.request()?));
        let colour = match own {
            Some((_, spell)) => spell.colour,
            None => body.and_then(|it| it.spell_colour).or(shown.and_then(|it| it.colour)),
        };
        let colour = colour.filter(|_| matches!(style, Some(RouteStyle::Spell | RouteStyle::Lead)));
        if style.map(|style| (style, colour)) == shown.map(|it| (it.style, it.colour)) {
            continue;
        }
        shown.iter().flat_map(|it| &it.parts).for_each(|&part| commands.entity(part).despawn());
        commands.entity(traveller).remove::<Flourish>();
        if let Some(style) = style {
            let spawn =
                |(_, part): &(_, Part)| commands.spawn((part.clone(), ChildOf(traveller))).id();
            let parts: Vec<_> = flourishes.0[&style].iter().map(spawn).collect();
            for (&part, shape) in
                parts.iter().zip(colour.map_or(&[][..], |it| dyed.shapes(style, it)))
            {
                commands.entity(part).insert(shape.clone());
            }
            commands.entity(traveller).insert(Flourish { style, colour, parts, age: 0.0 });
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

//! The portal around a caster: a veil, two rings and rising motes. It grows as the cast goes on.

mod anchor;
mod assets;
mod colours;
#[cfg(feature = "particles")]
mod motes;
mod shapes;

use bevy::{
    light::NotShadowCaster,
    mesh::{MeshTag, skinning::SkinnedMesh},
    prelude::*,
};
use farstep_shared::teleport::{RouteId, Space};

use super::{
    presence::{LocalTraveller, Presence},
    sets::TeleportClientSystems,
    style::TeleportStyle,
    transition::Transition,
};
pub use anchor::GroundProbe;
use assets::{PortalAssets, RING_RADII};
pub use colours::PortalColours;
pub use shapes::{PortalShape, PortalShapes, Veil};

/// The outer ring's speed, in radians a second.
const RING_SPEED: f32 = 0.12;
/// The inner ring's speed, as a multiple of the outer ring's.
const INNER_RING_RATIO: f32 = -0.7;
/// Seconds for the veil to rise.
const OPENING: f32 = 0.35;
/// The veil's height as a cast begins and as it ends, as shares of its mesh's.
const VEIL_GROWTH: [f32; 2] = [0.5, 1.5];
/// What a cast adds to the outer ring's scale.
const RING_GROWTH: f32 = 0.9;
/// How far a cast lifts the inner ring, in metres.
const RING_RISE: f32 = 3.0;
/// A part's `MeshTag` counts a cast's progress up to this. `portal.wgsl` has the same number.
const FULL_TAG: f32 = 1000.0;

/// Draws a portal around every character whose [`Presence`] has one. Portals of one colour share their
/// meshes, materials and particle effect. With the `particles` feature, it adds `HanabiPlugin` if that is
/// missing.
pub struct PortalPlugin;

impl PortalPlugin {
    /// Draw this in front of the camera for a few frames while loading, so that the first real
    /// portal has no shader to compile. Hide it behind your loading screen.
    pub fn rehearsal() -> impl Bundle {
        Portal { is_own: true, ..default() }
    }
}

impl Plugin for PortalPlugin {
    fn build(&self, app: &mut App) {
        #[cfg(feature = "particles")]
        app.add_plugins(motes::plugin);
        app.init_resource::<TeleportStyle>()
            .init_resource::<PortalShapes>()
            .add_plugins(assets::plugin)
            .add_observer(build)
            .add_systems(
                Update,
                (open_and_close, animate).chain().in_set(TeleportClientSystems::Draw),
            )
            .add_systems(PostUpdate, settle.before(TransformSystems::Propagate));
    }
}

#[derive(Component, Default)]
#[require(Transform, Visibility)]
struct Portal {
    age: f32,
    /// `None` for a rehearsal.
    route: Option<RouteId>,
    shape: PortalShape,
    is_own: bool,
}

/// Links a portal to its caster. A child would turn and shrink with the caster.
#[derive(Component)]
#[relationship(relationship_target = HasPortal)]
struct PortalOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = PortalOf, linked_spawn)]
struct HasPortal(Entity);

#[derive(Component, Clone, Copy)]
enum Part {
    Veil,
    OuterRing,
    InnerRing,
}

/// The parent of the rings, which lies on the slope while the veil stays upright.
#[derive(Component)]
struct Floor;

/// On the [`Floor`] of the player's own portal: the radius of the ground within its outer ring.
#[derive(Component, Default)]
pub(super) struct Aperture(pub f32);

fn open_and_close(
    mut commands: Commands,
    characters: Query<(Entity, &Presence, Option<&HasPortal>, Has<LocalTraveller>)>,
    portals: Query<&Portal>,
    shapes: Res<PortalShapes>,
) {
    for (character, presence, portal, is_own) in characters {
        let (route, portal) = (presence.portal_route(), portal.map(|portal| portal.0));
        if route != portal.and_then(|portal| portals.get(portal).ok()?.route.as_ref()) {
            if let Some(portal) = portal {
                commands.entity(portal).despawn();
            }
            if let Some(route) = route {
                let shape = shapes.get(route).unwrap_or_default();
                let portal = Portal { age: 0.0, route: Some(route.clone()), shape, is_own };
                commands.spawn((portal, presence.space().clone(), PortalOf(character)));
            }
        }
    }
}

fn build(
    add: On<Add, Portal>,
    mut commands: Commands,
    assets: Res<PortalAssets>,
    #[cfg(feature = "particles")] style: Res<TeleportStyle>,
    portals: Query<&Portal>,
) {
    let Ok(Portal { route, shape, is_own, .. }) = portals.get(add.entity) else { return };
    let look = assets.look(route.as_ref());
    let ring = |part: Part| {
        let model = (Mesh3d(assets.ring.clone()), MeshMaterial3d(look.ring.clone()));
        (Name::new("Portal ring"), part, model, MeshTag(0), NotShadowCaster)
    };
    let veil = (Mesh3d(assets.veil(shape.veil)), MeshMaterial3d(look.veil.clone()), MeshTag(0));
    commands.spawn((
        Name::new("Portal veil"),
        Part::Veil,
        veil,
        NotShadowCaster,
        ChildOf(add.entity),
    ));
    let rings = children![ring(Part::OuterRing), ring(Part::InnerRing)];
    commands
        .spawn((Floor, Transform::default(), Visibility::default(), rings, ChildOf(add.entity)))
        .insert_if(Aperture::default(), || *is_own);
    #[cfg(feature = "particles")]
    if !style.reduced_motion {
        commands.spawn((motes::bundle(look.motes.clone()), ChildOf(add.entity)));
    }
}

/// Each part's pose is a function of the portal's age and the cast's progress, so a portal looks the same at any
/// frame rate.
fn animate(
    time: Res<Time>,
    style: Res<TeleportStyle>,
    portals: Query<(Entity, &mut Portal, Option<&PortalOf>)>,
    casters: Query<&Presence>,
    children: Query<&Children>,
    mut parts: Query<(&Part, &mut Transform, &mut MeshTag, &ChildOf)>,
    mut apertures: Query<&mut Aperture>,
) {
    for (entity, mut portal, caster) in portals {
        let progress =
            caster.and_then(|it| casters.get(it.0).ok()).map_or(0.0, Presence::cast_progress);
        let age = if style.reduced_motion { OPENING } else { portal.age };
        let mut parts = parts.iter_many_mut(children.iter_descendants(entity));
        while let Some((part, mut transform, mut tag, floor)) = parts.fetch_next() {
            *transform = part.at(age, progress, portal.shape.radius);
            tag.0 = (progress * FULL_TAG) as u32;
            if let (Part::OuterRing, Ok(mut aperture)) = (part, apertures.get_mut(floor.parent())) {
                aperture.0 = RING_RADII[0] * transform.scale.x;
            }
        }
        portal.age += time.delta_secs();
    }
}

impl Part {
    fn at(self, age: f32, progress: f32, radius: f32) -> Transform {
        let open = 0.3_f32.lerp(1.0, EaseFunction::CubicOut.sample_clamped(age / OPENING));
        let ring = |speed: f32, scale: f32| {
            Transform::from_rotation(Quat::from_rotation_y(speed * age)).with_scale(Vec3::new(
                scale * open,
                1.0,
                scale * open,
            ))
        };
        match self {
            Self::Veil => {
                let width = radius * (1.0 + 0.1 * (2.0 * age).sin());
                let growth = VEIL_GROWTH[0].lerp(VEIL_GROWTH[1], progress);
                // While it is low it is sunk, so that its skirt still reaches down a slope.
                Transform::from_xyz(0.0, assets::VEIL_SKIRT * (growth - 1.0).min(0.0), 0.0)
                    .with_scale(Vec3::new(width, open * growth, width))
            }
            Self::OuterRing => ring(RING_SPEED, radius + RING_GROWTH * progress),
            Self::InnerRing => ring(RING_SPEED * INNER_RING_RATIO, 0.66 * radius)
                .with_translation(Vec3::Y * RING_RISE * progress),
        }
    }
}

fn settle(
    probe: Option<Res<GroundProbe>>,
    transition: Res<Transition>,
    portals: Query<(Entity, &PortalOf, &Space, &Children)>,
    children: Query<&Children>,
    skins: Query<&SkinnedMesh>,
    globals: Query<&GlobalTransform>,
    mut transforms: Query<&mut Transform>,
    floors: Query<(), With<Floor>>,
) -> Result {
    for (portal, &PortalOf(caster), space, parts) in portals {
        let (Ok(position), Ok(drawn_at)) = (transforms.get(caster), globals.get(caster)) else {
            continue;
        };
        let position = position.translation;
        // Bones are where the last frame left them, so carry them along with the character.
        let carried = position - drawn_at.translation();
        let joints =
            skins.iter_many(children.iter_descendants(caster)).flat_map(|skin| &skin.joints);
        let bones = globals.iter_many(joints).map(|bone| bone.translation() + carried);

        let probe = probe.as_deref().filter(|_| space.covers(transition.space()));
        let anchor = anchor::find(position, bones, probe);
        transforms.get_mut(portal)?.translation = anchor.translation;
        for floor in parts.iter().filter(|&part| floors.contains(part)) {
            transforms.get_mut(floor)?.rotation = anchor.rotation;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_veil_pulses_and_the_rings_turn_against_each_other() {
        let peak = 5.0 * std::f32::consts::FRAC_PI_4;
        assert!(Part::Veil.at(peak, 0.5, 1.0).scale.abs_diff_eq(Vec3::new(1.1, 1.0, 1.1), 1e-5));

        let turned = |part: Part| part.at(10.0, 0.5, 1.0).rotation.to_scaled_axis().y;
        assert!((turned(Part::OuterRing) - 1.2).abs() < 1e-5);
        assert!((turned(Part::InnerRing) + 0.84).abs() < 1e-5);
    }
}

//! The portal around a caster: a veil, two rings and rising motes.

mod anchor;
mod assets;
mod colours;
#[cfg(feature = "particles")]
mod motes;
mod radii;

use bevy::{light::NotShadowCaster, mesh::skinning::SkinnedMesh, prelude::*};
use farstep_shared::teleport::{RouteId, Space};

use super::{
    presence::Presence, sets::TeleportClientSystems, style::TeleportStyle, transition::Transition,
};
pub use anchor::GroundProbe;
use assets::PortalAssets;
pub use colours::PortalColours;
pub use radii::PortalRadii;

/// The outer ring's speed, in radians a second.
const RING_SPEED: f32 = 0.12;
/// The inner ring's speed, as a multiple of the outer ring's.
const INNER_RING_RATIO: f32 = -0.7;
/// Seconds for the veil to rise.
const OPENING: f32 = 0.35;

/// Draws a portal around every character whose [`Presence`] has one. Portals of one colour share their
/// meshes, materials and particle effect. With the `particles` feature, it adds `HanabiPlugin` if that is
/// missing.
pub struct PortalPlugin;

impl PortalPlugin {
    /// Draw this in front of the camera for a few frames while loading, so that the first real
    /// portal has no shader to compile. Hide it behind your loading screen.
    pub fn rehearsal() -> impl Bundle {
        Portal::default()
    }
}

impl Plugin for PortalPlugin {
    fn build(&self, app: &mut App) {
        #[cfg(feature = "particles")]
        app.add_plugins(motes::plugin);
        app.init_resource::<TeleportStyle>()
            .init_resource::<PortalRadii>()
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
    Ring { speed: f32, scale: f32 },
}

/// The parent of the rings, which lies on the slope while the veil stays upright.
#[derive(Component)]
struct Floor;

fn open_and_close(
    mut commands: Commands,
    characters: Query<(Entity, &Presence, Option<&HasPortal>)>,
    portals: Query<&Portal>,
) {
    for (character, presence, portal) in characters {
        let (route, portal) = (presence.portal_route(), portal.map(|portal| portal.0));
        if route != portal.and_then(|portal| portals.get(portal).ok()?.route.as_ref()) {
            if let Some(portal) = portal {
                commands.entity(portal).despawn();
            }
            if route.is_some() {
                let portal = Portal { age: 0.0, route: route.cloned() };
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
    let route = portals.get(add.entity).ok().and_then(|portal| portal.route.as_ref());
    let look = assets.look(route);
    let ring = |speed, scale| {
        let model = (Mesh3d(assets.ring.clone()), MeshMaterial3d(look.ring.clone()));
        (Name::new("Portal ring"), Part::Ring { speed, scale }, model, NotShadowCaster)
    };
    commands.entity(add.entity).insert(children![
        (
            Name::new("Portal veil"),
            Part::Veil,
            Mesh3d(assets.veil.clone()),
            MeshMaterial3d(look.veil.clone()),
            NotShadowCaster
        ),
        (
            Floor,
            Transform::default(),
            Visibility::default(),
            children![ring(RING_SPEED, 1.0), ring(RING_SPEED * INNER_RING_RATIO, 0.66)],
        ),
    ]);
    #[cfg(feature = "particles")]
    if !style.reduced_motion {
        // The motes of each colour have a shader of their own, so a rehearsal shows every colour.
        for look in [look].into_iter().chain(assets.other_looks().filter(|_| route.is_none())) {
            commands.spawn((motes::bundle(look.motes.clone()), ChildOf(add.entity)));
        }
    }
}

/// Each part's pose is a function of the portal's age, so a portal looks the same at any frame rate.
fn animate(
    time: Res<Time>,
    style: Res<TeleportStyle>,
    radii: Res<PortalRadii>,
    portals: Query<(Entity, &mut Portal)>,
    children: Query<&Children>,
    mut parts: Query<(&Part, &mut Transform)>,
) {
    for (entity, mut portal) in portals {
        let radius = portal.route.as_ref().and_then(|route| radii.get(route)).unwrap_or(1.0);
        let mut parts = parts.iter_many_mut(children.iter_descendants(entity));
        while let Some((part, mut transform)) = parts.fetch_next() {
            *transform = part.at(if style.reduced_motion { OPENING } else { portal.age });
            transform.scale *= Vec3::new(radius, 1.0, radius);
        }
        portal.age += time.delta_secs();
    }
}

impl Part {
    fn at(self, age: f32) -> Transform {
        let open = 0.3_f32.lerp(1.0, EaseFunction::CubicOut.sample_clamped(age / OPENING));
        match self {
            Self::Veil => {
                let pulse = 1.0 + 0.1 * (2.0 * age).sin();
                Transform::from_scale(Vec3::new(pulse, open, pulse))
            }
            Self::Ring { speed, scale } => {
                Transform::from_rotation(Quat::from_rotation_y(speed * age))
                    .with_scale(Vec3::splat(scale * open))
            }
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
        assert!(Part::Veil.at(peak).scale.abs_diff_eq(Vec3::new(1.1, 1.0, 1.1), 1e-5));

        let turned = |speed| Part::Ring { speed, scale: 1.0 }.at(10.0).rotation.to_scaled_axis().y;
        assert!((turned(RING_SPEED) - 1.2).abs() < 1e-5);
        assert!((turned(RING_SPEED * INNER_RING_RATIO) + 0.84).abs() < 1e-5);
    }
}

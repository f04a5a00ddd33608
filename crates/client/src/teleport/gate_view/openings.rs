//! Each gate as it is drawn. An opening outlasts its gate for as long as it takes to close.

use bevy::{light::NotShadowCaster, prelude::*};
use farstep_shared::teleport::{Arrival, Gate, GateLifetime, RouteId, Space, TravelsWith};

use super::{
    cameras::{LiveGate, Rehearsal},
    material::{self, GateAssets, GateMaterial, Look, USUAL_SIZE},
};
use crate::teleport::{
    far_world::bring_home,
    passage::GateStep,
    portal::{GroundProbe, PortalColours},
    presence::{LocalTraveller, Presence},
    status::ServerChanged,
    style::TeleportStyle,
    transition::Transition,
};

/// Seconds for a gate to open.
const OPENING: f32 = 1.0;
/// Seconds for a gate to close.
const CLOSING: f32 = 0.7;
/// Seconds for the veil to burn away.
const CLEARING: f32 = 0.7;
/// A tall gate's light falls at most this many times as far as usual, since it lies flat on uneven ground.
const LONGEST_SPILL: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PortalColours>().add_observer(build).add_observer(move_in);
}

/// Put this on a `Gate` to colour the light that it spills on the ground.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct GateLight(pub Color);

/// Put this on a `Gate` to fade its opening and rim, for instance while it hides the player: from 0, not
/// drawn, to 1. A gate that the camera is gliding into is drawn whole all the same.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct GateOpacity(pub f32);

impl Default for GateOpacity {
    fn default() -> Self {
        Self(1.0)
    }
}

/// A drawn opening. Its `Transform` is the gate's [`entry`](Gate::entry).
#[derive(Component, Default)]
#[require(Transform, Visibility)]
pub(super) struct Opening {
    /// `None` for an opening that a character only steps out of.
    gate: Option<Gate>,
    look: Look,
    material: Handle<GateMaterial>,
}

/// Links an opening to its gate, or to the character that is stepping out of it.
#[derive(Component)]
#[relationship(relationship_target = HasOpening)]
pub(super) struct OpeningOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = OpeningOf)]
pub(super) struct HasOpening(Entity);

/// The far world's gates keep their openings as it becomes the player's own.
fn move_in(_: On<ServerChanged>, openings: Query<&mut Opening>) {
    for mut opening in openings {
        opening.gate.iter_mut().for_each(|gate| bring_home(&mut gate.space));
    }
}

pub(super) fn follow_gates(
    mut commands: Commands,
    openings: Query<&Opening>,
    gates: Query<(Entity, Ref<Gate>, Option<&GateLifetime>, Option<&HasOpening>)>,
    characters: Query<
        (Entity, &Presence, &Transform, Option<&HasOpening>),
        (Without<TravelsWith>, Without<LocalTraveller>, Without<Gate>),
    >,
) {
    for (entity, gate, lifetime, has) in &gates {
        let drawn = || openings.get(has?.0).ok()?.gate.as_ref();
        if has.is_some() && (!gate.is_changed() || drawn() == Some(&gate)) {
            continue;
        }
        let open = lifetime
            .map_or(1.0, |it| it.whole.saturating_sub(it.remaining).as_secs_f32() / OPENING);
        let opening = Opening {
            gate: Some(Gate::clone(&gate)),
            look: Look { open: open.min(1.0), ..default() },
            ..default()
        };
        commands.spawn((opening, gate.entry(), gate.space.clone(), OpeningOf(entity)));
    }
    // A character who arrives where no gate stands gets an opening to step out of.
    for (entity, presence, at, has) in characters {
        let is_out = matches!(presence.gate_step, Some(GateStep::Out(_)));
        let is_its_arch = |gate: &Gate| {
            gate.space.is_level_of(presence.space())
                && gate.shows_to(at.translation)
                && gate.distance(at.translation) < 2.0 * Gate::STEP_OUT
        };
        match has {
            None if is_out && !gates.iter().any(|(_, gate, ..)| is_its_arch(&gate)) => {
                let mut exit = Gate::exit(Arrival::from(at));
                exit.rotate_y(std::f32::consts::PI);
                let opening = Opening { look: Look { open: 0.6, ..default() }, ..default() };
                commands.spawn((opening, exit, presence.space().clone(), OpeningOf(entity)));
            }
            Some(opening) if !is_out => _ = commands.entity(opening.0).remove::<OpeningOf>(),
            _ => (),
        }
    }
}

fn build(
    add: On<Add, Opening>,
    mut commands: Commands,
    mut openings: Query<(&mut Opening, &Transform, Option<&Space>)>,
    transition: Res<Transition>,
    (assets, probe): (Res<GateAssets>, Option<Res<GroundProbe>>),
    mut materials: ResMut<Assets<GateMaterial>>,
    mut meshes: ResMut<Assets<Mesh>>,
) -> Result {
    let (mut opening, at, space) = openings.get_mut(add.entity)?;
    let size = opening.gate.as_ref().map_or(USUAL_SIZE, |gate| gate.size);
    opening.look.size = size;
    opening.material =
        materials.add(GateMaterial { look: opening.look, far_side: assets.far_side.clone() });
    let ahead = at.transform_point(Vec3::new(0.0, 0.5, Gate::STEP_OUT));
    let slope = probe
        .filter(|_| space.is_none_or(|it| it.covers(transition.space())))
        .and_then(|probe| probe.under(ahead))
        .map_or(Vec3::Y, |(_, normal)| at.rotation.inverse() * *normal);
    let part = |name, mesh: &Handle<Mesh>| {
        (
            Name::new(name),
            Mesh3d(mesh.clone()),
            MeshMaterial3d(opening.material.clone()),
            NotShadowCaster,
        )
    };
    let stretch = size / USUAL_SIZE;
    let on_the_ground = Transform::from_rotation(Quat::from_rotation_arc(Vec3::Y, slope))
        .with_scale(Vec3::new(stretch.x, 1.0, stretch.y.min(LONGEST_SPILL)));
    commands.entity(add.entity).insert(children![
        part("Gate opening", &meshes.add(material::surface(size))),
        (part("Gate light", &assets.spill), on_the_ground)
    ]);
    Ok(())
}

pub(super) fn animate(
    mut commands: Commands,
    time: Res<Time<Real>>,
    (style, colours, assets): (Res<TeleportStyle>, Res<PortalColours>, Res<GateAssets>),
    (live, transition): (Res<LiveGate>, Res<Transition>),
    openings: Query<(Entity, &mut Opening, Has<Rehearsal>, Option<&OpeningOf>)>,
    gates: Query<(Option<&GateLifetime>, Option<&GateLight>, Option<&GateOpacity>), With<Gate>>,
    mut materials: ResMut<Assets<GateMaterial>>,
) {
    let rim = colours.get(&RouteId::GATE).unwrap_or(style.portal).to_linear().to_vec3();
    let share = |seconds: f32| if style.reduced_motion { 1.0 } else { time.delta_secs() / seconds };
    for (entity, opening, is_rehearsal, source) in openings {
        let Opening { gate, look, material } = opening.into_inner();
        let is_live = live.0.as_ref().is_some_and(|way| Some(&way.gate) == gate.as_ref());
        // The far side must fill the view by the end of the glide, even if the gate closes meanwhile.
        let least = if is_live { (2.0 * transition.glide()).min(1.0) } else { 0.0 };
        let opens = source.is_some() || is_rehearsal;
        look.open =
            (look.open + if opens { share(OPENING) } else { -share(CLOSING) }).clamp(least, 1.0);
        look.clear = if is_live && look.open > 0.5 {
            (look.clear + share(CLEARING)).clamp(least, 1.0)
        } else {
            least
        };
        if let Some(Ok((lifetime, light, opacity))) = source.map(|source| gates.get(source.0)) {
            look.fuse = lifetime.map_or(1.0, |it| it.remaining.div_duration_f32(it.whole));
            look.light = light.map_or(rim, |light| light.0.to_linear().to_vec3());
            look.opacity = opacity.copied().unwrap_or_default().0.clamp(0.0, 1.0);
        } else if gate.is_none() {
            (look.fuse, look.light, look.opacity) = (1.0, rim, 1.0);
        }
        if transition.is_entering_gate() {
            look.opacity = look.opacity.max(least);
        }
        (look.rim, look.pace) = (rim, f32::from(!style.reduced_motion));

        if look.open == 0.0 && !opens && !is_live {
            commands.entity(entity).despawn();
        } else if (assets.is_changed()
            || materials.get(&*material).is_some_and(|it| it.look != *look))
            && let Some(mut material) = materials.get_mut(&*material)
        {
            material.look = *look;
        }
    }
}

//! A camera that orbits the viewpoint, and stays out of the ground and, given room, out of houses. Indoors it
//! stays within the walls and under the ceiling.

use std::fmt::Debug;

use bevy::{
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    input::mouse::MouseScrollUnit,
    light::cluster::ClusterConfig,
    prelude::*,
};
use farstep_shared::{
    game::world::{CEILING, FloorPlan, Ground, SEA_LEVEL},
    teleport::{Facing, Space, Teleported, WarmPoint},
};

use super::{
    form_factor::FormFactor,
    frame::ViewSystems,
    keys::{Control, Keys},
    theme::Style,
    touch::{Pinched, Swiped},
};
use crate::{
    game::{
        play::player::{CharacterReport, Viewpoint},
        session::Screen,
    },
    teleport::{GateCamera, InputLocks, LocalTraveller, StationMenu, Transition},
};

/// The sky is a dome of this radius about the camera.
pub(super) const DOME_RADIUS: f32 = 420.0;
pub(super) const FARTHEST_ZOOM: f32 = 22.0;
const NEAREST_ZOOM: f32 = 4.0;
/// Degrees below level.
const PITCH: (f32, f32) = (2.0, 75.0);
/// In a fight it looks down at least this steeply, so that the character hides neither its foe nor the ground.
const FIGHTING_PITCH: f32 = 38.0;
/// Degrees from the top of the view to its bottom. An upright phone has more, or it would see little to
/// either side.
const FIELD_OF_VIEW: f32 = 52.0;
const UPRIGHT_FIELD_OF_VIEW: f32 = 68.0;
/// Degrees for each pixel, across and down.
const SWIPE_TURN: Vec2 = Vec2::new(0.45, 0.25);
const EYE_HEIGHT: f32 = 1.9;
const GROUND_CLEARANCE: f32 = 0.7;
/// A prop at least this wide pulls the camera in. Anything narrower dissolves instead.
const WALL_WIDTH: f32 = 5.5;
/// No wall pulls it nearer than this, or the character would fill the view. The wall fades instead.
const LEAST_ROOM: f32 = 7.0;
/// Indoors, it rises over the character to keep this far away, when a wall leaves it less room behind.
const LEAST_ROOM_INDOORS: f32 = 5.0;
/// It keeps this far from a wall, so that no corner of the view is inside it.
const WALL_CLEARANCE: f32 = 0.36;
/// And this far under the ceiling, clear of its beams.
const HEADROOM: f32 = 0.9;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Orbit>()
        .add_observer(|moved: On<Teleported>, orbit: ResMut<Orbit>| {
            if !moved.is_in_view {
                face(orbit, moved.landing.facing)
            }
        })
        .add_observer(face_as_the_player_does)
        .add_observer(drag)
        .add_observer(zoom)
        .add_observer(swipe)
        .add_observer(pinch)
        .add_systems(Startup, spawn)
        .add_systems(
            Update,
            (
                widen.run_if(resource_changed::<FormFactor>),
                turn_by_keys,
                lean,
                tour.run_if(in_state(Screen::Title)),
                place,
            )
                .chain()
                .in_set(ViewSystems::Camera),
        );
}

#[derive(Resource)]
pub(super) struct Orbit {
    pub bearing: Facing,
    pitch: f32,
    zoom: f32,
    /// The zoom, less whatever a wall takes away.
    reach: f32,
    /// Indoors, how far back it may be along the floor.
    floor_room: f32,
    /// How far it has risen for a fight, from 0 to 1.
    lean: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            bearing: Facing::default(),
            pitch: 14.0,
            zoom: 11.0,
            reach: 11.0,
            floor_room: FARTHEST_ZOOM,
            lean: 0.0,
        }
    }
}

impl Orbit {
    /// From the camera to what it looks at, in metres.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// In radians below level.
    fn tilt(&self) -> f32 {
        self.pitch.lerp(self.pitch.max(FIGHTING_PITCH), self.lean).to_radians()
    }

    fn turn(&mut self, degrees: Vec2) {
        self.bearing.0 += degrees.x;
        self.pitch = (self.pitch + degrees.y).clamp(PITCH.0, PITCH.1);
    }

    fn magnify(&mut self, times: f32) {
        self.zoom = (self.zoom / times).clamp(NEAREST_ZOOM, FARTHEST_ZOOM);
    }
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        GateCamera,
        Projection::from(PerspectiveProjection {
            fov: FIELD_OF_VIEW.to_radians(),
            near: 0.3,
            far: DOME_RADIUS * 1.1,
            ..default()
        }),
        // The palette is painted as it should appear, and the sun is the only light.
        (Tonemapping::None, DebandDither::Disabled, ClusterConfig::Single),
    ));
}

fn face(mut orbit: ResMut<Orbit>, bearing: Facing) {
    (orbit.bearing, orbit.reach, orbit.floor_room) = (bearing, orbit.zoom, FARTHEST_ZOOM);
}

fn face_as_the_player_does(
    add: On<Add, LocalTraveller>,
    transforms: Query<&Transform>,
    mut orbit: ResMut<Orbit>,
) -> Result {
    *orbit =
        Orbit { bearing: Facing::towards(transforms.get(add.entity)?.forward().xz()), ..default() };
    Ok(())
}

fn drag(drag: On<Pointer<Drag>>, windows: Query<(), With<Window>>, mut orbit: ResMut<Orbit>) {
    if drag.button != PointerButton::Primary && is_on_the_world(&drag, &windows) {
        orbit.turn(drag.delta * 0.25);
    }
}

fn zoom(scroll: On<Pointer<Scroll>>, windows: Query<(), With<Window>>, mut orbit: ResMut<Orbit>) {
    if is_on_the_world(&scroll, &windows) {
        orbit.magnify(0.88_f32.powf(-notches(&scroll)));
    }
}

fn swipe(swipe: On<Swiped>, windows: Query<(), With<Window>>, mut orbit: ResMut<Orbit>) {
    if windows.contains(swipe.entity) {
        orbit.turn((swipe.to - swipe.from) * SWIPE_TURN);
    }
}

fn pinch(pinch: On<Pinched>, windows: Query<(), With<Window>>, mut orbit: ResMut<Orbit>) {
    if windows.contains(pinch.entity) {
        orbit.magnify(pinch.spread);
    }
}

fn widen(form: Res<FormFactor>, mut projection: Single<&mut Projection, With<GateCamera>>) {
    let degrees = if *form == FormFactor::Upright { UPRIGHT_FIELD_OF_VIEW } else { FIELD_OF_VIEW };
    if let Projection::Perspective(lens) = &mut **projection {
        lens.fov = degrees.to_radians();
    }
}

fn turn_by_keys(
    time: Res<Time>,
    keys: Keys,
    menu: Res<StationMenu>,
    locks: InputLocks,
    mut orbit: ResMut<Orbit>,
) {
    let turn = Vec2::new(
        keys.axis(Control::TurnLeft, Control::TurnRight),
        0.5 * keys.axis(Control::TiltDown, Control::TiltUp),
    );
    if !(menu.is_open() || locks.any()) {
        orbit.turn(turn * 110.0 * time.delta_secs());
    }
}

fn lean(
    (time, report, transition): (Res<Time>, Res<CharacterReport>, Res<Transition>),
    style: Res<Style>,
    mut orbit: ResMut<Orbit>,
) {
    let (wanted, rate) =
        (f32::from(report.afflictions.in_combat()), if style.reduced_motion { 0.8 } else { 2.5 });
    if transition.cover() == 1.0 {
        orbit.lean = 0.0;
    }
    orbit.lean.smooth_nudge(&wanted, rate, time.delta_secs());
}

/// Behind the title screen, the camera turns slowly over the market square.
fn tour(
    time: Res<Time>,
    ground: Res<Ground>,
    mut orbit: ResMut<Orbit>,
    mut viewpoint: Single<&mut WarmPoint, With<Viewpoint>>,
    style: Res<Style>,
) {
    viewpoint.space = Space::MAIN;
    viewpoint.position = ground.top(Vec2::ZERO).unwrap_or_default() + Vec3::Y * 3.0;
    *orbit = Orbit {
        bearing: Facing(340.0 + if style.reduced_motion { 0.0 } else { 2.0 * time.elapsed_secs() }),
        pitch: 12.0,
        zoom: 16.0,
        reach: 16.0,
        ..default()
    };
}

fn place(
    time: Res<Time>,
    ground: Res<Ground>,
    transition: Res<Transition>,
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    mut orbit: ResMut<Orbit>,
    mut camera: Single<&mut Transform, With<GateCamera>>,
) {
    let focus = viewpoint.position + Vec3::Y * EYE_HEIGHT;
    if let Some(plan) = ground.land.floor_plan() {
        let room = room_behind(plan, focus.xz(), &orbit);
        if room < orbit.floor_room || transition.cover() == 1.0 {
            orbit.floor_room = room;
        }
        orbit.floor_room.smooth_nudge(&room, 5.0, time.delta_secs());
        let offset = offset_indoors(&orbit, CEILING - HEADROOM - focus.y);
        orbit.reach = offset.length();
        let ahead = orbit.bearing.rotation() * Vec3::NEG_Z;
        **camera = Transform::from_translation(focus + offset).looking_at(focus, ahead + Vec3::Y);
        return;
    }
    let pitch = pitch_over_ground(&ground, focus, &orbit);
    let back = orbit.bearing.rotation() * Quat::from_rotation_x(-pitch) * Vec3::Z;

    let wall = ground.obstruction(focus, focus + back * orbit.zoom, WALL_WIDTH);
    let room = wall.map_or(orbit.zoom, |distance| (distance - 0.7).max(LEAST_ROOM).min(orbit.zoom));
    // In at once and out gently, except in the dark, where nothing may be left to settle.
    if room < orbit.reach || transition.cover() == 1.0 {
        orbit.reach = room;
    }
    orbit.reach.smooth_nudge(&room, 5.0, time.delta_secs());

    **camera = Transform::from_translation(focus + back * orbit.reach).looking_at(focus, Vec3::Y);
}

/// How far behind a point the camera can be before it touches a wall.
fn room_behind(plan: &FloorPlan, point: Vec2, orbit: &Orbit) -> f32 {
    let (back, far) = ((orbit.bearing.rotation() * Vec3::Z).xz(), orbit.zoom + WALL_CLEARANCE);
    let shares = [-1.0, 0.0, 1.0].map(|side| {
        let from = point + back.perp() * side * WALL_CLEARANCE;
        plan.first_wall(from, from + back * far).unwrap_or(1.0)
    });
    (far * shares.into_iter().fold(1.0, f32::min) - WALL_CLEARANCE).max(0.0)
}

/// From what the camera looks at to the camera, which may be `headroom` higher at most.
fn offset_indoors(orbit: &Orbit, headroom: f32) -> Vec3 {
    let (slope, run) = orbit.tilt().sin_cos();
    let reach = orbit.zoom.min(orbit.floor_room / run).min(headroom / slope);
    let least = LEAST_ROOM_INDOORS.min(orbit.zoom);
    let rise = (reach * slope).max((least.powi(2) - (reach * run).powi(2)).max(0.0).sqrt());
    orbit.bearing.rotation() * Vec3::new(0.0, rise.min(headroom).max(0.1), reach * run)
}

/// The orbit's pitch in radians, or the least that is steeper and sees over the ground behind the player.
fn pitch_over_ground(ground: &Ground, focus: Vec3, orbit: &Orbit) -> f32 {
    const SAMPLES: u8 = 16;
    let back = (orbit.bearing.rotation() * Vec3::Z).xz();
    let slopes = (1..=SAMPLES).map(|sample| {
        let away = orbit.zoom * f32::from(sample) / f32::from(SAMPLES);
        let floor = ground.terrain(focus.xz() + back * away).map_or(SEA_LEVEL, |it| it.height);
        (floor.max(SEA_LEVEL) + GROUND_CLEARANCE - focus.y).atan2(away)
    });
    slopes.fold(orbit.tilt(), f32::max)
}

/// Whether a pointer event fell on the world itself, and did not bubble up from the UI.
pub(super) fn is_on_the_world<E: Debug + Clone + Reflect>(
    event: &On<Pointer<E>>,
    windows: &Query<(), With<Window>>,
) -> bool {
    windows.contains(event.original_event_target())
}

/// How far a wheel has turned. A touchpad counts in pixels.
pub(super) fn notches(scroll: &Scroll) -> f32 {
    match scroll.unit {
        MouseScrollUnit::Line => scroll.y,
        MouseScrollUnit::Pixel => scroll.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR,
    }
}

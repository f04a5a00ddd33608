//! What a gate shows, and what the player sees of a trip through one.

use bevy::{ecs::system::ScheduleSystem, prelude::*};
use farstep_client::{
    game::{play::streaming::CellJobs, preferences::Quality, view::ViewSystems},
    teleport::{
        CoverPlugin, FarCamera, GateCamera, GateViewSystems, LocalTraveller, Presence,
        TeleportStyle, Transition,
    },
};
use farstep_shared::{
    game::{catalogue::Catalogue, character::Identity},
    teleport::{Gate, WarmPoint},
};
use image::RgbImage;

use super::cuts::switch_warming_off;
use crate::{
    harness::*,
    latency::ROUND_TRIPS,
    theatre::{Theatre, differences},
};

pub const SIZE: UVec2 = UVec2::new(480, 270);
pub const MOST_CHANGE: f32 = 0.01;
/// The rim's light reaches this far into the opening, in metres.
const RIM: f32 = 0.22;
pub const THRESHOLD: Vec2 = Vec2::new(17.8, 20.1);

pub fn stance(gate: &str) -> Transform {
    CONTENT.catalogue.gates[gate].at.into()
}

/// Ada stands before Haven's gate, and Bob beyond it. The HUD and the plates are hidden, and so are the
/// monsters, since their server cannot be held still.
pub fn held_still(quality: Quality, prepare: fn(&mut Theatre)) -> Theatre {
    hold_still(Theatre::new(&[], SIZE, quality), prepare)
}

pub fn hold_still(mut theatre: Theatre, prepare: fn(&mut Theatre)) -> Theatre {
    let ada = theatre.ada;
    theatre.draw(false);
    let hide = |things: Query<(&Identity, &mut Visibility)>| {
        for (_, mut shown) in
            things.into_iter().filter(|(it, _)| matches!(it, Identity::Monster(..)))
        {
            *shown = Visibility::Hidden;
        }
    };
    theatre
        .client()
        .resource_mut::<Schedules>()
        .add_systems(Update, (hide, hide_the_hud).after(ViewSystems::Draw));
    theatre.say(ada, "equip wolf_pup");
    theatre.join_at("bob", Vec2::new(-801.0, -44.0));
    theatre.place(ada, THRESHOLD);
    theatre.client().resource_mut::<Time<Virtual>>().pause();
    prepare(&mut theatre);
    theatre.advance(seconds(2.0));
    theatre.draw(true);
    theatre
}

pub fn hide_the_hud(
    roots: Query<(&mut Visibility, Option<&GlobalZIndex>), (With<Node>, Without<ChildOf>)>,
) {
    for (mut shown, _) in
        roots.into_iter().filter(|(_, layer)| layer.is_none_or(|it| it.0 != CoverPlugin::LAYER))
    {
        *shown = Visibility::Hidden;
    }
}

pub fn hide_the_frames(theatre: &mut Theatre) {
    let gates = ["haven_gate", "aurora_gate", "inn_door", "inn_exit"].map(stance);
    let world = theatre.client();
    for (at, mut shown) in world
        .query_filtered::<(&Transform, &mut Visibility), (With<Mesh3d>, Without<ChildOf>)>()
        .iter_mut(world)
    {
        if gates.iter().any(|gate| gate.translation == at.translation) {
            *shown = Visibility::Hidden;
        }
    }
}

pub fn shoot_from(theatre: &mut Theatre, pose: Transform) -> RgbImage {
    theatre.look_from(Some(pose));
    theatre.advance(2 * STEP);
    theatre.picture()
}

fn share(pixels: usize) -> f32 {
    pixels as f32 / SIZE.element_product() as f32
}

/// Changes Haven's gate on the server, which no content file can do.
fn refit(theatre: &mut Theatre, change: fn(Gate) -> Gate) {
    let gates = &mut theatre.server().resource_mut::<Catalogue>().into_inner().gates;
    let gate = gates.get_mut("haven_gate").unwrap();
    *gate = change(gate.clone());
}

/// The pixels of a gate's arch, less its rim.
pub fn opening(theatre: &mut Theatre, gate: &str) -> Vec<UVec2> {
    let size = theatre.server().resource::<Catalogue>().gates[gate].size;
    let radius = size.min_element() / 2.0;
    let world = theatre.client();
    let mut cameras = world.query_filtered::<(&Camera, &GlobalTransform), With<GateCamera>>();
    let ((camera, eye), gate) = (cameras.single(world).unwrap(), stance(gate));
    let is_inside = |pixel: &UVec2| {
        let ray = camera.viewport_to_world(eye, pixel.as_vec2() + 0.5).unwrap();
        let point =
            ray.plane_intersection_point(gate.translation, InfinitePlane3d::new(gate.forward()));
        point.is_some_and(|point| {
            let at = (gate.rotation.inverse() * (point - gate.translation)).xy();
            let corner = Vec2::new(size.x / 2.0, size.y) - radius;
            at.y > RIM && (at.abs() - corner).max(Vec2::ZERO).length() < radius - RIM
        })
    };
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| UVec2::new(x, y))).filter(is_inside).collect()
}

/// From three angles, the share of the opening's pixels that a camera at the far side sees otherwise.
/// Cy stands just behind the far opening, where only the gate's camera could see him.
fn errors_of_the_view(quality: Quality, prepare: fn(&mut Theatre)) -> [f32; 3] {
    let mut theatre = held_still(quality, prepare);
    theatre.draw(false);
    let (ada, cy) = (theatre.ada, theatre.join_at("cy", Vec2::new(-800.0, -35.8)));
    compare_views(&mut theatre, ["haven_gate", "aurora_gate"], |theatre| {
        theatre.place(cy, TIDEWATCH);
        theatre.place(ada, arrival_of("aurora_ridge"));
    })
}

/// `cross` puts the player on the far side of a pair of gates.
pub fn compare_views(
    theatre: &mut Theatre,
    pair: [&str; 2],
    cross: impl FnOnce(&mut Theatre),
) -> [f32; 3] {
    theatre.draw(false);
    let ada = theatre.ada;
    theatre.say(ada, "unequip wolf_pup");
    theatre.advance(seconds(1.5));
    theatre.hide::<With<LocalTraveller>>();
    // Each stone frame has the light of its own side.
    hide_the_frames(theatre);
    let gates = pair.map(stance);
    let angles = [Vec3::new(0.0, 4.5, -9.0), Vec3::new(3.2, 1.6, -4.0), Vec3::new(-2.5, 3.0, -3.5)];
    let angles =
        angles.map(|eye| Transform::from_translation(eye).looking_at(Vec3::Y * 2.2, Vec3::Y));
    theatre.draw(true);
    let seen =
        angles.map(|angle| (shoot_from(theatre, gates[0] * angle), opening(theatre, pair[0])));

    theatre.draw(false);
    cross(theatre);
    // The gate that stands in the far opening is no part of the view, and only this camera would see its rim.
    let world = theatre.client();
    for (name, mut shown) in world.query::<(&Name, &mut Visibility)>().iter_mut(world) {
        if name.as_str() == "Gate opening" {
            *shown = Visibility::Hidden;
        }
    }
    theatre.draw(true);
    let behind = gates[1] * Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    std::array::from_fn(|index| {
        let (picture, opening) = &seen[index];
        assert!(share(opening.len()) > 0.05);
        let wrong = differences(picture, &shoot_from(theatre, behind * angles[index]));
        let is_inside = |pixel: &&UVec2| {
            opening.binary_search_by_key(&(pixel.y, pixel.x), |it| (it.y, it.x)).is_ok()
        };
        wrong.iter().filter(is_inside).count() as f32 / opening.len() as f32
    })
}

fn after_the_plugin<M>(theatre: &mut Theatre, system: impl IntoScheduleConfigs<ScheduleSystem, M>) {
    let ordered = system.after(GateViewSystems).before(ViewSystems::Draw);
    theatre.client().resource_mut::<Schedules>().add_systems(Update, ordered);
}

#[test]
fn a_gate_shows_what_a_camera_at_the_far_side_sees() {
    for quality in [Quality::Low, Quality::High] {
        let errors = errors_of_the_view(quality, |_| ());
        println!("{quality:?}: {errors:?}");
        assert!(errors.iter().all(|&error| error <= MOST_CHANGE), "{errors:?} at {quality:?}");
    }
}

#[test]
fn a_wide_gate_and_a_tall_one_show_the_far_side_from_edge_to_edge() {
    let wide: fn(&mut Theatre) = |theatre| refit(theatre, |gate| gate.with_size(12.0, 3.5));
    let tall: fn(&mut Theatre) = |theatre| refit(theatre, |gate| gate.with_size(2.4, 9.0));
    for prepare in [wide, tall] {
        let errors = errors_of_the_view(Quality::Low, prepare);
        println!("{errors:?}");
        assert!(errors.iter().all(|&error| error <= MOST_CHANGE), "{errors:?}");
    }
}

#[test]
fn with_no_perspective_or_no_clipping_the_view_is_seen_to_be_wrong() {
    let with_a_fixed_camera: fn(&mut Theatre) = |theatre| {
        after_the_plugin(theatre, |mut far: Single<&mut Transform, With<FarCamera>>| {
            far.translation = stance("aurora_gate").transform_point(Vec3::new(0.0, 2.0, 5.0));
        });
    };
    let with_the_usual_lens: fn(&mut Theatre) = |theatre| {
        after_the_plugin(
            theatre,
            |own: Single<&Projection, With<GateCamera>>,
             mut far: Single<
                (&mut Camera, &mut Projection),
                (With<FarCamera>, Without<GateCamera>),
            >| {
                let Projection::Perspective(lens) = *own else { return };
                (far.0.viewport, *far.1) = (None, Projection::custom(lens.clone()));
            },
        );
    };
    for prepare in [with_a_fixed_camera, with_the_usual_lens] {
        let errors = errors_of_the_view(Quality::Low, prepare);
        println!("{errors:?}");
        assert!(errors.iter().all(|&error| error > MOST_CHANGE), "{errors:?}");
    }
}

#[derive(Debug)]
pub struct Trip {
    /// The share of pixels that the swap changed.
    pub at_the_swap: f32,
    /// And that changed afterwards, as seen from the same spot.
    pub loaded_later: f32,
    pub black_frames: usize,
    /// Where the player was drawn in the last frame of the step through, if there was such a step.
    stepped_to: Option<Transform>,
}

impl Trip {
    pub fn film(theatre: &mut Theatre, gate: &str) -> Self {
        let (ada, jumps) = (theatre.ada, theatre.client().resource::<Transition>().jumps());
        theatre.forget_events(ada);
        theatre.step();
        theatre.say(ada, &format!("enter {gate}"));
        let (mut frames, mut swap, mut stepped_to) = (vec![theatre.picture()], None, None);
        while !theatre.events(ada).contains(&"released") {
            assert!(frames.len() < 60, "the trip never ended");
            theatre.step();
            frames.push(theatre.picture());
            let world = theatre.client();
            let mut player =
                world.query_filtered::<(&Presence, &Transform), With<LocalTraveller>>();
            let (presence, own) = player.single(world).unwrap();
            stepped_to = presence.through_gate(own, Vec3::ZERO).or(stepped_to);
            if swap.is_none() && world.resource::<Transition>().jumps() != jumps {
                let pose =
                    *world.query_filtered::<&Transform, With<GateCamera>>().single(world).unwrap();
                swap = Some((frames.len() - 1, pose));
            }
        }
        assert_eq!(
            theatre.events(ada),
            ["teleport_started", "covered", "teleported", "revealed", "released"]
        );
        let (first, pose) = swap.unwrap();
        theatre.draw(false);
        theatre.advance(seconds(2.0));
        theatre.draw(true);
        let settled = shoot_from(theatre, pose);
        theatre.look_from(None);
        let is_black =
            |frame: &&RgbImage| share(frame.pixels().filter(|it| it.0 == [0; 3]).count()) > 0.5;
        let trip = Self {
            at_the_swap: share(differences(&frames[first - 1], &frames[first]).len()),
            loaded_later: share(differences(&frames[first], &settled).len()),
            black_frames: frames.iter().filter(is_black).count(),
            stepped_to,
        };
        println!("{gate}: {trip:?}");
        trip
    }
}

/// On the way back the camera starts behind the gate.
#[test]
fn a_warm_trip_has_no_black_no_missing_cell_and_no_seam_either_way() {
    for quality in [Quality::Low, Quality::High] {
        let mut theatre = held_still(quality, |_| ());
        for gate in ["haven_gate", "aurora_gate"] {
            let trip = Trip::film(&mut theatre, gate);
            assert!(trip.at_the_swap <= MOST_CHANGE && trip.loaded_later < 0.005, "{trip:?}");
            assert_eq!(trip.black_frames, 0);
        }
    }
}

#[test]
fn a_gate_of_any_size_is_glided_through_and_the_step_ends_where_the_traveller_lands() {
    let wide: fn(Gate) -> Gate = |gate| gate.with_size(12.0, 3.5).keeping_motion();
    let small: fn(Gate) -> Gate = |gate| gate.with_size(1.4, 2.2);
    for (change, across, kept) in [(wide, 4.5, 4.5), (small, 1.0, 0.0)] {
        let mut theatre = held_still(Quality::Low, |_| ());
        let ada = theatre.ada;
        theatre.draw(false);
        refit(&mut theatre, change);
        theatre.place(ada, stance("haven_gate").transform_point(Vec3::new(across, 0.0, -2.0)).xz());
        theatre.advance(seconds(2.0));
        hide_the_frames(&mut theatre);
        theatre.draw(true);

        let trip = Trip::film(&mut theatre, "haven_gate");

        assert!(trip.at_the_swap <= MOST_CHANGE && trip.black_frames == 0, "{trip:?}");
        let landing = Transform::from(theatre.client().resource::<Transition>().landing().unwrap());
        let offset = landing.translation.xz().distance(arrival_of("aurora_ridge"));
        assert!((offset - kept).abs() < 0.1, "{offset}");
        let end = trip.stepped_to.unwrap();
        assert!(end.translation.distance(landing.translation) < 1e-3, "{end:?} {landing:?}");
        assert!(end.rotation.angle_between(landing.rotation) < 1e-2, "{end:?} {landing:?}");
    }
}

#[test]
fn with_no_glide_the_swap_is_seen_and_with_no_warming_the_world_loads() {
    let mut theatre = held_still(Quality::Low, |theatre| {
        after_the_plugin(theatre, |player: Single<&Transform, With<LocalTraveller>>, mut camera: Single<&mut Transform, (With<GateCamera>, Without<LocalTraveller>)>| {
            **camera = **player * Transform::from_xyz(0.0, 3.0, 8.0);
        });
    });
    assert!(Trip::film(&mut theatre, "haven_gate").at_the_swap > MOST_CHANGE);

    let mut theatre = held_still(Quality::Low, switch_warming_off);
    assert!(Trip::film(&mut theatre, "haven_gate").loaded_later > 0.005);
}

#[test]
fn with_reduced_motion_or_a_cold_far_side_the_trip_fades() {
    let mut theatre = held_still(Quality::Low, |theatre| {
        theatre.client().resource_mut::<TeleportStyle>().reduced_motion = true;
    });
    assert!(Trip::film(&mut theatre, "haven_gate").black_frames > 0);

    let ada = theatre.ada;
    theatre.client().resource_mut::<TeleportStyle>().reduced_motion = false;
    theatre.place(ada, SHRINE);
    theatre.client().insert_resource(CellJobs::Paced(seconds(1.0)));
    theatre.say(ada, "gate tidewatch");
    theatre.advance(4 * STEP);
    assert!(Trip::film(&mut theatre, "opened/1").black_frames > 0);
}

fn undrawn(settings: &[&str]) -> Theatre {
    let mut theatre = Theatre::new(settings, SIZE / 3, Quality::Low);
    let ada = theatre.ada;
    theatre.draw(false);
    theatre.place(ada, THRESHOLD);
    theatre.advance(seconds(1.0));
    theatre
}

#[test]
fn contact_to_control_takes_at_most_1200_ms_and_two_round_trips() {
    let mut theatre = undrawn(&[]);
    let ada = theatre.ada;
    for (round_trip, gate) in
        ROUND_TRIPS.into_iter().zip(["haven_gate", "aurora_gate"].into_iter().cycle())
    {
        theatre.weather(ada).delay = round_trip / 2;
        theatre.forget_events(ada);
        theatre.say(ada, &format!("enter {gate}"));
        let contact = theatre.now() + STEP;
        theatre.expect(ada, "covered");
        assert_eq!(theatre.client().resource::<Transition>().glide(), 1.0);
        let taken = theatre.expect_at(ada, "released").0 - contact;
        println!("{taken:?} at {round_trip:?}");
        assert!(taken <= seconds(1.2) + 2 * round_trip, "{taken:?} at {round_trip:?}");
        theatre.advance(seconds(1.0));
    }
}

/// The harness checks at every step that no cut is seen.
#[test]
fn whatever_stops_a_glide_at_any_step_the_camera_and_the_input_come_back() {
    let mut theatre = undrawn(&["death.pose=100ms", "transition.min_black=0s"]);
    let ada = theatre.ada;
    theatre.client().insert_resource(CellJobs::Paced(default()));
    for steps in [1, 6, 11, 13, 16] {
        for mishap in ["kill ada", "cancel ada", "place ada 0 0"] {
            theatre.say(ada, "enter haven_gate");
            theatre.advance(steps * STEP);
            theatre.submit(mishap);
            theatre.settle(ada);
            let world = theatre.client();
            let camera =
                *world.query_filtered::<&Transform, With<GateCamera>>().single(world).unwrap();
            let player = theatre.get::<Transform>(ada).translation + Vec3::Y * 1.9;
            let is_on_its_orbit =
                (player - camera.translation).angle_between(*camera.forward()) < 0.01;
            assert!(is_on_its_orbit, "{mishap} after {steps} steps");
            theatre.place(ada, THRESHOLD);
            theatre.advance(8 * STEP);
        }
    }
}

#[test]
fn gates_that_have_been_used_and_have_closed_leave_no_entity_asset_or_warm_point() {
    let mut theatre =
        undrawn(&["gate.lifetime=500ms", "transition.fade_out=40ms", "transition.fade_in=50ms"]);
    let ada = theatre.ada;
    // Monsters roam in and out of sight, which would change the count.
    theatre.server().resource_mut::<Catalogue>().monsters.clear();
    theatre.place(ada, TIDEWATCH);
    theatre.op("skill ada magic 99");
    ["law", "air", "fire", "earth"]
        .into_iter()
        .for_each(|rune| _ = theatre.op(&format!("give ada {rune}_rune 9000")));
    let [early, late] = [1..=10, 11..=200].map(|gates| {
        for number in gates {
            theatre.say(ada, ["gate tidewatch", "gate elderwood"][number % 2]);
            theatre.advance(6 * STEP);
            theatre.say(ada, &format!("enter opened/{number}"));
            theatre.expect(ada, "released");
        }
        theatre.advance(seconds(1.5));
        let world = theatre.client();
        [
            world.query::<()>().iter(world).count(),
            world.query::<&WarmPoint>().iter(world).count(),
            theatre.count_assets(),
        ]
    });
    assert_eq!(theatre.outcomes("gate"), ["arrived"; 200]);
    assert_eq!(late, early);
}

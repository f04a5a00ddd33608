//! Each part of the portal is on the screen and on the ground, until the cast ends.

use std::f32::consts::TAU;

use bevy::prelude::*;
use farstep_client::{game::preferences::Quality, teleport::LocalTraveller};
use image::RgbImage;

use crate::harness::*;
use crate::theatre::{Theatre, differences};

const BRIDGE: Vec2 = Vec2::new(700.0, 552.7);
/// The most that a ring may lie above the ground, in metres.
const CLEARANCE: f32 = 0.3;

/// An even hillside of about 20° that falls towards the camera, which looks north.
fn slope() -> Vec2 {
    let normal = |point: Vec2| CONTENT.grounds.island().terrain(point).unwrap().normal;
    let fits = |&point: &Vec2| {
        let around = (0..8).map(|turn| point + 2.5 * Vec2::from_angle(turn as f32 * TAU / 8.0));
        let is_clear = |point| {
            CONTENT
                .grounds
                .island()
                .top(point)
                .is_some_and(|feet| CONTENT.grounds.island().footing(feet).is_ok())
        };
        (0.9..0.95).contains(&normal(point).y)
            && around
                .into_iter()
                .all(|near| is_clear(near) && normal(near).dot(normal(point)) > 0.995)
    };
    let points = (0..100).flat_map(|x| {
        (0..100).map(move |z| FROSTPEAK + Vec2::new(x as f32 - 50.0, z as f32 - 50.0))
    });
    points.into_iter().find(fits).expect("Frostpeak has such a slope")
}

struct Shoot {
    theatre: Theatre,
    feet: Vec3,
}

impl Shoot {
    fn parts(&mut self, name: &str) -> Vec<(Entity, GlobalTransform)> {
        let world = self.theatre.client();
        let mut named = world.query::<(Entity, &Name, &GlobalTransform)>();
        named
            .iter(world)
            .filter(|(_, own, _)| own.starts_with(name))
            .map(|(entity, _, &at)| (entity, at))
            .collect()
    }

    fn picture_of(&mut self, part: Option<Entity>) -> RgbImage {
        for (entity, _) in self.parts("Portal") {
            let visibility =
                if Some(entity) == part { Visibility::Inherited } else { Visibility::Hidden };
            self.theatre.client().entity_mut(entity).insert(visibility);
        }
        self.theatre.advance(2 * STEP);
        self.theatre.picture()
    }

    fn pixel(&mut self, point: Vec3) -> UVec2 {
        let world = self.theatre.client();
        let (camera, eye) = world
            .query_filtered::<(&Camera, &GlobalTransform), With<IsDefaultUiCamera>>()
            .single(world)
            .unwrap();
        camera.world_to_viewport(eye, point).unwrap().as_uvec2()
    }

    fn ground_under(&self, point: Vec3) -> Vec3 {
        point.with_y(CONTENT.grounds.island().surface(point + Vec3::Y * 0.5).unwrap().height)
    }

    /// The share of a part's circle, just over the ground, at which the part is drawn.
    fn coverage(&mut self, drawn: &[UVec2], part: GlobalTransform, radius: f32) -> f32 {
        let is_drawn =
            |&point: &Vec3| drawn.contains(&self.pixel(self.ground_under(point) + Vec3::Y * 0.12));
        circle(part, radius).filter(is_drawn).count() as f32 / 24.0
    }
}

fn circle(part: GlobalTransform, radius: f32) -> impl Iterator<Item = Vec3> {
    (0..24).map(move |turn| {
        part.transform_point(Quat::from_rotation_y(turn as f32 * TAU / 24.0) * Vec3::X * radius)
    })
}

#[test]
fn veil_rings_and_motes_show_touch_the_ground_and_go_with_a_cancel() {
    let settings = ["home.cast=1h", "transition.fade_out=50ms", "transition.fade_in=50ms"];
    let mut shoot = Shoot {
        theatre: Theatre::new(&settings, UVec2::new(640, 360), Quality::Low),
        feet: Vec3::ZERO,
    };
    let ada = shoot.theatre.ada;
    shoot.theatre.press(KeyCode::ArrowUp, 12);
    shoot.theatre.hide::<Or<(With<LocalTraveller>, (With<Node>, Without<ChildOf>))>>();

    for (place, point) in [("the slope", slope()), ("the bridge", BRIDGE)] {
        shoot.theatre.client().resource_mut::<Time<Virtual>>().unpause();
        shoot.theatre.place(ada, point);
        shoot.theatre.begin(ada, "home");
        shoot.theatre.advance(seconds(0.5));
        shoot.theatre.client().resource_mut::<Time<Virtual>>().pause();
        shoot.feet = shoot.theatre.get::<Transform>(ada).translation;
        assert_eq!(CONTENT.grounds.island().surface(shoot.feet).unwrap().built, point == BRIDGE);
        let bare = shoot.picture_of(None);

        let [(veil, veil_at)] = shoot.parts("Portal veil")[..] else { panic!("one veil") };
        let drawn = differences(&shoot.picture_of(Some(veil)), &bare);
        // On the veil itself, since it begins too low to be seen in front of the floor within.
        let coverage = shoot.coverage(&drawn, veil_at, 0.99);
        assert!(coverage > 0.9, "the veil leaves a gap over {place}: {coverage}");

        let rings = shoot.parts("Portal ring");
        assert_eq!(rings.len(), 2);
        for (ring, ring_at) in rings {
            let drawn = differences(&shoot.picture_of(Some(ring)), &bare);
            // The bridge's rails stand in front of some of it.
            assert!(shoot.coverage(&drawn, ring_at, 1.65) > 0.7, "a ring is buried in {place}");
            let heights: Vec<_> =
                circle(ring_at, 1.65).map(|point| point.y - shoot.ground_under(point).y).collect();
            assert!(
                heights.iter().all(|height| height.abs() < CLEARANCE),
                "a ring floats over {place}: {heights:?}"
            );
        }

        let [(motes, motes_at)] = shoot.parts("Portal motes")[..] else { panic!("one effect") };
        let drawn = differences(&shoot.picture_of(Some(motes)), &bare);
        let lowest_row = drawn.iter().map(|pixel| pixel.y).max();
        assert!(
            drawn.len() > 100 && lowest_row > Some(shoot.pixel(shoot.feet).y),
            "no motes rise from {place}"
        );
        assert!(motes_at.translation().distance(shoot.feet) < 0.15, "the motes start off {place}");

        for (part, _) in shoot.parts("Portal") {
            shoot.theatre.client().entity_mut(part).insert(Visibility::Inherited);
        }
        shoot.theatre.say(ada, "stop");
        shoot.theatre.expect(ada, "teleport_cancelled");
        let left = differences(&shoot.theatre.picture(), &bare);
        assert!(left.len() < 20, "{} pixels of the portal are left on {place}", left.len());
    }
}

//! A model in one piece, with no special name, is walked on and bumped into as it looks.

use std::f32::consts::TAU;

use bevy::prelude::*;
use farstep_shared::{
    game::world::{
        Ground, Intent, RUN_SPEED, Rolls, Unfit, find_path, find_path_to, is_enclosed, walk_line,
    },
    teleport::Arrival,
};

use super::{
    glb::{Glb, YARD, cuboid},
    models::yard,
};

type Cuboid = ([f32; 3], [f32; 3]);

/// A model in the yard. Points are in the model's own coordinates, times its scale.
struct Yard {
    ground: Ground,
    frame: Transform,
}

impl Yard {
    fn of(cuboids: impl IntoIterator<Item = Cuboid>) -> Self {
        Self::with(cuboids.into_iter().flat_map(|(foot, size)| cuboid(foot, size)), 33.0, 1.0)
    }

    fn with(triangles: impl IntoIterator<Item = [Vec3; 3]>, facing: f32, scale: f32) -> Self {
        let place =
            YARD.replace("z = 0 }]", &format!("z = 0, facing = {facing}, scale = {scale} }}]"));
        let content = yard(Glb::in_one_piece(triangles).bytes(), &place).unwrap();
        let turn = Quat::from_rotation_y((180.0 - facing).to_radians());
        let frame = Transform::from_xyz(300.0, 10.0, 300.0).with_rotation(turn);
        Self { ground: content.grounds.island().clone(), frame }
    }

    fn at(&self, point: [f32; 3]) -> Vec3 {
        self.frame * Vec3::from(point)
    }

    /// To the nearest decimetre.
    fn own(&self, point: Vec3) -> [f32; 3] {
        let own = self.frame.rotation.inverse() * (point - self.frame.translation);
        ((own * 10.0).round() / 10.0).into()
    }

    /// Strides as a server does. Every stride must end where a traveller could also land.
    fn follow(&self, from: [f32; 3], path: Vec<Vec2>) -> [f32; 3] {
        let mut stance = Arrival { position: self.at(from), ..default() };
        let mut intent = Intent::Follow(path.into());
        for _ in 0..500 {
            if intent == Intent::Stand {
                break;
            }
            intent.stride(&self.ground, &mut stance, RUN_SPEED);
            let footing = self.ground.footing(stance.position).unwrap();
            assert!(footing.distance(stance.position) < 1e-3, "{:?}", self.own(stance.position));
        }
        self.own(stance.position)
    }

    /// Where a straight walk ends. The planner must foresee whether it gets there.
    #[track_caller]
    fn walk(&self, from: [f32; 3], [x, z]: [f32; 2]) -> [f32; 3] {
        let goal = self.at([x, 0.0, z]).xz();
        let end = self.follow(from, vec![goal]);
        let foreseen = walk_line(&self.ground, self.at(from), goal).map(|it| self.own(it));
        assert_eq!(foreseen, Some(end).filter(|end| [end[0], end[2]] == [x, z]), "{end:?}");
        end
    }

    fn go(&self, from: [f32; 3], to: [f32; 3]) -> [f32; 3] {
        self.follow(from, find_path_to(&self.ground, self.at(from), self.at(to)))
    }
}

/// They rise towards +z from the origin.
fn stairs(count: u8, rise: f32, run: f32) -> impl Iterator<Item = Cuboid> {
    (0..count)
        .map(f32::from)
        .map(move |n| ([0.0, 0.0, run * (n + 0.5)], [2.0, rise * (n + 1.0), run]))
}

#[test]
fn a_slab_bears_if_it_is_a_step_high_and_otherwise_blocks() {
    let onto = |foot, height| {
        Yard::of([([0.0, foot, 0.0], [4.0, height, 4.0])]).walk([0.0, 0.0, -5.0], [0.0; 2])
    };
    assert_eq!(onto(0.0, 0.1), [0.0, 0.1, 0.0]);
    assert_eq!(onto(0.0, 0.5), [0.0, 0.5, 0.0]);
    assert_eq!(onto(0.0, 0.6), [0.0, 0.0, -2.2]);
    assert_eq!(onto(0.4, 0.3), [0.0, 0.0, -2.2]);
    assert_eq!(onto(0.0, 3.0), [0.0, 0.0, -2.4]);
    assert_eq!(onto(1.5, 0.2), [0.0, 0.0, -2.2]);
    assert_eq!(onto(2.0, 0.2), [0.0, 0.0, 0.0]);

    let doubled = Yard::with(cuboid([0.0; 3], [2.0, 0.25, 2.0]), 0.0, 2.0);
    assert_eq!(doubled.walk([0.0, 0.0, -5.0], [0.0, 1.9]), [0.0, 0.5, 1.9]);
}

#[test]
fn no_stride_passes_through_a_thin_low_fence() {
    let yard = Yard::of([([0.0; 3], [20.0, 0.7, 0.0])]);
    for start in 0..12_u8 {
        let [.., z] = yard.walk([0.0, 0.0, -2.0 - 0.025 * f32::from(start)], [0.0, 3.0]);
        assert_eq!(z, -0.2);
    }
    // It is slid along.
    let [x, _, z] = yard.walk([0.0, 0.0, -1.0], [6.0, 1.0]);
    assert!(x > 5.5 && z == -0.2, "{x}, {z}");
}

#[test]
fn an_arch_is_walked_through_and_a_path_finds_a_narrow_one() {
    let pier = |x| ([x, 0.0, 0.0], [14.0, 2.2, 1.0]);
    let yard = Yard::of([pier(-7.7), pier(7.7), ([0.0, 2.2, 0.0], [29.4, 1.0, 1.0])]);
    assert_eq!(yard.walk([0.0, 0.0, -4.0], [0.0, 4.0]), [0.0, 0.0, 4.0]);
    assert_eq!(yard.walk([2.0, 0.0, -4.0], [2.0, 4.0]), [2.0, 0.0, -0.9]);
    for x in [2.0, 2.3, 2.5, 2.8] {
        let path = find_path(&yard.ground, yard.at([x, 0.0, -4.0]), yard.at([3.0, 0.0, 4.0]).xz());
        assert!(path.iter().all(|it| it.distance(Vec2::splat(300.0)) < 6.0), "{path:?}");
        assert_eq!(yard.follow([x, 0.0, -4.0], path), [3.0, 0.0, 4.0]);
    }
    assert_eq!(yard.ground.top(Vec2::splat(300.0)).map(|it| yard.own(it)), Some([0.0; 3]));
}

#[test]
fn stairs_of_any_usual_pitch_are_climbed_and_descended() {
    for (count, rise, run) in [(10, 0.2, 0.3), (20, 0.1, 0.1), (4, 0.5, 0.5), (8, 0.25, 0.2)] {
        let length = f32::from(count) * run;
        let yard =
            Yard::of(stairs(count, rise, run).chain([([0.0, 0.0, length + 2.0], [2.0, 2.0, 4.0])]));
        assert_eq!(yard.walk([0.0, 0.0, -2.0], [0.0, 4.0]), [0.0, 2.0, 4.0], "{rise} by {run}");
        assert_eq!(yard.walk([0.0, 2.0, 4.0], [0.0, -2.0]), [0.0, 0.0, -2.0], "{rise} by {run}");
        assert_eq!(yard.walk([0.0, 2.0, 4.0], [5.0, 4.0])[1], 2.0, "nobody falls off the side");
    }
}

#[test]
fn a_ramp_is_climbed_unless_it_is_too_steep() {
    let up = |height| {
        let [a, b, c, d] =
            [[-2.0, 0.0, 0.0], [-2.0, height, 2.0], [2.0, height, 2.0], [2.0, 0.0, 0.0]]
                .map(Vec3::from);
        Yard::with([[a, b, c], [a, c, d]], 0.0, 1.0).walk([0.0, 0.0, -2.0], [0.0, 1.6])[1]
    };
    assert_eq!([1.0, 2.0, 3.5].map(up), [0.8, 1.6, 0.0]);
}

/// A deck of planks with gaps between, 3 m up on four posts, with stairs to it.
fn scaffold() -> Yard {
    let planks = (0..12_u8).map(|n| ([0.0, 2.9, 4.25 + 0.5 * f32::from(n)], [6.0, 0.1, 0.4]));
    let posts = [[-2.9, 4.2], [2.9, 4.2], [-2.9, 9.8], [2.9, 9.8]];
    let posts = posts.map(|[x, z]| ([x, 0.0, z], [0.2, 2.9, 0.2]));
    Yard::of(stairs(10, 0.3, 0.4).chain(planks).chain(posts))
}

#[test]
fn a_scaffold_is_walked_on_and_under_and_a_path_leads_to_either_floor() {
    let yard = scaffold();
    let (below, above) = ([1.5, 0.0, 8.0], [1.5, 3.0, 8.0]);
    assert_eq!(yard.walk([-6.0, 0.0, 7.0], [6.0, 7.0]), [6.0, 0.0, 7.0]);
    assert_eq!(yard.walk([0.0, 0.0, -2.0], [0.0, 9.0]), [0.0, 3.0, 9.0]);
    assert_eq!(yard.go(below, above), above);
    assert_eq!(yard.go(above, below), below);
    let mut rolls = Rolls::new(1);
    for _ in 0..100 {
        let point = (Vec2::from_angle(rolls.roll() * TAU) * (8.0 + 4.0 * rolls.roll())).round();
        let afar = [point.x, 0.0, point.y + 5.0];
        let deck = [
            (rolls.roll() * 50.0 - 25.0).round() / 10.0,
            3.0,
            (45.0 + rolls.roll() * 50.0).round() / 10.0,
        ];
        assert_eq!(yard.go(afar, deck), deck, "from {afar:?}");
        assert_eq!(yard.go(deck, afar), afar, "from {deck:?}");
    }
    assert!(!is_enclosed(&yard.ground, yard.at(above)));
}

#[test]
fn nobody_lands_inside_a_closed_model_but_anyone_may_under_an_awning() {
    let block = cuboid([0.0; 3], [6.0, 4.0, 6.0]);
    let is_underside = |it: &[Vec3; 3]| it.iter().all(|corner| corner.y == 0.0);
    for has_bottom in [true, false] {
        let yard =
            Yard::with(block.into_iter().filter(|it| has_bottom || !is_underside(it)), 0.0, 1.0);
        let middle = yard.at([0.0; 3]);
        assert_eq!(yard.ground.footing(middle), Err(Unfit::InsideCollider));
        assert_eq!(yard.ground.top(middle.xz()).map(|it| yard.own(it)), Some([0.0, 4.0, 0.0]));
        let beside = yard.ground.nearest_footing(middle, 5.0).unwrap();
        assert!((3.3..3.7).contains(&(beside - middle).abs().max_element()), "{beside}");
    }
    let awning = block.into_iter().filter(|it| it.iter().all(|corner| corner.y == 4.0));
    assert_eq!(Yard::with(awning, 0.0, 1.0).walk([0.0, 0.0, -5.0], [0.0; 2]), [0.0; 3]);
}

#[test]
fn a_model_may_have_any_number_of_plain_parts() {
    let tile = |n: u16| ([f32::from(n % 40) / 4.0, 0.0, f32::from(n / 40) / 4.0], [0.2, 0.3, 0.2]);
    assert_eq!(Yard::of((0..1600).map(tile)).walk([-2.0, 0.0, -1.0], [9.0, 9.0]), [9.0, 0.3, 9.0]);
}

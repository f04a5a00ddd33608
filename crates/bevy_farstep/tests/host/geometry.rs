//! Gates of other sizes, and games on another plane.

use super::*;

/// A gate whose front looks south, 1 m north of the origin, to a place that faces east.
fn arch(game: &mut Plain, north: Vec3, change: fn(Gate) -> Gate) -> TeleportRequest {
    let world = game.server();
    world.resource_mut::<Routes>().insert(Route::gate(&default()));
    let peak = Destination::new("Peak", Arrival { position: FAR, facing: Facing(90.0) });
    Registry::insert_destination(world, "peak".into(), peak);
    let at = Arrival { position: north, facing: Facing(180.0) };
    let gate = change(Gate::new("arch".into(), "Arch", at, "peak".into()));
    world.spawn(gate.clone());
    world.flush();
    gate.request()
}

/// Where a hero who goes in like this comes out, and how fast.
fn pass(
    game: &mut Plain,
    request: TeleportRequest,
    at: Transform,
    speed: Vec3,
) -> (Transform, Vec3) {
    let hero = game.character;
    game.server().entity_mut(hero).insert((at, Momentum(speed)));
    game.server().request_teleport(hero, request).unwrap();
    game.server().entity_mut(hero).insert(Momentum(Vec3::splat(99.0)));
    game.stage.advance(seconds(3.0));
    let (&at, momentum) = game.server().entity(hero).components::<(&Transform, &Momentum)>();
    (at, momentum.0)
}

#[test]
fn a_wide_gate_is_entered_anywhere_along_its_opening_and_no_farther() {
    let mut game = Plain::new();
    let request = arch(&mut game, Vec3::NEG_Z, |gate| gate.with_size(40.0, 6.0));
    let hero = game.character;
    for (x, is_in_reach) in [(-19.9, true), (0.0, true), (19.9, true), (23.0, false)] {
        game.server().entity_mut(hero).insert(Transform::from_xyz(x, 0.0, 0.0));
        assert_eq!(
            game.server().dry_run_teleport(hero, request.clone()).is_ok(),
            is_in_reach,
            "{x}"
        );
    }
    let (at, speed) = pass(&mut game, request, Transform::from_xyz(15.0, 0.0, 0.0), Vec3::NEG_Z);
    assert_eq!((at.translation, speed), (FAR, Vec3::ZERO));
}

#[test]
fn a_gate_can_keep_a_travellers_offset_angle_and_momentum() {
    let mut game = Plain::new();
    let request = arch(&mut game, Vec3::NEG_Z, |gate| gate.with_size(20.0, 6.0).keeping_motion());
    let leaping = Arrival { position: Vec3::new(7.0, 2.0, 0.0), facing: Facing(10.0) };
    let (at, speed) = pass(&mut game, request, leaping.into(), Vec3::new(0.0, -3.0, -8.0));

    // North has become east, so the right hand points south.
    assert!(at.translation.abs_diff_eq(FAR + Vec3::new(0.0, 2.0, 7.0), 1e-3), "{at:?}");
    assert!((Arrival::from(&at).facing.0 - 100.0).abs() < 1e-2, "{at:?}");
    assert!(speed.abs_diff_eq(Vec3::new(8.0, -3.0, 0.0), 1e-3), "{speed}");
}

#[test]
fn a_2d_game_stays_in_its_plane() {
    let mut game = Plain::new();
    Registry::set_ground_plane(game.server(), GroundPlane::XY);
    let request = arch(&mut game, Vec3::Y, |gate| gate.with_size(20.0, 6.0).keeping_motion());
    let hero = game.character;
    let dog = game.server().spawn((TravelsWith(hero), Transform::from_xyz(7.0, -1.0, 0.0))).id();

    let (at, speed) = pass(&mut game, request, Transform::from_xyz(7.0, 0.0, 10.0), Vec3::Y);

    assert!(at.translation.abs_diff_eq(FAR + Vec3::new(0.0, -7.0, 10.0), 1e-3), "{at:?}");
    assert!(at.up().abs_diff_eq(Vec3::X, 1e-3) && at.back().abs_diff_eq(Vec3::Z, 1e-3), "{at:?}");
    assert!(speed.abs_diff_eq(Vec3::X, 1e-3), "{speed}");
    let behind = game.server().get::<Transform>(dog).unwrap().translation - at.translation;
    assert!(behind.abs_diff_eq(Vec3::new(-1.0, 0.0, -10.0), 1e-3), "{behind}");

    let registry = game.client().resource::<Registry>();
    assert!(registry.reaches(&atlas().stations[0], &Space::MAIN, Vec3::Z * 10.0));
    let near = |point| registry.destinations_near(&Space::MAIN, point, 12.0).count();
    assert_eq!([FAR + Vec3::Y * 50.0, FAR + Vec3::Z * 50.0].map(near), [0, 3]);
}

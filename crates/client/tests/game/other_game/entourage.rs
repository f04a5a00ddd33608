//! What travels with a character.

use super::*;

#[test]
fn followers_of_followers_land_beside_their_leader_in_its_step_even_in_a_ring() {
    let Plain { mut stage, character, .. } = Plain::new();
    let world = stage.server.world_mut();
    let mount = world.spawn((TravelsWith(character), Transform::from_xyz(0.0, 0.0, 1.0))).id();
    let straggler = world.spawn((TravelsWith(mount), Transform::from_xyz(90.0, 0.0, 0.0))).id();
    world.entity_mut(character).insert(TravelsWith(straggler));

    let east = Arrival { position: FAR, facing: Facing(90.0) };
    world.force_teleport(character, &RouteId::FORCED, east).unwrap();

    for (follower, beside) in [(mount, Vec3::NEG_X), (straggler, Vec3::Z * 3.0)] {
        assert!(
            world.get::<Transform>(follower).unwrap().translation.abs_diff_eq(FAR + beside, 1e-3)
        );
    }
}

#[test]
fn a_passenger_with_a_player_of_its_own_is_moved_behind_the_cover() {
    let Plain { mut stage, seat, character } = Plain::new();
    let world = stage.server.world_mut();
    let ferry = world.spawn(farstep_server::teleport::Autonomous).id();
    world.entity_mut(character).insert(TravelsWith(ferry));

    world.force_teleport(ferry, &RouteId::FORCED, Arrival::at(FAR)).unwrap();
    assert_eq!(world.get::<Transform>(character).unwrap().translation, FAR);

    while stage.client(seat).world().resource::<Transition>().landing().is_none() {
        assert!(stage.now() < seconds(5.0), "the passenger's client heard of no move");
        stage.step();
    }
    assert_eq!(stage.client(seat).world().resource::<Transition>().cover(), 1.0);
}

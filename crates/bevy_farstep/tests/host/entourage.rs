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
    let ferry = world.spawn(Autonomous).id();
    world.entity_mut(character).insert(TravelsWith(ferry));

    world.force_teleport(ferry, &RouteId::FORCED, Arrival::at(FAR)).unwrap();
    assert_eq!(world.get::<Transform>(character).unwrap().translation, FAR);

    while stage.client(seat).world().resource::<Transition>().landing().is_none() {
        assert!(stage.now() < seconds(5.0), "the passenger's client heard of no move");
        stage.step();
    }
    assert_eq!(stage.client(seat).world().resource::<Transition>().cover(), 1.0);
}

#[test]
fn a_passenger_who_could_not_make_the_trip_is_left_behind_with_their_own_followers() {
    let teleblock = Refusal::Teleblocked(seconds(9.0));
    let riddle = Refusal::Requirements(vec!["A riddle".into()]);
    for (is_blocked, destination, refusal) in [(true, "far", teleblock), (false, "guarded", riddle)]
    {
        let mut game = Plain::new();
        let refusals = record(game.client(), |it: &TeleportRefused| it.refusal.clone());
        let (passenger, world) = (game.character, game.server());
        let ferry = world.spawn(Autonomous).id();
        let parrot = world.spawn((Autonomous, TravelsWith(ferry))).id();
        let dog = world.spawn((Transform::default(), TravelsWith(passenger))).id();
        world.entity_mut(passenger).insert(TravelsWith(ferry));
        world
            .add_observer(move |mut check: On<CheckRequirement>| check.met = check.entity == ferry);
        world.add_observer(move |mut check: On<CheckConditions>| {
            if is_blocked && check.entity == passenger {
                check.refusals.push(Refusal::Teleblocked(seconds(9.0)));
            }
        });

        world.request_teleport(ferry, to(destination)).unwrap();
        game.stage.advance(seconds(1.0));

        let at = |entity| game.stage.server.world().get::<Transform>(entity).unwrap().translation;
        assert_eq!([ferry, parrot, passenger, dog].map(at), [FAR, FAR, Vec3::ZERO, Vec3::ZERO]);
        assert_eq!(refusals.try_recv(), Ok(refusal));
    }
}

#[test]
fn a_passengers_own_paid_flight_still_arrives() {
    let mut game = Plain::new();
    let (passenger, world) = (game.character, game.server());
    let ferry = world.spawn(Autonomous).id();
    world.entity_mut(passenger).insert(TravelsWith(ferry));
    world.request_teleport(passenger, TeleportRequest::Spell("any".into())).unwrap();

    world.force_teleport(ferry, &RouteId::FORCED, Arrival::at(-FAR)).unwrap();
    game.stage.advance(seconds(3.0));

    assert_eq!(game.position(), FAR);
}

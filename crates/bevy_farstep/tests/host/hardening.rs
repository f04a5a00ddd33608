//! What a host game may do wrong or in an unusual order.

use bevy::ecs::error::{self, FallbackErrorHandler};
use bevy_farstep::client::TeleportAbandoned;
use bevy_replicon::prelude::*;

use super::*;

fn fail<E: Event>(_: On<E>) -> Result {
    Err("the host's query found nothing".into())
}

#[test]
fn a_hook_that_fails_refuses_though_errors_are_only_logged() {
    let hooks: [fn(&mut App) -> &mut App; 5] = [
        |server| server.add_observer(fail::<PlanTeleport>),
        |server| server.add_observer(fail::<CheckPlan>),
        |server| server.add_observer(fail::<CheckConditions>),
        |server| server.add_observer(fail::<PayForTeleport>),
        |server| server.add_observer(fail::<CheckRequirement>),
    ];
    for add_hook in hooks {
        let mut game = Plain::new();
        add_hook(game.stage.server.insert_resource(FallbackErrorHandler(error::ignore)))
            .add_observer(|mut check: On<CheckRequirement>| check.met = true);
        game.travel("guarded");
        game.stage.advance(seconds(4.0));
        assert_eq!((game.position(), game.heard()), (Vec3::ZERO, vec!["refused"]));
    }
}

#[test]
#[should_panic = "the host's query found nothing"]
fn the_hosts_own_handler_still_gets_a_hooks_error() {
    let mut game = Plain::new();
    game.stage.server.add_observer(fail::<PayForTeleport>);
    game.travel("far");
}

#[test]
fn a_check_that_starts_to_fail_ends_a_cast_but_not_a_paid_flight() {
    for (request, end) in
        [(TeleportRequest::Home, Vec3::ZERO), (TeleportRequest::Spell("any".into()), FAR)]
    {
        let mut game = Plain::new();
        game.client().trigger(request);
        game.stage.advance(4 * STEP);
        game.stage
            .server
            .insert_resource(FallbackErrorHandler(error::ignore))
            .add_observer(fail::<CheckConditions>);
        game.stage.advance(seconds(11.0));
        assert_eq!(game.position(), end);
    }
}

#[test]
fn nobody_is_put_at_a_point_that_is_not_finite() {
    let nowhere = [
        Arrival::at(Vec3::NAN),
        Arrival::at(Vec3::INFINITY),
        Arrival { position: FAR, facing: Facing(f32::NAN) },
    ];
    for arrival in nowhere {
        let mut game = Plain::new();
        let (hero, world) = (game.character, game.server());
        let place = Destination::new("Nowhere", arrival).on_network("gates");
        Registry::insert_destination(world, "nowhere".into(), place);
        let answers = [
            world.request_teleport(hero, to("nowhere")),
            world.start_teleport(hero, &RouteId::SPELL, Target::Point(arrival)),
            world.force_teleport(hero, &RouteId::FORCED, arrival),
        ];
        assert_eq!(answers, [const { Err(Refusal::NotFinite) }; 3]);

        world.add_observer(move |mut choice: On<ChooseLanding>| choice.landing = arrival);
        world.force_teleport(hero, &RouteId::FORCED, Arrival::at(FAR)).unwrap();
        assert_eq!(game.position(), FAR);
    }
}

#[test]
fn an_entity_that_is_no_traveller_cannot_be_teleported() {
    let mut game = Plain::new();
    let world = game.stage.server.world_mut();
    let (rock, gone) =
        (world.spawn(Transform::default()).id(), world.spawn(Traveller::default()).id());
    world.despawn(gone);
    for entity in [rock, gone] {
        assert!(
            world.start_teleport(entity, &RouteId::SPELL, Target::Point(Arrival::at(FAR))).is_err()
        );
        assert!(world.force_teleport(entity, &RouteId::FORCED, Arrival::at(FAR)).is_err());
    }
}

#[test]
fn a_client_can_be_given_another_character_in_either_order() {
    for (new_first, moves_of_new) in [(true, 0), (false, 0), (true, 3), (false, 3)] {
        let mut game = Plain::new();
        game.travel("far");
        game.stage.advance(seconds(4.0));

        let (old, world) = (game.character, game.stage.server.world_mut());
        let (owner, new) =
            (*world.get::<Owner>(old).unwrap(), world.spawn(Traveller::default()).id());
        for _ in 0..moves_of_new {
            world.force_teleport(new, &RouteId::FORCED, Arrival::default()).unwrap();
        }
        game.stage.advance(seconds(12.0));
        game.heard();
        let world = game.stage.server.world_mut();
        if !new_first {
            world.entity_mut(old).remove::<Owner>();
        }
        world.entity_mut(new).insert(owner);
        world.entity_mut(old).remove::<Owner>();
        let jumps = world.get::<Traveller>(new).unwrap().jumps();
        game.character = new;
        game.stage.advance(seconds(1.0));
        assert_eq!(game.heard(), [""; 0], "no old move is shown again");
        assert_eq!(game.client().resource::<Transition>().locate(Vec3::Y, jumps), Some(Vec3::Y));

        game.travel("far");
        game.stage.advance(seconds(4.0));
        assert_eq!((game.position(), game.heard()), (FAR, vec!["started", "teleported"]));
    }
}

#[test]
fn requests_that_overlap_on_a_slow_line_are_never_abandoned() {
    let mut game = Plain::new();
    game.client().add_observer(|_: On<TeleportAbandoned>| -> () { panic!("it was abandoned") });
    game.stage.weather(game.seat).delay = seconds(0.3);
    (0..80).for_each(|_| game.travel("nowhere"));
    game.stage.advance(seconds(1.0));
    assert_eq!(game.heard(), ["refused"; 80]);
}

#[test]
fn a_new_atlas_is_not_sent_to_a_connection_that_is_not_authorized() {
    let mut game = Plain::new();
    let server = game.stage.server.world_mut();
    server.spawn(ConnectedClient { max_size: 1200 });
    Registry::install(server, Atlas::default());
    game.stage.advance(4 * STEP);
    assert!(game.client().resource::<Registry>().atlas().stations.is_empty());
    assert_eq!(
        game.stage.server.world_mut().resource_mut::<ServerMessages>().drain_sent().count(),
        0
    );
}

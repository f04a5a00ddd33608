//! What a host game can ask of the plugin, beyond the four routes.

use std::any::TypeId;

use super::*;

#[test]
fn a_dry_run_answers_as_the_request_would_and_starts_nothing() {
    let mut game = Plain::new();
    let answers = record(game.client(), |answer: &DryRunAnswered| answer.refusal.clone());
    let refusals = record(game.client(), |refused: &TeleportRefused| refused.refusal.clone());
    for destination in ["guarded", "nowhere", "far", "far"] {
        let on_server =
            game.stage.server.world_mut().dry_run_teleport(game.character, to(destination));
        game.client().trigger(DryRun(to(destination)));
        game.stage.advance(2 * STEP);
        assert_eq!(game.heard(), [""; 0]);

        game.travel(destination);
        game.heard();
        let refusal = refusals.try_recv().ok();
        assert_eq!(answers.try_recv(), Ok(refusal.clone()));
        assert_eq!(on_server, refusal.map_or(Ok(Arrival::at(FAR)), Err));
    }
}

#[test]
fn a_network_has_a_reach_of_its_own_on_both_sides() {
    let mut game = Plain::new();
    let (character, here) = (game.character, Vec3::X * 20.0);
    let server = game.stage.server.world_mut();
    server.entity_mut(character).insert(Transform::from_translation(here));
    assert_eq!(
        server.dry_run_teleport(character, to("far")),
        Err(Refusal::OutOfRange("Gate".into()))
    );
    let mut network = Network::new("Gates");
    network.reach = 20.0;
    Registry::insert_network(server, "gates".into(), network);
    assert!(server.dry_run_teleport(character, to("far")).is_ok());
    game.stage.advance(2 * STEP);
    assert!(game.client().resource::<Registry>().reaches(&atlas().stations[0], &Space::MAIN, here));
}

#[test]
fn a_host_stops_a_flight_for_a_reason_of_its_own() {
    let mut game = Plain::new();
    let reasons =
        record(game.client(), |it: &TeleportCancelled| it.cause.as_ref().unwrap().to_string());
    game.travel("far");
    game.stage.server.world_mut().interrupt_teleport(game.character, "The gate has shut.").unwrap();
    game.stage.advance(seconds(4.0));
    assert_eq!((game.position(), game.heard()), (Vec3::ZERO, vec!["started", "cancelled"]));
    assert_eq!(reasons.try_recv().unwrap(), "The gate has shut.");
}

#[test]
fn a_hosts_refusal_can_outrank_unknown() {
    let mut game = Plain::new();
    let unbound = Refusal::Forbidden("You have no bed yet.".into());
    let refusal = unbound.clone();
    game.stage
        .server
        .add_observer(move |mut plan: On<PlanTeleport>| plan.refusals.push(refusal.clone()));
    assert_eq!(
        game.stage.server.world_mut().dry_run_teleport(game.character, to("nowhere")),
        Err(unbound)
    );
}

#[test]
fn cooldowns_are_shared_and_cleared_and_the_owner_is_told() {
    let mut game = Plain::new();
    let server = game.stage.server.world_mut();
    let mut routes = server.resource_mut::<Routes>();
    for id in [RouteId::STATION, RouteId::HOME] {
        let route = routes.get(&id).unwrap().clone();
        routes.insert(Route { cooldown_group: Some("long".into()), ..route });
    }
    let shown = |game: &mut Plain| {
        game.stage.advance(2 * STEP);
        let client = game.client();
        client.resource::<TeleportStatus>().cooldown(client.resource(), &RouteId::HOME).is_some()
    };
    game.travel("far");
    game.stage.advance(seconds(4.0));
    assert!(shown(&mut game));

    let character = game.character;
    game.stage.server.world_mut().get_mut::<Cooldowns>(character).unwrap().clear(&RouteId::HOME);
    assert!(!shown(&mut game));
    let home = Routes::default().get(&RouteId::HOME).unwrap().clone();
    game.stage.server.world_mut().get_mut::<Cooldowns>(character).unwrap().start(&home);
    assert!(shown(&mut game));
}

#[test]
fn a_traveller_with_no_owner_waits_for_no_screen() {
    let mut game = Plain::new();
    let npc = game.stage.server.world_mut().spawn(Autonomous).id();
    game.stage.server.world_mut().request_teleport(npc, to("far")).unwrap();
    game.stage.advance(2 * STEP);
    let npc = game.stage.server.world().entity(npc);
    assert_eq!((npc.get::<Transform>().unwrap().translation, npc.get::<Journey>()), (FAR, None));
}

#[test]
fn a_random_point_is_cancelled_only_by_the_whole_second_check() {
    for (check, arrives) in [(SecondCheck::Refusals, true), (SecondCheck::Whole, false)] {
        let mut game = Plain::new();
        let wild = Route {
            cast: seconds(1.0),
            second_check: check,
            ..Route::instant("wild".into(), &default())
        };
        game.stage.server.world_mut().resource_mut::<Routes>().insert(wild);
        game.stage.server.add_observer(|mut plan: On<PlanTeleport>, mut x: Local<f32>| {
            *x += 1.0;
            plan.target = Some(Target::Point(Arrival::at(Vec3::X * *x)));
        });
        game.client().trigger(TeleportRequest::Custom { route: "wild".into(), destination: None });
        game.stage.advance(seconds(2.0));
        assert_eq!(game.position(), if arrives { Vec3::X } else { Vec3::ZERO }, "{check:?}");
    }
}

#[test]
fn a_second_check_ends_a_cast_whose_destination_has_gone() {
    let mut game = Plain::new();
    let reasons = record(game.client(), |it: &TeleportCancelled| it.cause.clone().unwrap());
    let server = game.stage.server.world_mut();
    server
        .start_teleport(game.character, &RouteId::HOME, Target::Destination("far".into()))
        .unwrap();
    Registry::remove_destination(server, &"far".into()).unwrap();
    game.stage.advance(seconds(11.0));
    assert_eq!(
        (game.position(), reasons.try_recv()),
        (Vec3::ZERO, Ok(Interruption::Refused(Refusal::Unknown)))
    );
}

#[test]
fn destinations_come_and_go_one_at_a_time() {
    let mut game = Plain::new();
    let server = game.stage.server.world_mut();
    let handle =
        |world: &World| world.resource::<Registry>().destination_handle(&"far".into()).cloned();
    let before = handle(server);
    Registry::insert_destination(
        server,
        String::from("camp").into(),
        Destination::new("A camp", Arrival::at(FAR)).on_network("gates"),
    );
    assert!(Registry::remove_destination(server, &"guarded".into()).is_some());
    assert_eq!(handle(server), before);
    let menu = |world: &World| -> Vec<_> {
        world
            .resource::<Registry>()
            .destinations_of(&"gates".into())
            .map(|(id, _)| id.to_string())
            .collect()
    };
    assert_eq!(menu(server), ["camp", "far"]);
    game.stage.advance(2 * STEP);
    assert_eq!(menu(game.client()), ["camp", "far"]);
}

#[test]
fn a_hero_who_loses_the_key_during_the_cast_stays_out() {
    #[derive(Component)]
    struct Key;
    for keeps_key in [true, false] {
        let mut game = Plain::new();
        let (hero, world) = (game.character, game.server());
        world.add_observer(|mut check: On<CheckRequirement>, keys: Query<&Key>| {
            check.met = keys.contains(check.entity);
        });
        world.entity_mut(hero).insert(Key);
        world.start_teleport(hero, &RouteId::HOME, Target::Destination("guarded".into())).unwrap();
        game.stage.advance(seconds(5.0));
        if !keeps_key {
            game.server().entity_mut(hero).remove::<Key>();
        }
        game.stage.advance(seconds(6.0));
        assert_eq!(game.position(), if keeps_key { FAR } else { Vec3::ZERO });
    }
}

#[test]
fn commands_control_a_teleport_and_tell_of_each_failure() {
    let mut game = Plain::new();
    let (hero, world) = (game.character, game.server());
    let refusals = record(world, |it: &TeleportRefused| it.refusal.clone());
    let failures = record(world, |it: &OfferFailed| it.error.to_string());
    let gone = world.spawn(Traveller::default()).id();

    let mut commands = world.commands();
    commands.entity(hero).request_teleport(TeleportRequest::Home).request_teleport(to("far"));
    commands.entity(hero).cancel_teleport().force_teleport("lost".into(), Arrival::at(FAR));
    commands.entity(hero).make_offer(hero, OfferKind::Visit).request_teleport(to("far"));
    commands.entity(hero).settle_teleport();
    commands.entity(gone).despawn();
    commands.entity(gone).request_teleport(TeleportRequest::Home).cancel_teleport();
    world.flush();

    assert_eq!(refusals.try_iter().collect::<Vec<_>>(), [Refusal::Busy, Refusal::Unknown]);
    assert_eq!(failures.try_iter().collect::<Vec<_>>(), ["an offer takes two characters"]);
    assert_eq!(game.position(), FAR);
}

#[test]
fn a_save_in_flight_has_arrived_and_has_every_cooldown_of_the_group() {
    let mut game = Plain::new();
    let (hero, world) = (game.character, game.server());
    let mut routes = world.resource_mut::<Routes>();
    for (id, cooldown) in [(RouteId::SPELL, 8.0), (RouteId::HOME, 30.0)] {
        let route = routes.get(&id).unwrap().clone().with_cooldown(seconds(cooldown));
        routes.insert(Route { cooldown_group: Some("long".into()), ..route });
    }
    world.request_teleport(hero, TeleportRequest::Home).unwrap();
    assert_eq!(world.teleport_save(hero), Some(TeleportSave::default()), "a cast has not begun");
    world.cancel_teleport(hero).unwrap();

    world.request_teleport(hero, TeleportRequest::Spell("any".into())).unwrap();
    let (save, reborn) = (world.teleport_save(hero).unwrap(), world.spawn_empty().id());
    save.restore(world, reborn, seconds(3.0));

    let (at, cooldowns) = world.entity(reborn).components::<(&Transform, &Cooldowns)>();
    assert_eq!(at.translation, FAR);
    let left = [RouteId::SPELL, RouteId::HOME].map(|id| cooldowns.remaining(&id));
    assert_eq!(left, [seconds(5.0), seconds(27.0)]);
}

#[test]
fn a_host_can_hold_the_cover_for_its_own_loading() {
    let mut game = Plain::new();
    let hold = game.client().spawn(CoverHold::new(seconds(0.5))).id();
    assert_eq!(game.wait(|game| game.cover() == 1.0), STEP);
    game.client().despawn(hold);
    assert_eq!(game.wait(|game| game.cover() == 0.0), seconds(0.5));
}

#[test]
fn public_components_can_be_inspected() {
    let mut game = Plain::new();
    game.travel("far");
    let server = game.stage.server.world();
    let types = server.resource::<AppTypeRegistry>().read();
    for id in [
        TypeId::of::<Journey>(),
        TypeId::of::<Cooldowns>(),
        TypeId::of::<Owner>(),
        TypeId::of::<Traveller>(),
        TypeId::of::<Teleporting>(),
    ] {
        let component = types.get_type_data::<ReflectComponent>(id).unwrap();
        assert!(component.reflect(server.entity(game.character)).is_some());
    }
}

#[test]
fn a_cooldown_that_a_hook_has_set_outlasts_a_login() {
    let mut game = Plain::new();
    let (hero, world) = (game.character, game.server());
    world.add_observer(|mut it: On<AdjustRoute>| it.route.cooldown = seconds(600.0));
    world.request_teleport(hero, TeleportRequest::Spell("any".into())).unwrap();
    let (save, reborn) = (world.teleport_save(hero).unwrap(), world.spawn_empty().id());
    save.restore(world, reborn, seconds(100.0));
    assert_eq!(world.get::<Cooldowns>(reborn).unwrap().remaining(&RouteId::SPELL), seconds(500.0));
}

#[test]
fn the_dead_can_ask_for_an_unstoppable_route_alone() {
    let mut game = Plain::new();
    let (hero, world) = (game.character, game.server());
    world.add_observer(|mut check: On<CheckConditions>| check.refusals.push(Refusal::Dead));
    assert_eq!(world.dry_run_teleport(hero, TeleportRequest::Home), Err(Refusal::Dead));
    world.add_observer(|mut it: On<AdjustRoute>| it.route.unstoppable = true);
    world.request_teleport(hero, TeleportRequest::Home).unwrap();
    game.stage.advance(seconds(11.0));
    assert_eq!(game.position(), FAR);
}

#[test]
fn a_connection_that_drops_between_the_move_and_the_cut_is_told_of() {
    let mut game = Plain::new();
    let endings = record(game.client(), |it: &bevy_farstep::client::TeleportAbandoned| *it);
    let hero = game.character;
    game.server().force_teleport(hero, &RouteId::FORCED, Arrival::at(FAR)).unwrap();
    game.stage.advance(3 * STEP);
    game.stage.cut(game.seat);
    game.stage.advance(seconds(1.0));
    assert_eq!((game.heard(), endings.try_iter().count()), (vec!["started"], 1));
}

#[test]
fn a_journey_that_is_cancelled_as_it_is_paid_for_has_started_first() {
    let mut game = Plain::new();
    game.server().add_observer(|paid: On<TeleportPaid>, mut commands: Commands| {
        commands.entity(paid.entity).cancel_teleport();
    });
    game.travel("far");
    game.stage.advance(seconds(0.5));
    assert_eq!(game.heard(), ["started", "cancelled"]);
}

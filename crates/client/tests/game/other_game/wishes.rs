//! What a host game can ask of the plugin, beyond the four routes.

use std::{
    any::TypeId,
    sync::mpsc::{self, Receiver},
};

use farstep_client::teleport::{CoverHold, DryRun, DryRunAnswered, Phrase, Phrasebook, Words};
use farstep_server::teleport::{
    Autonomous, SecondCheck, SharedCooldowns, TeleportWorldExt, Traveller,
};

use super::*;

fn to(destination: &str) -> TeleportRequest {
    TeleportRequest::Station { station: "gate".into(), destination: destination.to_owned().into() }
}

/// Keeps what `read` makes of each of the client's events of one kind.
fn record<E: Event, T: Send + Sync + 'static>(game: &mut Plain, read: fn(&E) -> T) -> Receiver<T> {
    let (sender, records) = mpsc::channel();
    game.client().add_observer(move |event: On<E>| _ = sender.send(read(&event)));
    records
}

#[test]
fn a_dry_run_answers_as_the_request_would_and_starts_nothing() {
    let mut game = Plain::new();
    let answers = record(&mut game, |answer: &DryRunAnswered| answer.refusal.clone());
    let refusals = record(&mut game, |refused: &TeleportRefused| refused.refusal.clone());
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
    server.resource_mut::<NetworkReaches>().set("gates".into(), 20.0);
    assert!(server.dry_run_teleport(character, to("far")).is_ok());
    game.stage.advance(2 * STEP);
    assert!(game.client().resource::<NetworkReaches>().allows(&atlas().stations[0], here));
}

#[test]
fn a_host_stops_a_flight_for_a_reason_of_its_own() {
    let mut game = Plain::new();
    let reasons = record(&mut game, |stopped: &TeleportInterrupted| stopped.reason.to_string());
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
    server.resource_mut::<SharedCooldowns>().share([RouteId::STATION, RouteId::HOME]);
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
    let checks =
        [(SecondCheck::Off, true), (SecondCheck::Refusals, true), (SecondCheck::Whole, false)];
    for (check, arrives) in checks {
        let mut game = Plain::new();
        let wild = Route { cast: seconds(1.0), ..Route::instant(RouteId::FORCED, &default()) };
        game.stage.server.world_mut().resource_mut::<Routes>().insert(wild);
        game.stage.server.insert_resource(check).add_observer(
            |mut plan: On<PlanTeleport>, mut x: Local<f32>| {
                *x += 1.0;
                plan.target = Some(Target::Point(Arrival::at(Vec3::X * *x)));
            },
        );
        game.client()
            .trigger(TeleportRequest::Custom { route: RouteId::FORCED, destination: None });
        game.stage.advance(seconds(2.0));
        assert_eq!(game.position(), if arrives { Vec3::X } else { Vec3::ZERO }, "{check:?}");
    }
    assert_eq!(SecondCheck::default(), SecondCheck::Off);
}

#[test]
fn a_second_check_ends_a_cast_whose_destination_has_gone() {
    let mut game = Plain::new();
    let reasons = record(&mut game, |stopped: &TeleportInterrupted| stopped.reason.clone());
    let server = game.stage.server.insert_resource(SecondCheck::Refusals).world_mut();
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
    let (before, far) = (handle(server), atlas().destinations["far"].clone());
    Registry::insert_destination(
        server,
        String::from("camp").into(),
        Destination { name: "A camp".into(), ..far },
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
fn one_hook_words_refusals_cancellations_and_requirements() {
    let mut game = Plain::new();
    game.client().insert_resource(Phrasebook::new(|phrase| match phrase {
        Phrase::Refusal(Refusal::Busy) => Some("Occupé".into()),
        Phrase::Cancellation(Cancellation::Moved) => Some("Déplacé".into()),
        Phrase::Requirement(wanted, false) => Some(format!("Il faut {}", wanted.key)),
        _ => None,
    }));
    let said = game.client().run_system_cached(|words: Words| {
        let riddle = &atlas().destinations["guarded"].requirements[0];
        [
            Phrase::Interruption(&Interruption::Refused(Refusal::Busy)),
            Phrase::Cancellation(Cancellation::Moved),
            Phrase::Requirement(riddle, false),
            Phrase::Requirement(riddle, true),
        ]
        .map(|phrase| words.say(phrase))
    });
    assert_eq!(said.unwrap(), ["Occupé", "Déplacé", "Il faut sphinx", "A riddle: met"]);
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

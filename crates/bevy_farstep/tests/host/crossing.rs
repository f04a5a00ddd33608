//! A host game with two servers.

use bevy_farstep::{
    client::{ChangingServer, TeleportAbandoned},
    server::crossing::{self, ChooseWorld, Leaving, Passport, ReservePlace},
    testing::ServerId,
};

use super::{
    prices::{Leap, Mana, leaping},
    *,
};

/// The hero has paid 3 mana in the east for a leap to the west, and its move is due.
fn leaving(falls_back: bool) -> (Plain, ServerId) {
    let mut game = Plain::with_purse();
    game.client().add_observer(|_: On<TeleportAbandoned>| -> () { panic!("it was abandoned") });
    let mut west = testing::app();
    west.add_plugins((TeleportServerPlugin, leaping));
    west.world_mut().resource_mut::<Registry>().set_world(Some("west".into()));
    let west = game.stage.add_server(west);

    let (hero, east) = (game.character, game.server());
    east.resource_mut::<Registry>().set_world(Some("east".into()));
    east.add_observer(move |mut choice: On<ChooseWorld>| {
        choice.crossing.as_mut().unwrap().falls_back = falls_back;
    });
    let target = Target::InWorld("west".into(), FAR.into());
    east.request_teleport_to(hero, Leap { mana: 3, gold: 0 }, target).unwrap();
    game.wait(|game| game.server().get::<Leaving>(hero).is_some());
    (game, west)
}

fn see_off(game: &mut Plain) -> (Passport, Mana, Owner) {
    let (hero, east) = (game.character, game.server());
    let passport = crossing::depart(east, hero).unwrap();
    let (&mana, &owner) = east.entity(hero).components::<(&Mana, &Owner)>();
    east.despawn(hero);
    (passport, mana, owner)
}

#[test]
fn the_cover_stays_down_from_one_server_to_the_other() {
    #[derive(Resource)]
    struct Loading;
    let (mut game, west) = leaving(false);
    let hero = game.character;
    let save = game.server().teleport_save(hero).unwrap();
    let (passport, mana, _) = see_off(&mut game);
    game.wait(|game| game.cover() == 1.0);
    game.client().trigger(ChangingServer);
    game.stage.cut(game.seat);
    let stay_black = |game: &mut Plain| {
        for _ in 0..10 {
            game.stage.step();
            assert_eq!(game.cover(), 1.0);
        }
    };
    stay_black(&mut game);
    let connection = game.stage.connect_to(game.seat, west);
    stay_black(&mut game);

    let world = game.stage.other_server(west).world_mut();
    let hero = world.spawn((Owner(connection.into()), mana)).id();
    world.insert_resource(Loading);
    world.add_observer(|mut hold: On<HoldMove>, it: Option<Res<Loading>>| {
        hold.is_held = it.is_some()
    });
    save.restore(world, hero, Duration::ZERO);
    crossing::arrive(world, hero, passport);
    stay_black(&mut game);
    let world = game.stage.other_server(west).world_mut();
    assert_eq!(world.get::<Transform>(hero).unwrap().translation, Vec3::ZERO);
    assert_eq!(world.teleport_save(hero).unwrap().stance.position, FAR);
    world.remove_resource::<Loading>();
    game.wait(|game| game.cover() == 0.0);
    game.stage.step();

    assert_eq!(game.heard(), ["started", "teleported"]);
    assert_eq!(game.client().resource::<Transition>().landing(), Some(Arrival::at(FAR)));
    let hero = game.stage.other_server(west).world().entity(hero);
    let (at, mana, journey) = hero.components::<(&Transform, &Mana, Option<&Journey>)>();
    assert_eq!((at.translation, mana.0, journey), (FAR, 7, None));
}

#[test]
fn one_who_is_turned_back_is_refunded_unless_the_crossing_falls_back() {
    for (falls_back, end, mana) in [(false, Vec3::ZERO, 10), (true, FAR, 7)] {
        let (mut game, _) = leaving(falls_back);
        let hero = game.character;
        let save = game.server().teleport_save(hero).unwrap();
        let (passport, purse, owner) = see_off(&mut game);
        game.stage.advance(seconds(1.0));
        let hero = game.server().spawn((owner, purse)).id();
        save.restore(game.server(), hero, seconds(1.0));
        crossing::arrive(game.server(), hero, passport);
        game.character = hero;
        game.stage.advance(seconds(2.0));
        assert_eq!((game.position(), game.server().get::<Mana>(hero).unwrap().0), (end, mana));
        assert_eq!(game.cover(), 0.0);
    }
}

#[test]
fn a_traveller_whom_the_host_never_sends_is_not_stuck_and_a_crash_would_repay_it() {
    let (mut game, _) = leaving(false);
    let (hero, east) = (game.character, game.server());
    let (save, reborn) = (east.teleport_save(hero).unwrap(), east.spawn(Mana(7)).id());
    save.restore(east, reborn, Duration::ZERO);
    game.stage.step();
    let (at, mana) = game.server().entity(reborn).components::<(&Transform, &Mana)>();
    assert_eq!((at.translation, mana.0), (Vec3::ZERO, 10));

    game.stage.advance(seconds(6.0));
    assert_eq!((game.state(), game.cover()), ((Vec3::ZERO, 10, 10), 0.0));
}

#[test]
fn a_reservation_that_never_comes_is_refused_before_the_client_gives_up() {
    let mut game = Plain::with_purse();
    game.client().add_observer(|_: On<TeleportAbandoned>| -> () { panic!("it was abandoned") });
    game.server().add_observer(|mut place: On<ReservePlace>| place.answer = None);
    game.server().add_observer(|mut plan: On<PlanTeleport>| {
        plan.target = Some(Target::InWorld("west".into(), FAR.into()));
    });
    game.ask(Leap { mana: 3, gold: 0 }, 3.0);
    assert_eq!(game.heard(), [""; 0]);
    game.stage.advance(seconds(3.0));
    assert_eq!((game.heard(), game.state()), (vec!["refused"], (Vec3::ZERO, 10, 10)));
}

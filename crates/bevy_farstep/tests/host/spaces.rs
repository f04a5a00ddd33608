//! A game with several levels, whose coordinates overlap.

use bevy_farstep::client::TeleportAbandoned;

use super::*;

fn cellar(copy: u64) -> Space {
    Space::new("cellar").with_copy(CopyId(copy))
}

fn copies(copy: u64) -> Copies {
    Copies([("cellar".into(), CopyId(copy))].into())
}

impl Plain {
    /// The station also offers a house, and a cellar of which the hero has copy 1.
    fn with_levels() -> Self {
        let mut game = Self::new();
        for id in ["house", "cellar"] {
            let place = Destination::new(id, Arrival::at(Vec3::X)).on_network("gates").in_space(id);
            Registry::insert_destination(game.server(), id.into(), place);
        }
        let hero = game.character;
        game.server().entity_mut(hero).insert(copies(1));
        game.server().resource_mut::<Routes>().insert(Route::gate(&default()));
        game.server().resource_mut::<Routes>().insert(Route::instant(RouteId::VISIT, &default()));
        game
    }

    fn space(&mut self) -> Space {
        Space::of(self.stage.server.world(), self.character).clone()
    }

    fn put(&mut self, space: impl Into<Space>) {
        let (hero, at) = (self.character, Arrival::default().in_space(space));
        self.server().force_teleport(hero, &RouteId::FORCED, at).unwrap();
        self.stage.advance(seconds(2.0));
    }

    /// Levels load until the test removes `LevelLoading`.
    fn load_slowly(&mut self) {
        self.server().add_observer(|add: On<Add, Level>, mut commands: Commands| {
            commands.entity(add.entity).insert(LevelLoading);
        });
    }
}

fn levels(world: &mut World) -> Vec<Space> {
    let mut spaces: Vec<_> =
        world.query::<&Level>().iter(world).map(|it| it.space.clone()).collect();
    spaces.sort_by_key(|it| (it.id.clone(), it.copy));
    spaces
}

fn finish_loading(world: &mut World) {
    for level in world.query_filtered::<Entity, With<Level>>().iter(world).collect::<Vec<_>>() {
        world.entity_mut(level).remove::<LevelLoading>();
    }
}

#[test]
fn the_view_changes_space_only_under_the_cover() {
    let mut game = Plain::with_levels();
    let moves = record(game.client(), |it: &Teleported| it.space.clone());
    game.travel("house");
    game.wait(|game| !game.client().resource::<Transition>().space().is_main());
    assert_eq!(
        (game.cover(), game.space(), moves.try_recv()),
        (1.0, "house".into(), Ok("house".into()))
    );
}

#[test]
fn no_station_gate_or_discovery_reaches_into_another_space() {
    let mut game = Plain::with_levels();
    game.put("house");
    let (hero, world) = (game.character, game.server());
    let gate = Gate::new("arch".into(), "Arch", Arrival::at(Vec3::Z), "far".into());
    world.spawn(gate.clone());
    let shrine = Destination::new("Shrine", default())
        .requiring(Requirement::discovery(&"shrine".into(), "Shrine"));
    let found = record(world, |it: &Discovered| it.destination.clone());
    Registry::insert_destination(world, "shrine".into(), shrine);
    let answers = |game: &mut Plain| {
        game.stage.step();
        let refusals =
            [to("far"), gate.request()].map(|it| game.server().dry_run_teleport(hero, it).err());
        (refusals.map(|it| it.map(|it| it.word())), found.try_recv().is_ok())
    };
    assert_eq!(answers(&mut game), ([Some("out_of_range"); 2], false));
    game.put(Space::MAIN);
    assert_eq!(answers(&mut game), ([None; 2], true));
}

#[test]
fn a_visitor_and_her_dog_come_to_the_friends_space() {
    let mut game = Plain::with_levels();
    let (hero, world) = (game.character, game.server());
    let friend =
        world.spawn((Autonomous, Space::new("house"), Transform::from_translation(FAR))).id();
    let dog = world.spawn((TravelsWith(hero), Transform::default())).id();
    let offer = world.make_offer(hero, friend, OfferKind::Visit).unwrap();
    world.accept_offer(friend, offer).unwrap();
    game.stage.advance(seconds(2.0));
    assert_eq!((game.space(), game.position()), ("house".into(), FAR));
    assert_eq!(Space::of(game.server(), dog), &Space::new("house"));
}

#[test]
fn a_level_lasts_while_somebody_is_in_it_bound_for_it_or_looking_into_it() {
    let mut game = Plain::with_levels();
    game.travel("house");
    for world in [Plain::server, Plain::client] {
        assert_eq!(levels(world(&mut game)), [Space::MAIN, "house".into()]);
    }
    game.stage.advance(seconds(5.0));
    for world in [Plain::server, Plain::client] {
        assert_eq!(levels(world(&mut game)), ["house".into()]);
    }
    let at = Arrival::at(Vec3::Z * 10.0);
    game.server().spawn(Gate::new("hatch".into(), "Hatch", at, "cellar".into()).in_space("house"));
    game.stage.advance(seconds(1.0));
    assert_eq!(levels(game.server()), [cellar(1), "house".into()]);
}

#[test]
fn nobody_stands_in_a_level_that_takes_fifteen_seconds_to_load() {
    let mut game = Plain::with_levels();
    game.load_slowly();
    game.client().add_observer(|_: On<TeleportAbandoned>| -> () { panic!("it was abandoned") });
    let pedlar = game.server().spawn(Autonomous).id();
    game.server()
        .force_teleport(pedlar, &RouteId::FORCED, Arrival::default().in_space("house"))
        .unwrap();
    game.travel("house");
    game.stage.advance(seconds(15.0));
    assert_eq!((game.space(), game.cover()), (Space::MAIN, 1.0));
    assert!(Space::of(game.server(), pedlar).is_main());

    finish_loading(game.server());
    game.stage.advance(seconds(3.0));
    assert_eq!((game.space(), game.cover()), ("house".into(), 0.0));
    assert_eq!(Space::of(game.server(), pedlar), &Space::new("house"));
}

#[test]
fn a_level_that_never_loads_leaves_the_traveller_where_she_was() {
    let mut game = Plain::with_levels();
    game.load_slowly();
    let causes = record(game.client(), |it: &TeleportCancelled| it.cause.clone());
    game.travel("house");
    game.stage.advance(seconds(62.0));
    assert_eq!((game.space(), game.cover()), (Space::MAIN, 0.0));
    assert_eq!(causes.try_recv(), Ok(Some(Interruption::NotReady)));
}

#[test]
fn a_client_keeps_its_view_covered_while_its_own_level_loads() {
    let mut game = Plain::with_levels();
    game.client().add_observer(|add: On<Add, Level>, mut commands: Commands| {
        commands.entity(add.entity).insert(LevelLoading);
    });
    game.travel("house");
    game.stage.advance(seconds(6.0));
    assert_eq!(game.cover(), 1.0);
    finish_loading(game.client());
    assert!(game.wait(|game| game.cover() == 0.0) < seconds(1.0));
}

#[test]
fn a_character_enters_its_own_copy_and_no_other_by_any_way() {
    let mut game = Plain::with_levels();
    let (hero, world) = (game.character, game.server());
    let stranger = world.spawn((Autonomous, copies(2), cellar(2))).id();
    let offer = world.make_offer(stranger, hero, OfferKind::Summon).unwrap();
    assert_eq!(
        world.accept_offer(hero, offer).unwrap_err().to_string(),
        "You can't teleport into Cellar."
    );

    let ferry = world.spawn((Autonomous, copies(2))).id();
    world.entity_mut(hero).insert(TravelsWith(ferry));
    world.request_teleport(ferry, to("cellar")).unwrap();
    game.stage.advance(seconds(1.0));
    assert_eq!([Space::of(game.server(), ferry).clone(), game.space()], [cellar(2), Space::MAIN]);

    game.travel("cellar");
    game.stage.advance(seconds(4.0));
    assert_eq!(
        [game.space(), game.client().resource::<Transition>().space().clone()],
        [cellar(1), cellar(1)]
    );
}

#[test]
fn a_copys_destination_goes_only_to_those_who_may_enter_it() {
    let mut game = Plain::with_levels();
    for (id, copy) in [("mine", 1), ("theirs", 2)] {
        Registry::insert_destination(
            game.server(),
            id.into(),
            Destination::new(id, default()).in_space(cellar(copy)),
        );
    }
    let known = |game: &mut Plain| {
        game.stage.advance(4 * STEP);
        ["mine", "theirs"]
            .map(|id| game.client().resource::<Registry>().destination(&id.into()).is_some())
    };
    assert_eq!(known(&mut game), [true, false]);
    let hero = game.character;
    game.server().entity_mut(hero).insert(copies(2));
    assert_eq!(known(&mut game), [false, true]);
}

#[test]
fn a_flight_is_saved_in_the_space_that_it_leads_to() {
    let mut game = Plain::with_levels();
    game.travel("cellar");
    let (hero, world) = (game.character, game.server());
    assert!(Space::of(world, hero).is_main());
    let (save, reborn) = (world.teleport_save(hero).unwrap(), world.spawn_empty().id());
    save.restore(world, reborn, Duration::ZERO);
    assert_eq!(Space::of(world, reborn), &cellar(1));
}

#[test]
fn a_rule_for_every_plan_holds_for_a_passenger_too() {
    let mut game = Plain::new();
    let (passenger, world) = (game.character, game.server());
    let ferry = world.spawn(Autonomous).id();
    world.entity_mut(passenger).insert(TravelsWith(ferry));
    world.add_observer(move |mut plan: On<CheckPlan>| {
        if plan.entity == passenger {
            plan.refusals.push(Refusal::NoEntry("the vault".into()));
        }
    });
    world.request_teleport(ferry, to("far")).unwrap();
    game.stage.advance(seconds(1.0));
    assert_eq!(game.position(), Vec3::ZERO);
}

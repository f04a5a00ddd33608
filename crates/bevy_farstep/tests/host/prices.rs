//! Routes with requests of their own, and what they cost.

use bevy::ecs::error::{self, FallbackErrorHandler};

use super::*;

#[derive(Serialize, Deserialize)]
pub struct Leap {
    pub mana: u32,
    pub gold: u32,
}

impl RouteRequest for Leap {
    const ROUTE: RouteId = RouteId::from_static("leap");
}

#[derive(Component, Clone, Copy)]
pub struct Mana(pub u32);

#[derive(Component)]
struct Gold(u32);

fn currency(name: &str) -> Requirement {
    Requirement::new(name, "", name)
}

/// A leap has a second's cast and the price that it names. Only mana is charged.
pub fn leaping(server: &mut App) {
    server.add_route::<Leap>(|route| route.with_cast(seconds(1.0)));
    server.add_observer(|mut plan: On<Plan<Leap>>| {
        let Leap { mana, gold } = plan.request;
        plan.target.get_or_insert(Target::Point(Arrival::at(FAR)));
        plan.price = [(currency("mana"), mana), (currency("gold"), gold)].into_iter().collect();
    });
    server.add_observer(|mut check: On<CheckRequirement>, purses: Query<AnyOf<(&Mana, &Gold)>>| {
        match (check.requirement.kind.as_str(), purses.get(check.entity)) {
            ("mana", Ok((Some(mana), _))) => check.holds(mana.0),
            ("gold", Ok((_, Some(gold)))) => check.holds(gold.0),
            _ => (),
        }
    });
    server.add_observer(|mut payment: On<PayForTeleport>| {
        payment.charge("mana", |mana: &mut Mana, part| mana.0 -= part.amount);
    });
    server.add_observer(|refund: On<RefundTeleport>, mut purses: Query<&mut Mana>| {
        purses.get_mut(refund.entity).unwrap().0 +=
            refund.price.parts().map(|it| it.amount).sum::<u32>();
    });
}

fn charge_gold(mut payment: On<PayForTeleport>) {
    payment.charge("gold", |gold: &mut Gold, part| gold.0 -= part.amount);
}

impl Plain {
    /// The hero has 10 mana and 10 gold.
    pub fn with_purse() -> Self {
        let mut game = Self::new();
        leaping(&mut game.stage.server);
        game.stage.server.world_mut().entity_mut(game.character).insert((Mana(10), Gold(10)));
        game.stage.advance(2 * STEP);
        game
    }

    pub fn ask(&mut self, request: impl Into<TeleportRequest>, time: f32) {
        self.client().trigger(request.into());
        self.stage.advance(seconds(time));
    }

    /// Where the hero is, with its mana and its gold.
    pub fn state(&self) -> (Vec3, u32, u32) {
        let hero = self.stage.server.world().entity(self.character);
        (self.position(), hero.get::<Mana>().unwrap().0, hero.get::<Gold>().unwrap().0)
    }
}

#[test]
fn a_price_is_taken_as_the_cast_ends_and_only_on_its_own_route() {
    let mut game = Plain::with_purse();
    game.stage.server.add_observer(charge_gold);
    game.ask(Leap { mana: 3, gold: 4 }, 0.9);
    assert_eq!(game.state(), (Vec3::ZERO, 10, 10));
    game.stage.advance(seconds(2.0));
    assert_eq!(game.state(), (FAR, 7, 6));
    game.ask(TeleportRequest::Home, 12.0);
    assert_eq!((game.state(), game.heard().len()), ((FAR, 7, 6), 4));
}

#[test]
fn a_price_is_taken_whole_or_not_at_all() {
    let mishaps: [fn(&mut Plain); 4] = [
        |_| (),
        |game| {
            let hero = game.character;
            game.server().add_observer(charge_gold);
            game.server().add_observer(move |_: On<PayForTeleport>, mut gold: Query<&mut Gold>| {
                gold.get_mut(hero).unwrap().0 = 3;
            });
        },
        |game| {
            game.server().insert_resource(FallbackErrorHandler(error::ignore));
            game.server().add_observer(charge_gold);
            game.server().add_observer(|_: On<PayForTeleport>| -> Result { Err("no bank".into()) });
        },
        |game| {
            game.server().add_observer(|mut payment: On<PayForTeleport>| {
                payment.charge("gold", |_: &mut Name, _| ());
            });
        },
    ];
    for (case, mishap) in mishaps.into_iter().enumerate() {
        let mut game = Plain::with_purse();
        mishap(&mut game);
        game.ask(Leap { mana: 3, gold: 4 }, 3.0);
        let (position, mana, _) = game.state();
        assert_eq!((position, mana), (Vec3::ZERO, 10), "case {case}");
        assert_eq!(game.heard(), ["started", "cancelled"], "case {case}");
    }
}

#[test]
fn two_observers_of_one_currency_charge_it_once() {
    let mut game = Plain::with_purse();
    game.stage.server.add_observer(charge_gold).add_observer(charge_gold);
    game.ask(Leap { mana: 0, gold: 4 }, 3.0);
    assert_eq!(game.state(), (FAR, 10, 6));
}

#[test]
fn one_price_greys_the_button_and_refuses_the_request() {
    let mut game = Plain::with_purse();
    let answers =
        record(game.client(), |it: &DryRunAnswered| (it.price.clone(), it.refusal.clone()));
    let refusals = record(game.client(), |it: &TeleportRefused| it.refusal.clone());
    game.client().trigger(DryRun(Leap { mana: 12, gold: 0 }.into()));
    game.ask(Leap { mana: 12, gold: 0 }, 1.0);

    let short = Refusal::Cost(vec!["2 × mana".into()]);
    assert_eq!(answers.try_recv(), Ok((Price::of(currency("mana"), 12), Some(short.clone()))));
    assert_eq!(refusals.try_recv(), Ok(short));
}

#[test]
fn a_fare_is_charged_with_no_planning_and_refused_if_nobody_takes_it() {
    for (name, end) in [("mana", (FAR, 7, 10)), ("gold", (Vec3::ZERO, 10, 10))] {
        let mut game = Plain::with_purse();
        let network = Network::new("Gates").with_fare(Fare::new(currency(name), 1, 4.0));
        Registry::insert_network(game.server(), "gates".into(), network);
        game.ask(to("far"), 4.0);
        assert_eq!(game.state(), end);
    }
}

#[test]
fn no_other_form_of_a_request_gets_a_route_without_its_price() {
    #[derive(Serialize, Deserialize)]
    struct Forged(u8);
    impl RouteRequest for Forged {
        const ROUTE: RouteId = Leap::ROUTE;
    }
    let custom = |route| TeleportRequest::Custom { route, destination: Some("far".into()) };
    let mut game = Plain::with_purse();
    game.server().resource_mut::<Routes>().insert(Route::instant(RouteId::VISIT, &default()));
    game.server().add_observer(|mut plan: On<PlanTeleport>| {
        plan.target = Some(Target::Point(Arrival::at(FAR)));
    });
    let requests =
        [Leap::ROUTE, RouteId::STATION, RouteId::VISIT, RouteId::FORCED, RouteId::RESPAWN]
            .map(custom);
    for request in requests.into_iter().chain([Forged(1).into(), TeleportRequest::Visit]) {
        let hero = game.character;
        assert_eq!(game.server().request_teleport(hero, request), Err(Refusal::Unknown));
    }
}

#[test]
fn a_point_that_moves_during_the_cast_is_reached_at_the_price_that_was_shown() {
    for (second_check, drift) in [(SecondCheck::Whole, 0.1), (SecondCheck::Refusals, 5.0)] {
        let mut game = Plain::with_purse();
        let world = game.server();
        world.add_observer(move |mut it: On<AdjustRoute>| it.route.second_check = second_check);
        world.add_observer(move |mut plan: On<PlanTeleport>, mut moved: Local<f32>| {
            plan.target = Some(Target::Point(Arrival::at(FAR + *moved)));
            plan.price.add(currency("mana"), *moved as u32);
            *moved += drift;
        });
        game.ask(Leap { mana: 3, gold: 0 }, 3.0);
        assert_eq!(game.state(), (FAR, 7, 10), "{second_check:?}");
    }
}

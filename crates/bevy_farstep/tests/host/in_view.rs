//! A route whose move is made in plain view.

use super::*;

#[derive(Serialize, Deserialize)]
struct Dash {
    indoors: bool,
}

impl RouteRequest for Dash {
    const ROUTE: RouteId = RouteId::from_static("dash");
}

impl Plain {
    fn with_dash() -> Self {
        let mut game = Self::new();
        let dash = Route::instant(Dash::ROUTE, &default()).in_view().with_cooldown(seconds(5.0));
        game.stage.server.add_route::<Dash>(|_| dash).add_observer(|mut plan: On<Plan<Dash>>| {
            let space = if plan.request.indoors { Space::new("house") } else { Space::MAIN };
            plan.target = Some(Arrival::at(Vec3::X * 8.0).in_space(space).into());
        });
        let world = game.client();
        let avatar = world.query_filtered::<Entity, With<LocalTraveller>>().single(world).unwrap();
        world.entity_mut(avatar).insert(Presence::default());
        game.stage.advance(seconds(1.0));
        game
    }

    /// The thickest cover over the next two seconds.
    fn dash(&mut self, indoors: bool) -> f32 {
        self.client().commands().request_teleport(Dash { indoors });
        self.client().flush();
        (0..40).map(|_| (self.stage.step(), self.cover()).1).fold(0.0, f32::max)
    }
}

#[test]
fn it_moves_with_no_cover_and_both_ends_hear_so() {
    let mut game = Plain::with_dash();
    let on_server = record(game.server(), |it: &Teleported| it.is_in_view);
    let on_client = record(game.client(), |it: &Teleported| it.is_in_view);
    assert_eq!((game.dash(false), game.position().x), (0.0, 8.0));
    assert_eq!([on_server.try_recv(), on_client.try_recv()], [Ok(true); 2]);
    assert_eq!(game.heard(), ["started", "teleported"]);

    game.dash(false);
    assert_eq!(game.heard(), ["refused"], "it is cooling down");
}

#[test]
fn its_flash_begins_before_the_server_has_answered() {
    let mut game = Plain::with_dash();
    game.stage.weather(game.seat).delay = seconds(1.0);
    game.client().commands().request_teleport(Dash { indoors: false });
    game.client().flush();
    game.stage.step();
    let world = game.client();
    assert_eq!(world.query::<&Presence>().single(world).unwrap().flash(), 1.0);
    assert_eq!(game.position(), Vec3::ZERO);
}

#[test]
fn into_another_space_it_is_covered_like_any_other() {
    let mut game = Plain::with_dash();
    let moves = record(game.client(), |it: &Teleported| it.is_in_view);
    assert_eq!((game.dash(true), moves.try_recv()), (1.0, Ok(false)));
}

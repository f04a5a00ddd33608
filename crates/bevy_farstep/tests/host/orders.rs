//! A host game's own orders, among the requests.

use bevy_farstep::server::{InvalidOrder, OrderVoided};

use super::*;

#[derive(Serialize, Deserialize)]
struct Walk(f32);

impl PlayerOrder for Walk {
    const ID: OrderId = OrderId::from_static("walk");

    fn kind(&self) -> OrderKind {
        if self.0 == 0.0 { OrderKind::Free } else { OrderKind::Movement }
    }

    fn is_valid(&self) -> bool {
        self.0.is_finite()
    }
}

#[derive(Component)]
struct Speed(f32);

impl Plain {
    fn walking() -> Self {
        let mut game = Self::new();
        let server = game.stage.server.add_order::<Walk>();
        server.add_observer(|walk: On<Ordered<Walk>>, mut commands: Commands| {
            commands.entity(walk.entity).insert(Speed(walk.order.0));
        });
        server.add_observer(|started: On<TeleportStarted>, mut commands: Commands| {
            commands.entity(started.entity).insert(Speed(0.0));
        });
        game
    }

    fn order(&mut self, order: impl PlayerOrder) {
        self.client().commands().send_order(order);
        self.client().flush();
    }

    fn stamp(&mut self) -> OrderStamp {
        self.client()
            .resource_scope(|world, mut status: Mut<TeleportStatus>| status.stamp(world.resource()))
    }

    /// The hero's speed and the phase of its journey, a moment later.
    fn doing(&mut self) -> (f32, Option<Phase>) {
        self.stage.advance(3 * STEP);
        let hero = self.stage.server.world().entity(self.character);
        (hero.get::<Speed>().map_or(0.0, |it| it.0), hero.get::<Journey>().map(Journey::phase))
    }
}

#[test]
fn of_a_cast_and_a_move_in_one_frame_the_later_wins() {
    let mut game = Plain::walking();
    game.client().trigger(TeleportRequest::Home);
    game.order(Walk(1.0));
    assert_eq!(game.doing(), (1.0, None));

    game.order(Walk(2.0));
    game.client().trigger(TeleportRequest::Home);
    game.order(Walk(0.0));
    assert_eq!(game.doing(), (0.0, Some(Phase::Casting)));
}

#[test]
fn a_move_sent_behind_a_paid_flight_is_void() {
    let mut game = Plain::walking();
    let voided = record(game.server(), |it: &OrderVoided<Walk>| it.order.0);
    game.client().trigger(TeleportRequest::Spell("any".into()));
    game.order(Walk(1.0));
    assert_eq!((game.doing(), voided.try_recv()), ((0.0, Some(Phase::Departing)), Ok(1.0)));
}

#[test]
fn an_order_that_is_undeclared_or_not_valid_is_dropped_and_ends_no_cast() {
    for mut game in [Plain::new(), Plain::walking()] {
        let invalid = record(game.server(), |it: &InvalidOrder| it.id.clone());
        game.client().trigger(TeleportRequest::Home);
        game.order(Walk(f32::NAN));
        assert_eq!((game.doing(), invalid.try_recv()), ((0.0, Some(Phase::Casting)), Ok(Walk::ID)));
    }
}

#[test]
fn on_a_channel_of_its_own_a_move_acts_in_the_order_given_whichever_arrives_first() {
    let mut game = Plain::walking();
    let (earlier, hero) = (game.stamp(), game.character);
    game.client().trigger(TeleportRequest::Home);
    game.stage.advance(2 * STEP);
    assert!(!game.server().accept_movement(hero, earlier));
    assert_eq!(game.doing(), (0.0, Some(Phase::Casting)));

    let mut game = Plain::walking();
    game.client().trigger(TeleportRequest::Home);
    let (later, hero) = (game.stamp(), game.character);
    assert!(game.server().accept_movement(hero, later));
    game.server().entity_mut(hero).insert(Speed(1.0));
    assert_eq!((game.doing(), game.heard()), ((1.0, None), vec!["refused"]));
    assert!(!game.client().resource::<TeleportStatus>().is_under_way());
}

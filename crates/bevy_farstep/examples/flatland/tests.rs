//! The game's own headless tests, on the plugin's harness. Each runs as one `App` and as two.

use std::time::Duration;

use bevy::prelude::*;
use bevy_farstep::{
    prelude::*,
    testing::{self, Harness, STEP, Seat},
};
use bevy_replicon::prelude::*;

use crate::{
    back::Back,
    blink::Blink,
    extras::{Dog, Knock},
    hero::{self, Hero, Walk},
    levels::DOORS,
    party::Squire,
    places::*,
    view::Avatar,
};

const WELL: Vec3 = Vec3::new(-16.0, 0.0, -16.0);

struct Play {
    stage: Harness,
    /// `None` on a listen server.
    seat: Option<Seat>,
}

impl Play {
    fn both_ways() -> [Self; 2] {
        let app = |server: bool, client: bool| {
            let mut app = testing::app();
            app.add_plugins(crate::shared);
            server.then(|| app.add_plugins((TeleportServerPlugin, crate::server)));
            client.then(|| app.add_plugins((TransitionPlugin, crate::client)));
            app
        };
        let mut together = Harness::new(app(true, true));
        together.server.world_mut().spawn(hero::new(ClientId::Server));
        let mut apart = Harness::new(app(true, false));
        let seat = apart.seat(app(false, true));
        apart.weather(seat).delay = 2 * STEP;
        apart.connect(seat);
        [(together, None), (apart, Some(seat))].map(|(mut stage, seat)| {
            stage.load_atlases();
            stage.advance(Duration::from_secs(1));
            Self { stage, seat }
        })
    }

    fn client(&mut self) -> &mut World {
        match self.seat {
            Some(seat) => self.stage.client(seat).world_mut(),
            None => self.stage.server.world_mut(),
        }
    }

    fn view(&mut self) -> (Vec3, f32) {
        let world = self.client();
        let at =
            world.query_filtered::<&Transform, With<Avatar>>().single(world).unwrap().translation;
        (at, world.resource::<Transition>().cover())
    }

    fn hero(&mut self) -> (Entity, Mut<'_, Hero>) {
        let world = self.stage.server.world_mut();
        world.query::<(Entity, &mut Hero)>().single_mut(world).unwrap()
    }

    /// Plays on, and returns where the avatar ends up. It must jump only under the cover.
    fn watch(&mut self, seconds: u32) -> Vec3 {
        for _ in 0..seconds * 20 {
            let (from, cover_before) = self.view();
            self.stage.step();
            let (to, cover) = self.view();
            assert!(
                from.distance(to) < 2.0 || [cover_before, cover] == [1.0; 2],
                "the cut was seen"
            );
        }
        assert_eq!(self.view().1, 0.0);
        self.view().0
    }

    fn ask(&mut self, request: impl Into<TeleportRequest>, seconds: u32) -> Vec3 {
        self.client().trigger(request.into());
        self.watch(seconds)
    }

    fn order(&mut self, order: impl PlayerOrder) {
        self.client().commands().send_order(order);
        self.client().flush();
    }
}

#[test]
fn a_spell_costs_mana_and_is_refused_without_it() {
    for mut play in Play::both_ways() {
        play.hero().1.mana = 10.0;
        assert_eq!(play.ask(TeleportRequest::Spell("orchard".into()), 3), CAMP);
        play.hero().1.mana = 50.0;
        assert_eq!(play.ask(TeleportRequest::Spell("orchard".into()), 3), ORCHARD);
        assert_eq!(play.hero().1.mana.round(), 50.0 - 40.0 + 3.0 * 2.0);
    }
}

#[test]
fn the_vault_needs_the_key() {
    let request =
        || TeleportRequest::Station { station: "camp".into(), destination: "vault".into() };
    for mut play in Play::both_ways() {
        assert_eq!(play.ask(request(), 3), CAMP);
        play.hero().1.has_key = true;
        assert_eq!(play.ask(request(), 3), VAULT);
    }
}

#[test]
fn a_blink_has_its_cast_its_cooldown_and_its_limit() {
    let blink = || Blink { metres: 200 };
    for mut play in Play::both_ways() {
        for metres in [12.0, 12.0, 24.0] {
            assert_eq!(play.ask(blink(), 2), Vec3::NEG_Z * metres);
        }
    }
}

#[test]
fn walking_ends_the_recall() {
    for mut play in Play::both_ways() {
        play.ask(TeleportRequest::Spell("orchard".into()), 3);
        play.ask(TeleportRequest::Home, 1);
        play.order(Walk(Vec3::X));
        assert!(play.watch(4).x > ORCHARD.x + 20.0);
        assert_eq!(play.ask(TeleportRequest::Home, 5), CAMP);
    }
}

#[test]
fn a_recall_and_then_a_step_in_one_frame_is_a_walk() {
    for mut play in Play::both_ways() {
        play.client().trigger(TeleportRequest::Home);
        play.order(Walk(Vec3::X));
        assert!(play.watch(4).x > 20.0);
    }
}

#[test]
fn a_move_with_no_warning_is_hidden_too() {
    for mut play in Play::both_ways() {
        let (hero, _) = play.hero();
        play.stage
            .server
            .world_mut()
            .force_teleport(hero, &RouteId::FORCED, Arrival::at(VAULT))
            .unwrap();
        assert_eq!(play.watch(2), VAULT);
    }
}

#[test]
fn the_way_back_leads_to_the_origin_with_the_dog() {
    for mut play in Play::both_ways() {
        for (request, place) in
            [(TeleportRequest::Spell("orchard".into()), ORCHARD), (Back.into(), CAMP)]
        {
            assert_eq!(play.ask(request, 3), place);
            let world = play.client();
            assert!(world.query::<&Dog>().single(world).unwrap().0.distance(place) < 2.0);
        }
    }
}

#[test]
fn a_visit_to_the_hermit_is_paid_for_and_is_no_way_round_the_key() {
    for mut play in Play::both_ways() {
        for (has_key, place, price) in [(false, CAMP, 0.0), (true, HERMIT, 10.0)] {
            let mut hero = play.hero().1;
            (hero.has_key, hero.mana) = (has_key, 50.0);
            play.order(Knock);
            assert_eq!(play.watch(3), place);
            assert_eq!(play.hero().1.mana.round(), 50.0 - price + 3.0 * 2.0);
        }
    }
}

#[test]
fn the_well_must_be_found_on_foot_and_its_waystone_charges_a_fare() {
    let request =
        || TeleportRequest::Station { station: "camp".into(), destination: "well".into() };
    for mut play in Play::both_ways() {
        assert_eq!(play.ask(request(), 3), CAMP);
        play.order(Walk(WELL));
        play.watch(3);
        play.ask(TeleportRequest::Home, 5);
        play.hero().1.mana = 50.0;
        assert_eq!(play.ask(request(), 3), WELL);
        assert_eq!(play.hero().1.mana.round(), 50.0 - 2.0 + 3.0 * 2.0);
    }
}

#[test]
fn walking_into_the_arch_leads_to_the_orchard() {
    for mut play in Play::both_ways() {
        play.order(Walk(GATE));
        assert_eq!(play.watch(4), ORCHARD);
    }
}

#[test]
fn doors_lead_into_the_house_and_down_to_the_heros_own_cellar_and_back_leads_up_again() {
    for mut play in Play::both_ways() {
        for (_, door, _) in [DOORS[0], DOORS[2]] {
            let hero = play.hero().0;
            let world = play.stage.server.world_mut();
            let sill = Arrival::at(door + Vec3::Z * 2.0).in_space(Space::of(world, hero).clone());
            world.force_teleport(hero, &RouteId::FORCED, sill).unwrap();
            play.watch(2);
            play.order(Walk(Vec3::NEG_Z));
            assert_eq!(play.watch(3), Vec3::Z * 2.0);
        }
        let own = Space::new("cellar").with_copy(CopyId(play.hero().0.to_bits()));
        assert_eq!(play.client().resource::<Transition>().space(), &own);
        play.ask(Back, 3);
        assert_eq!(play.client().resource::<Transition>().space(), &Space::new("house"));
    }
}

#[test]
fn the_squire_comes_along_when_the_hero_goes_home_from_beside_him() {
    for mut play in Play::both_ways() {
        let trips =
            [(TeleportRequest::Spell("orchard".into()), SQUIRE), (TeleportRequest::Home, CAMP)];
        for (request, place) in trips {
            play.ask(request, 5);
            let world = play.client();
            assert!(world.query::<&Squire>().single(world).unwrap().0.distance(place) < 2.0);
        }
    }
}

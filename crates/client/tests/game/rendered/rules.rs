//! What a player sees of the rules that spells, quests, zones, gates and destinations have of their own.

use bevy::prelude::*;
use farstep_client::game::{play::player::GiveOrder, preferences::Quality};
use farstep_shared::game::protocol::orders::Order;

use super::gates::{SIZE, stance};
use crate::{harness::*, theatre::Theatre};

/// In front of the gate to Central Haven.
const RIDGE: Vec2 = Vec2::new(-800.0, -41.0);

fn theatre_with(rules: &[(&str, &str)], place: Vec2) -> Theatre {
    let mut theatre =
        Theatre::of(Game::with_rules(&[], rules), content_with(rules), SIZE, Quality::Low);
    theatre.draw(false);
    let ada = theatre.ada;
    theatre.place(ada, place);
    theatre.advance(seconds(1.0));
    theatre
}

#[test]
fn a_spell_is_drawn_in_its_colour() {
    let mut theatre =
        theatre_with(&[("spells/tidewatch.toml", "colour = '#ff0000'\ncast = '5s'")], RIDGE);
    let red_pixels = |theatre: &mut Theatre| {
        theatre.draw(true);
        theatre.advance(3 * STEP);
        let is_red = |[red, green, blue]: [u8; 3]| {
            red > 200 && green.max(blue) < red - 70 && green.abs_diff(blue) < 30
        };
        let picture = theatre.picture();
        theatre.draw(false);
        picture.pixels().filter(|it| is_red(it.0)).count()
    };
    let (ada, before) = (theatre.ada, red_pixels(&mut theatre));
    theatre.begin(ada, "cast tidewatch");
    theatre.advance(seconds(1.0));
    let during = red_pixels(&mut theatre);
    assert!(during > before + 100, "{before}, and then {during}");
}

#[test]
fn a_gate_has_a_frame_of_its_size_and_is_walked_into_near_its_edge() {
    let rules =
        [("gates/aurora_gate.toml", "size = { width = 9, height = 5 }\ntoll = { law_rune = 2 }")];
    let mut theatre = theatre_with(&rules, RIDGE + Vec2::X * 3.5);
    let world = theatre.client();
    let mut things = world.query::<(&Transform, &bevy::camera::primitives::Aabb)>();
    let frames = things.iter(world).filter(|(at, _)| **at == stance("aurora_gate"));
    let widths: Vec<_> = frames.map(|(_, bounds)| 2.0 * bounds.half_extents.x).collect();
    assert!(widths.iter().any(|it| (10.0..11.5).contains(it)), "{widths:?}");

    let ada = theatre.ada;
    theatre.forget_events(ada);
    theatre.client().trigger(GiveOrder(Order::Steer(Vec2::Y)));
    assert_eq!(theatre.expect(ada, "teleported")["route"], "gate");
}

#[test]
fn tolls_dates_bars_and_kills_are_put_in_words() {
    let zone = "name = 'Ridge'\nfrom = { x = -820, z = -60 }\nto = { x = -780, z = -20 }\nbars = { leaving = ['home', 'spell'] }";
    let quest =
        "name = 'Cull'\ngiver = 'Hunter'\nat = { x = -803, z = -42 }\ndefeat = { timber_wolf = 5 }";
    let mut theatre = theatre_with(
        &[
            ("gates/aurora_gate.toml", "toll = { law_rune = 2 }"),
            ("destinations/haven_gate.toml", "open = { until = 2027-01-15 }\nlock_radius = 0"),
            ("zones/ridge.toml", zone),
            ("quests/cull.toml", quest),
        ],
        RIDGE,
    );
    theatre.draw(true);
    theatre.advance(3 * STEP);
    assert!(theatre.shows("Toll: 2 × Law rune"));
    assert!(theatre.shows("No way out of Ridge by: home, spell"));

    theatre.clock.fetch_add(24 * 3_600_000, std::sync::atomic::Ordering::Relaxed);
    theatre.advance(4 * STEP);
    assert!(theatre.shows("Closed. Needs: A date up to 2027-01-15 (UTC)"));

    theatre.press(KeyCode::KeyF, 1);
    theatre.advance(2 * STEP);
    assert!(theatre.shows("To defeat – Timber wolf: 0 of 5"));
}

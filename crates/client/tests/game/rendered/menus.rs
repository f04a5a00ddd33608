//! Menus and hints, as they follow the game's state.

use bevy::prelude::*;
use farstep_client::{
    game::{
        preferences::{Preferences, Quality, UiSize},
        session::Profile,
    },
    teleport::StationMenu,
};

use crate::{harness::*, theatre::Theatre};

const HASTY: [&str; 6] = [
    "home.cast=200ms",
    "spell.flight=200ms",
    "death.pose=100ms",
    "transition.fade_out=50ms",
    "transition.fade_in=50ms",
    "transition.min_black=0s",
];

fn theatre() -> Theatre {
    let mut theatre = Theatre::new(&HASTY, UVec2::new(480, 270), Quality::Low);
    // These tests read labels, and no pixels.
    theatre.draw(false);
    theatre
}

fn shows(theatre: &mut Theatre, words: &str) -> bool {
    let ada = theatre.ada;
    theatre.say(ada, "ui");
    theatre.expect(ada, "ui")["widgets"].to_string().contains(words)
}

#[test]
fn the_station_menu_closes_when_the_player_is_moved_walks_away_or_dies() {
    let endings: [fn(&mut Game, Player); 3] = [
        |game, _| _ = game.op("place ada 0 0"),
        |game, ada| game.say(ada, "walk 18 12"),
        |game, _| _ = game.op("kill ada"),
    ];
    let mut theatre = theatre();
    let ada = theatre.ada;
    for end in endings {
        theatre.place(ada, GROVE);
        theatre.press(KeyCode::KeyE, 1);
        theatre.activate("Elderwood");
        assert!(shows(&mut theatre, "Teleport to Elderwood?"));

        end(&mut theatre, ada);
        theatre.advance(seconds(0.5));
        assert!(
            !theatre.client().resource::<StationMenu>().is_open()
                && !shows(&mut theatre, "Elderwood")
        );
        theatre.press(KeyCode::KeyY, 1);
        theatre.settle(ada);
        assert!(theatre.outcomes("station").is_empty());
    }
}

#[test]
fn hints_lead_through_three_routes_and_settings_are_remembered() {
    let mut theatre = theatre();
    let ada = theatre.ada;
    theatre.press(KeyCode::Escape, 2);
    for button in
        ["Settings", "Hints: On", "UI scale: Large", "Reduced motion: On", "Quality: Low", "Resume"]
    {
        theatre.activate(button);
    }

    assert!(shows(&mut theatre, "open your spellbook"));
    theatre.press(KeyCode::KeyB, 2);
    assert!(shows(&mut theatre, "Click Tidewatch Teleport"));
    theatre.activate("Tidewatch Teleport");
    theatre.expect(ada, "released");
    assert!(shows(&mut theatre, "Press H"));
    theatre.press(KeyCode::KeyH, 1);
    theatre.expect(ada, "released");
    assert!(shows(&mut theatre, "Follow the arrow to the Spirit Tree"));
    theatre.place(ada, GROVE);
    assert!(shows(&mut theatre, "Press E"));
    theatre.press(KeyCode::KeyE, 1);
    theatre.activate("Elderwood");
    theatre.activate("Yes");
    theatre.expect(ada, "released");
    assert!(!shows(&mut theatre, "Skip the hints"));

    let saved = Preferences::load(&theatre.client().resource::<Profile>().data).0;
    assert_eq!(
        (saved.learned.len(), saved.ui_scale, saved.reduced_motion, saved.quality),
        (3, UiSize::Large, true, Some(Quality::Low))
    );
}

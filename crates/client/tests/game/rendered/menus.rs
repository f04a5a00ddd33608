//! Menus and hints, as they follow the game's state.

use bevy::prelude::*;
use farstep_client::{
    game::{
        preferences::{Preferences, Quality, UiSize},
        session::Profile,
    },
    teleport::StationMenu,
};
use farstep_shared::game::secret::OneTimeCode;
use farstep_shared::game::{appearance::Hat, character::Body};

use crate::{harness::*, linking, theatre::Theatre};

#[test]
fn the_station_menu_closes_when_the_player_is_moved_walks_away_or_dies() {
    let endings: [fn(&mut Game, Player); 3] = [
        |game, _| _ = game.op("place ada 0 0"),
        |game, ada| game.say(ada, "walk 18 12"),
        |game, _| _ = game.op("kill ada"),
    ];
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    for end in endings {
        theatre.place(ada, GROVE);
        theatre.press(KeyCode::KeyE, 1);
        theatre.activate("Elderwood");
        assert!(theatre.shows("Teleport to Elderwood?"));

        end(&mut theatre, ada);
        theatre.advance(seconds(0.5));
        assert!(
            !theatre.client().resource::<StationMenu>().is_open() && !theatre.shows("Elderwood")
        );
        theatre.press(KeyCode::KeyY, 1);
        theatre.settle(ada);
        assert!(theatre.outcomes("station").is_empty());
    }
}

#[test]
fn hints_lead_on_one_at_a_time_and_settings_are_remembered() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    theatre.press(KeyCode::Escape, 2);
    for button in
        ["Settings", "Hints: On", "UI scale: Large", "Reduced motion: On", "Quality: Low", "Resume"]
    {
        theatre.activate(button);
    }

    // Neither the tracker nor the tree's prompt speaks over the first hint.
    assert!(
        theatre.shows("Click the ground")
            && !theatre.shows("Speak to")
            && !theatre.shows("Examine")
    );
    theatre.press(KeyCode::KeyS, 15);
    assert!(theatre.shows("That is Aurora Ridge in the arch") && !theatre.shows("Speak to"));
    theatre.place(ada, arrival_of("haven_gate"));
    theatre.travel(ada, "enter haven_gate");
    theatre.press(KeyCode::KeyI, 2);
    theatre.activate("Hat: Hood");
    theatre.advance(seconds(0.3));
    assert_eq!(theatre.get::<Body>(ada).attire.appearance.map(|it| it.hat), Some(Hat::Hood));
    theatre.press(KeyCode::KeyI, 2);
    assert!(theatre.shows("open your spellbook"));
    theatre.press(KeyCode::KeyB, 2);
    assert!(theatre.shows("Click Tidewatch Teleport"));
    theatre.activate("Tidewatch Teleport");
    theatre.expect(ada, "released");
    assert!(theatre.shows("Speak to the Harbourmaster") && !theatre.shows("Skip the hints"));

    theatre.op("quest ada pearls_for_the_sun");
    theatre.op("quest ada keepers_errand");
    theatre.place(ada, GROVE);
    assert!(theatre.shows("Press E") && theatre.shows("Choose Elderwood"));
    theatre.press(KeyCode::KeyE, 1);
    theatre.activate("Elderwood");
    theatre.activate("Yes");
    theatre.expect(ada, "released");
    assert!(!theatre.shows("Skip the hints"));

    let saved = Preferences::load(&theatre.client().resource::<Profile>().data).0;
    assert_eq!(
        (saved.learned.len(), saved.ui_scale, saved.reduced_motion, saved.quality),
        (5, UiSize::Large, true, Some(Quality::Low))
    );
}

#[test]
fn the_menu_shows_one_code_until_a_new_one_is_asked_for() {
    let mut theatre = Theatre::with_a_mouse(&[]);
    let open_page = |theatre: &mut Theatre| {
        theatre.press(KeyCode::Escape, 2);
        theatre.click("Link another device");
    };
    let shown = |theatre: &mut Theatre| {
        theatre.advance(seconds(0.5));
        let code = theatre.widgets().into_iter().find(|it| it.label.parse::<OneTimeCode>().is_ok());
        code.expect("no code is shown")
    };
    open_page(&mut theatre);
    let first = shown(&mut theatre);
    assert!((36.0..72.0).contains(&first.rect.height()), "large, and on one line: {first:?}");
    assert!(theatre.shows("It works once, within") && theatre.shows("with the name ada"));
    theatre.press(KeyCode::Escape, 2);

    open_page(&mut theatre);
    assert_eq!(shown(&mut theatre).label, first.label);
    theatre.click("New code");
    let second = shown(&mut theatre);

    let phone = linking::device(&mut theatre, "phone");
    linking::assert_void(&mut theatre, phone, &first.label);
    linking::claim(&mut theatre, phone, &second.label);
}

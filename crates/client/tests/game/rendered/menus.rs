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

#[test]
fn a_menu_of_2000_rows_lays_out_few_and_reaches_all_by_keys_and_by_the_wheel() {
    let assets = farstep_testkit::sprawl::assets(2000);
    let mut theatre = Theatre::with_assets(assets.path(), UVec2::new(480, 270));
    theatre.draw(false);
    theatre.resize(UVec2::new(1280, 720));
    let count_nodes = |theatre: &mut Theatre| {
        let world = theatre.client();
        world.query::<&Node>().iter(world).count()
    };
    // The numbers of the towns that are wholly in the list's view, each with the top of its row.
    let towns = |theatre: &mut Theatre| -> Vec<(u32, f32)> {
        let rows =
            theatre.widgets().into_iter().filter(|it| (200.0..560.0).contains(&it.rect.min.y));
        rows.filter_map(|it| {
            Some((it.label.strip_prefix("Favourite: Town ")?.parse().ok()?, it.rect.min.y))
        })
        .collect()
    };
    let closed = count_nodes(&mut theatre);

    theatre.press(KeyCode::KeyE, 2);
    theatre.press(KeyCode::ArrowUp, 4);
    assert!(theatre.widget("Town 1999").is_selected);
    assert!(theatre.widget("Town 1999").rect.max.y < 680.0);

    // Rows of unknown height come in above, and those in view move only as far as the wheel has turned.
    let middle = Vec2::new(640.0, 360.0);
    let mut moves = Vec::new();
    for _ in 0..40 {
        let (town, before) = towns(&mut theatre)[0];
        theatre.scroll_down(middle, -1.0);
        let after = towns(&mut theatre);
        assert!(after.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1), "{after:?}");
        moves.push(after.iter().find(|it| it.0 == town).unwrap().1 - before);
    }
    assert!(moves.iter().all(|it| *it > 10.0 && (it - moves[0]).abs() <= 1.0), "{moves:?}");

    theatre.scroll_down(middle, -600.0);
    theatre.advance(2 * STEP);
    let (town, _) = *towns(&mut theatre).iter().find(|it| it.0 % 3 != 2).unwrap();
    assert!((500..1900).contains(&town), "{town}");
    assert!(count_nodes(&mut theatre) < closed + 1000);
    theatre.click(&format!("Town {town:04}"));
    assert!(theatre.shows(&format!("Teleport to Town {town:04}?")));
}

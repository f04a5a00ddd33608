//! The stars of a station's menu.

use std::path::Path;

use bevy::prelude::*;
use farstep_client::{
    game::{preferences::Preferences, session::Profile},
    teleport::FavouriteDestinations,
};
use farstep_shared::game::catalogue::Catalogue;

use crate::{harness::*, theatre::Theatre};

/// The menu's places from the top down, with a `*` for each whose star is lit.
fn rows(theatre: &mut Theatre) -> Vec<String> {
    let stars = theatre.widgets().into_iter().filter_map(|it| {
        let name = it.label.strip_prefix("Favourite: ")?;
        Some(format!("{name}{}", if it.is_selected { "*" } else { "" }))
    });
    stars.collect()
}

fn saved(theatre: &mut Theatre) -> Vec<String> {
    let preferences = Preferences::load(&theatre.client().resource::<Profile>().data).0;
    preferences.favourites.iter().map(ToString::to_string).collect()
}

#[test]
fn a_favourite_is_starred_by_mouse_or_keyboard_and_stays_at_the_top() {
    let mut theatre = Theatre::with_a_mouse(&[]);
    let ada = theatre.ada;
    theatre.press(KeyCode::KeyE, 2);
    theatre.click("Favourite: Tidewatch");
    assert_eq!(rows(&mut theatre)[..2], ["Tidewatch*", "Central Haven"]);
    assert!(!theatre.shows("Teleport to"));

    for key in [KeyCode::ArrowDown, KeyCode::ArrowDown, KeyCode::KeyF] {
        theatre.press(key, 2);
    }
    assert_eq!(rows(&mut theatre)[..3], ["Elderwood*", "Tidewatch*", "Central Haven"]);
    assert_eq!(saved(&mut theatre), ["elderwood", "tidewatch"]);

    // The selection has moved with its row.
    theatre.press(KeyCode::Enter, 2);
    theatre.click("Yes");
    theatre.expect(ada, "released");
    theatre.press(KeyCode::KeyE, 2);
    theatre.click("Favourite: Elderwood");
    assert_eq!(rows(&mut theatre)[..3], ["Tidewatch*", "Central Haven", "Elderwood"]);

    let renamed = [("tidewatch".into(), "harbour".into())].into_iter().collect();
    theatre.client().resource_mut::<Catalogue>().former.destinations = renamed;
    theatre.advance(2 * STEP);
    assert!(theatre.client().resource::<FavouriteDestinations>().0.contains("harbour"));
    assert_eq!(saved(&mut theatre), ["harbour"]);
}

#[test]
fn released_preferences_load_with_no_favourites() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../releases");
    let folder = tempfile::TempDir::new().unwrap();
    let file = "preferences.toml";
    std::fs::copy(releases.join("31c3d93/client").join(file), folder.path().join(file)).unwrap();
    let (preferences, complaint) = Preferences::load(folder.path());
    assert!(complaint.is_none() && preferences.favourites.is_empty());
    assert_ne!(preferences, Preferences::default());
}

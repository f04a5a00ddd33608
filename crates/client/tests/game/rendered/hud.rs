//! What the HUD says in a fight and on an errand, and the keys that work it.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
};
use farstep_client::game::{
    preferences::{Control, Preferences},
    session::Profile,
};
use farstep_shared::game::character::Health;
use farstep_shared::game::{
    sheet::Sheet,
    skills::{Experience, Level},
};

use crate::{harness::*, theatre::Theatre};

#[test]
fn a_refusal_leaves_the_log_before_its_wait_is_far_wrong_but_stays_in_the_chats_history() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    theatre.travel(ada, "home");
    theatre.press(KeyCode::KeyH, 4);
    assert!(theatre.shows("is on cooldown"));
    theatre.advance(seconds(8.0));
    assert!(!theatre.shows("is on cooldown"));
    theatre.press(KeyCode::Enter, 2);
    assert!(theatre.shows("is on cooldown"));
}

#[test]
fn a_key_is_moved_in_the_menu_and_then_works_and_is_remembered() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    theatre.press(KeyCode::Escape, 2);
    theatre.activate("Key: Go home");
    theatre.press(KeyCode::Escape, 2);
    assert!(theatre.shows("Resume") && !theatre.shows("Press a key"), "Esc only ends the asking");
    theatre.activate("Key: Go home");
    theatre.press(KeyCode::KeyG, 2);
    theatre.activate("Key: Open the spellbook");
    theatre.press(KeyCode::KeyG, 2);
    assert!(theatre.shows("Swapped keys with") && theatre.shows("Go home\\\"."));
    theatre.activate("Key: Go home");
    theatre.press(KeyCode::Tab, 2);
    assert!(theatre.shows("That key cannot be used."));
    theatre.activate("Key: Go home");
    theatre.press(KeyCode::KeyG, 2);
    theatre.activate("Resume");

    theatre.press(KeyCode::KeyH, 10);
    assert!(theatre.outcomes("home").is_empty());
    theatre.press(KeyCode::KeyG, 1);
    theatre.expect(ada, "released");
    let saved = Preferences::load(&theatre.client().resource::<Profile>().data).0;
    assert_eq!(saved.keys.key(Control::Home), KeyCode::KeyG);
}

#[test]
fn a_line_that_is_typed_within_one_frame_is_said_and_presses_no_hotkey() {
    use KeyCode::*;
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    let keys =
        [(Enter, "\r"), (KeyH, "h"), (KeyE, "e"), (Backspace, "\u{8}"), (KeyI, "i"), (Enter, "\r")];
    for (key_code, text) in keys {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            theatre.client().write_message(KeyboardInput {
                key_code,
                logical_key: Key::Character(text.into()),
                state,
                text: Some(text.into()),
                repeat: false,
                window: Entity::PLACEHOLDER,
            });
        }
    }
    theatre.advance(seconds(1.0));
    assert!(theatre.shows("ada: hi"));
    assert!(!theatre.events(ada).contains(&"teleport_started"));
    assert!(!theatre.shows("Equipment") && !theatre.shows("Choose a destination"));
}

#[test]
fn one_who_has_cast_a_spell_is_not_taught_to_walk() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    theatre.client().resource_mut::<Preferences>().learned.clear();
    theatre.advance(seconds(0.2));
    assert!(theatre.shows("Walk  ·  1 of 4"));
    theatre.travel(ada, "cast tidewatch");
    assert!(!theatre.shows("Skip the hints"));
}

#[test]
fn the_tracker_and_the_givers_plate_follow_a_quest() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    theatre.place(ada, Vec2::new(-25.0, -24.0));
    assert!(theatre.shows("Speak to the Keeper") && theatre.shows("! The Keeper"));
    theatre.say(ada, "talk keepers_errand");
    theatre.op("give ada wisp_ember 1");
    theatre.advance(seconds(0.4));
    assert!(theatre.shows("Wisp ember: 1 of 3") && theatre.shows("The Keeper  ·  1 of 3"));
    theatre.op("give ada wisp_ember 2");
    theatre.advance(seconds(0.4));
    assert!(theatre.shows("Go back to The Keeper") && theatre.shows("? The Keeper"));
    theatre.say(ada, "talk keepers_errand");
    theatre.advance(seconds(0.4));
    assert!(theatre.shows("+300 xp") && !theatre.shows("? The Keeper"));
}

#[test]
fn low_health_is_announced_and_the_hotbar_gets_the_player_away() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    assert!(!theatre.shows("Low health"));
    let character = theatre.character(ada).unwrap().id();
    theatre.server().get_mut::<Health>(character).unwrap().current = 4;
    theatre.advance(seconds(0.4));
    assert!(theatre.shows("Low health") && theatre.shows("Escape to Tidewatch"));
    theatre.press(KeyCode::Digit4, 1);
    theatre.expect(ada, "released");
    assert!(theatre.place_of(ada).distance(TIDEWATCH) < 4.0);
}

#[test]
fn a_level_and_a_death_are_announced_and_the_cast_bar_names_the_place() {
    let mut theatre = Theatre::unlit(&["home.cast=10s"]);
    let ada = theatre.ada;
    theatre.travel(ada, "cast tidewatch");
    theatre.begin(ada, "home");
    theatre.advance(seconds(0.2));
    assert!(theatre.shows("Teleporting to Central Haven"));
    theatre.op("kill ada");
    theatre.advance(seconds(0.4));
    assert!(theatre.shows("You have fallen"));

    theatre.settle(ada);
    let character = theatre.character(ada).unwrap().id();
    let nearly = Experience(Level(37).threshold().0 - 1);
    theatre.server().get_mut::<Sheet>(character).unwrap().skills.insert("magic".into(), nearly);
    theatre.advance(seconds(4.0));
    theatre.travel(ada, "cast tidewatch");
    assert!(theatre.shows("New spell: Frostpeak Teleport") && !theatre.shows("You have fallen"));
}

#[test]
fn a_place_on_the_map_lists_every_way_there_and_takes_the_one_that_is_chosen() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    theatre.place(ada, Vec2::new(0.0, 20.0));
    theatre.press(KeyCode::KeyM, 2);
    theatre.activate("Ways to Emberfall");
    assert!(theatre.shows("Needs: Magic level 40"));
    theatre.activate("Ways to Tidewatch");
    for way in ["Tidewatch Teleport: 3 × Air rune, 1 × Fire rune, 1 × Law rune", "On foot: Free"]
    {
        assert!(theatre.shows(way), "{way}");
    }

    theatre.activate("Spirit Tree: Free, after a walk of");

    theatre.expect(ada, "released");
    assert!(
        theatre.place_of(ada).distance(TIDEWATCH) < 4.0
            && theatre.outcomes("station").contains(&"arrived")
    );
}

//! Every panel can be used at every scale, and no tooltip covers the player.

use bevy::prelude::*;
use farstep_client::game::preferences::{Preferences, UiSize};
use farstep_shared::game::sheet::Sheet;

use super::mouse::Widget;
use crate::{harness::*, theatre::Theatre};

/// At 1920 by 1080, the large UI has the least room that it ever has.
const SCALES: [(UiSize, UVec2); 4] = [
    (UiSize::Large, UVec2::new(1920, 1080)),
    (UiSize::Large, UVec2::new(800, 600)),
    (UiSize::Normal, UVec2::new(1280, 720)),
    (UiSize::Small, UVec2::new(1280, 720)),
];

fn at_every_scale(theatre: &mut Theatre, mut check: impl FnMut(&mut Theatre, Rect)) {
    for (size, window) in SCALES {
        println!("{size:?} at {window}");
        theatre.client().resource_mut::<Preferences>().ui_scale = size;
        theatre.resize(window);
        check(theatre, Rect::from_corners(Vec2::ZERO, window.as_vec2()));
    }
}

fn overlap(one: Rect, other: Rect) -> bool {
    !one.inflate(-1.0).intersect(other.inflate(-1.0)).is_empty()
}

#[track_caller]
pub(super) fn assert_apart_and_within(widgets: &[Widget], screen: Rect) {
    for (index, one) in widgets.iter().enumerate() {
        assert_eq!(one.rect.intersect(screen), one.rect, "{one:?} leaves the window");
        let other = widgets[..index].iter().find(|other| overlap(one.rect, other.rect));
        assert!(other.is_none(), "{one:?} overlaps {other:?}");
    }
}

/// The buttons that a key brings up, and those that were there before.
fn open(theatre: &mut Theatre, key: KeyCode) -> (Vec<Widget>, Vec<Widget>) {
    let before: Vec<_> = theatre.widgets().into_iter().map(|it| it.label).collect();
    theatre.press(key, 3);
    let buttons = theatre.widgets().into_iter().filter(|it| it.is_button);
    buttons.partition(|it| !before.contains(&it.label))
}

#[test]
fn every_panel_fits_at_every_scale_and_no_tooltip_covers_the_player() {
    let mut theatre = Theatre::with_a_mouse(&[]);
    let ada = theatre.ada;
    theatre.client().resource_mut::<Preferences>().learned.clear();
    for name in ["Fishing spot", "Mine", "WWWWWWWWWWWWWWWWWWWW"] {
        theatre.notice(ada, &format!("mark {name}"));
    }
    let feet = theatre.get::<Transform>(ada).translation;

    at_every_scale(&mut theatre, |theatre, screen| {
        for key in [KeyCode::KeyI, KeyCode::KeyK, KeyCode::KeyB] {
            let (panel, hud) = open(theatre, key);
            let cards = ["ada", "30 / 30", "Walk  ·"].map(|label| theatre.widget(label));
            assert_apart_and_within(&[panel, hud, cards.to_vec()].concat(), screen);
        }
        let scale = theatre.client().resource::<UiScale>().0;
        for spell in CONTENT.catalogue.spells.values() {
            assert!(theatre.widget(&spell.name).rect.height() >= 38.0 * scale, "{}", spell.name);
        }

        let player =
            Rect::from_corners(theatre.pixel_of(feet), theatre.pixel_of(feet + Vec3::Y * 2.4));
        let player =
            Rect::from_center_size(player.center(), player.size().with_x(player.height() / 2.0));
        let tips = [
            ("Tidewatch Teleport", "Tidewatch Teleport\n"),
            ("Frostpeak Teleport", "Frostpeak Teleport\n"),
            ("Sunscar Teleport", "Sunscar Teleport\n"),
            ("Escape to", "Escape to Tidewatch (4)"),
            ("Home", "Home teleport (H)"),
        ];
        for (label, tip) in tips {
            let button = theatre.widget(label).rect;
            theatre.move_to(button.center());
            theatre.advance(3 * STEP);
            let tip = theatre.widget(tip);
            assert!(!overlap(tip.rect, player) && !overlap(tip.rect, button), "{tip:?}");
            assert_apart_and_within(&[tip], screen);
        }
        theatre.move_to(Vec2::ZERO);
        theatre.press(KeyCode::KeyB, 2);

        for key in [KeyCode::KeyM, KeyCode::KeyE, KeyCode::Escape] {
            let (buttons, _) = open(theatre, key);
            assert!(buttons.len() >= 3);
            assert_apart_and_within(&buttons, screen);
            if key == KeyCode::Escape {
                theatre.click("Settings");
                let last = theatre.widget("Ambience");
                assert_apart_and_within(&[last], screen);
            }
            theatre.press(KeyCode::Escape, 2);
        }
    });
}

#[test]
fn a_hundred_marks_and_a_crowd_of_offers_leave_everything_in_reach() {
    let mut theatre = Theatre::with_a_mouse(&["marks.most=100", "recall.cast=200ms"]);
    let ada = theatre.ada;
    let character = theatre.character(ada).unwrap().id();
    let mut sheet = theatre.server().get_mut::<Sheet>(character).unwrap();
    for number in 1..=100 {
        let spot = CONTENT.atlas.destinations["tidewatch"].arrival;
        sheet.marks.set(format!("Spot {number}").parse().unwrap(), spot.into());
    }
    for name in ["bob", "cyd", "dan"] {
        let friend = theatre.join_at(name, HOME);
        theatre.offer(friend, "summon", ada);
    }
    theatre.press(KeyCode::KeyB, 3);

    at_every_scale(&mut theatre, |theatre, screen| {
        let list = theatre.widget("Cast as a gate").rect.center() + Vec2::new(-60.0, 100.0);
        theatre.scroll_down(list, -100.0);
        assert!(theatre.shows("Hollow Gate Teleport") && theatre.shows("Marks: 100 of 100"));
        theatre.scroll_down(list, 100.0);
        let buttons: Vec<_> = theatre.widgets().into_iter().filter(|it| it.is_button).collect();
        assert_apart_and_within(&buttons, screen);
        for label in ["Recall to Spot 100", "Forget Spot 100", "Accept bob", "Chat"] {
            assert!(buttons.iter().any(|it| it.label == label), "{label}");
        }
    });
    theatre.click("Recall to Spot 100");
    theatre.expect(ada, "released");
    theatre.assert_at(ada, TIDEWATCH);

    theatre.press(KeyCode::Escape, 2);
    theatre.click("Settings");
    theatre.click("Offers: Off");
    theatre.advance(4 * STEP);
    assert!(theatre.get::<Sheet>(ada).refuses_offers && theatre.widget("Offers: Off").is_selected);
}

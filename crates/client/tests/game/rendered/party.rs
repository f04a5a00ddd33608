//! Forming a party, leading it and handing things over, by the HUD alone.

use bevy::prelude::*;
use farstep_client::game::preferences::{Preferences, UiSize};
use farstep_shared::teleport::Phase;

use super::layout::assert_apart_and_within;
use crate::{harness::*, theatre::Theatre};

/// A new card ignores clicks for half a second.
fn accept(theatre: &mut Theatre, from: &str) {
    theatre.advance(seconds(0.8));
    theatre.click(&format!("Accept {from}"));
}

#[test]
fn a_mouse_invites_hands_over_leads_promotes_and_leaves() {
    let mut theatre = Theatre::with_a_mouse(&["lead.cast=2s"]);
    let ada = theatre.ada;
    let beside = theatre.place_of(ada) + Vec2::X * 2.0;
    let bob = theatre.join_at("bob", beside);
    theatre.advance(seconds(1.5));
    theatre.click("bob");
    theatre.click("Invite");
    theatre.expect(bob, "offer");
    theatre.notice(bob, "accept ada");
    theatre.op("damage bob 9");
    theatre.advance(seconds(0.7));
    assert!(
        theatre.shows("Party member bob, 21 of 30 health, Central Haven")
            && theatre.shows("bob on the minimap")
    );
    theatre.press(KeyCode::KeyM, 3);
    assert!(theatre.shows("bob on the map"));
    theatre.press(KeyCode::KeyM, 3);

    for label in ["Party member bob", "Hand over", "Choose Law rune", "+10", "Offer"] {
        theatre.click(label);
    }
    theatre.expect(bob, "offer");
    assert_eq!(theatre.notice(bob, "accept ada"), "ada hands you 11 × Law rune.");

    theatre.advance(seconds(6.0));
    theatre.press(KeyCode::KeyB, 3);
    theatre.click("Cast as a lead");
    theatre.click("Lead to Tidewatch");
    assert_eq!(theatre.expect(bob, "offer")["kind"], "lead");
    theatre.say(bob, "accept ada");
    theatre.expect(ada, "released");
    theatre.settle(bob);
    assert!([ada, bob].iter().all(|&it| theatre.place_of(it).distance(TIDEWATCH) < 1.0));

    theatre.begin(bob, "lead elderwood");
    accept(&mut theatre, "bob");
    theatre.until("the flight", |game| game.phase(ada) == Some(Phase::Departing));
    theatre.settle(ada);
    assert!(theatre.place_of(ada).distance(ELDERWOOD) < 1.0);

    theatre.click("Party member bob");
    theatre.click("Make leader");
    theatre.click("Party member bob");
    assert!(theatre.shows("bob leads the party now.") && !theatre.shows("Dismiss"));
    theatre.click("Leave party");
    theatre.advance(4 * STEP);
    assert!(!theatre.shows("Party member") && !theatre.shows("bob on the minimap"));
}

#[test]
fn a_full_party_with_offers_and_the_spellbook_fits_the_tightest_window() {
    let mut theatre = Theatre::with_a_mouse(&[]);
    let ada = theatre.ada;
    let [bob, cyd, dan, eve] =
        ["bob", "cyd", "dan", "WWWWWWWWWWWWWWWWWWWW"].map(|name| theatre.join_at(name, TIDEWATCH));
    theatre.form_party(&[ada, bob, cyd, dan, eve]);
    [bob, cyd, dan].iter().for_each(|&friend| theatre.offer(friend, "summon", ada));
    theatre.press(KeyCode::KeyB, 3);
    theatre.client().resource_mut::<Preferences>().ui_scale = UiSize::Large;
    let window = UVec2::new(1920, 1080);
    theatre.resize(window);
    let buttons: Vec<_> = theatre.widgets().into_iter().filter(|it| it.is_button).collect();
    assert_apart_and_within(&buttons, Rect::from_corners(Vec2::ZERO, window.as_vec2()));
    for label in ["Party member WWW", "Accept bob", "Cast as a lead", "Chat"] {
        assert!(buttons.iter().any(|it| it.label.starts_with(label)), "{label}");
    }
}

//! Every click acts, and on what is drawn under the pointer.

use std::time::Duration;

use bevy::{input::ButtonState, prelude::*, time::TimeUpdateStrategy};
use farstep_client::teleport::{StationMenu, TeleportStatus};
use farstep_shared::game::character::{Body, Identity};

use super::gates::stance;
use crate::{harness::*, theatre::Theatre};

/// Passes a third of a second, in one frame of the client's or in about 80.
fn a_moment(theatre: &mut Theatre, is_slow: bool) {
    let ada = theatre.ada;
    for step in 1..=7 {
        theatre.weather(ada).frozen = is_slow && step < 7;
        theatre.step();
        for _ in (0..11).filter(|_| !is_slow) {
            let app = theatre.app(ada);
            app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO)).update();
        }
    }
}

#[test]
fn every_click_acts_however_long_it_is_held_and_however_slow_the_frames() {
    let mut theatre = Theatre::with_a_mouse(&["home.cast=10s", "return.cast=10s"]);
    let ada = theatre.ada;
    theatre.travel(ada, "cast tidewatch");
    let is_casting =
        |theatre: &mut Theatre| theatre.client().resource::<TeleportStatus>().cast().is_some();

    for label in ["Home", "Minimap home orb", "Return to"] {
        let middle = theatre.widget(label).rect.center();
        for is_slow in [true, true, false, false] {
            theatre.move_to(middle);
            theatre.button(ButtonState::Pressed);
            a_moment(&mut theatre, is_slow);
            assert!(is_casting(&mut theatre), "{label}, held");
            theatre.button(ButtonState::Released);
            theatre.press(KeyCode::Escape, 4);
            assert!(!is_casting(&mut theatre));
        }
    }

    // In one frame, the hand comes, clicks and moves on.
    let [bag, skills] = ["Inventory", "Skills"].map(|tab| theatre.widget(tab).rect.center());
    for opens in [true, false, true, false] {
        theatre.tap(bag);
        theatre.move_to(Vec2::new(640.0, 100.0));
        a_moment(&mut theatre, true);
        assert_eq!(theatre.shows("Equipment"), opens);
    }
    // Or it clicks three times.
    [bag, skills, skills].into_iter().for_each(|tab| theatre.tap(tab));
    for panel in ["Equipment", "Quests"] {
        theatre.step();
        let world = theatre.client();
        assert!(world.query::<&Text>().iter(world).any(|text| text.0 == panel), "{panel}");
    }
    theatre.step();
    assert!(!theatre.shows("Quests") && !theatre.shows("Equipment"));
    theatre.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_click_takes_what_is_drawn_under_the_pointer() {
    let mut theatre = Theatre::with_a_mouse(&[]);
    let ada = theatre.ada;
    let furrier = CONTENT.catalogue.quests["furriers_order"].giver_stands.position;
    let tree = CONTENT.atlas.stations.iter().find(|it| it.id.as_str() == "elderwood_tree");
    let tree = tree.unwrap().position;
    let mut click_from_the_arrival = |aim: &dyn Fn(&mut Theatre) -> Vec2| {
        theatre.place(ada, GROVE);
        theatre.travel(ada, "travel haven_tree elderwood");
        let pixel = aim(&mut theatre);
        theatre.click_at(pixel);
        theatre.advance(seconds(2.5));
        (theatre.shows("I'll do it"), theatre.client().resource::<StationMenu>().is_open())
    };

    let (talks, opens_the_menu, walks) = ((true, false), (false, true), (false, false));
    assert_eq!(click_from_the_arrival(&|it| it.pixel_of(furrier + Vec3::Y * 1.75)), talks);
    assert_eq!(click_from_the_arrival(&|it| it.widget("! The Furrier").rect.center()), talks);
    assert_eq!(click_from_the_arrival(&|it| it.pixel_of(tree + Vec3::Y * 2.0)), opens_the_menu);
    let beside_the_trunk = tree + Vec3::new(-0.6, 1.0, 1.1);
    assert_eq!(click_from_the_arrival(&|it| it.pixel_of(beside_the_trunk)), walks);

    let bob = theatre.join_at("bob", ELDERWOOD + Vec2::new(-1.0, 2.5));
    theatre.place(ada, ELDERWOOD);
    let chest = theatre.get::<Transform>(bob).translation + Vec3::Y * 1.2;
    theatre.look_from(Some(
        Transform::from_translation(chest + Vec3::new(0.0, 4.0, 6.0)).looking_at(chest, Vec3::Y),
    ));
    theatre.advance(seconds(0.5));
    let pixel = theatre.pixel_of(chest);
    theatre.click_at(pixel);
    assert!(theatre.shows("Summon"));
    theatre.press(KeyCode::Escape, 2);

    // The arch's stone from the front, from the side and from behind, and then the empty frame.
    let gate = stance("haven_gate");
    let [pillar, opening] =
        [Vec3::new(2.05, 1.5, 0.0), Vec3::Y * 1.5].map(|it| gate.transform_point(it));
    for (side, aim) in
        [(Vec3::NEG_Z, pillar), (Vec3::X, pillar), (Vec3::Z, pillar), (Vec3::Z, opening)]
    {
        theatre.place(ada, gate.transform_point(4.0 * side).xz());
        let eye = gate.transform_point(7.0 * side + Vec3::Y * 7.0);
        theatre.look_from(Some(Transform::from_translation(eye).looking_at(opening, Vec3::Y)));
        theatre.advance(seconds(0.3));
        let pixel = theatre.pixel_of(aim);
        theatre.click_at(pixel);
        theatre.advance(seconds(3.5));
        assert!(theatre.place_of(ada).distance(arrival_of("aurora_ridge")) < 1.0, "from {side}");
    }

    // Through the empty frame, just over the head of a villager who stands beyond it.
    theatre.place(ada, Vec2::new(-803.0, -31.0));
    let frame = stance("aurora_gate").translation + Vec3::Y * 2.8;
    let aim = CONTENT.catalogue.townsfolk["aurora_ridge"][1].stands.position + Vec3::Y * 2.4;
    let eye = frame + (frame - aim).normalize() * 12.0;
    theatre.look_from(Some(Transform::from_translation(eye).looking_at(aim, Vec3::Y)));
    theatre.advance(seconds(0.3));
    let pixel = theatre.pixel_of(aim);
    theatre.click_at(pixel);
    theatre.advance(seconds(5.0));
    assert!(theatre.place_of(ada).distance(arrival_of("haven_gate")) < 1.0);

    let camp = CONTENT.catalogue.monsters["meadow_wisp"].camps[0].centre;
    theatre.place(ada, camp.xz());
    let world = theatre.client();
    let mut bodies = world.query::<(Entity, &Identity, &Body)>();
    let wisps = bodies.iter(world).filter(|it| matches!(it.1, Identity::Monster(..)));
    let (wisp, _, body) = wisps.min_by_key(|it| it.2.position.distance(camp).to_bits()).unwrap();
    let overhead = Transform::from_translation(body.position + Vec3::new(0.0, 9.0, 3.0))
        .looking_at(body.position, Vec3::Y);
    theatre.look_from(Some(overhead));
    theatre.advance(2 * STEP);
    let middle = theatre.client().get::<Transform>(wisp).unwrap().translation + Vec3::Y * 1.1;
    let pixel = theatre.pixel_of(middle);
    theatre.click_at(pixel);
    theatre.until("the wisp to be hurt", |game| {
        game.world(ada).get::<Body>(wisp).is_some_and(|it| it.health.current < it.health.full)
    });
}

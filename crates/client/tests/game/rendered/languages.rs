//! A tour of every screen and panel: no word is left in English, and German fits.

use std::collections::BTreeSet;

use bevy::{input::touch::TouchPhase, prelude::*, text::TextLayoutInfo, ui::OverflowAxis};
use farstep_client::game::{
    console::slash,
    preferences::{Lesson, Preferences, Quality},
    session::{Locale, Profile},
    view::Tooltip,
};
use farstep_shared::game::{
    catalogue::Catalogue,
    character::Health,
    content::{self, Source},
    language::{self, outline, tr},
};

use crate::{
    harness::*,
    languages::{invite, speaking},
    theatre::Theatre,
};

/// Unlit, on a server that has this translation.
fn theatre_with(tag: &str, translation: &str, screen: UVec2) -> Theatre {
    let (mut game, write) = Game::editable(&["home.cast=10s", "spell.flight=200ms"]);
    write(&format!("languages/{tag}.ftl"), translation);
    game.op("reload");
    let content = game.server().resource::<content::SharedContent>().content();
    let mut theatre = Theatre::of(game, (*content).clone(), UVec2::new(480, 270), Quality::Low);
    theatre.draw(false);
    theatre.resize(screen);
    theatre
}

fn named(theatre: &mut Theatre, place: &str) -> String {
    theatre.client().resource::<Catalogue>().places[place].name.clone()
}

/// Calls `look` at each stop. It finds each button by its words in the current language.
fn tour(theatre: &mut Theatre, mut look: impl FnMut(&mut Theatre, &str)) {
    let mut stop = |theatre: &mut Theatre, name: &str| {
        theatre.advance(4 * STEP);
        look(theatre, name);
    };
    let ada = theatre.ada;
    stop(theatre, "HUD");
    for known in 0..Lesson::FIRST.len() {
        theatre.client().resource_mut::<Preferences>().learned =
            Lesson::FIRST[..known].iter().copied().collect();
        stop(theatre, "hint");
    }
    theatre.client().resource_mut::<Preferences>().learned = Lesson::ALL.into();

    theatre.place(ada, GROVE);
    stop(theatre, "prompt");
    theatre.press(KeyCode::KeyE, 2);
    stop(theatre, "station");
    let elderwood = named(theatre, "elderwood");
    theatre.activate(&elderwood);
    stop(theatre, "station's question");
    theatre.activate(&tr!("teleport-no"));
    theatre.activate(&tr!("teleport-close"));

    theatre.place(ada, Vec2::new(-25.0, -24.0));
    stop(theatre, "giver");
    let giver = theatre.client().resource::<Catalogue>().quests["keepers_errand"].giver.clone();
    theatre.activate(&tr!("hud-prompt-talk", giver));
    stop(theatre, "dialogue");
    theatre.activate(&tr!("hud-dialogue-accept"));
    stop(theatre, "quest");
    theatre.activate(&tr!("hud-dialogue-leave"));

    theatre.notice(ada, "mark 42");
    theatre.travel(ada, "cast tidewatch");
    let beside = theatre.place_of(ada) + Vec2::X * 2.0;
    let [bob, cyd] = ["bob", "cyd"].map(|name| theatre.join_at(name, beside));
    invite(theatre, ada, bob);
    theatre.offer(cyd, "summon", ada);
    theatre.say(bob, "whisper ada 1");
    theatre.refusal(ada, "cast emberfall");
    stop(theatre, "company");
    theatre.say(ada, "decline cyd");
    for (key, name) in
        [(KeyCode::KeyB, "spellbook"), (KeyCode::KeyI, "inventory"), (KeyCode::KeyK, "skills")]
    {
        theatre.press(key, 2);
        stop(theatre, name);
        theatre.press(key, 2);
    }
    theatre.press(KeyCode::KeyM, 2);
    stop(theatre, "map");
    for place in ["emberfall", "elderwood"] {
        let place = named(theatre, place);
        theatre.activate(&tr!("map-ways-to", place));
        stop(theatre, "ways");
    }
    theatre.press(KeyCode::KeyM, 2);

    let member = tr!("hud-party-member-health", name = "bob", place = "\0", health = 30, full = 30);
    theatre.activate(member.split('\0').next().unwrap());
    stop(theatre, "player's menu");
    theatre.activate(&tr!("player-menu-hand-over"));
    stop(theatre, "handing over");
    theatre.press(KeyCode::Escape, 2);

    for line in ["help", "help cast", "equip law_rune", "talk 7", "who"] {
        slash::run(theatre.client(), line);
    }
    theatre.press(KeyCode::Enter, 2);
    theatre.activate(&tr!("hud-chat-help"));
    stop(theatre, "chat");
    theatre.press(KeyCode::Escape, 2);

    theatre.begin(ada, "home");
    stop(theatre, "cast");
    theatre.op("teleblock ada 90s");
    let character = theatre.character(ada).unwrap().id();
    theatre.server().get_mut::<Health>(character).unwrap().current = 4;
    stop(theatre, "warnings");
    theatre.op("kill ada");
    stop(theatre, "death");
    theatre.settle(ada);

    theatre.activate(&tr!("tab-menu"));
    stop(theatre, "controls");
    for (page, name) in [(tr!("menu-settings"), "settings"), (tr!("menu-link"), "link")] {
        theatre.activate(&page);
        stop(theatre, name);
    }
    theatre.op("kick ada");
    stop(theatre, "disconnected");
    theatre.log_out(ada);
    stop(theatre, "title");
}

/// Every message with its letters changed for Cyrillic ones.
fn cipher() -> String {
    let words = content::survey(&Source::BuiltIn.files().unwrap()).words();
    let mut is_text = vec![false; words.len()];
    for text in outline(&words).0.iter().flat_map(|it| &it.texts) {
        let start = text.as_ptr().addr() - words.as_ptr().addr();
        is_text[start..start + text.len()].fill(!text.contains("\\u"));
    }
    let letter = |(at, it): (usize, char)| match is_text[at] && it.is_ascii_alphabetic() {
        true => char::from_u32(0x430 + u32::from(it.to_ascii_lowercase()) - 0x61).unwrap(),
        false => it,
    };
    words.char_indices().map(letter).collect()
}

/// What is shown, what a screen reader is told, and every tooltip.
fn all_words(theatre: &mut Theatre) -> Vec<String> {
    let world = theatre.client();
    let mut words: Vec<_> = world.query::<&Text>().iter(world).map(|it| it.0.clone()).collect();
    words.extend(world.query::<&TextSpan>().iter(world).map(|it| it.0.clone()));
    words.extend(world.query::<&AccessibleLabel>().iter(world).map(|it| it.0.clone()));
    words.extend(world.query::<&Tooltip>().iter(world).map(|it| it.0.clone()));
    words
}

#[test]
fn once_the_language_is_changed_no_word_in_the_window_is_left_in_english() {
    speaking("en", || {
        let mut theatre = theatre_with("qps", &cipher(), UVec2::new(1280, 720));
        let name = theatre.client().resource::<Locale>().offered[2].1.clone();
        theatre.press(KeyCode::Escape, 2);
        theatre.activate("Settings");
        theatre.activate(&format!("Language: {name}"));
        assert_eq!(language::wanted_tag(), "qps");
        assert!(
            theatre
                .widgets()
                .iter()
                .any(|it| it.is_selected && it.label.starts_with(&tr!("settings-language")))
        );
        let saved = Preferences::load(&theatre.client().resource::<Profile>().data).0;
        assert_eq!(saved.language.as_deref(), Some("qps"));
        theatre.press(KeyCode::Escape, 2);

        let names = ["ada", "bob", "cyd", "Farstep", "English", "Deutsch"];
        let mut left = BTreeSet::new();
        tour(&mut theatre, |theatre, stop| {
            for text in all_words(theatre) {
                // A command is typed in English, a code is made of any letters, and one letter is a key.
                let words =
                    text.split_whitespace().filter(|it| !it.starts_with('/') && *it != "ON|OFF");
                let mut words = words
                    .filter(|it| it.parse::<farstep_shared::game::secret::OneTimeCode>().is_err())
                    .flat_map(|it| it.split(|it: char| !it.is_ascii_alphabetic()));
                if words.any(|it| it.len() > 1 && !names.contains(&it)) && left.insert(text.clone())
                {
                    println!("{stop}: {text}");
                }
            }
        });
        assert_eq!(left, BTreeSet::new());
    });
}

/// The texts that stick out of a button, a panel, a clipping node or the window.
fn misfits(theatre: &mut Theatre, screen: Vec2) -> Vec<String> {
    let world = theatre.client();
    let mut texts = world.query::<(Entity, &Text, &TextLayoutInfo, &InheritedVisibility)>();
    let area = |entity: Entity| {
        let (node, at) = world.entity(entity).components::<(&ComputedNode, &UiGlobalTransform)>();
        Rect::from_center_size(at.translation, node.size())
    };
    let mut misfits = Vec::new();
    for (entity, text, layout, visible) in texts.iter(world) {
        let own = area(entity);
        if !visible.get()
            || own.is_empty()
            || text.chars().filter(|it| it.is_alphabetic()).count() < 2
        {
            continue;
        }
        let written = Rect::from_corners(own.min, own.min + layout.size.max(own.size()));
        let leaves = |frame: Rect, scrolls: bool| {
            let frame = frame.inflate(1.5);
            written.min.x < frame.min.x
                || written.max.x > frame.max.x
                || !scrolls && (written.min.y < frame.min.y || written.max.y > frame.max.y)
        };
        let (mut scrolls, mut is_pinned, mut frames) = (false, false, Vec::new());
        for parent in std::iter::successors(Some(entity), |&it| Some(world.get::<ChildOf>(it)?.0)) {
            let node = world.get::<Node>(parent).unwrap();
            scrolls |= node.overflow.y == OverflowAxis::Scroll;
            // The log's oldest lines leave at its top.
            scrolls |= node.overflow.y == OverflowAxis::Clip
                && node.flex_direction == FlexDirection::Column
                && node.justify_content == JustifyContent::End;
            let is_painted =
                world.get::<BackgroundColor>(parent).is_some_and(|it| it.0.alpha() > 0.0);
            if is_painted || node.overflow.x != OverflowAxis::Visible {
                frames.push((area(parent), scrolls));
            }
            // A name over a head or on a map goes where its subject is.
            is_pinned =
                node.position_type == PositionType::Absolute && area(parent).size() != screen;
            if is_pinned {
                break;
            }
        }
        frames.extend((!is_pinned).then_some((Rect::from_corners(Vec2::ZERO, screen), scrolls)));
        if let Some((frame, _)) =
            frames.into_iter().find(|&(frame, scrolls)| leaves(frame, scrolls))
        {
            misfits.push(format!(
                "{:?} at {:?} leaves {:?}",
                text.0,
                [written.min, written.max],
                [frame.min, frame.max]
            ));
        }
    }
    misfits
}

fn assert_german_fits(screen: UVec2, is_phone: bool) {
    speaking("de", || {
        let german = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/languages/de.ftl");
        let mut theatre = theatre_with("de", &std::fs::read_to_string(german).unwrap(), screen);
        if is_phone {
            let (phase, window) = (TouchPhase::Ended, Entity::PLACEHOLDER);
            theatre.client().write_message(TouchInput {
                phase,
                position: Vec2::ZERO,
                window,
                force: None,
                id: 0,
            });
        }
        let mut all = BTreeSet::new();
        tour(&mut theatre, |theatre, stop| {
            for misfit in misfits(theatre, screen.as_vec2()) {
                if all.insert(misfit.clone()) {
                    println!("{stop}: {misfit}");
                }
            }
        });
        assert!(all.is_empty());
    });
}

#[test]
fn german_fits_a_desktop() {
    assert_german_fits(UVec2::new(1280, 720), false);
}

#[test]
fn german_fits_an_upright_phone() {
    assert_german_fits(UVec2::new(360, 640), true);
}

#[test]
fn german_fits_a_phone_on_its_side() {
    assert_german_fits(UVec2::new(640, 360), true);
}

//! The widgets in another language, and under a gamepad. Nothing is laid out or drawn.

use std::{collections::BTreeSet, time::Duration};

use bevy::{
    input::{
        ButtonState, InputPlugin,
        gamepad::{
            GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
            RawGamepadButtonChangedEvent, RawGamepadEvent,
        },
        keyboard::{Key, KeyboardInput, NativeKey},
    },
    prelude::{GamepadButton::*, *},
};
use bevy_farstep::{
    client::{
        CastBarPlugin, FavouriteDestinations, HomeButtonPlugin, HomeOrbPlugin, StationExamined,
        StationMenu, StationMenuPlugin, TravelAdvice,
    },
    prelude::*,
    testing::{self, Harness},
};
use bevy_replicon::prelude::*;

/// A listen server whose hero stands at a station, with a gamepad plugged in.
struct Game {
    harness: Harness,
    hero: Entity,
    gamepad: Entity,
}

#[derive(Resource, Default)]
struct Examinations(u32);

/// The station offers Town 0, where it stands, and Towns 1 to 9 at 100 m intervals. Town 8 needs a key,
/// and Town 9 must be discovered.
fn atlas() -> Atlas {
    let mut atlas = Atlas::default();
    let fare = Fare::new(Requirement::new("items", "coin", "Coin"), 2, 0.0);
    atlas.networks.insert("rings".into(), Network::new("Rings").with_fare(fare));
    atlas.stations.push(Station::new("ring", "Stone Ring", "rings", Vec3::ZERO));
    for number in 0..10_u8 {
        let (id, name) =
            (DestinationId::from(&*format!("town_{number}")), format!("Town {number}"));
        let arrival = Arrival::at(Vec3::X * 100.0 * f32::from(number));
        let town = Destination::new(&name, arrival).on_network("rings");
        let town = match number {
            7 => town.requiring(Requirement::new("items", "coin", "A coin")),
            8 => town.requiring(Requirement::new("items", "key", "Key").with_hint("Look for it.")),
            9 => town.requiring(Requirement::discovery(&id, &name)),
            _ => town,
        };
        atlas.destinations.insert(id, town);
    }
    atlas
}

impl Game {
    fn new() -> Self {
        let mut app = testing::app();
        app.init_asset::<Image>()
            .init_resource::<Examinations>()
            .add_plugins((InputPlugin, TeleportServerPlugin, TransitionPlugin))
            .add_plugins((CastBarPlugin, HomeButtonPlugin, HomeOrbPlugin, StationMenuPlugin))
            .add_observer(|mut check: On<CheckRequirement>| {
                check.met = check.requirement.key.as_str() == "coin";
            })
            .add_observer(|mut plan: On<PlanTeleport>| {
                if plan.request == TeleportRequest::Home {
                    plan.target = Some(Target::Point(Arrival::at(Vec3::Z)));
                }
            })
            .add_observer(|mut payment: On<PayForTeleport>| payment.charge_with("items", |_, _| ()))
            .add_observer(|_: On<StationExamined>, mut count: ResMut<Examinations>| count.0 += 1);
        let world = app.world_mut();
        Registry::install(world, atlas());
        let hero = world.spawn(Owner(ClientId::Server)).id();
        world.spawn((LocalTraveller, Transform::default()));
        world.spawn(children![CastBar, HomeButton, HomeOrb, StationPrompt::default()]);
        let gamepad = world.spawn_empty().id();

        let mut game = Self { harness: Harness::new(app), hero, gamepad };
        game.plug(GamepadConnection::Connected {
            name: "Gamepad".into(),
            vendor_id: None,
            product_id: None,
        });
        game.wait(200);
        game
    }

    fn world(&mut self) -> &mut World {
        self.harness.server.world_mut()
    }

    fn wait(&mut self, millis: u64) {
        self.harness.advance(Duration::from_millis(millis));
    }

    fn plug(&mut self, connection: GamepadConnection) {
        let event = GamepadConnectionEvent::new(self.gamepad, connection);
        self.world().write_message(event);
    }

    /// No frame passes.
    fn set_button(&mut self, button: GamepadButton, value: f32) {
        let event = RawGamepadButtonChangedEvent::new(self.gamepad, button, value);
        self.world().write_message(RawGamepadEvent::from(event));
    }

    /// Presses and releases each button within one frame.
    fn tap(&mut self, buttons: &[GamepadButton]) {
        for &button in buttons {
            self.set_button(button, 1.0);
            self.set_button(button, 0.0);
            self.wait(100);
        }
    }

    fn tilt(&mut self, axis: GamepadAxis, value: f32) {
        let event = RawGamepadAxisChangedEvent::new(self.gamepad, axis, value);
        self.world().write_message(RawGamepadEvent::from(event));
        self.harness.step();
    }

    fn type_key(&mut self, key_code: KeyCode) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.world().write_message(KeyboardInput {
                key_code,
                logical_key: Key::Unidentified(NativeKey::Unidentified),
                state,
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            });
            self.harness.step();
        }
    }

    /// Every text and accessible label that is not empty.
    fn words(&mut self) -> BTreeSet<String> {
        let world = self.world();
        let mut nodes = world.query::<AnyOf<(&Text, &AccessibleLabel)>>();
        let words = nodes
            .iter(world)
            .flat_map(|(text, label)| [text.map(|it| it.0.clone()), label.map(|it| it.0.clone())]);
        words.flatten().filter(|words| !words.is_empty()).collect()
    }

    fn shows(&mut self, words: &str) -> bool {
        self.words().contains(words)
    }

    fn menu_is_open(&mut self) -> bool {
        self.world().resource::<StationMenu>().is_open()
    }

    /// The number of the town that South would ask about.
    fn selection(&mut self) -> u8 {
        self.tap(&[South]);
        let town = (0..10).find(|number| self.shows(&format!("Teleport to Town {number}?")));
        self.tap(&[East]);
        town.expect("the dialog has not come up")
    }
}

#[test]
fn a_gamepad_examines_a_station_stars_a_town_and_travels() {
    let mut game = Game::new();
    assert!(game.shows("E") && !game.shows("A"));
    game.tap(&[West]);
    assert_eq!(game.world().resource::<Examinations>().0, 1);
    assert!(game.shows("A") && !game.shows("E"));

    game.tap(&[South]);
    assert!(game.shows("A chooses, Y keeps a place at the top, and B closes."));
    assert!(!game.shows("Yes"), "the press that opened the menu chose nothing");
    assert_eq!(game.selection(), 1);

    game.tap(&[RightTrigger]);
    assert_eq!(game.selection(), 7);
    game.tap(&[LeftTrigger, DPadDown, DPadDown, DPadDown, DPadUp, North]);
    let favourites = game.world().resource::<FavouriteDestinations>().0.clone();
    assert_eq!(favourites, ["town_3".into()].into());

    game.tap(&[South, DPadRight, South]);
    assert!(game.menu_is_open() && !game.shows("Yes"), "No goes back to the list");
    game.tap(&[East]);
    assert!(!game.menu_is_open());

    // The favourite is now the first row.
    game.tap(&[South, South, South]);
    game.wait(5000);
    let hero = game.hero;
    assert_eq!(game.world().get::<Transform>(hero).unwrap().translation.x, 300.0);
}

#[test]
fn the_press_that_answers_yes_does_not_open_the_menu_again() {
    let mut game = Game::new();
    let mut routes = game.world().resource_mut::<Routes>();
    let station = routes.get(&RouteId::STATION).unwrap().clone();
    routes.insert(station.with_cooldown(Duration::from_secs(60)));
    game.tap(&[South, South, South]);
    game.wait(5000);

    // The avatar has stayed by the station, and a request on cooldown leaves the prompt up.
    game.tap(&[South, South]);
    assert!(game.shows("Yes"));
    game.tap(&[South]);
    assert!(!game.menu_is_open());
}

#[test]
fn a_held_dpad_or_stick_repeats_until_it_is_let_go_or_unplugged() {
    let mut game = Game::new();
    game.tap(&[South]);
    game.set_button(DPadDown, 1.0);
    game.wait(400);
    game.set_button(DPadDown, 0.0);
    game.wait(1000);
    assert_eq!(game.selection(), 2, "a short hold is one step");

    // One step at once, and one each at 400, 500, 600 and 700 ms.
    game.set_button(DPadDown, 1.0);
    game.wait(750);
    game.set_button(DPadDown, 0.0);
    game.wait(1000);
    assert_eq!(game.selection(), 7);

    game.tilt(GamepadAxis::LeftStickY, 1.0);
    game.wait(500);
    game.tilt(GamepadAxis::LeftStickY, 0.0);
    game.wait(1000);
    assert_eq!(game.selection(), 4);

    game.set_button(DPadUp, 1.0);
    game.wait(50);
    game.plug(GamepadConnection::Disconnected);
    game.wait(1000);
    game.type_key(KeyCode::Enter);
    assert!(game.shows("Teleport to Town 3?"));
    assert!(game.shows("Click a star, or press F, to keep a place at the top."));
}

#[test]
fn a_stick_that_trembles_or_that_walked_to_the_station_moves_no_further() {
    let mut game = Game::new();
    game.tilt(GamepadAxis::LeftStickY, -1.0);
    game.tap(&[South]);
    game.tilt(GamepadAxis::LeftStickY, -0.9);
    game.wait(1000);
    assert_eq!(game.selection(), 1);

    for value in [0.0, -0.3, -0.7, -0.55, -0.7, -0.55, -0.7, 0.0] {
        game.tilt(GamepadAxis::LeftStickY, value);
    }
    assert_eq!(game.selection(), 2);

    game.tap(&[South]);
    game.tilt(GamepadAxis::LeftStickX, 1.0);
    game.wait(450);
    game.tap(&[South]);
    assert!(game.menu_is_open() && !game.shows("Yes"), "the stick moved to No, and stayed there");
}

#[test]
fn new_wording_reaches_every_word_of_the_open_widgets() {
    let mut game = Game::new();
    let mut ids = BTreeSet::new();
    let mut reword = |game: &mut Game| {
        game.world().insert_resource(TeleportWording::new(|phrase| Some(phrase.id().into())));
        game.harness.step();
        ids.extend(game.words());
        game.world().insert_resource(TeleportWording::default());
        game.harness.step();
    };
    reword(&mut game);
    game.world().insert_resource(TravelAdvice(Some(Refusal::InCombat)));
    game.tap(&[South, South]);
    let english = game.words();
    reword(&mut game);
    assert_eq!(game.words(), english);

    game.type_key(KeyCode::Escape);
    reword(&mut game);
    game.world().trigger(TeleportRequest::Home);
    game.wait(1000);
    reword(&mut game);

    let expected = "cast-bar casting choose close confirm countdown destination-name examine fare \
        favourite favourites-help gamepad-button gamepad-help here hint home home-orb key no \
        refusal-in-combat requirement-met requirement-unmet station-name teleport undiscovered yes";
    assert_eq!(ids, expected.split(' ').map(|id| format!("teleport-{id}")).collect());
}

/// Stands in for a Fluent bundle, by filling in each `{ $name }`.
fn bundle(source: &'static str) -> TeleportWording {
    TeleportWording::new(move |phrase| {
        let mut messages = source.lines().filter_map(|line| line.trim().split_once(" = "));
        let (_, pattern) = messages.find(|(id, _)| *id == phrase.id())?;
        Some(phrase.args().into_iter().fold(pattern.to_owned(), |words, (name, arg)| {
            let value = match arg {
                PhraseArg::Text(text) => text,
                PhraseArg::Number(number) => number.to_string(),
            };
            words.replace(&format!("{{ ${name} }}"), &value)
        }))
    })
}

#[test]
fn a_bundle_words_phrases_by_id_and_arguments_and_english_fills_its_gaps() {
    let french = bundle(
        "teleport-cast-bar = { $route } dans { $seconds } s
        teleport-requirement-unmet = Il faut { $amount } { $key }
        teleport-cancellation-moved = Déplacé
        teleport-refusal-cooldown = { $route } : encore { $minutes } min { $seconds } s
        teleport-refusal-cost = { $count } choses manquent : { $list }
        teleport-refusal-out-of-range = Trop loin de { $name }",
    );
    let key = Requirement::new("items", "key", "Key");
    let remaining = Duration::from_millis(64_500);
    let said = [
        Phrase::CastBar(&RouteId::HOME, Duration::from_millis(2340)),
        Phrase::Requirement(&key, false),
        Phrase::Requirement(&key, true),
        Phrase::Cancellation(Cancellation::Moved),
        Phrase::Refusal(&Refusal::Cooldown { route: RouteId::HOME, remaining }),
        Phrase::Refusal(&Refusal::Cost(vec!["or".into(), "sel".into()])),
        Phrase::Interruption(&Interruption::Refused(Refusal::OutOfRange("l'arche".into()))),
        Phrase::Refusal(&Refusal::BehindGate("arch".into())),
    ]
    .map(|phrase| french.say(phrase));
    let expected = [
        "home dans 2.3 s",
        "Il faut 1 key",
        "Key: met",
        "Déplacé",
        "home : encore 1 min 5 s",
        "2 choses manquent : or, sel",
        "Trop loin de l'arche",
        "The arch can only be entered from its front.",
    ];
    assert_eq!(said, expected);
}

//! Playing in another language.

use std::time::Duration;

use farstep_client::{
    game::session::{start_in, wording},
    teleport::{Phrase, TeleportAbandoned, TeleportWording},
};
use farstep_shared::{
    game::language::{english, parse_tag},
    teleport::{Cancellation, Interruption, Obstacle, Refusal, Requirement, RouteId},
};
use tempfile::TempDir;

use crate::{harness::*, programs::Program};

/// The language is this test's alone.
pub fn speaking(tag: &str, test: impl FnOnce()) {
    english().scope(|| {
        start_in(Some(parse_tag(tag).unwrap()));
        test();
    });
}

/// The harness's own way to form a party reads English.
pub fn invite(game: &mut Game, leader: Player, member: Player) {
    game.say(leader, &format!("invite {}", game.name(member)));
    game.expect(member, "offer");
    game.notice(member, &format!("accept {}", game.name(leader)));
}

#[test]
fn a_german_player_reads_german_while_the_consoles_ids_and_the_server_stay_english() {
    speaking("de", || {
        let mut game = Game::new();
        let ada = game.join_at("ada", ELDERWOOD);
        let refusal = game.refusal(ada, "cast emberfall");
        assert_eq!(refusal["reason"], "requirements");
        assert!(
            refusal["message"].as_str().unwrap().contains("brauchst du: Magie Stufe 45"),
            "{refusal}"
        );
        let refusal = game.refusal(ada, "use law_rune");
        assert!(
            refusal["message"].as_str().unwrap().starts_with("Gesetzesrune ist kein"),
            "{refusal}"
        );
        assert_eq!(game.view(ada)["items"]["law_rune"], 20);

        let bob = game.join_at("bob", HOME + 150.0);
        invite(&mut game, ada, bob);
        game.advance(seconds(1.0));
        let place = game.view(ada)["party"]["online"]["bob"]["place"].clone();
        assert!(place.as_str().unwrap().ends_with(" of Central Haven"), "{place}");

        game.op("kick ada");
        let why = game.expect(ada, "disconnected");
        assert!(why["message"].as_str().unwrap().contains("Du wurdest"), "{why}");
    });
}

#[test]
fn a_language_that_the_server_adds_reaches_a_player_who_has_asked_for_it() {
    speaking("fr", || {
        let (mut game, write) = Game::editable(&[]);
        let ada = game.join_at("ada", ELDERWOOD);
        assert_eq!(game.refusal(ada, "use law_rune")["message"], "Law rune is no teleport item.");
        let french = "items-law_rune = Rune de loi
server-no-teleport-item = { $name } ne téléporte pas.
dismissal-kicked-for = Dehors : { $reason }";
        write("languages/fr.ftl", french);
        game.op("reload");
        game.advance(seconds(0.5));
        assert_eq!(game.refusal(ada, "use law_rune")["message"], "Rune de loi ne téléporte pas.");

        write("languages/fr.ftl", "items-law_rune = {");
        assert!(game.op_error("reload").contains("languages/fr.ftl"));
        game.op("kick ada --reason spam");
        assert_eq!(game.expect(ada, "disconnected")["message"], "Dehors : spam");
    });
}

#[test]
fn the_flag_outranks_the_settings_which_outrank_the_system() {
    let data = TempDir::new().unwrap();
    let refusal = |flags: &str| {
        let flags = format!("--headless {flags}");
        let mut client =
            Program::start_with("farstep", data.path(), &flags, &[("LANGUAGE", "de_DE")]);
        client.expect("joined");
        client.say("use law_rune");
        client.expect("teleport_refused")["message"].as_str().unwrap().to_owned()
    };
    #[cfg(target_os = "linux")]
    assert!(refusal("").starts_with("Gesetzesrune"));
    std::fs::write(data.path().join("preferences.toml"), "language = \"en\"").unwrap();
    assert!(refusal("").starts_with("Law rune"));
    assert!(refusal("--language de").starts_with("Gesetzesrune"));
}

#[test]
fn the_english_messages_are_the_plugins_own_words() {
    use Refusal::*;
    let (name, wait) = (|| "Elderwood".to_owned(), Duration::from_millis(64_300));
    let mut refusals = vec![
        NotATraveller,
        Dead,
        Busy,
        GateStillOpen,
        Moved,
        InCombat,
        HookFailed,
        NotFinite,
        Unknown,
        NoRoom,
        NoRoomForGate,
        Declined,
        Teleblocked(wait),
        AlreadyInWorld("west".into()),
        WorldFull("west".into()),
        Requirements(vec![name(), name()]),
        Cost(vec![name()]),
    ];
    let named = [
        RestrictedZone,
        Forbidden,
        NoSuch,
        BehindGate,
        OutOfRange,
        AlreadyThere,
        NoEntry,
        NoCopy,
        NearAnotherGate,
        Other,
    ];
    refusals.extend(named.map(|it| it(name())));
    refusals.extend(
        ["home", "return", "sky_walk"].map(|it| Cooldown { route: it.into(), remaining: wait }),
    );
    let obstacles = {
        use Obstacle::*;
        [Down, Draining, Incompatible, Full, NoDatabase, Unreached, Refused]
    };
    refusals.extend(obstacles.map(|it| WorldUnavailable("west".into(), it)));
    let interruptions = {
        use Interruption::*;
        [Refused(Teleblocked(wait)), LeadsElsewhere, NotReady, TurnedBack, Other(name())]
    };
    let cancellations = {
        use Cancellation::*;
        [Dead, Teleblocked, InCombat, Moved, Cancelled]
    };
    let (home, need) = (RouteId::HOME, Requirement::new("items", "key", "Key"));
    let mut phrases = {
        use Phrase::*;
        vec![
            Home,
            Casting(7),
            HomeOrb,
            Countdown(wait),
            CastBar(&home, wait),
            CastBarTo(&home, "X", wait),
            Teleport,
            Examine,
            Choose,
            Close,
            Here,
            Requirement(&need, true),
            Requirement(&need, false),
            Fare(&need),
            Undiscovered,
            Favourite("X"),
            FavouritesHelp,
            TouchHelp,
            GamepadHelp,
            Confirm("X"),
            Yes,
            No,
            Abandoned(TeleportAbandoned::TimedOut),
            Abandoned(TeleportAbandoned::Disconnected),
        ]
    };
    phrases.extend(refusals.iter().map(Phrase::Refusal));
    phrases.extend(interruptions.iter().map(Phrase::Interruption));
    phrases.extend(cancellations.map(Phrase::Cancellation));

    for phrase in phrases {
        let own = TeleportWording::default().say(phrase);
        speaking("en", || assert_eq!(wording().say(phrase), own));
        let is_alike = [name(), "Teleport".into(), "1m 5s".into()].contains(&own);
        speaking("de", || assert_eq!(wording().say(phrase) == own, is_alike, "{own}"));
    }
}

//! One character on several devices.

use std::{fs, sync::atomic::Ordering, time::Duration};

use farstep_client::game::{console::slash, play::log::MessageLog};
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    harness::*,
    programs::{Program, Site},
};

const MINUTE: Duration = Duration::from_secs(60);

/// A client for ada, with keys of its own.
pub fn device(game: &mut Game, folder: &str) -> Player {
    game.client_with("ada", folder, CONTENT.clone())
}

pub fn ask(game: &mut Game, player: Player) -> Value {
    game.say(player, "link");
    game.expect(player, "link")
}

#[track_caller]
pub fn code(game: &mut Game, player: Player) -> String {
    let reply = ask(game, player);
    reply["code"].as_str().unwrap_or_else(|| panic!("{reply}")).into()
}

#[track_caller]
pub fn claim(game: &mut Game, player: Player, code: &str) {
    game.forget_events(player);
    game.connect(player, Some(code));
    game.expect(player, "joined");
}

#[track_caller]
pub fn assert_void(game: &mut Game, player: Player, code: &str) {
    let told = game.turned_away(player, Some(code));
    assert!(told.starts_with("That claim code is wrong, has expired or has been used"), "{told}");
}

/// Ada on two devices, of which the second is playing.
fn linked(game: &mut Game) -> [Player; 2] {
    let (first, second) = (game.join("ada"), device(game, "phone"));
    let code = code(game, first);
    claim(game, second, &code);
    assert_eq!(game.told(first), "Your character has logged in from somewhere else.");
    [first, second]
}

/// Each takes the character from the one before.
#[track_caller]
fn take_turns(game: &mut Game, devices: &[Player]) {
    for &device in devices {
        game.rejoin(device);
        game.settle(device);
    }
}

#[test]
fn a_code_adds_one_device_and_the_first_keeps_its_key() {
    let mut game = Game::new();
    let first = game.join("ada");
    game.op("give ada sun_sigil 1");
    let [phone, thief] = ["phone", "thief"].map(|it| device(&mut game, it));
    assert!(game.turned_away(phone, None).contains("/link"));

    let reply = ask(&mut game, first);
    assert_eq!([&reply["devices"], &reply["most_devices"]], [1, 8]);
    assert!((599_000..=600_000).contains(&reply["remaining_ms"].as_u64().unwrap()), "{reply}");
    let code = reply["code"].as_str().unwrap();
    assert_void(&mut game, thief, "00000-00000-00000-00000");
    assert!(game.turned_away(thief, None).contains("another key"));
    claim(&mut game, phone, &code.to_uppercase().replace('-', " "));

    assert_eq!(game.told(first), "Your character has logged in from somewhere else.");
    assert_eq!(game.view(phone)["items"]["sun_sigil"], 1);
    assert_void(&mut game, thief, code);
    game.crash();
    game.told(phone);
    assert_void(&mut game, thief, code);
    take_turns(&mut game, &[first, phone]);
    assert_eq!(ask(&mut game, phone)["devices"], 2);
}

#[test]
fn a_new_code_replaces_the_old_and_the_sixth_in_a_minute_is_refused() {
    let mut game = Game::new();
    let (ada, phone) = (game.join("ada"), device(&mut game, "phone"));
    let codes = [(); 5].map(|()| code(&mut game, ada));

    let refusal = ask(&mut game, ada);

    assert!(refusal["error"].as_str().unwrap().contains("too many codes"), "{refusal}");
    assert_void(&mut game, phone, &codes[3]);
    claim(&mut game, phone, &codes[4]);
}

#[test]
fn a_code_lasts_ten_minutes_of_play_and_absence_together() {
    for (away, works) in [(9 * MINUTE + seconds(20.0), true), (9 * MINUTE + seconds(31.0), false)] {
        let mut game = Game::new();
        let (ada, phone) = (game.join("ada"), device(&mut game, "phone"));
        let code = code(&mut game, ada);
        game.advance(seconds(30.0));
        game.restart();
        game.clock.fetch_add(away.as_millis() as u64, Ordering::Relaxed);

        match works {
            true => claim(&mut game, phone, &code),
            false => assert_void(&mut game, phone, &code),
        }
    }
}

#[test]
fn a_code_expires_while_its_character_is_played() {
    let mut game = Game::new();
    let (ada, phone) = (game.join("ada"), device(&mut game, "phone"));
    let code = code(&mut game, ada);
    game.restart();
    game.told(ada);
    game.clock.fetch_add(590_000, Ordering::Relaxed);
    game.rejoin(ada);

    game.advance(seconds(10.0));

    assert_void(&mut game, phone, &code);
    assert_eq!(game.view(ada)["connected"], true);
}

#[test]
fn a_code_is_given_only_once_it_would_outlast_a_crash() {
    let mut game = Game::new();
    let (ada, phone) = (game.join("ada"), device(&mut game, "phone"));
    game.disk.set_full(true);
    let refusal = ask(&mut game, ada);
    assert!(refusal["error"].as_str().unwrap().contains("cannot save"), "{refusal}");
    game.disk.set_full(false);

    let code = code(&mut game, ada);
    game.crash();

    claim(&mut game, phone, &code);
}

#[test]
fn a_code_that_waits_for_its_save_goes_to_no_other_connection() {
    let mut game = Game::new();
    let [first, second] = linked(&mut game);
    game.disk.set_full(true);
    game.say(second, "link");
    game.advance(4 * STEP);

    game.rejoin(first);
    game.disk.set_full(false);
    game.advance(seconds(6.0));

    assert_eq!(game.expect(second, "link")["error"], "The server has sent no code. Try again.");
    let log = &game.world(first).resource::<MessageLog>().entries;
    assert!(log.iter().filter(|it| it.text.contains("Your code")).count() == 1, "its own, of old");
}

#[test]
fn resetting_the_key_voids_every_device_and_the_code() {
    let mut game = Game::new();
    let [first, second] = linked(&mut game);
    let [third, new] = ["third", "new"].map(|it| device(&mut game, it));
    let pending = code(&mut game, second);

    let operators = game.op("reset-key ada")["code"].as_str().unwrap().to_owned();

    game.told(second);
    assert_void(&mut game, third, &pending);
    claim(&mut game, new, &operators);
    assert_void(&mut game, third, &pending);
    for old in [first, second] {
        assert!(game.turned_away(old, None).contains("another key"));
    }
    assert_eq!(ask(&mut game, new)["devices"], 1);
}

#[test]
fn the_ninth_device_unlinks_the_one_that_has_gone_longest_without_a_login() {
    let mut game = Game::new();
    let mut devices = vec![game.join("ada")];
    for number in 1..=8 {
        let mut asker = devices[number - 1];
        if number == 8 {
            asker = devices[0];
            game.rejoin(asker);
        }
        // The limit on codes is the server's, and a restart forgets it.
        if number == 5 {
            game.restart();
            game.told(asker);
            game.rejoin(asker);
        }
        let code = code(&mut game, asker);
        let said = &game.world(asker).resource::<MessageLog>().entries.back().unwrap().text;
        assert_eq!(said.contains("will be unlinked"), number == 8, "{said}");
        devices.push(device(&mut game, &format!("device {number}")));
        claim(&mut game, devices[number], &code);
    }

    assert!(game.turned_away(devices.remove(1), None).contains("another key"));
    take_turns(&mut game, &devices);
}

#[test]
fn devices_and_a_code_follow_a_rename_and_end_with_a_deletion() {
    let mut game = Game::new();
    let [first, second] = linked(&mut game);
    let pending = code(&mut game, second);
    game.op("rename ada Bea");
    game.told(second);
    let third = game.client_with("Bea", "third", CONTENT.clone());
    claim(&mut game, third, &pending);
    for device in [first, second, third] {
        game.rejoin(device);
    }

    let pending = code(&mut game, third);
    game.log_out(third);
    game.advance(seconds(1.0));
    game.op("delete bea");

    let fourth = game.client_with("Bea", "fourth", CONTENT.clone());
    assert!(game.turned_away(fourth, Some(&pending)).contains("no character called Bea"));
    game.rejoin(fourth);
    assert!(game.turned_away(third, Some(&pending)).contains("code is wrong"));
}

#[test]
fn a_code_opens_no_other_name_and_passes_no_ban_or_allow_list() {
    let mut game = Game::with(&["allow_list=true"]);
    let [ada, bob] = ["ada", "bob"].map(|name| {
        let (player, invitation) = (game.client(name), game.op(&format!("allow {name}")));
        claim(&mut game, player, invitation["code"].as_str().unwrap());
        player
    });
    let (code, phone) = (code(&mut game, ada), device(&mut game, "phone"));

    let other = game.client_with("bob", "phone", CONTENT.clone());
    assert_void(&mut game, other, &code);
    assert_eq!(game.view(bob)["connected"], true);
    for (bar, lift, words) in [("disallow", "allow", "not on it"), ("ban", "unban", "banned")] {
        game.op(&format!("{bar} ada"));
        assert!(game.turned_away(phone, Some(&code)).contains(words));
        game.op(&format!("{lift} ada"));
    }

    claim(&mut game, phone, &code);
}

#[test]
fn a_slip_in_the_name_makes_no_character_and_spends_no_code() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let code = code(&mut game, ada);
    let slip = game.client_with("adda", "phone", CONTENT.clone());

    assert!(game.turned_away(slip, Some(&code)).contains("no character called adda"));

    assert_eq!(game.op("characters")["count"], 1);
    let phone = device(&mut game, "phone");
    claim(&mut game, phone, &code);
}

#[test]
fn a_code_that_is_asked_for_in_chat_shows_there_alone_even_in_flight() {
    let mut game = Game::new();
    let (ada, phone) = (game.join("ada"), device(&mut game, "phone"));
    game.begin(ada, "travel haven_tree tidewatch");
    game.advance(4 * STEP);
    assert_eq!(game.view(ada)["input_locked"], true);

    slash::run(game.world(ada), "link");
    game.advance(seconds(0.5));

    let log = &game.world(ada).resource::<MessageLog>().entries;
    let said = log.iter().find_map(|it| it.text.strip_prefix("Your code is ")).unwrap();
    let code = said.split_once('.').unwrap().0.to_owned();
    assert!(game.forget_events(ada).iter().all(|line| !line.to_string().contains(&code)));
    claim(&mut game, phone, &code);
}

#[test]
fn the_programs_link_a_device_and_neither_a_log_nor_the_save_has_the_code() {
    let mut site = Site::new("");
    let mut first = site.join("ada");
    let code = first.say("link")["code"].as_str().unwrap().to_owned();
    site.kill();
    first.expect("disconnected");
    let mut written = site.server.log() + &first.log();
    for file in ["farstep.db", "farstep.db-wal"] {
        written += &String::from_utf8_lossy(&fs::read(site.data().join(file)).unwrap());
    }
    site.start_again();

    let mut phone = site.client("phone", &format!("--name ada --claim {code}"));
    phone.expect("joined");
    let _first = site.join("ada");
    phone.expect("disconnected");
    site.client("phone", "--name ada").expect("joined");

    written += &(site.server.log() + &phone.log());
    assert!(written.contains("gave a code to link") && written.contains("linked a device"));
    assert!(!written.contains(&code) && !written.contains(&code.replace('-', "")));
}

#[test]
fn a_player_whose_own_process_runs_the_server_is_told_why_it_cannot_link() {
    for hosting in ["", " --host 127.0.0.1:0"] {
        let (data, arguments) =
            (TempDir::new().unwrap(), format!("--headless --name ada{hosting}"));
        let mut player = Program::start("farstep", data.path(), &arguments);
        player.expect("joined");
        let refusal = player.ask("link");
        assert!(refusal["error"].as_str().unwrap().contains("your own device"), "{refusal}");
    }
}

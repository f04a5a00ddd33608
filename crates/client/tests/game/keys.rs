//! Which server learns which of a player's keys, with the programs themselves.

use std::{
    fs,
    path::{Path, PathBuf},
};

use farstep_client::game::session::{
    Server,
    characters::Characters,
    keyring::{KeyScope, Keyring},
};
use farstep_shared::game::secret::{Digest, Secret};
use tempfile::TempDir;

use crate::{harness::*, programs::*};

fn fingerprint(server: &Path) -> String {
    fs::read_to_string(server.join("fingerprint")).unwrap().trim().into()
}

fn key_file(site: &Site, client: &str, server: &Path) -> PathBuf {
    site.folder.path().join(client).join("keys").join(fingerprint(server)).join("player-ada.key")
}

fn digest(key_file: &Path) -> Digest {
    fs::read_to_string(key_file).unwrap().parse::<Secret>().unwrap().digest()
}

/// Whether a stopped server's save has this digest, in either of the forms that one could take.
fn knows(server: &Path, digest: Digest) -> bool {
    let save = fs::read(server.join("farstep.db")).unwrap();
    let forms = [<[u8; 32]>::from(digest).to_vec(), digest.to_string().into_bytes()];
    forms.iter().any(|form| save.windows(form.len()).any(|it| it == form))
}

fn stop(site: &mut Site) {
    site.server.say("stop");
    site.server.finish();
}

/// Returns how many sigils ada has there.
#[track_caller]
fn play(site: &Site, client: &str, arguments: &str) -> u64 {
    let mut ada = site.client(client, &format!("--name ada {arguments}"));
    ada.expect("joined");
    let sigils = ada.say("status")["items"]["sun_sigil"].as_u64().unwrap_or(0);
    ada.finish();
    sigils
}

fn trust(site: &Site) -> String {
    format!("--trust {}", fingerprint(&site.data()))
}

/// Ada has a sigil on the first server. It is then stopped and set aside, and a second takes its address.
fn two_servers() -> (Site, PathBuf) {
    let mut site = Site::new("");
    play(&site, "ada", "");
    site.server.say("give ada sun_sigil 1");
    stop(&mut site);
    let first = site.folder.path().join("first");
    fs::rename(site.data(), &first).unwrap();
    site.start_again();
    (site, first)
}

#[test]
fn a_server_that_is_trusted_in_anothers_place_gets_a_key_of_its_own() {
    let (mut site, first) = two_servers();

    assert_eq!(play(&site, "ada", &trust(&site)), 0);
    assert_eq!(play(&site, "ada", ""), 0);

    stop(&mut site);
    let [old, new] = [&first, &site.data()].map(|server| digest(&key_file(&site, "ada", server)));
    assert!(knows(&first, old) && knows(&site.data(), new));
    assert!(!knows(&site.data(), old) && !knows(&first, new));

    // The second server's operator can have its key, and that opens nothing on the first.
    let copy = key_file(&site, "operator", &first);
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::copy(key_file(&site, "ada", &site.data()), copy).unwrap();
    fs::remove_dir_all(site.data()).unwrap();
    fs::rename(first, site.data()).unwrap();
    site.start_again();
    let told = site.client("operator", "--name ada").expect("disconnected");
    assert!(told["message"].as_str().unwrap().contains("another key"), "{told}");
    assert_eq!(play(&site, "ada", &trust(&site)), 1);
}

#[test]
fn a_key_that_an_earlier_version_copied_is_not_given_to_the_second_server() {
    let (mut site, first) = two_servers();
    let [old, copy] = [&first, &site.data()].map(|server| key_file(&site, "ada", server));
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::copy(&old, copy).unwrap();

    play(&site, "ada", &trust(&site));
    play(&site, "ada", "");

    stop(&mut site);
    assert!(!knows(&site.data(), digest(&old)));
}

#[test]
fn a_server_knows_its_players_through_new_keys_a_rename_and_a_new_address() {
    let mut site = Site::new("");
    play(&site, "ada", "");
    site.server.say("give ada sun_sigil 1");
    for command in ["players", "rename ada Bea"] {
        site.server.say(command);
        stop(&mut site);
        ["server.key", "fingerprint"]
            .iter()
            .for_each(|it| fs::remove_file(site.data().join(it)).unwrap());
        site.start_again();
        assert_eq!(play(&site, "ada", &trust(&site)), 1);
        site.server.poll("players", |it| it["players"].as_array().unwrap().is_empty());
    }

    stop(&mut site);
    site.address = "127.0.0.1:0".into();
    site.address = site.start_again()["address"].as_str().unwrap().into();
    let mut bea = site.client("ada", "--name Bea");
    bea.expect("joined");
    assert_eq!(bea.say("status")["items"]["sun_sigil"], 1);
}

#[test]
fn the_fingerprint_in_a_join_command_is_checked_at_a_first_visit() {
    let mut site = Site::new("");

    let mut ada = site.client("ada", &format!("--name ada --trust {}", Digest::of(b"another")));

    let told = ada.expect("disconnected");
    assert!(told["message"].as_str().unwrap().contains("does not have the key given"), "{told}");
    assert_eq!(site.server.say("characters")["count"], 0);
}

#[test]
fn a_claim_from_the_same_machine_does_not_bring_a_stolen_key_back() {
    let mut site = Site::new("");
    play(&site, "ada", "");
    let copy = key_file(&site, "thief", &site.data());
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::copy(key_file(&site, "ada", &site.data()), copy).unwrap();
    // A wrong code costs nobody their key.
    play(&site, "ada", "--claim 12345");
    let code = site.server.say("reset-key ada")["code"].as_str().unwrap().to_owned();
    let told = site.client("ada", "--name ada --claim 12345").expect("disconnected");
    assert!(told["message"].as_str().unwrap().contains("code is wrong"), "{told}");

    play(&site, "ada", &format!("--claim {code}"));

    let told = site.client("thief", "--name ada").expect("disconnected");
    assert!(told["message"].as_str().unwrap().contains("another key"), "{told}");
    play(&site, "ada", "");
    play(&site, "ada", &format!("--claim {code}"));
}

#[test]
fn a_name_that_folds_to_a_long_phrase_has_a_key() {
    let mut game = Game::new();
    let player = game.client_with(&"\u{fdfa}".repeat(20), "data", CONTENT.clone());
    game.rejoin(player);
    game.log_out(player);
    game.rejoin(player);
}

#[test]
fn the_list_of_characters_starts_from_the_keys_of_an_older_folder() {
    let (data, server) = (TempDir::new().unwrap(), Digest::of(b"server"));
    let (keyring, address) = (Keyring::new(data.path()), "[::1]:5750".parse().unwrap());
    let [ada, bob] = ["Ada", "Bob"].map(|name| name.parse().unwrap());
    keyring.pin(&address, server).unwrap();
    keyring.key(KeyScope::Local, &ada).unwrap();
    keyring.key(KeyScope::Server(server), &bob).unwrap();

    let characters = Characters::open(data.path());

    let list: Vec<_> =
        characters.list().into_iter().map(|it| (it.name.to_string(), it.address)).collect();
    assert_eq!(list, [("ada".into(), None), ("bob".into(), Some(address.clone()))]);
    let [alone, there] = [Server::Own(None), Server::Remote(address)];
    assert!(characters.has(&ada, &alone) && characters.has(&bob, &there));
    assert!(!characters.has(&bob, &alone) && !characters.has(&ada, &there));
}

#[test]
fn the_list_of_characters_follows_a_rename_and_leaves_out_a_name_that_was_taken() {
    let mut site = Site::new("");
    play(&site, "ada", "");
    site.join("bob");
    site.client("ada", "--name bob").expect("disconnected");
    site.server.say("rename ada Bea");
    play(&site, "ada", "");

    let list = Characters::open(&site.folder.path().join("ada")).list();

    assert_eq!(list.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["Bea"]);
    assert_eq!(list[0].address.as_ref().unwrap().to_string(), site.address);
}

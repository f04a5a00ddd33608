//! The real programs, over loopback, in real time.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    process::Command,
    thread,
    time::Duration,
};

use bevy::math::Vec2;
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    harness::{ELDERWOOD, GROVE, HOME, TIDEWATCH, point},
    programs::*,
};

#[test]
fn home_from_tidewatch_then_the_cooldown_then_home_again() {
    let mut site = Site::new("--set home.cast=1s --set home.cooldown=5s");
    let (mut ada, mut bob) = (site.join("ada"), site.join("bob"));
    site.server.say("place ada 700 520");
    ada.expect("released");

    ada.say("home");
    assert!(point(&ada.expect("teleported")["position"]).distance(HOME) < 0.05);
    assert_eq!(ada.expect("revealed")["missing_cells"], 0);
    ada.expect("released");

    ada.say("home");
    let refusal = ada.expect("teleport_refused");
    let remaining = refusal["remaining_ms"].as_u64().unwrap();
    assert_eq!(
        refusal["message"],
        format!("Home teleport is on cooldown. {}s remaining.", remaining.div_ceil(1000))
    );
    assert!(point(&site.server.say("status ada")["position"]).distance(HOME) < 0.05);
    assert_eq!(
        point(&bob.poll("status", |view| !view["nearby"]["ada"].is_null())["nearby"]["ada"]),
        HOME
    );

    site.server.poll("status ada", |status| status["cooldown_ms"] == 0);
    ada.say("home");
    bob.poll("status", |view| view["portals"] == 1);
    assert_eq!(ada.expect("teleported")["route"], "home");

    assert_eq!(ada.finish(), 0, "the end of its input stops a headless client");
    assert_eq!(site.server.expect("left")["name"], "ada");
}

#[test]
fn a_killed_server_has_the_runes_or_the_arrival() {
    let mut site = Site::new(
        "--set spell.flight=600ms --set transition.fade_out=0s --set transition.fade_in=0s",
    );
    let mut rng = fastrand::Rng::with_seed(3);
    let mut runes = 20;
    // Half the moments are about the payment, and half are spread over the flight and the move.
    for latest in [100, 100, 100, 100, 900, 900, 900, 900] {
        let mut ada = site.join("ada");
        site.server.say("place ada -660 560");
        ada.expect("released");
        // A backup waits for every save before it.
        site.server.say(&format!(
            "backup '{}'",
            site.folder.path().join(rng.u64(..).to_string()).display()
        ));

        ada.say("cast tidewatch");
        thread::sleep(Duration::from_millis(rng.u64(..latest)));
        site.kill();

        site.start_again();
        let status = site.server.say("status ada");
        let outcome =
            (point(&status["position"]), runes - status["items"]["law_rune"].as_u64().unwrap());
        assert!([(ELDERWOOD, 0), (TIDEWATCH, 1)].contains(&outcome), "{outcome:?}");
        runes -= outcome.1;
    }
    assert!(runes < 20);
}

#[cfg(unix)]
#[test]
fn every_way_of_stopping_lands_the_flight_and_tells_the_player() {
    let mut site = Site::new("--set spell.flight=1h");
    for (signal, spell, place) in [
        ("INT", "tidewatch", TIDEWATCH),
        ("TERM", "elderwood", ELDERWOOD),
        ("", "tidewatch", TIDEWATCH),
    ] {
        let mut ada = site.join("ada");
        ada.say(&format!("cast {spell}"));
        ada.expect("teleport_started");

        if signal.is_empty() {
            site.server.say("stop");
        } else {
            assert!(
                Command::new("kill")
                    .args(["-s", signal, &site.server.child.id().to_string()])
                    .status()
                    .unwrap()
                    .success()
            );
        }

        assert_eq!(
            ada.expect("disconnected")["message"],
            "The server is stopping. Your character is saved."
        );
        let flight = site.server.expect("teleport");
        assert_eq!(
            (&flight["outcome"], &flight["paid"]["law_rune"]),
            (&"arrived".into(), &1.into())
        );
        assert_eq!(site.server.finish(), 0);
        site.start_again();
        assert_eq!(point(&site.server.say("status ada")["position"]), place);
    }
}

#[test]
fn a_host_and_a_remote_player_each_see_the_other_travel() {
    let folder = TempDir::new().unwrap();
    let mut ada = Program::start(
        "farstep",
        &folder.path().join("ada"),
        "--headless --name ada --host 127.0.0.1:0 --set transition.min_black=0s",
    );
    let address = ada.expect("listening")["address"].as_str().unwrap().to_owned();
    ada.expect("joined");
    let mut bob = Program::start(
        "farstep",
        &folder.path().join("bob"),
        &format!("--headless --name bob --connect {address}"),
    );
    let sees = |name: &'static str, place| {
        move |view: &Value| view["nearby"].get(name).map(point) == place
    };
    let beside_start = |at: Vec2| (0.6..3.0).contains(&at.distance(GROVE));
    ada.poll("status", |view| view["nearby"].get("bob").map(point).is_some_and(beside_start));
    bob.poll("status", sees("ada", Some(GROVE)));

    ada.say("travel haven_tree tidewatch");
    bob.poll("status", sees("ada", None));
    ada.expect("released");
    bob.say("travel haven_tree tidewatch");
    let beside_ada = |at: Vec2| (0.6..3.0).contains(&at.distance(TIDEWATCH));
    ada.poll("status", |view| view["nearby"].get("bob").map(point).is_some_and(beside_ada));
    bob.poll("status", sees("ada", Some(TIDEWATCH)));

    ada.say("quit");
    assert_eq!(ada.finish(), 0);
    assert!(bob.expect("disconnected")["message"].as_str().unwrap().contains("stopping"));
}

#[test]
fn playing_alone_opens_no_socket_and_keeps_its_save() {
    let folder = TempDir::new().unwrap();
    let mut ada = Program::start("farstep", folder.path(), "--headless");
    ada.expect("joined");
    #[cfg(target_os = "linux")]
    for descriptor in fs::read_dir(format!("/proc/{}/fd", ada.child.id())).unwrap().flatten() {
        let target = fs::read_link(descriptor.path()).unwrap_or_default();
        assert!(!target.to_string_lossy().starts_with("socket:"), "{target:?}");
    }

    let mut second = Program::start("farstep", folder.path(), "--headless");
    assert!(
        second.finish() == 1 && second.log().contains("it is open in another server"),
        "{}",
        second.log()
    );

    ada.say("cast tidewatch");
    assert_eq!(ada.finish(), 0);
    let status = Program::start("farstep", folder.path(), "--headless").say("status");
    assert_eq!((point(&status["position"]), &status["items"]["law_rune"]), (TIDEWATCH, &19.into()));
}

#[test]
fn a_changed_server_key_is_refused_until_it_is_trusted() {
    let mut site = Site::new("");
    site.join("ada").finish();
    site.kill();
    for file in ["server.key", "fingerprint"] {
        fs::remove_file(site.data().join(file)).unwrap();
    }
    let fingerprint = site.start_again()["fingerprint"].as_str().unwrap().to_owned();

    let mut ada = site.client("ada", "--name ada");
    let message = ada.expect("disconnected")["message"].as_str().unwrap().to_owned();
    assert!(
        message.contains("has changed") && message.ends_with(&format!("--trust {fingerprint}")),
        "{message}"
    );
    assert_eq!(ada.finish(), 1);

    let mut ada = site.client("ada", &format!("--name ada --trust {fingerprint}"));
    ada.expect("joined");
    ada.finish();
    site.join("ada");
}

#[cfg(unix)]
#[test]
fn secrets_are_in_owner_only_files_and_never_in_logs() {
    use std::os::unix::fs::PermissionsExt;
    let mut site = Site::new("");
    let ada = site.join("ada");
    let code = site.server.say("reset-key ada")["code"].as_str().unwrap().to_owned();
    site.client("new", &format!("--name ada --claim {code}")).expect("joined");

    let only_entry =
        |folder: std::path::PathBuf| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let key_file = only_entry(only_entry(site.folder.path().join("new/keys")));
    let key = fs::read_to_string(&key_file).unwrap();
    for file in [
        key_file,
        site.data().join("server.key"),
        site.data().join("farstep.db"),
        site.data().join("control/socket"),
    ] {
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
    let save = ["farstep.db", "farstep.db-wal"].map(|file| {
        String::from_utf8_lossy(&fs::read(site.data().join(file)).unwrap()).into_owned()
    });
    for text in save.into_iter().chain([site.server.log(), ada.log()]) {
        assert!(!text.contains(&key) && !text.contains(&code));
    }
}

#[cfg(unix)]
#[test]
fn ctl_and_metrics_reach_a_server_with_no_terminal() {
    let mut site = Site::new("--metrics 127.0.0.1:0 --set transition.min_black=0s");
    let metrics = site.server.expect("metrics")["address"].as_str().unwrap().to_owned();
    site.server.child.stdin.take();
    let mut ada = site.join("ada");
    let ctl = |command: &str| {
        let output = Command::new(binary("farstep-server"))
            .args(["ctl", "--json", "--data"])
            .arg(site.data())
            .args(command.split(' '))
            .output()
            .unwrap();
        (output.status.code().unwrap(), serde_json::from_slice::<Value>(&output.stdout).unwrap())
    };
    let get = |path: &str| {
        let (mut stream, mut response) = (TcpStream::connect(&metrics).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    };

    assert_eq!(ctl("send ada tidewatch").0, 0);
    ada.expect("released");
    assert_eq!(ctl("place ada -140 90").0, 0);
    assert_eq!(ctl("players").1["players"][0], "ada");
    assert_eq!(
        ctl("kick nobody"),
        (
            1,
            serde_json::json!({ "reply": "kick", "ok": false, "error": "there is no character nobody" })
        )
    );

    assert!(get("/health").starts_with("HTTP/1.0 200"));
    let metrics = get("/metrics");
    for line in [
        "farstep_players 1",
        "farstep_teleports_total{route=\"station\",outcome=\"arrived\"} 1",
        "farstep_warm_wait_seconds_count 1",
        "farstep_warm_timeouts_total 0",
        "farstep_step_seconds_count",
        "farstep_save_lag_seconds",
    ] {
        assert!(metrics.contains(line), "no {line} in {metrics}");
    }
}

#[test]
fn the_client_explains_what_keeps_it_from_starting() {
    let folder = TempDir::new().unwrap();
    // Ours, and silent.
    let deaf = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = deaf.local_addr().unwrap();
    let cases = [
        (format!("--headless --connect {address}"), 1, "Cannot reach the server at"),
        (format!("--headless --host {address}"), 1, "the port is already in use"),
        ("--headless --name a".into(), 2, "A name is 2 to 20"),
        ("--window huge".into(), 2, "expected WIDTHxHEIGHT"),
        ("--set home.cast".into(), 2, "expected KEY=VALUE"),
        ("--connect a/b".into(), 2, "An address is HOST or HOST:PORT"),
        ("--host 127.0.0.1:0 --connect 127.0.0.1".into(), 2, "cannot be used with"),
        #[cfg(target_os = "linux")]
        ("--name ada".into(), 1, "there is no display"),
    ];
    for (arguments, status, cause) in cases {
        let mut client = Command::new(binary("farstep"));
        let output = client
            .args(arguments.split(' '))
            .arg("--data")
            .arg(folder.path())
            .env("LANGUAGE", "en")
            .env_remove("DISPLAY")
            .env_remove("RUST_LOG")
            .output()
            .unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(status)
                && error.starts_with("error: ")
                && error.contains(cause),
            "{arguments}: {error}"
        );
        assert!(status == 2 || error.lines().count() == 1, "{error}");
    }
}

#[test]
fn bots_log_in_teleport_and_say_so() {
    let site = Site::new("--set home.cast=500ms --set max_players=20");
    let bots = |arguments: &str| {
        let arguments = format!("bots --json --connect {} {arguments}", site.address);
        std::process::Command::new(binary("farstep-server"))
            .args(arguments.split(' '))
            .output()
            .unwrap()
    };

    let run = bots("--count 21 --storm --duration 8s");

    let output = String::from_utf8(run.stdout).unwrap();
    let summary: serde_json::Value = serde_json::from_str(output.lines().last().unwrap()).unwrap();
    let counts = [
        &summary["joined"],
        &summary["teleports"]["home"]["arrived"],
        &summary["reveals"]["count"],
    ];
    assert_eq!(counts, [20; 3], "{summary}");
    assert!(String::from_utf8(run.stderr).unwrap().contains("1 × The server is full"));
    assert_eq!(run.status.code(), Some(1));
}

use std::{
    fs,
    net::UdpSocket,
    path::Path,
    process::{Command, Stdio},
};

use tempfile::TempDir;

/// The exit status, standard output and standard error.
pub fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_farstep-server"));
    let output =
        command.args(line.split(' ')).current_dir(folder).stdin(Stdio::null()).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    (output.status.code().unwrap(), out, err)
}

#[test]
fn exported_assets_check_the_same_as_the_built_in_ones() {
    let folder = TempDir::new().unwrap();
    assert_eq!(run(folder.path(), "export-assets mine").0, 0);

    let built_in = run(folder.path(), "check");
    assert_eq!((built_in.0, built_in.2.as_str()), (0, ""));
    assert!(built_in.1.contains(
        "  tidewatch            Tidewatch                spirit_tree, at (700.0, 2.2, 520.0)"
    ));
    assert_eq!(run(folder.path(), "check --assets mine"), built_in);

    let (status, _, error) = run(folder.path(), "export-assets mine");
    assert!(status == 1 && error.contains("is there already"), "{error}");
}

#[test]
fn faulty_content_fails_check_and_start_alike() {
    let folder = TempDir::new().unwrap();
    run(folder.path(), "export-assets mine");
    fs::write(folder.path().join("mine/world.toml"), "seed = 5750\nsea = 2").unwrap();

    for line in ["check --assets mine", "run --assets mine --data data --bind 127.0.0.1:0"] {
        let (status, out, error) = run(folder.path(), line);
        assert!(status == 1 && out.is_empty() && error.contains("--> world.toml:2:1"), "{error}");
    }
    let report: serde_json::Value =
        serde_json::from_str(&run(folder.path(), "check --assets mine --json").1).unwrap();
    assert_eq!((&report["ok"], &report["faults"][0]["line"]), (&false.into(), &2.into()));
}

#[test]
fn a_wrong_call_exits_with_2_and_a_failure_with_1() {
    let folder = TempDir::new().unwrap();
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let in_use = format!("run --data data --bind {}", taken.local_addr().unwrap());
    for (line, expected, cause) in [
        ("run --bnid 1", 2, "--bnid"),
        ("run --bind nowhere", 2, "invalid socket address"),
        ("run --set home.cast=soon", 2, "not a duration"),
        ("run --config missing.toml", 1, "missing.toml"),
        ("run --data data --set tls.key=key.pem", 1, "must be set together"),
        (&in_use, 1, "the port is already in use"),
        ("check --assets missing", 1, "cannot read the assets folder"),
        ("ctl --data data players", 1, "no running server answers"),
    ] {
        let (status, _, error) = run(folder.path(), line);
        assert!(status == expected && error.contains(cause), "{line}: {status}, {error}");
    }
}

#[test]
fn a_save_that_has_been_emptied_is_refused_and_left_as_it_is() {
    for stump in [&b""[..], b"S"] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("farstep.db"), stump).unwrap();
        fs::write(folder.path().join("farstep.db-wal"), "the newest saves").unwrap();
        // With the port taken, a server that accepted the save would not run for ever.
        let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
        let line = format!("run --data . --bind {}", taken.local_addr().unwrap());
        let (status, _, error) = run(folder.path(), &line);
        assert!(
            status == 1 && error.contains("backup") && error.contains("farstep.db*"),
            "{error}"
        );
        assert_eq!(fs::read(folder.path().join("farstep.db")).unwrap(), stump);
        assert!(folder.path().join("farstep.db-wal").exists());
    }
}

#[test]
fn a_key_that_the_folder_has_used_is_not_replaced_unless_on_purpose() {
    let folder = TempDir::new().unwrap();
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let line = format!("run --data . --bind {}", taken.local_addr().unwrap());
    let start = || run(folder.path(), &line).2;
    let key = folder.path().join("server.key");
    assert!(start().contains("already in use"));

    fs::remove_file(&key).unwrap();
    let error = start();
    assert!(
        error.contains("server.key is missing") && error.contains("delete ./fingerprint"),
        "{error}"
    );
    assert!(!key.exists());

    // This is also how a folder from solo play looks: a save, and no key yet.
    fs::remove_file(folder.path().join("fingerprint")).unwrap();
    assert!(start().contains("already in use") && key.exists());
}

#[test]
fn a_setting_at_which_nobody_could_play_or_that_a_word_processor_has_touched_is_explained() {
    let folder = TempDir::new().unwrap();
    for (text, cause) in [
        ("limits.message_bytes = 1", "nobody could play with less than 200"),
        ("limits.messages_per_second = 1", "nobody could play with less than 10"),
        ("limits.login_time = '0s'", "nobody could play with less than 500ms"),
        ("home.cast = “5s”", "curly quotes"),
        ("home.cast = '1,5s'", "decimal point"),
        ("max_players = 1,000", "comma inside a number"),
        (r#"tls.key = "C:\farstep\tls.pem""#, "backslash"),
        (r#"tls.key = "C:\keys\key.pem""#, "backslash"),
    ] {
        fs::write(folder.path().join("server.toml"), text).unwrap();
        let (status, _, error) = run(folder.path(), "run --config server.toml --assets missing");
        assert!(status == 1 && error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn check_finds_every_fault_in_the_settings_and_their_tls_files() {
    let folder = TempDir::new().unwrap();
    let check = |text: &str| {
        fs::write(folder.path().join("server.toml"), text).unwrap();
        run(folder.path(), "check --config server.toml")
    };
    let (status, out, _) = check(include_str!("../../deploy/server.toml"));
    assert!(status == 0 && out.contains("The settings in server.toml are sound."), "{out}");

    let (status, _, err) = check("alow_list = true\n[backup]\nevery = 6\nkeep = 0");
    assert_eq!(status, 1);
    for words in
        ["3 faults", "did you mean allow_list?", "backup.every: \"6\"", "backup.keep: \"0\""]
    {
        assert!(err.contains(words), "{err}");
    }
    assert!(check("[tls]\ncertificate = 'gone.pem'\nkey = 'gone.key'").2.contains("gone.pem"));
}

#[test]
fn the_map_rings_a_mistake_where_it_is() {
    let folder = TempDir::new().unwrap();
    run(folder.path(), "export-assets mine");
    let lost = "name = 'Lost'\nnetwork = 'obelisk'\nicon = 'icons/sunscar.png'\narrival = { x = 900, z = -900 }";
    fs::write(folder.path().join("mine/destinations/lost.toml"), lost).unwrap();

    let (status, _, err) = run(folder.path(), "check --assets mine --map island.png");

    assert!(status == 1 && err.contains("under water"), "{err}");
    let map = image::open(folder.path().join("island.png")).unwrap().into_rgb8();
    let at = |x: i32, z: i32| map.get_pixel((x + 1024) as u32, (z + 1024) as u32).0;
    assert_eq!(at(900, -915), [226, 0, 0], "the error's ring");
    assert_eq!(at(-916, 916), [170, 204, 228], "the sea");
    assert_eq!(at(-1, 799), [16, 84, 200], "Sunscar's arrival");
    assert!(run(folder.path(), "check --map island.gif").2.contains("must end in .png"));
}

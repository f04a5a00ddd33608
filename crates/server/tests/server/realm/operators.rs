//! The real program and a real PostgreSQL, as an operator meets them.

#![cfg(unix)]

use std::{fs, path::Path, process::Command, thread};

use farstep_server::game::{
    realm::postgres::Postgres,
    store::{Backend, SAVE_FILE, Sqlite},
};
use rusqlite::Connection;
use tempfile::TempDir;

use crate::{
    cluster::Cluster,
    programs::{Program, binary, until},
    realm_site::RealmSite,
    save_file::{contents, zoe},
    travellers::{QUICK, Travellers, amid_kills},
};

const ANY_PORT: &str = "--bind 127.0.0.1:0";

/// Whether it succeeded, and all that it printed.
pub fn run(arguments: &[&str]) -> (bool, String) {
    let output = Command::new(binary("farstep-server")).args(arguments).output().unwrap();
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    )
}

#[track_caller]
fn refusal(mut program: Program) -> String {
    assert_eq!(program.finish(), 1, "{}", program.log());
    program.log()
}

#[test]
fn a_bad_address_is_explained_and_its_password_is_never_shown() {
    let (cluster, data) = (Cluster::start(), TempDir::new().unwrap());
    let port = cluster.url().rsplit(':').next().unwrap().trim_end_matches("/postgres");
    let right = cluster.url().to_owned();
    for (url, words) in [
        ("user=ada password=hunter2".into(), "must be a URL"),
        ("postgres://ada:hun@ter2@127.0.0.1/db".into(), "%40"),
        ("postgres://ada:hun?ter2@127.0.0.1/db".into(), "%3F"),
        ("postgres://ada:hunter2@127.0.0.1:port/db".into(), "port"),
        ("postgres://ada:hunter2@127.0.0.1/db?sslmode=maybe".into(), "sslmode must be"),
        ("postgres://ada:hunter2@/db".into(), "names no host"),
        (format!("{right}?sslmode=require&sslrootcert=system"), "needs sslmode=verify-full"),
        (format!("{right}?sslrootcert=system"), "does not support TLS"),
        (format!("{right}?sslrootcert=/no/such/file"), "/no/such/file"),
        (format!("postgres://farstep:hunter2@127.0.0.1:{port}/postgres"), "authentication failed"),
        (format!("{right}_not"), "does not exist"),
        (format!("{right}?sslmode=require"), "TLS"),
    ] {
        let data = data.path().to_str().unwrap();
        let (ok, said) = run(&[
            "run",
            "--bind",
            "127.0.0.1:0",
            "--data",
            data,
            "--world",
            "east",
            "--database",
            &url,
        ]);
        assert!(!ok && said.contains(words), "{url}: {said}");
        assert!(!(said.contains("ter2") || said.contains(&cluster.password())), "{said}");
    }
    assert_eq!(
        cluster.sql("SELECT nspname::text FROM pg_namespace WHERE nspname = 'farstep'"),
        None
    );
}

#[test]
fn many_may_make_the_tables_at_once_and_none_opens_a_later_schema() {
    let cluster = Cluster::start();
    let open =
        || Postgres::open(cluster.url().parse().unwrap()).map(drop).map_err(|why| why.to_string());
    let opened: Vec<_> = thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(open)).map(|it| it.join().unwrap()).into()
    });
    assert_eq!(opened, vec![Ok(()); 8]);

    cluster.sql("INSERT INTO farstep.migrations VALUES (9)");
    assert!(open().unwrap_err().contains("newer version of Farstep (schema 9"));
}

#[test]
fn a_world_with_another_key_or_a_living_worlds_name_is_refused() {
    let mut site = RealmSite::new(&["east"], "--set realm.lease=5s");
    let worlds = |site: &RealmSite| {
        site.cluster.sql("SELECT string_agg(name || run, ' ') FROM farstep.worlds")
    };
    let before = worlds(&site);
    assert!(
        refusal(site.launch("twin", &format!("{ANY_PORT} --world EAST")))
            .contains("east is running already")
    );
    assert!(
        refusal(site.launch("east", &format!("{ANY_PORT} --world west")))
            .contains("open in another server")
    );
    assert!(refusal(site.launch("west", ANY_PORT)).contains("--world"));
    let wildcard = format!("{ANY_PORT} --world west --advertise 0.0.0.0:5750");
    assert!(refusal(site.launch("west", &wildcard)).contains("--advertise"));
    fs::write(site.path("west/server.key"), rcgen::KeyPair::generate().unwrap().serialize_pem())
        .unwrap();
    assert!(
        refusal(site.launch("west", &format!("{ANY_PORT} --world west")))
            .contains("same server.key")
    );
    assert_eq!(worlds(&site), before);

    // Once it has been silent for its lease, the name is free. If it comes back, it stops.
    site.signal("east", "STOP");
    site.launch("twin", &format!("{ANY_PORT} --world east")).expect("listening");
    site.signal("east", "CONT");
    assert_eq!(site.at("east").finish(), 0);
    assert!(site.at("east").log().contains("has taken this world's name"));
}

#[test]
fn a_save_is_imported_whole_or_not_at_all_and_comes_back_in_a_backup() {
    let mut site = RealmSite::new(&[], "");
    let url = site.cluster.url().to_owned();
    let import = |file: &Path| run(&["import", file.to_str().unwrap(), "--database", &url]);
    let old = site.path("old.db");
    Connection::open(&old).unwrap().execute_batch(include_str!("../schema_1_save.sql")).unwrap();
    let (bytes, records) = (fs::read(&old).unwrap(), contents(&old).0);

    let damaged = site.path("damaged.db");
    for (contents, words) in
        [(&bytes[..bytes.len() / 2], "corrupt"), (b"not a save", "corrupt"), (b"", "emptied")]
    {
        fs::write(&damaged, contents).unwrap();
        let (ok, said) = import(&damaged);
        assert!(!ok && said.contains("damaged.db") && said.contains(words), "{said}");
    }
    assert_eq!(
        site.cluster.sql("SELECT nspname::text FROM pg_namespace WHERE nspname = 'farstep'"),
        None
    );

    let (ok, said) = import(&old);
    assert!(ok && said.contains("imported: 1") && said.contains("server.key"), "{said}");
    assert!(fs::read(&old).unwrap() == bytes);

    // A server that was killed has its last saves in the log beside the file.
    let mut lone = Sqlite::open(&site.path("lone")).unwrap();
    let mut ada = zoe();
    ada.account.name = "Ada".parse().unwrap();
    lone.save(&[&ada, &zoe()]).unwrap();
    assert!(import(&site.path("lone").join(SAVE_FILE)).1.contains("open in another server"));
    let crashed = |name: &str| {
        for end in ["", "-wal"] {
            fs::copy(
                site.path(&format!("lone/{SAVE_FILE}{end}")),
                site.path(&format!("{name}{end}")),
            )
            .unwrap();
        }
        site.path(name)
    };
    let (ok, said) = import(&crashed("both.db"));
    assert!(!ok && said.contains("such as Zoë, so nothing was imported"), "{said}");
    Connection::open(site.path("lone").join(SAVE_FILE))
        .unwrap()
        .execute_batch("DELETE FROM characters WHERE name_key = 'zoë'")
        .unwrap();
    assert!(import(&crashed("ada.db")).0);

    site.start("east", "127.0.0.1:0".parse().unwrap(), "");
    assert_eq!(site.at("east").say("status zoë")["banned"], true);
    fs::create_dir(site.path("copy")).unwrap();
    let copy = site.path("copy").join(SAVE_FILE);
    site.at("east").say(&format!("backup {}", copy.display()));
    let mut restored = Sqlite::open(&site.path("copy")).unwrap();
    for record in [&records[0], &ada] {
        assert_eq!(restored.claim(&record.account.name.key()).unwrap().as_ref(), Some(record));
    }
}

#[test]
fn a_character_as_schema_1_holds_it_opens_whole() {
    let mut site = RealmSite::new(&["east"], "");
    site.cluster.sql(include_str!("schema_1_character.sql"));
    let copy = site.path("copy.db");
    site.at("east").say(&format!("backup {}", copy.display()));
    assert_eq!(contents(&copy).0, [zoe()]);
}

#[test]
fn health_and_metrics_follow_an_outage_and_nothing_is_lost_in_it() {
    let mut site = RealmSite::new(&["east", "west"], QUICK);
    site.await_worlds();
    let mut travellers = Travellers::new(&mut site, "east", 2, ["tidewatch", "elderwood"]);
    travellers.eagerness = 1.0;
    travellers.until("crossings", |it| it.crossings >= 4);
    assert_eq!(travellers.audit(&mut site, false), [""; 0]);
    let world = site.at("east").say("status bot1000")["world"].as_str().unwrap().to_owned();

    site.cluster.kill();
    travellers.until("ill health", |_| site.get(&world, "/health").starts_with("HTTP/1.0 503"));
    let reply = site.at(&world).say("give bot1000 sun_sigil 7");
    assert!(reply["warning"].as_str().unwrap().contains("not saved yet"), "{reply}");
    site.cluster.start_again();
    travellers.until("good health", |_| site.get(&world, "/health").starts_with("HTTP/1.0 200"));
    let sigils = "SELECT record::json #>> '{sheet,items,sun_sigil}' FROM farstep.characters WHERE name_key = 'bot1000'";
    assert_eq!((site.cluster.sql(sigils).as_deref(), travellers.losses), (Some("7"), 0));

    let (page, log) = (site.get("east", "/metrics"), site.at("east").log());
    for line in
        ["crossings_total{outcome=\"crossed\"} ", "crossing_seconds_count ", "fenced_saves_total 0"]
    {
        assert!(page.contains(&format!("farstep_{line}")), "{page}");
    }
    assert!(page.contains("database_errors_total ") && !page.contains("database_errors_total 0"));
    assert!(!(page + &log).contains(&site.cluster.password()));
}

#[test]
fn sigterm_drains_and_a_second_signal_stops_at_once() {
    let mut site = RealmSite::new(&["east", "west"], "--set combat.duration=1m");
    site.await_worlds();
    let mut travellers = Travellers::new(&mut site, "east", 20, ["tidewatch", "elderwood"]);
    site.at("east").say("damage bot1000 1");
    site.signal("east", "TERM");
    travellers.until("all but the one in combat to leave", |it| it.crossings == 19);
    assert_eq!(site.at("west").say("status bot1000")["world"], "east");
    assert_eq!(travellers.losses, 0);

    site.signal("east", "TERM");
    until("the exit", || site.at("east").child.try_wait().unwrap().is_some());
    assert_eq!(site.at("east").finish(), 0);
    assert_eq!(site.at("west").say("status bot1000")["online"], false);
    assert_eq!(site.at("west").say("give bot1000 law_rune 1")["given"], 1);
}

#[test]
fn everything_adds_up_after_kills_of_the_worlds_and_the_database() {
    let aftermath = amid_kills(5, 8, 1);
    assert_eq!(aftermath.faults, [""; 0], "after {} crossings", aftermath.crossings);
}

#[test]
fn admin_actions_go_into_a_realm_hold_in_every_world_and_come_back_in_a_backup() {
    let mut site = RealmSite::new(&[], "");
    let (old, copy) = (site.path("old.db"), site.path("copy.db"));
    Connection::open(&old).unwrap().execute_batch(include_str!("../schema_3_save.sql")).unwrap();
    assert!(run(&["import", old.to_str().unwrap(), "--database", site.cluster.url()]).0);
    ["east", "west"].into_iter().for_each(|it| site.start(it, "127.0.0.1:0".parse().unwrap(), ""));

    site.at("east").say("rename zoë Zed");
    site.at("east").say("ban-address 192.0.2.0/24 --reason flooding");
    site.at("west").poll("allowed", |reply| reply["allowed"] == serde_json::json!(["Zed"]));
    let status = site.at("west").say("status zed");
    assert_eq!(status["formerly"], serde_json::json!(["Zoe", "Zoë"]));
    assert_eq!(status["ban"]["reason"], "'); -- \"spam\"");
    assert_eq!(site.at("west").say("bans")["bans"].as_array().unwrap().len(), 3);
    let (_, said) = run(&["check", "--database", site.cluster.url()]);
    assert!(said.contains("the item x'); DROP TABLE characters; --, in 1 character"), "{said}");

    site.at("west").say(&format!("backup {}", copy.display()));
    let (records, admin_actions) = contents(&copy);
    assert_eq!((records[0].account.name.as_str(), admin_actions.len()), ("Zed", 5));
    assert_eq!(records[0].sheet, zoe().sheet);
    site.at("west").say("delete zed");
    assert_eq!(site.at("east").say("characters")["count"], 0);
}

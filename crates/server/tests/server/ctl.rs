//! What is typed at a real server's console, or through `ctl`, arrives whole and is logged as it turned out.

#![cfg(unix)]

use std::process::Command;

use serde_json::Value;

use crate::{programs::*, stranger::*};

/// `DATA` stands for the server's folder.
fn ctl(site: &Site, words: &[&str]) -> Value {
    let words = words.iter().map(|it| it.replace("DATA", site.data().to_str().unwrap()));
    let output = Command::new(binary("farstep-server")).arg("ctl").args(words).output().unwrap();
    let reply: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(output.status.success(), reply["ok"] == true);
    reply
}

fn run(site: &Site, line: &str) -> Value {
    ctl(site, &format!("--json --data DATA {line}").split(' ').collect::<Vec<_>>())
}

fn final_log(mut site: Site) -> String {
    site.server.say("stop");
    site.server.finish();
    site.server.log()
}

#[test]
fn a_text_goes_through_ctl_whole_or_not_at_all() {
    let site = Site::new("");
    let texts = [
        "back soon --reason a bug --for an hour",
        "try --json or -h -- or --data x y",
        "#1 isn't -5",
    ];
    for text in texts {
        assert_eq!(run(&site, &format!("announce {text}"))["ok"], true);
    }
    let reason = "Bo's #1 \"friend\"";
    assert_eq!(run(&site, &format!("ban-address 10.0.0.1 --reason {reason}"))["reason"], reason);

    for words in [&["announce", "first\nsecond"][..], &["players\nstop"], &[" "]] {
        let reply = ctl(&site, &[&["--json", "--data", "DATA"], words].concat());
        assert!(reply["error"].as_str().unwrap().contains("line"), "{reply}");
    }

    let log = final_log(site);
    for text in texts {
        assert!(log.contains(&format!("command=\"announce {text}\"")), "{log}");
    }
    assert!(!log.contains("first"), "{log}");
}

#[test]
fn the_flags_of_ctl_may_stand_before_among_or_after_a_commands_own() {
    let site = Site::new("");
    for line in [
        "ban-address 10.0.0.1 --reason two words --json --data DATA",
        "ban-address 10.0.0.1 --replace --data=DATA --for 2h --json --reason two words",
        "--json ban-address 10.0.0.1 --reason two words --data DATA --for 1h --replace",
    ] {
        let reply = ctl(&site, &line.split(' ').collect::<Vec<_>>());
        assert_eq!(reply["reason"], "two words", "{line}");
    }
    assert!(
        run(&site, "ban-address 10.0.0.1 --for 1s")["error"]
            .as_str()
            .unwrap()
            .contains("--replace")
    );
}

#[test]
fn the_log_has_what_each_command_came_to_and_every_refusal() {
    let site = Site::new("");
    let _ada = Stranger::join(&site.address, "ada");
    let expected = [
        ("take ada law_rune 99", "done=\"Only 20 of 99 taken"),
        ("unban ada", "done=\"ada was not banned"),
        ("backup", "done=\"Backed up to"),
        ("bna ada", "refused=\"error: there is no command"),
        ("give ada law_rune many", "refused=\"error: invalid value"),
        ("status nobody", "refused=\"error: there is no character"),
    ];
    expected.iter().for_each(|(line, _)| _ = run(&site, line));
    let code = run(&site, "reset-key ada")["code"].as_str().unwrap().to_owned();

    let log = final_log(site);

    for (line, outcome) in expected {
        assert!(log.contains(&format!("command=\"{line}\" {outcome}")), "{line}: {log}");
    }
    assert!(log.contains("reset-key ada") && !log.contains(&code), "{log}");
}

#[test]
fn the_longest_reason_reaches_the_player_whole() {
    let mut site = Site::new("");
    let (ada, reason) = (Stranger::join(&site.address, "ada"), "\u{1f43a}".repeat(240));
    site.server.say(&format!("ban-address 127.0.0.1 --reason {reason}"));
    assert!(ada.told().ends_with(&reason));
}

//! Seeded runs of what the fuzz targets run at length.

use std::cell::RefCell;

use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};

use crate::inputs::{self, Victim};

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(5750),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap();
}

/// Mostly words that mean something, since noise alone would stop at the first one.
fn phrase(words: &'static str, separator: &'static str) -> impl Strategy<Value = String> {
    let word = prop_oneof![9 => select(words.split(' ').collect::<Vec<_>>()).prop_map(String::from), 1 => ".{0,6}"];
    vec(word, 0..5).prop_map(move |words| words.join(separator))
}

#[test]
fn no_duration_does_harm() {
    check(
        2000,
        phrase("0 1 59 1.5 . 1e9 99999999999999999999 - ms s m h tick ticks", ""),
        |text| inputs::duration(&text),
    );
}

#[test]
fn no_content_file_does_harm() {
    let splice = phrase(
        "= \" ' [ ] { } , \n # x z y 0 -1 1e39 nan inf 99999999999999999999 true é \\u0000",
        "",
    );
    check(250, (any::<u8>(), any::<u16>(), 0..6_u8, splice), |(file, start, length, text)| {
        inputs::content(file, start, length, text.as_bytes());
    });
}

#[test]
fn no_console_line_does_harm() {
    let victim = RefCell::new(Victim::default());
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("copy.db");
    let commands = "status place send network give take skill quest damage kill teleblock cancel kick unban backup";
    let arguments = phrase(
        "0 1 -1 700 1024 4294967295 nan 1h law_rune magic tidewatch keepers_errand ' \u{1b}",
        " ",
    );
    check(
        1500,
        (select(commands.split(' ').collect::<Vec<_>>()), arguments),
        |(command, arguments)| {
            let subject = if command == "backup" { file.to_str().unwrap() } else { "ada" };
            victim.borrow_mut().console_line(&format!("{command} {subject} {arguments}"));
        },
    );
}

#[test]
fn no_message_does_harm() {
    let victim = RefCell::new(Victim::default());
    // Small bytes make the lengths and variant numbers that get past the first field.
    let bytes = vec(prop_oneof![3 => 0..4_u8, 1 => any::<u8>()], 0..24);
    check(3000, (prop::bool::weighted(0.9), any::<u8>(), bytes), |(logged_in, channel, bytes)| {
        victim.borrow_mut().message(logged_in, channel, &bytes);
    });
}

#[test]
fn no_framing_does_harm() {
    let bytes = vec(prop_oneof![3 => 0..6_u8, 1 => any::<u8>()], 0..60);
    check(5000, (any::<u8>(), 0..8_u8, bytes), |(largest, packet, bytes)| {
        inputs::framing(largest, packet, &bytes);
    });
}

#[test]
fn no_login_does_harm() {
    let victim = RefCell::new(Victim::default());
    let name = phrase("ada ADA аda bob - _ é \u{202e}", "");
    check(
        1000,
        (name, 0..120_u8, 0..3_u8, vec(any::<u8>(), 0..3)),
        |(name, start, length, bytes)| {
            victim.borrow_mut().login(&name, start, length, &bytes);
        },
    );
}

//! One fault is one file's, and its help is to the point.

use std::collections::BTreeSet;

use farstep_shared::game::content::Severity;

use super::*;

/// The files that have errors once this one reads so.
fn blamed(files: &Files, path: &str, text: impl Into<Vec<u8>>) -> BTreeSet<String> {
    let mut files = files.clone();
    files.insert(path, text);
    let faults = content::survey(&files).faults.listed.into_iter();
    faults.filter(|it| it.severity == Severity::Error).map(|it| it.file).collect()
}

fn documents(files: &Files) -> impl Iterator<Item = (&str, &str)> {
    let documents = files.iter().filter(|(path, _)| path.ends_with(".toml"));
    documents.map(|(path, bytes)| (path, str::from_utf8(bytes).unwrap()))
}

/// It has a destination that only a spell leads to, one for an item, and one for a network's only station.
fn with_lone_leads() -> Files {
    let mut files = built_in();
    let place = |name: &str, more: &str| {
        format!(
            "name = '{name}'\nicon = 'icons/magic.png'\narrival = {{ x = -616, z = -636 }}\n{more}"
        )
    };
    for (path, text) in [
        ("destinations/crag.toml", place("Crag", "")),
        ("destinations/cave.toml", place("Cave", "")),
        ("destinations/quay.toml", place("Quay", "network = 'ferry'")),
        ("spells/lone.toml", "name = 'A'\nicon = 'icons/magic.png'\ndestination = 'crag'".into()),
        (
            "items/lone.toml",
            "name = 'B'\nicon = 'icons/magic.png'\nteleport = { destination = 'cave' }".into(),
        ),
        ("networks/ferry.toml", "name = 'Ferry'\nemblem = 'icons/magic.png'".into()),
        ("stations/lone.toml", "name = 'C'\nnetwork = 'ferry'\nat = { x = -614, z = -634 }".into()),
    ] {
        files.insert(path, text);
    }
    content::read(&files).unwrap_or_else(|faults| panic!("{faults}"));
    files
}

#[test]
fn a_file_that_cannot_be_parsed_blames_no_other() {
    let files = with_lone_leads();
    for (path, text) in documents(&files) {
        assert_eq!(blamed(&files, path, format!("{text}\n= oops")), [path.to_owned()].into());
    }
}

#[test]
fn a_slip_in_a_key_or_a_value_blames_no_other_file() {
    let files = with_lone_leads();
    let mut folders = BTreeSet::new();
    let is_sample = |(path, _): &(&str, &str)| {
        folders.insert(path.split('/').next().unwrap().to_owned())
            || ["lone", "fur_cloak", "waystone"].iter().any(|it| path.contains(it))
    };
    for (path, text) in documents(&files).filter(is_sample) {
        let lines = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
        for line in lines.filter(|line| !line.ends_with('[')).take(8) {
            let key = line.split(' ').next().unwrap();
            for slip in [format!("x{line}"), format!("{key} = 'oops'")] {
                let blamed = blamed(&files, path, text.replacen(line, &slip, 1));
                assert!(blamed.iter().all(|it| it == path), "{slip} in {path} blames {blamed:?}");
            }
        }
    }
}

#[test]
fn a_fault_in_a_renamed_file_does_not_blame_those_that_use_its_former_id() {
    let mut files = built_in();
    files.remove("items/law_rune.toml");
    for fault in [&b"name = \"Order"[..], b"name = 'Ordre \xe9lev\xe9'"] {
        let text = [b"formerly = ['law_rune']\n", fault].concat();
        assert_eq!(
            blamed(&files, "items/order.toml", text),
            ["items/order.toml".to_owned()].into()
        );
    }
}

#[test]
fn a_help_line_lists_each_choice_once() {
    for slip in [("facing = 90", "qqqqqq = 90"), ("network =", "qqqqqq = 1\nnetwork =")] {
        let fault = only_fault(read_with(HIGH_PASS_FILE, HIGH_PASS.replace(slip.0, slip.1)));
        let help = fault.help.unwrap();
        let choices: Vec<_> = help.strip_prefix("the choices are ").unwrap().split(", ").collect();
        assert_eq!(BTreeSet::from_iter(&choices).len(), choices.len(), "{help}");
    }
}

#[test]
fn two_names_that_are_one_file_on_other_systems_are_a_finding() {
    let icon = built_in().iter().find(|it| it.0 == "icons/magic.png").unwrap().1.to_vec();
    for (paths, bytes) in [
        (["destinations/Pass.toml", "destinations/pass.toml"], HIGH_PASS.into()),
        (["icons/Magic.png", "icons/magic.png"], icon.clone()),
        (["icons/e\u{301}.png", "icons/\u{e9}.png"], icon),
    ] {
        let mut files = built_in();
        paths.iter().for_each(|path| files.insert(path, Vec::clone(&bytes)));
        let warnings = content::read(&files).unwrap().warnings.listed;
        let words = format!("it and {} are one file on Windows and macOS", paths[1]);
        assert!(warnings.iter().any(|it| it.file == paths[0] && it.message == words), "{paths:?}");
    }
}

#[test]
fn a_capital_m_still_loads_as_minutes_and_is_pointed_out() {
    let monster = "name = 'Imp'\nmodel = 'wolf'\nhealth = 5\nteleblock = '1M'";
    let content = read_with("monsters/imp.toml", monster).unwrap();
    assert_eq!(content.catalogue.monsters["imp"].teleblock.as_secs(), 60);
    assert!(content.warnings.to_string().contains("is read as minutes"));
}

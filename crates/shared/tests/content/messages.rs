//! The source, the English and the German agree.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use farstep_shared::game::{
    content,
    language::{ENGLISH_SOURCE, GAME_MESSAGES, Name, outline},
};

use super::built_in;

const GERMAN: &str = include_str!("../../../../assets/languages/de.ftl");

/// The ids of these are put together as the game runs, from the names of commands and their arguments.
const ASSEMBLED: [&str; 2] = ["command-", "argument-"];
/// These are looked up by their English, which the source has as it is.
const KNOWN_BY_ENGLISH: [&str; 3] =
    ["server-crowded", "server-find-it-on-foot", "server-leads-elsewhere"];

fn read_all(folder: &Path, text: &mut String) {
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            read_all(&path, text);
        } else if path.extension().is_some_and(|it| it == "rs" || it == "js") {
            *text += &fs::read_to_string(path).unwrap();
        }
    }
}

fn source() -> String {
    let (root, mut text) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), String::new());
    for folder in ["crates/shared/src", "crates/server/src", "crates/client/src", "web/src"] {
        read_all(&root.join(folder), &mut text);
    }
    text + &fs::read_to_string(root.join("web/index.html")).unwrap()
}

/// The id and the arguments' names of each `tr!` that has a literal id.
fn calls(source: &str) -> Vec<(&str, BTreeSet<&str>)> {
    fn call(rest: &str) -> Option<(&str, BTreeSet<&str>)> {
        let (id, rest) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
        let (mut depth, mut names) = (0, BTreeSet::new());
        for (at, character) in rest.char_indices() {
            match character {
                '(' | '[' | '{' => depth += 1,
                ')' if depth == 0 => break,
                ')' | ']' | '}' => depth -= 1,
                ',' if depth == 0 => names.extend(
                    rest[at + 1..]
                        .trim_start()
                        .split(|it: char| !it.is_alphanumeric() && it != '_')
                        .next(),
                ),
                _ => (),
            }
        }
        Some((id, names))
    }
    let starts = source.match_indices("tr!(").map(|(at, _)| at);
    starts
        .filter(|&at| !source[..at].ends_with('s'))
        .filter_map(|at| call(&source[at + 4..]))
        .collect()
}

#[test]
fn every_message_in_the_source_has_its_english_and_its_arguments() {
    let source = source();
    let calls = calls(&source);
    assert!(calls.len() > 500);
    let is_wrong = |(id, given): &(&str, BTreeSet<&str>)| {
        GAME_MESSAGES.get(id).is_none_or(|it| it.variables.iter().any(|it| !given.contains(it)))
    };
    assert_eq!(calls.into_iter().filter(is_wrong).collect::<Vec<_>>(), []);
    let on_the_page = source.split("say('").skip(1).filter_map(|it| it.split('\'').next());
    assert_eq!(
        on_the_page.filter(|id| !GAME_MESSAGES.contains_key(id)).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn the_english_is_sound_and_none_of_it_is_unused() {
    let (definitions, errors) = outline(ENGLISH_SOURCE);
    assert_eq!(errors, []);
    let mut seen = BTreeSet::new();
    assert_eq!(definitions.iter().map(|it| it.name.id).find(|id| !seen.insert(*id)), None, "twice");

    let source = source();
    let referred: BTreeSet<_> =
        definitions.iter().flat_map(|it| &it.references).map(|it| it.id).collect();
    let is_used = |id: &str| {
        [format!("\"{id}\""), format!("'{id}'")].iter().any(|it| source.contains(it))
            || ASSEMBLED.iter().any(|it| id.starts_with(it))
            || KNOWN_BY_ENGLISH.contains(&id)
            || referred.contains(id)
    };
    assert_eq!(seen.into_iter().filter(|id| !is_used(id)).collect::<Vec<_>>(), [""; 0]);
    for id in KNOWN_BY_ENGLISH {
        assert!(source.contains(&format!("\"{}\"", GAME_MESSAGES[id].texts.concat())), "{id}");
    }
}

#[test]
fn german_has_every_message_with_the_same_variables() {
    fn variables(source: &str) -> BTreeMap<Name<'_>, BTreeSet<&str>> {
        let all = outline(source).0.into_iter().filter(|it| !it.name.is_term);
        all.map(|it| (it.name, it.variables.into_iter().collect())).collect()
    }
    let words = content::survey(&built_in()).words();
    let (mut english, german) = (variables(&words), variables(GERMAN));
    // That is the argument parser's own English.
    let slip = Name { is_term: false, id: "slash-arguments", attribute: None };
    english.get_mut(&slip).unwrap().remove("cause");

    let names = english.keys().chain(german.keys());
    let differing: BTreeSet<_> =
        names.filter(|it| english.get(it) != german.get(it)).map(Name::to_string).collect();
    assert_eq!(differing, BTreeSet::new());
}

#[test]
fn the_pages_messages_are_plain_enough_for_its_script() {
    for (definition, source) in [ENGLISH_SOURCE, GERMAN]
        .into_iter()
        .flat_map(|source| outline(source).0.into_iter().map(move |it| (it, source)))
        .filter(|(it, _)| it.name.id.starts_with("page-"))
    {
        let start = format!("{} = ", definition.name);
        let line = source.lines().find(|it| it.starts_with(&start)).unwrap();
        let rest = definition
            .variables
            .iter()
            .fold(line.to_owned(), |rest, it| rest.replace(&format!("{{ ${it} }}"), ""));
        assert_eq!(rest, start + &definition.texts.concat());
    }
}

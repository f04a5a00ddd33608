//! Which way imports may point.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use crate::paths::{Imports, Module, Sources};

/// For a folder, its layers from the top down. A module may use those in lower layers, and none in its
/// own.
const LAYERS: &[(&str, &[&[&str]])] = &[
    ("farstep_shared", &[&["game"], &["teleport"]]),
    ("farstep_server", &[&["game"], &["teleport"]]),
    ("farstep_client", &[&["game"], &["teleport"]]),
    ("farstep_shared::game", &[&["net"], &["protocol"], &["content"], &["world"], &["catalogue"]]),
    ("farstep_server::game", &[&["embed"], &["ops"], &["realm"], &["net", "store"], &["play"]]),
    ("farstep_server::game", &[&["ops"], &["realm"], &["bots", "net", "store"]]),
    ("farstep_server::game", &[&["bots", "play"]]),
    (
        "farstep_client::game",
        &[&["browser", "cli"], &["view"], &["console"], &["play"], &["session"]],
    ),
    (
        "farstep_client::game::view",
        &[
            &["screens"],
            &["hud"],
            &["map"],
            &["world"],
            &["sound"],
            &["avatar"],
            &["camera"],
            &["theme"],
        ],
    ),
];
/// All that the client may use of the server.
const EMBEDDING: &str = "farstep_server::game::embed";

#[derive(Debug, PartialEq)]
pub enum Fault {
    /// A folder's own file puts its parts together, so a part that imports from it closes a cycle.
    FromParent(Module, Module),
    Upward(Module, Module),
    PastEmbedding(Module, Module),
    Cycle(Module, Vec<String>),
    UnknownLayer(Module),
    /// The plugin has something that the game can use and a host cannot see.
    BackDoor(Module, &'static str),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (from, to, why) = match self {
            Self::FromParent(from, to) => {
                (from, to, "which holds it; name the part that has the item")
            }
            Self::Upward(from, to) => (from, to, "which is not in a lower layer"),
            Self::PastEmbedding(from, to) => (from, to, "and may use only `embed`"),
            Self::Cycle(folder, parts) => {
                return write!(f, "{} has a cycle: {}", folder.join("::"), parts.join(" → "));
            }
            Self::BackDoor(module, door) => {
                return write!(
                    f,
                    "{} has `{door}`, which a host cannot see past",
                    module.join("::")
                );
            }
            Self::UnknownLayer(module) => {
                return write!(f, "the layer {} is gone", module.join("::"));
            }
        };
        write!(f, "{} imports {}, {why}", from.join("::"), to.join("::"))
    }
}

/// A rule about a module that has been renamed would hold without checking anything.
pub fn unknown_layers(sources: &Sources) -> Vec<Fault> {
    let named = LAYERS.iter().flat_map(|(folder, layers)| {
        layers
            .concat()
            .into_iter()
            .map(|part| folder.split("::").chain([part]).map(String::from).collect())
    });
    named.filter(|module| !sources.contains_key(module)).map(Fault::UnknownLayer).collect()
}

/// The compiler keeps `game` out of whatever is private to `teleport`. These are the ways round that.
pub fn back_doors(sources: &Sources) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (module, text) in
        sources.iter().filter(|(it, _)| it.get(1).is_some_and(|it| it == "teleport"))
    {
        let doors = ["doc(hidden)", "pub(crate)", "pub(in crate)"].into_iter();
        let doors = doors.chain((module.len() == 2).then_some("pub(super)"));
        faults.extend(
            doors.filter(|it| text.contains(it)).map(|it| Fault::BackDoor(module.clone(), it)),
        );
    }
    faults
}

/// For each part of one folder, the parts that it imports.
type Arrows<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub fn faults(imports: &Imports) -> Vec<Fault> {
    let (mut faults, mut folders) = (Vec::new(), BTreeMap::<&[String], Arrows>::new());
    for (from, to) in imports {
        let shared = from.iter().zip(to).take_while(|(one, other)| one == other).count();
        let fault = match (from.get(shared), to.get(shared)) {
            (None, _) => continue,
            (_, None) => Fault::FromParent,
            (Some(part), Some(other)) => {
                folders.entry(&from[..shared]).or_default().entry(part).or_default().insert(other);
                match (part.as_str(), other.as_str()) {
                    ("farstep_client", "farstep_server") if to.join("::") != EMBEDDING => {
                        Fault::PastEmbedding
                    }
                    _ if points_up(&from[..shared].join("::"), part, other) => Fault::Upward,
                    _ => continue,
                }
            }
        };
        faults.push(fault(from.clone(), to.clone()));
    }
    for (folder, arrows) in folders {
        let mut cleared = BTreeSet::new();
        let cycle =
            arrows.keys().find_map(|part| find_cycle(&arrows, &mut vec![part], &mut cleared));
        faults.extend(cycle.map(|parts| Fault::Cycle(folder.to_vec(), parts)));
    }
    faults
}

fn points_up(folder: &str, from: &str, to: &str) -> bool {
    LAYERS.iter().filter(|(name, _)| *name == folder).any(|(_, layers)| {
        let layer = |part| layers.iter().position(|layer| layer.contains(&part));
        layer(from).zip(layer(to)).is_some_and(|(from, to)| to <= from)
    })
}

fn find_cycle<'a>(
    arrows: &Arrows<'a>,
    trail: &mut Vec<&'a str>,
    cleared: &mut BTreeSet<&'a str>,
) -> Option<Vec<String>> {
    let here = *trail.last()?;
    for &next in arrows.get(here).into_iter().flatten() {
        let again = trail.iter().position(|&part| part == next);
        trail.push(next);
        if let Some(start) = again {
            return Some(trail[start..].iter().map(|&part| part.into()).collect());
        }
        if !cleared.contains(next)
            && let Some(cycle) = find_cycle(arrows, trail, cleared)
        {
            return Some(cycle);
        }
        trail.pop();
    }
    cleared.insert(here);
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paths;

    /// Each file is a module of the server's game, with its text.
    fn check(files: &[(&str, &str)]) -> Vec<String> {
        let module = |path: String| path.split("::").map(String::from).collect();
        let game =
            files.iter().map(|(name, text)| (format!("farstep_server::game::{name}"), *text));
        let others = [("farstep_client::game".into(), "use farstep_server::game::play::Dice;")];
        let with_client = files.iter().any(|(_, text)| text.contains("for the client"));
        let all = game.chain(others.into_iter().filter(|_| with_client));
        let sources = all.map(|(path, text)| (module(path), text.to_owned())).collect();
        let faults = faults(&paths::imports(&sources).unwrap());
        faults
            .iter()
            .map(|fault| fault.to_string().replace("farstep_server::game", "game"))
            .collect()
    }

    #[test]
    fn arrows_that_point_down_pass() {
        let play =
            "pub(in crate::game::net) struct Dice; mod tests { use crate::game::net::Peer; }";
        assert_eq!(check(&[("net", "use super::play::{Dice, self};"), ("play", play)]), [""; 0]);
    }

    #[test]
    fn a_cycle_is_found_through_use_trees_code_and_macros() {
        let faults = check(&[
            ("a", "use super::{b::{self, B}};"),
            ("b", "fn b() { crate::game::c::call() }"),
            ("c", "fn c() { vec![super::a::A] }"),
        ]);
        assert_eq!(faults, ["game has a cycle: a → b → c → a"]);
    }

    #[test]
    fn the_plugin_may_have_no_door_for_the_game_alone() {
        let has_door = |module: &str, text: &str| {
            let module = module.split("::").map(String::from).collect();
            !back_doors(&[(module, text.to_owned())].into()).is_empty()
        };
        assert!(has_door("farstep_server::teleport::admit", "#[doc(hidden)] pub fn admit() {}"));
        assert!(has_door("farstep_server::teleport::admit", "pub(crate) fn admit() {}"));
        assert!(has_door("farstep_server::teleport", "pub(super) mod admit;"));
        assert!(!has_door("farstep_server::teleport::admit", "pub(super) fn admit() {}"));
        assert!(!has_door("farstep_server::game", "pub(crate) mod play;"));
    }

    #[test]
    fn an_arrow_that_points_up_or_across_fails() {
        for (from, to) in [("play", "store"), ("net", "store"), ("bots", "play")] {
            let faults = check(&[(from, &format!("use super::{to}::Thing;")), (to, "")]);
            assert_eq!(
                faults,
                [format!("game::{from} imports game::{to}, which is not in a lower layer")]
            );
        }
        assert!(check(&[("play", ""), ("play::loot", "use super::Dice;")])[0].contains("holds it"));
        assert!(check(&[("play", "// for the client")])[0].contains("only `embed`"));
    }
}

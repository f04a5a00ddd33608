//! The rules that spells, quests, zones, gates and destinations have of their own: their faults and their traps.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{colour::Colour, seasons::Moment};

use super::*;

/// A path, and a file's start, which takes three lines.
type Start = (&'static str, &'static str);

const SPELL: Start =
    ("spells/s.toml", "name = 'S'\nicon = 'icons/magic.png'\ndestination = 'tidewatch'\n");
const QUEST: Start = ("quests/q.toml", "name = 'Q'\ngiver = 'G'\nat = { x = 3, z = 3 }\n");
const ZONE: Start =
    ("zones/z.toml", "name = 'Z'\nfrom = { x = -30, z = -30 }\nto = { x = 30, z = 30 }\n");
const GATE: Start =
    ("gates/g.toml", "name = 'G'\ndestination = 'aurora_ridge'\nat = { x = 92, z = 40 }\n");
const TIDEWATCH: Start = (
    "destinations/tidewatch.toml",
    "name = 'Tidewatch'\nicon = 'icons/magic.png'\narrival = { x = 700, z = 520 }\n",
);
const FAIR: Start = (
    "destinations/fair.toml",
    "name = 'Fair'\nicon = 'icons/magic.png'\narrival = { x = 96, z = 8 }\n",
);

/// `rule` is on line 4.
fn read_rule((path, start): Start, rule: &str, others: &[(&str, &str)]) -> Result<Content, Faults> {
    let mut files = built_in();
    let network = if path.starts_with("destinations") { "\nnetwork = 'spirit_tree'" } else { "" };
    files.insert(path, format!("{start}{rule}{network}"));
    others.iter().for_each(|&(path, text)| files.insert(path, text));
    content::read(&files)
}

#[track_caller]
fn with_rule(start: Start, rule: &str) -> Content {
    read_rule(start, rule, &[]).unwrap_or_else(|faults| panic!("{faults}"))
}

#[test]
fn a_faulty_rule_gets_one_error_on_its_line() {
    for (start, rule, words) in [
        (SPELL, "cast = 2", "text in quotes"),
        (SPELL, "cooldown = 'soon'", "not a duration"),
        (SPELL, "colour = 'orange'", "not a colour"),
        (SPELL, "colour = '#ff88'", "not a colour"),
        (SPELL, "colour = '#äöü'", "not a colour"),
        (SPELL, "color = '#ff8800'", "unknown field `color`"),
        (QUEST, "defeat = { wolve = 5 }", "unknown monster `wolve`"),
        (QUEST, "defeat = { timber_wolf = 0 }", "from 1 to"),
        (QUEST, "requires = { quests = ['nothing'] }", "unknown quest"),
        (ZONE, "bars = { leaving = ['hoem'] }", "takes no route `hoem`"),
        (ZONE, "bars = { entering = ['respawn'] }", "takes no route `respawn`"),
        (ZONE, "bars = ['home']", "a table"),
        (GATE, "toll = { law_run = 1 }", "unknown item `law_run`"),
        (GATE, "toll = { law_rune = -1 }", "from 1 to"),
        (GATE, "size = { width = 0, height = 5 }", "`width` must be from 1.5 to 20"),
        (GATE, "size = { height = 500 }", "`height` must be from 2 to 20"),
        (GATE, "size = { width = nan }", "not finite"),
        (FAIR, "open = { from = 2028-01-02, until = 2027-12-20 }", "never open"),
        (FAIR, "open = { from = 2027-12-21, until = 2027-12-20 }", "never open"),
        (FAIR, "open = { from = 2027-02-30 }", "not valid TOML"),
        (FAIR, "open = { from = '20/12/2027' }", "a date, written as in 2027-12-20"),
        (FAIR, "open = { until = 18:00:00 }", "a date"),
        (FAIR, "open = { until = 2028 }", "a date"),
        (FAIR, "open = { until = 9999-12-31T23:00:00-12:00 }", "no such date"),
        (FAIR, "open = {}", "neither `from` nor `until`"),
        (FAIR, "lock_radius = -1", "must be from 0 to"),
    ] {
        let fault = only_fault(read_rule(start, rule, &[]));
        assert!(
            (&*fault.file, fault.line) == (start.0, 4) && fault.message.contains(words),
            "{rule}: {fault:?}"
        );
    }
}

#[test]
fn sound_rules_are_read_with_no_warning() {
    let sound = |start, rule| {
        let content = with_rule(start, rule);
        assert!(content.warnings.is_empty(), "{}", content.warnings);
        content
    };
    let spell =
        &sound(SPELL, "cast = '2s'\ncooldown = '5m'\ncolour = '#F80'").catalogue.spells["s"];
    assert_eq!([spell.cast, spell.cooldown], [2, 300].map(Duration::from_secs));
    assert_eq!(spell.colour, Some(Colour([0xff, 0x88, 0])));
    sound(ZONE, "bars = { leaving = ['home', 'spell'], entering = 'visit' }");
    sound(GATE, "toll = { law_rune = 1 }");
    sound(FAIR, "open = { from = 2027-12-20 }\nlock_radius = 20");
}

#[test]
fn a_season_has_both_its_days_whole_and_a_time_is_exact() {
    const MIDNIGHT: i64 = 1_829_260_800;
    for (open, hours, text) in [
        ("from = 2027-12-20, until = 2027-12-20", [0, 24], "2027-12-20 to 2027-12-20"),
        ("from = '2027-12-20', until = '2027-12-21'", [0, 48], "2027-12-20 to 2027-12-21"),
        (
            "from = 2027-12-20 18:00:00, until = 2027-12-20T22:00:00+02:00",
            [18, 20],
            "2027-12-20 18:00 to 2027-12-20 20:00",
        ),
    ] {
        let content = with_rule(FAIR, &format!("open = {{ {open} }}"));
        let [start, end] = hours.map(|hours| MIDNIGHT + 3600 * hours);
        let is_open = [start - 1, start, end - 1, end]
            .map(|it| content.catalogue.calendar.seasons["fair"].includes(Moment(it)));
        assert_eq!(is_open, [false, true, true, false], "{open}");
        assert_eq!(
            content.atlas.destinations["fair"].requirements[0].text,
            format!("A date from {text} (UTC)")
        );
    }
}

#[test]
fn a_season_is_told_in_the_players_language() {
    let content = with_rule(FAIR, "open = { from = 2027-12-20 }");
    let german = content.localised(&"de".parse().unwrap());
    let [english, own] =
        [&content.atlas, &german.atlas].map(|it| &it.destinations["fair"].requirements[0].text);
    assert_eq!(own, "Ein Datum ab 2027-12-20 (UTC)");
    assert_eq!(german.language.translate(english), *own);
}

#[test]
fn a_gates_pillars_stand_at_its_own_width() {
    let stands = |rule: &str| {
        let content = with_rule(GATE, rule);
        let ground = content.grounds.of(&default());
        [2.05, 4.45].map(|x| ground.footing(ground.top(Vec2::new(92.0 + x, 40.0)).unwrap()).is_ok())
    };
    assert_eq!([stands(""), stands("size = { width = 8 }")], [[false, true], [true, false]]);
}

#[test]
fn each_trap_is_warned_of_at_its_rule() {
    let others = [
        ("items/relic.toml", "name = 'Relic'\nicon = 'icons/magic.png'"),
        ("monsters/ghost.toml", "name = 'Ghost'\nmodel = 'wraith'\nhealth = 1"),
        (
            "quests/sequel.toml",
            "name = 'R'\ngiver = 'G'\nat = { x = 5, z = 3 }\nrequires = { quests = ['keepers_errand', 'first'] }",
        ),
        (
            "quests/first.toml",
            "name = 'F'\ngiver = 'G'\nat = { x = 7, z = 3 }\nrequires = { quests = ['sequel'] }",
        ),
        (
            "quests/hunt.toml",
            "name = 'H'\ngiver = 'G'\nat = { x = 9, z = 3 }\ndefeat = { ghost = 1 }",
        ),
    ];
    let in_haven = (GATE.0, "name = 'G'\ndestination = 'aurora_ridge'\nat = { x = 20, z = 18 }\n");
    let stair = include_str!("../../assets/destinations/undercroft_stair.toml");
    let exit = read_with(
        "destinations/undercroft_stair.toml",
        format!("open = {{ from = 2027-12-20 }}\n{stair}"),
    );
    assert!(exit.unwrap().warnings.to_string().contains("it is the `exit` of `undercroft`"));
    for (start, rule, words) in [
        (SPELL, "cast = '10m'", "its cast takes 10m"),
        (SPELL, "colour = '#000'", "hardly be seen"),
        (QUEST, "defeat = { ghost = 1 }", "`ghost` never appears"),
        (QUEST, "requires = { quests = ['hunt'] }", "`hunt` cannot be finished"),
        (QUEST, "requires = { quests = ['first'] }", "`first` cannot be finished"),
        (QUEST, "requires = { quests = ['q'] }", "`q` cannot be finished"),
        (ZONE, "bars = {}", "bars nothing"),
        (ZONE, "bars = { leaving = ['station'] }", "the station `haven_tree` can never lead out"),
        (ZONE, "bars = { entering = ['gate'] }", "the gate `aurora_gate` can never lead into"),
        (ZONE, "bars = { entering = ['home'] }", "everyone's home teleport"),
        (GATE, "toll = { relic = 1 }", "nothing gives `relic`"),
        (in_haven, "size = { width = 14 }", "something stands in its opening"),
        (FAIR, "lock_radius = 100", "there is no lock"),
        (FAIR, "lock_radius = 10\nscatter = 50\nopen = { from = 2027-12-20 }", "locks no ground"),
        (FAIR, "open = { from = 2027-12-20 }\nlock_radius = 100", "the `home` of origins.toml"),
        (FAIR, "open = { from = 2027-12-20 }\nlock_radius = 300", "the `respawn` of origins.toml"),
        (
            FAIR,
            "lock_radius = 80\nrequires = { skills = { magic = 50 } }",
            "`haven_grove` lies within its 80 m",
        ),
        (
            TIDEWATCH,
            "open = { until = 2027-12-20 }",
            "home does not lead to the hearth `tidewatch`",
        ),
    ] {
        let warnings =
            read_rule(start, rule, &others).unwrap_or_else(|faults| panic!("{faults}")).warnings;
        let is_it = |it: &Fault| (&*it.file, it.line) == (start.0, 4) && it.message.contains(words);
        assert!(warnings.listed.iter().any(is_it), "{rule}:\n{warnings}");
    }
}

#[test]
fn a_toll_or_a_season_on_the_only_way_out_can_strand_a_player() {
    let warnings = |path: &str, rule: &str| {
        let mut files = built_in();
        for (path, rule) in [("spaces/inn.toml", "bars = { leaving = ['home'] }"), (path, rule)] {
            let text = files.iter().find(|it| it.0 == path).unwrap().1.to_vec();
            files.insert(path, [rule.as_bytes(), b"\n", &text].concat());
        }
        content::read(&files).unwrap().warnings.to_string()
    };
    assert!(!warnings("gates/inn_door.toml", "toll = { law_rune = 1 }").contains("stranded"));
    assert!(warnings("gates/inn_exit.toml", "toll = { law_rune = 1 }").contains("stranded"));
    assert!(
        warnings("destinations/inn_porch.toml", "open = { until = 2028-01-02 }")
            .contains("stranded")
    );
}

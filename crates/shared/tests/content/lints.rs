//! Content that loads, but traps or misleads a player.

use super::*;

const STOP: &str = "name = 'Stop'\nnetwork = 'spirit_tree'\nicon = 'icons/magic.png'\n";
const IN_MEADOW: &str = "arrival = { x = 96, z = 8 }\n";
const ICON: &str = "icon = 'icons/magic.png'\n";

/// Adds these files. The content must load, with a warning on a line of the first that says this.
#[track_caller]
fn assert_warns(added: &[(&str, &[&str])], line: usize, words: &str) {
    let mut files = built_in();
    added.iter().for_each(|(path, parts)| files.insert(path, parts.concat()));
    let warnings = content::read(&files).unwrap_or_else(|faults| panic!("{faults}")).warnings;
    let is_it = |fault: &Fault| {
        (&*fault.file, fault.line) == (added[0].0, line) && fault.message.contains(words)
    };
    assert!(warnings.listed.iter().any(is_it), "no `{words}` on line {line}:\n{warnings}");
}

#[test]
fn points_in_danger_in_a_zone_or_in_the_air() {
    let origins =
        "start = { x = 22, z = 16 }\nhome = { x = 0, z = -700 }\nrespawn = { x = -735, z = 545 }";
    assert_warns(&[("origins.toml", &[origins])], 3, "camp of Timber wolf");
    assert_warns(&[("origins.toml", &[origins])], 2, "inside The Hollow");
    for (point, words) in [
        ("x = -728, z = 544", "camp of Timber wolf"),
        ("x = 0, z = -700", "inside The Hollow"),
        ("x = 96, y = 200, z = 8", "the ground there is at"),
    ] {
        let at = format!("{{ {point} }}");
        assert_warns(&[("destinations/stop.toml", &[STOP, "arrival = ", &at])], 4, words);
        assert_warns(
            &[("stations/stop.toml", &["name = 'S'\nnetwork = 'obelisk'\nat = ", &at])],
            3,
            words,
        );
    }
    let quest = "name = 'Q'\ngiver = 'G'\nat = { x = -735, z = 545 }";
    assert_warns(&[("quests/q.toml", &[quest])], 3, "camp of Timber wolf");
}

#[test]
fn an_arrival_ringed_by_cottages_unless_one_is_left_out() {
    let yard = |sides: &[(i32, i32, i32)]| {
        let cottage = |(x, z, facing): &(_, _, _)| {
            format!("{{ kind = 'cottage', x = {x}, z = {z}, facing = {facing} }},")
        };
        let props: String = sides.iter().map(cottage).collect();
        format!("name = 'Yard'\nat = {{ x = 96, z = 8 }}\nclearing = 20\nprops = [{props}]")
    };
    let sides = [(0, -5, 0), (0, 5, 0), (-5, 0, 90), (5, 0, 90)];
    let stop = ("destinations/stop.toml", &[STOP, IN_MEADOW][..]);
    assert_warns(&[stop, ("places/yard.toml", &[&yard(&sides)])], 4, "no way out on foot");

    // The fourth stands back, so that the way out is round a corner.
    let mut files = built_in();
    files.insert(stop.0, stop.1.concat());
    files.insert("places/yard.toml", yard(&[sides[0], sides[1], sides[2], (9, 0, 90)]));
    assert_eq!(content::read(&files).unwrap().warnings.listed.len(), 0);
}

#[test]
fn requirements_that_no_play_can_meet() {
    let relic =
        ("items/relic.toml", &["name = 'Relic'\n", ICON, "slot = 'back'\ntags = ['holy']"][..]);
    let cape = (
        "items/cape.toml",
        &["name = 'Cape'\n", ICON, "slot = 'back'\ntags = ['red']\nstarting_count = 1"][..],
    );
    let juggling = ("skills/juggling.toml", &["name = 'Juggling'\n", ICON][..]);
    // It gives the very thing that it wants.
    let circle = (
        "quests/circle.toml",
        &[
            "name = 'Q'\ngiver = 'G'\nat = { x = 3, z = 3 }\nwants = { relic = 1 }\ngives = { relic = 1 }",
        ][..],
    );
    for (requires, words) in [
        ("items = { relic = 1 }", "nothing gives `relic`"),
        ("items = { sun_sigil = 2 }", "only 1 of `sun_sigil`"),
        ("equipped = ['holy']", "nothing gives an item with the tag `holy`"),
        ("equipped = ['red', 'warm_clothing']", "no outfit"),
        ("skills = { juggling = 2 }", "nothing trains `juggling`"),
        ("quests = ['circle']", "cannot be finished"),
    ] {
        let stop = ("destinations/stop.toml", &[STOP, IN_MEADOW, "[requires]\n", requires][..]);
        assert_warns(&[stop, relic, cape, juggling, circle], 6, words);
    }
    assert_warns(&[circle, relic], 4, "nothing gives `relic`");
    let spell = (
        "spells/s.toml",
        &["name = 'S'\n", ICON, "destination = 'emberfall'\nlevel = 9\nrunes = { relic = 1 }"][..],
    );
    assert_warns(&[spell, relic], 4, "its destination needs Magic level 40");
    assert_warns(&[spell, relic], 5, "nothing gives `relic`");
}

#[test]
fn hearths_that_lead_elsewhere_or_round_a_lock() {
    for (rest, line, words) in [
        ("arrival = { x = 96, z = 8 }", 3, "m from the hearth"),
        ("arrival = { x = -618, z = -634 }", 3, "round the requirements of `frostpeak`"),
        ("arrival = { x = -618, z = -634 }\ntown = 'tidewatch'", 4, "not in Tidewatch"),
    ] {
        assert_warns(
            &[("hearths/h.toml", &["name = 'H'\nat = { x = -616, z = -636 }\n", rest])],
            line,
            words,
        );
    }
}

#[test]
fn things_that_do_nothing_or_cannot_be_told_apart() {
    let monster = "name = 'M'\nmodel = 'wolf'\nhealth = 1\n";
    let place = "name = 'P'\nat = { x = 300, z = 300 }\n";
    #[rustfmt::skip]
    let cases: [(_, &[_], _, _); 12] = [
        ("destinations/twin.toml", &[&*STOP.replace("Stop", "tidewatch"), IN_MEADOW], 1, "same name"),
        ("items/twin.toml", &["name = 'Law rune'\n", ICON], 1, "same name"),
        ("items/hat.toml", &["name = 'Hat'\n", ICON, "tags = ['tall']"], 3, "only while it is worn"),
        ("zones/z.toml", &["name = 'Z'\nfrom = { x = 1, z = 1 }\nto = { x = 1, z = 9 }"], 3, "no area"),
        ("stations/twin.toml", &["name = 'S'\nnetwork = 'obelisk'\nat = { x = 24, z = 18 }"], 3, "inside `haven_tree`"),
        ("monsters/m.toml", &[monster], 1, "nowhere to be met"),
        ("monsters/m.toml", &[monster, "damage = 30\naggressive = true"], 4, "one blow"),
        ("monsters/m.toml", &[monster, "teleblock = '60h'"], 4, "lasts 3600m"),
        ("monsters/m.toml", &[monster, "drops = [\n{ item = 'law_rune', chance = 0 }]"], 5, "never dropped"),
        ("places/p.toml", &[place, "biome = 'snow'"], 1, "nowhere to be seen"),
        ("places/p.toml", &[place, "earthworks = [{ x = 0, z = 0, to_height = 9 }]"], 3, "does not shape"),
        ("townsfolk/t.toml", &["people = [{ x = -1, z = -15, to = { x = -7, z = -5 } }]"], 1, "passes through"),
    ];
    cases
        .into_iter()
        .for_each(|(path, parts, line, words)| assert_warns(&[(path, parts)], line, words));

    let ferry = ("networks/ferry.toml", &["name = 'F'\nemblem = 'icons/magic.png'"][..]);
    let jetty =
        ("stations/jetty.toml", &["name = 'J'\nnetwork = 'ferry'\nat = { x = 96, z = 8 }"][..]);
    assert_warns(&[jetty, ferry], 2, "leads nowhere");
}

#[test]
fn scatter_with_no_room_a_way_round_a_lock_or_nothing_to_find() {
    let stop = |arrival, more, line, words| {
        assert_warns(&[("destinations/stop.toml", &[STOP, arrival, more])], line, words)
    };
    stop("arrival = { x = -728, z = 544 }\n", "scatter = 5", 5, "mostly land on `arrival`");
    stop(
        "arrival = { x = 680, z = -558 }\n",
        "scatter = 400",
        4,
        "round the requirements of `emberfall`",
    );
    stop(IN_MEADOW, "scatter = 400\ndiscover = true", 6, "hard to discover");
}

#[test]
fn fares_and_teleport_items_that_cannot_be_paid_or_used() {
    let network = "name = 'N'\nemblem = 'icons/magic.png'\n";
    let coin = ("items/coin.toml", &["name = 'Coin'\n", ICON][..]);
    assert_warns(
        &[("networks/n.toml", &[network, "fare = { item = 'coin', base = 1 }"]), coin],
        3,
        "nothing gives `coin`",
    );
    assert_warns(
        &[("networks/n.toml", &[network, "fare = { item = 'air_rune' }"])],
        3,
        "always nothing",
    );

    let orb = |more, line, words| {
        assert_warns(&[("items/orb.toml", &["name = 'Orb'\n", ICON, more])], line, words)
    };
    orb("teleport = { destination = 'tidewatch' }", 3, "nothing gives `orb`");
    orb("teleport = { destination = 'tidewatch', cast = '10m' }", 3, "its cast takes 10m");
    orb("teleport = { destination = 'tidewatch' }\nslot = 'neck'", 4, "does not put it on");
    orb("slot = 'companion'\nmodel = 'crab'", 4, "nothing gives `orb`");
}

#[test]
fn twins_on_a_second_network() {
    let twin = "name = 'Tidewatch'\nnetwork = ['obelisk', 'spirit_tree']\n";
    assert_warns(
        &[("destinations/twin.toml", &[twin, ICON, IN_MEADOW])],
        1,
        "`tidewatch` has the same name",
    );
}

#[test]
fn gates_that_cannot_be_entered_or_do_not_show_where_they_lead() {
    for (destination, at, line, words) in [
        ("tidewatch", "x = 17, z = 23", 3, "same spot as `haven_gate`"),
        ("tidewatch", "x = 8, z = -3.5, facing = 0", 3, "cannot be walked into"),
        ("tidewatch", "x = 0, z = -700", 3, "inside The Hollow"),
        ("anywhere", "x = 0, z = 5", 2, "lands travellers on another"),
        ("haven_grove", "x = 21, z = 12", 2, "leads to where it stands"),
        ("stop", "x = 0, z = 5", 2, "blocked at the far side"),
    ] {
        let gate = format!("name = 'G'\ndestination = '{destination}'\nat = {{ {at} }}");
        let before_the_well: &[&str] = &[STOP, "arrival = { x = 8, z = -3.5, facing = 180 }"];
        assert_warns(
            &[("gates/test.toml", &[&gate]), ("destinations/stop.toml", before_the_well)],
            line,
            words,
        );
    }
    let lost = "name = 'G'\ndestination = 'tidewach'\nat = { x = 0, z = 5 }";
    assert!(only_fault(read_with("gates/test.toml", lost)).message.contains("unknown destination"));
}

#[test]
fn a_gate_may_lead_to_its_own_spot_in_another_world() {
    let mut files = built_in();
    files.insert("gates/test.toml", "name = 'G'\ndestination = 'stop'\nat = { x = 96, z = 4 }");
    files.insert("destinations/stop.toml", [STOP, IN_MEADOW, "world = 'West'"].concat());
    let content = content::read(&files).unwrap();
    assert!(content.warnings.listed.is_empty(), "{}", content.warnings);
    assert_eq!(content.atlas.destinations["stop"].world, Some("west".into()));
}

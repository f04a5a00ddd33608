//! Spaces from files alone: indoors and outdoors.

use bevy::prelude::*;
use farstep_shared::{
    game::world::{Intent, RUN_SPEED, Unfit, find_path},
    teleport::Space,
};

use super::*;

const FILE: &str = "spaces/hut.toml";
/// Its plan's rows are on lines 3 to 7.
const HUT: &str = r##"name = "Hut"
plan = """
  #######
  #..#..#
  #..#.t#
  #.....#
  #######
"""
legend = { "#" = "wall", "." = "floor", "t" = "table" }
"##;
const ARRIVAL: &str = "name = 'Hut'\nnetwork = 'spirit_tree'\nicon = 'icons/magic.png'\narrival = { space = 'hut', x = 3, z = 3 }";

fn read_hut(space: &str, arrival: &str) -> Result<Content, Faults> {
    let mut files = built_in();
    files.insert(FILE, space);
    files.insert("destinations/hut.toml", arrival);
    content::read(&files)
}

#[track_caller]
fn hut(space: &str) -> Content {
    read_hut(space, ARRIVAL).unwrap_or_else(|faults| panic!("{faults}"))
}

#[test]
fn walls_stop_a_walker_and_a_path_leads_round_them() {
    let content = hut(HUT);
    assert!(content.warnings.is_empty(), "{}", content.warnings);
    let ground = content.grounds.of(&Space::new("hut"));
    let (start, goal) = (content.atlas.destinations["hut"].arrival, Vec2::new(9.0, 3.0));
    let walk = |mut intent: Intent| {
        let mut stance = start;
        (0..100).for_each(|_| intent.stride(ground, &mut stance, RUN_SPEED));
        stance.position.xz()
    };
    assert!(walk(Intent::Steer(Vec2::X)).abs_diff_eq(Vec2::new(5.6, 3.0), 0.05));
    assert!(
        walk(Intent::Follow(find_path(ground, start.position, goal).into()))
            .abs_diff_eq(goal, 0.01)
    );
    let footing = |x, z| ground.footing(Vec3::new(x, 0.0, z));
    assert_eq!(
        [footing(7.0, 3.0), footing(11.0, 5.0), footing(20.0, 3.0)].map(Result::unwrap_err),
        [Unfit::InWall, Unfit::InsideCollider, Unfit::OutsideWorld]
    );
}

#[test]
fn a_plan_reads_alike_however_it_was_saved() {
    let clean = hut(HUT).grounds.fingerprint();
    for saved in [
        HUT.replace('\n', "\r\n"),
        HUT.replace("#\n", "# \t \n"),
        HUT.replace("  #", "\t#"),
        HUT.replace("#\n", "#\n\n"),
    ] {
        assert_eq!(hut(&saved).grounds.fingerprint(), clean, "{saved}");
    }
    assert_ne!(hut(&HUT.replace("#..#..#", "#.....#")).grounds.fingerprint(), clean);
}

#[test]
fn a_faulty_space_gets_one_error_on_its_line() {
    let (wide, long) = (format!("#{}#", ".".repeat(1_000_000)), "#.....#\n".repeat(100_000));
    for (from, to, line, words) in [
        ("#..#.t#", "#..#t#", 5, "this row has 6 characters, and the first has 7"),
        ("#.....#", "#......", 6, "open at its edge"),
        ("#..#.t#", "#..#?t#", 5, "the legend lacks `?`"),
        ("#.....#", &wide, 3, "at most 128 rows of 128 characters"),
        ("#.....#", &long, 3, "at most 128 rows of 128 characters"),
        ("\"table\"", "\"tabel\"", 9, "`tabel`"),
        ("\"t\" =", "\"t\" = \"rug\", \"tt\" =", 9, "one character"),
        ("name =", "seed = 1\nname =", 1, "either outdoors or indoors"),
        ("name =", "copies = 'party'\nname =", 1, "`exit` is missing"),
        ("name =", "copies = 'party'\nexit = 'hut'\nname =", 2, "has copies"),
        ("name =", "bars = { leaving = ['hoem'] }\nname =", 1, "`leaving` takes no route `hoem`"),
    ] {
        let fault = only_fault(read_hut(&HUT.replace(from, to), ARRIVAL));
        assert!(
            (&*fault.file, fault.line) == (FILE, line) && fault.message.contains(words),
            "{words}: {fault:?}"
        );
    }
}

#[test]
fn an_exit_into_a_copy_is_refused_under_a_former_id_too() {
    let space = format!("copies = 'party'\nexit = 'shed'\n{HUT}");
    let fault = only_fault(read_hut(&space, &format!("formerly = 'shed'\n{ARRIVAL}")));
    assert!(fault.line == 2 && fault.message.contains("has copies"), "{fault:?}");
}

#[test]
fn a_point_must_be_on_the_floor_of_a_space_that_exists() {
    for (from, to, words) in [
        ("'hut'", "'hutt'", "unknown space `hutt`"),
        ("x = 3", "x = 7", "inside a wall"),
        ("x = 3", "x = -3", "outside the world"),
    ] {
        let fault = only_fault(read_hut(HUT, &ARRIVAL.replace(from, to)));
        assert!(
            fault.file == "destinations/hut.toml" && fault.message.contains(words),
            "{fault:?}"
        );
    }
}

#[test]
fn a_space_with_no_way_out_or_in_and_a_sealed_room_are_warned_of() {
    for (from, to, words) in [
        (
            "name =",
            "bars = { leaving = ['home'] }\nname =",
            "one who arrives at `hut` has no way out",
        ),
        ("name =", "bars = { entering = ['station'] }\nname =", "nothing leads into this space"),
        ("#.....#", "#..#..#", "nothing leads to the room at x = 9, z = 3"),
    ] {
        let warnings = hut(&HUT.replace(from, to)).warnings;
        assert!(
            matches!(&warnings.listed[..], [only] if only.message.contains(words)),
            "{warnings}"
        );
    }
}

#[test]
fn a_fare_on_the_only_way_out_can_strand_a_player() {
    for (network, has_fare) in [("spirit_tree", false), ("waystone", true)] {
        let mut files = built_in();
        files.insert(FILE, format!("bars = {{ leaving = ['home'] }}\n{HUT}"));
        files.insert("destinations/hut.toml", ARRIVAL);
        let at = "at = { space = 'hut', x = 3, z = 7 }";
        files.insert("stations/hut.toml", format!("name = 'Stone'\nnetwork = '{network}'\n{at}"));
        let warnings = content::read(&files).unwrap_or_else(|faults| panic!("{faults}")).warnings;
        assert_eq!(warnings.to_string().contains("stranded"), has_fare, "{warnings}");
    }
}

#[test]
fn an_outdoor_space_is_an_island_of_its_own_size_with_its_own_places() {
    let mut files = built_in();
    files.insert(FILE, "name = 'Islet'\nseed = 7\nsize = 256");
    files.insert("destinations/hut.toml", ARRIVAL);
    files.insert("places/green.toml", "name = 'Green'\nat = { space = 'hut', x = 0, z = 0 }\nclearing = 20\nearthworks = [{ x = 0, z = 0, radius = 20, blend = 30, height = 6 }]");
    let content = content::read(&files).unwrap_or_else(|faults| panic!("{faults}"));
    assert!(content.warnings.is_empty(), "{}", content.warnings);
    let ground = content.grounds.of(&Space::new("hut"));
    let footing = |x: f32| ground.footing(Vec3::X * x).map(|feet| feet.y.round());
    assert_eq!([footing(0.0), footing(200.0)], [Ok(6.0), Err(Unfit::OutsideWorld)]);
    assert_eq!(ground.footing(Vec3::new(115.0, 0.0, 115.0)), Err(Unfit::UnderWater));
    let islands = [&content, &content::read(&built_in()).unwrap()]
        .map(|it| it.grounds.island().land.fingerprint);
    assert_eq!(islands[0], islands[1]);
}

#[test]
fn a_model_that_is_named_like_a_built_in_prop_takes_its_place() {
    let mut files = built_in();
    files.insert("models/table.glb", glb::Glb::arch().bytes());
    let content = content::read(&files).unwrap_or_else(|faults| panic!("{faults}"));
    assert_eq!(content.grounds.of(&Space::new("inn")).land.landscape().models.len(), 1);
}

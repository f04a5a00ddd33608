//! Reads an indoor space's `plan` and `legend`.

use std::collections::BTreeMap;

use bevy::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::{
    fields::{Table, Value},
    models::Models,
};
use crate::{
    game::world::{FloorPlan, PlacedProp, Tile},
    teleport::Facing,
};

/// What a character of the plan stands for. A prop is placed as if its tile's middle were the origin.
type Legend = BTreeMap<char, (Tile, Option<PlacedProp>)>;

pub(super) fn read(
    space: &Table,
    plan: Value,
    models: &mut Models,
) -> (FloorPlan, Vec<PlacedProp>) {
    let interior = space.optional("interior").and_then(Value::choice).unwrap_or_default();
    let legend = read_legend(space, models);
    let rows = rows_of(plan).unwrap_or_default();
    let (mut tiles, mut props, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for (z, (line, row)) in rows.iter().enumerate() {
        let mut is_open = false;
        let tile = |(x, &character): (usize, &char)| {
            let Some((tile, prop)) = legend.get(&character) else {
                if !unknown.contains(&character) {
                    unknown.push(character);
                    let help = || {
                        Some(format!("add it, as in \"{}\" = \"floor\"", character.escape_debug()))
                    };
                    line.fault_with(
                        format!("the legend lacks `{}`", character.escape_debug()),
                        help,
                    );
                }
                return Tile::Wall;
            };
            is_open |=
                !tile.is_wall() && (z == 0 || z == rows.len() - 1 || x == 0 || x == row.len() - 1);
            let middle = FloorPlan::area_of(IVec2::new(x as i32, z as i32)).center();
            props.extend(prop.clone().map(|it| PlacedProp { point: middle + it.point, ..it }));
            *tile
        };
        tiles.push(row.iter().enumerate().map(tile).collect::<Vec<_>>());
        if is_open {
            let help = || Some("the first and the last row and column are all wall".into());
            line.fault_with("the plan is open at its edge", help);
        }
    }
    if !rows.is_empty() && unknown.is_empty() && !tiles.iter().flatten().any(|it| it.is_floor()) {
        plan.fault("the plan has no floor");
    }
    (FloorPlan::new(interior, &tiles), props)
}

/// Each row with its line of the file. Blank lines and the spaces around a row count for nothing.
fn rows_of(plan: Value<'_>) -> Option<Vec<(Value<'_>, Vec<char>)>> {
    const LARGEST: usize = FloorPlan::LARGEST;
    let lines = plan.string()?.lines().map(str::trim).enumerate().filter(|(_, it)| !it.is_empty());
    let row =
        |(index, text): (usize, &str)| (plan.line(index), text.nfc().take(LARGEST + 1).collect());
    let rows: Vec<(Value, Vec<char>)> = lines.take(LARGEST + 1).map(row).collect();
    let Some(width) = rows.first().map(|(_, row)| row.len()) else {
        plan.fault("the plan is empty");
        return None;
    };
    if rows.len() > LARGEST || rows.iter().any(|(_, row)| row.len() > LARGEST) {
        plan.line(0).fault(format!("a plan has at most {LARGEST} rows of {LARGEST} characters"));
        return None;
    }
    if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() != width) {
        let message = format!("this row has {} characters, and the first has {width}", row.len());
        line.fault_with(message, || Some("a plan is a rectangle; fill it out with wall".into()));
        return None;
    }
    Some(rows)
}

fn read_legend(space: &Table, models: &mut Models) -> Legend {
    space.required("legend");
    let entry = |(key, meaning): (Value, Value)| {
        let characters: Vec<_> = key.string()?.nfc().collect();
        match characters[..] {
            [character] if !character.is_whitespace() => {
                Some((character, read_meaning(meaning, models)))
            }
            _ => {
                key.fault("a key of the legend is one character, and no space");
                None
            }
        }
    };
    space.pairs("legend").into_iter().filter_map(entry).collect()
}

/// A tile, a prop on a floor, or a table with a prop's `kind` and whatever else differs.
fn read_meaning(meaning: Value, models: &mut Models) -> (Tile, Option<PlacedProp>) {
    let mut prop = |kind: Value| {
        let kind = models.kind(kind)?;
        Some(PlacedProp { kind, point: Vec2::ZERO, height: None, facing: Facing(0.0), scale: 1.0 })
    };
    let Some(table) = Some(meaning).filter(|it| it.is_table()).and_then(Value::table) else {
        return match meaning.string().map(|_| meaning.variant()) {
            Some(None) => (Tile::Floor, prop(meaning)),
            tile => (tile.flatten().unwrap_or(Tile::Wall), None),
        };
    };
    let point = Vec2::from(["x", "z"].map(|key| table.number_or(key, -2.0..=2.0, 0.0)));
    let (facing, scale) = (table.facing(), table.number_or("scale", 0.2..=5.0, 1.0));
    let prop =
        table.required("kind").and_then(prop).map(|it| PlacedProp { point, facing, scale, ..it });
    (table.optional("on").and_then(Value::choice).unwrap_or_default(), prop)
}

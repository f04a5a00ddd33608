//! Whether a point has a way out on foot.

use std::{collections::BinaryHeap, f32::consts::TAU};

use bevy::{platform::collections::HashSet, prelude::*};

use super::{ground::Ground, path::walk_line};

/// Whoever can walk this far from a point is not shut in, in metres.
const OPEN_COUNTRY: f32 = 64.0;

/// A small land has less room to walk, and indoors a step away is enough.
fn way_out(ground: &Ground) -> f32 {
    match ground.land.floor_plan() {
        Some(_) => 1.0,
        None => OPEN_COUNTRY.min(ground.land.landscape().area().width() / 8.0),
    }
}

pub fn is_enclosed(ground: &Ground, from: Vec3) -> bool {
    let bearing = |turn: u8| Vec2::from_angle(f32::from(turn) * TAU / 8.0) * way_out(ground);
    let is_clear = |turn| walk_line(ground, from, from.xz() + bearing(turn)).is_some();
    !((0..8).any(is_clear) || floods_out(ground, from))
}

/// Spreads over a half-metre grid, which finds any gap that a body fits through with a little to
/// spare. It tries the farthest point first, so open ground takes few visits.
fn floods_out(ground: &Ground, from: Vec3) -> bool {
    const GRID: f32 = 0.5;
    let mut feet = vec![from];
    let mut open = BinaryHeap::from([(0, [0, 0], 0)]);
    let mut seen = HashSet::from([(IVec2::ZERO, ground.storey(from))]);
    while let Some((_, point, index)) = open.pop() {
        for offset in (0..9).map(|n| IVec2::new(n / 3 - 1, n % 3 - 1)) {
            let next = IVec2::from(point) + offset;
            let spot = from.xz() + next.as_vec2() * GRID;
            if !seen.contains(&(next, ground.storey(Vec3::new(spot.x, feet[index].y, spot.y))))
                && let Some(step) = walk_line(ground, feet[index], spot)
                && seen.insert((next, ground.storey(step)))
            {
                if step.xz().distance(from.xz()) >= way_out(ground) {
                    return true;
                }
                open.push((next.length_squared(), next.to_array(), feet.len()));
                feet.push(step);
            }
        }
    }
    false
}

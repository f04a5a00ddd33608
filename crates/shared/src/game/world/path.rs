//! Finds a way round props, water and cliffs. Clients run it, so it costs the server nothing.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{platform::collections::HashSet, prelude::*};

use super::ground::Ground;

pub const MOST_WAYPOINTS: usize = 128;

/// The search gives up after this many grid points, and settles for the nearest that it reached.
const MOST_VISITS: usize = 6000;
/// Overrating the distance left keeps the search narrow, for a path that is a little longer.
const GREED: f32 = 1.6;
/// The farthest that one straight leg is tried, in grid points.
const LONGEST_LEG: usize = 40;
/// No longer than a stride, so that what passes here can be walked.
const PROBE: f32 = 0.3;
/// Between grid points by a model, whose doors may be narrow, in metres. Elsewhere every other point is used.
const GRID: f32 = 0.5;
/// A height that is this near a floor's means that floor, in metres.
const SAME_FLOOR: f32 = 0.6;

/// Waypoints that lead to the goal, or as near to it as can be found.
pub fn find_path(ground: &Ground, from: Vec3, goal: Vec2) -> Vec<Vec2> {
    straighten(ground, &search(ground, from, goal, None))
}

/// As [`find_path`], but where a model has one floor over another, it leads to the one that the goal is on.
pub fn find_path_to(ground: &Ground, from: Vec3, goal: Vec3) -> Vec<Vec2> {
    let floor = ground.is_by_a_model(goal.xz()).then(|| ground.footing(goal).ok()).flatten();
    let height = floor.map(|feet| feet.y).filter(|height| (height - goal.y).abs() < SAME_FLOOR);
    straighten(ground, &search(ground, from, goal.xz(), height))
}

fn straighten(ground: &Ground, trail: &[Vec3]) -> Vec<Vec2> {
    let mut waypoints = Vec::new();
    let mut at = 0;
    while at + 1 < trail.len() && waypoints.len() < MOST_WAYPOINTS {
        let mut leg = LONGEST_LEG.min(trail.len() - 1 - at);
        while leg > 1 && !leads_to(ground, trail[at], trail[at + leg]) {
            leg = leg * 2 / 3;
        }
        at += leg;
        waypoints.push(trail[at].xz());
    }
    waypoints
}

/// A* over a grid that has `from` as its origin.
fn search(ground: &Ground, from: Vec3, goal: Vec2, height: Option<f32>) -> Vec<Vec3> {
    struct Visit {
        feet: Vec3,
        cost: f32,
        previous: Option<usize>,
    }
    let climb = |feet: Vec3| height.map_or(0.0, |height| (height - feet.y).abs());
    let left = |visit: &Visit| visit.feet.xz().distance(goal) + climb(visit.feet);
    let finish = |feet| walk_line(ground, feet, goal).filter(|&end| climb(end) < SAME_FLOOR);
    // The grid may miss a door that lies straight ahead.
    if !ground.land.landscape().models.is_empty()
        && from.xz().distance(goal) <= LONGEST_LEG as f32
        && let Some(end) = finish(from)
    {
        return vec![from, end];
    }
    let mut visits = vec![Visit { feet: from, cost: 0.0, previous: None }];
    let mut seen = HashSet::from([(IVec2::ZERO, ground.storey(from))]);
    let mut open = BinaryHeap::from([Reverse((0, [0, 0], 0))]);
    let mut best = 0;

    while let Some(Reverse((_, point, index))) = open.pop().filter(|_| visits.len() < MOST_VISITS) {
        let Visit { feet, cost, .. } = visits[index];
        if left(&visits[index]) < left(&visits[best]) {
            best = index;
        }
        if left(&visits[index]) < 1.5
            && let Some(feet) = finish(feet)
        {
            visits.push(Visit { feet, cost, previous: Some(index) });
            best = visits.len() - 1;
            break;
        }
        let (point, spacing) =
            (IVec2::from(point), if ground.is_by_a_model(feet.xz()) { 1 } else { 2 });
        for offset in (0..9).map(|n| IVec2::new(n / 3 - 1, n % 3 - 1)) {
            let next = (point / spacing + offset) * spacing;
            let spot = from.xz() + next.as_vec2() * GRID;
            if !seen.contains(&(next, ground.storey(Vec3::new(spot.x, feet.y, spot.y))))
                && let Some(feet) = walk_line(ground, feet, spot)
                && seen.insert((next, ground.storey(feet)))
            {
                let cost = cost + (next - point).as_vec2().length() * GRID;
                let visit = Visit { feet, cost, previous: Some(index) };
                let centimetres = (100.0 * (visit.cost + GREED * left(&visit))) as u32;
                open.push(Reverse((centimetres, next.to_array(), visits.len())));
                visits.push(visit);
            }
        }
    }

    let back = std::iter::successors(Some(best), |&index| visits[index].previous);
    let mut trail: Vec<_> = back.map(|index| visits[index].feet).collect();
    trail.reverse();
    trail
}

/// Whether a straight walk ends at `to`, and not on a floor above or below it.
fn leads_to(ground: &Ground, from: Vec3, to: Vec3) -> bool {
    walk_line(ground, from, to.xz()).is_some_and(|feet| (feet.y - to.y).abs() < 0.1)
}

/// Where a straight walk ends, if nothing is in its way.
pub fn walk_line(ground: &Ground, from: Vec3, to: Vec2) -> Option<Vec3> {
    probes(from.xz(), to).try_fold(from, |feet, probe| ground.step_to(feet, probe))
}

/// Where a straight walk ends, be that short of `to`.
pub fn walk_towards(ground: &Ground, from: Vec3, to: Vec2) -> Vec3 {
    let walk =
        probes(from.xz(), to).try_fold(from, |feet, it| ground.step_to(feet, it).ok_or(feet));
    walk.unwrap_or_else(|stopped| stopped)
}

fn probes(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let steps = (from.distance(to) / PROBE).ceil().max(1.0);
    (1..=steps as u32).map(move |step| from.lerp(to, step as f32 / steps))
}

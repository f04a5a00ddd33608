//! Finds a way round props, water and cliffs. Clients run it, so it costs the server nothing.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{platform::collections::HashMap, prelude::*};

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

/// Waypoints that lead to the goal, or as near to it as can be found.
pub fn find_path(ground: &Ground, from: Vec3, goal: Vec2) -> Vec<Vec2> {
    let trail = search(ground, from, goal);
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

/// A* over a one-metre grid that has `from` as its origin.
fn search(ground: &Ground, from: Vec3, goal: Vec2) -> Vec<Vec3> {
    struct Visit {
        feet: Vec3,
        cost: f32,
        previous: Option<usize>,
    }
    let left = |visit: &Visit| visit.feet.xz().distance(goal);
    let mut visits = vec![Visit { feet: from, cost: 0.0, previous: None }];
    let mut seen = HashMap::from([(IVec2::ZERO, 0)]);
    let mut open = BinaryHeap::from([Reverse((0, [0, 0]))]);
    let mut best = 0;

    while let Some(Reverse((_, point))) = open.pop().filter(|_| visits.len() < MOST_VISITS) {
        let point = IVec2::from(point);
        let index = seen[&point];
        let Visit { feet, cost, .. } = visits[index];
        if left(&visits[index]) < left(&visits[best]) {
            best = index;
        }
        if left(&visits[index]) < 1.5
            && let Some(feet) = walk_line(ground, feet, goal)
        {
            visits.push(Visit { feet, cost, previous: Some(index) });
            best = visits.len() - 1;
            break;
        }
        for offset in (0..9).map(|n| IVec2::new(n / 3 - 1, n % 3 - 1)) {
            let next = point + offset;
            if !seen.contains_key(&next)
                && let Some(feet) = walk_line(ground, feet, from.xz() + next.as_vec2())
            {
                let visit =
                    Visit { feet, cost: cost + offset.as_vec2().length(), previous: Some(index) };
                let centimetres = (100.0 * (visit.cost + GREED * left(&visit))) as u32;
                open.push(Reverse((centimetres, next.to_array())));
                seen.insert(next, visits.len());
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

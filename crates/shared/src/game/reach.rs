//! Of several things in reach, the nearest is meant.

use bevy::prelude::*;

/// The nearest of these things that is within `reach` metres of `here`. Of equals, the first.
pub fn nearest_in_reach<T>(
    here: Vec3,
    reach: f32,
    things: impl IntoIterator<Item = T>,
    position: impl Fn(&T) -> Vec3,
) -> Option<T> {
    let measured = things.into_iter().map(|thing| (position(&thing).distance(here), thing));
    let in_reach = measured.filter(|&(distance, _)| distance <= reach);
    in_reach.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, thing)| thing)
}

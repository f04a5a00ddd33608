use bevy::{platform::collections::HashMap, prelude::*};

/// How far anyone can see, in metres.
pub(super) const SIGHT: f32 = 90.0;
/// What is shown already counts as this much nearer, so that nothing flickers at the edge.
const INCUMBENCY: f32 = 0.85;
/// The farthest that anything stays shown.
const SQUARE: f32 = (SIGHT + 1.0) / INCUMBENCY;

/// Entities in squares as wide as anyone can see.
#[derive(Default)]
pub(super) struct Grid(HashMap<IVec2, Vec<(Entity, Vec2)>>);

impl Grid {
    fn square(point: Vec2) -> IVec2 {
        (point / SQUARE).floor().as_ivec2()
    }

    pub fn insert(&mut self, entity: Entity, point: Vec2) {
        self.0.entry(Self::square(point)).or_default().push((entity, point));
    }

    /// Adds the nearest to `into`. Returns how near a newcomer would have to be to join them.
    pub fn nearest(
        &self,
        anchor: Vec2,
        most: usize,
        incumbents: &[Entity],
        into: &mut Vec<Entity>,
    ) -> f32 {
        let squares = (0..9).map(|n| Self::square(anchor) + IVec2::new(n / 3 - 1, n % 3 - 1));
        let mut near: Vec<_> = squares
            .filter_map(|square| self.0.get(&square))
            .flatten()
            .map(|&(entity, point)| (point.distance(anchor), entity))
            .filter(|&(distance, _)| distance <= SQUARE)
            .map(|(distance, entity)| match incumbents.binary_search(&entity) {
                // The last metre of advantage settles a crowd that stands on one spot.
                Ok(_) => (distance * INCUMBENCY - 1.0, entity),
                Err(_) => (distance, entity),
            })
            .filter(|&(distance, _)| distance <= SIGHT)
            .collect();
        let mut reach = SIGHT;
        if near.len() > most {
            reach = near
                .select_nth_unstable_by(most, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
                .1
                .0;
        }
        into.extend(near.into_iter().take(most).map(|(_, entity)| entity));
        reach
    }
}

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*};

/// How far anyone can see, in metres.
pub(super) const SIGHT: f32 = 90.0;
/// What is shown already counts as this much nearer, so that nothing flickers at the edge.
const INCUMBENCY: f32 = 0.85;
/// The farthest that anything stays shown.
const SQUARE: f32 = SIGHT / INCUMBENCY;

/// Entities in squares as wide as anyone can see.
#[derive(Default)]
pub(super) struct Grid {
    squares: HashMap<IVec2, Vec<(Entity, Vec2)>>,
    /// Room to work in. A distance is kept as its bits, which sort as it does and faster.
    near: Vec<(u32, Entity)>,
}

impl Grid {
    fn square(point: Vec2) -> IVec2 {
        (point / SQUARE).floor().as_ivec2()
    }

    pub fn insert(&mut self, entity: Entity, point: Vec2) {
        self.squares.entry(Self::square(point)).or_default().push((entity, point));
    }

    /// Adds the nearest to `into`. Returns how near a newcomer would have to be to join them.
    pub fn nearest(
        &mut self,
        anchor: Vec2,
        most: usize,
        incumbents: &EntityHashSet,
        into: &mut Vec<Entity>,
    ) -> f32 {
        let Self { squares, near } = self;
        near.clear();
        for offset in (0..9).map(|n| IVec2::new(n / 3 - 1, n % 3 - 1)) {
            for &(entity, point) in
                squares.get(&(Self::square(anchor) + offset)).into_iter().flatten()
            {
                let distance = point.distance(anchor);
                // The last metre of advantage settles a crowd that stands on one spot.
                let distance = if incumbents.contains(&entity) {
                    distance * INCUMBENCY
                } else {
                    distance + 1.0
                };
                if distance <= SIGHT {
                    near.push((distance.to_bits(), entity));
                }
            }
        }
        let mut reach = SIGHT;
        if near.len() > most {
            reach = f32::from_bits(
                near.select_nth_unstable_by_key(most, |&(distance, _)| distance).1.0,
            );
        }
        into.extend(near.iter().take(most).map(|&(_, entity)| entity));
        reach
    }
}

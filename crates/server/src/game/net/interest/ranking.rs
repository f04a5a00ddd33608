//! Picks the nearest of a kind to a point, in favour of those that are shown already.

use std::ops::Range;

use bevy::{platform::collections::HashMap, prelude::*};

use crate::game::play::nearby::{Kind, Nearby, Scope};

/// How far anyone can see, in metres.
pub const SIGHT: f32 = 90.0;
/// What is shown already counts as this much nearer, so that nothing flickers at the edge.
pub const INCUMBENCY: f32 = 0.85;
/// A newcomer counts as this many metres farther, which settles a crowd that stands on one spot.
const HANDICAP: f32 = 1.0;

/// How many of a kind are shown around one point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Quota(pub Kind, pub usize);

/// It serves one snapshot, since it remembers where things stood.
pub struct Ranker<'a> {
    nearby: &'a Nearby,
    /// The nearest within so many metres of a point. A crowd that goes to one place asks about one point.
    shortlists: HashMap<(Quota, Scope, [u32; 2], u32), Range<usize>>,
    listed: Vec<(Distance, Entity)>,
    ranking: Ranking,
    search: Ranking,
}

impl<'a> Ranker<'a> {
    pub fn new(nearby: &'a Nearby) -> Self {
        Self {
            nearby,
            shortlists: default(),
            listed: default(),
            ranking: default(),
            search: default(),
        }
    }

    /// `incumbents` are those of the kind in this space that are shown already, with where they stand.
    pub fn rank(
        &mut self,
        quota @ Quota(kind, most): Quota,
        (scope, point): (Scope, Vec2),
        incumbents: impl Iterator<Item = (Entity, Vec2)>,
        is_incumbent: impl Fn(Entity) -> bool,
    ) -> &Ranking {
        let staying = incumbents.map(|(it, at)| (at.distance(point) * INCUMBENCY, it));
        self.ranking.restart();
        self.ranking.admit(staying, most);

        // So one who stands in a throng searches only the ground at their feet, if that.
        let room = self.ranking.bar - HANDICAP;
        if room > 0.0 {
            let radius = room.ceil();
            let key = (quota, scope, point.to_array().map(f32::to_bits), radius as u32);
            let shortlist = self.shortlists.entry(key).or_insert_with(|| {
                let near = self.nearby.within_scope(kind, scope, point, radius);
                self.search.restart();
                self.search.admit(near.map(|(it, at)| (at.xz().distance(point), it)), most);
                let start = self.listed.len();
                self.listed.extend(&self.search.places);
                start..self.listed.len()
            });
            let newcomers = self.listed[shortlist.clone()].iter().filter(|it| !is_incumbent(it.1));
            self.ranking.admit(newcomers.map(|&(far, it)| (far.metres() + HANDICAP, it)), most);
        }
        &self.ranking
    }
}

#[derive(Default)]
pub struct Ranking {
    places: Vec<(Distance, Entity)>,
    /// Nothing this far away can get in.
    pub bar: f32,
}

impl Ranking {
    /// In no order.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.places.iter().map(|&(_, entity)| entity)
    }

    fn restart(&mut self) {
        self.places.clear();
        self.bar = SIGHT;
    }

    fn admit(&mut self, candidates: impl Iterator<Item = (f32, Entity)>, most: usize) {
        let before = self.places.len();
        candidates
            .filter(|&(metres, _)| metres < self.bar)
            .for_each(|(metres, entity)| self.places.push((Distance(metres.to_bits()), entity)));
        if self.places.len() > before && self.places.len() >= most {
            let (_, &mut (last, _), _) =
                self.places.select_nth_unstable_by_key(most - 1, |it| it.0);
            self.places.truncate(most);
            self.bar = last.metres();
        }
    }
}

/// Kept as its bits, which sort as it does and faster.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance(u32);

impl Distance {
    fn metres(self) -> f32 {
        f32::from_bits(self.0)
    }
}

#[cfg(test)]
mod tests {
    use farstep_shared::teleport::Space;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..default() })]

        #[test]
        fn the_shortcuts_choose_as_ranking_everyone_would(
            // From one spot to beyond sight, on a grid so that there are ties.
            pitch in prop::sample::select(vec![0.0, 0.1, 0.5, 3.0, 15.0]),
            crowd in prop::collection::vec((-9..=9, -9..=9, any::<u8>()), 0..60),
            most in 1..12_usize,
        ) {
            let mut nearby = Nearby::default();
            let crowd: Vec<_> = crowd.into_iter().zip(0..).map(|((x, z, shown_to), index)| {
                let (it, at) = (Entity::from_raw_u32(index).unwrap(), ivec2(x, z).as_vec2() * pitch);
                nearby.insert(it, Kind::Player, &Space::MAIN, vec3(at.x, 0.0, at.y));
                (it, at, shown_to)
            }).collect();

            // Several clients ask about each point, and are shown different things.
            let mut ranker = Ranker::new(&nearby);
            for client in 0..8 {
                let point = Vec2::X * (client % 2) as f32 * 2.0;
                let is_shown = |it: Entity| crowd[it.index_u32() as usize].2 >> client & 1 == 1;
                let score = |it: Entity| {
                    let metres = crowd[it.index_u32() as usize].1.distance(point);
                    if is_shown(it) { metres * INCUMBENCY } else { metres + HANDICAP }
                };
                let sorted = |mut scores: Vec<f32>| {
                    scores.sort_by(f32::total_cmp);
                    scores
                };
                let mut best = sorted(crowd.iter().map(|it| score(it.0)).filter(|&it| it < SIGHT).collect());
                best.truncate(most);

                let shown: Vec<_> = crowd.iter().filter(|it| is_shown(it.0)).map(|it| (it.0, it.1)).collect();
                let ranking = ranker.rank(Quota(Kind::Player, most), (nearby.scope(&Space::MAIN), point), shown.into_iter(), is_shown);
                prop_assert_eq!(ranking.bar, best.get(most - 1).copied().unwrap_or(SIGHT));
                prop_assert_eq!(sorted(ranking.entities().map(score).collect()), best);
            }
        }
    }
}

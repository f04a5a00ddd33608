//! Picks a client's neighbours around some points.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{game::character::Identity, teleport::Space};
use fixedbitset::FixedBitSet;

use super::{
    ranking::{Quota, Ranker, SIGHT},
    shown::Shown,
};
use crate::game::play::{
    monsters::Audience,
    nearby::{Kind, Nearby, Spot},
};

/// Counted apart, so that neither a crowd nor a field of loot can hide the monster that is attacking.
const QUOTAS: [Quota; Kind::COUNT] = [
    Quota(Kind::Player, 32),
    Quota(Kind::Monster, 24),
    Quota(Kind::Loot, 24),
    Quota(Kind::Gate, 16),
];
/// The nearest so many standing gates are shown besides, however many opened ones are nearer.
const STANDING_GATES: usize = 16;
/// Longer than from one turn to the next.
const ATTENTION_SPAN: Duration = Duration::from_secs(1);

pub(in crate::game::net) type Bodies<'w, 's> =
    Query<'w, 's, (&'static Transform, &'static Identity, &'static Space)>;

/// A set that is quicker than hashing. It takes an entity that has gone for any that now has its index.
#[derive(Default)]
struct Roll(FixedBitSet);

impl Roll {
    /// Whether it is new.
    fn insert(&mut self, entity: Entity) -> bool {
        let index = entity.index_u32() as usize;
        self.0.grow(index + 1);
        !self.0.put(index)
    }

    fn contains(&self, entity: Entity) -> bool {
        self.0.contains(entity.index_u32() as usize)
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

/// It serves one snapshot.
pub(super) struct Chooser<'a> {
    nearby: &'a Nearby,
    bodies: Bodies<'a, 'a>,
    now: Duration,
    /// What has been spawned, despawned or teleported since the last snapshot.
    discontinuous: Roll,
    /// Where those are now, and whether each is a player.
    appeared: Vec<(&'a Space, Vec2, bool)>,
    ranker: Ranker<'a>,
    held: [Vec<(Entity, Spot)>; Kind::COUNT],
    incumbents: Roll,
    chosen: Roll,
    standing: Vec<(Entity, Vec3)>,
}

impl<'a> Chooser<'a> {
    pub fn new(
        nearby: &'a Nearby,
        bodies: Bodies<'a, 'a>,
        now: Duration,
        discontinuous: Vec<Entity>,
    ) -> Self {
        let appeared = bodies.iter_many_inner(&discontinuous).map(|(at, identity, space)| {
            (space, at.translation.xz(), Kind::from(identity) == Kind::Player)
        });
        let (appeared, ranker) = (appeared.collect(), Ranker::new(nearby));
        let (held, incumbents, chosen, standing) = default();
        let discontinuous = Roll(discontinuous.iter().map(|it| it.index_u32() as usize).collect());
        Self {
            nearby,
            bodies,
            now,
            discontinuous,
            appeared,
            ranker,
            held,
            incumbents,
            chosen,
            standing,
        }
    }

    /// Whether something has come or gone that cannot wait for the client's turn.
    pub fn has_news_for(&self, shown: &Shown) -> bool {
        let is_near = |&(space, point, is_player): &(&Space, Vec2, bool)| {
            let reach = if is_player { shown.reach } else { SIGHT };
            let mut anchors = shown.origin.iter().chain(&shown.anchors);
            anchors.any(|anchor| anchor.reaches(space, point, reach))
        };
        self.appeared.iter().any(is_near)
            || (!self.discontinuous.0.is_empty()
                && shown.kept.iter().any(|&it| self.discontinuous.contains(it)))
    }

    /// Around the client's anchors.
    pub fn choose(&mut self, shown: &mut Shown, audiences: &mut Query<&mut Audience>) {
        let Self { nearby, bodies, ranker, held, incumbents, chosen, standing, .. } = self;
        incumbents.clear();
        held.iter_mut().for_each(Vec::clear);
        shown.left.extend(shown.kept.extract_if(.., |&mut entity| {
            let Some(spot) = nearby.spot_of(entity) else { return true };
            incumbents.insert(entity);
            held[spot.kind as usize].push((entity, spot));
            false
        }));

        chosen.clear();
        let mut choose = |entity| {
            if chosen.insert(entity) && !incumbents.contains(entity) {
                shown.entered.push(entity);
            }
        };
        shown.viewer.into_iter().for_each(&mut choose);
        shown.reach = 0.0;
        let is_standing = |&(gate, _): &(Entity, Vec3)| {
            matches!(bodies.get(gate), Ok((_, Identity::Gate(_, None), _)))
        };
        for anchor in &shown.anchors {
            let (scope, anchor) = (nearby.scope(&anchor.space), anchor.position.xz());
            for quota @ Quota(kind, _) in QUOTAS {
                let held = held[kind as usize].iter().filter(|it| it.1.is_in(scope));
                let held = held.map(|it| (it.0, it.1.point));
                let ranking =
                    ranker.rank(quota, (scope, anchor), held, |it| incumbents.contains(it));
                ranking.entities().for_each(&mut choose);
                match kind {
                    Kind::Player => shown.reach = ranking.bar.max(shown.reach),
                    Kind::Monster => {
                        let mut watched = audiences.iter_many_mut(ranking.entities());
                        while let Some(mut audience) = watched.fetch_next() {
                            audience.0 = self.now + ATTENTION_SPAN;
                        }
                    }
                    Kind::Loot | Kind::Gate => (),
                }
            }
            standing
                .extend(nearby.within_scope(Kind::Gate, scope, anchor, SIGHT).filter(is_standing));
            standing.sort_unstable_by_key(|(_, at)| at.xz().distance_squared(anchor).to_bits());
            standing.drain(..).take(STANDING_GATES).for_each(|(gate, _)| choose(gate));
        }
        shown.left.extend(shown.kept.extract_if(.., |&mut entity| !chosen.contains(entity)));
    }
}

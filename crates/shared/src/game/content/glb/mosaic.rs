//! Halves the triangles that one colour would not do for, the worst first. So a texture shows, and what is cut out
//! of it casts no shadow, takes no click and stops nobody.

use std::{collections::BinaryHeap, rc::Rc};

use super::{
    container::Vertex,
    paint::{Look, Paint},
};
use crate::game::world::Facet;

/// The triangles that are added to a model: some, more for each that may have a cut-out, and at most.
const DETAIL: usize = 4096;
const DETAIL_PER_CUT_OUT: usize = 64;
const MOST_DETAIL: usize = 30_000;
/// The gentle shading of a kit's palette is under this.
const LEAST_CONTRAST: f32 = 0.2;
/// No shorter side is halved, in texels and in metres.
const FEWEST_TEXELS: f32 = 0.5;
const SHORTEST: f32 = 0.02;

/// A part of one of the model's own triangles.
pub(super) struct Piece {
    /// That triangle's place in the model.
    pub whole: usize,
    vertices: [Vertex; 3],
    paint: Rc<Paint>,
    look: Look,
}

impl Piece {
    pub fn new(whole: usize, vertices: [Vertex; 3], paint: Rc<Paint>) -> Self {
        Self { whole, vertices, look: paint.look(&vertices), paint }
    }

    /// `None` if it is cut out.
    pub fn facet(&self) -> Option<Facet> {
        let Look { colour, glow, opacity, .. } = self.look;
        let (corners, is_two_sided) =
            (self.vertices.map(|it| it.position), self.paint.is_two_sided);
        (opacity > 0.0).then_some(Facet { corners, colour, glow, opacity, is_two_sided })
    }

    /// Its vertices, beginning with the two that are most texels apart.
    fn longest_first(&self) -> [Vertex; 3] {
        let [a, b, c] = self.vertices;
        let length = |[from, to, _]: &[Vertex; 3]| self.paint.texels_between(from, to);
        let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        turns.max_by(|one, other| length(one).total_cmp(&length(other))).unwrap_or(self.vertices)
    }

    /// A number that grows with how wrong it looks, if halving would help.
    fn fault(&self) -> Option<u32> {
        let [a, b, c] = self.longest_first();
        let area = (b.position - a.position).cross(c.position - a.position).length();
        let would_help = self.look.contrast > LEAST_CONTRAST
            && self.paint.texels_between(&a, &b) > FEWEST_TEXELS
            && a.position.distance(b.position) > SHORTEST;
        would_help.then_some((area * self.look.contrast).to_bits())
    }

    fn halves(&self) -> [Self; 2] {
        let [a, b, c] = self.longest_first();
        let middle = Vertex {
            position: a.position.midpoint(b.position),
            colour: a.colour.midpoint(b.colour),
            uv: a.uv.midpoint(b.uv),
            ..a
        };
        [[a, middle, c], [middle, b, c]].map(|it| Self::new(self.whole, it, self.paint.clone()))
    }
}

/// Adds no more pieces than are `spare`.
pub(super) fn refine(pieces: &mut Vec<Piece>, spare: usize) {
    let cut_outs = pieces.iter().filter(|it| it.paint.may_cut_out()).count();
    let most = pieces.len() + (DETAIL + DETAIL_PER_CUT_OUT * cut_outs).min(MOST_DETAIL).min(spare);
    let rank = |pieces: &[Piece], index: usize| Some((pieces[index].fault()?, index));
    let mut worst: BinaryHeap<_> = (0..pieces.len()).filter_map(|it| rank(pieces, it)).collect();
    while let Some((_, index)) = worst.pop().filter(|_| pieces.len() < most) {
        let [one, other] = pieces[index].halves();
        pieces[index] = one;
        pieces.push(other);
        worst.extend([index, pieces.len() - 1].into_iter().filter_map(|it| rank(pieces, it)));
    }
}

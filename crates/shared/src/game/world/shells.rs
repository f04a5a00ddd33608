//! Finds which of a model's triangles enclose something. A crate does, even with no bottom; an awning does not.

use bevy::{platform::collections::HashMap, prelude::*};

/// Corners that round to the same one of this many parts of a metre are one.
const PARTS: f32 = 4096.0;

/// Each triangle, with the height of the highest hole in the piece that it is joined to.
pub(super) fn weld(triangles: &[[Vec3; 3]]) -> impl Iterator<Item = ([Vec3; 3], f32)> {
    let (mut points, mut indices) = (Vec::new(), HashMap::new());
    let mut index_of = |corner: Vec3| {
        *indices.entry((corner * PARTS).round().as_ivec3()).or_insert_with(|| {
            points.push(corner);
            points.len() - 1
        })
    };
    let triangles: Vec<_> = triangles.iter().map(|corners| corners.map(&mut index_of)).collect();

    // Where there is no hole, each edge is run along as often one way as the other.
    let mut edges = HashMap::<_, (i32, usize)>::new();
    let mut pieces = Pieces((0..triangles.len()).collect());
    for (triangle, &[a, b, c]) in triangles.iter().enumerate() {
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
            let (balance, first) =
                edges.entry((from.min(to), from.max(to))).or_insert((0, triangle));
            *balance += if from < to { 1 } else { -1 };
            pieces.join(triangle, *first);
        }
    }
    let mut holes = vec![f32::MIN; triangles.len()];
    for ((from, to), (_, triangle)) in edges.into_iter().filter(|(_, (balance, _))| *balance != 0) {
        let hole = &mut holes[pieces.of(triangle)];
        *hole = hole.max(points[from].y).max(points[to].y);
    }
    let welded = move |(triangle, corners): (usize, [usize; 3])| {
        (corners.map(|index| points[index]), holes[pieces.of(triangle)])
    };
    triangles.into_iter().enumerate().map(welded)
}

/// For each triangle another of its piece, which leads to the one that stands for them all.
struct Pieces(Vec<usize>);

impl Pieces {
    fn of(&mut self, mut triangle: usize) -> usize {
        while self.0[triangle] != triangle {
            self.0[triangle] = self.0[self.0[triangle]];
            triangle = self.0[triangle];
        }
        triangle
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.of(one), self.of(other));
        self.0[one.max(other)] = one.min(other);
    }
}

//! Keeps only the rows near a list's view on the screen, between two spacers that stand for the rest. Bevy lays out
//! every node in every frame, and a network may have thousands of destinations.

use std::{collections::BTreeMap, ops::Range};

use bevy::prelude::*;

/// Between rows, in logical pixels.
pub(super) const GAP: f32 = 5.0;
/// A row that has never been laid out is taken to be this high.
const USUAL_HEIGHT: f32 = 62.0;
/// So many rows are kept on each side of those in view.
const MARGIN: usize = 32;

#[derive(Component, Default)]
pub(super) struct LongList {
    /// Of every row, with the gap under it.
    heights: Vec<f32>,
    /// By the row's index.
    spawned: BTreeMap<usize, Entity>,
    spacers: Option<[Entity; 2]>,
}

impl LongList {
    /// Forgets the rows, all of which will be spawned anew.
    pub fn reset(&mut self, commands: &mut Commands, count: usize) {
        self.heights.resize(count, USUAL_HEIGHT + GAP);
        std::mem::take(&mut self.spawned).values().for_each(|&row| commands.entity(row).despawn());
    }

    /// Scrolls to where a row would be, unless it is spawned and so can be scrolled to exactly.
    pub fn approach(&self, index: usize, scroll: &mut Mut<ScrollPosition>) {
        if !self.spawned.contains_key(&index) {
            scroll.y = self.height_of(0..index);
        }
    }

    /// Bevy draws a list that is scrolled past its end at its end, but the wheel would first have to turn it back.
    pub fn stop_at_end(&self, view_height: f32, scroll: &mut Mut<ScrollPosition>) {
        let end = (self.height_of(0..self.heights.len()) - GAP - view_height).max(0.0);
        if scroll.y > end {
            scroll.y = end;
        }
    }

    /// Takes the rows' heights from the last layout. The view stays on its row when one above proves higher or lower.
    pub fn measure(&mut self, nodes: &Query<&ComputedNode>, scroll: &mut Mut<ScrollPosition>) {
        let top = self.row_at(scroll.y);
        for (&index, &row) in &self.spawned {
            let Some(node) = nodes.get(row).ok().filter(|node| !node.is_empty()) else { continue };
            let height = node.size.y * node.inverse_scale_factor + GAP;
            let growth = height - std::mem::replace(&mut self.heights[index], height);
            if index < top && growth != 0.0 {
                scroll.y += growth;
            }
        }
    }

    /// `view` is the part of the whole list that shows, in logical pixels from its top.
    pub fn fill(
        &mut self,
        commands: &mut Commands,
        list: Entity,
        view: Range<f32>,
        mut spawn: impl FnMut(&mut Commands, usize) -> Entity,
    ) {
        let count = self.heights.len();
        let wanted = self.row_at(view.start).saturating_sub(MARGIN)
            ..count.min(self.row_at(view.end) + MARGIN);
        if self.spawned.keys().copied().eq(wanted.clone()) {
            return;
        }
        for (_, row) in self.spawned.extract_if(.., |index, _| !wanted.contains(index)) {
            commands.entity(row).despawn();
        }
        for index in wanted.clone() {
            self.spawned.entry(index).or_insert_with(|| spawn(commands, index));
        }
        let [above, below] =
            *self.spacers.get_or_insert_with(|| [(); 2].map(|()| commands.spawn_empty().id()));
        for (spacer, rows) in [(above, 0..wanted.start), (below, wanted.end..count)] {
            commands.entity(spacer).insert(Node {
                display: if rows.is_empty() { Display::None } else { Display::Flex },
                height: px(self.height_of(rows) - GAP),
                flex_shrink: 0.0,
                ..default()
            });
        }
        let children: Vec<_> =
            [&above].into_iter().chain(self.spawned.values()).chain([&below]).copied().collect();
        commands.entity(list).replace_children(&children);
    }

    fn height_of(&self, rows: Range<usize>) -> f32 {
        self.heights[rows].iter().sum()
    }

    fn row_at(&self, offset: f32) -> usize {
        let bottoms = self.heights.iter().scan(0.0, |bottom, height| {
            *bottom += height;
            Some(*bottom)
        });
        bottoms.take_while(|&bottom| bottom <= offset).count()
    }
}

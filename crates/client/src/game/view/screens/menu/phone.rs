//! The menu's layout on a phone. Its buttons stand over the page if the phone is upright, and beside it
//! if not.

use bevy::prelude::*;

use crate::game::view::form_factor::{FormFactor, OnPhone};

pub(super) const PANEL: OnPhone = OnPhone(|node, form| Node {
    width: percent(96),
    height: percent(96),
    max_width: px(720),
    max_height: px(680),
    padding: px(10).all(),
    align_items: AlignItems::Stretch,
    flex_direction: match form {
        FormFactor::Upright => FlexDirection::Column,
        _ => FlexDirection::Row,
    },
    row_gap: px(12),
    column_gap: px(16),
    ..node
});

pub(super) const BUTTONS: OnPhone = OnPhone(|_, form| {
    let node = Node { row_gap: px(6), column_gap: px(6), flex_shrink: 0.0, ..default() };
    match form {
        FormFactor::Upright => Node { flex_wrap: FlexWrap::Wrap, ..node },
        _ => Node { flex_direction: FlexDirection::Column, overflow: Overflow::scroll_y(), ..node },
    }
});

pub(super) const PAGE: OnPhone = OnPhone(|node, _| Node {
    width: auto(),
    min_width: px(0),
    min_height: px(0),
    max_height: auto(),
    flex_grow: 1.0,
    flex_basis: px(0),
    overflow: Overflow::scroll_y(),
    ..node
});

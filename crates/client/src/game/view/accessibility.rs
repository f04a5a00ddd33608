//! Keeps a screen reader's labels in step with the text, which Bevy does not, and reads them back
//! for the console's `ui`.

use std::iter::once;

use accesskit::Role;
use bevy::{
    a11y::{AccessibilityNode, AccessibilitySystems},
    prelude::*,
    ui::{CalculatedClip, InteractionDisabled, UiSystems},
    ui_widgets::Button,
};
use farstep_shared::game::console::Answer;
use serde_json::json;

use super::theme::Decorative;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (label_texts, label_buttons)
            .after(UiSystems::PostLayout)
            .before(AccessibilitySystems::Update),
    );
}

fn label_texts(
    mut commands: Commands,
    texts: Query<
        (Entity, &Text, Option<&mut AccessibilityNode>),
        (Changed<Text>, Without<Decorative>),
    >,
) {
    for (entity, text, accessible) in texts {
        match accessible {
            Some(mut accessible) => accessible.set_value(text.as_str()),
            None => {
                let mut node = accesskit::Node::new(Role::Label);
                node.set_value(text.as_str());
                commands.entity(entity).try_insert(AccessibilityNode(node));
            }
        }
    }
}

/// A button with no label of its own is called by the words on it.
fn label_buttons(
    buttons: Query<(Entity, &mut AccessibilityNode, Option<&AccessibleLabel>), With<Button>>,
    children: Query<&Children>,
    texts: Query<&Text, Without<Decorative>>,
) {
    for (entity, mut accessible, own) in buttons {
        let words = || {
            texts
                .iter_many(once(entity).chain(children.iter_descendants_depth_first(entity)))
                .map(|text| text.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let label = own.map_or_else(words, |own| own.0.clone());
        if accessible.label() != Some(&label) {
            accessible.set_label(label);
        }
    }
}

pub(super) fn widgets(world: &mut World) -> Answer {
    let mut nodes = world.query::<(
        Entity,
        &AccessibilityNode,
        &ComputedNode,
        &UiGlobalTransform,
        &InheritedVisibility,
        Option<&CalculatedClip>,
    )>();
    let mut parents = world.query::<&ChildOf>();
    let parents = parents.query(world);

    let mut widgets = Vec::new();
    for (entity, accessible, node, transform, visible, clip) in nodes.iter(world) {
        let label = accessible.label().or(accessible.value()).unwrap_or_default();
        let whole = Rect::from_center_size(transform.translation, node.size());
        let rect = clip.map_or(whole, |clip| whole.intersect(clip.clip));
        let button = parents
            .iter_ancestors(entity)
            .map(|ancestor| world.entity(ancestor))
            .find(EntityRef::contains::<Button>);
        let repeats_button =
            button.and_then(|button| button.get::<AccessibilityNode>()?.label()) == Some(label);
        if visible.get() && !rect.is_empty() && !label.is_empty() && !repeats_button {
            let enabled = !button.unwrap_or(world.entity(entity)).contains::<InteractionDisabled>();
            let rect = [rect.min.x, rect.min.y, rect.width(), rect.height()]
                .map(|pixels| pixels.round() as i32);
            widgets.push((
                rect,
                label,
                enabled,
                world.entity(entity).contains::<Button>(),
                accessible.is_selected() == Some(true),
            ));
        }
    }
    widgets.sort_by_key(|&([x, y, ..], label, ..)| (y, x, label));

    let (words, fields): (Vec<_>, Vec<_>) = widgets
        .into_iter()
        .map(|(rect, label, enabled, is_button, selected)| {
            let role = if is_button { "button" } else { "text" };
            let words = format!("{role:<6} {rect:?} {label}{}", if enabled { "" } else { " (disabled)" });
            (words, json!({ "label": label, "rect": rect, "enabled": enabled, "role": role, "selected": selected }))
        })
        .unzip();
    Answer::new(words.join("\n"), json!({ "widgets": fields }))
}

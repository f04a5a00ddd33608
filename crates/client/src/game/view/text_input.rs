//! Lays the page's own `<input>` over the text field that has the focus. A canvas takes no IME, no pasting and no
//! phone's keyboard.

use bevy::{
    input_focus::InputFocus,
    prelude::*,
    text::{EditableText, TextEdit},
    ui::UiSystems,
    window::PrimaryWindow,
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./text-input.js")]
extern "C" {
    /// Takes the field's text, and returns it with whatever has been typed since. `rect` is in CSS pixels.
    fn cover(field: u64, label: &str, text: &str, rect: &[f32]) -> String;
    fn uncover();
}

pub(super) fn plugin(app: &mut App) {
    // Before a key can submit the text, and again once the field has its place.
    app.add_systems(First, mirror).add_systems(PostUpdate, mirror.after(UiSystems::PostLayout));
}

fn mirror(
    focus: Res<InputFocus>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut fields: Query<(
        Entity,
        &mut EditableText,
        &AccessibleLabel,
        &ComputedNode,
        &UiGlobalTransform,
    )>,
) {
    let Some(Ok((entity, mut field, label, node, at))) = focus.get().map(|it| fields.get_mut(it))
    else {
        return uncover();
    };
    let corner = at.translation - node.size() / 2.0;
    let rect = [corner, node.size()].map(|it| (it / window.scale_factor()).to_array());
    let before = field.value().to_string();
    let text = cover(entity.to_bits(), &label.0, &before, rect.as_flattened());
    if text != before {
        field.editor_mut().set_text(&text);
        field.queue_edit(TextEdit::TextEnd(false));
    }
}

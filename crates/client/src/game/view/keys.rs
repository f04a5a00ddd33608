//! The player's keys, and their labels wherever one is shown.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::frame::ViewSystems;
pub use crate::game::preferences::Control;
use crate::{
    game::preferences::Preferences,
    teleport::{KeyLabels, Phrase, StationPrompt, TeleportWording},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (label_caps, bind_prompt.run_if(resource_changed::<Preferences>)).after(ViewSystems::Draw),
    );
}

#[derive(SystemParam)]
pub struct Keys<'w> {
    input: Res<'w, ButtonInput<KeyCode>>,
    preferences: Res<'w, Preferences>,
    labels: Res<'w, KeyLabels>,
    wording: Res<'w, TeleportWording>,
}

impl Keys<'_> {
    pub fn just_pressed(&self, control: Control) -> bool {
        self.input.any_just_pressed(self.preferences.keys.keys(control))
    }

    pub fn is_held(&self, control: Control) -> bool {
        self.input.any_pressed(self.preferences.keys.keys(control))
    }

    /// −1, 0 or 1.
    pub fn axis(&self, less: Control, more: Control) -> f32 {
        f32::from(self.is_held(more)) - f32::from(self.is_held(less))
    }

    pub fn is_for(&self, key: KeyCode, control: Control) -> bool {
        self.preferences.keys.keys(control).any(|it| it == key)
    }

    /// What is printed on its key.
    pub fn label(&self, control: Control) -> String {
        self.wording.say(Phrase::Key(&self.labels.of(self.preferences.keys.key(control))))
    }
}

/// Keeps a text saying which key this is.
#[derive(Component)]
pub struct KeyCap(pub Control);

fn label_caps(keys: Keys, caps: Query<(Ref<KeyCap>, &mut Text)>) {
    let is_stale =
        keys.preferences.is_changed() || keys.labels.is_changed() || keys.wording.is_changed();
    for (cap, mut text) in caps {
        if is_stale || cap.is_changed() {
            text.set_if_neq(Text(keys.label(cap.0)));
        }
    }
}

fn bind_prompt(preferences: Res<Preferences>, mut prompt: Single<&mut StationPrompt>) {
    prompt.teleport_key = preferences.keys.key(Control::Station);
    prompt.examine_key = preferences.keys.key(Control::Examine);
}

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    ui_widgets::{Activate, observe},
};
use farstep_shared::teleport::{Registry, Station};

use super::state::{GamepadInUse, OpenStationMenu, StationMenu, is_teleporting};
use crate::teleport::{
    input_lock::InputLocks,
    key_labels::KeyLabels,
    phrase::Phrase,
    presence::LocalTraveller,
    status::TeleportStatus,
    style::TeleportStyle,
    transition::Transition,
    widget::{self, Worded},
    wording::TeleportWording,
};

/// Spawn this where the prompt belongs in your layout. Within a station's reach it offers Teleport
/// and Examine; elsewhere it takes up no room.
#[derive(Component, Reflect)]
#[reflect(Component, Default)]
#[require(Node)]
pub struct StationPrompt {
    /// The key that opens the menu; `E` by default.
    pub teleport_key: KeyCode,
    /// The key that examines the station; `X` by default.
    pub examine_key: KeyCode,
    /// The gamepad button that opens the menu; `South` by default.
    pub teleport_button: GamepadButton,
    /// The gamepad button that examines the station; `West` by default.
    pub examine_button: GamepadButton,
}

impl Default for StationPrompt {
    fn default() -> Self {
        Self {
            teleport_key: KeyCode::KeyE,
            examine_key: KeyCode::KeyX,
            teleport_button: GamepadButton::South,
            examine_button: GamepadButton::West,
        }
    }
}

/// The player chose Examine. Show the station's description.
#[derive(Event, Clone, Debug)]
pub struct StationExamined(pub Station);

#[derive(Component)]
pub(super) struct Caption;

/// A text that names the key or the gamepad button for one of a prompt's actions.
#[derive(Component)]
pub(super) struct KeyCap {
    prompt: Entity,
    binding: fn(&StationPrompt) -> (KeyCode, GamepadButton),
}

#[derive(SystemParam)]
pub(super) struct InReach<'w, 's> {
    stations: Query<'w, 's, &'static Station>,
    traveller: Query<'w, 's, &'static Transform, With<LocalTraveller>>,
    registry: Res<'w, Registry>,
    menu: Res<'w, StationMenu>,
    status: Res<'w, TeleportStatus>,
    transition: Res<'w, Transition>,
    locks: InputLocks<'w, 's>,
}

impl InReach<'_, '_> {
    fn station(&self) -> Option<&Station> {
        let busy = self.menu.is_open()
            || self.locks.any()
            || is_teleporting(&self.status, &self.transition);
        let here = self.traveller.single().ok().filter(|_| !busy)?.translation;
        let in_reach = self
            .stations
            .iter()
            .filter(|station| self.registry.reaches(station, self.transition.space(), here));
        in_reach.min_by(|a, b| a.position.distance(here).total_cmp(&b.position.distance(here)))
    }

    fn teleport(&self, commands: &mut Commands) {
        if let Some(station) = self.station() {
            commands.trigger(OpenStationMenu(station.id.clone()));
        }
    }

    fn examine(&self, commands: &mut Commands) {
        if let Some(station) = self.station() {
            commands.trigger(StationExamined(station.clone()));
        }
    }
}

pub(super) fn build(
    add: On<Add, StationPrompt>,
    mut commands: Commands,
    style: Res<TeleportStyle>,
) {
    let action = |phrase, binding| {
        let layout = Node {
            padding: UiRect::axes(px(12), px(6)),
            column_gap: px(8),
            flex_shrink: 0.0,
            ..default()
        };
        let words = children![
            (Worded(phrase), style.bold("", 15.0, style.text)),
            (KeyCap { prompt: add.entity, binding }, style.bold("", 12.0, style.highlight))
        ];
        (style.button(layout), Worded(phrase), words)
    };
    commands.entity(add.entity).insert((
        style.panel(Node {
            display: Display::None,
            align_items: AlignItems::Center,
            column_gap: px(10),
            padding: UiRect::axes(px(14), px(8)),
            ..default()
        }),
        children![
            (Caption, style.bold("", 17.0, style.highlight)),
            (
                action(Phrase::Teleport, |it| (it.teleport_key, it.teleport_button)),
                observe(|_: On<Activate>, mut commands: Commands, near: InReach| near
                    .teleport(&mut commands))
            ),
            (
                action(Phrase::Examine, |it| (it.examine_key, it.examine_button)),
                observe(|_: On<Activate>, mut commands: Commands, near: InReach| near
                    .examine(&mut commands))
            ),
        ],
    ));
}

pub(super) fn show(
    mut commands: Commands,
    near: InReach,
    keys: Res<ButtonInput<KeyCode>>,
    gamepads: Query<&Gamepad>,
    wording: Res<TeleportWording>,
    prompts: Query<(&StationPrompt, &mut Node)>,
    captions: Query<&mut Text, With<Caption>>,
) {
    let station = near.station();
    let is_pressed =
        |key, button| keys.just_pressed(key) || gamepads.iter().any(|it| it.just_pressed(button));
    for (prompt, node) in prompts {
        widget::show(node, station.is_some());
        if is_pressed(prompt.teleport_key, prompt.teleport_button) {
            near.teleport(&mut commands);
        } else if is_pressed(prompt.examine_key, prompt.examine_button) {
            near.examine(&mut commands);
        }
    }
    let name = station.map(|it| wording.say(Phrase::StationName(&it.id, &it.name)));
    for mut caption in captions {
        caption.set_if_neq(Text(name.clone().unwrap_or_default()));
    }
}

pub(super) fn label_keys(
    labels: Res<KeyLabels>,
    gamepad: Res<GamepadInUse>,
    style: Res<TeleportStyle>,
    wording: Res<TeleportWording>,
    prompts: Query<Ref<StationPrompt>>,
    caps: Query<(Ref<KeyCap>, &mut Text, &mut Node)>,
) {
    let all_changed = labels.is_changed() || gamepad.is_changed() || wording.is_changed();
    for (cap, mut text, node) in caps {
        widget::show(node, gamepad.0 || !style.touch);
        if let Ok(prompt) = prompts.get(cap.prompt)
            && (all_changed || cap.is_added() || prompt.is_changed())
        {
            let (key, button) = (cap.binding)(&prompt);
            text.set_if_neq(Text(match gamepad.0 {
                true => wording.say(Phrase::GamepadButton(button)),
                false => wording.say(Phrase::Key(&labels.of(key))),
            }));
        }
    }
}

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    ui_widgets::{Activate, observe},
};
use farstep_shared::teleport::{NetworkReaches, Station};

use super::state::{OpenStationMenu, StationMenu, is_teleporting};
use crate::teleport::{
    input_lock::InputLocks, key_labels::KeyLabels, presence::LocalTraveller,
    status::TeleportStatus, style::TeleportStyle, transition::Transition, widget,
    wording::TeleportWording,
};

/// Spawn this where the prompt belongs in your layout. Within a station's reach it offers Teleport
/// and Examine; elsewhere it takes up no room.
#[derive(Component, Reflect)]
#[reflect(Component, Default)]
#[require(Node)]
pub struct StationPrompt {
    /// Opens the menu. `E` by default.
    pub teleport_key: KeyCode,
    /// `X` by default.
    pub examine_key: KeyCode,
}

impl Default for StationPrompt {
    fn default() -> Self {
        Self { teleport_key: KeyCode::KeyE, examine_key: KeyCode::KeyX }
    }
}

/// The player chose Examine. Show the station's description.
#[derive(Event, Clone, Debug)]
pub struct StationExamined(pub Station);

#[derive(Component)]
pub(super) struct Caption;

/// Shows one of this prompt's keys.
#[derive(Component)]
pub(super) struct KeyCap(Entity, fn(&StationPrompt) -> KeyCode);

#[derive(SystemParam)]
pub(super) struct InReach<'w, 's> {
    stations: Query<'w, 's, &'static Station>,
    traveller: Query<'w, 's, &'static Transform, With<LocalTraveller>>,
    reaches: Res<'w, NetworkReaches>,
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
        let in_reach = self.stations.iter().filter(|station| self.reaches.allows(station, here));
        in_reach.min_by(|a, b| a.position.distance(here).total_cmp(&b.position.distance(here)))
    }

    fn teleport(&self, commands: &mut Commands) {
        self.station()
            .into_iter()
            .for_each(|station| commands.trigger(OpenStationMenu(station.id.clone())));
    }

    fn examine(&self, commands: &mut Commands) {
        self.station()
            .into_iter()
            .for_each(|station| commands.trigger(StationExamined(station.clone())));
    }
}

pub(super) fn build(
    add: On<Add, StationPrompt>,
    mut commands: Commands,
    style: Res<TeleportStyle>,
    wording: Res<TeleportWording>,
) {
    let action = |word: &str, key| {
        let word = word.to_owned();
        let layout = Node { padding: UiRect::axes(px(12), px(6)), column_gap: px(8), ..default() };
        let words = children![
            style.bold(word.clone(), 15.0, style.text),
            (KeyCap(add.entity, key), style.bold("", 12.0, style.highlight))
        ];
        (style.button(layout), AccessibleLabel::new(word), words)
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
                action(&wording.teleport, |keys| keys.teleport_key),
                observe(|_: On<Activate>, mut commands: Commands, near: InReach| near
                    .teleport(&mut commands))
            ),
            (
                action(&wording.examine, |keys| keys.examine_key),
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
    prompts: Query<(&StationPrompt, &mut Node)>,
    captions: Query<&mut Text, With<Caption>>,
) {
    let station = near.station();
    for (prompt, node) in prompts {
        widget::show(node, station.is_some());
        if keys.just_pressed(prompt.teleport_key) {
            near.teleport(&mut commands);
        } else if keys.just_pressed(prompt.examine_key) {
            near.examine(&mut commands);
        }
    }
    let Some(station) = station else { return };
    for mut caption in captions {
        caption.set_if_neq(Text(station.name.clone()));
    }
}

pub(super) fn label_keys(
    labels: Res<KeyLabels>,
    prompts: Query<Ref<StationPrompt>>,
    caps: Query<(Ref<KeyCap>, &mut Text)>,
) {
    for (cap, mut text) in caps {
        if let Ok(prompt) = prompts.get(cap.0)
            && (cap.is_added() || prompt.is_changed() || labels.is_changed())
        {
            text.set_if_neq(Text(labels.of(cap.1(&prompt))));
        }
    }
}

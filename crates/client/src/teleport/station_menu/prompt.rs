use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    ui_widgets::{Activate, observe},
};
use farstep_shared::teleport::Station;

use super::{OpenStationMenu, StationMenu, is_teleporting};
use crate::teleport::{
    InputLocks, LocalTraveller, TeleportStatus, TeleportStyle, Transition, style,
};

const TELEPORT_KEY: KeyCode = KeyCode::KeyE;
const EXAMINE_KEY: KeyCode = KeyCode::KeyX;

/// Spawn this where the prompt belongs in your layout. Within a station's reach it offers Teleport
/// (`E`) and Examine (`X`); elsewhere it takes up no room.
#[derive(Component, Default)]
#[require(Node)]
pub struct StationPrompt;

/// The player chose Examine. Show the station's description.
#[derive(Event, Clone, Debug)]
pub struct StationExamined(pub Station);

#[derive(Component)]
pub(super) struct Caption;

#[derive(SystemParam)]
pub(super) struct InReach<'w, 's> {
    stations: Query<'w, 's, &'static Station>,
    traveller: Query<'w, 's, &'static Transform, With<LocalTraveller>>,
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
        let in_reach = self.stations.iter().filter(|station| station.reaches(here));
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
) {
    let action = |word: &'static str, key: &'static str| {
        let layout = Node { padding: UiRect::axes(px(12), px(6)), column_gap: px(8), ..default() };
        let words =
            children![style.bold(word, 15.0, style.text), style.bold(key, 12.0, style.highlight)];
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
                action("Teleport", "E"),
                observe(|_: On<Activate>, mut commands: Commands, near: InReach| near
                    .teleport(&mut commands))
            ),
            (
                action("Examine", "X"),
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
    prompts: Query<&mut Node, With<StationPrompt>>,
    captions: Query<&mut Text, With<Caption>>,
) {
    let station = near.station().filter(|_| !prompts.is_empty());
    for prompt in prompts {
        style::show(prompt, station.is_some());
    }
    let Some(station) = station else { return };
    for mut caption in captions {
        caption.set_if_neq(Text(station.name.clone()));
    }
    if keys.just_pressed(TELEPORT_KEY) {
        near.teleport(&mut commands);
    } else if keys.just_pressed(EXAMINE_KEY) {
        near.examine(&mut commands);
    }
}

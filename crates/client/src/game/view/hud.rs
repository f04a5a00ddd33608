//! The layout of everything that is on screen during play.

mod banner;
mod bubbles;
mod cast_destination;
mod chat;
mod desktop;
mod dialogue;
mod floaters;
mod hand_over;
mod hints;
mod hosting;
mod hotbar;
mod inventory;
mod lessons;
mod log;
mod marks;
mod offers;
mod page;
mod panels;
mod parts;
mod party;
mod phone;
mod plates;
mod player_menu;
mod prompt;
mod return_button;
mod rules;
mod skills;
mod spellbook;
mod stop_button;
mod tags;
mod tracker;
mod vitals;
mod wardrobe;
mod warnings;

use bevy::prelude::*;
pub(super) use floaters::{FLOATER_TEXT_SIZE, Floater, floater};
pub(super) use log::LOG_TEXT_SIZE;
use parts::{Part, Parts, Unplaced};

use super::{form_factor::FormFactor, frame::ViewSystems};
use crate::game::session::Screen;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        dialogue::plugin,
        log::plugin,
        panels::plugin,
        plates::plugin,
        prompt::plugin,
    ))
    .add_plugins((hints::plugin, vitals::plugin, return_button::plugin, tags::plugin))
    .add_plugins((party::plugin, hand_over::plugin, banner::plugin, cast_destination::plugin))
    .add_plugins((chat::plugin, bubbles::plugin, offers::plugin, player_menu::plugin))
    .add_plugins((
        floaters::plugin,
        hosting::plugin,
        hotbar::plugin,
        stop_button::plugin,
        tracker::plugin,
        warnings::plugin,
    ))
    .add_systems(Startup, spawn)
    .add_systems(Update, (show.run_if(state_changed::<Screen>), arrange.after(ViewSystems::Draw)));
}

#[derive(Component)]
struct Hud;

fn spawn(mut commands: Commands) {
    let parts = Parts::spawn(&mut commands);
    commands.spawn((
        (Hud, parts, Pickable::IGNORE),
        Node { width: percent(100), height: percent(100), ..default() },
        children![(Unplaced, Node { display: Display::None, ..default() })],
    ));
}

/// Moves the parts into new frames whenever another layout is called for.
fn arrange(
    mut commands: Commands,
    hud: Single<(Entity, &Parts), With<Hud>>,
    unplaced: Single<Entity, With<Unplaced>>,
    every_part: Query<Entity, With<Part>>,
    form: Res<FormFactor>,
    shown: phone::Shown,
    mut current: Local<Option<(Entity, Option<phone::Scene>)>>,
) {
    let (hud, parts) = *hud;
    let scene = form.is_phone().then(|| shown.scene());
    if !form.is_changed() && current.is_some_and(|(_, current)| current == scene) {
        return;
    }
    commands.entity(*unplaced).add_children(&every_part.iter().collect::<Vec<_>>());
    if let Some((frames, _)) = *current {
        commands.entity(frames).despawn();
    }
    let frames = match scene {
        Some(scene) => phone::lay_out(&mut commands, parts, scene, *form == FormFactor::Upright),
        None => desktop::lay_out(&mut commands, parts),
    };
    commands.entity(hud).add_child(frames);
    *current = Some((frames, scene));
}

fn show(screen: Res<State<Screen>>, mut hud: Single<&mut Visibility, With<Hud>>) {
    **hud = if matches!(**screen, Screen::Entering | Screen::Playing) {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    };
}

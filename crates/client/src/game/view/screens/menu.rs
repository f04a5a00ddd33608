//! The Esc menu. The world does not pause for it.

mod controls;
mod settings;

use bevy::{
    input_focus::{AutoFocus, tab_navigation::TabGroup},
    prelude::*,
};

use super::layer::{LAYER, quit};
use crate::game::{
    session::Leave,
    view::{
        open::Overlay,
        theme::{self, Style, column, menu_button, row},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(settings::plugin).add_systems(OnEnter(Overlay::Menu), spawn);
}

#[derive(Component, Clone, Copy, PartialEq)]
enum Page {
    Controls,
    Settings,
}

fn spawn(mut commands: Commands, style: Res<Style>) {
    let resume = |world: &mut World| world.resource_mut::<NextState<Overlay>>().set(Overlay::None);
    let buttons = children![
        style.bold("Menu", 22.0, style.highlight),
        (menu_button(&style, "Resume", resume), AutoFocus),
        menu_button(&style, "Controls", |world| turn_to(world, Page::Controls)),
        menu_button(&style, "Settings", |world| turn_to(world, Page::Settings)),
        menu_button(&style, "Title screen", |world| world.trigger(Leave)),
        menu_button(&style, "Quit", quit),
    ];
    let page = |display| Node { display, width: px(430), height: px(330), ..column(6.0) };
    commands.spawn((
        (theme::whole_screen(), BackgroundColor(Color::BLACK.with_alpha(0.6)), GlobalZIndex(LAYER)),
        (DespawnOnExit(Overlay::Menu), TabGroup::modal()),
        children![(
            style.panel(Node {
                padding: px(22).all(),
                align_items: AlignItems::Start,
                ..row(34.0)
            }),
            children![
                (Node { width: px(170), ..column(10.0) }, buttons),
                (Page::Controls, page(Display::Flex), controls::page(&style)),
                (Page::Settings, page(Display::None), settings::page(&style)),
            ],
        )],
    ));
}

fn turn_to(world: &mut World, wanted: Page) {
    for (&page, node) in world.query::<(&Page, &mut Node)>().iter_mut(world) {
        theme::show(node, page == wanted);
    }
    settings::set_reachable(world, wanted == Page::Settings);
}

//! The Esc menu. The world does not pause for it.

mod controls;
mod link;
mod phone;
mod settings;

use bevy::{
    input_focus::{AutoFocus, tab_navigation::TabGroup},
    prelude::*,
    ui_widgets::ScrollArea,
    window::WindowCloseRequested,
};
use farstep_shared::game::language::tr;

use super::layer::{LAYER, quit};
use crate::game::{
    session::{ChooseLanguage, Leave, Locale, Screen, Session},
    view::{
        form_factor::DesktopOnly,
        open::Overlay,
        theme::{self, Style, column, menu_button, row},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((controls::plugin, link::plugin, settings::plugin))
        .add_systems(OnEnter(Overlay::Menu), spawn)
        .add_observer(change_language)
        .add_systems(Update, close_window.run_if(on_message::<WindowCloseRequested>));
}

#[derive(Component)]
struct Menu;

/// Holds the page that is shown.
#[derive(Component)]
struct Leaf;

/// On the page that asks a host whether to stop.
#[derive(Component)]
struct Question;

fn spawn(mut commands: Commands, style: Res<Style>) {
    let buttons = children![
        (style.bold(tr!("menu-title"), 22.0, style.highlight), DesktopOnly),
        (menu_button(&style, &tr!("menu-resume"), Overlay::close), AutoFocus),
        menu_button(&style, &tr!("menu-controls"), |world| turn_to(world, controls::page)),
        menu_button(&style, &tr!("menu-settings"), show_settings),
        menu_button(&style, &tr!("menu-link"), |world| {
            link::ask_if_needed(world);
            turn_to(world, link::page);
        }),
        menu_button(&style, &tr!("menu-title-screen"), |world| leave(world, |world| world
            .trigger(Leave))),
        menu_button(&style, &tr!("menu-quit"), |world| leave(world, quit)),
    ];
    commands.spawn((
        (theme::whole_screen(), BackgroundColor(Color::BLACK.with_alpha(0.6)), GlobalZIndex(LAYER)),
        (Menu, DespawnOnExit(Overlay::Menu), TabGroup::modal()),
        children![(
            style.panel(Node {
                padding: px(22).all(),
                align_items: AlignItems::Start,
                ..row(34.0)
            }),
            phone::PANEL,
            children![
                (Node { width: px(196), ..column(10.0) }, phone::BUTTONS, buttons),
                (
                    (Leaf, phone::PAGE, ScrollArea),
                    Node {
                        width: px(500),
                        min_height: px(460),
                        max_height: vh(86),
                        overflow: Overflow::scroll_y(),
                        ..column(6.0)
                    },
                    controls::page(&style)
                ),
            ],
        )],
    ));
}

fn show_settings(world: &mut World) {
    let languages = world.resource::<Locale>().offered.clone();
    turn_to(world, |style| settings::page(style, &languages));
}

/// The menu is made anew, at the same page.
fn change_language(
    picked: On<settings::LanguagePicked>,
    mut commands: Commands,
    menu: Single<Entity, With<Menu>>,
) {
    commands.trigger(ChooseLanguage(picked.0.clone()));
    commands.entity(*menu).despawn();
    commands.run_system_cached(spawn);
    commands.queue(show_settings);
}

fn turn_to<Page: Bundle>(world: &mut World, page: impl FnOnce(&Style) -> Page) {
    let page = page(world.resource());
    if let Ok(leaf) = world.query_filtered::<Entity, With<Leaf>>().single(world) {
        world.entity_mut(leaf).despawn_children().insert((page, ScrollPosition::default()));
    }
}

/// It is Quit by another name. A host who does it a second time has answered.
fn close_window(world: &mut World, questions: &mut QueryState<(), With<Question>>) {
    let has_guests = *world.resource::<State<Screen>>() == Screen::Playing
        && world.resource::<Session>().guests() > 0;
    if !has_guests || questions.iter(world).next().is_some() {
        return quit(world);
    }
    NextState::set_if_neq(&mut world.resource_mut(), Overlay::Menu);
    world.run_schedule(StateTransition);
    leave(world, quit);
}

/// A host is asked first, since the server goes too.
fn leave(world: &mut World, go: fn(&mut World)) {
    let warning = match world.resource::<Session>().guests() {
        0 => return go(world),
        guests => tr!("menu-stop-hosting-warning", guests),
    };
    turn_to(world, |style| {
        children![
            (Question, style.bold(tr!("menu-stop-hosting-question"), 22.0, style.highlight)),
            style.text(warning, 15.0, style.text),
            (
                row(8.0),
                children![
                    menu_button(style, &tr!("menu-stay"), Overlay::close),
                    menu_button(style, &tr!("menu-stop-hosting"), go)
                ]
            ),
        ]
    });
}

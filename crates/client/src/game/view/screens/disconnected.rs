use bevy::{
    input_focus::{AutoFocus, tab_navigation::TabGroup},
    prelude::*,
};
use farstep_shared::game::language::tr;

use super::layer::{LAYER, quit};
use crate::game::{
    session::{Leave, Screen, Session},
    view::{
        form_factor::OnPhone,
        theme::{self, Style, column, menu_button, row},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Disconnected), spawn);
}

fn spawn(mut commands: Commands, session: Res<Session>, style: Res<Style>) {
    let reconnect = |world: &mut World| {
        if let Some(attempt) = world.resource::<Session>().attempt.clone() {
            world.trigger(attempt);
        }
    };
    // A fingerprint is one very long word.
    let wrapping = TextLayout { linebreak: LineBreak::WordOrCharacter, ..default() };
    let buttons = children![
        (menu_button(&style, &tr!("failure-reconnect"), reconnect), AutoFocus),
        menu_button(&style, &tr!("menu-title-screen"), |world| world.trigger(Leave)),
        menu_button(&style, &tr!("menu-quit"), quit),
    ];
    commands.spawn((
        (
            theme::whole_screen(),
            BackgroundColor(Color::BLACK.with_alpha(0.75)),
            GlobalZIndex(LAYER),
        ),
        (DespawnOnExit(Screen::Disconnected), TabGroup::modal()),
        children![(
            style.panel(Node { width: px(480), padding: px(22).all(), ..column(14.0) }),
            OnPhone(|node, _| Node {
                width: vw(96),
                max_width: px(480),
                padding: px(14).all(),
                ..node
            }),
            children![
                style.bold(tr!("failure-title"), 22.0, style.highlight),
                (
                    style.text(
                        session.failure.as_ref().map(ToString::to_string).unwrap_or_default(),
                        15.0,
                        style.text
                    ),
                    wrapping
                ),
                (
                    Node {
                        justify_content: JustifyContent::End,
                        flex_wrap: FlexWrap::Wrap,
                        row_gap: px(8),
                        ..row(8.0)
                    },
                    buttons
                ),
            ],
        )],
    ));
}

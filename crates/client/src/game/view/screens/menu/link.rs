//! The page that shows the code for another device, and says what to do with it.

use bevy::{clipboard::Clipboard, input_focus::tab_navigation::TabIndex, prelude::*};
use farstep_shared::{game::protocol::Tone, teleport::Countdown};

use crate::game::{
    play::{
        linking::{AskToLink, Linking},
        log::MessageLog,
    },
    session::{Server, Session},
    view::{
        frame::ViewSystems,
        theme::{Style, column, on_activate, row, show},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(ViewSystems::Draw));
}

#[derive(Component, Clone, Copy)]
enum Words {
    Code,
    /// The time that the code has left, or why there is none.
    Standing,
    Steps,
}

/// It shows only while there is a code.
#[derive(Component)]
struct WithCode;

/// A code that is still good is shown again, since the player may be halfway through typing it.
pub(super) fn ask_if_needed(world: &mut World) {
    if !matches!(world.resource(), Linking::Given(_)) {
        world.trigger(AskToLink);
    }
}

pub(super) fn page(style: &Style) -> impl Bundle + use<> {
    let button =
        |text, action: fn(&mut World)| (style.text_button(text), TabIndex(1), on_activate(action));
    let frame = Node {
        display: Display::None,
        padding: UiRect::axes(px(8), px(14)),
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(7)),
        ..default()
    };
    let about = "Play this character from a browser or another computer too. This device keeps working, \
        and whichever logs in last has the character.";
    children![(
        column(12.0),
        children![
            style.bold("Link another device", 22.0, style.highlight),
            style.text(about, 15.0, style.text),
            (
                (WithCode, frame, BackgroundColor(Color::BLACK.with_alpha(0.6))),
                children![(Words::Code, style.bold("", 36.0, style.highlight))]
            ),
            (Words::Standing, style.bold("", 15.0, style.text)),
            (Words::Steps, WithCode, style.text("", 15.0, style.text)),
            (
                row(8.0),
                children![
                    (WithCode, button("Copy", copy)),
                    button("New code", |world| world.trigger(AskToLink)),
                ]
            ),
        ],
    )]
}

fn copy(world: &mut World) {
    let Linking::Given(link) = world.resource() else { return };
    let code = link.code.expose();
    let (tone, words) = match world.resource_mut::<Clipboard>().set_text(code) {
        Ok(()) => (Tone::Plain, "Copied the code.".into()),
        Err(why) => (Tone::Bad, format!("Cannot copy the code: {why}")),
    };
    world.resource_mut::<MessageLog>().add(tone, words);
}

fn steps(session: &Session) -> String {
    let Some(attempt) = &session.attempt else { return String::new() };
    let server = match &attempt.server {
        Server::Remote(address) => address.to_string(),
        _ => "this game".into(),
    };
    format!(
        "On the other device, join {server} with the name {} and this code. The title screen and a server's \
         page each have a field for it, and a terminal takes --claim CODE.\n\n\
         Give it to nobody else: whoever uses it can play your character from then on.",
        attempt.name
    )
}

fn draw(
    (linking, session): (Res<Linking>, Res<Session>),
    texts: Query<(&Words, &mut Text)>,
    parts: Query<&mut Node, With<WithCode>>,
) {
    let outcome = linking.outcome();
    for (words, mut text) in texts {
        text.set_if_neq(Text(match (words, outcome) {
            (Words::Code, Some(Ok(link))) => link.code.expose(),
            (Words::Standing, Some(Ok(link))) => {
                let warning = link.warning().map(|it| format!(" {it}")).unwrap_or_default();
                format!("It works once, within {}.{warning}", Countdown(link.left))
            }
            (Words::Standing, Some(Err(why))) => why.to_string(),
            (Words::Standing, None) => "Asking the server…".into(),
            (Words::Steps, Some(Ok(_))) => steps(&session),
            (Words::Code | Words::Steps, _) => String::new(),
        }));
    }
    for node in parts {
        show(node, matches!(outcome, Some(Ok(_))));
    }
}

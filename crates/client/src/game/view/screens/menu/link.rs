//! The page that shows the code for another device, and says what to do with it.

use bevy::{clipboard::Clipboard, input_focus::tab_navigation::TabIndex, prelude::*};
use farstep_shared::{
    game::{language::tr, protocol::Tone},
    teleport::Countdown,
};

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
    let button = |text: String, action: fn(&mut World)| {
        (style.text_button(&text), TabIndex(1), on_activate(action))
    };
    let frame = Node {
        display: Display::None,
        padding: UiRect::axes(px(8), px(14)),
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(7)),
        ..default()
    };
    // A line does not break between a hyphen and a digit.
    let narrow = (
        TextLayout { linebreak: LineBreak::WordOrCharacter, justify: Justify::Center },
        Node { width: percent(100), ..default() },
    );
    let about = tr!("link-page-about");
    children![(
        column(12.0),
        children![
            style.bold(tr!("menu-link"), 22.0, style.highlight),
            style.text(about, 15.0, style.text),
            (
                (WithCode, frame, BackgroundColor(Color::BLACK.with_alpha(0.6))),
                children![(Words::Code, style.bold("", 36.0, style.highlight), narrow)]
            ),
            (Words::Standing, style.bold("", 15.0, style.text)),
            (Words::Steps, WithCode, style.text("", 15.0, style.text)),
            (
                row(8.0),
                children![
                    (WithCode, button(tr!("link-page-copy"), copy)),
                    button(tr!("link-page-new-code"), |world| world.trigger(AskToLink)),
                ]
            ),
        ],
    )]
}

fn copy(world: &mut World) {
    let Linking::Given(link) = world.resource() else { return };
    let code = link.code.expose();
    let (tone, words) = match world.resource_mut::<Clipboard>().set_text(code) {
        Ok(()) => (Tone::Plain, tr!("link-page-copied")),
        Err(why) => (Tone::Bad, tr!("link-page-not-copied", why = why.to_string())),
    };
    world.resource_mut::<MessageLog>().add(tone, words);
}

fn steps(session: &Session) -> String {
    let Some(attempt) = &session.attempt else { return String::new() };
    let server = match &attempt.server {
        Server::Remote(address) => address.to_string(),
        _ => tr!("link-page-this-game"),
    };
    tr!("link-page-steps", server, name = attempt.name)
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
                tr!("link-page-time-left", time = Countdown(link.left)) + &warning
            }
            (Words::Standing, Some(Err(why))) => why.to_string(),
            (Words::Standing, None) => tr!("link-page-asking"),
            (Words::Steps, Some(Ok(_))) => steps(&session),
            (Words::Code | Words::Steps, _) => String::new(),
        }));
    }
    for node in parts {
        show(node, matches!(outcome, Some(Ok(_))));
    }
}

//! The backtick console of a debug build. Its lines go to the embedded server inside the process;
//! the network protocol has no such message.

use std::sync::{Mutex, mpsc::Receiver};

use bevy::{
    input_focus::AutoFocus,
    prelude::*,
    text::{EditableText, EditableTextFilter},
};
use farstep_shared::game::console::{ConsoleLine, Printer};

use super::layer::LAYER;
use crate::{
    game::{
        session::{Screen, Session},
        view::{
            keys::{Control, Keys},
            open::Overlay,
            theme::{Style, column, row, text_field},
        },
    },
    teleport::InputLock,
};

const LINES: usize = 24;

pub(super) fn plugin(app: &mut App) {
    let (printer, replies) = Printer::channel();
    app.insert_resource(Transcript {
        lines: vec!["Operator commands for the embedded server. Try help.".into()],
        printer,
        replies: replies.into(),
    })
    .add_systems(OnEnter(Overlay::DebugConsole), spawn)
    .add_systems(Update, toggle.run_if(in_state(Screen::Playing)))
    // After this frame's keys have reached the field.
    .add_systems(Last, (submit, show).chain().run_if(in_state(Overlay::DebugConsole)));
}

#[derive(Resource)]
struct Transcript {
    lines: Vec<String>,
    printer: Printer,
    replies: Mutex<Receiver<ConsoleLine>>,
}

#[derive(Component)]
struct Output;

#[derive(Component)]
struct Entry;

fn toggle(keys: Keys, overlay: Res<State<Overlay>>, mut next: ResMut<NextState<Overlay>>) {
    if keys.just_pressed(Control::DebugConsole) {
        next.set(if *overlay == Overlay::DebugConsole {
            Overlay::None
        } else {
            Overlay::DebugConsole
        });
    }
}

fn spawn(mut commands: Commands, style: Res<Style>) {
    let layout = Node {
        position_type: PositionType::Absolute,
        left: percent(22),
        width: percent(56),
        top: px(10),
        padding: px(10).all(),
        ..column(8.0)
    };
    let entry = (
        Entry,
        text_field(&style, "Operator command", ""),
        AutoFocus,
        EditableTextFilter::new(|letter| letter != '`'),
    );
    commands.spawn((
        (style.panel(layout), GlobalZIndex(LAYER), InputLock, DespawnOnExit(Overlay::DebugConsole)),
        children![(Output, style.text("", 12.0, style.text)), (row(0.0), children![entry])],
    ));
}

fn submit(
    keys: Keys,
    mut entry: Single<&mut EditableText, With<Entry>>,
    session: Res<Session>,
    mut transcript: ResMut<Transcript>,
) {
    let line = entry.value().to_string();
    if keys.just_pressed(Control::Submit) && !line.trim().is_empty() {
        entry.clear();
        transcript.lines.push(format!("> {line}"));
        match &session.embedded {
            Some(server) => server.operator.submit(line, transcript.printer.clone()),
            None => transcript.lines.push("This client is not running the server.".into()),
        }
    }
}

fn show(transcript: ResMut<Transcript>, mut output: Single<&mut Text, With<Output>>) {
    let Transcript { lines, replies, .. } = transcript.into_inner();
    for reply in replies.get_mut().into_iter().flat_map(|replies| replies.try_iter()) {
        lines.extend(reply.words.lines().map(String::from));
    }
    lines.drain(..lines.len().saturating_sub(LINES));
    output.set_if_neq(Text(lines.join("\n")));
}

//! Play alone, host or join.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::{input_focus::tab_navigation::TabGroup, prelude::*, text::EditableText};
use farstep_shared::game::{
    address::{BadAddress, DEFAULT_PORT},
    name::{BadName, PlayerName},
};
use thiserror::Error;

use super::layer::{LAYER, quit};
use crate::game::{
    preferences::Preferences,
    session::{Connect, Screen, Server, Session},
    view::theme::{self, Style, column, menu_button, row, text_field},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Title), spawn)
        .add_systems(Update, withdraw_complaint.run_if(in_state(Screen::Title)));
}

#[derive(Component, Clone, Copy, PartialEq)]
enum Field {
    Name,
    HostAt,
    JoinAt,
}

#[derive(Component)]
struct Complaint;

fn spawn(
    mut commands: Commands,
    style: Res<Style>,
    preferences: Res<Preferences>,
    session: Res<Session>,
) {
    let name =
        session.attempt.as_ref().map_or_else(|| preferences.name(), |attempt| attempt.name.clone());
    let everywhere = SocketAddr::from((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT));
    let host_at = preferences.host_at.unwrap_or(everywhere).to_string();
    let server = preferences.server.clone().unwrap_or(format!("127.0.0.1:{DEFAULT_PORT}"));
    let caption = |text: &str| style.text(text.to_owned(), 13.0, style.faint);
    let form = children![
        caption("Your name"),
        (
            row(8.0),
            children![
                (Field::Name, text_field(&style, "Your name", name.as_str())),
                menu_button(&style, "Play", |world| start(world, Field::Name))
            ]
        ),
        caption("Let others join you, at this address"),
        (
            row(8.0),
            children![
                (Field::HostAt, text_field(&style, "Address to host at", &host_at)),
                menu_button(&style, "Host", |world| start(world, Field::HostAt))
            ]
        ),
        caption("Join a server"),
        (
            row(8.0),
            children![
                (Field::JoinAt, text_field(&style, "Server to join", &server)),
                menu_button(&style, "Join", |world| start(world, Field::JoinAt))
            ]
        ),
        (
            Complaint,
            style.text(
                session.failure.as_ref().map(ToString::to_string).unwrap_or_default(),
                13.0,
                style.unmet
            )
        ),
        menu_button(&style, "Quit", quit),
    ];
    let shade = LinearGradient::to_right(vec![
        Color::BLACK.with_alpha(0.92).into(),
        ColorStop::percent(Color::BLACK.with_alpha(0.8), 30),
        ColorStop::percent(Color::NONE, 62),
    ]);
    commands.spawn((
        Node {
            align_items: AlignItems::Start,
            padding: UiRect::left(px(70)),
            ..theme::whole_screen()
        },
        (
            BackgroundGradient::from(shade),
            GlobalZIndex(LAYER),
            DespawnOnExit(Screen::Title),
            TabGroup::modal(),
        ),
        children![
            (style.bold("Farstep", 76.0, style.highlight), theme::shadow()),
            (style.text("The whole island is one step away.", 18.0, style.text), theme::shadow()),
            (
                style.panel(Node {
                    width: px(380),
                    padding: px(18).all(),
                    margin: UiRect::top(px(14)),
                    ..column(7.0)
                }),
                form
            ),
        ],
    ));
}

/// It was about what the fields held before.
fn withdraw_complaint(
    fields: Query<Ref<EditableText>, With<Field>>,
    mut complaint: Single<&mut Text, With<Complaint>>,
    mut before: Local<Vec<String>>,
) {
    let now: Vec<_> = fields.iter().map(|field| field.value().to_string()).collect();
    if now != *before && !fields.iter().any(|field| field.is_added()) {
        complaint.0.clear();
    }
    *before = now;
}

/// Starts the kind of session that belongs to this field.
fn start(world: &mut World, choice: Field) {
    match read_form(world, choice) {
        Ok(connect) => {
            let mut preferences = world.resource_mut::<Preferences>();
            preferences.name = Some(connect.name.clone());
            match &connect.server {
                Server::Remote(address) => preferences.server = Some(address.to_string()),
                Server::Own(Some(address)) => preferences.host_at = Some(*address),
                Server::Own(None) | Server::Linked => (),
            }
            world.trigger(connect);
        }
        Err(why) => {
            for mut complaint in
                world.query_filtered::<&mut Text, With<Complaint>>().iter_mut(world)
            {
                complaint.0 = why.to_string();
            }
        }
    }
}

#[derive(Debug, Error)]
enum FormError {
    #[error(transparent)]
    Name(#[from] BadName),
    #[error("To host, give an IP address and a port, such as 0.0.0.0:5750.")]
    HostAt,
    #[error(transparent)]
    JoinAt(#[from] BadAddress),
}

fn read_form(world: &mut World, choice: Field) -> Result<Connect, FormError> {
    let mut fields = world.query::<(&Field, &EditableText)>();
    let mut read = |wanted| {
        fields
            .iter(world)
            .find(|(field, _)| **field == wanted)
            .map(|(_, text)| text.value().to_string())
            .unwrap_or_default()
    };
    let name = read(Field::Name).trim().parse::<PlayerName>()?;
    let server = match choice {
        Field::Name => Server::Own(None),
        Field::HostAt => {
            Server::Own(Some(read(choice).trim().parse().map_err(|_| FormError::HostAt)?))
        }
        Field::JoinAt => Server::Remote(read(choice).parse()?),
    };
    Ok(Connect { server, name, claim: None, trust: None })
}

//! Choose a character, and play alone, host or join.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::{
    input_focus::{
        FocusCause, InputFocus,
        tab_navigation::{TabGroup, TabIndex},
    },
    prelude::*,
    text::{EditableText, TextEdit},
    ui_widgets::ScrollIntoView,
};
use farstep_shared::game::{
    address::{BadAddress, DEFAULT_PORT},
    language::tr,
    name::{BadName, PlayerName},
    secret::{BadCode, OneTimeCode},
};
use thiserror::Error;

use super::layer::{LAYER, quit};
use crate::game::{
    preferences::Preferences,
    session::{
        Connect, Profile, Screen, Server, Session,
        characters::{Character, Characters},
        keyring::KeyScope,
    },
    view::{
        form_factor::{DesktopOnly, OnPhone},
        theme::{self, Style, column, menu_button, on_activate, row, show, text_field},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Title), spawn)
        .add_systems(Update, (withdraw_complaint, mark_choice).run_if(in_state(Screen::Title)));
}

#[derive(Component, Clone, Copy, PartialEq)]
enum Field {
    Name,
    HostAt,
    JoinAt,
    Code,
}

#[derive(Component)]
struct Complaint;

/// The button that makes a new character, with the session that it would start.
#[derive(Component, Default)]
struct Creation(Option<Connect>);

/// A row in the list of the player's characters.
#[derive(Component)]
struct Choice(Character);

fn spawn(
    mut commands: Commands,
    style: Res<Style>,
    preferences: Res<Preferences>,
    session: Res<Session>,
    profile: Res<Profile>,
) {
    let characters = Characters::open(&profile.data).list();
    let latest =
        session.attempt.as_ref().map_or_else(|| preferences.name(), |attempt| attempt.name.clone());
    // It may have been renamed since, or never have got in.
    let known = characters.iter().find(|it| it.name.key() == latest.key());
    let name = characters.first().filter(|_| known.is_none()).map_or(latest, |it| it.name.clone());
    let everywhere = SocketAddr::from((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT));
    let host_at = preferences.host_at.unwrap_or(everywhere).to_string();
    let server = match session.attempt.as_ref().map(|attempt| &attempt.server) {
        Some(Server::Remote(address)) => address.to_string(),
        _ => preferences.server.clone().unwrap_or(format!("127.0.0.1:{DEFAULT_PORT}")),
    };
    let caption = |text: &str| style.text(text.to_owned(), 13.0, style.faint);
    let form = children![
        caption(&tr!("title-name")),
        (
            row(8.0),
            children![
                (Field::Name, text_field(&style, &tr!("title-name"), name.as_str())),
                menu_button(&style, &tr!("title-play"), |world| start(world, Field::Name))
            ]
        ),
        caption(&tr!("title-host-caption")),
        (
            row(8.0),
            children![
                (Field::HostAt, text_field(&style, &tr!("title-host-address"), &host_at)),
                menu_button(&style, &tr!("title-host"), |world| start(world, Field::HostAt))
            ]
        ),
        caption(&tr!("title-join-caption")),
        (
            row(8.0),
            children![
                (Field::JoinAt, text_field(&style, &tr!("title-join-address"), &server)),
                menu_button(&style, &tr!("title-join"), |world| start(world, Field::JoinAt))
            ]
        ),
        caption(&tr!("title-code-caption")),
        (row(8.0), children![(Field::Code, text_field(&style, &tr!("title-code"), ""))]),
        (
            Complaint,
            style.text(
                session.failure.as_ref().map(ToString::to_string).unwrap_or_default(),
                13.0,
                style.unmet
            )
        ),
        (
            Creation::default(),
            Node { display: Display::None, ..column(0.0) },
            children![menu_button(&style, &tr!("title-create"), create)]
        ),
        menu_button(&style, &tr!("menu-quit"), quit),
    ];
    let panel = |width| {
        let narrow = OnPhone(|node, _| Node { max_width: vw(94), padding: px(12).all(), ..node });
        (style.panel(Node { width: px(width), padding: px(18).all(), ..column(7.0) }), narrow)
    };
    let wrapping = OnPhone(|node, _| Node {
        flex_wrap: FlexWrap::Wrap,
        row_gap: px(12),
        margin: UiRect::ZERO,
        ..node
    });
    let panels = Node { margin: UiRect::top(px(14)), align_items: AlignItems::Start, ..row(12.0) };
    let panels = commands.spawn((panels, wrapping, children![(panel(380), form)])).id();
    if !characters.is_empty() {
        let side = commands.spawn((ChildOf(panels), panel(270))).id();
        commands.spawn((ChildOf(side), caption(&tr!("title-characters"))));
        let room =
            commands.spawn((ChildOf(side), Node { max_height: px(205), ..column(0.0) })).id();
        let list = style.spawn_scroll_area(&mut commands, room, 4.0);
        for character in characters {
            commands.spawn((ChildOf(list), choice(&style, character)));
        }
        commands.spawn((
            ChildOf(side),
            menu_button(&style, &tr!("title-new-character"), ask_for_a_name),
        ));
    }
    let shade = LinearGradient::to_right(vec![
        Color::BLACK.with_alpha(0.92).into(),
        ColorStop::percent(Color::BLACK.with_alpha(0.8), 30),
        ColorStop::percent(Color::NONE, 62),
    ]);
    commands
        .spawn((
            Node {
                align_items: AlignItems::Start,
                padding: UiRect::left(px(70)),
                ..theme::whole_screen()
            },
            OnPhone(|node, _| Node {
                justify_content: JustifyContent::Start,
                padding: vw(3).all(),
                overflow: Overflow::scroll_y(),
                ..node
            }),
            (
                BackgroundGradient::from(shade),
                GlobalZIndex(LAYER),
                DespawnOnExit(Screen::Title),
                TabGroup::modal(),
            ),
            children![
                (style.bold("Farstep", 76.0, style.highlight), theme::shadow()),
                (style.text(tr!("title-motto"), 18.0, style.text), (theme::shadow(), DesktopOnly)),
            ],
        ))
        .add_child(panels);
}

fn choice(style: &Style, character: Character) -> impl Bundle + use<> {
    let place = match (&character.address, character.scope) {
        (Some(address), _) => tr!("title-on-address", address = address.to_string()),
        (None, KeyScope::Server(_)) => tr!("title-on-a-server"),
        (None, KeyScope::Local) => tr!("title-in-own-world"),
    };
    let layout = Node {
        padding: UiRect::axes(px(10), px(4)),
        flex_shrink: 0.0,
        overflow: Overflow::clip(),
        ..column(0.0)
    };
    let Character { name, address, .. } = character.clone();
    (
        (style.button(layout), TabIndex(0), AccessibleLabel(format!("{name}, {place}"))),
        children![
            (style.bold(name.to_string(), 15.0, style.text), TextLayout::no_wrap()),
            (style.text(place, 13.0, style.faint), TextLayout::no_wrap()),
        ],
        Choice(character),
        on_activate(move |world| {
            fill(world, Field::Name, name.as_str());
            if let Some(address) = &address {
                fill(world, Field::JoinAt, &address.to_string());
            }
        }),
    )
}

/// Returns the field's entity.
fn fill(world: &mut World, wanted: Field, value: &str) -> Option<Entity> {
    let mut fields = world.query::<(Entity, &Field, &mut EditableText)>();
    let (entity, _, mut text) = fields.iter_mut(world).find(|it| *it.1 == wanted)?;
    text.editor_mut().set_text(value);
    text.queue_edit(TextEdit::TextEnd(false));
    Some(entity)
}

fn ask_for_a_name(world: &mut World) {
    if let Some(field) = fill(world, Field::Name, "") {
        world.resource_mut::<InputFocus>().set(field, FocusCause::Navigated);
    }
}

/// Lights the rows of the character whose name is in the field, and keeps the focused row in view.
fn mark_choice(
    mut commands: Commands,
    (style, focus): (Res<Style>, Res<InputFocus>),
    fields: Query<(&Field, &EditableText)>,
    choices: Query<(Entity, &Choice, &mut BorderColor)>,
) {
    let typed = fields.iter().find(|it| *it.0 == Field::Name).map(|it| it.1.value().to_string());
    let key = typed.and_then(|name| name.trim().parse().ok()).map(|name: PlayerName| name.key());
    for (entity, Choice(character), mut border) in choices {
        let is_chosen = key == Some(character.name.key());
        border.set_if_neq(BorderColor::all(if is_chosen { style.highlight } else { style.border }));
        if focus.is_changed() && focus.get() == Some(entity) {
            commands.trigger(ScrollIntoView { entity });
        }
    }
}

/// It was about what the fields held before.
fn withdraw_complaint(
    mut commands: Commands,
    fields: Query<Ref<EditableText>, With<Field>>,
    mut before: Local<Vec<String>>,
) {
    let now: Vec<_> = fields.iter().map(|field| field.value().to_string()).collect();
    if now != *before && !fields.iter().any(|field| field.is_added()) {
        commands.queue(|world: &mut World| complain(world, "", None));
    }
    *before = now;
}

/// With `creation`, it offers to start that session all the same.
fn complain(world: &mut World, words: &str, creation: Option<Connect>) {
    if let Ok(mut text) = world.query_filtered::<&mut Text, With<Complaint>>().single_mut(world) {
        text.0 = words.into();
    }
    if let Ok((mut offer, node)) = world.query::<(&mut Creation, &mut Node)>().single_mut(world) {
        show(node, creation.is_some());
        offer.0 = creation;
    }
}

/// Starts the kind of session that belongs to this field. For a player who has a character, a name that
/// would make another may be a slip, so that is asked first. A code never makes one by mistake.
fn start(world: &mut World, choice: Field) {
    let connect = match read_form(world, choice) {
        Ok(connect) => connect,
        Err(why) => return complain(world, &why.to_string(), None),
    };
    let characters = Characters::open(&world.resource::<Profile>().data);
    let Connect { name, server, claim, .. } = &connect;
    if claim.is_some() || characters.has(name, server) || characters.list().is_empty() {
        return enter(world, connect);
    }
    let words = match server {
        Server::Remote(address) => {
            tr!("title-unplayed-on-server", name, address = address.to_string())
        }
        Server::Own(_) | Server::Linked => tr!("title-unplayed-in-own-world", name),
    };
    complain(world, &words, Some(connect));
}

fn create(world: &mut World) {
    let offered = world.query::<&Creation>().single(world).ok().and_then(|it| it.0.clone());
    if let Some(connect) = offered {
        enter(world, connect);
    }
}

fn enter(world: &mut World, connect: Connect) {
    let mut preferences = world.resource_mut::<Preferences>();
    preferences.name = Some(connect.name.clone());
    match &connect.server {
        Server::Remote(address) => preferences.server = Some(address.to_string()),
        Server::Own(Some(address)) => preferences.host_at = Some(*address),
        Server::Own(None) | Server::Linked => (),
    }
    world.trigger(connect);
}

#[derive(Debug, Error)]
enum FormError {
    #[error(transparent)]
    Name(#[from] BadName),
    #[error("{}", tr!("title-bad-host-address"))]
    HostAt,
    #[error(transparent)]
    JoinAt(#[from] BadAddress),
    #[error(transparent)]
    Code(#[from] BadCode),
    #[error("{}", tr!("title-code-without-server"))]
    CodeWithoutServer,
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
        Field::JoinAt | Field::Code => Server::Remote(read(Field::JoinAt).parse()?),
    };
    let claim = match (read(Field::Code).trim(), &server) {
        ("", _) => None,
        (code, Server::Remote(_)) => Some(code.parse::<OneTimeCode>()?.secret()),
        _ => return Err(FormError::CodeWithoutServer),
    };
    Ok(Connect { server, name, claim, trust: None })
}

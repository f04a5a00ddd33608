//! Tells a host the address to give to friends, and how many have come.

use bevy::{clipboard::Clipboard, prelude::*};
use farstep_server::game::embed::Embedded;
use farstep_shared::game::protocol::Tone;

use crate::game::view::icon::Icon;
use crate::game::{
    play::log::MessageLog,
    session::{Screen, Session},
    view::{
        frame::ViewSystems,
        theme::{self, Glyphs, Style, on_activate, row},
        tooltip::Tooltip,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), announce)
        .add_systems(Update, count.in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node { display: Display::None, ..default() }, Pickable::IGNORE)]
pub(super) struct HostingChip;

#[derive(Component)]
struct Guests;

fn announce(
    mut commands: Commands,
    chip: Single<(Entity, &mut Node), With<HostingChip>>,
    session: Res<Session>,
    mut log: ResMut<MessageLog>,
    (style, glyphs): (Res<Style>, Res<Glyphs>),
) {
    let (chip, node) = chip.into_inner();
    let address = session.embedded.as_ref().and_then(Embedded::address_to_share);
    theme::show(node, address.is_some());
    commands.entity(chip).despawn_children();
    let Some(address) = address else { return };

    let port = address.port();
    let reach = match address.ip().is_loopback() {
        true => format!("Only this machine can join, at {address}."),
        false => format!(
            "Friends on your network join at {address}. For others, forward UDP port {port} and give your public address."
        ),
    };
    log.add(Tone::Good, format!("You are hosting. {reach}"));
    let copy = move |world: &mut World| {
        let (tone, words) = match world.resource_mut::<Clipboard>().set_text(address.to_string()) {
            Ok(()) => (Tone::Plain, format!("Copied {address}.")),
            Err(why) => (Tone::Bad, format!("Cannot copy the address: {why}")),
        };
        world.resource_mut::<MessageLog>().add(tone, words);
    };
    commands.spawn((
        style.button(Node { padding: UiRect::axes(px(9), px(3)), ..row(6.0) }),
        Tooltip(format!("{} to copy the address.\n{reach}", theme::click_or_tap(&style))),
        (on_activate(copy), ChildOf(chip)),
        children![
            glyphs.icon(Icon::Users, 14.0, style.met),
            style.text(address.to_string(), 13.0, style.text),
            (Guests, style.text("", 13.0, style.faint))
        ],
    ));
}

fn count(mut words: Single<&mut Text, With<Guests>>, session: Res<Session>) {
    words.set_if_neq(Text(match session.guests() {
        0 => "no guests".into(),
        1 => "1 guest".into(),
        guests => format!("{guests} guests"),
    }));
}

//! Tells a host the address to give to friends, and how many have come.

use bevy::{clipboard::Clipboard, prelude::*};
use farstep_server::game::embed::Embedded;
use farstep_shared::game::{language::tr, protocol::Tone};

use crate::game::{
    play::log::MessageLog,
    session::{Screen, Session},
    view::{
        frame::ViewSystems,
        icon::Icon,
        reword::reworded,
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

    let (port, is_private) = (address.port(), address.ip().is_loopback());
    let address = address.to_string();
    let (named, touch) = (address.clone(), u8::from(style.touch));
    let reach = move || match is_private {
        true => tr!("hud-hosting-private", address = named),
        false => tr!("hud-hosting-network", address = named, port),
    };
    log.add(Tone::Good, tr!("hud-hosting-started", reach = reach()));
    let shown = address.clone();
    let copy = move |world: &mut World| {
        let (tone, words) = match world.resource_mut::<Clipboard>().set_text(address.clone()) {
            Ok(()) => (Tone::Plain, tr!("hud-hosting-copied", address)),
            Err(why) => (Tone::Bad, tr!("hud-hosting-copy-failed", why = why.to_string())),
        };
        world.resource_mut::<MessageLog>().add(tone, words);
    };
    commands.spawn((
        style.button(Node { padding: UiRect::axes(px(9), px(3)), ..row(6.0) }),
        reworded(move || Tooltip(tr!("hud-hosting-tip", touch, reach = reach()))),
        (on_activate(copy), ChildOf(chip)),
        children![
            glyphs.icon(Icon::Users, 14.0, style.met),
            style.text(shown, 13.0, style.text),
            (Guests, style.text("", 13.0, style.faint))
        ],
    ));
}

fn count(mut words: Single<&mut Text, With<Guests>>, session: Res<Session>) {
    words.set_if_neq(Text(tr!("hud-hosting-guests", count = session.guests())));
}

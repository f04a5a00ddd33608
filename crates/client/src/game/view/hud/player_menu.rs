//! What a click on another player's name, or on their frame, offers.

use bevy::{
    input_focus::{AutoFocus, tab_navigation::TabGroup},
    prelude::*,
    ui_widgets::{Activate, observe},
    window::PrimaryWindow,
};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        name::PlayerName,
        party::MOST_MEMBERS,
        protocol::orders::{Order, Social},
        routes::point_price,
        sheet::Sheet,
    },
    teleport::{OfferKind, Registry},
};

use super::{hand_over::ChooseGift, log::NAME_COLOUR};
use crate::teleport::widget::PushButton;
use crate::{
    game::{
        play::{
            offers::Offers,
            party::Party,
            player::{CharacterReport, GiveOrder},
        },
        view::{
            form_factor::{OnPhone, PhoneOnly},
            open::{OpenChat, Overlay},
            theme::{self, Style, menu_button},
            tooltip::Tooltip,
            touch::InTheWorld,
        },
    },
    teleport::LocalTraveller,
};

/// About as large as it gets, to keep it on the screen.
const SIZE: Vec2 = Vec2::new(280.0, 270.0);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open);
}

#[derive(Event)]
pub(super) struct OpenPlayerMenu(pub PlayerName);

/// Makes a name plate open this player's menu.
pub(super) fn opener(player: PlayerName) -> impl Bundle {
    let open = move |_: On<Activate>, mut commands: Commands| {
        commands.trigger(OpenPlayerMenu(player.clone()))
    };
    (PushButton, Pickable::default(), InTheWorld, observe(open))
}

fn open(
    open: On<OpenPlayerMenu>,
    mut commands: Commands,
    (overlay, mut next): (Res<State<Overlay>>, ResMut<NextState<Overlay>>),
    window: Single<&Window, With<PrimaryWindow>>,
    sheet: Single<&Sheet, With<LocalTraveller>>,
    (catalogue, offers): (Res<Catalogue>, Res<Offers>),
    (party, report, registry): (Res<Party>, Res<CharacterReport>, Res<Registry>),
    (scale, style): (Res<UiScale>, Res<Style>),
) {
    if *overlay != Overlay::None {
        return;
    }
    next.set(Overlay::PlayerMenu);
    let player = &open.0;
    let pointer = window.cursor_position().unwrap_or(window.size() / 2.0);
    let corner = (pointer / scale.0 + 10.0).min(window.size() / scale.0 - SIZE).max(Vec2::ZERO);
    let layout = Node {
        position_type: PositionType::Absolute,
        left: px(corner.x),
        top: px(corner.y),
        width: px(SIZE.x),
        padding: px(8).all(),
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::flex(2, 1.0),
        row_gap: px(5),
        column_gap: px(5),
        ..default()
    };
    let close = |press: On<Pointer<Press>>, mut next: ResMut<NextState<Overlay>>| {
        if press.original_event_target() == press.entity {
            next.set(Overlay::None);
        }
    };
    let backdrop = (theme::whole_screen(), GlobalZIndex(15), DespawnOnExit(Overlay::PlayerMenu));
    let backdrop = commands.spawn((backdrop, TabGroup::modal(), observe(close))).id();
    let tell = |word: &'static str, social: Social| {
        menu_button(&style, word, move |world| {
            world.trigger(GiveOrder(Order::Social(social.clone())));
            world.resource_mut::<NextState<Overlay>>().set(Overlay::None);
        })
    };
    let centred = OnPhone(|node, _| Node {
        position_type: PositionType::Relative,
        left: auto(),
        top: auto(),
        width: px(300),
        ..node
    });
    commands.spawn((style.panel(layout), centred, ChildOf(backdrop))).with_children(|menu| {
        let across = || Node { grid_column: GridPlacement::span(2), ..default() };
        menu.spawn((style.bold(player.to_string(), 15.0, NAME_COLOUR), across()));
        let members = party.0.as_ref().map_or(&[][..], |party| &party.members);
        let member = members.iter().find(|member| member.name == *player);
        if let Some(member) = member {
            menu.spawn((
                style.text(member.whereabouts(registry.world()), 12.0, style.faint),
                across(),
            ));
        }
        if offers.sent.iter().any(|sent| sent.offer.to == *player) {
            menu.spawn((tell("Withdraw offer", Social::Withdraw(player.clone())), AutoFocus));
        } else if let Some(price) = point_price(&catalogue) {
            let price = catalogue.describe(&price).join(", ");
            let visit = Tooltip(format!("Ask to go to {player}. You pay {price}."));
            let summon = Tooltip(format!("Ask {player} to come to you. They pay {price}."));
            menu.spawn((
                tell("Visit", Social::Offer(player.clone(), OfferKind::Visit)),
                visit,
                AutoFocus,
            ));
            menu.spawn((tell("Summon", Social::Offer(player.clone(), OfferKind::Summon)), summon));
        }
        let line = format!("/whisper {player} ");
        menu.spawn(menu_button(&style, "Whisper", move |world| {
            world.trigger(OpenChat(line.clone()))
        }));
        let to = player.clone();
        menu.spawn(menu_button(&style, "Hand over", move |world| {
            world.trigger(ChooseGift { entity: backdrop, to: to.clone() })
        }));
        if member.is_some() {
            if members.first().map(|leader| &leader.name) == report.name.as_ref() {
                menu.spawn(tell("Make leader", Social::Promote(player.clone())));
                menu.spawn(tell("Dismiss", Social::Dismiss(player.clone())));
            }
            menu.spawn(menu_button(&style, "Party chat", |world| {
                world.trigger(OpenChat("/party ".into()))
            }));
            menu.spawn(tell("Leave party", Social::LeaveParty));
        } else if members.len() < MOST_MEMBERS {
            let tip = Tooltip(format!("Ask {player} to join your party."));
            menu.spawn((tell("Invite", Social::Offer(player.clone(), OfferKind::Party)), tip));
        }
        menu.spawn(if sheet.ignored.contains(&player.key()) {
            tell("Unignore", Social::Unignore(player.clone()))
        } else {
            tell("Ignore", Social::Ignore(player.clone()))
        });
        let close =
            |world: &mut World| world.resource_mut::<NextState<Overlay>>().set(Overlay::None);
        menu.spawn((style.text_button("Close"), theme::on_activate(close), PhoneOnly));
    });
}

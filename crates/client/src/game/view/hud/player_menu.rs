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
        language::tr,
        moderation::OwnRole,
        name::PlayerName,
        party::MOST_MEMBERS,
        protocol::orders::{Order, Social},
        routes::point_price,
        sheet::Sheet,
    },
    teleport::{OfferKind, Registry},
};

use super::{hand_over::ChooseGift, log::NAME_COLOUR};
use crate::{
    game::{
        console::slash,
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
    teleport::{LocalTraveller, widget::PushButton},
};

/// About as large as it gets, to keep it on the screen.
const SIZE: Vec2 = Vec2::new(300.0, 400.0);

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
    (scale, style, role): (Res<UiScale>, Res<Style>, Res<OwnRole>),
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
    let tell = |word: String, social: Social| {
        menu_button(&style, &word, move |world| {
            world.trigger(GiveOrder(Order::Social(social.clone())));
            Overlay::close(world);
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
            menu.spawn((
                tell(tr!("player-menu-withdraw-offer"), Social::Withdraw(player.clone())),
                AutoFocus,
            ));
        } else if let Some(price) = point_price(&catalogue) {
            let price = catalogue.describe(&price).join(", ");
            let visit = Tooltip(tr!("player-menu-visit-tip", player, price));
            let summon = Tooltip(tr!("player-menu-summon-tip", player, price));
            menu.spawn((
                tell(tr!("player-menu-visit"), Social::Offer(player.clone(), OfferKind::Visit)),
                visit,
                AutoFocus,
            ));
            menu.spawn((
                tell(tr!("player-menu-summon"), Social::Offer(player.clone(), OfferKind::Summon)),
                summon,
            ));
        }
        let compose = |word: String, line: String| {
            menu_button(&style, &word, move |world| world.trigger(OpenChat(line.clone())))
        };
        menu.spawn(compose(tr!("player-menu-whisper"), format!("/whisper {player} ")));
        let to = player.clone();
        menu.spawn(menu_button(&style, &tr!("player-menu-hand-over"), move |world| {
            world.trigger(ChooseGift { entity: backdrop, to: to.clone() })
        }));
        if member.is_some() {
            if members.first().map(|leader| &leader.name) == report.name.as_ref() {
                menu.spawn(tell(tr!("player-menu-make-leader"), Social::Promote(player.clone())));
                menu.spawn(tell(tr!("player-menu-dismiss"), Social::Dismiss(player.clone())));
            }
            menu.spawn(compose(tr!("player-menu-party-chat"), "/party ".into()));
            menu.spawn(tell(tr!("player-menu-leave-party"), Social::LeaveParty));
        } else if members.len() < MOST_MEMBERS {
            let tip = Tooltip(tr!("player-menu-invite-tip", player));
            menu.spawn((
                tell(tr!("player-menu-invite"), Social::Offer(player.clone(), OfferKind::Party)),
                tip,
            ));
        }
        menu.spawn(if sheet.ignored.contains(&player.key()) {
            tell(tr!("player-menu-unignore"), Social::Unignore(player.clone()))
        } else {
            tell(tr!("player-menu-ignore"), Social::Ignore(player.clone()))
        });
        menu.spawn(compose(tr!("player-menu-report"), format!("/report {player} ")));
        if role.0.is_some() {
            let run = |word: String, command: String| {
                menu_button(&style, &word, move |world| {
                    slash::run(world, &command);
                    Overlay::close(world);
                })
            };
            menu.spawn((style.text(tr!("player-menu-moderate"), 12.0, style.faint), across()));
            menu.spawn(run(tr!("player-menu-status"), format!("status {player}")));
            menu.spawn(run(tr!("player-menu-history"), format!("history {player}")));
            menu.spawn(compose(tr!("player-menu-tell"), format!("/tell {player} ")));
            menu.spawn(compose(tr!("player-menu-mute"), format!("/mute {player} 10m --reason ")));
            menu.spawn(compose(tr!("player-menu-kick"), format!("/kick {player} --reason ")));
            menu.spawn(compose(
                tr!("player-menu-ban"),
                format!("/ban {player} --for 1d --reason "),
            ));
        }
        menu.spawn((
            style.text_button(&tr!("player-menu-close")),
            theme::on_activate(Overlay::close),
            PhoneOnly,
        ));
    });
}

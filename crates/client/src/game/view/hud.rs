//! The layout of everything that is on screen during play.

mod bubbles;
mod chat;
mod dialogue;
mod floaters;
mod hints;
mod hosting;
mod hotbar;
mod inventory;
mod log;
mod marks;
mod offers;
mod page;
mod panels;
mod plates;
mod player_menu;
mod prompt;
mod return_button;
mod skills;
mod spellbook;
mod tags;
mod tracker;
mod vitals;
mod warnings;

use bevy::prelude::*;

use super::{
    keys::Control,
    map::Minimap,
    theme::{column, row},
    tooltip::{KeptClear, Shortcut, Tooltip},
};
use crate::{
    game::session::Screen,
    teleport::{CastBar, HomeButton, StationPrompt},
};
pub(super) use floaters::{FLOATER_TEXT_SIZE, Floater, floater};
pub(super) use log::LOG_TEXT_SIZE;

const MARGIN: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        dialogue::plugin,
        log::plugin,
        panels::plugin,
        plates::plugin,
        prompt::plugin,
    ))
    .add_plugins((hints::plugin, vitals::plugin, return_button::plugin, tags::plugin))
    .add_plugins((chat::plugin, bubbles::plugin, offers::plugin, player_menu::plugin))
    .add_plugins((
        floaters::plugin,
        hosting::plugin,
        hotbar::plugin,
        tracker::plugin,
        warnings::plugin,
    ))
    .add_systems(Startup, spawn)
    .add_systems(Update, show.run_if(state_changed::<Screen>));
}

#[derive(Component)]
struct Hud;

fn spawn(mut commands: Commands) {
    let home_tip =
        Tooltip("Home teleport\nFree, but slow: walking or combat ends the cast.".into());
    // Each has something at the top and something at the bottom. They cannot overlap, whatever the scale.
    let strip = |align_items| {
        let justify_content = JustifyContent::SpaceBetween;
        (Node { align_items, justify_content, min_height: px(0), ..column(8.0) }, Pickable::IGNORE)
    };
    let stack = |align_items, gap| Node { align_items, min_height: px(0), ..column(gap) };
    let cards = Node { flex_shrink: 0.0, ..stack(AlignItems::Start, 5.0) };
    let middle = Node { width: percent(100), ..stack(AlignItems::Center, 6.0) };
    let corner =
        Node { position_type: PositionType::Absolute, top: px(0), right: px(0), ..default() };
    let drawer = Node { margin: UiRect::top(auto()), ..stack(AlignItems::End, 8.0) };
    let grid = Node {
        display: Display::Grid,
        width: percent(100),
        height: percent(100),
        padding: px(MARGIN).all(),
        column_gap: px(10),
        // The middle gives way to the cards on the left and to the drawer on the right.
        grid_template_columns: vec![
            GridTrack::minmax(
                MinTrackSizingFunction::Px(vitals::WIDTH),
                MaxTrackSizingFunction::Fraction(1.0),
            ),
            GridTrack::minmax(MinTrackSizingFunction::Px(0.0), MaxTrackSizingFunction::Px(520.0)),
            GridTrack::fr(1.0),
        ],
        grid_template_rows: vec![GridTrack::flex(1.0)],
        ..default()
    };
    let panels = children![panels::Drawer, (Node { flex_shrink: 0.0, ..row(6.0) }, panels::Tabs)];
    // It takes a second row only at the largest UI scale, in the narrowest windows or beside the drawer.
    let line = || {
        let (flex_wrap, justify_content) = (FlexWrap::Wrap, JustifyContent::Center);
        (
            Node {
                flex_wrap,
                justify_content,
                width: percent(100),
                flex_shrink: 0.0,
                row_gap: px(6),
                ..row(6.0)
            },
            Pickable::IGNORE,
        )
    };
    let travel =
        children![(HomeButton, home_tip, Shortcut(Control::Home)), return_button::ReturnButton];
    let actions = children![
        dialogue::DialogueView,
        (line(), children![StationPrompt::default(), prompt::Prompt]),
        CastBar,
        (line(), children![hotbar::Hotbar, (row(6.0), Pickable::IGNORE, travel)])
    ];
    let state = children![
        vitals::Vitals,
        warnings::Warnings,
        hosting::HostingChip,
        offers::OfferCards::default(),
        tracker::Tracker
    ];
    commands.spawn((
        (Hud, grid, Pickable::IGNORE),
        children![
            (
                strip(AlignItems::Start),
                children![
                    (cards, Pickable::IGNORE, state),
                    (
                        Node {
                            width: percent(100),
                            max_width: px(340),
                            min_height: px(0),
                            ..column(5.0)
                        },
                        Pickable::IGNORE,
                        children![log::LogView, chat::ChatBar]
                    ),
                ]
            ),
            (
                strip(AlignItems::Center),
                children![hints::HintView, (middle, Pickable::IGNORE, KeptClear::Above, actions)]
            ),
            (
                strip(AlignItems::End),
                children![
                    (corner, Pickable::IGNORE, children![Minimap]),
                    (drawer, Pickable::IGNORE, panels)
                ]
            ),
        ],
    ));
}

fn show(screen: Res<State<Screen>>, mut hud: Single<&mut Visibility, With<Hud>>) {
    **hud = if matches!(**screen, Screen::Entering | Screen::Playing) {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    };
}

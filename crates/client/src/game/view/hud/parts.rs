//! The pieces of the HUD. They are spawned once, and each layout puts them in frames of its own.

use bevy::prelude::*;
use farstep_shared::game::language::tr;

use super::{
    chat::ChatBar, dialogue::DialogueView, hints::HintView, hosting::HostingChip, hotbar::Hotbar,
    log::LogView, offers::OfferCards, panels, party::PartyFrames, prompt::Prompt,
    return_button::ReturnButton, stop_button::StopButton, tracker::Tracker, vitals::Vitals,
    warnings::Warnings,
};
use crate::{
    game::view::{
        form_factor::OnPhone,
        keys::Control,
        map::Minimap,
        reword::reworded,
        tooltip::{Shortcut, Tooltip},
    },
    teleport::{CastBar, HomeButton, StationPrompt},
};

/// On each of the [`Parts`].
#[derive(Component)]
pub(super) struct Part;

/// Holds the parts that the layout has no place for, and frames until they have one.
#[derive(Component)]
pub(super) struct Unplaced;

#[derive(Component)]
pub(super) struct Parts {
    pub vitals: Entity,
    pub party: Entity,
    pub warnings: Entity,
    pub hosting: Entity,
    pub offers: Entity,
    pub tracker: Entity,
    pub hint: Entity,
    pub log: Entity,
    pub chat: Entity,
    pub dialogue: Entity,
    pub station_prompt: Entity,
    pub prompt: Entity,
    pub cast_bar: Entity,
    pub stop: Entity,
    pub hotbar: Entity,
    pub home: Entity,
    pub go_back: Entity,
    pub minimap: Entity,
    pub drawer: Entity,
    pub tabs: Entity,
}

impl Parts {
    pub fn spawn(commands: &mut Commands) -> Self {
        let home = (
            (HomeButton, Shortcut(Control::Home)),
            reworded(|| Tooltip(tr!("hud-home-tip"))),
            OnPhone(|node, _| Node { min_width: px(64), height: px(48), flex_grow: 1.0, ..node }),
        );
        let slim = OnPhone(|node, _| Node {
            max_width: percent(100),
            column_gap: px(6),
            padding: UiRect { left: px(10), ..px(3).all() },
            ..node
        });
        let shrinking = OnPhone(|node, _| Node { min_width: px(0), ..node });
        Self {
            vitals: commands.spawn((Part, Vitals)).id(),
            party: commands.spawn((Part, PartyFrames::default())).id(),
            warnings: commands.spawn((Part, Warnings)).id(),
            hosting: commands.spawn((Part, HostingChip)).id(),
            offers: commands.spawn((Part, OfferCards::default())).id(),
            tracker: commands.spawn((Part, Tracker)).id(),
            hint: commands.spawn((Part, HintView)).id(),
            log: commands.spawn((Part, LogView)).id(),
            chat: commands.spawn((Part, ChatBar)).id(),
            dialogue: commands.spawn((Part, DialogueView)).id(),
            station_prompt: commands.spawn((Part, StationPrompt::default(), slim)).id(),
            prompt: commands.spawn((Part, Prompt)).id(),
            cast_bar: commands.spawn((Part, CastBar, shrinking)).id(),
            stop: commands.spawn((Part, StopButton)).id(),
            hotbar: commands.spawn((Part, Hotbar)).id(),
            home: commands.spawn((Part, home)).id(),
            go_back: commands.spawn((Part, ReturnButton)).id(),
            minimap: commands.spawn((Part, Minimap)).id(),
            drawer: commands.spawn((Part, panels::Drawer)).id(),
            tabs: commands.spawn((Part, panels::Tabs)).id(),
        }
    }
}

/// Spawns a node that only lays out its contents, and lets the pointer through.
pub(super) fn frame(commands: &mut Commands, layout: Node, contents: &[Entity]) -> Entity {
    // A part that left the HUD's tree, even for a moment, would have Bevy take its children's camera away.
    let join_tree = |In(frame), mut commands: Commands, tree: Single<Entity, With<Unplaced>>| {
        commands.entity(*tree).add_child(frame);
    };
    let frame = commands.spawn((layout, Pickable::IGNORE)).id();
    commands.run_system_cached_with(join_tree, frame);
    commands.entity(frame).add_children(contents).id()
}

/// A row that takes a second line if it must.
pub(super) fn wrapping_row() -> Node {
    Node {
        flex_wrap: FlexWrap::Wrap,
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        width: percent(100),
        flex_shrink: 0.0,
        row_gap: px(6),
        column_gap: px(6),
        ..default()
    }
}

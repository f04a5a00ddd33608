//! The realm's worlds, beside the world map. Choosing one starts the teleport there.

use bevy::{prelude::*, ui::InteractionDisabled};
use farstep_shared::{
    game::{
        language::tr,
        realm::{WorldCard, WorldState},
        routes::{self, WORLD},
    },
    teleport::{Countdown, Registry, Routes},
};

use super::lens::{COLUMN_ON_A_PHONE, SIDE};
use crate::{
    game::{
        session::Worlds,
        view::{
            form_factor::OnPhone,
            frame::ViewSystems,
            open::Panel,
            theme::{self, Style, WORLD_COLOUR, column, on_activate},
        },
    },
    teleport::TeleportStatus,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (fill, count_down).chain().in_set(ViewSystems::Draw));
}

/// It takes no room on a lone server.
#[derive(Component)]
#[require(Node { display: Display::None, width: px(170), height: vh(SIDE), ..column(8.0) }, OnPhone = COLUMN_ON_A_PHONE)]
pub(super) struct WorldList;

#[derive(Component)]
struct Advice;

#[derive(Component)]
struct Rows;

fn fill(
    mut commands: Commands,
    list: Single<(Entity, Ref<WorldList>, &mut Node)>,
    scrolled: Option<Single<&ScrollPosition, With<Rows>>>,
    (worlds, registry, style): (Res<Worlds>, Res<Registry>, Res<Style>),
) {
    let (entity, list, node) = list.into_inner();
    if !(list.is_added() || worlds.is_changed() || registry.is_changed()) {
        return;
    }
    theme::show(node, !worlds.0.is_empty());
    let scrolled = scrolled.map(|position| ScrollPosition::clone(&position)).unwrap_or_default();
    commands.entity(entity).despawn_children().with_children(|list| {
        list.spawn(style.bold(tr!("map-worlds"), 20.0, style.highlight));
        list.spawn((Advice, style.text("", 13.0, style.faint)));
        let rows = style.spawn_scroll_area(&mut list.commands(), entity, 6.0);
        list.commands().entity(rows).insert((Rows, scrolled)).with_children(|rows| {
            let (down, running): (Vec<_>, Vec<_>) =
                worlds.0.iter().partition(|it| it.state == WorldState::Down);
            for card in running.into_iter().chain(down) {
                spawn_row(rows, card, registry.world() == Some(&card.name), &style);
            }
        });
    });
}

fn spawn_row(rows: &mut ChildSpawnerCommands, card: &WorldCard, is_here: bool, style: &Style) {
    let is_full = card.players >= card.capacity;
    let people = tr!("map-world-players", count = card.players);
    let state = match card.state {
        WorldState::Down => tr!("map-world-down"),
        WorldState::Draining => tr!("map-world-closing"),
        WorldState::Up if is_here => tr!("map-world-here", people),
        WorldState::Up if is_full => tr!("map-world-full", people),
        WorldState::Up => people,
    };
    let is_open = card.state == WorldState::Up && !is_here && !is_full;
    let colour = if is_open { style.text } else { style.faint };
    let colour = if is_here { style.highlight } else { colour };
    let request = routes::change_world(&card.name);
    let layout = Node {
        padding: UiRect::axes(px(10), px(7)),
        align_items: AlignItems::Stretch,
        flex_shrink: 0.0,
        overflow: Overflow::clip(),
        ..column(3.0)
    };
    let wrapping = TextLayout::new(Justify::Center, LineBreak::WordOrCharacter);
    let share = (card.players as f32 / card.capacity.max(1) as f32).min(1.0);
    rows.spawn((
        style.button(layout),
        AccessibleLabel(tr!("map-world-label", state, world = card.name)),
        on_activate(move |world| {
            *world.resource_mut() = Panel::None;
            world.trigger(request.clone());
        }),
        children![
            (
                style.bold(card.name.as_str(), 15.0, colour),
                wrapping,
                Node { max_width: px(148), ..default() }
            ),
            (style.text(state, 12.0, style.faint), TextLayout::no_wrap()),
            (theme::trough(percent(100), 4.0), children![theme::filling(share, WORLD_COLOUR)]),
        ],
    ))
    .insert_if(InteractionDisabled, || !is_open);
}

fn count_down(
    mut advice: Single<&mut Text, With<Advice>>,
    status: Res<TeleportStatus>,
    routes: Res<Routes>,
) {
    advice.set_if_neq(Text(match status.cooldown(&routes, &WORLD) {
        Some(cooldown) => {
            tr!("map-worlds-cooldown", time = Countdown(cooldown.remaining))
        }
        None => tr!("map-worlds-prompt"),
    }));
}

//! Draws the menu: the station's name and emblem over a row for each destination.

use bevy::{
    a11y::AccessibilityNode,
    prelude::*,
    ui::InteractionDisabled,
    ui_widgets::{
        Activate, ControlOrientation, ScrollArea, ScrollIntoView, Scrollbar, ScrollbarThumb,
        observe,
    },
};
use farstep_shared::teleport::{DestinationId, Registry, Station};

use super::state::{Choose, Row, StationMenu};
use crate::teleport::{
    icons::Icons,
    style::TeleportStyle,
    widget::whole_screen,
    wording::{Phrase, TeleportWording, Words},
};

#[derive(Component)]
pub(super) struct Window {
    station: Station,
    list: Entity,
    rows: Vec<Row>,
}

#[derive(Component)]
pub(super) struct RowFor(DestinationId);

pub(super) fn draw(
    mut commands: Commands,
    menu: Res<StationMenu>,
    registry: Res<Registry>,
    icons: Res<Icons>,
    style: Res<TeleportStyle>,
    wording: Res<TeleportWording>,
    words: Words,
    window: Option<Single<(Entity, &mut Window)>>,
) {
    let visit = menu.0.as_ref().and_then(|visit| Some((visit, registry.station(&visit.station)?)));
    let mut window = window.map(Single::into_inner);
    let outdated = |window: &Window| {
        icons.is_changed() || visit.is_none_or(|(_, station)| *station != window.station)
    };
    if let Some((entity, _)) = window.take_if(|(_, window)| outdated(window)) {
        commands.entity(entity).despawn();
    }
    let Some((visit, station)) = visit else { return };

    let list = match window {
        Some((_, window)) if window.rows == visit.rows => return,
        Some((_, mut window)) => {
            window.rows = visit.rows.clone();
            commands.entity(window.list).despawn_children().id()
        }
        None => {
            spawn_window(&mut commands, station, &visit.rows, &registry, &icons, &style, &wording)
        }
    };
    for row in &visit.rows {
        spawn_row(commands.spawn(ChildOf(list)), row, &icons, &style, &wording, &words);
    }
}

/// Returns the empty list.
fn spawn_window(
    commands: &mut Commands,
    station: &Station,
    rows: &[Row],
    registry: &Registry,
    icons: &Icons,
    style: &TeleportStyle,
    wording: &TeleportWording,
) -> Entity {
    let column =
        |gap: f32| Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() };
    let list = commands
        .spawn((ScrollArea, Node { flex_grow: 1.0, overflow: Overflow::scroll_y(), ..column(5.0) }))
        .id();
    let thumb = ScrollbarThumb { border_radius: BorderRadius::all(px(3)), ..default() };
    let scrollbar = commands
        .spawn((
            Scrollbar::new(list, ControlOrientation::Vertical, 24.0),
            Node { width: px(6), flex_shrink: 0.0, ..default() },
            children![(thumb, BackgroundColor(style.border))],
        ))
        .id();
    let body = commands
        .spawn(Node { column_gap: px(6), min_height: px(0), ..default() })
        .add_children(&[list, scrollbar])
        .id();

    let emblem = registry.emblem(&station.network);
    let close = |_: On<Activate>, mut menu: ResMut<StationMenu>| menu.0 = None;
    let header = (
        Node { column_gap: px(12), align_items: AlignItems::Center, flex_shrink: 0.0, ..default() },
        children![
            icons.node(&emblem, 48.0),
            (
                Node { flex_grow: 1.0, ..column(0.0) },
                children![
                    style.bold(station.name.clone(), 22.0, style.highlight),
                    style.text(&wording.choose, 13.0, style.faint),
                ],
            ),
            (style.text_button(&wording.close), observe(close)),
        ],
    );
    let layout =
        Node { width: px(470), max_height: percent(76), padding: px(14).all(), ..column(12.0) };
    let panel = commands.spawn((style.panel(layout), children![header])).add_child(body).id();
    let window = Window { station: station.clone(), list, rows: rows.to_vec() };
    commands.spawn((window, whole_screen(), GlobalZIndex(20), Pickable::IGNORE)).add_child(panel);
    list
}

fn spawn_row(
    mut entity: EntityCommands,
    row: &Row,
    icons: &Icons,
    style: &TeleportStyle,
    wording: &TeleportWording,
    words: &Words,
) {
    let id = row.id.clone();
    let layout = Node { padding: px(7).all(), column_gap: px(12), flex_shrink: 0.0, ..default() };
    entity.insert((RowFor(id.clone()), style.button(layout)));
    entity.observe(move |_: On<Activate>, mut commands: Commands| {
        commands.trigger(Choose(id.clone()))
    });
    if row.is_here {
        entity.insert(InteractionDisabled);
    }

    let mut icon = icons.node(&row.icon, 44.0);
    icon.0.color = match row.undiscovered() {
        Some(_) => Color::BLACK.with_alpha(0.5),
        None if row.is_open() => Color::WHITE,
        None => Color::srgb(0.55, 0.55, 0.6),
    };
    entity.with_children(|parts| {
        parts.spawn(icon);
        let column = Node {
            flex_direction: FlexDirection::Column,
            flex_grow: 1.0,
            flex_basis: px(0),
            ..default()
        };
        parts.spawn((column, Pickable::IGNORE)).with_children(|lines| {
            if let Some(discovery) = row.undiscovered() {
                lines.spawn(style.bold(words.say(Phrase::Undiscovered), 17.0, style.faint));
                lines.spawn(style.text(words.say(Phrase::Hint(discovery)), 12.0, style.faint));
                return;
            }
            lines.spawn(style.bold(
                &row.name,
                17.0,
                if row.is_open() { style.text } else { style.faint },
            ));
            if row.is_here {
                lines.spawn(style.text(&wording.here, 13.0, style.highlight));
            } else if let Some((fare, affordable)) = &row.fare {
                let colour = if *affordable { style.highlight } else { style.unmet };
                lines.spawn(style.text(words.say(Phrase::Fare(fare)), 13.0, colour));
            }
            for (requirement, met) in row.requirements.iter().filter(|(it, _)| !it.is_discovery()) {
                let colour = if *met { style.met } else { style.unmet };
                let verdict = words.say(Phrase::Requirement(requirement, *met));
                lines.spawn(style.text(verdict, 13.0, colour));
                let hint = words.say(Phrase::Hint(requirement));
                if !met && !hint.is_empty() {
                    lines.spawn(style.text(hint, 12.0, style.faint));
                }
            }
        });
    });
}

pub(super) fn hide_idle_scrollbar(
    window: Single<&Window>,
    sizes: Query<&ComputedNode>,
    bars: Query<(&Scrollbar, &mut Visibility)>,
) {
    let overflows =
        sizes.get(window.list).is_ok_and(|list| list.content_size().y > list.size().y + 1.0);
    for (_, mut visibility) in bars.into_iter().filter(|(bar, _)| bar.target == window.list) {
        visibility.set_if_neq(if overflows { Visibility::Inherited } else { Visibility::Hidden });
    }
}

pub(super) fn mark_selection(
    mut commands: Commands,
    menu: Res<StationMenu>,
    style: Res<TeleportStyle>,
    rows: Query<(Entity, &RowFor, &mut BorderColor, &mut AccessibilityNode)>,
) {
    let selected = menu.0.as_ref().and_then(|visit| visit.selected.as_ref());
    for (entity, row, mut border, mut accessible) in rows {
        let is_selected = selected == Some(&row.0);
        if border.set_if_neq(BorderColor::all(if is_selected {
            style.highlight
        } else {
            Color::NONE
        })) {
            accessible.set_selected(is_selected);
            if is_selected {
                commands.trigger(ScrollIntoView { entity });
            }
        }
    }
}

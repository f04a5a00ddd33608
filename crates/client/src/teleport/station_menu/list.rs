//! Draws the menu: the station's name and emblem over a row for each destination.

use bevy::{
    a11y::AccessibilityNode,
    prelude::*,
    ui::InteractionDisabled,
    ui_widgets::{Activate, ScrollIntoView, observe},
};
use farstep_shared::teleport::{DestinationId, Registry, Station};

use super::{
    favourites::{Stars, ToggleFavourite},
    long_list::{self, LongList},
    state::{Choose, GamepadInUse, Row, StationMenu},
};
use crate::teleport::{
    icons::Icons, phrase::Phrase, style::TeleportStyle, widget::whole_screen,
    wording::TeleportWording,
};

#[derive(Component)]
pub(super) struct Window {
    station: Station,
}

/// The rows that a [`LongList`] was last reset to.
#[derive(Component, Default)]
#[require(LongList)]
pub(super) struct Listed {
    rows: Vec<Row>,
    /// The index of the selected row.
    selected: Option<usize>,
    /// Whether that row has been brought into view, after which the player may scroll away from it.
    has_scrolled: bool,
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
    mut window: Option<Single<(Entity, &Window)>>,
) {
    let station = menu.0.as_ref().and_then(|visit| registry.station(&visit.station));
    let outdated = |window: &Window| {
        icons.is_changed() || wording.is_changed() || station != Some(&window.station)
    };
    if let Some(window) = window.take_if(|window| outdated(window.1)) {
        commands.entity(window.0).despawn();
    }
    if let Some(station) = station.filter(|_| window.is_none()) {
        spawn_window(&mut commands, station, &registry, &icons, &style, &wording);
    }
}

pub(super) fn fill(
    mut commands: Commands,
    menu: Res<StationMenu>,
    (icons, style, wording): (Res<Icons>, Res<TeleportStyle>, Res<TeleportWording>),
    list: Single<(Entity, &mut Listed, &mut LongList, &mut ScrollPosition, &ComputedNode)>,
    nodes: Query<&ComputedNode>,
    mut images: ResMut<Assets<Image>>,
    mut stars: Local<Option<Stars>>,
) {
    let Some(visit) = &menu.0 else { return };
    let (entity, mut listed, mut list, mut scroll, frame) = list.into_inner();
    list.measure(&nodes, &mut scroll);
    if listed.rows != visit.rows {
        listed.rows.clone_from(&visit.rows);
        list.reset(&mut commands, visit.rows.len());
    }
    let selected = visit.rows.iter().position(|row| Some(&row.id) == visit.selected.as_ref());
    if listed.selected != selected {
        (listed.selected, listed.has_scrolled) = (selected, false);
        selected.into_iter().for_each(|index| list.approach(index, &mut scroll));
    }

    let stars = stars.get_or_insert_with(|| Stars::new(&mut images));
    let height = frame.size.y * frame.inverse_scale_factor;
    list.stop_at_end(height, &mut scroll);
    let view = scroll.y..scroll.y + height;
    list.fill(&mut commands, entity, view, |commands, index| {
        let row = &visit.rows[index];
        let mut line = commands.spawn(Node { column_gap: px(4), flex_shrink: 0.0, ..default() });
        line.with_children(|line| {
            spawn_row(line.spawn_empty(), row, &icons, &style, &wording);
            if row.undiscovered().is_none() {
                spawn_star(line.spawn_empty(), row, stars, &style, &wording);
            }
        });
        line.id()
    });
}

/// Spawns the menu's frame, whose list has no rows yet.
fn spawn_window(
    commands: &mut Commands,
    station: &Station,
    registry: &Registry,
    icons: &Icons,
    style: &TeleportStyle,
    wording: &TeleportWording,
) {
    let column =
        |gap: f32| Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() };
    let emblem = registry.emblem(&station.network);
    let close = |_: On<Activate>, mut menu: ResMut<StationMenu>| menu.0 = None;
    let header = (
        Node { column_gap: px(12), align_items: AlignItems::Center, flex_shrink: 0.0, ..default() },
        children![
            icons.node(&emblem, 48.0),
            (
                Node { flex_grow: 1.0, ..column(0.0) },
                children![
                    style.bold(
                        wording.say(Phrase::StationName(&station.id, &station.name)),
                        22.0,
                        style.highlight
                    ),
                    style.text(wording.say(Phrase::Choose), 13.0, style.faint),
                ],
            ),
            (style.text_button(&wording.say(Phrase::Close)), observe(close)),
        ],
    );
    let layout = Node {
        width: px(470),
        max_width: percent(96),
        max_height: percent(if style.touch { 96 } else { 84 }),
        padding: px(14).all(),
        ..column(12.0)
    };
    let panel = commands.spawn((style.panel(layout), children![header])).id();
    let list = style.spawn_scroll_area(commands, panel, long_list::GAP);
    commands.entity(list).insert(Listed::default());
    commands.spawn((HelpLine, style.text("", 12.0, style.faint), ChildOf(panel)));
    let window = Window { station: station.clone() };
    commands.spawn((window, whole_screen(), GlobalZIndex(20), Pickable::IGNORE)).add_child(panel);
}

fn spawn_row(
    mut entity: EntityCommands,
    row: &Row,
    icons: &Icons,
    style: &TeleportStyle,
    wording: &TeleportWording,
) {
    let id = row.id.clone();
    let layout = Node {
        padding: px(7).all(),
        column_gap: px(12),
        flex_grow: 1.0,
        flex_basis: px(0),
        ..default()
    };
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
                lines.spawn(style.bold(wording.say(Phrase::Undiscovered), 17.0, style.faint));
                lines.spawn(style.text(wording.say(Phrase::Hint(discovery)), 12.0, style.faint));
                return;
            }
            lines.spawn(style.bold(
                row.name(wording),
                17.0,
                if row.is_open() { style.text } else { style.faint },
            ));
            if row.is_here {
                lines.spawn(style.text(wording.say(Phrase::Here), 13.0, style.highlight));
            } else if let Some((fare, affordable)) = &row.fare {
                let colour = if *affordable { style.highlight } else { style.unmet };
                lines.spawn(style.text(wording.say(Phrase::Fare(fare)), 13.0, colour));
            }
            for (requirement, met) in row.requirements.iter().filter(|(it, _)| !it.is_discovery()) {
                let colour = if *met { style.met } else { style.unmet };
                let verdict = wording.say(Phrase::Requirement(requirement, *met));
                lines.spawn(style.text(verdict, 13.0, colour));
                let hint = wording.say(Phrase::Hint(requirement));
                if !met && !hint.is_empty() {
                    lines.spawn(style.text(hint, 12.0, style.faint));
                }
            }
        });
    });
}

fn spawn_star(
    mut entity: EntityCommands,
    row: &Row,
    stars: &Stars,
    style: &TeleportStyle,
    wording: &TeleportWording,
) {
    let (image, colour) = match row.is_favourite {
        true => (&stars.filled, style.highlight),
        false => (&stars.hollow, style.faint),
    };
    let picture = (
        ImageNode::new(image.clone()).with_color(colour),
        Node { width: px(22), height: px(22), ..default() },
        Pickable::IGNORE,
    );
    let layout = Node {
        width: px(42),
        flex_shrink: 0.0,
        justify_content: JustifyContent::Center,
        ..default()
    };
    let id = row.id.clone();
    entity
        .insert((style.button(layout), children![picture]))
        .insert((
            BorderColor::all(Color::NONE),
            AccessibleLabel::new(wording.say(Phrase::Favourite(&row.name(wording)))),
        ))
        .observe(move |_: On<Activate>, mut commands: Commands, mut menu: ResMut<StationMenu>| {
            // Clear the selection, or the list would scroll away from the pointer to keep it in view.
            if let Some(visit) = &mut menu.0 {
                visit.selected = None;
            }
            commands.trigger(ToggleFavourite(id.clone()));
        });
    let is_favourite = row.is_favourite;
    entity
        .entry::<AccessibilityNode>()
        .and_modify(move |mut accessible| accessible.set_selected(is_favourite));
}

#[derive(Component)]
pub(super) struct HelpLine;

pub(super) fn explain_controls(
    gamepad: Res<GamepadInUse>,
    style: Res<TeleportStyle>,
    wording: Res<TeleportWording>,
    mut line: Single<&mut Text, With<HelpLine>>,
) {
    let phrase = match (gamepad.0, style.touch) {
        (true, _) => Phrase::GamepadHelp,
        (false, true) => Phrase::TouchHelp,
        (false, false) => Phrase::FavouritesHelp,
    };
    line.set_if_neq(Text(wording.say(phrase)));
}

pub(super) fn mark_selection(
    mut commands: Commands,
    menu: Res<StationMenu>,
    style: Res<TeleportStyle>,
    rows: Query<(Entity, &RowFor, &ComputedNode, &mut BorderColor, &mut AccessibilityNode)>,
    mut listed: Single<&mut Listed>,
) {
    let selected = menu.0.as_ref().and_then(|visit| visit.selected.as_ref());
    for (entity, row, laid_out, mut border, mut accessible) in rows {
        let is_selected = selected == Some(&row.0);
        let colour = if is_selected { style.highlight } else { Color::NONE };
        if border.set_if_neq(BorderColor::all(colour)) {
            accessible.set_selected(is_selected);
        }
        // A row that has just been spawned has no place to scroll to until the next frame.
        if is_selected && !laid_out.is_empty() && !std::mem::replace(&mut listed.has_scrolled, true)
        {
            commands.trigger(ScrollIntoView { entity });
        }
    }
}

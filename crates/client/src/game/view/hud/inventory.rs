use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::{Item, ItemId, Slot},
    protocol::orders::Order,
    routes,
};

use super::{page::Page, wardrobe};
use crate::game::{
    play::player::GiveOrder,
    view::{
        theme::{self, column, on_activate, row},
        tooltip::Tooltip,
    },
};

const CELL: f32 = 57.0;

pub(super) fn fill(list: &mut ChildSpawnerCommands, page: &Page) {
    let Page { sheet, catalogue, style, .. } = *page;
    let known = || sheet.items.keys().filter_map(|id| Some((id, catalogue.items.get(id)?)));

    list.spawn(Node { flex_wrap: FlexWrap::Wrap, row_gap: px(5), flex_shrink: 0.0, ..row(5.0) })
        .with_children(|grid| {
            let carried: Vec<_> = known()
                .filter(|(id, _)| !sheet.equipped.contains(*id) || sheet.count(id.as_str()) > 1)
                .collect();
            for cell in 0..carried.len().next_multiple_of(5).max(10) {
                spawn_cell(grid, page, carried.get(cell).copied(), false);
            }
        });
    list.spawn(style.bold("Equipment", 14.0, style.faint));
    list.spawn(Node { flex_shrink: 0.0, ..row(5.0) }).with_children(|slots| {
        for (slot, name) in [
            (Slot::Head, "Head"),
            (Slot::Neck, "Neck"),
            (Slot::Back, "Back"),
            (Slot::Companion, "Companion"),
        ] {
            slots.spawn(Node { align_items: AlignItems::Center, ..column(1.0) }).with_children(
                |place| {
                    let worn = known()
                        .find(|(id, item)| item.slot == Some(slot) && sheet.equipped.contains(*id));
                    spawn_cell(place, page, worn, true);
                    place.spawn(style.text(name, 11.0, style.faint));
                },
            );
        }
    });
    wardrobe::fill(list, page);
}

fn spawn_cell(
    parent: &mut ChildSpawnerCommands,
    page: &Page,
    contents: Option<(&ItemId, &Item)>,
    worn: bool,
) {
    let Page { sheet, icons, style, .. } = *page;
    let layout = Node {
        width: px(CELL),
        height: px(CELL),
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(7)),
        ..default()
    };
    let Some((id, item)) = contents else {
        parent.spawn((layout, BackgroundColor(style.button.with_alpha(0.3))));
        return;
    };
    let count =
        if worn { 1 } else { sheet.count(id.as_str()) - u32::from(sheet.equipped.contains(id)) };
    let (order, effect) = match item.slot {
        Some(Slot::Companion) if worn => (Some(Order::Unequip(id.clone())), Some("let it rest")),
        Some(_) if worn => (Some(Order::Unequip(id.clone())), Some("take it off")),
        _ if item.teleport.is_some() => (None, Some("use it up")),
        None => (None, None),
        Some(Slot::Companion) => (Some(Order::Equip(id.clone())), Some("take it along")),
        Some(_) => (Some(Order::Equip(id.clone())), Some("wear it")),
    };
    let advice =
        effect.map(|it| format!("\n{} to {it}.", theme::click_or_tap(style))).unwrap_or_default();
    let label =
        if worn { format!("{}, worn", item.name) } else { format!("{}, {count}", item.name) };
    let tip = Tooltip(format!("{}\n{}{advice}", item.name, item.description));
    let mut cell = parent.spawn((
        style.button(layout),
        AccessibleLabel(label),
        tip,
        children![icons.node(&item.icon, 40.0)],
    ));
    match order {
        Some(order) => {
            cell.insert(on_activate(move |world| world.trigger(GiveOrder(order.clone()))))
        }
        None if item.teleport.is_some() => {
            let request = routes::use_item(id);
            cell.insert(on_activate(move |world| world.trigger(request.clone())))
        }
        None => cell.insert(BorderColor::all(Color::NONE)),
    };
    if count > 1 {
        let corner = Node {
            position_type: PositionType::Absolute,
            right: px(3),
            bottom: px(0),
            ..default()
        };
        let count = if count >= 100_000 { format!("{}k", count / 1000) } else { count.to_string() };
        cell.with_child((style.bold(count, 12.0, style.text), corner, theme::shadow()));
    }
}

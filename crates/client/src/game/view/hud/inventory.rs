use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::{Item, ItemId, Slot},
    language::tr,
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
    list.spawn(style.bold(tr!("hud-bag-equipment"), 14.0, style.faint));
    list.spawn(Node { flex_shrink: 0.0, ..row(5.0) }).with_children(|slots| {
        for (slot, name) in [
            (Slot::Head, tr!("hud-bag-head")),
            (Slot::Neck, tr!("hud-bag-neck")),
            (Slot::Back, tr!("hud-bag-back")),
            (Slot::Companion, tr!("hud-bag-companion")),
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
    let touch = u8::from(style.touch);
    let (order, advice) = match item.slot {
        Some(Slot::Companion) if worn => {
            (Some(Order::Unequip(id.clone())), Some(tr!("hud-bag-rest", touch)))
        }
        Some(_) if worn => (Some(Order::Unequip(id.clone())), Some(tr!("hud-bag-take-off", touch))),
        _ if item.teleport.is_some() => (None, Some(tr!("hud-bag-use", touch))),
        None => (None, None),
        Some(Slot::Companion) => {
            (Some(Order::Equip(id.clone())), Some(tr!("hud-bag-take-along", touch)))
        }
        Some(_) => (Some(Order::Equip(id.clone())), Some(tr!("hud-bag-wear", touch))),
    };
    let advice = advice.map(|it| format!("\n{it}")).unwrap_or_default();
    let label = if worn {
        tr!("hud-bag-worn", item = item.name)
    } else {
        format!("{}, {count}", item.name)
    };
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
        let count = if count >= 100_000 {
            tr!("hud-bag-thousands", thousands = count / 1000)
        } else {
            count.to_string()
        };
        cell.with_child((style.bold(count, 12.0, style.text), corner, theme::shadow()));
    }
}

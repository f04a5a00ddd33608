use bevy::{prelude::*, ui::InteractionDisabled};
use farstep_shared::{
    game::catalogue::Spell,
    teleport::{SpellId, TeleportRequest},
};

use super::{marks, page::Page};
use crate::game::view::{
    theme::{column, on_activate, row},
    tooltip::Tooltip,
};

pub(super) fn fill(list: &mut ChildSpawnerCommands, page: &Page) {
    marks::fill(list, page);
    let mut spells: Vec<_> = page.catalogue.spells.iter().collect();
    spells.sort_by_key(|(_, spell)| spell.level.amount);
    for (id, spell) in spells {
        spawn_spell(list, page, id.clone(), spell);
    }
}

fn spawn_spell(list: &mut ChildSpawnerCommands, page: &Page, id: SpellId, spell: &Spell) {
    let Page { sheet, catalogue, registry, icons, style, .. } = *page;
    let of_destination = registry
        .destination(&spell.destination)
        .into_iter()
        .flat_map(|destination| &destination.requirements);
    let unmet: Vec<_> = [&spell.level]
        .into_iter()
        .chain(of_destination)
        .filter(|wanted| !sheet.meets(wanted, catalogue))
        .collect();
    let missing = catalogue.describe(&sheet.shortfall(&spell.runes));
    let lacking: Vec<_> = unmet.iter().map(|wanted| wanted.text.clone()).chain(missing).collect();

    let mut tip =
        vec![format!("{}\nCosts {}.", spell.name, catalogue.describe(&spell.runes).join(", "))];
    tip.extend(unmet.iter().map(|wanted| format!("Needs {}. {}", wanted.text, wanted.hint)));
    let cast = move |world: &mut World| world.trigger(TeleportRequest::Spell(id.clone()));
    let layout = Node { padding: UiRect::axes(px(6), px(3)), flex_shrink: 0.0, ..row(8.0) };
    let mut button = list.spawn((
        style.button(layout),
        AccessibleLabel::new(&spell.name),
        Tooltip(tip.join("\n")),
        on_activate(cast),
    ));
    button.insert(BorderColor::all(Color::NONE));
    let mut icon = icons.node(&spell.icon, 38.0);
    if !lacking.is_empty() {
        button.insert(InteractionDisabled);
        icon.0.color = Color::srgb(0.45, 0.45, 0.5);
    }

    button.with_children(|parts| {
        parts.spawn(icon);
        let (note, colour) = match lacking.first() {
            Some(first) if unmet.first() == Some(&&spell.level) => {
                (format!("Needs {first}"), style.unmet)
            }
            Some(first) => (format!("Level {}. Needs {first}", spell.level.amount), style.unmet),
            None => (spell.level.text.clone(), style.faint),
        };
        parts.spawn((
            Node { flex_grow: 1.0, flex_basis: px(0), ..column(0.0) },
            Pickable::IGNORE,
            children![
                style.bold(
                    &spell.name,
                    14.0,
                    if lacking.is_empty() { style.text } else { style.faint }
                ),
                style.text(note, 11.5, colour)
            ],
        ));
        for (rune, needed) in &spell.runes {
            let held = sheet.count(rune.as_str());
            let count =
                if held > 999 { format!("999+/{needed}") } else { format!("{held}/{needed}") };
            let picture = catalogue.items.get(rune).map_or("".into(), |item| item.icon.clone());
            parts.spawn((
                Node { align_items: AlignItems::Center, ..column(0.0) },
                Pickable::IGNORE,
                children![
                    icons.node(&picture, 20.0),
                    style.text(count, 10.5, if held >= *needed { style.met } else { style.unmet })
                ],
            ));
        }
    });
}

use bevy::{
    prelude::*,
    ui::{InteractionDisabled, Selected},
};
use farstep_shared::{
    game::{casting::Lacking, catalogue::Spell, language::tr, protocol::orders::Order, routes},
    teleport::{SpellId, TeleportRequest},
};

use super::{
    marks,
    page::{Casting, Page},
    rules,
};
use crate::game::{
    play::player::GiveOrder,
    view::{
        form_factor::{DesktopOnly, OnPhone},
        open::Panel,
        theme::{GATE_COLOUR, column, on_activate, row, small_button},
        tooltip::Tooltip,
    },
};

pub(super) fn fill(list: &mut ChildSpawnerCommands, page: &Page) {
    let mut spells: Vec<_> = page.catalogue.spells.iter().collect();
    spells.sort_by_key(|(_, spell)| spell.level.amount);
    for (id, spell) in spells {
        spawn_spell(list, page, id.clone(), spell);
    }
    marks::fill(list, page);
}

pub(super) fn spawn_switch(line: &mut ChildSpawnerCommands, page: &Page) {
    let choices = [
        (
            Casting::Teleport,
            tr!("hud-spellbook-teleport"),
            tr!("hud-spellbook-teleport-label"),
            tr!("hud-spellbook-teleport-tip"),
        ),
        (
            Casting::Gate,
            tr!("hud-spellbook-gate"),
            tr!("hud-spellbook-gate-label"),
            tr!("hud-spellbook-gate-tip"),
        ),
    ];
    let lead = (
        Casting::Lead,
        tr!("hud-spellbook-lead"),
        tr!("hud-spellbook-lead-label"),
        tr!("hud-spellbook-lead-tip"),
    );
    // The line has no room for both.
    if !page.is_in_party {
        line.spawn((
            page.style.text(tr!("hud-spellbook-cast-as"), 13.0, page.style.faint),
            DesktopOnly,
        ));
    }
    for (casting, word, label, tip) in choices.into_iter().chain(page.is_in_party.then_some(lead)) {
        let choose = move |world: &mut World| world.insert_resource(casting);
        line.spawn((
            small_button(page.style, &word, choose),
            Tooltip(tip),
            OnPhone::NARROW,
            AccessibleLabel(label),
        ))
        .insert_if((Selected, BorderColor::all(GATE_COLOUR)), || casting == page.casting);
    }
}

fn spawn_spell(list: &mut ChildSpawnerCommands, page: &Page, id: SpellId, spell: &Spell) {
    let Page { sheet, catalogue, registry, icons, style, casting, .. } = *page;
    let place = registry.destination(&spell.destination).map_or(&spell.name, |place| &place.name);
    let (name, runes) = match casting {
        Casting::Teleport => (spell.name.clone(), spell.runes.clone()),
        Casting::Lead => (tr!("hud-spellbook-lead-to", place), spell.runes.clone()),
        Casting::Gate => (tr!("hud-spellbook-gate-to", place), spell.gate_runes()),
    };
    let Lacking { requirements: unmet, runes: short } =
        sheet.lacking_for(spell, &runes, registry.atlas(), catalogue);
    let missing = catalogue.describe(&short);
    let lacking: Vec<_> = unmet.iter().map(|wanted| wanted.text.clone()).chain(missing).collect();

    let mut tip = vec![name.clone()];
    tip.extend(rules::spell_timings(spell));
    tip.extend(runes.iter().map(|(rune, needed)| {
        tr!(
            "hud-spellbook-rune-cost",
            needed,
            rune = catalogue.item_name(rune),
            held = sheet.count(rune.as_str())
        )
    }));
    tip.extend(
        unmet.iter().map(|wanted| {
            tr!("hud-spellbook-needs-hint", lacking = wanted.text, hint = wanted.hint)
        }),
    );
    let cast = move |world: &mut World| match casting {
        Casting::Teleport => world.trigger(TeleportRequest::Spell(id.clone())),
        Casting::Gate | Casting::Lead => {
            if casting == Casting::Gate {
                world.trigger(GiveOrder(Order::OpenGate(id.clone())));
            } else {
                world.trigger(routes::lead(&id));
            }
            // The next click on a spell may be an escape, which neither of these is.
            world.insert_resource(Casting::Teleport);
            world.insert_resource(Panel::None);
        }
    };
    let layout = Node { padding: UiRect::axes(px(6), px(2)), flex_shrink: 0.0, ..row(7.0) };
    let mut button = list.spawn((
        style.button(layout),
        AccessibleLabel::new(&name),
        Tooltip(tip.join("\n")),
        on_activate(cast),
    ));
    button.insert(BorderColor::all(Color::NONE));
    let mut icon = icons.node(&spell.icon, 34.0);
    if !lacking.is_empty() {
        button.insert(InteractionDisabled);
        icon.0.color = Color::srgb(0.45, 0.45, 0.5);
    }

    button.with_children(|parts| {
        parts.spawn(icon);
        let (note, colour) = match lacking.first() {
            Some(first) if unmet.first() == Some(&&spell.level) => {
                (tr!("hud-needs", lacking = first), style.unmet)
            }
            Some(first) => {
                (tr!("hud-spellbook-level-needs", first, level = spell.level.amount), style.unmet)
            }
            None => match sheet.casts_left(&runes) {
                Some(casts) => {
                    (tr!("hud-spellbook-casts-left", casts, level = spell.level.text), style.faint)
                }
                None => (spell.level.text.clone(), style.faint),
            },
        };
        parts.spawn((
            Node { flex_grow: 1.0, flex_basis: px(0), ..column(0.0) },
            Pickable::IGNORE,
            children![
                style.bold(&name, 14.0, if lacking.is_empty() { style.text } else { style.faint }),
                style.text(note, 11.5, colour)
            ],
        ));
        for (rune, needed) in &runes {
            let held = sheet.count(rune.as_str());
            let picture = catalogue.items.get(rune).map_or("".into(), |item| item.icon.clone());
            parts.spawn((
                Node { align_items: AlignItems::Center, ..column(0.0) },
                Pickable::IGNORE,
                children![
                    icons.node(&picture, 20.0),
                    style.text(
                        format!("×{needed}"),
                        11.5,
                        if held >= *needed { style.met } else { style.unmet }
                    )
                ],
            ));
        }
    });
}

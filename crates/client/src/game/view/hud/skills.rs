//! Levels, and the state of each quest with what to do next.

use bevy::prelude::*;
use farstep_shared::game::{language::tr, sheet::QuestStage};

use super::page::Page;
use crate::game::view::theme::{self, column, row};

pub(super) fn fill(list: &mut ChildSpawnerCommands, page: &Page) {
    let Page { sheet, catalogue, icons, style, .. } = *page;
    let entry = || Node { flex_shrink: 0.0, margin: UiRect::bottom(px(4)), ..column(2.0) };

    for (id, skill) in &catalogue.skills {
        let experience = sheet.skills.get(id).copied().unwrap_or_default();
        let next = experience.to_next_level();
        let progress = next.map_or(tr!("hud-skills-highest"), |(needed, _)| {
            tr!("hud-skills-to-next", experience = needed.0)
        });
        let details = children![
            style.bold(format!("{} {}", skill.name, experience.level().0), 15.0, style.text),
            (
                theme::trough(percent(100), 8.0),
                children![theme::filling(next.map_or(1.0, |(_, share)| share), style.magic)]
            ),
            style.text(progress, 11.5, style.faint),
        ];
        let heading = (
            row(10.0),
            children![
                icons.node(&skill.icon, 40.0),
                (Node { flex_grow: 1.0, ..column(2.0) }, details)
            ],
        );
        list.spawn((entry(), children![heading, style.text(&skill.hint, 11.5, style.faint)]));
    }

    list.spawn(style.bold(tr!("hud-skills-quests"), 17.0, style.highlight));
    for (id, quest) in &catalogue.quests {
        let (colour, note) = match sheet.quests.get(id) {
            None => (style.text, quest.hint.clone()),
            Some(QuestStage::Done) => (style.met, tr!("hud-skills-quest-done")),
            Some(QuestStage::Started) => {
                let tallies: Vec<_> =
                    sheet.tallies(id, quest).map(|it| it.words(catalogue, page.registry)).collect();
                (
                    style.magic,
                    tr!(
                        "hud-skills-quest-started",
                        giver = quest.giver,
                        tallies = tallies.join(", ")
                    ),
                )
            }
        };
        list.spawn((
            entry(),
            children![style.bold(&quest.name, 14.0, colour), style.text(note, 11.5, style.faint)],
        ));
    }
}

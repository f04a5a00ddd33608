//! Talking to a quest giver.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, TALKING_REACH},
        language::tr,
        protocol::orders::Order,
        quests::Objective,
        sheet::{QuestStage, Sheet},
    },
    teleport::Registry,
};

use crate::{
    game::{
        play::{approach::MetGiver, player::GiveOrder},
        view::{
            form_factor::{FormFactor, OnPhone},
            frame::ViewSystems,
            open::{Dialogue, Panel},
            theme::{Style, column, on_activate, row},
        },
    },
    teleport::{LocalTraveller, Transition},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialogue>()
        .add_observer(|met: On<MetGiver>, mut dialogue: ResMut<Dialogue>| {
            dialogue.0 = Some(met.0.clone())
        })
        .add_systems(
            Update,
            (walk_away, close_drawer.run_if(resource_changed::<Dialogue>), draw)
                .chain()
                .in_set(ViewSystems::Draw),
        );
}

#[derive(Component, Default)]
#[require(Node { max_width: percent(100), min_height: px(0), ..column(0.0) }, Pickable::IGNORE)]
pub(super) struct DialogueView;

fn walk_away(
    mut dialogue: ResMut<Dialogue>,
    player: Query<&Transform, With<LocalTraveller>>,
    catalogue: Res<Catalogue>,
    transition: Res<Transition>,
) {
    let Some(quest) = &dialogue.0 else { return };
    let both = catalogue.quests.get(quest).zip(player.single().ok());
    let in_reach = both.is_some_and(|(quest, at)| {
        quest.giver_stands.position.distance(at.translation) <= TALKING_REACH
    });
    if !in_reach || transition.is_locked() {
        dialogue.0 = None;
    }
}

/// A phone has room for a dialogue or for the drawer.
fn close_drawer(dialogue: Res<Dialogue>, form: Res<FormFactor>, mut panel: ResMut<Panel>) {
    if dialogue.0.is_some() && form.is_phone() {
        panel.set_if_neq(Panel::None);
    }
}

fn draw(
    mut commands: Commands,
    view: Single<Entity, With<DialogueView>>,
    dialogue: Res<Dialogue>,
    sheet: Single<Ref<Sheet>, With<LocalTraveller>>,
    catalogue: Res<Catalogue>,
    (style, registry): (Res<Style>, Res<Registry>),
    mut opened_unfinished: Local<bool>,
) {
    if !(dialogue.is_changed() || sheet.is_changed() || catalogue.is_changed()) {
        return;
    }
    let mut view = commands.entity(*view);
    view.despawn_children();
    let Some((id, quest)) = dialogue.0.as_ref().and_then(|id| catalogue.quests.get_key_value(id))
    else {
        return;
    };

    let stage = sheet.quests.get(id).copied();
    if dialogue.is_changed() {
        *opened_unfinished = stage != Some(QuestStage::Done);
    }
    let wanted = catalogue.describe(&quest.wants).join(", ");
    let report = if wanted.is_empty() {
        tr!("hud-dialogue-report")
    } else {
        tr!("hud-dialogue-hand-in", wanted)
    };
    let unmet = sheet.unmet_for_quest(quest, &catalogue);
    let not_yet = tr!("hud-dialogue-not-yet", needs = unmet.join(", "));
    let (speech, reply) = match stage {
        None if !unmet.is_empty() => (&not_yet, None),
        None => (&quest.offer, Some(tr!("hud-dialogue-accept"))),
        Some(QuestStage::Started) => {
            (&quest.reminder, sheet.can_finish(id, quest).then_some(report))
        }
        Some(QuestStage::Done) if *opened_unfinished => (&quest.thanks, None),
        Some(QuestStage::Done) => (&quest.farewell, None),
    };

    let is_asked = stage.map_or(unmet.is_empty(), |stage| stage == QuestStage::Started);

    view.with_children(|view| {
        view.spawn(style.panel(Node {
            width: px(440),
            max_width: percent(100),
            min_height: px(0),
            padding: px(16).all(),
            ..column(10.0)
        }))
        .insert(OnPhone(|node, _| Node { width: percent(100), padding: px(12).all(), ..node }))
        .with_children(|panel| {
            panel.spawn(style.bold(&quest.giver, 18.0, style.highlight));
            let parent = panel.target_entity();
            let page = style.spawn_scroll_area(&mut panel.commands(), parent, 0.0);
            let words =
                (style.text(speech, 14.5, style.text), Node { flex_shrink: 0.0, ..default() });
            panel.commands().spawn((words, ChildOf(page)));
            for tally in sheet
                .tallies(id, quest)
                .filter(|it| is_asked && matches!(it.objective, Objective::Defeat(_)))
            {
                let words = tr!("rules-quest-defeat", tally = tally.words(&catalogue, &registry));
                let words =
                    style.text(words, 13.0, if tally.is_met() { style.met } else { style.faint });
                panel.commands().spawn((
                    words,
                    Node { flex_shrink: 0.0, ..default() },
                    ChildOf(page),
                ));
            }
            panel.spawn(Node { justify_content: JustifyContent::End, ..row(8.0) }).with_children(
                |replies| {
                    if let Some(reply) = reply {
                        let id = id.clone();
                        replies.spawn((
                            style.text_button(&reply),
                            on_activate(move |world| {
                                world.trigger(GiveOrder(Order::Talk(id.clone())))
                            }),
                        ));
                    }
                    replies.spawn((
                        style.text_button(&tr!("hud-dialogue-leave")),
                        on_activate(|world| world.resource_mut::<Dialogue>().0 = None),
                    ));
                },
            );
        });
    });
}

//! Draws the confirm dialog: "Teleport to Elderwood?".

use bevy::{
    prelude::*,
    ui::InteractionDisabled,
    ui_widgets::{Activate, observe},
};

use super::state::{Answer, StationMenu, TravelAdvice};
use crate::teleport::{
    icons::Icons, phrase::Phrase, style::TeleportStyle, widget::whole_screen,
    wording::TeleportWording,
};

#[derive(Component)]
pub(super) struct Dialog;

pub(super) fn draw(
    mut commands: Commands,
    menu: Res<StationMenu>,
    advice: Res<TravelAdvice>,
    icons: Res<Icons>,
    style: Res<TeleportStyle>,
    wording: Res<TeleportWording>,
    dialog: Option<Single<Entity, With<Dialog>>>,
) {
    if !(menu.is_changed() || advice.is_changed() || icons.is_changed() || wording.is_changed()) {
        return;
    }
    if let Some(dialog) = dialog {
        commands.entity(*dialog).despawn();
    }
    let Some((focus, row)) = menu.0.as_ref().and_then(|visit| visit.asking.zip(visit.selection()))
    else {
        return;
    };

    let layout = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        row_gap: px(14),
        padding: UiRect::axes(px(30), px(22)),
        max_width: px(440),
        margin: UiRect::horizontal(px(8)),
        ..default()
    };
    // The backdrop takes the pointer, so that the list behind cannot be clicked.
    let backdrop =
        (Dialog, whole_screen(), BackgroundColor(Color::BLACK.with_alpha(0.7)), GlobalZIndex(21));
    let backdrop = commands.spawn(backdrop).id();
    commands.spawn((style.panel(layout), ChildOf(backdrop))).with_children(|panel| {
        panel.spawn(icons.node(&row.icon, 72.0));
        panel.spawn(style.bold(
            wording.say(Phrase::Confirm(&row.name(&wording))),
            20.0,
            style.text,
        ));
        if let Some((fare, affordable)) = &row.fare {
            let colour = if *affordable { style.highlight } else { style.unmet };
            panel.spawn(style.text(wording.say(Phrase::Fare(fare)), 15.0, colour));
        }
        if let Some(refusal) = &advice.0 {
            // The refusal is not a tooltip, so that a player with no mouse sees it too.
            let bubble = style.panel(Node { padding: UiRect::axes(px(10), px(5)), ..default() });
            panel.spawn((
                bubble,
                children![style.text(wording.say(Phrase::Refusal(refusal)), 13.0, style.unmet)],
            ));
        }
        panel.spawn(Node { column_gap: px(14), ..default() }).with_children(|buttons| {
            for (answer, phrase) in [(Answer::Yes, Phrase::Yes), (Answer::No, Phrase::No)] {
                let disabled = answer == Answer::Yes && advice.0.is_some();
                let layout = Node {
                    min_width: px(110),
                    padding: UiRect::horizontal(px(10)),
                    height: px(38),
                    justify_content: JustifyContent::Center,
                    ..default()
                };
                let mut button = buttons.spawn((
                    style.button(layout),
                    observe(move |_: On<Activate>, mut commands: Commands| {
                        commands.trigger(answer)
                    }),
                    children![style.bold(
                        wording.say(phrase),
                        16.0,
                        if disabled { style.faint.darker(0.2) } else { style.text }
                    )],
                ));
                if disabled {
                    button.insert(InteractionDisabled);
                } else if answer == focus {
                    button.insert(BorderColor::all(style.highlight));
                }
            }
        });
    });
}

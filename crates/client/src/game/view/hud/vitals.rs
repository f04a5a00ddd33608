//! The player's name, health and afflictions.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Body, Health},
    },
    teleport::{Countdown, Refusal},
};
use lucide_icons::Icon;

use crate::{
    game::{
        player::Dossier,
        view::{
            ViewSystems,
            theme::{self, Glyphs, Style, column, row},
        },
    },
    teleport::{LocalTraveller, TravelAdvice},
};

pub(super) const HEALTH_COLOUR: Color = Color::srgb(0.86, 0.26, 0.24);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (draw, advise).in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node, Pickable::IGNORE)]
pub(super) struct Vitals;

#[derive(PartialEq, Default)]
struct Shown {
    name: String,
    health: Health,
    warnings: Vec<(char, String)>,
}

fn draw(
    mut commands: Commands,
    vitals: Single<Entity, With<Vitals>>,
    player: Single<(&Body, &Transform), With<LocalTraveller>>,
    dossier: Res<Dossier>,
    catalogue: Res<Catalogue>,
    style: Res<Style>,
    glyphs: Res<Glyphs>,
    mut shown: Local<Shown>,
) {
    let (afflictions, health) = (dossier.afflictions, player.0.health);
    let zone = catalogue.zone_at(player.1.translation);
    let warnings = [
        afflictions.in_combat().then(|| (Icon::Swords, "In combat".into())),
        (!afflictions.teleblock.is_zero())
            .then(|| (Icon::Lock, format!("Teleblocked {}", Countdown(afflictions.teleblock)))),
        zone.map(|zone| (Icon::Ban, format!("No teleport leaves {}", zone.name))),
    ];
    let warnings: Vec<(Icon, String)> = warnings.into_iter().flatten().collect();
    let name = dossier.name.as_ref().map(ToString::to_string).unwrap_or_default();
    let now = Shown {
        name,
        health,
        warnings: warnings.iter().map(|(icon, text)| (icon.unicode(), text.clone())).collect(),
    };
    if *shown == now {
        return;
    }

    let heading = (
        Node { justify_content: JustifyContent::SpaceBetween, ..row(12.0) },
        children![
            style.bold(&now.name, 16.0, style.highlight),
            style.text(format!("{} / {}", health.current, health.full), 14.0, style.text)
        ],
    );
    let bar = (
        theme::trough(percent(100), 12.0),
        children![theme::filling(health.fraction(), HEALTH_COLOUR)],
    );
    let card = style.panel(Node {
        min_width: px(220),
        padding: UiRect::axes(px(12), px(9)),
        ..column(5.0)
    });
    commands
        .entity(*vitals)
        .insert(Node { align_items: AlignItems::Start, ..column(5.0) })
        .despawn_children()
        .with_children(|vitals| {
            vitals.spawn((card, children![heading, bar]));
            for (icon, text) in warnings {
                let chip = style.panel(Node { padding: UiRect::axes(px(9), px(3)), ..row(6.0) });
                vitals.spawn((
                    chip,
                    children![
                        glyphs.icon(icon, 14.0, style.unmet),
                        style.text(text, 13.0, style.unmet)
                    ],
                ));
            }
        });
    *shown = now;
}

fn advise(dossier: Res<Dossier>, mut advice: ResMut<TravelAdvice>) {
    let afflictions = dossier.afflictions;
    // Whole seconds, so that the dialog is drawn again only when its words change.
    let teleblock = Duration::from_secs(afflictions.teleblock.as_secs_f32().ceil() as u64);
    let in_combat = afflictions.in_combat().then_some(Refusal::InCombat);
    advice.set_if_neq(TravelAdvice(
        in_combat.or((!teleblock.is_zero()).then_some(Refusal::Teleblocked(teleblock))),
    ));
}

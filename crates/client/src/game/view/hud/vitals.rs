//! The player's name, health and afflictions.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, character::Body},
    teleport::{Countdown, Refusal},
};
use lucide_icons::Icon;

use crate::{
    game::{
        play::player::CharacterReport,
        view::{
            frame::ViewSystems,
            theme::{self, Glyphs, Style, column, row},
        },
    },
    teleport::{LocalTraveller, TravelAdvice},
};

pub(super) const HEALTH_COLOUR: Color = Color::srgb(0.86, 0.26, 0.24);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build)
        .add_systems(Update, (show_health, show_warnings, advise).in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node, Pickable::IGNORE)]
pub(super) struct Vitals;

#[derive(Component)]
struct Parts {
    name: Entity,
    figures: Entity,
    filling: Entity,
    warnings: Entity,
}

fn build(add: On<Add, Vitals>, mut commands: Commands, style: Res<Style>) {
    let list = || (Node { align_items: AlignItems::Start, ..column(5.0) }, Pickable::IGNORE);
    let parts = Parts {
        name: commands.spawn(style.bold("", 16.0, style.highlight)).id(),
        figures: commands.spawn(style.text("", 14.0, style.text)).id(),
        filling: commands.spawn(theme::filling(1.0, HEALTH_COLOUR)).id(),
        warnings: commands.spawn(list()).id(),
    };
    let heading = Node { justify_content: JustifyContent::SpaceBetween, ..row(12.0) };
    let heading = commands.spawn(heading).add_children(&[parts.name, parts.figures]).id();
    let bar = commands.spawn(theme::trough(percent(100), 12.0)).add_child(parts.filling).id();
    let card = style.panel(Node {
        min_width: px(220),
        padding: UiRect::axes(px(12), px(9)),
        ..column(5.0)
    });
    let card = commands.spawn(card).add_children(&[heading, bar]).id();
    commands.entity(add.entity).add_children(&[card, parts.warnings]).insert((list(), parts));
}

fn show_health(
    parts: Single<&Parts>,
    body: Single<&Body, With<LocalTraveller>>,
    report: Res<CharacterReport>,
    mut texts: Query<&mut Text>,
    mut nodes: Query<&mut Node>,
) -> Result {
    let (name, health) = (report.name.as_ref().map(ToString::to_string), body.health);
    texts.get_mut(parts.name)?.set_if_neq(Text(name.unwrap_or_default()));
    texts.get_mut(parts.figures)?.set_if_neq(Text(format!("{} / {}", health.current, health.full)));
    nodes
        .get_mut(parts.filling)?
        .map_unchanged(|node| &mut node.width)
        .set_if_neq(percent(100.0 * health.fraction()));
    Ok(())
}

fn show_warnings(
    mut commands: Commands,
    parts: Single<&Parts>,
    player: Single<&Transform, With<LocalTraveller>>,
    report: Res<CharacterReport>,
    catalogue: Res<Catalogue>,
    style: Res<Style>,
    glyphs: Res<Glyphs>,
    mut shown: Local<Vec<String>>,
) {
    let afflictions = report.afflictions;
    let warnings = [
        afflictions.in_combat().then(|| (Icon::Swords, "In combat".into())),
        (!afflictions.teleblock.is_zero())
            .then(|| (Icon::Lock, format!("Teleblocked {}", Countdown(afflictions.teleblock)))),
        catalogue
            .zone_at(player.translation)
            .map(|zone| (Icon::Ban, format!("No teleport leaves {}", zone.name))),
    ];
    let (icons, words): (Vec<_>, Vec<String>) = warnings.into_iter().flatten().unzip();
    if *shown == words {
        return;
    }
    commands.entity(parts.warnings).despawn_children().with_children(|list| {
        for (icon, text) in icons.into_iter().zip(&words) {
            let chip = style.panel(Node { padding: UiRect::axes(px(9), px(3)), ..row(6.0) });
            list.spawn((
                chip,
                children![
                    glyphs.icon(icon, 14.0, style.unmet),
                    style.text(text, 13.0, style.unmet)
                ],
            ));
        }
    });
    *shown = words;
}

fn advise(report: Res<CharacterReport>, mut advice: ResMut<TravelAdvice>) {
    let afflictions = report.afflictions;
    // Whole seconds, so that the dialog is drawn again only when its words change.
    let teleblock = Duration::from_secs(afflictions.teleblock.as_secs_f32().ceil() as u64);
    let in_combat = afflictions.in_combat().then_some(Refusal::InCombat);
    advice.set_if_neq(TravelAdvice(
        in_combat.or((!teleblock.is_zero()).then_some(Refusal::Teleblocked(teleblock))),
    ));
}

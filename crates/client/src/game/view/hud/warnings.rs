//! What ails the player: low health, a fight, a teleblock, or a zone with no way out.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, character::Body, language::tr},
    teleport::{Countdown, Refusal},
};

use super::{rules, vitals::HEALTH_COLOUR};
use crate::{
    game::{
        play::player::CharacterReport,
        session::Screen,
        view::{
            frame::ViewSystems,
            icon::Icon,
            theme::{self, Glyphs, Style, column, row},
        },
    },
    teleport::{LocalTraveller, Transition, TravelAdvice},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn_rim)
        .add_systems(Update, (list, redden, advise).in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node { display: Display::None, align_items: AlignItems::Start, ..column(5.0) }, Pickable::IGNORE)]
pub(super) struct Warnings;

/// The screen's edge, which turns red at low health.
#[derive(Component)]
struct Rim;

fn spawn_rim(mut commands: Commands) {
    let stops = vec![
        ColorStop::percent(HEALTH_COLOUR.with_alpha(0.0), 58),
        HEALTH_COLOUR.with_alpha(0.6).into(),
    ];
    commands.spawn((
        (Rim, Node { display: Display::None, ..theme::whole_screen() }, GlobalZIndex(-2)),
        BackgroundGradient::from(RadialGradient::new(
            UiPosition::CENTER,
            RadialGradientShape::FarthestCorner,
            stops,
        )),
        (Pickable::IGNORE, DespawnOnExit(Screen::Playing)),
    ));
}

fn redden(rim: Single<&mut Node, With<Rim>>, body: Single<&Body, With<LocalTraveller>>) {
    theme::show(rim.into_inner(), body.health.is_low());
}

fn list(
    mut commands: Commands,
    list: Single<(Entity, &mut Node), With<Warnings>>,
    player: Single<(&Transform, &Body), With<LocalTraveller>>,
    (report, catalogue, transition): (Res<CharacterReport>, Res<Catalogue>, Res<Transition>),
    (style, glyphs): (Res<Style>, Res<Glyphs>),
    mut shown: Local<Vec<String>>,
) {
    let ((at, body), afflictions) = (*player, report.afflictions);
    let remedy =
        || if afflictions.in_combat() { tr!("hud-warning-flee") } else { tr!("hud-warning-rest") };
    let warnings = [
        body.health.is_low().then(|| (Icon::HeartCrack, remedy())),
        afflictions.in_combat().then(|| (Icon::Swords, tr!("hud-warning-combat"))),
        (!afflictions.teleblock.is_zero()).then(|| {
            (Icon::Lock, tr!("hud-warning-teleblock", time = Countdown(afflictions.teleblock)))
        }),
        catalogue
            .sealed_zone_at(transition.space(), at.translation)
            .map(|zone| (Icon::Ban, tr!("hud-warning-zone", zone = zone.name))),
    ];
    let bars =
        catalogue.zones_at(transition.space(), at.translation).filter_map(rules::barred_ways_out);
    let warnings = warnings.into_iter().flatten().chain(bars.map(|words| (Icon::Ban, words)));
    let (icons, words): (Vec<_>, Vec<String>) = warnings.unzip();
    if *shown == words {
        return;
    }
    let (list, node) = list.into_inner();
    theme::show(node, !words.is_empty());
    commands.entity(list).despawn_children().with_children(|list| {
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

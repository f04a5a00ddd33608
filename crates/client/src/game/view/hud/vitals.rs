//! The player's name, health and progress in Magic.

use bevy::prelude::*;
use farstep_shared::game::{catalogue::Catalogue, character::Body, language::tr, sheet::Sheet};

use crate::{
    game::{
        play::player::CharacterReport,
        view::{
            form_factor::OnPhone,
            frame::ViewSystems,
            theme::{self, Style, column, row},
        },
    },
    teleport::LocalTraveller,
};

pub(super) const HEALTH_COLOUR: Color = Color::srgb(0.86, 0.26, 0.24);
/// Of this card, and of those under it.
pub(super) const WIDTH: f32 = 250.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build).add_systems(Update, show.in_set(ViewSystems::Draw));
}

#[derive(Component)]
pub(super) struct Vitals;

#[derive(Component)]
struct Parts {
    name: Entity,
    figures: Entity,
    health: Entity,
    level: Entity,
    progress: Entity,
}

fn build(add: On<Add, Vitals>, mut commands: Commands, style: Res<Style>) {
    let parts = Parts {
        name: commands.spawn(style.bold("", 16.0, style.highlight)).id(),
        figures: commands.spawn((style.text("", 14.0, style.text), TextLayout::no_wrap())).id(),
        health: commands.spawn(theme::filling(1.0, HEALTH_COLOUR)).id(),
        level: commands.spawn((style.text("", 12.0, style.faint), TextLayout::no_wrap())).id(),
        progress: commands.spawn(theme::filling(0.0, style.magic)).id(),
    };
    let line = || Node { justify_content: JustifyContent::SpaceBetween, ..row(12.0) };
    let clipped =
        OnPhone(|node, _| Node { min_width: px(0), overflow: Overflow::clip_x(), ..node });
    let name = commands.spawn((Node::default(), clipped)).add_child(parts.name).id();
    let heading = commands.spawn(line()).add_children(&[name, parts.figures]).id();
    let health = commands.spawn(theme::trough(percent(100), 12.0)).add_child(parts.health).id();
    let progress = commands.spawn(theme::trough(percent(68), 5.0)).add_child(parts.progress).id();
    let magic = commands.spawn(line()).add_children(&[parts.level, progress]).id();
    let card = style.panel(Node {
        min_width: px(WIDTH),
        padding: UiRect::axes(px(12), px(7)),
        flex_shrink: 0.0,
        ..column(4.0)
    });
    commands.entity(add.entity).add_children(&[heading, health, magic]).insert((
        card,
        OnPhone::FULL_WIDTH,
        parts,
    ));
}

fn show(
    parts: Single<&Parts>,
    player: Single<(Ref<Body>, Ref<Sheet>), With<LocalTraveller>>,
    (report, catalogue): (Res<CharacterReport>, Res<Catalogue>),
    mut texts: Query<&mut Text>,
    mut nodes: Query<&mut Node>,
) -> Result {
    let (body, sheet) = player.into_inner();
    if !(body.is_changed() || sheet.is_changed() || catalogue.is_changed()) {
        return Ok(());
    }
    let (health, magic) =
        (body.health, sheet.skills.get(&catalogue.magic()).copied().unwrap_or_default());
    let words = [
        (parts.name, report.name.as_ref().map(ToString::to_string).unwrap_or_default()),
        (parts.figures, format!("{} / {}", health.current, health.full)),
        (parts.level, tr!("hud-magic-level", level = magic.level().0)),
    ];
    for (part, words) in words {
        texts.get_mut(part)?.set_if_neq(Text(words));
    }
    let progress = magic.to_next_level().map_or(1.0, |(_, share)| share);
    theme::fill_to(nodes.get_mut(parts.health)?, health.fraction());
    theme::fill_to(nodes.get_mut(parts.progress)?, progress);
    Ok(())
}

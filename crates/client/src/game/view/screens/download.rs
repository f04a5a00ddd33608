//! The bar that shows a server's content coming: under the loading screen's words, or at the top
//! during play.

use bevy::prelude::*;
use farstep_shared::game::language::tr;

use super::layer::LAYER;
use crate::game::{
    session::{CurrentConnection, Download, Screen},
    view::{
        frame::ViewSystems,
        theme::{self, Style},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ViewSystems::Draw));
}

#[derive(Component)]
struct Bar {
    filling: Entity,
    words: Entity,
}

fn show(
    mut commands: Commands,
    download: Option<Single<&Download, With<CurrentConnection>>>,
    bar: Option<Single<(Entity, &Bar)>>,
    mut nodes: Query<&mut Node>,
    mut texts: Query<&mut Text>,
    screen: Res<State<Screen>>,
    style: Res<Style>,
) -> Result {
    match (download.map(|it| it.progress()).filter(|it| it.expected > 0), bar.as_deref()) {
        (None, None) => (),
        (None, Some(&(entity, _))) => commands.entity(entity).despawn(),
        (Some(_), None) => spawn(&mut commands, &style, *screen == Screen::Entering),
        (Some(progress), Some((_, bar))) => {
            let [received, expected] =
                [progress.received, progress.expected].map(|it| it as f32 / 1e6);
            theme::fill_to(nodes.get_mut(bar.filling)?, (received / expected).min(1.0));
            let [received, expected] = [received, expected].map(|it| format!("{it:.1}"));
            let words = tr!("loading-download", received, expected);
            texts.get_mut(bar.words)?.set_if_neq(Text(words));
        }
    }
    Ok(())
}

fn spawn(commands: &mut Commands, style: &Style, is_entering: bool) {
    let filling = commands.spawn(theme::filling(0.0, style.highlight)).id();
    let trough = commands
        .spawn((theme::trough(px(300), 8.0), Outline::new(px(1), px(2), style.faint)))
        .add_child(filling)
        .id();
    let words = commands.spawn(style.text("", 14.0, style.faint)).id();
    let node = Node {
        position_type: PositionType::Absolute,
        top: percent(if is_entering { 61 } else { 3 }),
        width: percent(100),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        row_gap: px(10),
        ..default()
    };
    commands
        .spawn((Bar { filling, words }, node, GlobalZIndex(LAYER), Pickable::IGNORE))
        .add_children(&[trough, words]);
}

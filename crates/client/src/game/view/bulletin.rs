//! Shows the [`Bulletin`] over the game, which goes on behind it.

use bevy::prelude::*;
use farstep_shared::game::{language::tr, protocol::Tone};

use super::{
    open::Panel,
    theme::{Style, column, row, small_button},
};
use crate::game::{play::bulletin::Bulletin, session::Screen};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.run_if(resource_changed_or_removed::<Bulletin>))
        .add_systems(
            Update,
            close.run_if(resource_changed::<Panel>.and_then(not(resource_equals(Panel::None)))),
        )
        .add_systems(OnExit(Screen::Playing), close);
}

#[derive(Component)]
struct Board;

fn close(world: &mut World) {
    world.remove_resource::<Bulletin>();
}

fn draw(
    mut commands: Commands,
    bulletin: Option<Res<Bulletin>>,
    boards: Query<Entity, With<Board>>,
    style: Res<Style>,
) {
    boards.iter().for_each(|board| commands.entity(board).despawn());
    let Some(bulletin) = bulletin else { return };
    let layout = Node {
        position_type: PositionType::Absolute,
        left: percent(18),
        width: percent(64),
        top: px(10),
        max_height: percent(55),
        padding: px(12).all(),
        ..column(6.0)
    };
    let colour = if bulletin.tone == Tone::Bad { style.unmet } else { style.highlight };
    // Bevy's own font has one width, which tables and the marks under a fault need. But it has only ASCII.
    let face = if bulletin.text.is_ascii() { default() } else { style.font.clone().into() };
    let font = TextFont { font: face, font_size: FontSize::Px(12.0), ..default() };
    let text = (
        Text::new(&bulletin.text),
        font,
        TextColor(style.text),
        Node { flex_shrink: 0.0, ..default() },
    );
    let heading = (
        Node { justify_content: JustifyContent::SpaceBetween, flex_shrink: 0.0, ..row(8.0) },
        children![
            style.bold(&bulletin.title, 14.0, colour),
            small_button(&style, &tr!("bulletin-close"), close)
        ],
    );
    let board =
        commands.spawn((Board, style.panel(layout), GlobalZIndex(14), children![heading])).id();
    let area = style.spawn_scroll_area(&mut commands, board, 0.0);
    commands.spawn((text, ChildOf(area)));
}

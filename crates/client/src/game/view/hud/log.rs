use bevy::prelude::*;
use farstep_shared::game::protocol::Tone;

use crate::game::{
    play::log::MessageLog,
    view::{
        frame::ViewSystems,
        theme::{self, Style, column},
    },
};

const LINES: usize = 5;

pub const LOG_TEXT_SIZE: f32 = 13.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.run_if(resource_changed::<MessageLog>).in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node, Pickable::IGNORE)]
pub(super) struct LogView;

fn draw(
    mut commands: Commands,
    view: Single<Entity, With<LogView>>,
    log: Res<MessageLog>,
    style: Res<Style>,
) {
    let node = Node {
        display: if log.entries.is_empty() { Display::None } else { Display::Flex },
        width: percent(100),
        max_width: px(318),
        padding: UiRect::axes(px(11), px(8)),
        border_radius: BorderRadius::all(px(10)),
        ..column(2.0)
    };
    let mut view = commands.entity(*view);
    view.insert((node, BackgroundColor(style.panel.with_alpha(0.86)))).despawn_children();
    for (age, (tone, text)) in log.entries.iter().rev().take(LINES).enumerate().rev() {
        let colour = match tone {
            Tone::Plain => style.text,
            Tone::Good => style.highlight,
            Tone::Bad => style.unmet,
        };
        view.with_child((
            style.text(text, LOG_TEXT_SIZE, colour.with_alpha(1.0 - 0.15 * age as f32)),
            theme::shadow(),
        ));
    }
}

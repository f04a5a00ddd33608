use bevy::{prelude::*, text::LineBreak};
use farstep_shared::game::{chat::Voice, protocol::Tone};

use crate::game::{
    play::log::{Entry, MessageLog, heading},
    view::{
        frame::ViewSystems,
        open::Overlay,
        theme::{self, Style, VISIT_COLOUR, column},
    },
};

const LINES: usize = 5;
/// More of the past shows while the player is writing.
const LINES_IN_CHAT: usize = 12;
const MOST_HEIGHT: f32 = 250.0;

pub const LOG_TEXT_SIZE: f32 = 13.0;
pub(super) const NAME_COLOUR: Color = Color::srgb(0.7, 0.88, 1.0);

pub(super) fn plugin(app: &mut App) {
    let is_outdated = resource_changed::<MessageLog>.or_eager(state_changed::<Overlay>);
    app.add_systems(Update, draw.run_if(is_outdated).in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node, Pickable::IGNORE)]
pub(super) struct LogView;

fn draw(
    mut commands: Commands,
    view: Single<Entity, With<LogView>>,
    log: Res<MessageLog>,
    overlay: Res<State<Overlay>>,
    style: Res<Style>,
) {
    // If the lines do not fit, it is the oldest that are cut off.
    let node = Node {
        display: if log.entries.is_empty() { Display::None } else { Display::Flex },
        min_height: px(0),
        max_height: px(MOST_HEIGHT),
        padding: UiRect::axes(px(11), px(8)),
        border_radius: BorderRadius::all(px(10)),
        justify_content: JustifyContent::End,
        overflow: Overflow::clip(),
        ..column(2.0)
    };
    let (lines, fading) =
        if *overlay == Overlay::Chat { (LINES_IN_CHAT, 0.0) } else { (LINES, 0.12) };
    let mut view = commands.entity(*view);
    view.insert((node, BackgroundColor(style.panel.with_alpha(0.86)))).despawn_children();
    view.with_children(|view| {
        for (age, entry) in log.entries.iter().rev().take(lines).enumerate().rev() {
            spawn_line(view, entry, 1.0 - fading * age as f32, &style);
        }
    });
}

fn spawn_line(view: &mut ChildSpawnerCommands, entry: &Entry, alpha: f32, style: &Style) {
    let colour = match (&entry.voice, entry.tone) {
        (Some(Voice::Say(_)), _) => NAME_COLOUR,
        (Some(Voice::Whisper(_) | Voice::WhisperTo(_)), _) => VISIT_COLOUR,
        (Some(Voice::Announcement), _) | (None, Tone::Good) => style.highlight,
        (None, Tone::Plain) => style.text,
        (None, Tone::Bad) => style.unmet,
    };
    let layout =
        (Node { flex_shrink: 0.0, ..default() }, TextLayout::linebreak(LineBreak::WordOrCharacter));
    let mut line = view.spawn((layout, theme::shadow()));
    let Some(heading) = entry.voice.as_ref().map(heading) else {
        line.insert(style.text(&entry.text, LOG_TEXT_SIZE, colour.with_alpha(alpha)));
        return;
    };
    // Only the sender's name is bold and coloured, so nothing that a player types can look like one.
    let font = TextFont {
        font: style.font.clone().into(),
        font_size: FontSize::Px(LOG_TEXT_SIZE),
        ..default()
    };
    line.insert((
        AccessibleLabel(format!("{heading}{}", entry.text)),
        style.bold(heading, LOG_TEXT_SIZE, colour.with_alpha(alpha)),
        children![(
            TextSpan::new(&entry.text),
            font,
            TextColor(style.text.with_alpha(alpha)),
            Pickable::IGNORE
        )],
    ));
}

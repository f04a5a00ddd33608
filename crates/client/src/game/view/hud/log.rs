//! The latest messages, each for as long as it is news.

use std::time::Duration;

use bevy::{prelude::*, text::LineBreak};
use farstep_shared::game::{chat::Voice, protocol::Tone};

use crate::{
    game::{
        play::log::{Entry, MessageLog, heading},
        view::{
            form_factor::FormFactor,
            frame::ViewSystems,
            open::Overlay,
            theme::{PARTY_COLOUR, Style, VISIT_COLOUR, column},
        },
    },
    teleport::Transition,
};

const LINES: usize = 5;
/// More of the past shows while the player is writing.
const LINES_IN_CHAT: usize = 12;
/// A line stays this much longer for each letter.
const READING: Duration = Duration::from_millis(40);
const MOST_HEIGHT: f32 = 250.0;
/// A phone shows the last four rows, unless the player is writing.
const MOST_HEIGHT_ON_A_PHONE: f32 = 76.0;

pub const LOG_TEXT_SIZE: f32 = 13.0;
pub(super) const NAME_COLOUR: Color = Color::srgb(0.7, 0.88, 1.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node, Pickable::IGNORE)]
pub(super) struct LogView;

/// From 1 down to 0, in steps. A refusal goes soonest, since the wait that it names is soon wrong.
fn freshness(entry: &Entry, now: Duration) -> f32 {
    let lifetime = Duration::from_secs(match (&entry.voice, entry.tone) {
        (Some(_), _) => 40,
        (None, Tone::Bad) => 5,
        (None, _) => 12,
    }) + READING * entry.text.len() as u32;
    let left = (entry.shown_at.unwrap_or(now) + lifetime).saturating_sub(now);
    (left.as_secs_f32().min(1.0) * 8.0).ceil() / 8.0
}

fn draw(
    mut commands: Commands,
    view: Single<Entity, With<LogView>>,
    mut log: ResMut<MessageLog>,
    (time, transition): (Res<Time<Real>>, Res<Transition>),
    overlay: Res<State<Overlay>>,
    (style, form): (Res<Style>, Res<FormFactor>),
    mut shown: Local<Vec<f32>>,
) {
    let now = time.elapsed();
    // A line does not age while the cover hides it.
    for entry in
        log.bypass_change_detection().entries.iter_mut().filter(|_| transition.cover() < 1.0)
    {
        entry.shown_at.get_or_insert(now);
    }
    let latest = log.entries.iter().rev();
    let lines: Vec<_> = match **overlay {
        Overlay::Chat => latest.map(|entry| (entry, 1.0)).take(LINES_IN_CHAT).collect(),
        _ => latest
            .map(|entry| (entry, freshness(entry, now)))
            .filter(|it| it.1 > 0.0)
            .take(LINES)
            .collect(),
    };
    let alphas: Vec<_> = lines.iter().map(|it| it.1).collect();
    if *shown == alphas && !log.is_changed() && !overlay.is_changed() && !form.is_changed() {
        return;
    }
    let backing = 0.86 * alphas.iter().copied().fold(0.0, f32::max);
    *shown = alphas;

    let (max_height, padding) = match form.is_phone() {
        true if *overlay == Overlay::Chat => (MOST_HEIGHT, UiRect::axes(px(8), px(4))),
        true => (MOST_HEIGHT_ON_A_PHONE, UiRect::axes(px(8), px(4))),
        false => (MOST_HEIGHT, UiRect::axes(px(11), px(8))),
    };
    // If the lines do not fit, it is the oldest that are cut off.
    let node = Node {
        display: if lines.is_empty() { Display::None } else { Display::Flex },
        min_height: px(0),
        max_height: px(max_height),
        padding,
        border_radius: BorderRadius::all(px(10)),
        justify_content: JustifyContent::End,
        overflow: Overflow::clip(),
        ..column(2.0)
    };
    let mut view = commands.entity(*view);
    view.insert((node, BackgroundColor(style.panel.with_alpha(backing)))).despawn_children();
    view.with_children(|view| {
        for &(entry, alpha) in lines.iter().rev() {
            spawn_line(view, entry, alpha, &style);
        }
    });
}

fn spawn_line(view: &mut ChildSpawnerCommands, entry: &Entry, alpha: f32, style: &Style) {
    let colour = match (&entry.voice, entry.tone) {
        (Some(Voice::Say(_)), _) => NAME_COLOUR,
        (Some(Voice::Party(_)), _) => PARTY_COLOUR,
        (Some(Voice::Whisper(_) | Voice::WhisperTo(_)), _) => VISIT_COLOUR,
        (Some(Voice::Announcement | Voice::Tell(_)), _) | (None, Tone::Good) => style.highlight,
        (None, Tone::Plain) => style.text,
        (None, Tone::Bad) => style.unmet,
    };
    let layout =
        (Node { flex_shrink: 0.0, ..default() }, TextLayout::linebreak(LineBreak::WordOrCharacter));
    let mut line = view.spawn(layout);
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

//! The list over the chat line: the ways to complete a command, and a warning when speech grows too long.

use bevy::{prelude::*, ui_widgets::ScrollArea};
use farstep_shared::game::{
    chat::{BadSpeech, LONGEST_SPEECH, Speech},
    language::tr,
};

use super::entry::{fill, reply_line, spoken, typed};
use crate::game::{
    console::slash::{self, Completion},
    view::{
        form_factor::DesktopOnly,
        theme::{Style, column, on_activate, row},
    },
};

/// More than there are commands.
const MOST_SUGGESTIONS: usize = 120;
/// Of the list of suggestions, which scrolls, in pixels.
const LIST_HEIGHT: f32 = 170.0;
const ARROW_SCROLL: f32 = 40.0;
/// The count of characters shows from here on.
const NEARLY_FULL: usize = LONGEST_SPEECH - 40;

/// The list, with the text that it was filled for.
#[derive(Component, Default)]
pub(super) struct Advice(Option<String>);

pub(super) fn empty_list() -> impl Bundle {
    let list = Node { max_height: px(LIST_HEIGHT), overflow: Overflow::scroll_y(), ..column(2.0) };
    (Advice::default(), list, ScrollArea)
}

pub(super) fn completions(world: &mut World) -> Vec<Completion> {
    let line = typed(world).unwrap_or_default();
    line.strip_prefix('/').map(|command| slash::complete(world, command)).unwrap_or_default()
}

pub(super) fn scroll_by_keys(
    keys: Res<ButtonInput<KeyCode>>,
    list: Single<(&mut ScrollPosition, &ComputedNode), With<Advice>>,
) {
    let (mut position, node) = list.into_inner();
    let end = ((node.content_size().y - node.size().y) * node.inverse_scale_factor()).max(0.0);
    for (key, pixels) in [
        (KeyCode::ArrowUp, -ARROW_SCROLL),
        (KeyCode::ArrowDown, ARROW_SCROLL),
        (KeyCode::PageUp, ARROW_SCROLL - LIST_HEIGHT),
        (KeyCode::PageDown, LIST_HEIGHT - ARROW_SCROLL),
    ] {
        if keys.just_pressed(key) {
            position.y = (position.y + pixels).clamp(0.0, end);
        }
    }
}

pub(super) fn advise(world: &mut World, advice: &mut QueryState<(Entity, &mut Advice)>) {
    let line = typed(world);
    let Ok((list, mut shown)) = advice.single_mut(world) else { return };
    if std::mem::replace(&mut shown.0, line.clone()) == line {
        return;
    }
    let (line, style) = (line.unwrap_or_default(), world.resource::<Style>().clone());
    if let Some(reply) = reply_line(world)
        && let Some(text) = line.strip_prefix("/r ").or(line.strip_prefix("/reply "))
    {
        fill(world, &format!("{reply}{text}"));
    }
    let completions = completions(world);
    world.entity_mut(list).insert(ScrollPosition::default()).despawn_children().with_children(
        |list| {
            for (index, completion) in completions.into_iter().take(MOST_SUGGESTIONS).enumerate() {
                let key = if index == 0 { tr!("hud-chat-complete-key") } else { String::new() };
                let words = children![
                    style.bold(format!("/{}", completion.label), 13.0, style.text),
                    (
                        style.text(completion.purpose.clone(), 12.0, style.faint),
                        Node { flex_grow: 1.0, ..default() }
                    ),
                    (style.bold(key, 12.0, style.highlight), DesktopOnly),
                ];
                let button = style.button(Node {
                    padding: UiRect::axes(px(7), px(1)),
                    flex_shrink: 0.0,
                    flex_wrap: FlexWrap::Wrap,
                    align_content: AlignContent::Center,
                    ..row(8.0)
                });
                list.spawn((
                    button,
                    words,
                    on_activate(move |world| fill(world, &completion.line)),
                ))
                .insert(BorderColor::all(Color::NONE));
            }
            match spoken(&line).map(str::parse::<Speech>) {
                Some(Err(why @ BadSpeech::TooLong(_))) => {
                    _ = list.spawn(style.text(why.to_string(), 12.0, style.unmet))
                }
                Some(Ok(speech)) if speech.as_str().chars().count() >= NEARLY_FULL => {
                    let count = tr!(
                        "hud-count-of",
                        count = speech.as_str().chars().count(),
                        most = LONGEST_SPEECH
                    );
                    list.spawn(style.text(count, 12.0, style.faint));
                }
                _ => (),
            }
        },
    );
}

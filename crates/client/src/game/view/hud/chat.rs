//! The line in which the player speaks, or gives a command after a `/`.

use bevy::{
    input::keyboard::KeyboardInput,
    input_focus::{FocusCause, FocusedInput, InputFocus},
    prelude::*,
    text::{EditableText, TextEdit},
    ui_widgets::ScrollArea,
};
use farstep_shared::game::{
    chat::{BadSpeech, LONGEST_SPEECH, Speech},
    language::tr,
    protocol::{
        Tone,
        orders::{Order, Social},
    },
};

use crate::{
    game::{
        console::slash::{self, Completion},
        play::{log::MessageLog, player::GiveOrder},
        session::Screen,
        view::{
            form_factor::{DesktopOnly, OnPhone, PhoneOnly},
            frame::ViewSystems,
            icon::Icon,
            keys::{Control, Keys},
            open::{OpenChat, Overlay},
            reword::{Caption, reworded},
            theme::{self, Glyphs, Style, column, on_activate, row, small_button, text_field},
            tooltip::Tooltip,
        },
    },
    teleport::{InputLock, StationMenu, TeleportClientSystems},
};

/// More than there are commands.
const MOST_SUGGESTIONS: usize = 120;
/// Of the list of suggestions, which scrolls, in pixels.
const LIST_HEIGHT: f32 = 170.0;
const ARROW_SCROLL: f32 = 40.0;
/// The count of characters shows from here on.
const NEARLY_FULL: usize = LONGEST_SPEECH - 40;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build)
        .add_observer(open)
        .add_systems(
            Update,
            (
                // First, so that no key that follows in the same frame is taken for a hotkey.
                open_by_key.run_if(in_state(Screen::Playing)).before(TeleportClientSystems::Input),
                show_opener.run_if(state_changed::<Overlay>).in_set(ViewSystems::Draw),
                show_replier.run_if(resource_changed::<MessageLog>).in_set(ViewSystems::Draw),
            ),
        )
        // After this frame's keys have reached the field.
        .add_systems(
            Last,
            (hold_focus, read_keys, scroll_by_keys, advise).chain().run_if(in_state(Overlay::Chat)),
        );
}

#[derive(Component, Default)]
#[require(Node { flex_shrink: 0.0, max_height: percent(100), ..column(0.0) }, Pickable::IGNORE)]
pub(super) struct ChatBar;

/// The buttons that open the line.
#[derive(Component)]
struct Opener;

#[derive(Component)]
struct Replier;

/// All that shows while the line is open.
#[derive(Component)]
#[require(InputLock, DespawnOnExit::<Overlay>(Overlay::Chat))]
struct Line;

#[derive(Component)]
struct Entry;

/// The suggestions and warnings over the line, with the text that they are for.
#[derive(Component, Default)]
struct Advice(Option<String>);

fn build(add: On<Add, ChatBar>, mut commands: Commands, style: Res<Style>, glyphs: Res<Glyphs>) {
    let caption = || reworded(|| Caption(tr!("hud-chat")));
    let opener = commands.spawn((Opener, row(5.0), Pickable::IGNORE, ChildOf(add.entity))).id();
    commands.spawn((
        (ChildOf(opener), reworded(|| AccessibleLabel(tr!("hud-chat")))),
        style.button(Node {
            align_self: AlignSelf::Start,
            padding: UiRect::axes(px(9), px(3)),
            ..row(7.0)
        }),
        OnPhone(|node, _| Node {
            flex_direction: FlexDirection::Column,
            justify_content: JustifyContent::Center,
            padding: UiRect::ZERO,
            ..node
        }),
        on_activate(|world| world.trigger(OpenChat(default()))),
        children![
            (glyphs.icon(Icon::MessageCircle, 14.0, style.text), DesktopOnly),
            (style.bold("", 13.0, style.text), caption(), DesktopOnly),
            theme::key_cap(&style, Control::Submit, 12.0),
            (glyphs.icon(Icon::MessageCircle, 22.0, style.text), PhoneOnly),
            (theme::tab_caption(&style), caption()),
        ],
    ));
    let reply = |world: &mut World| {
        if let Some(line) = reply_line(world) {
            world.trigger(OpenChat(format!("/{line}")));
        }
    };
    let words = reworded(|| (Caption(tr!("hud-chat-reply")), Tooltip(tr!("hud-chat-reply-tip"))));
    let button = (small_button(&style, "", reply), OnPhone::NARROW);
    commands.spawn((Replier, button, words, ChildOf(opener)));
}

fn show_replier(log: Res<MessageLog>, replier: Single<&mut Node, With<Replier>>) {
    theme::show(replier.into_inner(), log.last_whisperer.is_some());
}

/// A reply names its player from the start, so that a whisper that comes meanwhile cannot take it.
fn reply_line(world: &World) -> Option<String> {
    world.resource::<MessageLog>().last_whisperer.as_ref().map(|name| format!("whisper {name} "))
}

fn show_opener(overlay: Res<State<Overlay>>, opener: Single<&mut Node, With<Opener>>) {
    theme::show(opener.into_inner(), *overlay != Overlay::Chat);
}

/// What is typed in the same frame has no field to go to yet, so the line starts with it.
fn open_by_key(
    mut commands: Commands,
    mut events: MessageReader<KeyboardInput>,
    overlay: Res<State<Overlay>>,
    menu: Res<StationMenu>,
    keys: Keys,
) {
    let presses: Vec<_> = events.read().filter(|event| event.state.is_pressed()).collect();
    let opens = |event: &KeyboardInput| {
        !event.repeat
            && (keys.is_for(event.key_code, Control::Submit) || event.text.as_deref() == Some("/"))
    };
    // The Enter that has just closed something else is not for the chat.
    let is_free = *overlay == Overlay::None && !overlay.is_changed() && !menu.is_open();
    let Some(first) = presses.iter().position(|event| is_free && opens(event)) else { return };
    let (mut typed, mut is_sent) = (String::new(), false);
    for (index, event) in presses[first..].iter().enumerate() {
        let key = event.key_code;
        // A line that is also sent in this frame leaves no lock to keep its letters from being hotkeys.
        commands.queue(move |world: &mut World| {
            world.resource_mut::<ButtonInput<KeyCode>>().clear_just_pressed(key);
        });
        is_sent = index > 0 && !event.repeat && keys.is_for(key, Control::Submit);
        if is_sent {
            break;
        } else if key == KeyCode::Backspace {
            typed.pop();
        } else {
            typed.extend(event.text.iter().flat_map(|it| it.chars()).filter(|it| !it.is_control()));
        }
    }
    commands.trigger(OpenChat(typed));
    if is_sent {
        commands.queue(send);
    }
}

fn open(
    open: On<OpenChat>,
    mut commands: Commands,
    bar: Single<Entity, With<ChatBar>>,
    lines: Query<Entity, With<Line>>,
    mut overlay: ResMut<NextState<Overlay>>,
    mut focus: ResMut<InputFocus>,
    (style, glyphs): (Res<Style>, Res<Glyphs>),
) {
    lines.iter().for_each(|line| commands.entity(line).despawn());
    NextState::set_if_neq(&mut overlay, Overlay::Chat);
    let keep_tab = |mut key: On<FocusedInput<KeyboardInput>>| key.propagate(false);
    let mut entry = commands.spawn((Entry, text_field(&style, &tr!("hud-chat-line"), &open.0)));
    let entry = entry.observe(keep_tab).id();
    focus.set(entry, FocusCause::Navigated);

    let send =
        commands.spawn((small_button(&style, &tr!("hud-chat-send"), send), OnPhone::NARROW)).id();
    let help = commands
        .spawn((small_button(&style, &tr!("hud-chat-help"), show_help), OnPhone::NARROW))
        .id();
    let close = commands.spawn(theme::close_button(&style, &glyphs, close)).id();
    let fields = commands
        .spawn(Node { align_items: AlignItems::Stretch, ..row(5.0) })
        .add_children(&[entry, send, help, close])
        .id();
    let list = Node { max_height: px(LIST_HEIGHT), overflow: Overflow::scroll_y(), ..column(2.0) };
    let advice = commands.spawn((Advice::default(), list, ScrollArea)).id();
    // On a phone the line is at the top of the screen, so its suggestions hang below it.
    let hanging = OnPhone(|node, _| Node {
        flex_direction: FlexDirection::ColumnReverse,
        min_height: px(0),
        ..node
    });
    let panel = style.panel(Node { padding: px(5).all(), ..column(3.0) });
    commands.spawn((Line, panel, hanging, ChildOf(*bar))).add_children(&[advice, fields]);
}

fn hold_focus(entry: Single<Entity, With<Entry>>, mut focus: ResMut<InputFocus>) {
    if focus.get() != Some(*entry) {
        focus.set(*entry, FocusCause::Navigated);
    }
}

fn read_keys(mut commands: Commands, keys: Keys, entry: Single<&EditableText, With<Entry>>) {
    if keys.just_pressed(Control::Complete) && !entry.is_composing() {
        commands.queue(|world: &mut World| {
            if let Some(first) = completions(world).first() {
                fill(world, &first.line);
            }
        });
    }
    if keys.just_pressed(Control::Submit) && !entry.is_composing() {
        commands.queue(send);
    }
}

fn scroll_by_keys(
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

/// The list of suggestions for `/` has every command, with what it does. The help in the log is
/// about keys.
fn show_help(world: &mut World) {
    if !world.resource::<Style>().touch {
        slash::run(world, "help");
    }
    fill(world, "");
}

fn typed(world: &mut World) -> Option<String> {
    let mut entries = world.query_filtered::<&EditableText, With<Entry>>();
    entries.single(world).ok().map(|entry| entry.value().to_string())
}

fn completions(world: &mut World) -> Vec<Completion> {
    let line = typed(world).unwrap_or_default();
    line.strip_prefix('/').map(|command| slash::complete(world, command)).unwrap_or_default()
}

fn fill(world: &mut World, command: &str) {
    let line = format!("/{command}");
    for mut entry in world.query_filtered::<&mut EditableText, With<Entry>>().iter_mut(world) {
        entry.queue_edit(TextEdit::SelectAll);
        entry.queue_edit(TextEdit::Insert(line.as_str().into()));
    }
}

/// The part of a line that would be spoken, if any.
fn spoken(line: &str) -> Option<&str> {
    line.strip_prefix('/').map_or(Some(line), slash::spoken)
}

/// A line that is too long stays open, to be shortened.
fn send(world: &mut World) {
    let Some(line) = typed(world) else { return };
    if let Some(Err(BadSpeech::TooLong(_))) = spoken(&line).map(str::parse::<Speech>) {
        return;
    }
    if line.trim_end() == "/help" {
        return show_help(world);
    }
    close(world);
    match line.strip_prefix('/') {
        Some("") => (),
        Some(command) => slash::run(world, command),
        None if line.trim().is_empty() => (),
        None => match line.parse::<Speech>() {
            Ok(speech) => world.trigger(GiveOrder(Order::Social(Social::Say(speech.to_string())))),
            Err(why) => world.resource_mut::<MessageLog>().add(Tone::Bad, why),
        },
    }
}

fn close(world: &mut World) {
    // Its lock goes now, and not with the state, so that a command can walk.
    for open in world.query_filtered::<Entity, With<Line>>().iter(world).collect::<Vec<_>>() {
        world.despawn(open);
    }
    Overlay::close(world);
}

fn advise(world: &mut World, advice: &mut QueryState<(Entity, &mut Advice)>) {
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

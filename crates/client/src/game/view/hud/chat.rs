//! The line in which the player speaks, or gives a command after a `/`.

mod entry;
mod suggestions;

use bevy::{
    input::keyboard::KeyboardInput,
    input_focus::{FocusCause, FocusedInput, InputFocus},
    prelude::*,
    text::EditableText,
};
use farstep_shared::game::{
    chat::{BadSpeech, Speech},
    language::tr,
    protocol::{
        Tone,
        orders::{Order, Social},
    },
};

use crate::{
    game::{
        console::slash,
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
use entry::{Entry, fill, reply_line, spoken, typed};
use suggestions::{advise, completions, scroll_by_keys};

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
    let advice = commands.spawn(suggestions::empty_list()).id();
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

/// The list of suggestions for `/` has every command, with what it does. The help in the log is
/// about keys.
fn show_help(world: &mut World) {
    if !world.resource::<Style>().touch {
        slash::run(world, "help");
    }
    fill(world, "");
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

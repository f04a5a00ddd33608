//! The page that lists the keys, and moves them.

use bevy::{
    input_focus::{FocusCause, InputFocus, tab_navigation::TabIndex},
    prelude::*,
    ui_widgets::{Activate, observe},
};
use farstep_shared::game::language::tr;

use crate::{
    game::{
        preferences::{Bindings, Preferences},
        view::{
            form_factor::{DesktopOnly, PhoneOnly},
            keys::{Control, KeyCap},
            theme::{Style, column, key_cap, row, small_button},
        },
    },
    teleport::TeleportClientSystems,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, take_key.before(TeleportClientSystems::Input));
}

#[derive(Component)]
struct KeyButton(Control);

/// On the button whose key is being asked for.
#[derive(Component)]
struct Listening;

/// The line that says what became of the latest key.
#[derive(Component)]
struct Outcome;

pub(super) fn page(style: &Style) -> impl Bundle + use<> {
    let rows = Control::MOVABLE.map(|(control, name, _)| {
        let name = name();
        let button = (
            style.button(Node {
                min_width: px(78),
                padding: UiRect::axes(px(6), px(2)),
                justify_content: JustifyContent::Center,
                ..default()
            }),
            (
                KeyButton(control),
                TabIndex(1),
                AccessibleLabel(tr!("controls-key", name)),
                observe(listen),
            ),
            children![key_cap(style, control, 13.0)],
        );
        (
            Node { justify_content: JustifyContent::SpaceBetween, ..row(6.0) },
            children![style.text(name, 14.0, style.text), button],
        )
    });
    let grid = Node {
        display: Display::Grid,
        grid_auto_flow: GridAutoFlow::Column,
        grid_template_rows: vec![RepeatedGridTrack::auto(rows.len().div_ceil(2) as u16)],
        grid_auto_columns: vec![GridTrack::flex(1.0)],
        column_gap: px(24),
        row_gap: px(4),
        ..default()
    };
    let reset = |world: &mut World| world.resource_mut::<Preferences>().keys = Bindings::default();
    let heading = children![
        style.bold(tr!("menu-controls"), 22.0, style.highlight),
        (
            Outcome,
            style.text(tr!("controls-invitation"), 13.0, style.faint),
            Node { flex_grow: 1.0, ..default() }
        ),
        (small_button(style, &tr!("controls-reset"), reset), TabIndex(1)),
    ];
    let keys = children![
        (row(12.0), heading),
        (grid, Children::spawn(SpawnIter(rows.into_iter()))),
        style.text(tr!("controls-fixed"), 13.0, style.faint)
    ];
    children![(column(6.0), DesktopOnly, keys), (column(8.0), PhoneOnly, gestures(style))]
}

fn gestures(style: &Style) -> impl Bundle + use<> {
    let gestures = [
        (tr!("gesture-tap"), tr!("gesture-tap-effect")),
        (tr!("gesture-tap-name"), tr!("gesture-tap-name-effect")),
        (tr!("gesture-drag"), tr!("gesture-drag-effect")),
        (tr!("gesture-pinch"), tr!("gesture-pinch-effect")),
        (tr!("gesture-hold"), tr!("gesture-hold-effect")),
        (tr!("gesture-stop"), tr!("gesture-stop-effect")),
    ];
    let rows = gestures.map(|(gesture, effect)| {
        let name = Node { width: px(86), flex_shrink: 0.0, ..default() };
        let words = Node { flex_grow: 1.0, flex_basis: px(0), ..default() };
        (
            Node { align_items: AlignItems::Start, ..row(8.0) },
            children![
                (style.bold(gesture, 14.0, style.text), name),
                (style.text(effect, 14.0, style.faint), words)
            ],
        )
    });
    let title = style.bold(tr!("menu-controls"), 22.0, style.highlight);
    Children::spawn((Spawn(title), SpawnIter(rows.into_iter())))
}

fn listen(
    activate: On<Activate>,
    mut commands: Commands,
    others: Query<Entity, With<Listening>>,
    mut focus: ResMut<InputFocus>,
) {
    others.iter().for_each(|other| _ = commands.entity(other).remove::<Listening>());
    commands.entity(activate.entity).insert(Listening);
    // Or the space bar would press the button again.
    focus.clear();
}

/// Returns what to tell the player.
fn rebind(keys: &mut Bindings, control: Control, key: KeyCode) -> String {
    let rival = Control::MOVABLE.into_iter().find(|it| it.0 != control && keys.key(it.0) == key);
    match (keys.bind(control, key), rival) {
        (true, Some((_, name, _))) => tr!("controls-swapped", name = name()),
        (false, _) if key != KeyCode::Escape => tr!("controls-unusable"),
        _ => tr!("controls-invitation"),
    }
}

/// A key that cannot be bound, such as Esc, leaves things as they were.
fn take_key(
    mut commands: Commands,
    buttons: Query<(Entity, &KeyButton, &Children, Option<Ref<Listening>>)>,
    mut caps: Query<(&mut Text, &mut KeyCap)>,
    mut outcome: Single<&mut Text, (With<Outcome>, Without<KeyCap>)>,
    mut input: ResMut<ButtonInput<KeyCode>>,
    (mut preferences, mut focus): (ResMut<Preferences>, ResMut<InputFocus>),
) -> Result {
    let asking = tr!("controls-asking");
    for (button, KeyButton(control), parts, listening) in buttons {
        let (mut text, mut cap) = caps.get_mut(parts[0])?;
        let pressed = input.get_just_pressed().next().copied();
        match (listening, pressed) {
            (None, _) if text.0 == asking => cap.set_changed(),
            (None, _) => (),
            (Some(listening), Some(key)) if !listening.is_added() => {
                outcome.0 = rebind(&mut preferences.keys, *control, key);
                input.clear();
                commands.entity(button).remove::<Listening>();
                focus.set(button, FocusCause::Navigated);
            }
            (Some(_), _) => _ = text.set_if_neq(Text::new(&asking)),
        }
    }
    Ok(())
}

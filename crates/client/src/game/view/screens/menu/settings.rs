//! The page of choices and volumes.

use bevy::{
    a11y::AccessibilityNode,
    input_focus::tab_navigation::TabIndex,
    prelude::*,
    ui_widgets::{Slider, SliderRange, SliderStep, SliderValue, TrackClick, ValueChange, observe},
};
use farstep_shared::game::{
    protocol::orders::{Order, Social},
    sheet::Sheet,
};

use crate::{
    game::{
        play::player::GiveOrder,
        preferences::{Channel, Lesson, Percent, Preferences, Quality, UiSize},
        view::{
            form_factor::{DesktopOnly, OnPhone},
            frame::ViewSystems,
            theme::{self, Style, column, on_activate, pointed_at, row},
            touch::Swiped,
        },
    },
    teleport::LocalTraveller,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (mark_choices, move_sliders).in_set(ViewSystems::Draw));
}

/// One value of one setting.
#[derive(Component, Clone, Copy)]
enum Choice {
    Quality(Quality),
    Size(UiSize),
    ReducedMotion(bool),
    FullScreen(bool),
    Hints(bool),
    /// The server keeps this one, with the character.
    Offers(bool),
}

impl Choice {
    fn make(self, world: &mut World) {
        let mut preferences = world.resource_mut::<Preferences>();
        match self {
            Self::Quality(quality) => {
                preferences.quality = Some(quality);
                world.insert_resource(quality);
            }
            Self::Size(size) => preferences.ui_scale = size,
            Self::ReducedMotion(reduced) => preferences.reduced_motion = reduced,
            Self::FullScreen(full) => preferences.full_screen = full,
            Self::Hints(shown) => {
                preferences.learned = Lesson::ALL.into_iter().filter(|_| !shown).collect()
            }
            Self::Offers(taken) => {
                world.trigger(GiveOrder(Order::Social(Social::TakeOffers(taken))))
            }
        }
    }

    fn is_made(self, preferences: &Preferences, current: Quality, sheet: Option<&Sheet>) -> bool {
        match self {
            Self::Quality(quality) => quality == current,
            Self::Size(size) => size == preferences.ui_scale,
            Self::ReducedMotion(reduced) => reduced == preferences.reduced_motion,
            Self::FullScreen(full) => full == preferences.full_screen,
            Self::Hints(shown) => shown == (preferences.learned.len() < Lesson::ALL.len()),
            Self::Offers(taken) => sheet.is_some_and(|sheet| sheet.refuses_offers != taken),
        }
    }
}

pub(super) fn page(style: &Style) -> impl Bundle + use<> {
    use Choice::*;
    let setting = |name: &str, about: &str, choices: &[(&str, Choice)]| {
        let button = |&(word, choice): &(&str, Choice)| {
            let label = AccessibleLabel(format!("{name}: {word}"));
            (
                style.text_button(word),
                OnPhone(|node, _| Node { min_width: px(68), padding: UiRect::ZERO, ..node }),
                label,
                choice,
                TabIndex(1),
                on_activate(move |world| choice.make(world)),
            )
        };
        let buttons: Vec<_> = choices.iter().map(button).collect();
        let words = children![
            style.bold(name.to_owned(), 15.0, style.text),
            style.text(about.to_owned(), 12.0, style.faint)
        ];
        (
            Node { padding: UiRect::vertical(px(4)), ..row(6.0) },
            Children::spawn((
                Spawn((Node { flex_grow: 1.0, flex_basis: px(0), ..column(0.0) }, words)),
                SpawnIter(buttons.into_iter()),
            )),
        )
    };
    let qualities: Vec<_> = [("Low", self::Quality::Low), ("High", self::Quality::High)]
        .into_iter()
        .filter(|&(_, quality)| quality <= self::Quality::HIGHEST)
        .map(|(word, quality)| (word, Quality(quality)))
        .collect();
    children![
        style.bold("Settings", 22.0, style.highlight),
        setting("Quality", "Shadows, bloom and smooth edges", &qualities),
        setting(
            "Full screen",
            "With no border",
            &[("Off", FullScreen(false)), ("On", FullScreen(true))]
        ),
        (
            DesktopOnly,
            setting(
                "UI scale",
                "Text and panels",
                &[
                    ("Small", Size(UiSize::Small)),
                    ("Normal", Size(UiSize::Normal)),
                    ("Large", Size(UiSize::Large))
                ]
            )
        ),
        setting(
            "Reduced motion",
            "No spinning, pulsing or sparks",
            &[("Off", ReducedMotion(false)), ("On", ReducedMotion(true))]
        ),
        setting(
            "Hints",
            "The first steps of travel",
            &[("Off", Hints(false)), ("On", Hints(true))]
        ),
        setting(
            "Offers",
            "Visits and summons from other players",
            &[("Off", Offers(false)), ("On", Offers(true))]
        ),
        slider(style, "Volume", Channel::Master),
        slider(style, "Effects", Channel::Effects),
        slider(style, "Ambience", Channel::Ambience),
    ]
}

/// On a slider's filling.
#[derive(Component)]
struct Volume(Channel);

fn slider(style: &Style, name: &'static str, channel: Channel) -> impl Bundle + use<> {
    let set = move |change: On<ValueChange<f32>>, preferences: ResMut<Preferences>| {
        preferences
            .map_unchanged(|it| &mut it.volume[channel])
            .set_if_neq(Percent::new(change.value));
    };
    let behaviour = Slider { track_click: TrackClick::Snap, ..default() };
    let track = (
        (behaviour, SliderRange::new(0.0, 100.0), SliderStep(5.0), observe(set), observe(slide)),
        OnPhone(|node, _| Node { width: percent(70), padding: px(14).all(), ..node }),
        (TabIndex(1), AccessibleLabel::new(name)),
        Node {
            width: px(280),
            height: px(16),
            padding: px(2).all(),
            border_radius: BorderRadius::MAX,
            ..default()
        },
        BackgroundColor(style.button),
        children![(Volume(channel), theme::filling(0.0, style.highlight))],
    );
    let line = Node {
        padding: UiRect::vertical(px(7)),
        justify_content: JustifyContent::SpaceBetween,
        ..row(6.0)
    };
    (line, children![style.bold(name, 15.0, style.text), track])
}

/// A finger that sets out along a slider sets it. One that sets out up or down scrolls the page.
fn slide(
    mut swipe: On<Swiped>,
    mut commands: Commands,
    tracks: Query<(&ComputedNode, &UiGlobalTransform)>,
    scale: Res<UiScale>,
) -> Result {
    if swipe.is_sideways {
        let share = pointed_at(swipe.to, tracks.get(swipe.entity)?, &scale).x + 0.5;
        let value = (100.0 * share).clamp(0.0, 100.0);
        commands.trigger(ValueChange { source: swipe.entity, value, is_final: true });
        swipe.propagate(false);
    }
    Ok(())
}

fn move_sliders(
    mut commands: Commands,
    preferences: Res<Preferences>,
    fillings: Query<(Ref<Volume>, &ChildOf, &mut Node)>,
) {
    for (volume, slider, mut node) in fillings {
        if volume.is_added() || preferences.is_changed() {
            let value = preferences.volume[volume.0].get();
            node.width = percent(value);
            commands.entity(slider.0).try_insert(SliderValue(value));
        }
    }
}

fn mark_choices(
    preferences: Res<Preferences>,
    quality: Res<Quality>,
    sheet: Query<&Sheet, With<LocalTraveller>>,
    style: Res<Style>,
    buttons: Query<(&Choice, &Children, &mut BorderColor, &mut AccessibilityNode)>,
    mut words: Query<&mut TextColor>,
) -> Result {
    for (choice, children, mut border, mut accessible) in buttons {
        let made = choice.is_made(&preferences, *quality, sheet.single().ok());
        if border.set_if_neq(BorderColor::all(if made { style.highlight } else { Color::NONE })) {
            accessible.set_selected(made);
            words.get_mut(children[0])?.0 = if made { style.highlight } else { style.faint };
        }
    }
    Ok(())
}

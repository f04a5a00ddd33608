//! The page of choices and volumes.

use bevy::{
    a11y::AccessibilityNode,
    input_focus::tab_navigation::TabIndex,
    prelude::*,
    ui_widgets::{Slider, SliderRange, SliderStep, SliderValue, TrackClick, ValueChange, observe},
};
use farstep_shared::game::{
    language::{LanguageIdentifier, tr},
    protocol::orders::{Order, Social},
    sheet::Sheet,
};

use crate::{
    game::{
        play::player::GiveOrder,
        preferences::{Channel, Lesson, Percent, Preferences, Quality, Resolution, UiSize},
        session::Locale,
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

#[derive(Event)]
pub(super) struct LanguagePicked(pub LanguageIdentifier);

/// One value of one setting.
#[derive(Component, Clone)]
enum Choice {
    Language(LanguageIdentifier),
    Quality(Quality),
    Resolution(Resolution),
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
            Self::Language(tag) => {
                preferences.language = Some(tag.to_string());
                world.trigger(LanguagePicked(tag));
            }
            Self::Quality(quality) => {
                preferences.quality = Some(quality);
                world.insert_resource(quality);
            }
            Self::Resolution(resolution) => {
                preferences.resolution = resolution;
                world.insert_resource(resolution);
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

    fn is_made(
        &self,
        preferences: &Preferences,
        current: (Quality, Resolution),
        locale: &Locale,
        sheet: Option<&Sheet>,
    ) -> bool {
        match *self {
            Self::Language(ref tag) => *tag == locale.tag,
            Self::Quality(quality) => quality == current.0,
            Self::Resolution(resolution) => resolution == current.1,
            Self::Size(size) => size == preferences.ui_scale,
            Self::ReducedMotion(reduced) => reduced == preferences.reduced_motion,
            Self::FullScreen(full) => full == preferences.full_screen,
            Self::Hints(shown) => shown == (preferences.learned.len() < Lesson::ALL.len()),
            Self::Offers(taken) => sheet.is_some_and(|sheet| sheet.refuses_offers != taken),
        }
    }
}

pub(super) fn page(
    style: &Style,
    languages: &[(LanguageIdentifier, String)],
) -> impl Bundle + use<> {
    use Choice::*;
    let setting = |name: String, about: String, choices: &[(String, Choice)]| {
        let button = |(word, choice): &(String, Choice)| {
            let choice = choice.clone();
            let label = AccessibleLabel(format!("{name}: {word}"));
            (
                style.text_button(word),
                OnPhone(|node, _| Node { min_width: px(68), padding: UiRect::ZERO, ..node }),
                label,
                choice.clone(),
                TabIndex(1),
                on_activate(move |world| choice.clone().make(world)),
            )
        };
        let buttons: Vec<_> = choices.iter().map(button).collect();
        let words =
            children![style.bold(name, 15.0, style.text), style.text(about, 12.0, style.faint)];
        (
            Node {
                padding: UiRect::vertical(px(1)),
                flex_wrap: FlexWrap::Wrap,
                justify_content: JustifyContent::End,
                row_gap: px(6),
                flex_shrink: 0.0,
                ..row(6.0)
            },
            Children::spawn((
                Spawn((Node { flex_grow: 1.0, flex_basis: px(120), ..column(0.0) }, words)),
                SpawnIter(buttons.into_iter()),
            )),
        )
    };
    let qualities: Vec<_> =
        [(tr!("settings-low"), self::Quality::Low), (tr!("settings-high"), self::Quality::High)]
            .into_iter()
            .filter(|&(_, quality)| quality <= self::Quality::HIGHEST)
            .map(|(word, quality)| (word, Quality(quality)))
            .collect();
    let languages: Vec<_> =
        languages.iter().map(|(tag, name)| (name.clone(), Language(tag.clone()))).collect();
    children![
        style.bold(tr!("menu-settings"), 22.0, style.highlight),
        setting(tr!("settings-language"), tr!("settings-language-about"), &languages),
        setting(tr!("settings-quality"), tr!("settings-quality-about"), &qualities),
        setting(
            tr!("settings-resolution"),
            tr!("settings-resolution-about"),
            &[
                (tr!("settings-adaptive"), Resolution(self::Resolution::Adaptive)),
                (tr!("settings-full"), Resolution(self::Resolution::Full))
            ]
        ),
        setting(
            tr!("settings-full-screen"),
            tr!("settings-full-screen-about"),
            &[(tr!("settings-off"), FullScreen(false)), (tr!("settings-on"), FullScreen(true))]
        ),
        (
            DesktopOnly,
            setting(
                tr!("settings-scale"),
                tr!("settings-scale-about"),
                &[
                    (tr!("settings-small"), Size(UiSize::Small)),
                    (tr!("settings-normal"), Size(UiSize::Normal)),
                    (tr!("settings-large"), Size(UiSize::Large))
                ]
            )
        ),
        setting(
            tr!("settings-reduced-motion"),
            tr!("settings-reduced-motion-about"),
            &[
                (tr!("settings-off"), ReducedMotion(false)),
                (tr!("settings-on"), ReducedMotion(true))
            ]
        ),
        setting(
            tr!("settings-hints"),
            tr!("settings-hints-about"),
            &[(tr!("settings-off"), Hints(false)), (tr!("settings-on"), Hints(true))]
        ),
        setting(
            tr!("settings-offers"),
            tr!("settings-offers-about"),
            &[(tr!("settings-off"), Offers(false)), (tr!("settings-on"), Offers(true))]
        ),
        slider(style, tr!("settings-volume"), Channel::Master),
        slider(style, tr!("settings-effects"), Channel::Effects),
        slider(style, tr!("settings-ambience"), Channel::Ambience),
    ]
}

/// On a slider's filling.
#[derive(Component)]
struct Volume(Channel);

fn slider(style: &Style, name: String, channel: Channel) -> impl Bundle + use<> {
    let set = move |change: On<ValueChange<f32>>, preferences: ResMut<Preferences>| {
        preferences
            .map_unchanged(|it| &mut it.volume[channel])
            .set_if_neq(Percent::new(change.value));
    };
    let behaviour = Slider { track_click: TrackClick::Snap, ..default() };
    let track = (
        (behaviour, SliderRange::new(0.0, 100.0), SliderStep(5.0), observe(set), observe(slide)),
        OnPhone(|node, _| Node { width: percent(70), padding: px(14).all(), ..node }),
        (TabIndex(1), AccessibleLabel(name.clone())),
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
    (quality, resolution, locale): (Res<Quality>, Res<Resolution>, Res<Locale>),
    sheet: Query<&Sheet, With<LocalTraveller>>,
    style: Res<Style>,
    buttons: Query<(&Choice, &Children, &mut BorderColor, &mut AccessibilityNode)>,
    mut words: Query<&mut TextColor>,
) -> Result {
    for (choice, children, mut border, mut accessible) in buttons {
        let made =
            choice.is_made(&preferences, (*quality, *resolution), &locale, sheet.single().ok());
        if border.set_if_neq(BorderColor::all(if made { style.highlight } else { Color::NONE })) {
            accessible.set_selected(made);
            words.get_mut(children[0])?.0 = if made { style.highlight } else { style.faint };
        }
    }
    Ok(())
}

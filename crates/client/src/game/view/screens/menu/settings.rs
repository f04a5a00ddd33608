use bevy::{a11y::AccessibilityNode, input_focus::tab_navigation::TabIndex, prelude::*};

use crate::game::{
    preferences::{Lesson, Preferences, Quality, UiSize},
    view::{
        frame::ViewSystems,
        theme::{Style, column, on_activate, row},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, mark_choices.in_set(ViewSystems::Draw));
}

/// One value of one setting.
#[derive(Component, Clone, Copy)]
enum Choice {
    Quality(Quality),
    Size(UiSize),
    ReducedMotion(bool),
    Hints(bool),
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
            Self::Hints(shown) => {
                preferences.learned = Lesson::ALL.into_iter().filter(|_| !shown).collect()
            }
        }
    }

    fn is_made(self, preferences: &Preferences, current: Quality) -> bool {
        match self {
            Self::Quality(quality) => quality == current,
            Self::Size(size) => size == preferences.ui_scale,
            Self::ReducedMotion(reduced) => reduced == preferences.reduced_motion,
            Self::Hints(shown) => shown == (preferences.learned.len() < Lesson::ALL.len()),
        }
    }
}

pub(super) fn page(style: &Style) -> impl Bundle + use<> {
    use Choice::*;
    let setting = |name: &str, about: &str, choices: &[(&str, Choice)]| {
        let button = |&(word, choice): &(&str, Choice)| {
            let label = AccessibleLabel(format!("{name}: {word}"));
            (style.text_button(word), label, choice, on_activate(move |world| choice.make(world)))
        };
        let buttons: Vec<_> = choices.iter().map(button).collect();
        let words = children![
            style.bold(name.to_owned(), 15.0, style.text),
            style.text(about.to_owned(), 12.0, style.faint)
        ];
        (
            Node { padding: UiRect::vertical(px(8)), ..row(6.0) },
            Children::spawn((
                Spawn((Node { flex_grow: 1.0, flex_basis: px(0), ..column(0.0) }, words)),
                SpawnIter(buttons.into_iter()),
            )),
        )
    };
    children![
        style.bold("Settings", 22.0, style.highlight),
        setting(
            "Quality",
            "Shadows, bloom and smooth edges",
            &[("Low", Quality(self::Quality::Low)), ("High", Quality(self::Quality::High))]
        ),
        setting(
            "UI scale",
            "Text and panels",
            &[
                ("Small", Size(UiSize::Small)),
                ("Normal", Size(UiSize::Normal)),
                ("Large", Size(UiSize::Large))
            ]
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
    ]
}

/// Tab must not stop on a page that is not shown.
pub(super) fn set_reachable(world: &mut World, reachable: bool) {
    for choice in world.query_filtered::<Entity, With<Choice>>().iter(world).collect::<Vec<_>>() {
        world.entity_mut(choice).insert(TabIndex(if reachable { 1 } else { -1 }));
    }
}

fn mark_choices(
    preferences: Res<Preferences>,
    quality: Res<Quality>,
    style: Res<Style>,
    buttons: Query<(&Choice, &Children, &mut BorderColor, &mut AccessibilityNode)>,
    mut words: Query<&mut TextColor>,
) -> Result {
    for (choice, children, mut border, mut accessible) in buttons {
        let made = choice.is_made(&preferences, *quality);
        if border.set_if_neq(BorderColor::all(if made { style.highlight } else { Color::NONE })) {
            accessible.set_selected(made);
            words.get_mut(children[0])?.0 = if made { style.highlight } else { style.faint };
        }
    }
    Ok(())
}

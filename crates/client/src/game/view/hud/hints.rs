//! Shows one hint at a time, and notes each lesson as it is done.

use bevy::prelude::*;
use farstep_shared::{
    game::{blink::BLINK, language::tr, world::Intent},
    teleport::{RouteId, Teleported},
};

use super::{
    lessons::{Aid, Hint, Situation},
    panels::Tab,
    prompt::Prompt,
    tracker::Compass,
};
use crate::{
    game::{
        play::player::Prediction,
        preferences::{Lesson, Preferences},
        view::{
            form_factor::{DesktopOnly, OnPhone, TOUCH_TARGET},
            frame::ViewSystems,
            guidance::Teaching,
            icon::Icon,
            open::Panel,
            theme::{Glyphs, Style, column, on_activate, row},
        },
    },
    teleport::{HomeButton, StationPrompt},
};

/// Walking is learned after so many seconds of it.
const A_WALK: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(learn_a_route).add_systems(
        Update,
        (learn_to_walk, learn_to_dress, draw).chain().in_set(ViewSystems::Draw),
    );
}

#[derive(Component, Default)]
#[require(Node { max_width: percent(100), flex_shrink: 0.0, ..default() }, Pickable::IGNORE)]
pub(super) struct HintView;

fn learn(mut preferences: ResMut<Preferences>, lesson: Lesson) {
    if !preferences.learned.contains(&lesson) {
        preferences.learned.insert(lesson);
    }
}

fn learn_a_route(moved: On<Teleported>, preferences: ResMut<Preferences>) {
    let lessons = [
        (RouteId::GATE, Lesson::Gate),
        (RouteId::SPELL, Lesson::Spell),
        (BLINK, Lesson::Blink),
        (RouteId::HOME, Lesson::Home),
        (RouteId::STATION, Lesson::Station),
    ];
    if let Some((_, lesson)) = lessons.into_iter().find(|(route, _)| *route == moved.route) {
        learn(preferences, lesson);
    }
}

fn learn_to_walk(
    time: Res<Time>,
    player: Single<&Prediction>,
    preferences: ResMut<Preferences>,
    mut walked: Local<f32>,
) {
    *walked += if *player.intent() == Intent::Stand { 0.0 } else { time.delta_secs() };
    if *walked > A_WALK {
        *walked = 0.0;
        learn(preferences, Lesson::Walk);
    }
}

/// To have seen the choice is enough.
fn learn_to_dress(panel: Res<Panel>, preferences: ResMut<Preferences>, mut was_open: Local<bool>) {
    let is_open = *panel == Panel::Inventory;
    if std::mem::replace(&mut *was_open, is_open) && !is_open {
        learn(preferences, Lesson::Look);
    }
}

fn draw(
    mut commands: Commands,
    view: Single<Entity, With<HintView>>,
    situation: Situation,
    preferences: Res<Preferences>,
    buttons: Query<(Entity, Option<&Tab>), Or<(With<Tab>, With<HomeButton>)>>,
    prompts: Query<&mut Visibility, Or<(With<StationPrompt>, With<Prompt>)>>,
    (style, glyphs, mut teaching): (Res<Style>, Res<Glyphs>, ResMut<Teaching>),
    mut shown: Local<Option<Hint>>,
) {
    let hint = situation.hint(&preferences.learned);
    let is_first = hint.as_ref().is_some_and(|hint| hint.lesson == Lesson::Walk);
    let gives_way = is_first || situation.is_on_the_map();
    for mut prompt in prompts {
        prompt.set_if_neq(if gives_way { Visibility::Hidden } else { Visibility::Inherited });
    }
    if std::mem::replace(&mut *shown, hint.clone()) == hint {
        return;
    }
    teaching.set_if_neq(Teaching(hint.is_some()));
    for (button, tab) in buttons {
        let aid = Some(tab.map_or(Aid::RingHome, |tab| Aid::RingTab(tab.0)));
        let colour =
            if hint.as_ref().map(|hint| hint.aid) == aid { style.highlight } else { Color::NONE };
        commands.entity(button).insert(Outline::new(px(3), px(2), colour));
    }
    commands.entity(*view).despawn_children();
    let Some(Hint { lesson, words, aid }) = hint else { return };

    let (title, icon) = match lesson {
        Lesson::Walk => (tr!("hud-hint-walk-title"), Icon::Footprints),
        Lesson::Gate => (tr!("hud-hint-gate-title"), Icon::DoorOpen),
        Lesson::Look => (tr!("hud-hint-look-title"), Icon::Backpack),
        Lesson::Spell => (tr!("hud-hint-spell-title"), Icon::Sparkles),
        Lesson::Blink => (tr!("hud-hint-blink-title"), Icon::Zap),
        Lesson::Home => (tr!("hud-hint-home-title"), Icon::House),
        Lesson::Station => (tr!("hud-hint-station-title"), Icon::TreeDeciduous),
    };
    let title = match Lesson::FIRST.iter().position(|it| *it == lesson) {
        Some(index) => {
            tr!("hud-hint-numbered", title, number = index + 1, count = Lesson::FIRST.len())
        }
        None => title,
    };
    let skip = |world: &mut World| world.resource_mut::<Preferences>().learned = Lesson::ALL.into();
    let card =
        style.panel(Node { width: px(396), padding: UiRect::axes(px(14), px(9)), ..row(12.0) });
    let narrow = OnPhone(|node, _| Node {
        width: percent(100),
        column_gap: px(4),
        padding: UiRect { left: px(10), ..px(6).all() },
        ..node
    });
    // A phone's card is too narrow for words and a button side by side.
    let in_the_corner = OnPhone(|node, _| Node {
        position_type: PositionType::Absolute,
        top: px(3),
        right: px(3),
        width: px(TOUCH_TARGET),
        padding: UiRect::ZERO,
        ..node
    });
    let beside_the_button = OnPhone(|node, _| Node {
        min_height: px(TOUCH_TARGET - 4.0),
        margin: px(TOUCH_TARGET).right(),
        ..node
    });
    commands.spawn((card, narrow, ChildOf(*view))).with_children(|card| {
        match aid {
            Aid::PointTo(spot) => {
                card.spawn((glyphs.icon(Icon::ArrowBigUp, 28.0, style.highlight), Compass(spot)))
            }
            _ => card.spawn((glyphs.icon(icon, 28.0, style.highlight), DesktopOnly)),
        };
        card.spawn((
            Node { flex_grow: 1.0, flex_basis: px(0), ..column(1.0) },
            children![
                (style.bold(title, 15.0, style.highlight), beside_the_button),
                style.text(words, 13.5, style.text)
            ],
        ));
        card.spawn((
            style.button(Node {
                padding: UiRect::axes(px(8), px(4)),
                justify_content: JustifyContent::Center,
                ..default()
            }),
            (AccessibleLabel::new(tr!("hud-hint-skip-label")), on_activate(skip), in_the_corner),
            children![(
                style.text(tr!("hud-hint-skip"), 12.0, style.faint),
                TextLayout::justify(Justify::Center)
            )],
        ));
    });
}

//! Announces, across the top of the view, what deserves more than a line in the log.

use std::collections::VecDeque;

use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::Catalogue,
    language::{tr, translated},
    protocol::Notice,
    skills::Level,
    world::smoothstep,
};

use crate::game::{
    play::player::Noticed,
    session::Screen,
    view::{
        frame::ViewSystems,
        theme::{Style, column},
    },
};

const FADE_SECONDS: f32 = 0.35;
const LEAST_SECONDS: f32 = 2.5;
/// Its words stay up for as long as they take to read at this pace.
const LETTERS_A_SECOND: f32 = 25.0;
/// Older ones are dropped, since they are in the log too.
const MOST_WAITING: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Waiting>()
        .add_observer(announce)
        .add_systems(OnExit(Screen::Playing), |mut waiting: ResMut<Waiting>| waiting.0.clear())
        .add_systems(
            Update,
            (raise, fade).chain().run_if(in_state(Screen::Playing)).in_set(ViewSystems::Draw),
        );
}

struct News {
    title: String,
    words: String,
    colour: Color,
}

#[derive(Resource, Default)]
struct Waiting(VecDeque<News>);

#[derive(Component)]
struct Banner {
    age: f32,
    seconds: f32,
}

fn announce(
    noticed: On<Noticed>,
    catalogue: Res<Catalogue>,
    style: Res<Style>,
    mut waiting: ResMut<Waiting>,
) {
    let (title, words, colour) = match &noticed.0 {
        Notice::LevelReached(skill, level) => {
            let mut spells = catalogue.spells.values();
            let spell =
                spells.find(|it| *skill == catalogue.magic() && Level(it.level.amount) == *level);
            let skill = catalogue.skills.get(skill).map_or(skill.as_str(), |it| &it.name);
            let words =
                spell.map(|it| tr!("hud-banner-new-spell", spell = it.name)).unwrap_or_default();
            (format!("{skill} {}", level.0), words, style.magic)
        }
        Notice::QuestDone(id) => {
            let Some(quest) = catalogue.quests.get(id) else { return };
            // At its giver, the thanks are in the dialogue.
            let words = if quest.is_handed_in {
                catalogue.describe(&quest.gives).join(", ")
            } else {
                quest.thanks.clone()
            };
            (tr!("hud-banner-quest-done", quest = quest.name), words, style.highlight)
        }
        Notice::Discovered(place) => (translated(place), tr!("hud-banner-discovered"), style.met),
        Notice::Banished(_) => {
            (tr!("hud-banner-banished"), tr!("hud-banner-banished-advice"), style.unmet)
        }
        Notice::Died => (tr!("hud-banner-died"), tr!("hud-banner-died-advice"), style.unmet),
        _ => return,
    };
    waiting.0.push_back(News { title, words, colour });
    let excess = waiting.0.len().saturating_sub(MOST_WAITING);
    waiting.0.drain(..excess);
}

fn raise(
    mut commands: Commands,
    shown: Query<(), With<Banner>>,
    mut waiting: ResMut<Waiting>,
    style: Res<Style>,
) {
    let Some(News { title, words, colour }) = waiting.0.pop_front_if(|_| shown.is_empty()) else {
        return;
    };
    let band = Node {
        position_type: PositionType::Absolute,
        top: percent(17),
        width: percent(100),
        padding: UiRect::axes(percent(12), px(9)),
        align_items: AlignItems::Center,
        ..column(1.0)
    };
    let banner =
        Banner { age: 0.0, seconds: LEAST_SECONDS + words.len() as f32 / LETTERS_A_SECOND };
    let centred = || TextLayout::justify(Justify::Center);
    let mut banner = commands.spawn((
        (banner, band, BackgroundGradient::default(), GlobalZIndex(-1)),
        (Pickable::IGNORE, DespawnOnExit(Screen::Playing)),
        children![(style.bold(title, 28.0, colour), centred())],
    ));
    if !words.is_empty() {
        banner.with_child((style.text(words, 15.0, style.text), centred()));
    }
}

fn fade(
    mut commands: Commands,
    time: Res<Time>,
    banner: Single<(Entity, &mut Banner, &mut BackgroundGradient, &Children)>,
    mut colours: Query<&mut TextColor>,
) {
    let (entity, mut banner, mut backing, lines) = banner.into_inner();
    banner.age += time.delta_secs();
    let alpha = smoothstep(0.0, FADE_SECONDS, banner.age.min(banner.seconds - banner.age));
    let stops = [0.0, 0.75, 0.75, 0.0].map(|it| Color::BLACK.with_alpha(it * alpha).into());
    *backing = LinearGradient::to_right(stops.into()).into();
    let mut lines = colours.iter_many_mut(lines);
    while let Some(mut colour) = lines.fetch_next() {
        colour.0.set_alpha(alpha);
    }
    if banner.age > banner.seconds {
        commands.entity(entity).despawn();
    }
}

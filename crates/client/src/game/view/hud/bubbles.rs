//! Speech, over the speaker's head.

use std::time::Duration;

use bevy::{prelude::*, text::LineBreak};
use farstep_shared::game::{character::Identity, chat::Voice};

use super::{
    log::LOG_TEXT_SIZE,
    tags::{Lift, TagOf, tag},
};
use crate::game::{
    play::player::Heard,
    view::{frame::ViewSystems, open::Say, theme::Style},
};

const SHORTEST: Duration = Duration::from_secs(5);
const PER_CHARACTER: Duration = Duration::from_millis(40);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(pass_on)
        .add_observer(speak)
        .add_systems(Update, burst.in_set(ViewSystems::Draw));
}

/// With the real time at which it goes.
#[derive(Component)]
struct Bubble(Duration);

fn pass_on(heard: On<Heard>, mut commands: Commands, speakers: Query<(Entity, &Identity)>) {
    let Heard(Voice::Say(name), speech) = &*heard else { return };
    let is_speaker = |identity: &Identity| matches!(identity, Identity::Player(it) if it == name);
    if let Some((entity, _)) = speakers.iter().find(|(_, it)| is_speaker(it)) {
        commands.trigger(Say { entity, words: speech.to_string() });
    }
}

fn speak(
    say: On<Say>,
    mut commands: Commands,
    time: Res<Time<Real>>,
    bubbles: Query<(Entity, &TagOf), With<Bubble>>,
    style: Res<Style>,
) {
    let (speaker, speech) = (say.entity, &say.words);
    for (older, _) in bubbles.iter().filter(|(_, owner)| owner.0 == speaker) {
        commands.entity(older).despawn();
    }
    let body = Node {
        max_width: px(230),
        padding: UiRect::axes(px(9), px(5)),
        border_radius: BorderRadius::all(px(10)),
        flex_shrink: 0.0,
        ..default()
    };
    let words = (
        style.bold(speech, LOG_TEXT_SIZE, style.panel),
        TextLayout::new(Justify::Center, LineBreak::WordOrCharacter),
        Node { max_width: px(212), ..default() },
    );
    let tail = (
        Node { width: px(9), height: px(9), margin: px(-7).top(), flex_shrink: 0.0, ..default() },
        UiTransform::from_rotation(Rot2::degrees(45.0)),
        ZIndex(-1),
    );
    let paper = || (BackgroundColor(style.text), Pickable::IGNORE);
    let length = SHORTEST + PER_CHARACTER * speech.chars().count() as u32;
    commands.spawn((
        (tag(speaker), Lift::CLEAR_OF_THE_NAME, Bubble(time.elapsed() + length)),
        children![(body, paper(), children![words]), (tail, paper())],
    ));
}

fn burst(mut commands: Commands, time: Res<Time<Real>>, bubbles: Query<(Entity, &Bubble)>) {
    for (entity, _) in bubbles.iter().filter(|(_, bubble)| bubble.0 <= time.elapsed()) {
        commands.entity(entity).despawn();
    }
}

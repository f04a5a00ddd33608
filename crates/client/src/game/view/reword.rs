//! Keeps the words of what is spawned once in the player's language.

use bevy::prelude::*;

use super::frame::ViewSystems;
use crate::game::session::Locale;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (reword, caption).chain().after(ViewSystems::Draw));
}

#[derive(Component)]
pub(super) struct Reworded(Box<dyn Fn(&mut EntityCommands) + Send + Sync>);

/// Inserts what `words` gives, and again whenever the language changes.
pub(super) fn reworded<B: Bundle>(words: impl Fn() -> B + Send + Sync + 'static) -> impl Bundle {
    (words(), Reworded(Box::new(move |entity| _ = entity.try_insert(words()))))
}

/// The words for a node's text or, if it has none, for its first child's.
#[derive(Component)]
pub(super) struct Caption(pub String);

fn reword(mut commands: Commands, locale: Res<Locale>, all: Query<(Entity, &Reworded)>) {
    if locale.is_changed() {
        for (entity, reworded) in all {
            reworded.0(&mut commands.entity(entity));
        }
    }
}

fn caption(
    captions: Query<(Entity, &Caption, Option<&Children>), Changed<Caption>>,
    mut texts: Query<&mut Text>,
) {
    for (entity, caption, children) in captions {
        let first_child = children.and_then(|it| it.first().copied());
        let holder = first_child.filter(|_| !texts.contains(entity)).unwrap_or(entity);
        if let Ok(mut text) = texts.get_mut(holder) {
            text.set_if_neq(Text(caption.0.clone()));
        }
    }
}

//! Speech, whispers and announcements, and who does not hear them.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        chat::{Speech, Voice},
        name::PlayerName,
        protocol::{Notice, ServerMessage},
        recent::RecentSpeech,
        sheet::Sheet,
    },
    teleport::Space,
};

use super::{
    account::Account,
    names,
    nearby::{Kind, Nearby},
    notices::{Notify, Unread},
    recent::Rate,
    roster::Roster,
    travel::visit,
};
use crate::teleport::{Owner, TeleportSystems};

/// How far speech carries, in metres.
const EARSHOT: f32 = 90.0;
const LINES: Rate = Rate { most: 5, within: Duration::from_secs(10) };
/// It bounds the size of a save.
const MOST_IGNORED: usize = 200;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (run_mutes_down, forget_old_lines).in_set(TeleportSystems::Tick));
}

/// An operator's bar on a character's speech. Like a cooldown, it runs on while its player is away.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mute {
    #[default]
    Off,
    For(Duration),
    UntilLifted,
}

impl Mute {
    #[must_use]
    pub fn after(self, time: Duration) -> Self {
        match self {
            Self::For(left) if left > time => Self::For(left - time),
            Self::For(_) => Self::Off,
            other => other,
        }
    }

    pub fn notice(self, reason: Option<Speech>) -> Notice {
        match self {
            Self::Off => Notice::Unmuted,
            Self::For(left) => Notice::Muted(Some(left), reason),
            Self::UntilLifted => Notice::Muted(None, reason),
        }
    }
}

/// A character has said this aloud.
#[derive(EntityEvent)]
pub struct Spoke {
    pub entity: Entity,
    pub speech: Speech,
}

fn run_mutes_down(mut commands: Commands, time: Res<Time>, mutes: Query<(Entity, &mut Mute)>) {
    for (entity, mut mute) in mutes {
        if mute.set_if_neq(mute.after(time.delta())) && *mute == Mute::Off {
            commands.trigger(Notify { entity, notice: Notice::Unmuted });
        }
    }
}

fn forget_old_lines(time: Res<Time>, speakers: Query<&mut RecentSpeech>) {
    for mut recent in speakers {
        recent.tick(time.delta());
    }
}

pub(super) fn say(world: &mut World, speaker: Entity, text: &str) -> Result<(), Notice> {
    let speech = allow(world, speaker, text)?;
    let (account, space, at) = world.entity(speaker).components::<(&Account, &Space, &Transform)>();
    let (name, key) = (account.name.clone(), account.name.key());
    let near = world.resource::<Nearby>().within(Kind::Player, space, at.translation.xz(), EARSHOT);
    let listens =
        |it: &Entity| world.get::<Sheet>(*it).is_some_and(|it| !it.ignored.contains(&key));
    for listener in near.map(|(it, _)| it).filter(listens).collect::<Vec<_>>() {
        deliver(world, listener, Voice::Say(name.clone()), &speech);
    }
    world.trigger(Spoke { entity: speaker, speech });
    Ok(())
}

/// The speaker cannot tell whether the listener ignores it.
pub(super) fn whisper(
    world: &mut World,
    speaker: Entity,
    to: &PlayerName,
    text: &str,
) -> Result<(), Notice> {
    let listener = names::other_player(world, speaker, to)?;
    let speech = allow(world, speaker, text)?;
    let [from, to] = [speaker, listener].map(|it| Account::of(world, it).name.clone());
    hear_whisper(world, listener, from, &speech);
    deliver(world, speaker, Voice::WhisperTo(to), &speech);
    Ok(())
}

pub fn hear_whisper(world: &mut World, listener: Entity, from: PlayerName, speech: &Speech) {
    if !world.entity(listener).components::<&Sheet>().ignored.contains(&from.key()) {
        deliver(world, listener, Voice::Whisper(from), speech);
    }
}

/// Returns how many players it reached.
pub fn announce(world: &mut World, speech: &Speech) -> usize {
    let everyone: Vec<_> = world.resource::<Roster>().characters().collect();
    everyone.into_iter().filter(|&it| deliver(world, it, Voice::Announcement, speech)).count()
}

pub(super) fn ignore(world: &mut World, character: Entity, name: PlayerName) -> Notice {
    match names::other_player(world, character, &name) {
        Ok(_) | Err(Notice::NotOnline(_)) => ignore_known(world, character, name),
        Err(notice) => notice,
    }
}

/// For a name that some character is known to have.
pub fn ignore_known(world: &mut World, character: Entity, name: PlayerName) -> Notice {
    let mut entity = world.entity_mut(character);
    let ignored = &mut entity.entry::<Sheet>().or_default().into_mut().into_inner().ignored;
    if ignored.len() >= MOST_IGNORED && !ignored.contains(&name.key()) {
        return Notice::IgnoringTooMany(MOST_IGNORED);
    }
    ignored.insert(name.key());
    visit::break_off(world, character, &name);
    Notice::Ignoring(name)
}

pub(super) fn unignore(world: &mut World, character: Entity, name: PlayerName) -> Notice {
    if let Some(mut sheet) = world.get_mut::<Sheet>(character) {
        sheet.ignored.remove(&name.key());
    }
    Notice::NotIgnoring(name)
}

/// The line as it will be heard, counted against its speaker's allowance.
pub fn allow(world: &mut World, speaker: Entity, text: &str) -> Result<Speech, Notice> {
    if let Some(mute) = world.get::<Mute>(speaker).filter(|mute| **mute != Mute::Off) {
        return Err(
            mute.notice(world.get::<Account>(speaker).and_then(|it| it.mute_reason.clone()))
        );
    }
    let speech = text.parse().map_err(Notice::BadSpeech)?;
    if let Some(mut recent) = world.get_mut::<RecentSpeech>(speaker) {
        recent.lines.count(LINES.most, LINES.within).map_err(Notice::TooManyLines)?;
    }
    Ok(speech)
}

/// A character with no player hears nothing, and keeps nothing for later.
pub fn deliver(world: &mut World, listener: Entity, voice: Voice, speech: &Speech) -> bool {
    let is_played = world.get::<Owner>(listener).is_some();
    let unread = world.get_mut::<Unread>(listener).filter(|_| is_played);
    unread.map(|mut unread| unread.0.push(ServerMessage::Chat(voice, speech.clone()))).is_some()
}

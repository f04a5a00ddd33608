//! The commands that ask every world of a realm. A lone server is its own whole realm.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{chat::Speech, console::Answer, moderation::ModerationNews, name::PlayerName},
    teleport::WorldId,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, json};

use super::{error::CommandError, queue::Reply};
use crate::game::{
    net::admission::Admission,
    ops::{
        countdown::{self, Ending},
        who::{self, Whereabouts},
    },
    play::chat,
    realm::{
        drain::{self, forecast::Forecast},
        post::{self, Subject, Unanswered},
        worlds::Worlds,
    },
};

pub(super) fn names(
    world: &mut World,
    then: impl FnOnce(&mut World, Gathered<Vec<PlayerName>>) + Send + 'static,
) {
    let own = who::names(world);
    gather(world, Subject::Players, own, then);
}

pub(super) fn sorted(gathered: &Gathered<Vec<PlayerName>>) -> Vec<PlayerName> {
    let mut names: Vec<_> = gathered.answers.iter().flat_map(|(_, names)| names).cloned().collect();
    names.sort_by_cached_key(PlayerName::key);
    names
}

pub(super) fn players(world: &mut World, reply: Reply) {
    names(world, |_, gathered| {
        let names = sorted(&gathered);
        let names: Vec<_> = names.iter().map(PlayerName::as_str).collect();
        let words = format!("{} online. {}", names.len(), names.join(" "));
        let named = gathered.answers.iter();
        let named =
            named.filter_map(|(world, names)| Some((world.as_ref()?.to_string(), json!(names))));
        let fields = json!({ "players": names, "worlds": Map::from_iter(named) });
        reply.send(Ok(gathered.qualify(Answer::new(words.trim_end(), fields))));
    });
}

pub(super) fn who(world: &mut World, reply: Reply) {
    let own = who::everyone(world);
    gather(world, Subject::Who, own, |_, gathered| {
        let mut everyone: Vec<_> =
            gathered.answers.iter().flat_map(|(_, players)| players).collect();
        everyone.sort_by_cached_key(|it| it.name.key());
        let line = |Whereabouts { name, world, space, place, position }: &Whereabouts| {
            let world = world.as_ref().map(|it| format!("{it}, ")).unwrap_or_default();
            format!("{name:<20} {place} ({world}{space}, {position})\n")
        };
        let lines: String = everyone.iter().copied().map(line).collect();
        let answer = Answer::new(
            format!("{lines}{} online.", everyone.len()),
            json!({ "players": everyone }),
        );
        reply.send(Ok(gathered.qualify(answer)));
    });
}

pub(super) fn announce(world: &mut World, speech: Speech, reply: Reply) {
    let own = chat::announce(world, &speech);
    gather(world, Subject::Announce(speech), own, |_, gathered| {
        let heard: usize = gathered.answers.iter().map(|(_, heard)| heard).sum();
        let answer = Answer::new(format!("Announced to {heard}."), json!({ "heard": heard }));
        reply.send(Ok(gathered.qualify(answer)));
    });
}

pub(super) fn drain(world: &mut World, delay: Option<Duration>, reply: Reply) {
    try_drain(world, delay, |_, outcome| reply.send(outcome));
}

/// The other worlds may have changed during the countdown.
pub(super) fn drain_when_due(world: &mut World) {
    try_drain(world, None, |world, outcome| {
        if let Err(cause) = outcome {
            error!(%cause, "the drain is called off");
            countdown::tell_everyone(world, ModerationNews::StopCalledOff);
        }
    });
}

fn try_drain(
    world: &mut World,
    delay: Option<Duration>,
    then: impl FnOnce(&mut World, Result<Answer, CommandError>) + Send + 'static,
) {
    let own = world.resource::<Admission>().allow_list;
    gather(world, Subject::AllowList, own, move |world, gathered| {
        let begin = |world: &mut World| {
            if !drain::is_under_way(world) {
                let answer_of =
                    |name: &_| gathered.answers.iter().find(|it| it.0.as_ref() == Some(name));
                let forecast = Forecast::new(world, |name| Some(answer_of(name)?.1));
                forecast.check(world.resource())?;
                match delay {
                    Some(delay) => return Ok(countdown::start(world, Ending::Drain, delay)),
                    None => drain::begin(world, forecast),
                }
            }
            let players = who::names(world).len();
            let words =
                format!("Draining. The server exits once its players ({players}) have left.");
            Ok(Answer::new(words, json!({ "players": players })))
        };
        let outcome = begin(world).map(|answer| gathered.qualify(answer));
        then(world, outcome);
    });
}

/// This world's answer, and those of the others.
pub(super) struct Gathered<T> {
    answers: Vec<(Option<WorldId>, T)>,
    silent: Vec<Unanswered>,
}

impl<T> Gathered<T> {
    /// Warns of each world that has not answered.
    fn qualify(&self, answer: Answer) -> Answer {
        let silent: Vec<_> = self.silent.iter().map(ToString::to_string).collect();
        if silent.is_empty() { answer } else { answer.with_warning(silent.join("; ")) }
    }
}

/// Asks every other world that is running, and calls `then` once each has answered or timed out.
fn gather<T: DeserializeOwned + Send + 'static>(
    world: &mut World,
    subject: Subject,
    own: T,
    then: impl FnOnce(&mut World, Gathered<T>) + Send + 'static,
) {
    let worlds = world.get_resource::<Worlds>();
    let gathered =
        Gathered { answers: vec![(worlds.map(|it| it.here.clone()), own)], silent: Vec::new() };
    let others: Vec<_> =
        worlds.into_iter().flat_map(Worlds::others).map(|it| it.name.clone()).collect();
    let shared = Arc::new(Mutex::new((gathered, then)));
    for other in others {
        let shared = shared.clone();
        post::ask(world, other.clone(), subject.clone(), move |world, answer| {
            if let Ok((gathered, _)) = shared.lock().as_deref_mut() {
                match answer {
                    Ok(answer) => gathered.answers.push((Some(other), answer)),
                    Err(why) => gathered.silent.push(why),
                }
            }
            finish(world, shared);
        });
    }
    finish(world, shared);
}

/// Whoever lets go of a gathering last finishes it.
fn finish<T>(
    world: &mut World,
    shared: Arc<Mutex<(Gathered<T>, impl FnOnce(&mut World, Gathered<T>))>>,
) {
    if let Some(Ok((gathered, then))) = Arc::into_inner(shared).map(Mutex::into_inner) {
        then(world, gathered);
    }
}

//! The commands that ask every world of a realm. A lone server is its own whole realm.

use bevy::prelude::*;
use farstep_shared::{
    game::{chat::Speech, console::Answer, name::PlayerName},
    teleport::WorldId,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, json};

use super::{error::CommandError, queue::Reply, reports};
use crate::game::{
    net::admission::Admission,
    play::chat,
    realm::{
        drain::{self, forecast::Forecast},
        post::{self, Subject, Unanswered},
        worlds::Worlds,
    },
};

pub(super) fn players(world: &mut World, reply: Reply) {
    let own = reports::players(world);
    gather(world, Subject::Players, own, reply, |_, worlds: Vec<(_, Vec<PlayerName>)>| {
        let mut names: Vec<_> = worlds.iter().flat_map(|(_, names)| names).collect();
        names.sort_by_cached_key(|name| name.key());
        let names: Vec<_> = names.into_iter().map(PlayerName::as_str).collect();
        let words = format!("{} online. {}", names.len(), names.join(" "));
        let named = worlds
            .iter()
            .filter_map(|(world, names)| Some((world.as_ref()?.to_string(), json!(names))));
        let fields = json!({ "players": names, "worlds": Map::from_iter(named) });
        Ok(Answer::new(words.trim_end(), fields))
    });
}

pub(super) fn announce(world: &mut World, speech: Speech, reply: Reply) {
    let own = chat::announce(world, &speech);
    gather(world, Subject::Announce(speech), own, reply, |_, worlds| {
        let heard: usize = worlds.iter().map(|(_, heard)| heard).sum();
        Ok(Answer::new(format!("Announced to {heard}."), json!({ "heard": heard })))
    });
}

pub(super) fn drain(world: &mut World, reply: Reply) {
    let own = world.resource::<Admission>().allow_list;
    gather(world, Subject::AllowList, own, reply, |world, answers| {
        if !drain::is_under_way(world) {
            let answer_of = |name: &_| answers.iter().find(|it| it.0.as_ref() == Some(name));
            let forecast = Forecast::new(world, |name| Some(answer_of(name)?.1));
            forecast.check(world.resource())?;
            drain::begin(world, forecast);
        }
        let players = reports::players(world).len();
        let words = format!("Draining. The server exits once its players ({players}) have left.");
        Ok(Answer::new(words, json!({ "players": players })))
    });
}

type Summary<T> = fn(&mut World, Vec<(Option<WorldId>, T)>) -> Result<Answer, CommandError>;

/// The answers so far to the one command that the console is carrying out.
#[derive(Resource)]
struct Gathering<T: Send + Sync + 'static> {
    answers: Vec<(Option<WorldId>, T)>,
    silent: Vec<Unanswered>,
    expected: usize,
    reply: Reply,
    summary: Summary<T>,
}

/// Asks every other world that is running, and replies with a summary of their answers and our own.
fn gather<T: DeserializeOwned + Send + Sync + 'static>(
    world: &mut World,
    subject: Subject,
    own: T,
    reply: Reply,
    summary: Summary<T>,
) {
    let worlds = world.get_resource::<Worlds>();
    let answers = vec![(worlds.map(|worlds| worlds.here.clone()), own)];
    let others: Vec<_> =
        worlds.into_iter().flat_map(Worlds::others).map(|it| it.name.clone()).collect();
    let expected = 1 + others.len();
    world.insert_resource(Gathering { answers, silent: Vec::new(), expected, reply, summary });
    for other in others {
        post::ask(world, other.clone(), subject.clone(), move |world, answer| {
            let mut gathering = world.resource_mut::<Gathering<T>>();
            match answer {
                Ok(answer) => gathering.answers.push((Some(other), answer)),
                Err(why) => gathering.silent.push(why),
            }
            finish::<T>(world);
        });
    }
    finish::<T>(world);
}

fn finish<T: Send + Sync + 'static>(world: &mut World) {
    let gathering = world.resource::<Gathering<T>>();
    if gathering.answers.len() + gathering.silent.len() == gathering.expected
        && let Some(Gathering::<T> { answers, silent, reply, summary, .. }) =
            world.remove_resource()
    {
        let silent: Vec<_> = silent.iter().map(ToString::to_string).collect();
        reply.send(summary(world, answers).map(|answer| match silent.is_empty() {
            true => answer,
            false => answer.with_warning(silent.join("; ")),
        }));
    }
}

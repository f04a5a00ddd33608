//! Messages between worlds. Each arrives once or not at all, and those from one world keep their order.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        chat::Speech,
        name::{NameKey, PlayerName},
        party::Vitals,
        protocol::Notice,
        secret::Digest,
    },
    teleport::{DestinationId, Location, OfferEnding, OfferId, OfferKind, WorldId},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use thiserror::Error;

use super::{database::MESSAGE_LIFE, member::Member, worlds::Worlds};
use crate::game::{
    net::looks::Viewpoints,
    play::{parties::PartyId, step::GameSystems},
    store::Record,
};

/// Longer than a message lasts, so that none is acted on long after its writer has given up.
const PATIENCE: Duration = MESSAGE_LIFE.saturating_add(Duration::from_secs(1));

pub(super) fn plugin(app: &mut App) {
    // An answer that was meant for this world's last run then matches no question.
    let latest = QuestionId(app.world().resource::<Member>().with(|custody| custody.entry().run.0));
    app.insert_resource(Questions { open: BTreeMap::new(), latest })
        .add_systems(FixedUpdate, give_up.in_set(GameSystems::Settle));
}

/// Worlds of two versions exchange these during a rolling update, so add to it and change nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Subject {
    /// An operator's command, and how many worlds have passed it on.
    Command(String, u8),
    /// A moderator's command.
    CommandBy(String, u8, PlayerName),
    /// A `rollback`, with the character that the asker has read from its file.
    Rollback(String, u8, Box<EarlierSave>),
    Players,
    Who,
    Announce(Speech),
    /// Whether the allow-list is in force there.
    AllowList,
    Whisper {
        from: PlayerName,
        to: PlayerName,
        speech: Speech,
    },
    /// The id is that of the asker's world.
    Offer {
        from: PlayerName,
        to: PlayerName,
        id: OfferId,
        step: OfferStep,
        /// Where a summons is made.
        #[serde(default)]
        place: Option<String>,
    },
    /// This character's gate in the writer's world has been used, or has run its time.
    GateSpent(PlayerName),
    /// Whether the world still knows of the gate that this character opened there.
    GateKnown(PlayerName),
    /// The writer has changed the parties, so they are worth reading before their next turn.
    PartiesWritten,
    PartyChat {
        party: PartyId,
        from: PlayerName,
        speech: Speech,
    },
    /// The players in the writer's world whose parties are not all there.
    Vitals(Vec<(NameKey, Vitals)>),
    /// By the digest of each pass, what its bearer may be shown, or that it may be shown no more. Each point comes with the
    /// destination that arrives there, which the other world may have in another place.
    Vouches(Vec<(Digest, Option<Viewpoints<(Location, Option<DestinationId>)>>)>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum OfferStep {
    Made(OfferKind),
    /// To the one who summons, after the Yes.
    Where,
    /// To the one who travels.
    Come(Location),
    Ended(OfferEnding),
    /// To the asker: the offer was never shown, for this reason.
    Refused(Notice),
    /// The Yes has started nothing, and the offer stays open.
    Held,
    /// To the host: the visit has ended before its move.
    CalledOff(OfferKind),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct QuestionId(i64);

#[derive(Serialize, Deserialize)]
enum WorldMessage {
    Question(WorldId, QuestionId, Subject),
    Answer(QuestionId, Value),
}

#[derive(Clone, Debug, Error)]
#[error("the world {0} did not answer")]
pub struct Unanswered(pub WorldId);

type Asker = Box<dyn FnOnce(&mut World, Option<Value>) + Send + Sync>;

#[derive(Resource)]
struct Questions {
    /// Each with its deadline.
    open: BTreeMap<QuestionId, (Duration, Asker)>,
    latest: QuestionId,
}

/// A message has come from another world.
#[derive(Event, Clone)]
pub struct Asked {
    pub subject: Subject,
    pub from: WorldId,
    id: QuestionId,
    member: Member,
}

impl Asked {
    /// From any thread.
    pub fn answer(&self, answer: &impl Serialize) {
        let answer = serde_json::to_value(answer).unwrap_or_default();
        send(&self.member, self.from.clone(), &WorldMessage::Answer(self.id, answer));
    }
}

/// For a message that needs no answer.
pub fn tell(world: &mut World, to: WorldId, subject: Subject) {
    let latest = &mut world.resource_mut::<Questions>().into_inner().latest;
    *latest = QuestionId(latest.0.wrapping_add(1));
    let (id, here) = (*latest, world.resource::<Worlds>().here.clone());
    send(world.resource(), to, &WorldMessage::Question(here, id, subject));
}

pub fn ask<T: DeserializeOwned>(
    world: &mut World,
    to: WorldId,
    subject: Subject,
    then: impl FnOnce(&mut World, Result<T, Unanswered>) + Send + Sync + 'static,
) {
    tell(world, to.clone(), subject);
    let deadline = world.resource::<Time>().elapsed() + PATIENCE;
    let asker = move |world: &mut World, answer: Option<Value>| {
        then(world, answer.and_then(|it| serde_json::from_value(it).ok()).ok_or(Unanswered(to)))
    };
    let questions = world.resource_mut::<Questions>().into_inner();
    questions.open.insert(questions.latest, (deadline, Box::new(asker)));
}

fn send(member: &Member, to: WorldId, message: &WorldMessage) {
    if let Ok(message) = serde_json::to_string(message) {
        member.with(|custody| custody.post(to, message));
    }
}

pub(super) fn open(world: &mut World, message: &str) {
    match serde_json::from_str(message) {
        Ok(WorldMessage::Question(from, id, subject)) => {
            let member = world.resource::<Member>().clone();
            world.trigger(Asked { subject, from, id, member });
        }
        Ok(WorldMessage::Answer(id, answer)) => {
            if let Some((_, asker)) = world.resource_mut::<Questions>().open.remove(&id) {
                asker(world, Some(answer));
            }
        }
        Err(_) => warn!("a message from another world makes no sense to this version"),
    }
}

fn give_up(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    let open = &mut world.resource_mut::<Questions>().into_inner().open;
    let late: Vec<_> = open.extract_if(.., |_, (deadline, _)| *deadline <= now).collect();
    late.into_iter().for_each(|(_, (_, asker))| asker(world, None));
}

/// A character as a backup has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EarlierSave {
    pub record: Record,
    /// Whether the backup's server had another key than this one has.
    pub is_foreign: bool,
}

//! Whispering to, ignoring and making offers to a player who may be in another world.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        chat::{Speech, Voice},
        gift::GiftError,
        name::PlayerName,
        protocol::{Notice, orders::Social},
    },
    teleport::WorldId,
};
use serde::{Deserialize, Serialize};

use super::{
    offers,
    post::{self, Asked, Subject},
};
use crate::{
    game::play::{
        abroad::{Abroad, Addressed, StandIn},
        account::Account,
        chat,
        claim::{self, ClaimReason, Unavailable},
        notices::Notify,
        orders, questions,
    },
    teleport::Owner,
};

/// How many worlds a whisper follows its listener through.
const MOST_HOPS: u8 = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Abroad>()
        .add_observer(|it: On<Addressed>, mut commands: Commands| {
            let (speaker, name, social) = (it.entity, it.name.clone(), it.social.clone());
            commands.queue(move |world: &mut World| look_up(world, speaker, &name, social));
        })
        .add_observer(|asked: On<Asked>, mut commands: Commands| {
            if let Subject::Whisper { from, to, speech } = asked.subject.clone() {
                let asked = asked.clone();
                commands
                    .queue(move |world: &mut World| hear_whisper(world, asked, from, &to, speech));
            }
        });
}

#[derive(Serialize, Deserialize)]
enum Delivery {
    Made,
    MovedTo(WorldId),
    NotOnline,
}

fn look_up(world: &mut World, speaker: Entity, name: &PlayerName, social: Social) {
    // Ignoring ends an offer at once, and even while the database is away.
    let stand_in = world.resource::<Abroad>().0.get(&name.key());
    if let (Social::Ignore(_), Some(StandIn(name))) =
        (&social, stand_in.and_then(|&it| world.get(it)))
    {
        let name = name.clone();
        let notice = chat::ignore_known(world, speaker, name);
        return notify(world, speaker, notice);
    }
    if let Err(notice) = questions::count_lookup(world, speaker) {
        return notify(world, speaker, notice);
    }
    claim::claim(world, name, ClaimReason::Reading, move |world, found| {
        let notice = match (found, social) {
            _ if world.get::<Owner>(speaker).is_none() => None,
            // It is here after all, or offline, or nobody: all of which the rules have words for.
            (Ok(_), social) => return orders::socialise(world, speaker, social),
            (Err(Unavailable::Elsewhere(to, there)), Social::Whisper(_, text)) => {
                let speech = chat::allow(world, speaker, &text);
                speech.map(|speech| whisper(world, speaker, to, speech, there.name, 1)).err()
            }
            (Err(Unavailable::Elsewhere(to, there)), Social::Offer(_, kind)) => {
                offers::make(world, speaker, to, kind, there.name).err()
            }
            (Err(Unavailable::Elsewhere(to, _)), Social::Hand(..)) => {
                Some(Notice::GiftRefused(GiftError::TooFar(to)))
            }
            (Err(Unavailable::Elsewhere(name, _)), _) => {
                Some(chat::ignore_known(world, speaker, name))
            }
            (Err(_), _) => Some(Notice::RealmOutOfReach),
        };
        if let Some(notice) = notice {
            notify(world, speaker, notice);
        }
    });
}

fn whisper(
    world: &mut World,
    speaker: Entity,
    to: PlayerName,
    speech: Speech,
    there: WorldId,
    hops: u8,
) {
    let Some(from) = world.get::<Account>(speaker).map(|account| account.name.clone()) else {
        return;
    };
    let subject = Subject::Whisper { from, to: to.clone(), speech: speech.clone() };
    post::ask(world, there, subject, move |world, delivery| match delivery {
        Ok(Delivery::Made) => _ = chat::deliver(world, speaker, Voice::WhisperTo(to), &speech),
        Ok(Delivery::MovedTo(there)) if hops < MOST_HOPS => {
            whisper(world, speaker, to, speech, there, hops + 1)
        }
        Ok(_) => notify(world, speaker, Notice::NotOnline(to)),
        Err(_) => notify(world, speaker, Notice::RealmOutOfReach),
    });
}

fn hear_whisper(
    world: &mut World,
    asked: Asked,
    from: PlayerName,
    to: &PlayerName,
    speech: Speech,
) {
    claim::claim(world, to, ClaimReason::Reading, move |world, found| {
        asked.answer(&match found {
            Ok(Some(listener)) if world.get::<Owner>(listener).is_some() => {
                chat::hear_whisper(world, listener, from, &speech);
                Delivery::Made
            }
            Err(Unavailable::Elsewhere(_, there)) => Delivery::MovedTo(there.name),
            _ => Delivery::NotOnline,
        })
    });
}

fn notify(world: &mut World, entity: Entity, notice: Notice) {
    world.trigger(Notify { entity, notice });
}

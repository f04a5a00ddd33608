//! From a connection to a character.

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        character::Progress,
        content::SharedContent,
        name::{NameKey, NameTaken, PlayerName},
        net::Connection,
        protocol::{Login, Notice, REVISIONS, ServerMessage},
        secret::{Binding, Secret},
    },
    teleport::WorldId,
};

use super::{
    admission::Admission,
    creation,
    dismissal::{AskedLanguage, AskedName, Dismiss, Dismissal},
    entrance,
    limits::{Limits, Meter},
    peer::{Listening, Peer},
    publish,
};
use crate::{
    game::play::{
        account::{Account, OpenedBy, Proof},
        admin_actions::AdminActions,
        claim::{self, ClaimReason, HandoffState, Unavailable},
        happenings::{Happened, Happening},
        notices::Notify,
        roster::Played,
        step::GameSystems,
    },
    teleport::{Owner, Travellers, crossing},
};

/// The most names of one character that a client is told.
const MOST_NAMES: usize = 32;
/// The most keys that one connection may try.
const MOST_KEYS: usize = 2 * MOST_NAMES;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, read_logins.in_set(GameSystems::Connect));
}

/// A player has taken control of this character.
#[derive(EntityEvent)]
pub struct Joined {
    pub entity: Entity,
    pub peer: Peer,
}

/// While this is there, nobody logs in, for the reason that it holds.
#[derive(Resource)]
pub struct LoginsClosed(pub Dismissal);

fn read_logins(world: &mut World, mut cursor: Local<MessageCursor<FromClient<Login>>>) {
    let logins: Vec<_> = cursor
        .read(world.resource())
        .filter_map(|login| Some((login.client_id.entity()?, login.message.clone())))
        .collect();
    for (client, login) in logins {
        // A login from a connection that has just been turned away must not use up its ticket.
        let Some(binding) = binding_of(world, client) else { continue };
        if let Ok(name) = login.name.parse() {
            world.entity_mut(client).insert(AskedName(name));
        }
        if let Ok(tag) = login.language.parse() {
            world.entity_mut(client).insert(AskedLanguage(tag));
        }
        let edition = world.resource::<SharedContent>().content().edition.clone();
        match check(world, client, &login) {
            Err(why) => world.trigger(Dismiss { entity: client, why }),
            // No character enters the world before its player can see it. One that is crossing is
            // protected until then.
            Ok(_) if login.content != edition.digest && login.ticket.is_none() => {
                if let Some(mut meter) = world.get_mut::<Meter>(client) {
                    meter.allow_fetch(edition.size);
                    world.write_message(publish::to(
                        client.into(),
                        ServerMessage::FetchFirst(edition.digest),
                    ));
                }
            }
            Ok(name) => {
                let (proof, has_other_keys) = (Proof::new(&login, binding), login.has_other_keys);
                let ticket = login.ticket.as_ref().map(Secret::digest);
                world.entity_mut(client).insert(AskedName(name.clone()));
                // The old world can learn of the claim before this one does, and the client then speaks to this one.
                if let Some(mut meter) = world.get_mut::<Meter>(client).filter(|_| ticket.is_some())
                {
                    meter.allow_orders();
                    crossing::expect(world, client.into());
                }
                let caller =
                    Caller { client, name, proof, has_other_keys, has_ticket: ticket.is_some() };
                let reason =
                    ticket.map_or(ClaimReason::Login(proof), |it| ClaimReason::Crossing(proof, it));
                claim::claim(world, &caller.name.clone(), reason, move |world, found| {
                    let entered = match found {
                        Ok(found) => caller.enter(world, found),
                        Err(why) => caller.turn_away(world, why),
                    };
                    if let Err(why) = entered {
                        world.trigger(Dismiss { entity: client, why });
                        world.flush();
                    }
                })
            }
        }
    }
}

/// `None` if the connection has gone.
fn binding_of(world: &World, client: Entity) -> Option<Binding> {
    let Some(connection) = world.get_entity(client).ok()?.get::<Connection>() else {
        return Some(Binding::IN_PROCESS);
    };
    Some(connection.info()?.binding(world.get_resource::<Listening>()?.fingerprint))
}

/// Tells those who are logging in as this character that they wait for a world to answer or to lapse.
pub fn keep_waiting(world: &mut World, name: &NameKey, silent: &WorldId) {
    let mut callers =
        world.query_filtered::<(Entity, &AskedName, &mut Meter), Without<AuthorizedClient>>();
    let mut words = Vec::new();
    for (client, _, mut meter) in callers.iter_mut(world).filter(|it| it.1.0.key() == *name) {
        meter.excuse();
        words.push(publish::to(client.into(), ServerMessage::Waiting(silent.clone())));
    }
    world.write_message_batch(words);
}

/// Returns the name to log in as: the one that was asked for, unless its character has been renamed.
fn check(world: &World, client: Entity, login: &Login) -> Result<PlayerName, Dismissal> {
    if login.protocol != *world.resource::<ProtocolHash>() {
        if login.revisions.iter().zip(REVISIONS).any(|(&theirs, ours)| theirs < ours) {
            return Err(Dismissal::Outdated);
        }
        let fit = |c: &char| c.is_ascii_alphanumeric() || ".-".contains(*c);
        return Err(Dismissal::Version(login.version.chars().filter(fit).take(20).collect()));
    }
    let name: PlayerName = login.name.parse()?;
    let name = world.resource::<AdminActions>().today(&name).clone();
    admit(world, client, &name)?;
    world.get_resource::<LoginsClosed>().map_or(Ok(name), |closed| Err(closed.0.clone()))
}

fn admit(world: &World, client: Entity, name: &PlayerName) -> Result<(), Dismissal> {
    let (peer, now) =
        (world.get(client).copied().unwrap_or_default(), world.resource::<Time>().elapsed());
    world.resource::<Admission>().check((peer, world.get(client)), name, world.resource(), now)
}

/// How many wrong keys a connection has tried.
#[derive(Component, Default)]
struct KeysTried(usize);

struct Caller {
    client: Entity,
    name: PlayerName,
    proof: Proof,
    has_other_keys: bool,
    has_ticket: bool,
}

impl Caller {
    fn enter(self, world: &mut World, found: Option<Entity>) -> Result<(), Dismissal> {
        // The client may have gone while the store was read.
        let Some(&peer) = world.get::<Peer>(self.client) else { return Ok(()) };
        // Bans and the allow-list may have changed while the store was read.
        admit(world, self.client, &self.name)?;
        if self.has_ticket && found.is_none_or(|it| world.get::<HandoffState>(it).is_none()) {
            return Err(Dismissal::BadTicket);
        }
        let previous = found.and_then(|character| world.get::<Owner>(character)?.0.entity());
        let online = world.resource::<Travellers>().count();
        let has_place = previous.is_some() || self.has_ticket;
        let room = has_place || online < world.resource::<Limits>().players as usize;

        let character = match found {
            Some(character) => character,
            None if !room => return Err(Dismissal::Full),
            None => creation::create(world, self.name.clone(), self.proof, peer)?,
        };
        let Some(mut account) = world.get_mut::<Account>(character) else { return Ok(()) };
        if let Some(ban) = &account.ban {
            return Err(Dismissal::Banned(ban.clone()));
        }
        if !room {
            return Err(Dismissal::Full);
        }
        match account.admit(self.proof) {
            Some(OpenedBy::LinkCode) => info!(name = %account.name, %peer, "linked a device"),
            Some(_) => (),
            // Whoever runs the server in their own process holds its save anyway.
            None if peer == Peer::Host => (),
            None => return Self { name: account.name.clone(), ..self }.wrong_key(world),
        }

        if let Some(previous) = previous {
            world.trigger(Dismiss { entity: previous, why: Dismissal::TakenOver });
            world.flush();
        }
        if !self.has_ticket {
            entrance::find_room(world, character);
            let address = peer.address();
            if let Some(mut account) = world.get_mut::<Account>(character) {
                account.last_address = address;
            }
            world.trigger(Happened::to(character, Happening::Login { address }));
        }
        hand_to(world, self.client, character);
        if let Some(words) =
            world.resource::<Admission>().greeting.clone().filter(|_| !self.has_ticket)
        {
            world.trigger(Notify { entity: character, notice: Notice::Greeting(words) });
        }
        Ok(())
    }

    fn turn_away(self, world: &mut World, why: Unavailable) -> Result<(), Dismissal> {
        Err(match why {
            Unavailable::Elsewhere(_, other) | Unavailable::Draining(Some(other))
                if !self.has_ticket =>
            {
                world.write_message(publish::to(self.client.into(), ServerMessage::GoTo(other)));
                return Ok(());
            }
            Unavailable::Unreadable(cause) => {
                error!(name = %self.name, %cause, "cannot read a character's save");
                Dismissal::UnreadableSave
            }
            Unavailable::NoDatabase => Dismissal::NoDatabase,
            Unavailable::Draining(_) if self.has_ticket => Dismissal::Closing,
            Unavailable::Draining(_) => Dismissal::Draining,
            Unavailable::Full => Dismissal::Full,
            Unavailable::Banned(ban) => Dismissal::Banned(ban),
            Unavailable::WrongKey => return self.wrong_key(world),
            Unavailable::LookAlike => Dismissal::NameLikeAnother(self.name),
            Unavailable::Elsewhere(..) | Unavailable::BadTicket => Dismissal::BadTicket,
        })
    }

    /// A client keeps a key for each name, so it may have the right one under another. It may also have
    /// one from before the server's own key changed.
    fn wrong_key(self, world: &mut World) -> Result<(), Dismissal> {
        let former = world.resource::<AdminActions>().former_names(&self.name).iter().rev();
        let names: Vec<_> =
            [&self.name].into_iter().chain(former).take(MOST_NAMES).cloned().collect();
        let Ok(mut client) = world.get_entity_mut(self.client) else { return Ok(()) };
        let tried = &mut client.entry::<KeysTried>().or_default().into_mut().into_inner().0;
        *tried += 1;
        let may_have_another = self.has_other_keys
            || (names.len() > 1 && *tried <= names.len() && !self.proof.has_code());
        if !may_have_another || *tried >= MOST_KEYS {
            return Err(match self.proof.has_code() {
                true => Dismissal::WrongCode,
                false => Dismissal::WrongKey(NameTaken(self.name)),
            });
        }
        if let Some(mut meter) = client.get_mut::<Meter>() {
            meter.allow_another_login();
        }
        world.write_message(publish::to(self.client.into(), ServerMessage::Formerly(names)));
        Ok(())
    }
}

/// Gives a client control of a character, unless the client has gone.
pub fn hand_to(world: &mut World, client: Entity, character: Entity) {
    let Some(&peer) = world.get::<Peer>(client) else { return };
    let name = Account::of(world, character).name.clone();
    let edition = world.resource::<SharedContent>().content().edition.digest;
    world.entity_mut(client).insert_if_new(AuthorizedClient);
    world.entity_mut(character).insert((
        Owner(client.into()),
        Played::default(),
        Progress::default(),
    ));
    // In this order, so that a client that is welcome knows what it has yet to fetch.
    let words = [ServerMessage::Content(edition), ServerMessage::Welcome(name)];
    world.write_message_batch(words.map(|word| publish::to(client.into(), word)));
    world.trigger(Joined { entity: character, peer });
}

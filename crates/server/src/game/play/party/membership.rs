//! Joining and leaving a party, and the leader's two rights.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::{
    game::{name::PlayerName, party::PartyError, protocol::Notice},
    teleport::{OfferEnding, OfferId, OfferKind},
};

use crate::{
    game::play::{
        account::Account,
        admin_actions::AdminAction,
        notices::Notify,
        outage::SavingFails,
        parties::{self, Draft, OnFailure, Parties, PartyId},
        roster::Roster,
        travel::visit::{self, Agreed},
    },
    teleport::{OfferEnded, OfferMade, TeleportOffers},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Invitations>()
        .add_observer(note_invitation)
        .add_observer(|ended: On<OfferEnded>, mut invitations: ResMut<Invitations>| {
            invitations.0.remove(&ended.offer.id);
        })
        .add_observer(|agreed: On<Agreed>, mut commands: Commands| {
            if agreed.offer.kind == OfferKind::Party {
                let agreed = agreed.clone();
                commands.queue(move |world: &mut World| {
                    let entity = agreed.offer.to;
                    if let Err(why) = join(world, agreed) {
                        world.trigger(Notify { entity, notice: Notice::PartyRefused(why) });
                    }
                });
            }
        })
        .add_observer(follow_spelling);
}

/// For each open invitation that a member has made, the party that it is to.
#[derive(Resource, Default)]
struct Invitations(BTreeMap<OfferId, PartyId>);

fn note_invitation(made: On<OfferMade>, mut commands: Commands) {
    let offer = made.offer;
    if offer.kind == OfferKind::Party {
        commands.queue(move |world: &mut World| {
            let host = visit::name_of(world, offer.from);
            let party = host.and_then(|host| world.resource::<Parties>().of(&host.key()));
            if let Some((id, _)) = party {
                world.resource_mut::<Invitations>().0.insert(offer.id, id);
            }
        });
    }
}

/// An invitation that may yet work stays open.
fn join(world: &mut World, Agreed { offer, told }: Agreed) -> Result<(), PartyError> {
    let meant = world.resource::<Invitations>().0.get(&offer.id).copied();
    if world.resource::<Parties>().are_together(&told.from.key(), &told.to.key()) {
        world.end_offer(offer.id, OfferEnding::Superseded);
        return Err(PartyError::AlreadyAMember(told.from));
    }
    let edit = move |draft: &mut Draft| draft.join(&told.from, meant, &told.to);
    let asked = edit(&mut Draft::new(world, 0)).and_then(|()| submit(world, offer.to, edit));
    match asked {
        Ok(()) => world.end_offer(offer.id, OfferEnding::Accepted),
        Err(PartyError::Stale(_)) => world.end_offer(offer.id, OfferEnding::Withdrawn),
        Err(_) => (),
    }
    asked
}

pub fn leave(world: &mut World, member: Entity) -> Result<(), Notice> {
    let name = Account::of(world, member).name.key();
    let (id, _) =
        world.resource::<Parties>().of(&name).ok_or(Notice::PartyRefused(PartyError::NoParty))?;
    let edit = move |draft: &mut Draft| {
        draft.remove(id, &name);
        Ok(())
    };
    submit(world, member, edit).map_err(Notice::PartyRefused)
}

pub fn dismiss(world: &mut World, leader: Entity, member: PlayerName) -> Result<(), Notice> {
    let (id, own) = (led_party(world, leader, &member)?, Account::of(world, leader).name.key());
    let edit = move |draft: &mut Draft| {
        match draft.get(id).filter(|party| party.has(&member.key())) {
            Some(party) if party.is_led_by(&own) => draft.remove(id, &member.key()),
            Some(_) => return Err(PartyError::NotLeader),
            None => (),
        }
        Ok(())
    };
    submit(world, leader, edit).map_err(Notice::PartyRefused)
}

pub fn promote(world: &mut World, leader: Entity, member: PlayerName) -> Result<(), Notice> {
    let (id, own) = (led_party(world, leader, &member)?, Account::of(world, leader).name.key());
    let edit = move |draft: &mut Draft| {
        let party = draft.get_mut(id).ok_or(PartyError::NoParty)?;
        match party.members.iter().position(|it| it.key() == member.key()) {
            None => return Err(PartyError::NotAMember(member.clone())),
            Some(0) => (),
            Some(place) if party.is_led_by(&own) => party.members[..=place].rotate_right(1),
            Some(_) => return Err(PartyError::NotLeader),
        }
        Ok(())
    };
    submit(world, leader, edit).map_err(Notice::PartyRefused)
}

/// The party that a character leads, if `member` is another who is in it.
fn led_party(world: &World, leader: Entity, member: &PlayerName) -> Result<PartyId, Notice> {
    let own = Account::of(world, leader).name.key();
    let why = match world.resource::<Parties>().of(&own) {
        None => PartyError::NoParty,
        Some((_, party)) if !party.is_led_by(&own) => PartyError::NotLeader,
        Some(_) if member.key() == own => return Err(Notice::NotYourself),
        Some((id, party)) if party.has(&member.key()) => return Ok(id),
        Some(_) => PartyError::NotAMember(member.clone()),
    };
    Err(Notice::PartyRefused(why))
}

/// Everyone hears of a change from the party's new document, so only a failure is told here.
fn submit(
    world: &mut World,
    asker: Entity,
    edit: impl Fn(&mut Draft) -> Result<(), PartyError> + Send + Sync + 'static,
) -> Result<(), PartyError> {
    submit_then(world, asker, edit, |_| ())
}

/// `then` is called once the change is saved.
pub fn submit_then(
    world: &mut World,
    asker: Entity,
    edit: impl Fn(&mut Draft) -> Result<(), PartyError> + Send + Sync + 'static,
    then: impl FnOnce(&mut World) + Send + Sync + 'static,
) -> Result<(), PartyError> {
    if world.resource::<SavingFails>().0 {
        return Err(PartyError::Unsaved);
    }
    let name = Account::of(world, asker).name.clone();
    parties::change(world, OnFailure::GiveUp, edit, move |world, outcome| {
        match (outcome, world.resource::<Roster>().get(&name)) {
            (Ok(()), _) => then(world),
            (Err(why), Some(entity)) => {
                world.trigger(Notify { entity, notice: Notice::PartyRefused(why) })
            }
            (Err(_), None) => (),
        }
    });
    Ok(())
}

/// A name that changes only its case leaves no former name to follow, so the document is written anew.
fn follow_spelling(action: On<AdminAction>, mut commands: Commands) {
    let AdminAction::Rename { old, new } = action.clone() else { return };
    if old.key() != new.key() {
        return;
    }
    let edit = move |draft: &mut Draft| {
        let party = draft.id_of(&old.key()).and_then(|id| draft.get_mut(id));
        if let Some(member) =
            party.and_then(|party| party.members.iter_mut().find(|it| **it == old))
        {
            member.clone_from(&new);
        }
        Ok(())
    };
    commands.queue(|world: &mut World| parties::change(world, OnFailure::Retry, edit, |_, _| ()));
}

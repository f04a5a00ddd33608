//! A first login makes a character, if the name will do and its address has not made too many.

use std::{collections::BTreeMap, net::IpAddr, time::Duration};

use bevy::prelude::*;
use farstep_shared::game::name::PlayerName;

use super::{
    admission::Admission,
    dismissal::Dismissal,
    limits::Limits,
    peer::{Listening, Peer},
};
use crate::game::play::{
    account::{Account, Credential, Proof},
    admin_actions::AdminActions,
    character::{self, Belongings},
    happenings::{Happened, Happening},
    names,
    recent::{Rate, Recent},
};

const HOUR: Duration = Duration::from_secs(3600);

/// These rules are for new names alone, so a character from before them still logs in.
pub(super) fn create(
    world: &mut World,
    name: PlayerName,
    proof: Proof,
    peer: Peer,
) -> Result<Entity, Dismissal> {
    if name.looks_like_a_flag() {
        return Err(Dismissal::NameLikeAFlag);
    }
    if name.has_piled_accents() {
        return Err(Dismissal::PiledAccents);
    }
    // The character was renamed while this login waited for it.
    if let Some(new) = world.resource::<AdminActions>().successor(&name.key()) {
        return Err(Dismissal::Renamed(new.clone()));
    }
    if !names::look_alikes(world, &name).is_empty() {
        return Err(Dismissal::NameLikeAnother(name));
    }
    let account = open_account(world, name, proof, peer)?;
    count_creation(world, peer)?;
    let character = character::spawn(world, account, Belongings::of_newcomer(world.resource()));
    world.trigger(Happened::to(character, Happening::Created));
    Ok(character)
}

/// A name that no character has may still be banned, or be kept for whoever has its code.
fn open_account(
    world: &World,
    name: PlayerName,
    proof: Proof,
    peer: Peer,
) -> Result<Account, Dismissal> {
    let (admin_actions, now) =
        (world.resource::<AdminActions>(), world.resource::<Time>().elapsed());
    if let Some(ban) = admin_actions.ban_of_name(&name, now) {
        return Err(Dismissal::Banned(ban));
    }
    let code = admin_actions.invitation(&name).filter(|_| peer != Peer::Host);
    // A slip in the name must not make a new character for a player who wants the one that they have.
    if code.is_none() && proof.has_code() && peer != Peer::Host {
        return Err(Dismissal::NothingToClaim(name));
    }
    let is_open =
        world.resource::<Admission>().new_characters && admin_actions.is_registration_open();
    if !is_open && code.is_none() && peer != Peer::Host {
        return Err(Dismissal::RegistrationClosed(name));
    }
    let likenesses = name.likenesses();
    let is_alike = |other: &PlayerName| {
        other.key() != name.key() && other.likenesses().iter().any(|it| likenesses.contains(it))
    };
    if code.is_none() && admin_actions.reserved_names(now).any(is_alike) {
        return Err(Dismissal::NameLikeAnother(name));
    }
    let credential = code.map_or(Credential::key(proof.key), Credential::Code);
    let account = Account::new(name, credential);
    match code.is_none() || account.opens_to(proof) {
        true => Ok(account),
        false if proof.has_code() => Err(Dismissal::WrongCode),
        false => Err(Dismissal::NeedsCode(account.name)),
    }
}

/// When each address made its characters of the last hour.
#[derive(Resource, Default)]
struct Creations(BTreeMap<IpAddr, Recent>);

fn count_creation(world: &mut World, peer: Peer) -> Result<(), Dismissal> {
    let limits = world.resource::<Limits>().clone();
    // On a server that others can reach, a caller from loopback may be a relay that speaks for anyone.
    let is_public = world
        .get_resource::<Listening>()
        .is_some_and(|it| !it.address.ip().to_canonical().is_loopback());
    let is_exempt = limits.exempt_loopback && !is_public;
    let counted = |address: &IpAddr| !(is_exempt && address.is_loopback());
    let Some(address) = peer.address().filter(counted) else { return Ok(()) };

    let now = world.resource::<Time>().elapsed();
    let rate = Rate { most: limits.new_characters_per_hour as usize, within: HOUR };
    let creations = &mut world.get_resource_or_init::<Creations>().into_inner().0;
    creations.retain(|_, made| made.latest().is_some_and(|then| now < then + HOUR));
    creations.entry(address).or_default().count(now, rate).map_err(|_| Dismissal::TooManyCharacters)
}

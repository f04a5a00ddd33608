//! Handing a stack of items to another player.
//!
//! At the Yes the stack leaves the giver's bag, and from then on every save shows it as the receiver's. The store writes
//! the two saves together or not at all. The receiver's bag gets the stack only when the store has said that it did.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        gift::{Gift, GiftError, HANDING_REACH},
        name::{NameKey, PlayerName},
        protocol::Notice,
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{Journey, OfferEnding, OfferKind},
};

use super::{
    happenings::{Actor, Happened, Happening},
    location, names,
    notices::Notify,
    outage::SavingFails,
    roster::Roster,
    travel::visit::{self, Agreed, OfferDetails},
};
use crate::teleport::TeleportOffers;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Transfers>().add_observer(|agreed: On<Agreed>, mut commands: Commands| {
        if let Some(gift) = agreed.told.gift.clone() {
            let agreed = agreed.clone();
            commands.queue(move |world: &mut World| {
                let entity = agreed.offer.to;
                if let Err(why) = begin(world, agreed, gift) {
                    world.trigger(Notify { entity, notice: Notice::GiftRefused(why) });
                }
            });
        }
    });
}

/// A gift that has been accepted.
#[derive(Clone, Debug, PartialEq)]
pub struct Transfer {
    pub from: PlayerName,
    pub to: PlayerName,
    pub gift: Gift,
}

impl Transfer {
    pub fn names(&self) -> [NameKey; 2] {
        [self.from.key(), self.to.key()]
    }
}

/// The stack has left the giver's bag. Save both characters together, and call [`finish`] with the outcome.
#[derive(Event)]
pub struct TransferBegun(pub Transfer);

/// The store has answered.
#[derive(Event)]
pub struct TransferEnded {
    pub transfer: Transfer,
    /// Whether the gift counts.
    pub is_saved: bool,
    /// The character whose bag has got the stack, if that is in the world.
    pub holder: Option<Entity>,
}

/// The transfers that wait for the store, each with those of its two characters that are still this world's. A character
/// is in one at most.
#[derive(Resource, Default)]
pub struct Transfers(Vec<(Transfer, Vec<NameKey>)>);

impl Transfers {
    /// The one that this character gives or receives.
    pub fn of(&self, name: &PlayerName) -> Option<&Transfer> {
        self.0.iter().find(|(_, held)| held.contains(&name.key())).map(|(transfer, _)| transfer)
    }

    /// What this character's saves must have besides its bag.
    pub fn bound_for(&self, name: &PlayerName) -> Option<&Gift> {
        self.of(name).filter(|it| it.to.key() == name.key()).map(|it| &it.gift)
    }

    /// For a character that another world has taken. If it comes back, its save tells how the transfer ended.
    pub fn disown(&mut self, name: &NameKey) {
        self.0.iter_mut().for_each(|(_, held)| held.retain(|it| it != name));
    }
}

pub(super) fn offer(
    world: &mut World,
    giver: Entity,
    to: &PlayerName,
    gift: Gift,
) -> Result<(), Notice> {
    let receiver = names::other_player(world, giver, to)?;
    let catalogue = world.resource::<Catalogue>();
    let gift = Gift { item: catalogue.former.items.today(gift.item), ..gift };
    let checked = match gift.count {
        0 => Err(GiftError::Nothing),
        _ if !catalogue.items.contains_key(&gift.item) => Err(GiftError::NoSuchItem),
        count if held(world, giver, &gift) < count => Err(GiftError::NotHeld(gift.clone())),
        _ => check_meeting(world, [giver, receiver], to),
    };
    checked.map_err(Notice::GiftRefused)?;
    let details = OfferDetails { gift: Some(gift), ..default() };
    visit::with_details(world, giver, details, |world| {
        visit::offer_to(world, giver, receiver, to, OfferKind::Gift).map(drop)
    })
}

fn held(world: &World, character: Entity, gift: &Gift) -> u32 {
    world.get::<Sheet>(character).map_or(0, |sheet| sheet.count(gift.item.as_str()))
}

/// What must hold at the offer, and again at the Yes. `other` is the one of the two who is not told of an error.
fn check_meeting(world: &World, pair: [Entity; 2], other: &PlayerName) -> Result<(), GiftError> {
    let [here, there] = pair.map(|it| location::of(world, it));
    if here.space != there.space
        || here.position.distance(there.position) > HANDING_REACH
        || world.resource::<Grounds>().of(&here.space).is_walled_off(here.position, there.position)
    {
        Err(GiftError::TooFar(other.clone()))
    } else if world.resource::<SavingFails>().0 {
        Err(GiftError::SavingFails)
    } else {
        Ok(())
    }
}

/// A refusal leaves the offer open.
fn begin(world: &mut World, Agreed { offer, told }: Agreed, gift: Gift) -> Result<(), GiftError> {
    let gift = Gift { item: world.resource::<Catalogue>().former.items.today(gift.item), ..gift };
    let (pair, transfers) = ([offer.from, offer.to], world.resource::<Transfers>());
    check_meeting(world, pair, &told.from)?;
    if pair.iter().any(|&it| world.get::<Journey>(it).is_some())
        || transfers.of(&told.from).or(transfers.of(&told.to)).is_some()
    {
        return Err(GiftError::Busy);
    }
    if held(world, offer.from, &gift) < gift.count {
        return Err(GiftError::NoLongerHeld(told.from, gift));
    }
    if held(world, offer.to, &gift).checked_add(gift.count).is_none() {
        return Err(GiftError::NoRoom(gift));
    }
    if let Some(mut sheet) = world.get_mut::<Sheet>(offer.from) {
        sheet.take(&gift.item, gift.count);
    }
    let transfer = Transfer { from: told.from, to: told.to, gift };
    world.resource_mut::<Transfers>().0.push((transfer.clone(), transfer.names().into()));
    for (entity, other) in [(offer.from, &transfer.to), (offer.to, &transfer.from)] {
        let by = Actor::Player(other.clone());
        world.trigger(Happened { entity, happening: Happening::Gift, by });
    }
    world.trigger(TransferBegun(transfer));
    world.flush();
    world.end_offer(offer.id, OfferEnding::Accepted);
    Ok(())
}

/// Puts the stack in the receiver's bag or, if it could not be saved, back in the giver's. A character that has left the
/// world has the outcome in its last save.
pub fn finish(world: &mut World, transfer: &Transfer, is_saved: bool) {
    let waiting = &mut world.resource_mut::<Transfers>().into_inner().0;
    let Some(place) = waiting.iter().position(|(it, _)| it == transfer) else { return };
    let (Transfer { from, to, gift }, held) = waiting.remove(place);
    let find = |name: &PlayerName| {
        world.resource::<Roster>().get(name).filter(|_| held.contains(&name.key()))
    };
    let (giver, receiver) = (find(&from), find(&to));
    let item = world.resource::<Catalogue>().former.items.today(gift.item.clone());
    let holder = if is_saved { receiver } else { giver };
    if let Some(mut sheet) = holder.and_then(|it| world.get_mut::<Sheet>(it)) {
        sheet.give(&item, gift.count);
    }
    let notices = match is_saved {
        true => [Notice::GiftGiven(to, gift.clone()), Notice::GiftReceived(from, gift)],
        false => [gift.clone(), gift].map(|gift| Notice::GiftRefused(GiftError::Undone(gift))),
    };
    for (character, notice) in [giver, receiver].into_iter().zip(notices) {
        if let Some(entity) = character {
            world.trigger(Notify { entity, notice });
        }
    }
    world.trigger(TransferEnded { transfer: transfer.clone(), is_saved, holder });
}

/// A receiver who enters the world again before the store has answered comes from a save that has the stack already.
pub(super) fn hold_back(world: &World, name: &PlayerName, sheet: &mut Sheet) {
    if let Some(gift) = world.resource::<Transfers>().bound_for(name) {
        sheet
            .take(&world.resource::<Catalogue>().former.items.today(gift.item.clone()), gift.count);
    }
}

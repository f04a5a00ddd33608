//! The offers that this client has been shown, and the player's answers.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        name::{NameKey, PlayerName},
        protocol::{
            Offer, ServerMessage,
            orders::{Order, Social},
        },
    },
    teleport::{OfferEnding, OfferId, OfferKind},
};

use super::player::{CharacterReport, GiveOrder};
use crate::teleport::TeleportClientSystems;

/// More than an honest server has players.
const MOST_REMEMBERED: usize = 10_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Offers>()
        .add_systems(OnExit(ClientState::Connected), |mut offers: ResMut<Offers>| {
            *offers = default()
        })
        .add_systems(Update, hear.in_set(TeleportClientSystems::Receive));
}

#[derive(Resource, Default)]
pub struct Offers {
    /// Those that wait for this player's answer: a led trip's, and then the oldest first.
    pub open: Vec<OpenOffer>,
    /// This player's own that wait for another's, oldest first.
    pub sent: Vec<OpenOffer>,
    /// The latest from each player, open or not, so that the server can say how it ended.
    latest: BTreeMap<NameKey, OfferId>,
}

pub struct OpenOffer {
    pub offer: Offer,
    /// By the real clock.
    pub shown_at: Duration,
    pub lifetime: Duration,
}

impl Offers {
    /// Those to this player, and then those from them.
    pub fn iter(&self) -> impl Iterator<Item = &OpenOffer> {
        self.open.iter().chain(&self.sent)
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// The answer to this player's first open offer, or else to the last that was shown.
    pub fn answer(&self, from: PlayerName, yes: bool) -> GiveOrder {
        let open = self.open.iter().find(|open| open.offer.from.key() == from.key());
        let offer = open.map(|open| open.offer.id).or(self.latest.get(&from.key()).copied());
        GiveOrder(Order::Social(Social::Answer { from, offer, yes }))
    }
}

/// An offer is open.
#[derive(Event)]
pub struct Offered {
    pub offer: Offer,
    /// Whether it is this player's to answer.
    pub is_incoming: bool,
}

#[derive(Event)]
pub struct OfferClosed {
    pub offer: Offer,
    pub is_incoming: bool,
    pub reason: OfferEnding,
}

/// One offer is open from one player to another, and a led trip's may stand beside it.
fn replaces(new: &Offer, old: &Offer) -> bool {
    let [new, old] =
        [new, old].map(|offer| (&offer.from, &offer.to, offer.kind == OfferKind::Lead));
    new == old
}

fn hear(
    mut commands: Commands,
    time: Res<Time<Real>>,
    report: Res<CharacterReport>,
    mut server_messages: MessageReader<ServerMessage>,
    mut offers: ResMut<Offers>,
) {
    let is_incoming = |offer: &Offer| report.name.as_ref() == Some(&offer.to);
    for message in server_messages.read() {
        match message {
            ServerMessage::OfferMade(offer, lifetime) => {
                let shown = OpenOffer {
                    offer: offer.clone(),
                    shown_at: time.elapsed(),
                    lifetime: *lifetime,
                };
                if !is_incoming(offer) {
                    offers.sent.retain(|sent| !replaces(offer, &sent.offer));
                    offers.sent.truncate(MOST_REMEMBERED);
                    // The cast bar stands for a led trip's asks, and stopping the cast withdraws them.
                    offers.sent.extend((offer.kind != OfferKind::Lead).then_some(shown));
                } else if offers.latest.len() < MOST_REMEMBERED {
                    offers.latest.insert(offer.from.key(), offer.id);
                    offers.open.retain(|open| !replaces(offer, &open.offer));
                    // A led trip's lasts seconds, so it waits behind no other.
                    let place = if offer.kind == OfferKind::Lead { 0 } else { offers.open.len() };
                    offers.open.insert(place, shown);
                }
                commands.trigger(Offered { offer: offer.clone(), is_incoming: is_incoming(offer) });
            }
            ServerMessage::OfferEnded(offer, reason) => {
                offers.open.retain(|open| open.offer.id != offer.id);
                offers.sent.retain(|sent| sent.offer.id != offer.id);
                commands.trigger(OfferClosed {
                    offer: offer.clone(),
                    is_incoming: is_incoming(offer),
                    reason: *reason,
                });
            }
            _ => (),
        }
    }
}

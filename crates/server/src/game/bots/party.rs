//! A bot's part in parties and gifts.

use farstep_shared::{
    game::{
        catalogue::ItemId,
        gift::Gift,
        name::PlayerName,
        party::{LEADING_RANGE, MOST_MEMBERS, PartyView},
        protocol::orders::{Order, Social},
    },
    teleport::OfferKind,
};

use super::bot::Bot;

impl Bot {
    pub fn party(&self) -> Option<&PartyView> {
        self.party.as_ref()
    }

    /// Offers one of an item.
    pub fn hand(&mut self, receiver: PlayerName, item: ItemId) {
        self.order(Order::Social(Social::Hand(receiver, Gift { item, count: 1 })));
    }

    pub fn invite(&mut self, guest: PlayerName) {
        self.order(Order::Social(Social::Offer(guest, OfferKind::Party)));
    }

    /// It hands a rune to a host who has joined its party.
    pub(super) fn hear_party(&mut self, party: Option<PartyView>) {
        self.party = party;
        let mut members = self.party.iter().flat_map(|party| &party.members);
        let host = self.invited.take_if(|host| members.any(|it| it.name == *host));
        let most = self.sheet.iter().flat_map(|it| &it.items).max_by_key(|&(_, count)| count);
        if let Some((host, (item, _))) = host.zip(most) {
            self.hand(host, item.clone());
        }
    }

    /// It invites the player whom it has come to, and leaves a party that is full, so that parties keep forming.
    pub(super) fn befriend_host(&mut self) {
        let social = match (&self.party, self.visited.take()) {
            (Some(party), _) if party.members.len() == MOST_MEMBERS => Social::LeaveParty,
            (_, Some(host)) => Social::Offer(self.invited.insert(host).clone(), OfferKind::Party),
            (_, None) => return,
        };
        // With luck they are still together for its next spell.
        self.itinerary.cast_soon();
        self.order(Order::Social(social));
    }

    /// Whether another member of its party is near enough to be asked along.
    pub fn has_company(&self) -> bool {
        let others =
            self.party.iter().flat_map(|party| &party.members).filter(|it| it.name != self.name);
        let mut here =
            others.filter_map(|it| it.vitals.as_ref()).filter(|it| it.world == self.world);
        here.any(|it| self.itinerary.is_within(LEADING_RANGE, &it.space, it.position))
    }
}

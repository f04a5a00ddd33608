use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    game::{
        appearance::Appearance,
        catalogue::{ItemId, QuestId},
        character::Serial,
        gift::Gift,
        marks::MarkName,
        moderation::{Question, QuestionId},
        name::PlayerName,
        world::{EXTENT, MOST_WAYPOINTS},
    },
    teleport::{OfferId, OfferKind, OrderId, OrderKind, PlayerOrder, SpaceId, SpellId},
};

/// What a player tells their character to do, teleports aside. It holds intent alone: the server
/// sets every speed and position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// Walk through these points in turn.
    Walk(Vec<Vec2>),
    /// Walk this way until told otherwise.
    Steer(Vec2),
    Halt,
    Attack(Serial),
    Equip(ItemId),
    Unequip(ItemId),
    /// Make the hearth in reach home.
    Bind,
    /// Take on, or hand in, a quest whose giver is in reach.
    Talk(QuestId),
    /// Name the spot where the character stands.
    Mark(MarkName),
    Unmark(MarkName),
    Social(Social),
    /// Cast a spell as a gate, ahead of the character.
    OpenGate(SpellId),
    /// Attack, and let the next blow be a fireball if one is ready.
    Fireball(Serial),
    /// Ask for a code that lets another device play this character too.
    Link,
    /// Carry on, and count strides afresh. It follows a blink, so that its owner can tell the snapshots from after it.
    Resume,
    Dress(Appearance),
}

/// What passes between players. It is heard whatever the character is doing, and disturbs none of that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Social {
    /// The text is unchecked, so that a bad line gets an answer and does not end the connection.
    Say(String),
    Whisper(PlayerName, String),
    Ignore(PlayerName),
    Unignore(PlayerName),
    Offer(PlayerName, OfferKind),
    /// To the latest offer that the client was shown from this player, if there was one.
    Answer {
        from: PlayerName,
        offer: Option<OfferId>,
        yes: bool,
    },
    /// Takes back the offer that is open to this player.
    Withdraw(PlayerName),
    /// Whether other players may make offers to this one.
    TakeOffers(bool),
    /// Offers a stack to a player in reach.
    Hand(PlayerName, Gift),
    /// Speaks to the party. The text is unchecked.
    TellParty(String),
    LeaveParty,
    /// The leader puts a member out of the party.
    Dismiss(PlayerName),
    /// The leader makes another member the leader.
    Promote(PlayerName),
    /// The leader ends the party's copy of a space.
    Reset(SpaceId),
    /// Tells the moderators of a player. The text is unchecked.
    Report(PlayerName, String),
    Ask(QuestionId, Question),
}

impl Social {
    pub fn is_speech(&self) -> bool {
        matches!(self, Self::Say(_) | Self::Whisper(..) | Self::TellParty(_))
    }

    /// The other player that it names.
    pub fn player_mut(&mut self) -> Option<&mut PlayerName> {
        match self {
            Self::Whisper(name, _)
            | Self::Ignore(name)
            | Self::Unignore(name)
            | Self::Offer(name, _)
            | Self::Answer { from: name, .. }
            | Self::Hand(name, _)
            | Self::Report(name, _)
            | Self::Dismiss(name)
            | Self::Promote(name)
            | Self::Withdraw(name) => Some(name),
            Self::Say(_)
            | Self::TakeOffers(_)
            | Self::TellParty(_)
            | Self::LeaveParty
            | Self::Ask(..)
            | Self::Reset(_) => None,
        }
    }
}

impl Order {
    /// Whether it sets the character moving, and so ends a cast.
    pub fn moves(&self) -> bool {
        matches!(self, Self::Walk(_) | Self::Steer(_) | Self::Attack(_) | Self::Fireball(_))
    }

    /// Whether it ends whatever the character is doing.
    pub fn replaces_activity(&self) -> bool {
        self.moves() || *self == Self::Halt
    }

    /// Whether a body's progress counts from it.
    pub fn is_acknowledged(&self) -> bool {
        self.replaces_activity() || *self == Self::Resume
    }
}

impl PlayerOrder for Order {
    const ID: OrderId = OrderId::from_static("order");

    fn kind(&self) -> OrderKind {
        match self {
            // Like a request, an order for a gate or a code always gets an answer.
            Self::Social(_) | Self::OpenGate(_) | Self::Link => OrderKind::Free,
            _ if self.moves() => OrderKind::Movement,
            _ => OrderKind::Action,
        }
    }

    fn is_valid(&self) -> bool {
        match self {
            Self::Walk(path) => {
                let on_the_map = |point: &Vec2| point.abs().cmple(Vec2::splat(EXTENT)).all();
                path.len() <= MOST_WAYPOINTS && path.iter().all(on_the_map)
            }
            Self::Steer(direction) => direction.length() <= 1.001,
            // A gift has an order of its own, and only a cast asks anyone along.
            Self::Social(Social::Offer(_, kind)) => kind.is_meeting() || *kind == OfferKind::Party,
            _ => true,
        }
    }
}

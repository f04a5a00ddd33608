//! The commands that need a character in the world.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        appearance::Appearance,
        catalogue::{Catalogue, ItemId},
        chat::Speech,
        console::{Answer, VERBATIM},
        duration::millis,
        fighting::Attack,
        gift::Gift,
        linking::LinkCode,
        marks::{BadMarkName, MarkName},
        name::PlayerName,
        protocol::orders::{Order, Social},
        realm::{self, world_name},
        routes,
        sheet::Sheet,
        world::coordinate,
    },
    teleport::{Arrival, GateId, OfferKind, Registry, TeleportRequest, WorldId},
};
use serde_json::json;

use super::{
    error::CommandError,
    status::{self, NEARBY},
};
use crate::{
    game::{
        play::{
            blink::BlinkTowards,
            linking::{AskToLink, Linking},
            log::MessageLog,
            offers::Offers,
            player::{GiveOrder, WalkTo},
            targeting,
        },
        session::{Screen, Worlds},
    },
    teleport::{InputLock, LocalTraveller, StopCast},
};

#[derive(clap::Subcommand, Debug)]
pub enum Action {
    /// Teleport home
    Home,
    /// Cast a teleport spell
    Cast {
        #[arg(value_parser = id)]
        spell: String,
    },
    /// Teleport from a station in reach
    Travel {
        #[arg(value_parser = id)]
        station: String,
        #[arg(value_parser = id)]
        destination: String,
    },
    /// Return to where the last trip began
    Back,
    /// Name this spot, to recall to it
    Mark {
        #[arg(value_hint = VERBATIM, value_parser = mark)]
        name: MarkName,
    },
    /// Forget a mark
    Unmark {
        #[arg(value_hint = VERBATIM, value_parser = old_mark)]
        name: MarkName,
    },
    /// Teleport to a mark
    Recall {
        #[arg(value_hint = VERBATIM, value_parser = old_mark)]
        name: MarkName,
    },
    /// Teleport by using up an item
    Use {
        #[arg(value_parser = id)]
        item: String,
    },
    /// Cast a spell as a gate, for anyone to walk through
    Gate {
        #[arg(value_parser = id)]
        spell: String,
    },
    /// Step through a gate in reach
    Enter {
        #[arg(value_parser = id)]
        gate: String,
    },
    /// List the worlds of the realm
    Worlds,
    /// Teleport to this spot in another world
    World {
        #[arg(value_parser = world_name)]
        world: WorldId,
    },
    /// Ask to go to a player
    Visit { player: PlayerName },
    /// Ask a player to come to you
    Summon { player: PlayerName },
    /// Ask a player to join your party
    Invite { player: PlayerName },
    /// Leave your party
    Leave,
    /// As leader, put a member out of the party
    Dismiss { player: PlayerName },
    /// As leader, make another member the leader
    Promote { player: PlayerName },
    /// Speak to your party, anywhere; also p
    #[command(alias = "p")]
    Party {
        #[arg(value_hint = VERBATIM)]
        text: Speech,
    },
    /// As leader, end your copy of a space, so that it starts afresh
    Reset {
        #[arg(value_parser = id)]
        space: String,
    },
    /// Cast a spell for the party members near you
    Lead {
        #[arg(value_parser = id)]
        spell: String,
    },
    /// Offer items to a player beside you
    Hand {
        player: PlayerName,
        #[arg(value_parser = id)]
        item: String,
        count: u32,
    },
    /// Say Yes to a player's offer
    Accept { player: PlayerName },
    /// Say No to a player's offer
    Decline { player: PlayerName },
    /// Take back your offer to a player
    Withdraw { player: PlayerName },
    /// Let players make you offers, or stop them
    Offers {
        #[arg(id = "on|off")]
        switch: Switch,
    },
    /// Speak to those nearby
    Say {
        #[arg(value_hint = VERBATIM)]
        text: Speech,
    },
    /// Speak to one player, anywhere; also w
    #[command(alias = "w")]
    Whisper {
        player: PlayerName,
        #[arg(value_hint = VERBATIM)]
        text: Speech,
    },
    /// Whisper to whoever whispered to you last; also r
    #[command(alias = "r")]
    Reply {
        #[arg(value_hint = VERBATIM)]
        text: Speech,
    },
    /// Silence a player's speech and offers
    Ignore { player: PlayerName },
    /// Tell the moderators about a player
    Report {
        player: PlayerName,
        #[arg(value_hint = VERBATIM)]
        text: Speech,
    },
    /// Hear a player again
    Unignore { player: PlayerName },
    /// Walk to a point
    Walk {
        #[arg(allow_negative_numbers = true, value_parser = coordinate)]
        x: f32,
        #[arg(allow_negative_numbers = true, value_parser = coordinate)]
        z: f32,
    },
    /// Blink up to 10 m towards a point
    Blink {
        #[arg(allow_negative_numbers = true, value_parser = coordinate)]
        x: f32,
        #[arg(allow_negative_numbers = true, value_parser = coordinate)]
        z: f32,
    },
    /// Choose your robe, your skin and your hat
    Dress(Appearance),
    /// Stop walking, fighting and casting
    Stop,
    /// Attack the nearest monster
    Attack,
    /// Throw a fireball at your target, or at the nearest monster
    Fireball,
    /// Take on or hand in a quest whose giver is in reach
    Talk { quest: String },
    /// Put on an item
    Equip { item: String },
    /// Take off an item
    Unequip { item: String },
    /// Make the hearth in reach home
    Bind,
    /// Get a one-time code, to play this character from another device too
    Link,
    /// Show this spot as an `arrival` line for a destination file
    Here,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Switch {
    On,
    Off,
}

/// The server would take a much longer one for an attack, and hang up.
fn id(text: &str) -> Result<String, &'static str> {
    (text.len() <= 64).then(|| text.into()).ok_or("no id is longer than 64 bytes")
}

fn mark(text: &str) -> Result<MarkName, BadMarkName> {
    unquoted(text).parse()
}

fn old_mark(text: &str) -> Result<MarkName, BadMarkName> {
    MarkName::try_from(unquoted(text).to_owned()).or_else(|_| mark(text))
}

/// The rest of the line, less the quotes that other commands need round a name with a space.
fn unquoted(text: &str) -> &str {
    let unquoted =
        ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.unwrap_or(text)
}

/// The reply to `link`, once the server has answered.
pub(super) fn link_reply(linking: &Linking) -> Option<Result<Answer, CommandError>> {
    let answer = |link: &LinkCode| {
        let fields = json!({
            "code": link.code.expose(),
            "remaining_ms": millis(link.left),
            "devices": link.devices,
            "most_devices": link.most_devices,
        });
        Answer::new(link.words(), fields)
    };
    Some(linking.outcome()?.map(answer).map_err(CommandError::from))
}

pub(super) fn act(world: &mut World, action: Action) -> Result<Answer, CommandError> {
    let mut players = world.query_filtered::<Entity, (With<LocalTraveller>, With<Sheet>)>();
    let player = players.single(world).map_err(|_| CommandError::NotInTheWorld)?;
    let (transform, sheet) = world.entity(player).components::<(&Transform, &Sheet)>();
    let stance = Arrival::from(transform);
    let former = &world.resource::<Catalogue>().former;
    let request = |request: TeleportRequest, world: &mut World| {
        world.trigger(request);
        Ok(Answer::words("Asked."))
    };
    let send = |order: GiveOrder, world: &mut World| {
        world.trigger(order);
        Ok(Answer::words("Sent."))
    };
    let tell = |social, world: &mut World| send(GiveOrder(Order::Social(social)), world);
    match action {
        Action::Back => return request(routes::go_back(), world),
        Action::Recall { name } => return request(routes::recall(&name), world),
        Action::Use { item } => return request(routes::use_item(&item.into()), world),
        Action::Gate { spell } => return send(GiveOrder(Order::OpenGate(spell.into())), world),
        Action::Enter { gate } => return request(GateId::from(gate).request(), world),
        Action::Worlds => {
            return Ok(realm::list(
                &world.resource::<Worlds>().0,
                world.resource::<Registry>().world(),
            ));
        }
        Action::World { world: other } => return request(routes::change_world(&other), world),
        Action::Visit { player } => return tell(Social::Offer(player, OfferKind::Visit), world),
        Action::Summon { player } => return tell(Social::Offer(player, OfferKind::Summon), world),
        Action::Invite { player } => return tell(Social::Offer(player, OfferKind::Party), world),
        Action::Reset { space } => return tell(Social::Reset(space.into()), world),
        Action::Leave => return tell(Social::LeaveParty, world),
        Action::Dismiss { player } => return tell(Social::Dismiss(player), world),
        Action::Promote { player } => return tell(Social::Promote(player), world),
        Action::Party { text } => return tell(Social::TellParty(text.to_string()), world),
        Action::Lead { spell } => return request(routes::lead(&spell.into()), world),
        Action::Hand { player, item, count } => {
            return tell(Social::Hand(player, Gift { item: item.into(), count }), world);
        }
        Action::Accept { player } => {
            return send(world.resource::<Offers>().answer(player, true), world);
        }
        Action::Decline { player } => {
            return send(world.resource::<Offers>().answer(player, false), world);
        }
        Action::Say { text } => return tell(Social::Say(text.to_string()), world),
        Action::Whisper { player, text } => {
            return tell(Social::Whisper(player, text.to_string()), world);
        }
        Action::Reply { text } => {
            let to = world.resource::<MessageLog>().last_whisperer.clone();
            return tell(
                Social::Whisper(to.ok_or(CommandError::NoWhisper)?, text.to_string()),
                world,
            );
        }
        Action::Withdraw { player } => return tell(Social::Withdraw(player), world),
        Action::Offers { switch } => return tell(Social::TakeOffers(switch == Switch::On), world),
        Action::Report { player, text } => {
            return tell(Social::Report(player, text.to_string()), world);
        }
        Action::Ignore { player } => return tell(Social::Ignore(player), world),
        Action::Unignore { player } => return tell(Social::Unignore(player), world),
        Action::Mark { name } => world.trigger(GiveOrder(Order::Mark(name))),
        Action::Unmark { name } => world.trigger(GiveOrder(Order::Unmark(name))),
        Action::Link if *world.resource::<State<Screen>>() != Screen::Playing => {
            return Err(CommandError::NotInTheWorld);
        }
        Action::Link => {
            world.trigger(AskToLink);
            return Ok(Answer::words("Asked."));
        }
        Action::Here => return Ok(status::here(world, stance)),
        Action::Home => return request(TeleportRequest::Home, world),
        Action::Cast { spell } => {
            return request(TeleportRequest::Spell(spell.as_str().into()), world);
        }
        Action::Travel { station, destination } => {
            let (station, destination) =
                (station.into(), former.destinations.today(destination.into()));
            return request(TeleportRequest::Station { station, destination }, world);
        }
        Action::Walk { x, z } => world.trigger(WalkTo::any_floor(Vec2::new(x, z))),
        Action::Blink { x, z } => {
            world.trigger(BlinkTowards(Vec2::new(x, z)));
            return Ok(Answer::words("Asked."));
        }
        Action::Dress(appearance) => world.trigger(GiveOrder(Order::Dress(appearance))),
        Action::Stop => {
            world.trigger(StopCast);
            world.trigger(GiveOrder(Order::Halt));
        }
        Action::Attack | Action::Fireball => {
            let attack =
                if matches!(action, Action::Fireball) { Attack::Fireball } else { Attack::Plain };
            let order = targeting::aim(world, attack, NEARBY).ok_or(CommandError::NoMonster)?;
            world.trigger(GiveOrder(order));
        }
        Action::Talk { quest } => {
            let quest = former.quests.today(quest.into());
            world.resource::<Catalogue>().quests.get(&quest).ok_or(CommandError::UnknownQuest)?;
            world.trigger(GiveOrder(Order::Talk(quest)));
        }
        Action::Equip { item } => {
            let item = former.items.today(item.into());
            // Whether it is held is left to the server, whose word of a gift may be on its way.
            let known = world
                .resource::<Catalogue>()
                .items
                .get(&item)
                .ok_or_else(|| CommandError::UnknownItem(item.to_string()))?;
            known.slot.ok_or_else(|| CommandError::NotWearable(known.name.clone()))?;
            world.trigger(GiveOrder(Order::Equip(item)));
        }
        Action::Unequip { item } => {
            let item = former.items.today(ItemId::from(item));
            if !(sheet.equipped.contains(&item)
                || world.resource::<Catalogue>().items.contains_key(&item))
            {
                return Err(CommandError::UnknownItem(item.to_string()));
            }
            world.trigger(GiveOrder(Order::Unequip(item)));
        }
        Action::Bind => world.trigger(GiveOrder(Order::Bind)),
    }
    let ignored = world.query::<&InputLock>().iter(world).next().is_some();
    Ok(Answer::new(
        if ignored { "Ignored: input is locked." } else { "Ordered." },
        json!({ "ignored": ignored }),
    ))
}

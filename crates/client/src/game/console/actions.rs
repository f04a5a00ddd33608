//! The commands that need a character in the world.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, ItemId},
        character::{Body, Identity},
        console::Answer,
        protocol::orders::Order,
        sheet::Sheet,
        world::coordinate,
    },
    teleport::{Arrival, TeleportRequest},
};
use serde_json::json;

use super::{error::CommandError, status};
use crate::{
    game::play::player::{GiveOrder, WalkTo},
    teleport::{InputLock, StopCast},
};

#[derive(clap::Subcommand, Debug)]
pub enum Action {
    /// Ask for the home teleport
    Home,
    /// Ask for a spell teleport
    Cast { spell: String },
    /// Ask for a station teleport
    Travel { station: String, destination: String },
    /// Walk to a point
    Walk {
        #[arg(allow_negative_numbers = true, value_parser = coordinate)]
        x: f32,
        #[arg(allow_negative_numbers = true, value_parser = coordinate)]
        z: f32,
    },
    /// Stop walking, fighting and casting
    Stop,
    /// Attack the nearest monster
    Attack,
    /// Take on or hand in a quest whose giver is in reach
    Talk { quest: String },
    /// Put on an item
    Equip { item: String },
    /// Take off an item
    Unequip { item: String },
    /// Make the hearth in reach home
    Bind,
    /// Show this spot as an `arrival` line for a destination file
    Here,
}

pub(super) fn act(
    world: &mut World,
    player: Entity,
    action: Action,
) -> Result<Answer, CommandError> {
    let (transform, sheet) = world.entity(player).components::<(&Transform, &Sheet)>();
    let stance = Arrival::from(transform);
    let request = |request: TeleportRequest, world: &mut World| {
        world.trigger(request);
        Ok(Answer::words("Asked."))
    };
    match action {
        Action::Here => return Ok(status::here(world, stance)),
        Action::Home => return request(TeleportRequest::Home, world),
        Action::Cast { spell } => {
            return request(TeleportRequest::Spell(spell.as_str().into()), world);
        }
        Action::Travel { station, destination } => {
            let (station, destination) = (station.as_str().into(), destination.as_str().into());
            return request(TeleportRequest::Station { station, destination }, world);
        }
        Action::Walk { x, z } => world.trigger(WalkTo(Vec2::new(x, z))),
        Action::Stop => {
            world.trigger(StopCast);
            world.trigger(GiveOrder(Order::Halt));
        }
        Action::Attack => {
            let monster = nearest_monster(world, stance.position).ok_or(CommandError::NoMonster)?;
            world.trigger(GiveOrder(monster));
        }
        Action::Talk { quest } => {
            let (id, _) = world
                .resource::<Catalogue>()
                .quests
                .get_key_value(quest.as_str())
                .ok_or(CommandError::UnknownQuest)?;
            world.trigger(GiveOrder(Order::Talk(id.clone())));
        }
        Action::Equip { item } => {
            // Whether it is held is left to the server, whose word of a gift may be on its way.
            let known = world
                .resource::<Catalogue>()
                .items
                .get(item.as_str())
                .ok_or_else(|| CommandError::UnknownItem(item.clone()))?;
            known.slot.ok_or_else(|| CommandError::NotWearable(known.name.clone()))?;
            world.trigger(GiveOrder(Order::Equip(item.as_str().into())));
        }
        Action::Unequip { item } => {
            let item = ItemId::from(item.as_str());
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

fn nearest_monster(world: &mut World, here: Vec3) -> Option<Order> {
    let mut bodies = world.query::<(&Identity, &Body)>();
    let monsters = bodies.iter(world).filter_map(|(identity, body)| match identity {
        Identity::Monster(_, serial) if !body.health.is_dead() => {
            Some((*serial, body.position.distance(here)))
        }
        _ => None,
    });
    monsters.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(serial, _)| Order::Attack(serial))
}

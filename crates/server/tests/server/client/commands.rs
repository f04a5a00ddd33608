//! The real client's console commands, sent as they stand.

use std::sync::{
    Mutex,
    mpsc::{self, Receiver, Sender},
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        blink::Blink,
        character::{Body, Identity},
        gift::Gift,
        name::PlayerName,
        protocol::orders::{Order, Social},
        routes,
        world::find_path,
    },
    teleport::{GateId, OfferKind, TeleportRequest, protocol::TeleportClientMessage},
};

use super::hearing::{Knowledge, own_body};
use crate::harness::{CONTENT, is_live_monster};

#[derive(Resource)]
struct Input(Mutex<Receiver<String>>);

pub fn attach(app: &mut App) -> Sender<String> {
    let (sender, lines) = mpsc::channel();
    app.insert_resource(Input(lines.into())).add_observer(request).add_systems(Update, obey);
    sender
}

fn request(
    request: On<TeleportRequest>,
    mut knowledge: ResMut<Knowledge>,
    mut client_messages: MessageWriter<TeleportClientMessage>,
) {
    client_messages
        .write(TeleportClientMessage::Request(knowledge.stamp().sequence, request.clone()));
}

fn obey(world: &mut World) {
    let lines: Vec<_> = world.resource::<Input>().0.lock().unwrap().try_iter().collect();
    for line in lines {
        let body = own_body(world);
        let here = || body.expect("the puppet is in the world").position;
        let ground = || CONTENT.grounds.at(body.unwrap_or_default().space);
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["home"] => world.trigger(TeleportRequest::Home),
            ["cast", spell] => world.trigger(TeleportRequest::Spell(spell.into())),
            ["travel", station, destination] => {
                let (station, destination) = (station.into(), destination.into());
                world.trigger(TeleportRequest::Station { station, destination });
            }
            ["walk", x, z] => {
                let goal = Vec2::from([x, z].map(|metres| metres.parse().unwrap()));
                order(world, Order::Walk(find_path(ground(), here(), goal)));
            }
            ["blink", x, z] => world
                .trigger(TeleportRequest::from(Blink([x, z].map(|it| it.parse().unwrap()).into()))),
            ["stop"] => {
                world.write_message(TeleportClientMessage::StopCast);
                order(world, Order::Halt);
            }
            [verb @ ("attack" | "fireball")] => {
                let mut things = world.query::<(&Identity, &Body)>();
                let monsters = things.iter(world).filter(|(identity, body)| {
                    is_live_monster(identity, body) && !ground().is_parted(here(), body.position)
                });
                let nearest =
                    monsters.min_by_key(|(_, body)| body.position.distance(here()).to_bits());
                if let Some((&Identity::Monster(_, serial), _)) = nearest {
                    order(
                        world,
                        if verb == "attack" {
                            Order::Attack(serial)
                        } else {
                            Order::Fireball(serial)
                        },
                    );
                }
            }
            ["talk", quest] => order(world, Order::Talk(quest.into())),
            ["equip", item] => order(world, Order::Equip(item.into())),
            ["unequip", item] => order(world, Order::Unequip(item.into())),
            ["gate", spell] => order(world, Order::OpenGate(spell.into())),
            ["enter", gate] => world.trigger(GateId::from(gate).request()),
            ["lead", spell] => world.trigger(routes::lead(&spell.into())),
            ["reset", space] => order(world, Order::Social(Social::Reset(space.into()))),
            ["leave"] => order(world, Order::Social(Social::LeaveParty)),
            ["party", ref words @ ..] => {
                order(world, Order::Social(Social::TellParty(words.join(" "))))
            }
            ["bind"] => order(world, Order::Bind),
            ["back"] => world.trigger(routes::go_back()),
            ["use", item] => world.trigger(routes::use_item(&item.into())),
            ["recall", mark] => world.trigger(routes::recall(&mark.to_owned().try_into().unwrap())),
            ["mark", mark] => order(world, Order::Mark(mark.to_owned().try_into().unwrap())),
            ["unmark", mark] => order(world, Order::Unmark(mark.to_owned().try_into().unwrap())),
            ["world", name] => world.trigger(routes::change_world(&name.into())),
            ["offers", switch] => order(world, Order::Social(Social::TakeOffers(switch == "on"))),
            ["say", ref words @ ..] => order(world, Order::Social(Social::Say(words.join(" ")))),
            [verb, player, ref words @ ..] => {
                let player: PlayerName = player.parse().unwrap();
                let social = match verb {
                    "whisper" => Social::Whisper(player, words.join(" ")),
                    "visit" => Social::Offer(player, OfferKind::Visit),
                    "summon" => Social::Offer(player, OfferKind::Summon),
                    "invite" => Social::Offer(player, OfferKind::Party),
                    "dismiss" => Social::Dismiss(player),
                    "promote" => Social::Promote(player),
                    "hand" => Social::Hand(
                        player,
                        Gift { item: words[0].into(), count: words[1].parse().unwrap() },
                    ),
                    "withdraw" => Social::Withdraw(player),
                    "ignore" => Social::Ignore(player),
                    "unignore" => Social::Unignore(player),
                    "accept" | "decline" => {
                        let offer =
                            world.resource::<Knowledge>().offers.get(&player.key()).copied();
                        Social::Answer { from: player, offer, yes: verb == "accept" }
                    }
                    _ => panic!("the puppet does not know {line:?}"),
                };
                order(world, Order::Social(social));
            }
            _ => panic!("the puppet does not know {line:?}"),
        }
    }
}

fn order(world: &mut World, order: Order) {
    let stamp = world.resource_mut::<Knowledge>().stamp();
    world.write_message(TeleportClientMessage::order(stamp, &order));
}

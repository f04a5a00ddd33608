//! Carries out what players tell their characters to do.

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    catalogue::Catalogue,
    character::{Identity, Progress, Serial},
    net::{GiveOrder, Notice},
    orders::Order,
    sheet::Sheet,
    world::Intent,
};

use super::{
    combat::Attacking,
    errands,
    monsters::Monster,
    net::{Dismiss, Dismissal},
    publish,
};
use crate::teleport::{TeleportControl, TeleportSystems, Travellers};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, read_orders.in_set(TeleportSystems::Orders));
}

fn read_orders(world: &mut World, mut cursor: Local<MessageCursor<FromClient<GiveOrder>>>) {
    let orders: Vec<_> = cursor
        .read(world.resource())
        .map(|given| (given.client_id, given.message.clone()))
        .collect();
    for (client, GiveOrder { stamp, order }) in orders {
        let Some(character) = world.resource::<Travellers>().of(client) else { continue };
        if let Some(entity) = client.entity().filter(|_| !order.is_possible()) {
            world.trigger(Dismiss { entity, why: Dismissal::Nonsense });
            world.flush();
            continue;
        }

        // Even a void order is acknowledged, so that its sender stops predicting it.
        if order.moves() || order == Order::Halt {
            world.entity_mut(character).insert(Progress { order: stamp.sequence, ..default() });
        }
        let accepted = if order.moves() {
            world.accept_movement(character, stamp)
        } else {
            world.accept_order(character, stamp)
        };
        if accepted {
            carry_out(world, character, order);
        }
    }
}

fn carry_out(world: &mut World, character: Entity, order: Order) {
    let mut intend =
        |intent: Intent| _ = world.entity_mut(character).insert(intent).remove::<Attacking>();
    match order {
        Order::Walk(path) => intend(Intent::Follow(path.into())),
        Order::Steer(direction) => intend(Intent::Steer(direction)),
        Order::Halt => intend(Intent::Stand),
        Order::Attack(serial) => {
            intend(Intent::Stand);
            if let Ok(Some(monster)) = world.run_system_cached_with(find_monster, serial) {
                world.entity_mut(character).insert(Attacking(monster));
            }
        }
        Order::Equip(item) => {
            let worn = world.resource_scope(|world, catalogue: Mut<Catalogue>| {
                world
                    .get_mut::<Sheet>(character)
                    .is_some_and(|mut sheet| sheet.equip(&item, &catalogue))
            });
            if !worn {
                publish::notify(world, character, Notice::CannotEquip(item));
            }
        }
        Order::Unequip(item) => {
            if let Some(mut sheet) = world.get_mut::<Sheet>(character) {
                sheet.equipped.remove(&item);
            }
        }
        Order::Bind => errands::bind(world, character),
        Order::Talk(quest) => errands::talk(world, character, quest),
    }
}

fn find_monster(
    In(wanted): In<Serial>,
    monsters: Query<(Entity, &Identity), With<Monster>>,
) -> Option<Entity> {
    let is_it =
        |identity: &Identity| matches!(identity, Identity::Monster(_, serial) if *serial == wanted);
    monsters.iter().find(|(_, identity)| is_it(identity)).map(|(entity, _)| entity)
}

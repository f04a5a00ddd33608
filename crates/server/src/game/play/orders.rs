//! Carries out what players tell their characters to do.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, ItemId},
        character::{Identity, Progress, Serial},
        protocol::{
            Notice,
            orders::{Order, Social},
        },
        sheet::Sheet,
        world::Intent,
    },
    teleport::OrderStamp,
};

use super::{
    abroad::{Abroad, Addressed},
    account::LinkAsked,
    activity::{Attacking, Tactic, halt},
    admin_actions::AdminActions,
    binding, chat,
    copies::reset,
    gifts,
    monsters::Monster,
    notices::Notify,
    party::{self, membership},
    questions, quests,
    roster::Roster,
    travel::{gate, marks, visit},
};
use crate::teleport::{OrderVoided, Ordered, TeleportAppExt, TeleportControl};

pub(super) fn plugin(app: &mut App) {
    app.add_order::<Order>().add_observer(obey).add_observer(acknowledge_void);
}

fn obey(ordered: On<Ordered<Order>>, mut commands: Commands) {
    let (character, stamp, order) = (ordered.entity, ordered.stamp, ordered.order.clone());
    if order.is_acknowledged() {
        commands.entity(character).insert(acknowledgement(stamp));
    }
    if order.replaces_activity() {
        commands.entity(character).queue(halt);
    }
    commands.queue(move |world: &mut World| carry_out(world, character, stamp, order));
}

/// Even a void order is acknowledged, so that its sender stops predicting it.
fn acknowledge_void(void: On<OrderVoided<Order>>, mut commands: Commands) {
    if void.order.is_acknowledged() {
        commands.entity(void.entity).insert(acknowledgement(void.stamp));
    }
}

fn acknowledgement(stamp: OrderStamp) -> Progress {
    Progress { order: stamp.sequence, ..default() }
}

fn carry_out(world: &mut World, character: Entity, stamp: OrderStamp, order: Order) {
    match order {
        Order::Walk(path) => _ = world.entity_mut(character).insert(Intent::Follow(path.into())),
        Order::Steer(way) => _ = world.entity_mut(character).insert(Intent::Steer(way)),
        Order::Halt | Order::Resume => (),
        Order::Dress(appearance) => {
            if let Some(mut sheet) = world.get_mut::<Sheet>(character) {
                sheet.appearance = Some(appearance);
            }
        }
        Order::Attack(serial) | Order::Fireball(serial) => {
            if let Ok(Some(monster)) = world.run_system_cached_with(find_monster, serial) {
                world.entity_mut(character).insert(Attacking(monster));
                if matches!(order, Order::Fireball(_)) {
                    world.entity_mut(character).insert(Tactic::Fireball);
                }
            }
        }
        Order::Equip(item) => equip(world, character, item),
        Order::Unequip(item) => {
            if let Some(mut sheet) = world.get_mut::<Sheet>(character) {
                sheet.equipped.remove(&item);
            }
        }
        Order::Bind => binding::bind(world, character),
        Order::Talk(quest) => quests::talk(world, character, quest),
        Order::Mark(name) => marks::mark(world, character, &name),
        Order::Unmark(name) => marks::unmark(world, character, name),
        Order::OpenGate(spell) => {
            let is_current = world.accept_order(character, stamp);
            gate::open(world, character, spell, is_current);
        }
        Order::Social(social) => address(world, character, social),
        Order::Link => world.trigger(LinkAsked(character)),
    }
}

fn equip(world: &mut World, entity: Entity, item: ItemId) {
    let notice = world.resource_scope(|world, catalogue: Mut<Catalogue>| {
        let mut sheet = world.get_mut::<Sheet>(entity)?;
        let before = sheet.equipped.clone();
        if !sheet.equip(&item, &catalogue) {
            return Some(Notice::CannotEquip(item));
        }
        before.difference(&sheet.equipped).next().map(|old| Notice::Swapped(old.clone(), item))
    });
    if let Some(notice) = notice {
        world.trigger(Notify { entity, notice });
    }
}

fn address(world: &mut World, entity: Entity, mut social: Social) {
    // A reply or a line in the log may name a player who has been renamed since.
    if let Some(name) = social.player_mut() {
        *name = world.resource::<AdminActions>().today(name).clone();
    }
    match &social {
        Social::Whisper(name, _)
        | Social::Ignore(name)
        | Social::Offer(name, _)
        | Social::Hand(name, _)
            if world.contains_resource::<Abroad>()
                && world.resource::<Roster>().get(name).is_none() =>
        {
            world.trigger(Addressed { entity, name: name.clone(), social })
        }
        _ => socialise(world, entity, social),
    }
}

/// Among the characters of this world.
pub fn socialise(world: &mut World, entity: Entity, social: Social) {
    let notice = match social {
        Social::Say(text) => chat::say(world, entity, &text).err(),
        Social::Whisper(to, text) => chat::whisper(world, entity, &to, &text).err(),
        Social::Ignore(name) => Some(chat::ignore(world, entity, name)),
        Social::Unignore(name) => Some(chat::unignore(world, entity, name)),
        Social::Offer(to, kind) => visit::offer(world, entity, &to, kind).err(),
        Social::Answer { from, offer, yes } => visit::answer(world, entity, from, offer, yes).err(),
        Social::Withdraw(to) => visit::withdraw(world, entity, &to).err(),
        Social::TakeOffers(are_taken) => Some(visit::take_offers(world, entity, are_taken)),
        Social::Hand(to, gift) => gifts::offer(world, entity, &to, gift).err(),
        Social::TellParty(text) => party::chat::say(world, entity, &text).err(),
        Social::Reset(space) => reset::reset(world, entity, space).err().map(Notice::PartyRefused),
        Social::Report(about, text) => questions::report(world, entity, about, &text).err(),
        Social::Ask(id, question) => return questions::ask(world, entity, id, question),
        Social::LeaveParty => membership::leave(world, entity).err(),
        Social::Dismiss(member) => membership::dismiss(world, entity, member).err(),
        Social::Promote(member) => membership::promote(world, entity, member).err(),
    };
    if let Some(notice) = notice {
        world.trigger(Notify { entity, notice });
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

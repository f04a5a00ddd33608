//! Listens in on a server.

use std::{
    mem::take,
    sync::{Arc, Mutex, MutexGuard},
};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_replicon::prelude::*;
use farstep_server::{
    game::{
        net::login::Joined,
        play::{
            abroad::StandIn,
            account::Account,
            combat::{Blow, Died, TeleblockChanged},
            copies::rewards::Rewarded,
            gifts::{TransferBegun, TransferEnded, Transfers},
            parties::Parties,
            roster::Roster,
            travel::{deposit::DepositSettled, gate::GateOpened},
        },
        realm::{crossing::Crossings, worlds::Worlds},
        store::{acks::Received, saving::SaveNow},
    },
    teleport::{
        CastFinished, GroupDeparted, OfferMade, OrderVoided, Ordered, Owner, PlanTeleport, Target,
        TeleportSystems, Traveller, Travellers,
    },
};
use farstep_shared::{
    game::{
        blink::{BLINK, Blink},
        character::{Afflictions, Health, Identity, Swing},
        name::PlayerName,
        protocol::orders::Order,
        routes::{RETURN, WORLD},
        sheet::Sheet,
        stop::Stop,
        world::Grounds,
    },
    teleport::{protocol::TeleportClientMessage, *},
};

use super::moment::*;
use crate::harness::is_a_warden;

/// The recorder has a clone, so that it outlives its server.
#[derive(Resource, Clone, Default)]
pub struct SharedLog(Arc<Mutex<Log>>);

impl SharedLog {
    pub fn lock(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap()
    }
}

#[derive(Default)]
pub struct Log {
    pub steps: u32,
    pub spoils: Spoils,
    /// These five are as of the end of the latest step.
    pub content: Option<(Arc<Atlas>, Grounds)>,
    pub characters: EachCharacter<Option<Character>>,
    pub crossings: EachCharacter<bool>,
    pub gates: Vec<Gate>,
    pub wardens: Vec<CopyId>,
    entries: Vec<Entry>,
    /// The request that is being decided, as the entry that it becomes if it gets no answer.
    deciding: Option<Entry>,
    /// The character that has just been taken over in the middle of a crossing.
    received: Option<Entity>,
    /// Requests are over for this step, so a plan can only be a second check.
    is_moving: bool,
    /// An order to open a gate has come, so the next plan is its dry run.
    opening: Option<(OrderStamp, SpellId)>,
    /// The spell of the latest such order.
    spell: Option<SpellId>,
}

impl Log {
    pub fn take_entries(&mut self) -> Vec<Entry> {
        self.entries.extend(self.deciding.take());
        take(&mut self.entries)
    }

    /// The request that is being decided, if this entry is its answer.
    fn take_request(&mut self, answer: &Entry) -> Option<Box<(Request, Character)>> {
        let is_answered = |asked: &mut Entry| {
            let Fact::Deferred(Request { request, .. }) = &asked.fact else { return false };
            let started = answer.state.journey.as_ref().and_then(Journey::request);
            asked.who == answer.who
                && match &answer.fact {
                    Fact::Started(_) => started == Some(request),
                    Fact::Refused(route, _) => *route == request.route(),
                    _ => false,
                }
        };
        match self.deciding.take_if(is_answered)? {
            Entry { fact: Fact::Deferred(request), state, .. } => Some((request, state).into()),
            _ => None,
        }
    }
}

#[derive(SystemParam)]
struct Tap<'w, 's> {
    log: Res<'w, SharedLog>,
    boot: Res<'w, Boot>,
    stop: Res<'w, Stop>,
    parties: Res<'w, Parties>,
    transfers: Res<'w, Transfers>,
    crossings: Option<Res<'w, Crossings>>,
    worlds: Option<Res<'w, Worlds>>,
    characters: Query<
        'w,
        's,
        (
            (&'static Account, &'static Traveller, &'static Space, &'static Transform),
            (&'static Health, &'static Swing, &'static Afflictions),
            (&'static Sheet, &'static Cooldowns, &'static Copies),
            (Option<&'static Owner>, Option<&'static Journey>),
        ),
    >,
}

impl Tap<'_, '_> {
    fn read(&self, entity: Entity) -> Option<(usize, Character)> {
        let (
            (account, traveller, space, at),
            (health, &swings, &afflictions),
            (sheet, cooldowns, copies),
            (owner, journey),
        ) = self.characters.get(entity).ok()?;
        let who = index_of(account.name.as_str())?;
        let id = |entity| ServerEntity { boot: *self.boot, entity };
        // A sheet that is unchanged is shared, which lets the checkers skip it.
        let known = self.log.lock().characters[who].as_ref().map(|it| it.sheet.clone());
        let members = self.parties.of(&account.name.key()).map_or(&[][..], |it| &it.1.members);
        let fellows = std::array::from_fn(|it| {
            it != who && members.iter().any(|name| name.as_str() == NAMES[it])
        });
        let pending = self.transfers.of(&account.name).map(|it| {
            (if it.from == account.name { Side::Giver } else { Side::Receiver }, it.gift.clone())
        });
        // It is given its copies just after it has entered.
        let copy = copies.0.get("undercroft").copied().unwrap_or(CopyId(0));
        let copy_world =
            self.parties.copy(copy).zip(self.worlds.as_ref()).and_then(|((_, copy), worlds)| {
                let there = copy.world.as_ref().filter(|&it| *it != worlds.here)?;
                let obstacle = worlds.obstacle(there);
                let comes_here = obstacle == Some(Obstacle::Down)
                    || (obstacle == Some(Obstacle::Draining) && copy.empty_since.is_some());
                WORLDS.into_iter().find(|&it| it == there.as_str() && !comes_here)
            });
        let character = Character {
            copy,
            copy_world,
            life: id(entity),
            owner: owner.and_then(|owner| owner.0.entity()).map(id),
            stance: Arrival::from(at).in_space(space.clone()),
            jumps: traveller.jumps(),
            health: health.current,
            swings,
            afflictions,
            sheet: known.filter(|it| **it == *sheet).unwrap_or_else(|| sheet.clone().into()),
            home_cooldown: cooldowns.remaining(&RouteId::HOME),
            return_cooldown: cooldowns.remaining(&RETURN),
            world_cooldown: cooldowns.remaining(&WORLD),
            blink_cooldown: cooldowns.remaining(&BLINK),
            journey: journey.cloned(),
            fellows,
            pending,
        };
        Some((who, character))
    }

    fn entry(&self, entity: Entity, fact: Fact) -> Option<Entry> {
        let ((who, state), at_shutdown) = (self.read(entity)?, self.stop.is_requested());
        Some(Entry { who, fact, state, answers: None, ends_crossing: false, at_shutdown })
    }

    fn write(&self, entity: Entity, fact: Fact) {
        let Some(mut entry) = self.entry(entity, fact) else { return };
        let mut log = self.log.lock();
        entry.answers = log.take_request(&entry);
        // A request that came before an order or a leaving, and has no answer yet, has been put off.
        if matches!(
            entry.fact,
            Fact::Ordered(..) | Fact::Cancelled(_, Cancellation::Moved) | Fact::Left
        ) {
            let unanswered = log.deciding.take();
            log.entries.extend(unanswered);
        }
        entry.ends_crossing = matches!(entry.fact, Fact::Moved(..) | Fact::Cancelled(..))
            && log.received.take_if(|it| *it == entity).is_some();
        log.entries.push(entry);
    }

    fn is_crossing(&self, who: usize) -> bool {
        let key = || NAMES[who].parse::<PlayerName>().unwrap().key();
        self.crossings.as_ref().is_some_and(|it| !it.is_empty() && it.contains(&key()))
    }
}

/// The characters that are there already are logged as having just entered.
pub fn tap_server(server: &mut App) -> SharedLog {
    fn tap<E: EntityEvent>(server: &mut App, fact: fn(&E) -> Fact) {
        server.add_observer(move |event: On<E>, tap: Tap| {
            tap.write(event.event_target(), fact(&event))
        });
    }
    tap(server, |_: &Joined| Fact::Joined);
    tap(server, |_: &TeleblockChanged| Fact::Teleblocked);
    tap(server, |_: &SaveNow| Fact::SavedAtOnce);
    tap(server, |_: &Rewarded| Fact::Rewarded);
    tap(server, |_: &CastFinished| Fact::CastFinished);
    tap(server, |_: &DepositSettled| Fact::DepositSettled);
    tap(server, |event: &TeleportStarted| Fact::Started(event.route.clone()));
    tap(server, |event: &TeleportRefused| {
        Fact::Refused(event.route.clone(), event.refusal.clone())
    });
    tap(server, |event: &TeleportCancelled| Fact::Cancelled(event.route.clone(), event.reason));
    let is_moving = |is_moving| move |log: Res<SharedLog>| log.lock().is_moving = is_moving;
    let log = SharedLog::default();
    server
        .insert_resource(log.clone())
        .add_observer(|it: On<Ordered<Order>>, tap: Tap| {
            tap_order(&tap, it.entity, it.stamp, &it.order)
        })
        .add_observer(|it: On<OrderVoided<Order>>, tap: Tap| {
            tap_order(&tap, it.entity, it.stamp, &it.order)
        })
        .add_observer(tap_plan)
        .add_observer(tap_offer)
        .add_observer(tap_move)
        .add_observer(tap_leaving)
        .add_observer(tap_gift)
        .add_observer(tap_group)
        .add_observer(tap_fall)
        .add_observer(|ended: On<TransferEnded>, tap: Tap| {
            if let Some(holder) = ended.holder {
                tap.write(holder, Fact::Got(ended.transfer.gift.clone()));
            }
        })
        .add_observer(|add: On<Add, Account>, tap: Tap| tap.write(add.entity, Fact::Entered))
        .add_observer(|received: On<Received>, log: Res<SharedLog>| {
            log.lock().received = Some(received.entity)
        })
        .add_observer(|opened: On<GateOpened>, tap: Tap| {
            let spell = tap.log.lock().spell.take().unwrap();
            tap.write(opened.entity, Fact::OpenedGate(spell, opened.gate.clone()))
        })
        .add_observer(
            |blow: On<Blow>,
             log: Res<SharedLog>,
             monsters: Query<(&Space, &Transform), Without<Account>>| {
                if let Ok((space, at)) = monsters.get(blow.entity) {
                    let spoils = &mut log.lock().spoils;
                    spoils.damage += u32::from(blow.damage);
                    spoils.struck.push((space.clone(), at.translation));
                }
            },
        )
        .add_observer(
            |gone: On<Despawn, Identity>,
             log: Res<SharedLog>,
             things: Query<(&Identity, &Transform)>| {
                if let Ok((Identity::Loot(item, count), at)) = things.get(gone.entity) {
                    log.lock().spoils.piles.push((item.clone(), *count, at.translation));
                }
            },
        )
        .add_systems(
            FixedUpdate,
            (
                tap_messages.after(TeleportSystems::Interrupt).before(TeleportSystems::Orders),
                is_moving(true).after(TeleportSystems::Admit).before(TeleportSystems::Relocate),
                is_moving(false).after(TeleportSystems::Relocate),
            ),
        )
        .add_systems(Last, (read_world, |log: Res<SharedLog>| log.lock().steps += 1));
    let greet = |tap: Tap, all: Query<Entity, With<Account>>| {
        for entity in all {
            tap.write(entity, Fact::Entered);
            tap.write(entity, Fact::Joined);
        }
    };
    server.world_mut().run_system_cached(greet).unwrap();
    server.world_mut().run_system_cached(read_world).unwrap();
    log
}

fn tap_order(tap: &Tap, character: Entity, stamp: OrderStamp, order: &Order) {
    if let Order::OpenGate(spell) = order {
        let mut log = tap.log.lock();
        (log.opening, log.spell) = (Some((stamp, spell.clone())), Some(spell.clone()));
    }
    tap.write(character, Fact::Ordered(stamp, order.clone()));
}

fn tap_plan(
    plan: On<PlanTeleport>,
    tap: Tap,
    (gates, places): (Query<&Gate>, Query<(&Space, &Transform)>),
    (registry, grounds): (Res<Registry>, Res<Grounds>),
) {
    let opening = tap.log.lock().opening.take();
    if let Some((stamp, spell)) = opening {
        return tap.write(plan.entity, Fact::AskedForGate(stamp, spell));
    }
    let gate = gates.iter().find(|gate| gate.request() == plan.request).cloned();
    let thing = match &plan.request {
        TeleportRequest::Station { station, .. } => registry.station(station).map(|it| it.position),
        _ => gate.as_ref().map(|gate| gate.at.position),
    };
    let (space, &Transform { translation: here, .. }) = places.get(plan.entity).unwrap();
    let is_walled_off = thing.is_some_and(|thing| {
        here.distance(thing) <= 4.0 && grounds.of(space).is_walled_off(here, thing)
    });
    let (meeting, meeting_world) = match plan.target.clone() {
        _ if plan.request != TeleportRequest::Visit => (None, None),
        Some(Target::InWorld(world, point)) => (Some(point), Some(world)),
        target => (target.and_then(|it| it.point()), None),
    };
    let leader = plan
        .leader
        .and_then(|leader| tap.read(leader))
        .map(|(who, state)| Leader { who, origin: state.journey.unwrap().source().clone() });
    let request = Request {
        request: plan.request.clone(),
        meeting,
        meeting_world,
        gate,
        is_walled_off,
        is_hemmed_in: plan
            .request
            .decode()
            .is_some_and(|it: Blink| it.landing(grounds.of(space), here).is_none()),
        leader,
    };
    if tap.log.lock().is_moving && request.leader.is_none() {
        return tap.write(plan.entity, Fact::Rechecked(request));
    }
    let asked = tap.entry(plan.entity, Fact::Deferred(request));
    let mut log = tap.log.lock();
    let unanswered = std::mem::replace(&mut log.deciding, asked);
    log.entries.extend(unanswered);
}

fn tap_offer(made: On<OfferMade>, tap: Tap, parties: Query<AnyOf<(&Account, &StandIn)>>) {
    let offer = made.offer;
    let [from, to] = parties.get_many([offer.from, offer.to]).unwrap().map(|(own, stand_in)| {
        let name = own.map(|it| &it.name).or(stand_in.map(|it| &it.0));
        index_of(name.unwrap().as_str()).unwrap()
    });
    if tap.characters.contains(offer.from) {
        tap.write(offer.from, Fact::Offered(offer.id, to, offer.kind));
    } else {
        tap.write(offer.to, Fact::OfferedFromAbroad(offer.id, from, offer.kind));
    }
}

fn tap_gift(begun: On<TransferBegun>, tap: Tap, roster: Res<Roster>) {
    let [giver, receiver] = [&begun.0.from, &begun.0.to].map(|name| roster.get(name).unwrap());
    tap.write(giver, Fact::Gave(index_of(begun.0.to.as_str()).unwrap(), begun.0.gift.clone()));
    tap.write(receiver, Fact::Awaits);
}

fn tap_group(departed: On<GroupDeparted>, tap: Tap) {
    let members = departed.followers.iter().map(|&it| tap.read(it).unwrap().0);
    tap.write(departed.entity, Fact::Led(members.collect()));
}

fn tap_fall(died: On<Died>, log: Res<SharedLog>, things: Query<(&Identity, &Space, &Transform)>) {
    if let Ok((Identity::Monster(kind, _), space, at)) = things.get(died.0) {
        log.lock().spoils.fallen.push((kind.clone(), (space.clone(), at.translation)));
    }
}

fn tap_move(
    moved: On<Teleported>,
    tap: Tap,
    all: Query<(Entity, &Space, &Transform), With<Account>>,
) {
    let others = all
        .iter()
        .filter(|it| it.0 != moved.entity && *it.1 == moved.space)
        .map(|(.., at)| at.translation);
    tap.write(moved.entity, Fact::Moved(moved.route.clone(), moved.landing, others.collect()));
}

fn tap_leaving(gone: On<Despawn, Account>, tap: Tap) {
    // A world can look at a copy of a character whose crossing is still open. The copy has no journey.
    let is_crossing = tap
        .read(gone.entity)
        .is_some_and(|(who, state)| tap.is_crossing(who) && state.journey.is_some());
    tap.write(gone.entity, if is_crossing { Fact::HandedOver } else { Fact::Left });
}

/// A message from a client whose character is between worlds waits for the character, as in the server.
fn tap_messages(
    tap: Tap,
    travellers: Res<Travellers>,
    clients: Query<(), With<ConnectedClient>>,
    mut client_messages: MessageReader<FromClient<TeleportClientMessage>>,
    mut waiting: Local<Vec<FromClient<TeleportClientMessage>>>,
) {
    waiting.extend(
        client_messages
            .read()
            .filter(|it| !matches!(it.message, TeleportClientMessage::Order(..)))
            .cloned(),
    );
    waiting.retain(|message| match travellers.of(message.client_id) {
        Some(character) => {
            tap.write(character, Fact::Signalled(message.message.clone()));
            false
        }
        None => message.client_id.entity().is_some_and(|client| clients.contains(client)),
    });
}

fn read_world(
    tap: Tap,
    present: Query<Entity, With<Account>>,
    gates: Query<&Gate>,
    monsters: Query<(&Identity, &Space, &Health)>,
    (registry, grounds): (Res<Registry>, Res<Grounds>),
) {
    let mut characters = EachCharacter::default();
    for (who, character) in present.iter().filter_map(|entity| tap.read(entity)) {
        characters[who] = Some(character);
    }
    let mut log = tap.log.lock();
    log.content = Some((registry.atlas().clone(), grounds.clone()));
    log.characters = characters;
    log.crossings = std::array::from_fn(|who| tap.is_crossing(who));
    log.wardens = monsters
        .iter()
        .filter(|(identity, _, health)| is_a_warden(identity) && !health.is_dead())
        .filter_map(|(_, space, _)| space.copy)
        .collect();
    log.gates = gates.iter().cloned().collect();
}

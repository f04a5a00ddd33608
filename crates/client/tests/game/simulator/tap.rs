//! Listens in on the server.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_replicon::prelude::*;
use farstep_server::{
    game::play::{
        combat::{Blow, TeleblockChanged},
        travel::{deposit::DepositSettled, gate::GateOpened},
    },
    teleport::{
        CastFinished, OfferMade, Owner, PlanTeleport, Target, TeleportSystems, Traveller,
        Travellers,
    },
};
use farstep_shared::{
    game::{
        character::{Afflictions, Health, Identity, Swing},
        protocol::orders::Order,
        sheet::Sheet,
        world::Ground,
    },
    teleport::{
        protocol::{OrderHeard, Signal},
        *,
    },
};

use super::moment::*;

#[derive(Resource)]
pub struct Log {
    boot: u32,
    pub entries: Vec<Entry>,
    pub settlements: Vec<(usize, Entry)>,
    pub spoils: Spoils,
    /// Requests are over for this step, so a plan can only be a second check.
    is_moving: bool,
    /// An order to open a gate has come, so the next plan is its dry run.
    opening: Option<(OrderStamp, SpellId)>,
    /// The spell of the latest such order.
    spell: Option<SpellId>,
}

#[derive(SystemParam)]
pub struct Tap<'w, 's> {
    log: ResMut<'w, Log>,
    characters: Query<
        'w,
        's,
        (
            (
                &'static Identity,
                &'static Traveller,
                &'static Transform,
                &'static Health,
                &'static Swing,
            ),
            (&'static Afflictions, &'static Sheet, &'static Cooldowns),
            (Option<&'static Owner>, Option<&'static Journey>),
        ),
    >,
}

impl Tap<'_, '_> {
    fn read(&self, entity: Entity) -> Option<(usize, Character)> {
        let (
            (identity, traveller, at, health, swing),
            (&afflictions, sheet, cooldowns),
            (owner, journey),
        ) = self.characters.get(entity).ok()?;
        let id = |entity| Id { boot: self.log.boot, entity };
        let character = Character {
            life: id(entity),
            owner: owner.and_then(|owner| owner.0.entity()).map(id),
            stance: at.into(),
            jumps: traveller.jumps(),
            health: health.current,
            swings: *swing,
            afflictions,
            sheet: sheet.clone(),
            cooldown: cooldowns.remaining(&RouteId::HOME),
            return_cooldown: cooldowns.remaining(&"return".into()),
            journey: journey.cloned(),
        };
        Some((index_of(identity)?, character))
    }

    fn write(&mut self, entity: Option<Entity>, fact: Fact) {
        if let Some((who, state)) = entity.and_then(|entity| self.read(entity)) {
            self.log.entries.push(Entry { who, fact, state });
        }
    }
}

pub fn tap_server(server: &mut App, boot: u32) {
    fn tap<E: EntityEvent>(server: &mut App, fact: fn(&E) -> Fact) {
        server.add_observer(move |event: On<E>, mut tap: Tap| {
            tap.write(Some(event.event_target()), fact(&event))
        });
    }
    tap(server, |_: &TeleblockChanged| Fact::Teleblocked);
    tap(server, |_: &CastFinished| Fact::CastFinished);
    tap(server, |event: &OrderHeard| {
        Fact::Ordered(event.stamp, Order::decode(&event.encoded).unwrap())
    });
    tap(server, |event: &TeleportStarted| Fact::Started(event.route.clone()));
    tap(server, |event: &TeleportRefused| {
        Fact::Refused(event.route.clone(), event.refusal.clone())
    });
    tap(server, |event: &TeleportCancelled| Fact::Cancelled(event.route.clone(), event.reason));
    let is_moving = |is_moving| move |mut log: ResMut<Log>| log.is_moving = is_moving;
    server
        .insert_resource(Log {
            boot,
            entries: Vec::new(),
            settlements: Vec::new(),
            spoils: default(),
            is_moving: false,
            opening: None,
            spell: None,
        })
        .add_observer(|heard: On<OrderHeard>, mut log: ResMut<Log>| {
            if let Some(Order::OpenGate(spell)) = Order::decode(&heard.encoded) {
                (log.opening, log.spell) = (Some((heard.stamp, spell.clone())), Some(spell));
            }
        })
        .add_observer(|opened: On<GateOpened>, mut tap: Tap| {
            let spell = tap.log.spell.take().unwrap();
            tap.write(Some(opened.entity), Fact::OpenedGate(spell, opened.gate.clone()))
        })
        .add_observer(|settled: On<DepositSettled>, mut tap: Tap| {
            let ((who, state), after) = (tap.read(settled.0).unwrap(), tap.log.entries.len());
            tap.log.settlements.push((after, Entry { who, fact: Fact::DepositSettled, state }));
        })
        .add_observer(
            |plan: On<PlanTeleport>,
             mut tap: Tap,
             gates: Query<&Gate>,
             (registry, ground): (Res<Registry>, Res<Ground>)| {
                if let Some((stamp, spell)) = tap.log.opening.take() {
                    return tap.write(Some(plan.entity), Fact::AskedForGate(stamp, spell));
                }
                let gate = gates.iter().find(|gate| gate.request() == plan.request).cloned();
                let thing = match &plan.request {
                    TeleportRequest::Station { station, .. } => {
                        registry.station(station).map(|it| it.position)
                    }
                    _ => gate.as_ref().map(|gate| gate.at.position),
                };
                let here = tap.read(plan.entity).map(|(_, it)| it.stance.position);
                let is_walled_off = here.zip(thing).is_some_and(|(here, thing)| {
                    here.distance(thing) <= 4.0 && ground.is_walled_off(here, thing)
                });
                let fact = if tap.log.is_moving { Fact::Rechecked } else { Fact::Asked };
                let meeting = match plan.target {
                    Some(Target::Point(point)) if plan.request.route() == RouteId::VISIT => {
                        Some(point)
                    }
                    _ => None,
                };
                tap.write(
                    Some(plan.entity),
                    fact(Plea { request: plan.request.clone(), meeting, gate, is_walled_off }),
                )
            },
        )
        .add_observer(|made: On<OfferMade>, mut tap: Tap| {
            let (to, _) = tap.read(made.offer.to).unwrap();
            tap.write(Some(made.offer.from), Fact::Offered(made.offer.id, to, made.offer.kind))
        })
        .add_observer(
            |moved: On<Teleported>,
             mut tap: Tap,
             all: Query<(Entity, &Transform), With<Traveller>>| {
                let others =
                    all.iter().filter(|(it, _)| *it != moved.entity).map(|(_, at)| at.translation);
                tap.write(
                    Some(moved.entity),
                    Fact::Moved(moved.route.clone(), moved.landing, others.collect()),
                )
            },
        )
        .add_observer(
            |blow: On<Blow>, mut log: ResMut<Log>, players: Query<(), With<Traveller>>| {
                log.spoils.damage +=
                    if players.contains(blow.entity) { 0 } else { blow.damage.into() };
            },
        )
        .add_observer(
            |gone: On<Despawn, Identity>,
             mut log: ResMut<Log>,
             things: Query<(&Identity, &Transform)>| {
                if let Ok((Identity::Loot(item, count), at)) = things.get(gone.entity) {
                    log.spoils.piles.push((item.clone(), *count, at.translation));
                }
            },
        )
        .add_observer(|add: On<Add, Traveller>, mut tap: Tap| {
            tap.write(Some(add.entity), Fact::Entered)
        })
        .add_observer(|gone: On<Despawn, Traveller>, mut tap: Tap| {
            tap.write(Some(gone.entity), Fact::Left)
        })
        .add_systems(
            FixedUpdate,
            (
                tap_messages.after(TeleportSystems::Interrupt).before(TeleportSystems::Orders),
                is_moving(true).after(TeleportSystems::Admit).before(TeleportSystems::Relocate),
                is_moving(false).after(TeleportSystems::Relocate),
            ),
        );
}

fn tap_messages(
    mut tap: Tap,
    travellers: Res<Travellers>,
    mut signals: MessageReader<FromClient<Signal>>,
) {
    for signal in signals.read().filter(|signal| !matches!(signal.message, Signal::Order(..))) {
        tap.write(travellers.of(signal.client_id), Fact::Signalled(signal.message.clone()));
    }
}

pub fn read_characters(
    tap: Tap,
    travellers: Query<Entity, With<Traveller>>,
) -> EachCharacter<Option<Character>> {
    let mut characters = EachCharacter::default();
    for (who, character) in travellers.iter().filter_map(|entity| tap.read(entity)) {
        characters[who] = Some(character);
    }
    characters
}

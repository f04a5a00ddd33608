//! Listens in on the server.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_replicon::prelude::*;
use farstep_server::teleport::{Owner, PlanTeleport, TeleportSystems, Traveller, Travellers};
use farstep_shared::{
    game::{
        character::{Health, Identity},
        net::{Afflictions, GiveOrder},
        sheet::Sheet,
    },
    teleport::{protocol::Signal, *},
};

use super::moment::*;

#[derive(Resource)]
pub struct Log {
    boot: u32,
    pub entries: Vec<Entry>,
}

#[derive(SystemParam)]
pub struct Tap<'w, 's> {
    log: ResMut<'w, Log>,
    characters: Query<
        'w,
        's,
        (
            (&'static Identity, &'static Traveller, &'static Transform, &'static Health),
            (&'static Afflictions, &'static Sheet, &'static Cooldowns),
            (Option<&'static Owner>, Option<&'static Journey>),
        ),
    >,
}

impl Tap<'_, '_> {
    fn read(&self, entity: Entity) -> Option<(usize, Character)> {
        let ((identity, traveller, at, health), (&afflictions, sheet, cooldowns), (owner, journey)) =
            self.characters.get(entity).ok()?;
        let id = |entity| Id { boot: self.log.boot, entity };
        let character = Character {
            life: id(entity),
            owner: owner.and_then(|owner| owner.0.entity()).map(id),
            stance: at.into(),
            jumps: traveller.jumps(),
            health: health.current,
            afflictions,
            sheet: sheet.clone(),
            cooldown: cooldowns.remaining(&RouteId::HOME),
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
    tap(server, |event: &PlanTeleport| Fact::Asked(event.request.clone()));
    tap(server, |event: &TeleportStarted| Fact::Started(event.route.clone()));
    tap(server, |event: &TeleportRefused| {
        Fact::Refused(event.route.clone(), event.refusal.clone())
    });
    tap(server, |event: &TeleportCancelled| Fact::Cancelled(event.route.clone(), event.reason));
    tap(server, |event: &Teleported| Fact::Moved(event.route.clone(), event.landing));
    server
        .insert_resource(Log { boot, entries: Vec::new() })
        .add_observer(|add: On<Add, Traveller>, mut tap: Tap| {
            tap.write(Some(add.entity), Fact::Entered)
        })
        .add_observer(|gone: On<Despawn, Traveller>, mut tap: Tap| {
            tap.write(Some(gone.entity), Fact::Left)
        })
        .add_systems(
            FixedUpdate,
            tap_messages.after(TeleportSystems::Interrupt).before(TeleportSystems::Orders),
        );
}

fn tap_messages(
    mut tap: Tap,
    travellers: Res<Travellers>,
    mut orders: MessageReader<FromClient<GiveOrder>>,
    mut signals: MessageReader<FromClient<Signal>>,
) {
    for order in orders.read() {
        tap.write(travellers.of(order.client_id), Fact::Ordered(order.message.clone()));
    }
    for signal in signals.read() {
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

//! Gives back the runes of an opened gate that ends with its server before anyone has used it.
//!
//! The payment is saved with a [`GateDeposit`], which the gate's first traveller or the end of its time
//! strikes off. A deposit that this run of the server knows nothing of is from an earlier run, and is repaid.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Stacks},
        name::{NameKey, PlayerName},
        protocol::Notice,
        sheet::{GateDeposit, Sheet},
    },
    teleport::{Gate, GateId, GateLifetime, Registry, TeleportRequest, WorldId},
};

use crate::{
    game::play::{
        account::Account,
        admin_actions::AdminAction,
        claim::{self, ClaimReason, Unavailable},
        happenings::{Happened, Happening},
        notices::Notify,
        roster::Roster,
        step::GameSystems,
    },
    teleport::{Owner, TeleportPaid},
};

/// Between tries at a caster who is out of reach. The wait grows with the time that has gone by.
const RETRY: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(60)];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Deposits>()
        .add_observer(spend_on_use)
        .add_observer(spend_on_closing)
        .add_observer(follow_action)
        .add_systems(
            FixedUpdate,
            (
                pursue_casters.in_set(GameSystems::Operate),
                tell_of_refunds.in_set(GameSystems::Think),
            ),
        );
}

/// A character's deposit has been struck off or repaid.
#[derive(EntityEvent)]
pub struct DepositSettled(pub Entity);

/// A deposit is spent, and only another world can strike it off.
#[derive(Event)]
pub struct SpentAbroad {
    pub caster: PlayerName,
    pub ask: WorldId,
}

/// The deposits that this run has taken, by caster, until each is struck off its sheet.
#[derive(Resource, Default)]
pub struct Deposits(BTreeMap<NameKey, (PlayerName, Stage)>);

enum Stage {
    Unused(GateId),
    Spent { at: Duration, next_try: Duration },
}

impl Deposits {
    pub fn knows(&self, caster: &PlayerName) -> bool {
        self.0.contains_key(&caster.key())
    }

    /// Forgets a deposit that has been struck off, unless its caster has opened another gate since.
    pub fn forget_spent(&mut self, caster: &PlayerName) {
        if self.is_spent(caster) {
            self.0.remove(&caster.key());
        }
    }

    fn is_spent(&self, caster: &PlayerName) -> bool {
        matches!(self.0.get(&caster.key()), Some((_, Stage::Spent { .. })))
    }

    /// Returns the gate's caster, if the gate was unused until now.
    fn spend(&mut self, gate: &str, now: Duration) -> Option<PlayerName> {
        let is_for_it = |stage: &Stage| matches!(stage, Stage::Unused(id) if id.as_str() == gate);
        let (caster, stage) = self.0.values_mut().find(|(_, stage)| is_for_it(stage))?;
        *stage = Stage::Spent { at: now, next_try: now };
        Some(caster.clone())
    }
}

/// Notes the runes that a character has just paid for a gate.
pub(super) fn take(world: &mut World, caster: Entity, gate: GateId, runes: Stacks) {
    let name = Account::of(world, caster).name.clone();
    let deposit = GateDeposit { runes, world: here(world) };
    world.resource_mut::<Deposits>().0.insert(name.key(), (name, Stage::Unused(gate)));
    if let Some(mut sheet) = world.get_mut::<Sheet>(caster) {
        sheet.gate_deposit = Some(deposit);
    }
}

/// For a gate that the server closes early. If it is unused, its caster is repaid now or on entering a world.
pub(super) fn refund(world: &mut World, gate: &GateId) {
    let deposits = &mut world.resource_mut::<Deposits>().into_inner().0;
    let is_for_it = |stage: &Stage| matches!(stage, Stage::Unused(id) if id == gate);
    let caster = deposits.extract_if(.., |_, (_, stage)| is_for_it(stage)).next();
    if let Some(caster) = caster.and_then(|(name, _)| world.resource::<Roster>().find(&name)) {
        repay_now(world, caster);
    }
}

/// Brings the deposit of a character that is entering the world up to date.
pub(in crate::game::play) fn settle(world: &World, caster: &PlayerName, sheet: &mut Sheet) {
    if sheet.gate_deposit.is_none() || other_world(sheet, world.resource()).is_some() {
        return;
    }
    let deposits = world.resource::<Deposits>();
    if deposits.is_spent(caster) {
        sheet.gate_deposit = None;
    } else if !deposits.knows(caster) {
        repay(sheet, world.resource());
    }
}

/// The other world of the realm in which a character's unused gate stands.
pub fn other_world<'a>(sheet: &'a Sheet, registry: &Registry) -> Option<&'a WorldId> {
    let here = registry.world()?;
    sheet.gate_deposit.as_ref()?.world.as_ref().filter(|&world| world != here)
}

pub fn repay_now(world: &mut World, caster: Entity) {
    world.resource_scope(|world, catalogue: Mut<Catalogue>| {
        if let Some(mut sheet) = world.get_mut::<Sheet>(caster) {
            repay(&mut sheet, &catalogue);
        }
    });
    world.trigger(Happened::to(caster, Happening::Refund));
    world.trigger(DepositSettled(caster));
}

/// Gives a sheet's deposit back.
pub fn repay(sheet: &mut Sheet, catalogue: &Catalogue) {
    let Some(GateDeposit { runes, .. }) = sheet.gate_deposit.take() else { return };
    for (rune, count) in runes {
        let rune = catalogue.former.items.today(rune);
        let given = sheet.give(&rune, count);
        *sheet.untold_refund.get_or_insert_default().entry(rune).or_default() += given;
    }
}

/// Strikes off a character's deposit for a gate in this world. Returns whether it had one.
pub fn strike_off(world: &mut World, caster: Entity, gates_world: Option<&WorldId>) -> bool {
    let is_for_it = |it: &GateDeposit| it.world.as_ref() == gates_world;
    let sheet = world.get_mut::<Sheet>(caster);
    let sheet = sheet.filter(|sheet| sheet.gate_deposit.as_ref().is_some_and(is_for_it));
    sheet.map(|mut sheet| sheet.gate_deposit = None).is_some()
}

fn here(world: &World) -> Option<WorldId> {
    world.resource::<Registry>().world().cloned()
}

/// As a payment, so that the caster's save is queued before the traveller's.
fn spend_on_use(
    payment: On<TeleportPaid>,
    mut commands: Commands,
    time: Res<Time<Fixed>>,
    mut deposits: ResMut<Deposits>,
) {
    let TeleportRequest::Gate(gate) = &payment.request else { return };
    let Some(name) = deposits.spend(gate.as_str(), time.elapsed()) else { return };
    let traveller = payment.entity;
    commands.queue(move |world: &mut World| match world.resource::<Roster>().get(&name) {
        // The save at the start of its journey holds this too.
        Some(caster) if caster == traveller => {
            strike_off(world, caster, here(world).as_ref());
            world.resource_mut::<Deposits>().forget_spent(&name);
        }
        _ => pursue(world, name),
    });
}

fn spend_on_closing(
    closed: On<Remove, GateLifetime>,
    time: Res<Time<Fixed>>,
    gates: Query<(&Gate, &GateLifetime)>,
    mut deposits: ResMut<Deposits>,
) -> Result {
    let (gate, lifetime) = gates.get(closed.entity)?;
    if lifetime.remaining.is_zero() {
        deposits.spend(gate.id.as_str(), time.elapsed());
    }
    Ok(())
}

fn pursue_casters(mut commands: Commands, time: Res<Time<Fixed>>, mut deposits: ResMut<Deposits>) {
    let now = time.elapsed();
    for (name, stage) in deposits.0.values_mut() {
        if let Stage::Spent { at, next_try } = stage
            && *next_try <= now
        {
            *next_try = now + ((now - *at) / 8).clamp(RETRY[0], RETRY[1]);
            let name = name.clone();
            commands.queue(move |world: &mut World| pursue(world, name));
        }
    }
}

/// Strikes a spent deposit off, whether its caster is here, offline or in another world.
fn pursue(world: &mut World, name: PlayerName) {
    if claim::is_wanted(world, &name.key()) {
        return;
    }
    claim::claim(world, &name.clone(), ClaimReason::Editing, move |world, found| match found {
        _ if !world.resource::<Deposits>().is_spent(&name) => (),
        Ok(caster) => {
            world.resource_mut::<Deposits>().forget_spent(&name);
            if let Some(caster) = caster {
                strike_off(world, caster, here(world).as_ref());
                world.trigger(DepositSettled(caster));
            }
        }
        Err(Unavailable::Elsewhere(_, other) | Unavailable::Draining(Some(other))) => {
            world.trigger(SpentAbroad { caster: name, ask: other.name })
        }
        Err(_) => (),
    });
}

fn tell_of_refunds(
    mut commands: Commands,
    players: Query<(Entity, &mut Sheet), (With<Owner>, Or<(Changed<Sheet>, Changed<Owner>)>)>,
) {
    for (entity, mut sheet) in players {
        if let Some(runes) = sheet.untold_refund.clone() {
            sheet.untold_refund = None;
            commands.trigger(Notify { entity, notice: Notice::GateRepaid(runes) });
        }
    }
}

fn follow_action(action: On<AdminAction>, mut deposits: ResMut<Deposits>) {
    let taken = deposits.0.extract_if(.., |name, _| action.vacates(name)).last();
    if let (AdminAction::Rename { new, .. }, Some((_, (_, stage)))) = (&*action, taken) {
        deposits.0.insert(new.key(), (new.clone(), stage));
    }
}

//! Saves a gift's two characters together, and tells the rules how that has ended.

use bevy::prelude::*;
use farstep_shared::game::name::NameKey;

use super::{
    acks::{Fenced, Saved, TransferUndone},
    chronicle::Chronicle,
    driver::SaveNumber,
    handle::Store,
    saving,
};
use crate::game::play::{
    gifts::{self, Transfer, TransferBegun, Transfers},
    roster::Roster,
};

pub(in crate::game) fn plugin(app: &mut App) {
    app.init_resource::<Unwritten>()
        .add_observer(|begun: On<TransferBegun>, mut commands: Commands| {
            let transfer = begun.0.clone();
            commands.queue(move |world: &mut World| save(world, transfer));
        })
        .add_observer(confirm)
        .add_observer(|undone: On<TransferUndone>, mut commands: Commands| {
            let transfer = undone.0.clone();
            commands.queue(move |world: &mut World| undo(world, &transfer));
        })
        .add_observer(
            |fenced: On<Fenced>,
             mut transfers: ResMut<Transfers>,
             mut unwritten: ResMut<Unwritten>| {
                transfers.disown(&fenced.0);
                unwritten.0.iter_mut().for_each(|it| it.names.retain(|name| *name != fenced.0));
            },
        );
}

#[derive(Resource, Default)]
struct Unwritten(Vec<Waiting>);

struct Waiting {
    transfer: Transfer,
    /// Those of its two characters that are still this world's.
    names: Vec<NameKey>,
    /// Any save of either from this one on has the transfer, and is written only with the other's.
    first: SaveNumber,
}

fn save(world: &mut World, transfer: Transfer) {
    let records = transfer.names().map(|name| {
        let character = world.resource::<Roster>().find(&name)?;
        saving::record_of(world, character)
    });
    let [Some(giver), Some(receiver)] = records else {
        strike_from_history(world, &transfer);
        return gifts::finish(world, &transfer, false);
    };
    let first = world.resource::<Store>().save_transfer(&transfer, [giver, receiver]);
    let names = transfer.names().into();
    world.resource_mut::<Unwritten>().0.push(Waiting { transfer, names, first });
}

fn confirm(saved: On<Saved>, mut commands: Commands, mut unwritten: ResMut<Unwritten>) {
    let is_written = |it: &mut Waiting| it.first <= saved.1 && it.names.contains(&saved.0);
    for Waiting { transfer, .. } in unwritten.0.extract_if(.., is_written) {
        commands.queue(move |world: &mut World| gifts::finish(world, &transfer, true));
    }
}

fn undo(world: &mut World, transfer: &Transfer) {
    world.resource_mut::<Unwritten>().0.retain(|it| it.transfer != *transfer);
    strike_from_history(world, transfer);
    gifts::finish(world, transfer, false);
    world.resource::<Store>().forget_transfer(transfer);
}

fn strike_from_history(world: &mut World, transfer: &Transfer) {
    for name in [&transfer.from, &transfer.to] {
        if world.resource::<Transfers>().of(name) == Some(transfer)
            && let Some(character) = world.resource::<Roster>().get(name)
            && let Some(mut chronicle) = world.get_mut::<Chronicle>(character)
        {
            chronicle.strike_gift();
        }
    }
}

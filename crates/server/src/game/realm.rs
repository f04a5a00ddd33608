//! Several servers, each a world, that share their characters through one database.
//!
//! [`custody`] decides who owns a character, and does no I/O. A [`Member`] drives it against a
//! [`database`], which is [`postgres`]. The rest is what the game makes of that. A lone server has none
//! of it.

mod admin_actions;
mod copies;
pub mod crossing;
pub mod custody;
pub mod database;
pub mod drain;
mod failed_visit;
mod gates;
pub mod joining;
pub mod leftovers;
mod looks;
mod member;
mod offers;
mod parties;
mod pinned;
pub mod post;
pub mod postgres;
pub mod reservations;
mod social;
pub mod worlds;

use std::mem::take;

use bevy::prelude::*;
use farstep_shared::game::stop::Stop;

use super::{
    net::{
        dismissal::{Dismissal, dismiss_everyone},
        login::{self, LoginsClosed},
    },
    play::{admin_actions::AdminActions, step::GameSystems},
    store::StoreError,
};
use crate::teleport::Travellers;
use custody::{Custody, CustodyEvent};
pub use member::Member;
use worlds::Worlds;

/// It needs a [`Member`].
pub(super) fn plugin(app: &mut App) {
    app.add_plugins((worlds::plugin, reservations::plugin, crossing::plugin, drain::plugin))
        .add_plugins((post::plugin, gates::plugin, social::plugin))
        .add_plugins((offers::plugin, admin_actions::plugin))
        .add_plugins((failed_visit::plugin, parties::plugin, copies::plugin, looks::plugin))
        .add_systems(
            FixedUpdate,
            (
                await_claims.after(GameSystems::Connect).before(GameSystems::Fetch),
                hear_the_realm.in_set(GameSystems::Confer),
            ),
        );
}

/// A request to the database has failed.
#[derive(Event)]
pub struct DatabaseFailed;

/// So that a ticket is answered in the step that reads it.
fn await_claims(member: Res<Member>) {
    member.renew_patience();
    member.linger_for(Custody::awaits_a_claim);
}

fn hear_the_realm(world: &mut World) {
    let (delta, players) =
        (world.resource::<Time>().delta(), world.resource::<Travellers>().count());
    let action = world.resource::<AdminActions>().latest();
    let (events, outage) = world.resource::<Member>().with(|custody| {
        custody.note_action(action);
        custody.tick(delta, players as u32);
        (take(&mut custody.outcomes.events), custody.outage().cloned())
    });
    note_outage(world, outage);
    for event in events {
        match event {
            CustodyEvent::Worlds(rows) => world.resource_mut::<Worlds>().set_rows(rows),
            CustodyEvent::Reservation(name, answer) => reservations::hear(world, &name, answer),
            CustodyEvent::Ticket(name, ticket) => crossing::give_ticket(world, &name, ticket),
            CustodyEvent::Crossed(name) => crossing::finish(world, &name),
            CustodyEvent::Stuck(name) => crossing::explain_wait(world, &name),
            CustodyEvent::Waiting(name, silent) => login::keep_waiting(world, &name, &silent),
            CustodyEvent::WorldMessage(message) => post::open(world, &message),
            CustodyEvent::Failed(cause) => {
                debug!(%cause, "a request to the database failed");
                world.trigger(DatabaseFailed);
            }
            CustodyEvent::Ousted => {
                error!("another server has taken this world's name, so this one stops");
                world.resource::<Stop>().request();
            }
            CustodyEvent::Rewound => stop_for_rewind(world),
        }
        world.flush();
    }
}

/// Nothing that this world knows of its characters, or of the admin actions, can be trusted to match any more.
fn stop_for_rewind(world: &mut World) {
    error!(
        "the database has been rewound: it lacks something that it had acknowledged, so this world stops"
    );
    dismiss_everyone(world, Dismissal::Rewound);
    world.resource::<Stop>().request();
}

fn note_outage(world: &mut World, outage: Option<StoreError>) {
    let was_cut_off = world.resource::<Worlds>().is_cut_off;
    world
        .resource_mut::<Worlds>()
        .map_unchanged(|it| &mut it.is_cut_off)
        .set_if_neq(outage.is_some());
    match outage {
        Some(cause) if !was_cut_off => {
            error!(%cause, "the database is away; play goes on, and is kept in memory until it is back");
            world.insert_resource(LoginsClosed(Dismissal::NoDatabase));
        }
        None if was_cut_off => {
            info!("the database is back");
            world.remove_resource::<LoginsClosed>();
        }
        _ => (),
    }
}

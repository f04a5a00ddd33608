//! Says again in a new world whatever reached the old one after the character had left it.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{game::protocol::orders::Order, teleport::Sequence};

use super::player::{GiveOrder, OrderSent};
use crate::game::session::Crossed;

/// More than a server lets anyone say in the time of a crossing.
const MOST_LINES: usize = 16;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Said>()
        .add_observer(note)
        .add_observer(repeat)
        .add_systems(OnExit(ClientState::Connected), |mut said: ResMut<Said>| said.0.clear());
}

/// The latest lines in this world.
#[derive(Resource, Default)]
struct Said(VecDeque<(Sequence, Order)>);

fn note(sent: On<OrderSent>, mut said: ResMut<Said>) {
    if matches!(&sent.1, Order::Social(social) if social.is_speech()) {
        if said.0.len() == MOST_LINES {
            said.0.pop_front();
        }
        said.0.push_back((sent.0, sent.1.clone()));
    }
}

fn repeat(crossed: On<Crossed>, mut commands: Commands, mut said: ResMut<Said>) {
    for (_, order) in said.0.drain(..).filter(|&(number, _)| number > crossed.0) {
        commands.trigger(GiveOrder(order));
    }
}

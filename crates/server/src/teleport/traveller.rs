use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Attempt, Cooldowns, Journey, JumpCount, OrderStamp, Sequence, protocol::News,
};

use super::advance;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Travellers>()
        .add_observer(take_over)
        .add_observer(let_go)
        .add_observer(disown);
}

/// A character that can teleport. Its `Transform` is where it stands, and the move writes it.
#[derive(Component, Default)]
#[require(Transform, Cooldowns)]
pub struct Traveller {
    pub(super) attempt: Attempt,
    pub(super) jumps: JumpCount,
    pub(super) landed: Option<Journey>,
    pub(super) line: Line,
}

/// What belongs to one owner's connection, and starts afresh with the next.
#[derive(Default)]
pub(super) struct Line {
    pub(super) greeted: bool,
    pub(super) report_due: bool,
    pub(super) news: Vec<News>,
    pub(super) answered: Sequence,
    /// Orders from before this were given before a teleport started.
    pub(super) void_before: Sequence,
    pub(super) latest_movement: Sequence,
}

impl Traveller {
    /// How many times it has been moved. Replicate this beside its position.
    pub fn jumps(&self) -> JumpCount {
        self.jumps
    }

    /// Whether no teleport has started, and no move been made, since this order was given.
    pub fn is_current(&self, stamp: OrderStamp) -> bool {
        stamp.jumps == self.jumps && stamp.sequence >= self.line.void_before
    }

    pub(super) fn announce(&mut self, news: News) {
        self.line.news.push(news);
        self.line.report_due = true;
    }
}

/// The client that plays a [`Traveller`]. It is removed when that client disconnects. Losing or
/// changing it drops a cast; a flight that is paid for carries on.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
#[require(Traveller)]
pub struct Owner(pub ClientId);

/// Finds the character that a client plays.
#[derive(Resource, Default)]
pub struct Travellers(BTreeMap<ClientId, Entity>);

impl Travellers {
    /// The character whose [`Owner`] is this client.
    pub fn of(&self, client: ClientId) -> Option<Entity> {
        self.0.get(&client).copied()
    }

    /// How many characters have an [`Owner`].
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

fn take_over(
    insert: On<Insert, Owner>,
    mut characters: Query<(&Owner, &mut Traveller)>,
    mut travellers: ResMut<Travellers>,
) {
    if let Ok((owner, mut traveller)) = characters.get_mut(insert.entity) {
        traveller.line = Line::default();
        travellers.0.insert(owner.0, insert.entity);
    }
}

fn let_go(
    discard: On<Discard, Owner>,
    mut commands: Commands,
    owners: Query<&Owner>,
    mut travellers: ResMut<Travellers>,
) {
    let entity = discard.entity;
    if let Ok(owner) = owners.get(entity) {
        travellers.0.remove(&owner.0);
    }
    commands.queue(move |world: &mut World| advance::stop_cast(world, entity));
}

fn disown(
    remove: On<Remove, ConnectedClient>,
    mut commands: Commands,
    travellers: Res<Travellers>,
) {
    if let Some(character) = travellers.of(remove.entity.into()) {
        commands.entity(character).try_remove::<Owner>();
    }
}

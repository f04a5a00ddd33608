//! Characters, and the clients that play them.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Attempt, Cooldowns, Copies, Crossing, Journey, JumpCount, Location, OrderStamp, Price,
    Requirement, Route, RouteId, Sequence, Space, TeleportRequest,
    protocol::{CharacterId, TeleportOutcome},
};

use super::plan::Target;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Travellers>()
        .register_type::<(Traveller, Owner, Autonomous, Momentum)>()
        .add_observer(take_over)
        .add_observer(let_go)
        .add_observer(disown);
}

/// A character that can teleport. Its `Transform` and its `Space` are where it stands, and the move writes them.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, Space, Copies, Cooldowns)]
pub struct Traveller {
    /// What its client knows it by, if it has come from another server.
    pub(super) id: Option<CharacterId>,
    pub(super) attempt: Attempt,
    pub(super) jumps: JumpCount,
    pub(super) landed: Option<Journey>,
    /// The plan of the latest journey; `None` if that was forced.
    #[reflect(ignore)]
    pub(super) plan: Option<ApprovedPlan>,
    /// What has been taken for the latest journey.
    #[reflect(ignore)]
    pub(super) paid: Price,
    /// What the latest journey demands, which passengers must meet too.
    #[reflect(ignore)]
    pub(super) requirements: Vec<Requirement>,
    /// The refund of a save that has just been restored. It is given in the next step.
    #[reflect(ignore)]
    pub(super) owed: Price,
    #[reflect(ignore)]
    pub(super) handoff: Handoff,
    /// The [`Momentum`] that the latest journey lands with.
    pub(super) momentum: Vec3,
    /// The route of a journey whose start has yet to be announced, since it is being paid for.
    pub(super) unannounced: Option<RouteId>,
    /// Set while it is being checked as a member of this character's group.
    pub(super) leader: Option<Entity>,
    #[reflect(ignore)]
    pub(super) session: Session,
}

/// A teleport that has passed every check.
#[derive(Clone, Debug)]
pub(super) struct ApprovedPlan {
    pub cause: TeleportCause,
    pub route: Route,
    /// Where it leads, before any scatter.
    pub arrival: Location,
    /// How far from the arrival the journey may end.
    pub scatter: Option<f32>,
    pub crossing: Option<Crossing>,
    pub requirements: Vec<Requirement>,
    pub price: Price,
}

impl ApprovedPlan {
    /// Whether it is by a route in plain view, and leads within the character's own space.
    pub fn stays_in_view(&self, world: &World, character: Entity) -> bool {
        self.route.is_in_view && self.arrival.space == *Space::of(world, character)
    }
}

/// How far the latest journey has come on its way between servers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Handoff {
    #[default]
    NotBegun,
    /// Its passport has been issued, so its fate is no longer this entity's to decide.
    Sent,
    /// It has come with a passport, and ends on this server.
    Received,
}

/// A teleport as it was asked for.
#[derive(Clone, Debug)]
pub(super) enum TeleportCause {
    /// The host game plans it, from this target if the server has named one, and takes its price.
    Request(TeleportRequest, Option<Target>),
    /// The server names the route and the target, and nothing is paid.
    Command(RouteId, Target),
}

impl TeleportCause {
    pub(super) fn route(&self) -> RouteId {
        match self {
            Self::Request(request, _) => request.route(),
            Self::Command(route, _) => route.clone(),
        }
    }

    pub(super) fn request(&self) -> Option<&TeleportRequest> {
        match self {
            Self::Request(request, _) => Some(request),
            Self::Command(..) => None,
        }
    }
}

/// What belongs to one owner's time with a character, and starts afresh with the next.
#[derive(Default)]
pub(super) struct Session {
    pub(super) greeted: bool,
    pub(super) report_due: bool,
    pub(super) outcomes: Vec<TeleportOutcome>,
    /// The cooldowns as last reported, counted down since. Any difference is an edit to report.
    pub(super) cooldowns: Cooldowns,
    /// Orders from before this were given before a teleport started.
    pub(super) void_before: Sequence,
    pub(super) latest_movement: Sequence,
    /// Since when a request has waited for a place in another world.
    pub(super) waiting_since: Option<Duration>,
}

impl Traveller {
    /// How many times it has been moved. Replicate this beside its position.
    pub fn jumps(&self) -> JumpCount {
        self.jumps
    }

    pub(super) fn id(&self, entity: Entity) -> CharacterId {
        self.id.unwrap_or(entity.into())
    }

    /// Whether no teleport has started, and no move been made, since this order was given.
    pub fn is_current(&self, stamp: OrderStamp) -> bool {
        stamp.jumps == self.jumps && stamp.sequence >= self.session.void_before
    }
}

/// Puts an outcome in the owner's next report.
pub(super) fn announce(world: &mut World, entity: Entity, outcome: TeleportOutcome) {
    if let Some(mut traveller) = world.get_mut::<Traveller>(entity) {
        traveller.session.outcomes.push(outcome);
        traveller.session.report_due = true;
    }
}

pub(super) fn report_change(world: &mut World, entity: Entity) {
    if let Some(mut traveller) = world.get_mut::<Traveller>(entity) {
        traveller.session.report_due = true;
    }
}

/// A [`Traveller`] that no client plays, such as an NPC. Its moves wait for nobody's screen, and its
/// arrivals end in the next step.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Traveller)]
pub struct Autonomous;

/// A traveller's velocity, for gates that keep motion. Keep it up to date while the character has no
/// [`Journey`], and give it back to your physics on `Teleported`.
///
/// A move through such a gate sets it to what it was at the start, turned as the gate turns. Any other move
/// sets it to zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct Momentum(pub Vec3);

/// Marks a character whose move is due, and is to be made in another world.
#[derive(Component, Debug)]
#[non_exhaustive]
pub struct Leaving;

/// The client that plays a [`Traveller`]. It is removed when that client disconnects. Losing or
/// changing it drops a cast; a flight that is paid for carries on.
///
/// If several characters have the same owner, it plays the one that was given to it last.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component)]
#[component(immutable)]
#[require(Traveller)]
pub struct Owner(pub ClientId);

/// Finds the character that a client plays.
#[derive(Resource, Default)]
pub struct Travellers(BTreeMap<ClientId, Player>);

#[derive(Default)]
struct Player {
    /// In the order given.
    characters: Vec<Entity>,
    /// Its latest request, whichever character answered that.
    answered: Sequence,
    /// Its character is between worlds, and may yet come to this one.
    awaits_character: bool,
}

impl Travellers {
    /// The character whose [`Owner`] is this client.
    pub fn of(&self, client: ClientId) -> Option<Entity> {
        self.0.get(&client)?.characters.last().copied()
    }

    /// How many clients play a character.
    pub fn count(&self) -> usize {
        self.0.values().filter(|player| !player.characters.is_empty()).count()
    }

    pub(super) fn answered(&self, client: ClientId) -> Sequence {
        self.0.get(&client).map(|player| player.answered).unwrap_or_default()
    }

    pub(super) fn await_character(&mut self, client: ClientId) {
        self.0.entry(client).or_default().awaits_character = true;
    }

    pub(super) fn awaits_character(&self, client: ClientId) -> bool {
        self.0.get(&client).is_some_and(|player| player.awaits_character)
    }

    pub(super) fn note_answered(&mut self, client: ClientId, request: Sequence) {
        self.0.entry(client).and_modify(|player| player.answered = request);
    }
}

fn take_over(
    insert: On<Insert, Owner>,
    mut characters: Query<(&Owner, &mut Traveller)>,
    mut travellers: ResMut<Travellers>,
) {
    if let Ok((owner, mut traveller)) = characters.get_mut(insert.entity) {
        traveller.session = Session::default();
        let player = travellers.0.entry(owner.0).or_default();
        player.characters.push(insert.entity);
        player.awaits_character = false;
    }
}

fn let_go(
    discard: On<Discard, Owner>,
    owners: Query<&Owner>,
    mut characters: Query<&mut Traveller>,
    mut travellers: ResMut<Travellers>,
) {
    let Ok(&Owner(client)) = owners.get(discard.entity) else { return };
    let was_played = travellers.of(client) == Some(discard.entity);
    let Some(player) = travellers.0.get_mut(&client) else { return };
    player.characters.retain(|&character| character != discard.entity);
    if was_played && let Some(Ok(mut next)) = travellers.of(client).map(|it| characters.get_mut(it))
    {
        next.session = Session::default();
    }
}

fn disown(
    remove: On<Remove, ConnectedClient>,
    mut commands: Commands,
    mut travellers: ResMut<Travellers>,
) {
    let player = travellers.0.remove(&remove.entity.into());
    for character in player.into_iter().flat_map(|player| player.characters) {
        commands.entity(character).try_remove::<Owner>();
    }
}

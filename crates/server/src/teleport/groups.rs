//! One cast that takes several characters. Each is checked and pays alone, and all move in one step.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{
    Absence, Attempt, Journey, Location, MoveTrigger, OfferEnding, OfferId, OfferKind, Phase,
    Refusal, Route,
};

use super::{
    admit::{self, Start},
    advance::SAME_SPOT,
    control::sealed::Sealed,
    judge,
    offers::{self, OfferEnded, OfferError, TeleportOffers},
    relocate,
    sets::TeleportSystems,
    traveller::{ApprovedPlan, Owner, Traveller},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GroupRules>()
        .register_type::<GroupRules>()
        .add_observer(hear_answer)
        .add_observer(|gone: On<Discard, Owner>, mut commands: Commands| {
            commands.entity(gone.entity).try_remove::<Following>();
        })
        .add_systems(
            FixedUpdate,
            follow_casts.after(relocate::make_due_moves).in_set(TeleportSystems::Relocate),
        );
}

/// The limits on groups.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct GroupRules {
    /// How near the spot of the cast a member must be as it ends, in the same space: 10 m by default.
    pub range: f32,
}

impl Default for GroupRules {
    fn default() -> Self {
        Self { range: 10.0 }
    }
}

/// On a character that is to go along with another, until that one's cast ends. Remove it to take the Yes back.
#[derive(Component, Debug)]
#[relationship(relationship_target = Followers)]
pub struct Following(Entity);

impl Following {
    /// The character who is casting.
    pub fn leader(&self) -> Entity {
        self.0
    }
}

/// On a character who is casting: those who are [`Following`] it.
#[derive(Component, Debug)]
#[relationship_target(relationship = Following)]
pub struct Followers(Vec<Entity>);

/// A cast that others were asked along on has been paid for. Any of them may have been despawned by then.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct GroupDeparted {
    /// The character who cast.
    pub entity: Entity,
    /// The others who have paid, and move with it.
    pub followers: Vec<Entity>,
    /// Those who stay, unpaid.
    pub absent: Vec<(Entity, Absence)>,
}

/// Takes other characters along on a cast. Its route must move by [`MoveTrigger::Clock`], so that no slow client
/// holds up the rest.
///
/// As the cast ends, the leader's request is planned again for each member, with
/// [`PlanTeleport::leader`](super::PlanTeleport::leader) set. A member who passes every check pays that plan's price, and
/// lands at the leader's arrival in the leader's step. If the cast ends early, nobody pays.
pub trait TeleportGroups: Sealed {
    /// Opens an offer of [`OfferKind::Lead`], which is answered like any other. It counts against no limit, stands
    /// beside any other offer between the two, and ends with the cast.
    fn ask_along(&mut self, leader: Entity, member: Entity) -> Result<OfferId, OfferError>;

    /// Adds a member without asking it, such as a hireling.
    fn bring_along(&mut self, leader: Entity, member: Entity) -> Result<(), OfferError>;
}

impl TeleportGroups for World {
    fn ask_along(&mut self, leader: Entity, member: Entity) -> Result<OfferId, OfferError> {
        let mut group = group_for(self, leader, member)?;
        let offer = offers::next_id(self);
        group.members.push(Member {
            entity: member,
            offer: Some(offer),
            absence: Absence::Unanswered,
        });
        self.entity_mut(leader).insert(group);
        Ok(offers::open(self, leader, member, OfferKind::Lead, Duration::MAX))
    }

    fn bring_along(&mut self, leader: Entity, member: Entity) -> Result<(), OfferError> {
        let mut group = group_for(self, leader, member)?;
        group.members.push(Member { entity: member, offer: None, absence: Absence::Left });
        self.entity_mut(leader).insert(group);
        self.entity_mut(member).insert(Following(leader));
        Ok(())
    }
}

#[derive(Component, Clone)]
struct Group {
    /// The leader's journey.
    attempt: Attempt,
    /// Where that leads. After a move, the journey has only where the leader has landed.
    arrival: Location,
    members: Vec<Member>,
}

#[derive(Clone)]
struct Member {
    entity: Entity,
    offer: Option<OfferId>,
    /// Why it stays, if it is not [`Following`] as the cast ends.
    absence: Absence,
}

/// The group of the leader's cast, if this member may be added to it.
fn group_for(world: &mut World, leader: Entity, member: Entity) -> Result<Group, OfferError> {
    if leader == member || [leader, member].iter().any(|&it| world.get::<Traveller>(it).is_none()) {
        return Err(OfferError::NotTwoTravellers);
    }
    let can_lead = |journey: &&Journey| {
        journey.phase() == Phase::Casting && journey.route().trigger == MoveTrigger::Clock
    };
    let cast = world.get::<Journey>(leader).filter(can_lead).and(trip_of(world, leader));
    let (journey, _) = cast.ok_or(OfferError::NoCastToJoin)?;
    let (attempt, arrival) = (journey.attempt(), journey.target().clone());
    if world.get::<Group>(leader).is_some_and(|group| group.attempt != attempt) {
        disband(world, leader, OfferEnding::Withdrawn);
    }
    let group = world.get::<Group>(leader).cloned().unwrap_or(Group {
        attempt,
        arrival,
        members: Vec::new(),
    });
    match group.members.iter().any(|it| it.entity == member) {
        true => Err(OfferError::AlreadyOpen),
        false => Ok(group),
    }
}

/// `None` also for a journey that was forced, since that has no plan to check others by.
fn trip_of(world: &World, leader: Entity) -> Option<(Journey, ApprovedPlan)> {
    Some((world.get::<Journey>(leader)?.clone(), world.get::<Traveller>(leader)?.plan.clone()?))
}

fn hear_answer(ended: On<OfferEnded>, mut commands: Commands, mut groups: Query<&mut Group>) {
    let OfferEnded { offer, reason } = *ended;
    let Ok(mut group) = groups.get_mut(offer.from) else { return };
    let Some(member) = group.members.iter_mut().find(|it| it.offer == Some(offer.id)) else {
        return;
    };
    member.absence = match reason {
        OfferEnding::Declined => Absence::Declined,
        OfferEnding::Dead => Absence::Refused(Refusal::Dead),
        _ => Absence::Left,
    };
    if reason == OfferEnding::Accepted {
        commands.entity(offer.to).try_insert(Following(offer.from));
    }
}

fn follow_casts(world: &mut World, groups: &mut QueryState<(Entity, &Group, Option<&Journey>)>) {
    let phase = |(leader, group, journey): (Entity, &Group, Option<&Journey>)| {
        (leader, journey.filter(|it| it.attempt() == group.attempt).map(Journey::phase))
    };
    for (leader, phase) in groups.iter(world).map(phase).collect::<Vec<_>>() {
        match phase {
            Some(Phase::Casting) => (),
            Some(_) => depart(world, leader),
            None => disband(world, leader, OfferEnding::Withdrawn),
        }
        world.flush();
    }
}

/// Ends the offers that are still open, and lets the followers go.
fn disband(world: &mut World, leader: Entity, ending: OfferEnding) {
    let group = world.get_entity_mut(leader).ok().and_then(|mut it| it.take::<Group>());
    for member in group.into_iter().flat_map(|group| group.members) {
        if let Some(offer) = member.offer {
            world.end_offer(offer, ending);
        }
        if follows(world, member.entity, leader) {
            world.entity_mut(member.entity).remove::<Following>();
        }
    }
}

fn follows(world: &World, member: Entity, leader: Entity) -> bool {
    world.get::<Following>(member).is_some_and(|it| it.0 == leader)
}

fn depart(world: &mut World, leader: Entity) {
    let Some((group, (journey, plan))) =
        world.get::<Group>(leader).cloned().zip(trip_of(world, leader))
    else {
        return disband(world, leader, OfferEnding::Withdrawn);
    };
    let (willing, others): (Vec<_>, Vec<_>) =
        group.members.into_iter().partition(|it| follows(world, it.entity, leader));
    disband(world, leader, OfferEnding::Expired);
    let absent = others.into_iter().map(|it| (it.entity, it.absence)).collect();
    let mut departed = GroupDeparted { entity: leader, followers: Vec::new(), absent };
    for Member { entity, .. } in willing {
        match set_out(world, entity, leader, (&journey, &plan), group.arrival.clone()) {
            Ok(()) => departed.followers.push(entity),
            Err(refusal) => {
                admit::refuse(world, entity, journey.route().id.clone(), refusal.clone(), true);
                departed.absent.push((entity, Absence::Refused(refusal)));
            }
        }
        world.flush();
    }
    // On a route with no flight, the leader has moved already in this step.
    for &follower in &departed.followers {
        relocate::move_if_due(world, follower);
    }
    world.trigger(departed);
}

/// Starts a member on what is left of the leader's journey, or gives its first refusal.
fn set_out(
    world: &mut World,
    entity: Entity,
    leader: Entity,
    (journey, led): (&Journey, &ApprovedPlan),
    arrival: Location,
) -> Result<(), Refusal> {
    world.get_mut::<Traveller>(entity).ok_or(Refusal::NotATraveller)?.leader = Some(leader);
    let plan = judge::start(world, entity, &led.cause).plan;
    world.get_mut::<Traveller>(entity).ok_or(Refusal::NotATraveller)?.leader = None;

    let (here, origin) = (admit::location(world, entity), journey.source());
    let is_near = here.space == origin.space
        && here.position.distance(origin.position) <= world.resource::<GroupRules>().range;
    let too_far = Refusal::OutOfRange("portal".into());
    let plan = match plan {
        Ok(_) if !is_near => Err(too_far),
        Err(refusal) if !is_near => Err(refusal.min(too_far)),
        plan => plan,
    }?;
    // Only the place that its own plan leads to has been checked for it.
    if plan.arrival.position.distance(led.arrival.position) > SAME_SPOT
        || plan.arrival.space != led.arrival.space
        || plan.crossing != led.crossing
    {
        return Err(Refusal::Other("That teleport would take you somewhere else.".into()));
    }

    let whole = journey.route().clone();
    let route = Route { cast: Duration::ZERO, vanish: whole.vanish.min(whole.flight), ..whole };
    admit::reserve(world, entity, &ApprovedPlan { route: route.clone(), ..plan.clone() })?;
    let crossing = plan.crossing.clone();
    admit::start(
        world,
        entity,
        Start { route, arrival, crossing, plan: Some(plan), momentum: Vec3::ZERO },
    )
}

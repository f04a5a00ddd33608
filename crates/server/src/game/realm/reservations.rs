//! Room in another world. It is reserved before anything is paid, and held for as long as the journey.

use std::{mem::take, time::Duration};

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::name::NameKey,
    teleport::{CROSSING_TIME, Journey, Obstacle, Phase, Refusal, Route, WorldId},
};

use super::{
    custody::{Custody, CustodyEvent},
    member::Member,
};
use crate::{
    game::play::{account::Account, roster::Roster, step::GameSystems},
    teleport::{
        Following,
        crossing::{Leaving, ReservePlace},
    },
};

/// For the steps between a reservation's answer and its journey's start, and for a slow step.
const SLACK: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Waiters>().add_observer(answer_hook).add_observer(give_back).add_systems(
        FixedUpdate,
        (
            (serve_waiters, reserve_for_followers).chain().in_set(GameSystems::Operate),
            sweep.in_set(GameSystems::Settle),
        ),
    );
}

#[derive(Component)]
struct Reservation {
    world: WorldId,
    answer: Option<Result<(), Obstacle>>,
    /// It has been asked about in this step.
    is_wanted: bool,
    /// It has been promised to a journey, and will not last for another.
    is_taken: bool,
}

type Answer = Option<Result<(), Refusal>>;
type Waiter =
    (Entity, WorldId, Route, Box<dyn FnOnce(&mut World, Result<(), Refusal>) + Send + Sync>);

#[derive(Resource, Default)]
struct Waiters(Vec<Waiter>);

/// For a journey that the server starts: calls `then` once it is known whether there is a reservation. The
/// character may have left by that time.
pub fn when_known(
    world: &mut World,
    character: Entity,
    to: WorldId,
    route: Route,
    then: impl FnOnce(&mut World, Result<(), Refusal>) + Send + Sync + 'static,
) {
    world.resource_mut::<Waiters>().0.push((character, to, route, Box::new(then)));
}

fn serve_waiters(world: &mut World) {
    for (character, to, route, then) in take(&mut world.resource_mut::<Waiters>().0) {
        match world
            .run_system_cached_with(ask, (character, to.clone(), route.clone()))
            .ok()
            .flatten()
        {
            Some(answer) => then(world, answer),
            None => world.resource_mut::<Waiters>().0.push((character, to, route, then)),
        }
        world.flush();
    }
}

#[derive(SystemParam)]
struct Reservations<'w, 's> {
    commands: Commands<'w, 's>,
    member: Res<'w, Member>,
    characters: Query<
        'w,
        's,
        (&'static Account, Option<&'static mut Reservation>, Option<&'static Journey>),
    >,
}

impl Reservations<'_, '_> {
    fn ask(&mut self, character: Entity, to: &WorldId, route: &Route, takes: bool) -> Answer {
        let Ok((account, reservation, journey)) = self.characters.get_mut(character) else {
            return Some(Err(Refusal::NotATraveller));
        };
        match reservation.filter(|reservation| !reservation.is_taken) {
            _ if journey.is_some_and(|it| it.phase() != Phase::Arriving) => {
                Some(Err(Refusal::Busy))
            }
            // A character has one reservation, so this waits for its turn.
            Some(reservation) if reservation.world != *to => {
                // A request of its own takes back a Yes to a led trip, which would keep the other to its end.
                if takes {
                    self.commands.entity(character).try_remove::<Following>();
                }
                None
            }
            Some(mut reservation) => {
                (reservation.is_wanted, reservation.is_taken) =
                    (true, takes && reservation.answer == Some(Ok(())));
                Some(reservation.answer?.map_err(|why| refusal(to, why)))
            }
            None => {
                let lifetime =
                    route.cast + route.flight.max(route.max_wait) + CROSSING_TIME + SLACK;
                let name = account.name.key();
                self.member.with(|custody| custody.reserve(name.clone(), to.clone(), lifetime));
                let answer = if takes { prompt_answer(&self.member, &name) } else { None };
                let is_taken = answer == Some(Ok(()));
                let reservation =
                    Reservation { world: to.clone(), answer, is_wanted: true, is_taken };
                self.commands.entity(character).insert(reservation);
                Some(answer?.map_err(|why| refusal(to, why)))
            }
        }
    }
}

fn refusal(to: &WorldId, why: Obstacle) -> Refusal {
    match why {
        Obstacle::Full => Refusal::WorldFull(to.clone()),
        why => Refusal::WorldUnavailable(to.clone(), why),
    }
}

/// The answer to the reservation that has just been asked for, if it comes within the step.
fn prompt_answer(member: &Member, name: &NameKey) -> Option<Result<(), Obstacle>> {
    member.linger_for(Custody::awaits_a_reservation);
    member.with(|custody| {
        (!custody.awaits_a_reservation()).then_some(())?;
        let is_it = |event: &mut _| matches!(event, CustodyEvent::Reservation(it, _) if it == name);
        match custody.outcomes.events.extract_if(.., is_it).last()? {
            CustodyEvent::Reservation(_, answer) => Some(answer),
            _ => None,
        }
    })
}

fn ask(
    In((character, to, route)): In<(Entity, WorldId, Route)>,
    mut reservations: Reservations,
) -> Answer {
    reservations.ask(character, &to, &route, false)
}

/// Those who have said Yes to a led trip are checked in the step that its cast ends, and cannot wait for an answer then.
fn reserve_for_followers(
    followers: Query<(Entity, &Following)>,
    journeys: Query<&Journey>,
    mut reservations: Reservations,
) {
    for (follower, following) in followers {
        if let Ok(journey) = journeys.get(following.leader())
            && let Some(to) = journey.world()
        {
            reservations.ask(follower, to, journey.route(), false);
        }
    }
}

fn answer_hook(mut hook: On<ReservePlace>, mut reservations: Reservations) {
    hook.answer = reservations.ask(hook.entity, &hook.world, &hook.route, true);
}

pub(super) fn hear(world: &mut World, name: &NameKey, answer: Result<(), Obstacle>) {
    let character = world.resource::<Roster>().find(name);
    if let Some(mut reservation) =
        character.and_then(|character| world.get_mut::<Reservation>(character))
    {
        reservation.answer = Some(answer);
    }
}

/// However a journey ends, or fails to start, its reservation goes with it.
fn sweep(
    mut commands: Commands,
    reservations: Query<(Entity, &mut Reservation, Option<&Journey>)>,
) {
    for (entity, mut reservation, journey) in reservations {
        let is_in_use = journey.is_some_and(|it| {
            it.world() == Some(&reservation.world) && it.phase() != Phase::Arriving
        });
        reservation.is_taken |= is_in_use;
        if !(take(&mut reservation.is_wanted) || is_in_use) {
            commands.entity(entity).try_remove::<Reservation>();
        }
    }
}

/// A character that is leaving keeps its reservation, since it is about to use it.
fn give_back(
    gone: On<Remove, Reservation>,
    member: Res<Member>,
    accounts: Query<&Account, Without<Leaving>>,
) {
    if let Ok(account) = accounts.get(gone.entity) {
        member.with(|custody| custody.unreserve(account.name.key()));
    }
}

//! The route `lead`: a spell that is cast for the party. The plugin checks each member and moves them together.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        language::tr,
        name::PlayerName,
        party::{LEADING_RANGE, PartyError, PartyNews},
        protocol::Notice,
        routes::{LEAD, Lead, point_price},
    },
    teleport::{Journey, Refusal, Registry, Route, Space, TeleportCancelled, TeleportStarted},
};

use super::{
    price, routes,
    visit::{self, OfferDetails},
};
use crate::{
    game::play::{
        account::Account, notices::Notify, parties::Parties, roster::Roster, training::Train,
    },
    teleport::{GroupDeparted, GroupRules, Owner, Plan, Target, TeleportGroups, TeleportPaid},
};

pub(super) fn plugin(app: &mut App) {
    // The members have no cast of their own, so the flight gives their views the time to fade.
    routes::add::<Lead>(app, |route, timings| Route {
        flight: route.fade_out,
        ..route.with_cast(timings.lead_cast)
    });
    app.world_mut().resource_mut::<GroupRules>().range = LEADING_RANGE;
    app.add_observer(plan)
        .add_observer(train)
        .add_observer(tell_of_departure)
        .add_observer(tell_of_cancellation)
        .add_observer(|started: On<TeleportStarted>, mut commands: Commands| {
            if started.route == LEAD {
                let caster = started.entity;
                commands.queue(move |world: &mut World| _ = ask_members(world, caster));
            }
        });
}

/// On a character that is casting for its party: the members who were asked. Their names outlast their logouts.
#[derive(Component)]
struct Asked(Vec<(Entity, PlayerName)>);

fn plan(
    mut plan: On<Plan<Lead>>,
    accounts: Query<&Account>,
    (catalogue, parties): (Res<Catalogue>, Res<Parties>),
) -> Result {
    let Some(spell) = catalogue.spells.get(&plan.request.0) else { return Ok(()) };
    let Some(fare) = point_price(&catalogue) else {
        plan.refusals.push(Refusal::NoSuch(tr!("server-no-such-teleport")));
        return Ok(());
    };
    plan.target = Some(Target::Destination(spell.destination.clone()));
    let own = accounts.get(plan.entity)?.name.key();
    let is_in_party = match plan.leader {
        Some(caster) => {
            plan.price = price::of(&fare, &catalogue);
            parties.are_together(&own, &accounts.get(caster)?.name.key())
        }
        None => {
            plan.requirements.push(spell.level.clone());
            plan.price = price::of(&spell.runes, &catalogue);
            parties.of(&own).is_some()
        }
    };
    if !is_in_party {
        plan.refusals.push(Refusal::Forbidden(PartyError::NoParty.to_string()));
    }
    Ok(())
}

fn ask_members(world: &mut World, caster: Entity) -> Option<()> {
    let (account, space, at, journey) = world
        .get_entity(caster)
        .ok()?
        .get_components::<(&Account, &Space, &Transform, &Journey)>()
        .ok()?;
    // A member who is taken along starts this route too, with no cast.
    let cast = Some(journey.route().cast).filter(|cast| !cast.is_zero())?;
    let spell =
        world.resource::<Catalogue>().spells.get(&journey.request()?.decode::<Lead>()?.0)?;
    let place = world.resource::<Registry>().destination(&spell.destination)?.name.clone();
    let near = |name: &PlayerName| {
        let member = world.resource::<Roster>().get(name).filter(|&it| it != caster)?;
        let (own, there, _) =
            world.entity(member).get_components::<(&Space, &Transform, &Owner)>().ok()?;
        (own == space && there.translation.distance(at.translation) <= LEADING_RANGE)
            .then(|| (member, name.clone()))
    };
    let party = world.resource::<Parties>().of(&account.name.key())?.1;
    let mut asked: Vec<_> = party.members.iter().filter_map(near).collect();
    let details = OfferDetails { place: Some(place), lifetime: Some(cast), ..default() };
    visit::with_details(world, caster, details, |world| {
        asked.retain(|&(member, _)| world.ask_along(caster, member).is_ok())
    });
    world.entity_mut(caster).insert(Asked(asked));
    Some(())
}

/// The spell's experience is the caster's alone.
fn train(
    paid: On<TeleportPaid>,
    mut commands: Commands,
    journeys: Query<&Journey>,
    catalogue: Res<Catalogue>,
) {
    if let Some(Lead(id)) = paid.request.decode()
        && let Some(spell) = catalogue.spells.get(&id)
        && journeys.get(paid.entity).is_ok_and(|it| !it.route().cast.is_zero())
    {
        commands.trigger(Train { entity: paid.entity, experience: spell.experience });
    }
}

fn tell_of_departure(departed: On<GroupDeparted>, mut commands: Commands, casters: Query<&Asked>) {
    let Ok(Asked(asked)) = casters.get(departed.entity) else { return };
    for (member, name) in asked {
        let Some((_, absence)) = departed.absent.iter().find(|(it, _)| it == member) else {
            continue;
        };
        let notice = Notice::Party(PartyNews::StaysBehind(name.clone(), absence.clone()));
        for entity in asked.iter().map(|&(it, _)| it).chain([departed.entity]) {
            commands.trigger(Notify { entity, notice: notice.clone() });
        }
    }
    commands.entity(departed.entity).try_remove::<Asked>();
}

fn tell_of_cancellation(
    cancelled: On<TeleportCancelled>,
    mut commands: Commands,
    casters: Query<(&Account, &Asked)>,
) {
    let Ok((account, Asked(asked))) = casters.get(cancelled.entity) else { return };
    for &(entity, _) in asked.iter().filter(|_| cancelled.route == LEAD) {
        commands.trigger(Notify {
            entity,
            notice: Notice::Party(PartyNews::TripCalledOff(account.name.clone())),
        });
    }
    commands.entity(cancelled.entity).try_remove::<Asked>();
}

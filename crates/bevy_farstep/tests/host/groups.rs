//! One cast that takes several characters.

use bevy_farstep::{
    server::{Following, OfferError},
    shared::Absence,
};

use super::*;

#[derive(Component)]
struct Mana(u32);

/// Home costs the caster 10 mana, and a member 3. The guide is an NPC that has begun that cast.
fn guided() -> (Plain, Entity) {
    let mut game = Plain::new();
    let (hero, world) = (game.character, game.server());
    world.add_observer(|mut plan: On<PlanTeleport>| {
        let amount = if plan.leader.is_some() { 3 } else { 10 };
        plan.price = Price::of(Requirement::new("mana", "mana", "Mana"), amount);
    });
    world.add_observer(|mut check: On<CheckRequirement>, mana: Query<&Mana>| {
        let held = mana.get(check.entity).map_or(0, |it| it.0);
        check.holds(held);
    });
    world.add_observer(|mut payment: On<PayForTeleport>| {
        payment.charge("mana", |mana: &mut Mana, part| mana.0 -= part.amount);
    });
    world.entity_mut(hero).insert(Mana(10));
    let guide = world.spawn((Autonomous, Mana(10))).id();
    world.request_teleport(guide, TeleportRequest::Home).unwrap();
    (game, guide)
}

fn fate(world: &World, character: Entity) -> (bool, u32) {
    let (at, mana) = world.entity(character).components::<(&Transform, &Mana)>();
    (at.translation == FAR, mana.0)
}

#[test]
fn each_member_is_checked_and_pays_alone_and_a_silent_client_delays_nobody() {
    let (mut game, guide) = guided();
    let (hero, world) = (game.character, game.server());
    let departures = record(world, |it: &GroupDeparted| (it.followers.clone(), it.absent.clone()));
    let [poor, distant, unwilling, silent] =
        [(2, 0.0), (10, 11.0), (10, 0.0), (10, 0.0)].map(|(mana, x)| {
            world.spawn((Autonomous, Mana(mana), Transform::from_xyz(x, 0.0, 0.0))).id()
        });
    let [yes, no, _] =
        [hero, unwilling, silent].map(|member| world.ask_along(guide, member).unwrap());
    world.accept_offer(hero, yes).unwrap();
    world.decline_offer(unwilling, no).unwrap();
    [poor, distant].into_iter().for_each(|member| world.bring_along(guide, member).unwrap());
    game.stage.weather(game.seat).uplink_blocked = true;

    game.wait(|game| fate(game.server(), guide).0 || fate(game.server(), hero).0);
    let fates = [guide, hero, poor, distant, unwilling, silent].map(|it| fate(game.server(), it));
    assert_eq!(fates, [(true, 0), (true, 7), (false, 2), (false, 10), (false, 10), (false, 10)]);
    let absent = vec![
        (unwilling, Absence::Declined),
        (silent, Absence::Unanswered),
        (poor, Absence::Refused(Refusal::Cost(vec!["1 × Mana".into()]))),
        (distant, Absence::Refused(Refusal::OutOfRange("portal".into()))),
    ];
    assert_eq!(departures.try_recv(), Ok((vec![hero], absent)));
    assert!(game.server().offers_of(guide).is_empty());
    game.wait(|game| game.client().resource::<Transition>().landing().is_some());
    assert_eq!(game.cover(), 1.0, "the member's view jumps behind the cover");
}

#[test]
fn a_member_sets_out_for_the_arrival_and_not_for_where_the_leader_has_landed() {
    let (mut game, guide) = guided();
    let (hero, world) = (game.character, game.server());
    world.add_observer(move |mut choice: On<ChooseLanding>| {
        if choice.entity == guide {
            choice.landing.position.x += 2.0;
        }
    });
    world.bring_along(guide, hero).unwrap();
    game.stage.advance(seconds(11.0));
    assert_eq!(game.position(), FAR);
}

#[test]
fn a_yes_ends_with_its_cast_or_its_leader() {
    let endings: [fn(&mut World, Entity); 2] = [
        |world, guide| {
            world.cancel_teleport(guide).unwrap();
            world.request_teleport(guide, TeleportRequest::Home).unwrap();
        },
        |world, guide| _ = world.despawn(guide),
    ];
    for end in endings {
        let (mut game, guide) = guided();
        let (hero, world) = (game.character, game.server());
        world.bring_along(guide, hero).unwrap();
        end(world, guide);
        game.stage.advance(seconds(12.0));
        assert_eq!(fate(game.server(), hero), (false, 10));
        assert!(game.server().get::<Following>(hero).is_none());
    }
}

#[test]
fn nobody_is_taken_to_a_place_that_their_own_plan_does_not_lead_to() {
    let (mut game, guide) = guided();
    let (hero, world) = (game.character, game.server());
    let homebody = world.spawn((Autonomous, Mana(10))).id();
    world.cancel_teleport(guide).unwrap();
    let custom = TeleportRequest::Custom { route: "own".into(), destination: None };
    let route = Route::instant("own".into(), &Timings::default()).with_cast(seconds(1.0));
    world.resource_mut::<Routes>().insert(route);
    world.add_observer(move |mut plan: On<PlanTeleport>| {
        let home = if plan.entity == homebody { -FAR } else { FAR };
        plan.target = Some(Target::Point(Arrival::at(home)));
    });
    world.request_teleport(guide, custom).unwrap();
    [hero, homebody].into_iter().for_each(|member| world.bring_along(guide, member).unwrap());
    game.stage.advance(seconds(2.0));
    assert_eq!([hero, homebody].map(|it| fate(game.server(), it)), [(true, 7), (false, 10)]);
}

#[test]
fn a_member_in_another_space_is_out_of_range() {
    let (mut game, guide) = guided();
    let world = game.server();
    let departures = record(world, |it: &GroupDeparted| it.absent.clone());
    let below = world.spawn((Autonomous, Mana(10), Space::new("cellar"))).id();
    world.bring_along(guide, below).unwrap();
    game.stage.advance(seconds(11.0));
    let too_far = Absence::Refused(Refusal::OutOfRange("portal".into()));
    assert_eq!(departures.try_recv(), Ok(vec![(below, too_far)]));
}

#[test]
fn only_a_cast_that_is_under_way_can_be_joined_and_only_once() {
    let (mut game, guide) = guided();
    let (hero, world) = (game.character, game.server());
    assert_eq!(world.ask_along(hero, guide), Err(OfferError::NoCastToJoin));
    assert_eq!(world.make_offer(guide, hero, OfferKind::Lead), Err(OfferError::NoCastToJoin));
    assert_eq!(world.ask_along(guide, guide), Err(OfferError::NotTwoTravellers));
    world.ask_along(guide, hero).unwrap();
    assert_eq!(world.bring_along(guide, hero), Err(OfferError::AlreadyOpen));
}

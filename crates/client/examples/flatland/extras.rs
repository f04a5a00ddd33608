//! The plugin's further mechanisms, each in a few lines. None of them needs another.

use bevy::{ecs::message::MessageCursor, prelude::*, time::common_conditions::on_timer};
use bevy_replicon::prelude::*;
use farstep_client::prelude::*;
use farstep_server::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    hero::{Heading, Hero},
    places::*,
};

/// The player asks to visit the hermit.
#[derive(Message, Clone, Serialize, Deserialize)]
pub struct Knock;

/// Where the dog stands.
#[derive(Component, Default, Serialize, Deserialize)]
#[require(Replicated, Transform)]
pub struct Dog(pub Vec3);

#[derive(Component)]
struct Hermit;

/// Where the hero's last journey began.
#[derive(Component)]
struct WayBack(Arrival);

pub fn shared(app: &mut App) {
    app.replicate::<Dog>().add_client_message::<Knock>(Channel::Ordered);
    // Discovery is a requirement, and the fare's currency is asked about as one.
    app.add_observer(|mut check: On<CheckRequirement>, hero: Single<&Hero>| {
        let wanted = &check.requirement;
        check.met |= (wanted.is_discovery() && hero.has_found_the_well)
            || (wanted.kind.as_str() == "mana" && hero.mana >= wanted.amount as f32);
    });
}

pub fn server(app: &mut App) {
    app.add_observer(remember_origin).add_observer(plan_points).add_observer(discover);
    app.add_observer(adopt_dog).add_systems(FixedUpdate, heel.after(TeleportSystems::Relocate));
    app.add_observer(say_yes).add_systems(FixedUpdate, knock.in_set(TeleportSystems::Orders));
    app.world_mut().spawn((Hermit, Autonomous, Transform::from_translation(HERMIT)));
    app.add_systems(FixedUpdate, step_in.in_set(TeleportSystems::Orders));
    let at = Arrival { position: GATE, facing: Facing(180.0) };
    app.world_mut().spawn((Gate::new("arch".into(), "Arch", at, "orchard".into()), Replicated));
    Registry::install_extras(app.world_mut(), fares());
}

/// A dry run: the HUD asks twice a second how the way back would be answered.
pub fn client(app: &mut App) {
    let ask = |mut commands: Commands| commands.trigger(DryRun(go_back()));
    app.add_systems(Update, ask.run_if(on_timer(std::time::Duration::from_millis(500))));
}

/// Entering a gate is a request, made here for a hero who walks into its front.
fn step_in(
    mut commands: Commands,
    heroes: Query<(Entity, &Transform, &Heading)>,
    gate: Single<&Gate>,
) {
    for (hero, at, heading) in heroes {
        let Ok(way) = Dir3::new(heading.0) else { continue };
        if gate.hit(Ray3d::new(at.translation + Vec3::Y, way)).is_some_and(|metres| metres < 0.7) {
            let request = gate.request();
            commands.queue(move |world: &mut World| _ = world.request_teleport(hero, request));
        }
    }
}

/// A journey's origin.
fn remember_origin(moved: On<Teleported>, mut commands: Commands, journeys: Query<&Journey>) {
    if let Ok(journey) = journeys.get(moved.entity) {
        commands.entity(moved.entity).insert(WayBack(journey.origin()));
    }
}

/// Requirements against a bare point: neither the way back nor a visit leads round the vault's lock.
fn plan_points(mut plan: On<PlanTeleport>, ways: Query<&WayBack>, registry: Res<Registry>) {
    if plan.request == go_back() {
        plan.target = ways.get(plan.entity).ok().map(|way| Target::Point(way.0));
    }
    if let Some(Target::Point(point)) = plan.target {
        plan.requirements.extend(registry.requirements_near(point.position, 60.0));
    }
}

fn discover(found: On<Discovered>, mut heroes: Query<&mut Hero>) {
    if let Ok(mut hero) = heroes.get_mut(found.entity) {
        hero.has_found_the_well = true;
    }
}

/// `TravelsWith` carries the dog along on every route.
fn adopt_dog(add: On<Add, Hero>, mut commands: Commands) {
    commands.spawn((Dog::default(), TravelsWith(add.entity), Transform::from_xyz(1.5, 0.0, 0.0)));
}

fn heel(
    dogs: Query<(&mut Dog, &mut Transform, &TravelsWith)>,
    heroes: Query<&Transform, Without<Dog>>,
) {
    for (mut dog, mut at, hero) in dogs {
        if let Ok(hero) = heroes.get(hero.0) {
            let gap = at.translation.distance(hero.translation) - 1.5;
            // It trots. Only the plugin could have brought it any farther.
            at.translation = at.translation.move_towards(hero.translation, gap.clamp(0.0, 0.4));
        }
        dog.0 = at.translation;
    }
}

/// An offer, which the hermit accepts. The Yes starts the hero's cast on the server's authority, and it
/// is planned and paid for like any request.
fn knock(world: &mut World, mut cursor: Local<MessageCursor<FromClient<Knock>>>) -> Result {
    let hermit = world.query_filtered::<Entity, With<Hermit>>().single(world)?;
    for client in cursor.read(world.resource()).map(|knock| knock.client_id).collect::<Vec<_>>() {
        if let Some(hero) = world.resource::<Travellers>().of(client) {
            _ = world.make_offer(hero, hermit, OfferKind::Visit);
        }
    }
    Ok(())
}

fn say_yes(made: On<OfferMade>, mut commands: Commands) {
    let offer = made.offer;
    commands.queue(move |world: &mut World| {
        // A refusal would leave the offer open, and the hero could not knock again.
        if world.accept_offer(offer.to, offer.id).is_err() {
            _ = world.decline_offer(offer.to, offer.id);
        }
    });
}

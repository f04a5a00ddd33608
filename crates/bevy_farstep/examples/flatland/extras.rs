//! The plugin's further mechanisms, each in a few lines. None of them needs another.

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_farstep::{prelude::*, server::OfferError};
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    back::Back,
    hero::{Heading, Hero},
    places::*,
};

/// The player asks to visit the hermit.
#[derive(Serialize, Deserialize)]
pub struct Knock;

impl PlayerOrder for Knock {
    const ID: OrderId = OrderId::from_static("knock");

    fn kind(&self) -> OrderKind {
        OrderKind::Action
    }
}

/// Where the dog stands.
#[derive(Component, Default, Serialize, Deserialize)]
#[require(Replicated, Transform)]
pub struct Dog(pub Vec3);

#[derive(Component)]
struct Hermit;

pub fn shared(app: &mut App) {
    app.replicate::<Dog>();
    app.add_observer(|mut check: On<CheckRequirement>, hero: Single<&Hero>| {
        check.met |= check.requirement.is_discovery() && hero.has_found_the_well;
    });
}

pub fn server(app: &mut App) {
    app.add_observer(guard_locks).add_observer(discover);
    app.add_observer(adopt_dog).add_systems(FixedUpdate, heel.after(TeleportSystems::Relocate));
    app.add_order::<Knock>().add_observer(knock).add_observer(say_yes).add_observer(give_up);
    app.world_mut().spawn((Hermit, Autonomous, Transform::from_translation(HERMIT)));
    app.add_systems(FixedUpdate, step_in.in_set(TeleportSystems::Orders));
    let at = Arrival { position: GATE, facing: Facing(180.0) };
    app.world_mut().spawn((Gate::new("arch".into(), "Arch", at, "orchard".into()), Replicated));
}

/// A dry run: the HUD asks twice a second how the way back would be answered.
pub fn client(app: &mut App) {
    let ask = |mut commands: Commands| commands.trigger(DryRun(Back.into()));
    app.add_systems(Update, ask.run_if(on_timer(std::time::Duration::from_millis(500))));
}

/// Entering a gate is a request, made here for a hero who walks into its front.
fn step_in(
    mut commands: Commands,
    heroes: Query<(Entity, &Space, &Transform, &Heading)>,
    gates: Query<&Gate>,
) {
    for (hero, space, at, heading) in heroes {
        let Ok(way) = Dir3::new(heading.0) else { continue };
        let ray = Ray3d::new(at.translation + Vec3::Y, way);
        let is_touched = |gate: &&Gate| {
            gate.space.covers(space) && gate.hit(ray).is_some_and(|metres| metres < 0.7)
        };
        if let Some(gate) = gates.iter().find(is_touched) {
            commands.entity(hero).request_teleport(gate.request());
        }
    }
}

/// Requirements against a bare point: no route leads round the vault's lock.
fn guard_locks(mut plan: On<CheckPlan>, registry: Res<Registry>) {
    if let Target::Point(point) = plan.target {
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
fn knock(knock: On<Ordered<Knock>>, mut commands: Commands, hermit: Single<Entity, With<Hermit>>) {
    commands.entity(knock.entity).make_offer(*hermit, OfferKind::Visit);
}

fn say_yes(made: On<OfferMade>, mut commands: Commands) {
    commands.entity(made.offer.to).accept_offer(made.offer.id);
}

/// A Yes that is refused leaves the offer open, and the hero could not knock again.
fn give_up(failed: On<OfferFailed>, mut commands: Commands) {
    if let (Some(offer), OfferError::Refused(_)) = (failed.offer, &failed.error) {
        commands.entity(failed.entity).decline_offer(offer);
    }
}

//! Clicks on the world: walk, attack, pick up, or go and use something.

use bevy::{
    ecs::system::SystemParam,
    light::NotShadowCaster,
    math::bounding::{BoundingSphere, RayCast3d},
    prelude::*,
};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, QuestId, TALKING_REACH},
        character::{Body, Identity},
        protocol::orders::Order,
        world::{Ground, Intent, SEA_LEVEL},
    },
    teleport::{Gate, Station, StationId, Teleported},
};

use super::{
    camera::is_on_the_world,
    frame::ViewSystems,
    guidance::Guidance,
    models::Models,
    open::{Dialogue, Say},
    paint::Paints,
    world::townsfolk::Townsperson,
};
use crate::{
    game::play::player::{GiveOrder, Prediction, WalkTo},
    teleport::{GateCamera, InputLocks, LocalTraveller, OpenStationMenu},
};

/// No click reaches farther than the eye can see.
const REACH: f32 = 140.0;
/// A walk to something ends this far from its middle, well inside the reach of its prompt.
const STANDING_OFF: f32 = 2.4;
/// And one to a gate, this far in front of it.
const SILL: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Errand>()
        .add_observer(click)
        .add_observer(|_: On<GiveOrder>, mut errand: ResMut<Errand>| errand.0 = None)
        .add_observer(|_: On<Teleported>, mut errand: ResMut<Errand>| errand.0 = None)
        .add_systems(Startup, spawn_marker)
        .add_systems(
            Update,
            (finish_errand.in_set(ViewSystems::Control), mark_goal.in_set(ViewSystems::Draw)),
        );
}

/// What the player is walking over to use.
#[derive(Resource, Default)]
struct Errand(Option<(Vec3, Use)>);

#[derive(Clone)]
enum Use {
    Station(StationId),
    Giver(QuestId),
    Gate(Gate),
}

enum Hit {
    Order(Order),
    Walk(Vec3),
    Use(Vec3, Use),
    Greet(Entity),
}

#[derive(SystemParam)]
struct Things<'w, 's> {
    bodies: Query<'w, 's, (&'static Identity, &'static Body, &'static Transform)>,
    stations: Query<'w, 's, &'static Station>,
    townsfolk: Query<'w, 's, (Entity, &'static Townsperson, &'static Transform)>,
    guidance: Res<'w, Guidance>,
    catalogue: Res<'w, Catalogue>,
    ground: Res<'w, Ground>,
}

impl Things<'_, '_> {
    fn under(&self, ray: Ray3d) -> Option<Hit> {
        let cast = RayCast3d::from_ray(ray, REACH);
        let ball = |foot: Vec3, height: f32, radius: f32| {
            cast.sphere_intersection_at(&BoundingSphere::new(foot + Vec3::Y * height, radius))
        };

        let bodies = self.bodies.iter().filter_map(|(identity, body, at)| match identity {
            Identity::Monster(_, serial) if !body.health.is_dead() => {
                Some((ball(at.translation, 0.9, 1.2)?, Hit::Order(Order::Attack(*serial))))
            }
            Identity::Loot(..) => {
                Some((ball(at.translation, 0.3, 0.6)?, Hit::Walk(at.translation)))
            }
            Identity::Gate(gate, _) => {
                Some((gate.hit(ray)?, Hit::Use(gate.at.position, Use::Gate(Gate::clone(gate)))))
            }
            _ => None,
        });
        let stations = self.stations.iter().filter_map(|station| {
            let distance = [1.0, 2.8, 4.6]
                .into_iter()
                .find_map(|height| ball(station.position, height, 1.3))?;
            Some((distance, Hit::Use(station.position, Use::Station(station.id.clone()))))
        });
        let givers = self.catalogue.quests.iter().filter_map(|(id, quest)| {
            let foot = quest.giver_stands.position;
            Some((ball(foot, 1.1, 1.0)?, Hit::Use(foot, Use::Giver(id.clone()))))
        });
        let townsfolk = self.townsfolk.iter().filter_map(|(entity, _, at)| {
            let distance =
                [0.6, 1.4].into_iter().find_map(|height| ball(at.translation, height, 0.5))?;
            Some((distance, Hit::Greet(entity)))
        });
        let ground = self
            .meet_ground(ray)
            .map(|distance| (distance + 1.0, Hit::Walk(ray.get_point(distance))));
        bodies
            .chain(stations)
            .chain(givers)
            .chain(townsfolk)
            .chain(ground)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, hit)| hit)
    }

    /// One with no line of their own passes on the game's advice.
    fn line_of(&self, villager: Entity) -> String {
        let own = self
            .townsfolk
            .get(villager)
            .ok()
            .map(|(_, it, _)| &it.0.says)
            .filter(|it| !it.is_empty());
        own.or(self.guidance.0.as_ref().map(|step| &step.task))
            .map_or("Safe travels.".into(), Clone::clone)
    }

    fn meet_ground(&self, ray: Ray3d) -> Option<f32> {
        const STEP: f32 = 0.2;
        (1..(REACH / STEP) as u32).map(|step| step as f32 * STEP).find(|&distance| {
            let point = ray.get_point(distance);
            self.ground
                .surface(point)
                .is_some_and(|surface| point.y <= surface.height.max(SEA_LEVEL))
        })
    }
}

fn click(
    press: On<Pointer<Press>>,
    mut commands: Commands,
    windows: Query<(), With<Window>>,
    camera: Single<(&Camera, &GlobalTransform), With<GateCamera>>,
    player: Single<&Transform, With<LocalTraveller>>,
    things: Things,
    locks: InputLocks,
) {
    if press.button != PointerButton::Primary || !is_on_the_world(&press, &windows) || locks.any() {
        return;
    }
    let ray = camera.0.viewport_to_world(camera.1, press.pointer_location.position);
    match ray.ok().and_then(|ray| things.under(ray)) {
        Some(Hit::Order(order)) => commands.trigger(GiveOrder(order)),
        Some(Hit::Walk(point)) => commands.trigger(WalkTo(point.xz())),
        Some(Hit::Use(_, Use::Gate(gate))) => {
            let sill = gate.entry().transform_point(Vec3::Z * SILL);
            commands.trigger(WalkTo(sill.xz()));
            commands.insert_resource(Errand(Some((sill, Use::Gate(gate)))));
        }
        Some(Hit::Use(foot, what)) => {
            let away = (player.translation - foot).xz();
            if player.translation.distance(foot) > TALKING_REACH {
                commands.trigger(WalkTo(foot.xz() + away.normalize_or(Vec2::X) * STANDING_OFF));
            }
            // After the walk, since every order forgets the errand before it.
            commands.insert_resource(Errand(Some((foot, what))));
        }
        Some(Hit::Greet(entity)) => commands.trigger(Say { entity, words: things.line_of(entity) }),
        None => (),
    }
}

fn finish_errand(
    mut commands: Commands,
    mut errand: ResMut<Errand>,
    player: Single<(&Transform, &Prediction)>,
    mut dialogue: ResMut<Dialogue>,
) {
    let (at, prediction) = *player;
    let stopped = *prediction.intent() == Intent::Stand;
    let is_there = |(foot, what): &mut (Vec3, Use)| match what {
        Use::Gate(gate) => {
            at.translation.distance(*foot) < SILL && gate.reaches(prediction.position())
        }
        _ => at.translation.distance(*foot) < STANDING_OFF + 0.5,
    };
    let Some((foot, what)) = errand.0.take_if(|errand| stopped || is_there(errand)) else { return };
    match what {
        // The body is drawn a stride behind the prediction.
        _ if prediction.position().distance(foot) <= TALKING_REACH
            && at.translation.distance(foot) > TALKING_REACH =>
        {
            errand.0 = Some((foot, what))
        }
        Use::Station(station) => commands.trigger(OpenStationMenu(station)),
        Use::Gate(gate) => commands.trigger(gate.request()),
        Use::Giver(quest) => dialogue.0 = Some(quest),
    }
}

#[derive(Component)]
struct GoalMarker;

fn spawn_marker(mut commands: Commands, models: Res<Models>, paints: Res<Paints>) {
    commands.spawn((
        GoalMarker,
        models.marker.clone(),
        paints.solid.clone(),
        NotShadowCaster,
        Visibility::Hidden,
    ));
}

/// Marks the end of the walk, or the monster that is being attacked.
fn mark_goal(
    time: Res<Time>,
    ground: Res<Ground>,
    prediction: Option<Single<&Prediction>>,
    monsters: Query<(&Identity, &Body, &Transform), Without<GoalMarker>>,
    mut marker: Single<(&mut Transform, &mut Visibility), With<GoalMarker>>,
) {
    let goal = prediction.and_then(|prediction| match (prediction.target(), prediction.intent()) {
        (Some(target), _) => monsters
            .iter()
            .find(|(identity, body, _)| {
                matches!(identity, Identity::Monster(_, serial) if *serial == target)
                    && !body.health.is_dead()
            })
            .map(|(.., at)| (at.translation, 2.0)),
        (None, Intent::Follow(path)) => Some((ground.top(*path.back()?)?, 1.0)),
        _ => None,
    });
    marker.1.set_if_neq(if goal.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    if let Some((point, size)) = goal {
        let turn = Quat::from_rotation_y(time.elapsed_secs());
        *marker.0 = Transform::from_translation(point)
            .with_rotation(turn)
            .with_scale(Vec3::new(size, 1.0, size));
    }
}

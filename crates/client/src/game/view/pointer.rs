//! Clicks on the world: walk, attack, pick up, or go and use something.

use bevy::{
    camera::visibility::RenderLayers,
    light::NotShadowCaster,
    picking::{
        hover::HoverMap,
        pointer::{PointerId, PointerLocation},
    },
    prelude::*,
};
use farstep_shared::{
    game::{
        blink::Blink,
        character::{Body, Identity},
        language::tr,
        protocol::orders::Order,
        world::{Ground, Intent, walk_towards},
    },
    teleport::Gate,
};

use super::{
    camera::{DOME_RADIUS, is_on_the_world},
    frame::ViewSystems,
    guidance::Guidance,
    models::Models,
    open::Say,
    paint::Paints,
    picking::{Clicked, LabelOf, Pick, Picker},
    tooltip::Shortcut,
    world::{
        landmarks::{Arch, QuestGiver, StationFigure},
        townsfolk::Townsperson,
    },
};
use crate::{
    game::play::{
        approach::Approach,
        blink::BlinkTowards,
        player::{GiveOrder, Prediction, WalkTo},
        spaces::Elsewhere,
    },
    teleport::{GateCamera, InputLocks, LocalTraveller, SpaceViewPlugin},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(click)
        .add_observer(attack_or_pick_up)
        .add_observer(go_and_use)
        .add_observer(greet)
        .add_systems(Startup, spawn_marker)
        .add_systems(Update, mark_goal.in_set(ViewSystems::Draw));
}

fn click(
    press: On<Pointer<Press>>,
    mut commands: Commands,
    windows: Query<(), With<Window>>,
    camera: Single<(&Camera, &GlobalTransform), With<GateCamera>>,
    (hover, labels): (Res<HoverMap>, Query<&LabelOf>),
    picker: Picker,
    locks: InputLocks,
) {
    if press.button != PointerButton::Primary || !is_on_the_world(&press, &windows) || locks.any() {
        return;
    }
    let (camera, eye) = *camera;
    let hovered = hover.get(&press.pointer_id).into_iter().flat_map(|hits| hits.keys());
    let pick = labels.iter_many(hovered).next().map(|label| Pick::Thing(label.0)).or_else(|| {
        let ray = camera.viewport_to_world(eye, press.pointer_location.position).ok()?;
        picker.under(ray, eye, press.pointer_id)
    });
    match pick {
        Some(Pick::Thing(thing)) => commands.trigger(Clicked(thing)),
        Some(Pick::Scenery(point)) => commands.trigger(WalkTo::spot(point)),
        None => (),
    }
}

/// Blinks towards the mouse if that is over the world, and otherwise straight ahead.
pub(super) fn blink(
    mut commands: Commands,
    player: Single<&Transform, With<LocalTraveller>>,
    camera: Single<(&Camera, &GlobalTransform), With<GateCamera>>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    (hover, buttons): (Res<HoverMap>, Query<(), With<Shortcut>>),
) {
    let (here, (camera, eye)) = (player.translation, *camera);
    let hovered = hover.get(&PointerId::Mouse).into_iter().flat_map(|hits| hits.keys());
    let is_on_a_button = buttons.iter_many(hovered).next().is_some();
    let mouse = pointers.iter().find(|(id, _)| id.is_mouse()).and_then(|(_, at)| at.location());
    let ray = mouse
        .filter(|_| !is_on_a_button)
        .and_then(|at| camera.viewport_to_world(eye, at.position).ok());
    let goal = ray.map_or(here + player.forward() * Blink::RANGE, |ray| {
        // Above the horizon it points far away.
        ray.get_point(
            ray.intersect_plane(here, InfinitePlane3d::new(Vec3::Y)).unwrap_or(DOME_RADIUS),
        )
    });
    commands.trigger(BlinkTowards(goal.xz()));
}

fn attack_or_pick_up(
    click: On<Clicked>,
    mut commands: Commands,
    bodies: Query<(&Identity, &Body)>,
) {
    match bodies.get(click.0) {
        Ok((Identity::Monster(_, serial), body)) if !body.health.is_dead() => {
            commands.trigger(GiveOrder(Order::Attack(*serial)))
        }
        // What a monster has dropped lies where it fell.
        Ok((Identity::Monster(..) | Identity::Loot(..), body)) => {
            commands.trigger(WalkTo::spot(body.position))
        }
        _ => (),
    }
}

fn go_and_use(
    click: On<Clicked>,
    mut commands: Commands,
    things: Query<AnyOf<(&Gate, &Arch, &StationFigure, &QuestGiver)>>,
) {
    commands.trigger(match things.get(click.0) {
        Ok((Some(gate), ..) | (_, Some(Arch(gate)), ..)) => Approach::Gate(gate.clone()),
        Ok((.., Some(station), _)) => Approach::Station(station.0.clone()),
        Ok((.., Some(giver))) => Approach::Giver(giver.0.clone()),
        _ => return,
    });
}

/// A villager with no line of their own passes on the game's advice.
fn greet(
    click: On<Clicked>,
    mut commands: Commands,
    townsfolk: Query<&Townsperson>,
    guidance: Res<Guidance>,
) {
    let Ok(Townsperson(villager)) = townsfolk.get(click.0) else { return };
    let own = Some(&villager.says).filter(|line| !line.is_empty());
    let line = own.or(guidance.0.as_ref().map(|step| &step.task));
    commands.trigger(Say {
        entity: click.0,
        words: line.cloned().unwrap_or_else(|| tr!("voice-villager")),
    });
}

#[derive(Component)]
struct GoalMarker;

fn spawn_marker(mut commands: Commands, models: Res<Models>, paints: Res<Paints>) {
    commands.spawn((
        (GoalMarker, RenderLayers::layer(SpaceViewPlugin::NEAR)),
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
    monsters: Query<(&Identity, &Body, &Transform), (Without<GoalMarker>, Without<Elsewhere>)>,
    mut marker: Single<(&mut Transform, &mut Visibility), With<GoalMarker>>,
    mut destination: Local<Option<Vec3>>,
) {
    let last_destination = destination.take();
    let goal = prediction.and_then(|prediction| match (prediction.target(), prediction.intent()) {
        (Some(target), _) => monsters
            .iter()
            .find(|(identity, body, _)| {
                matches!(identity, Identity::Monster(_, serial) if *serial == target)
                    && !body.health.is_dead()
            })
            .map(|(.., at)| (at.translation, 2.0)),
        (None, Intent::Follow(path)) => {
            let end = *path.back()?;
            // Only the way there says which of a model's floors it is on, and that is walked once.
            let on_a_model = || {
                let leg = |feet, &next| walk_towards(&ground, feet, next);
                let feet = last_destination.filter(|it| it.xz() == end);
                let feet = feet.unwrap_or_else(|| path.iter().fold(prediction.position(), leg));
                Vec3::new(end.x, feet.y, end.y)
            };
            *destination = ground.is_by_a_model(end).then(on_a_model);
            Some((destination.or_else(|| ground.top(end))?, 1.0))
        }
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

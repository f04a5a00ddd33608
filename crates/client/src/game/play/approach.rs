//! Walks up to a station, a quest giver or a gate, and then uses it.
//!
//! It is the server's word on the character's position that ends the walk. In a slow frame the prediction
//! runs metres ahead of that, and a request made from there would be out of range.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, QuestId, TALKING_REACH},
        character::Body,
        language::tr,
        protocol::{Tone, orders::Order},
        world::{Ground, Intent, MOST_WAYPOINTS, find_path_to},
    },
    teleport::{
        DestinationId, Gate, Network, Registry, Sequence, StationId, TeleportRequest,
        TeleportStarted, Teleported,
    },
};

use super::{
    log::MessageLog,
    player::{GiveOrder, Prediction},
};
use crate::teleport::{InputLocks, OpenStationMenu, TeleportClientSystems, TeleportStatus};

/// A walk to a station or a giver ends this far from its middle, well inside the reach of its prompt.
const STANDING_OFF: f32 = 2.4;
/// A walk to a gate ends this far in front of it.
const SILL: f32 = 0.8;
/// A walk from behind a gate passes this far from its middle, clear of its pillars.
const FLANK: f32 = 3.2;
/// The server's position counts as at the walk's end from this near, so that a snapshot's age costs no wait.
const NEARLY_THERE: f32 = 1.5;
/// A place's very middle may be taken by a well or a tree.
const AT_A_SPOT: f32 = 8.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(set_out)
        .add_observer(|started: On<TeleportStarted>, commands: Commands| {
            forget(commands, started.entity)
        })
        .add_observer(|moved: On<Teleported>, commands: Commands| forget(commands, moved.entity))
        .add_systems(Update, arrive.in_set(TeleportClientSystems::Input));
}

/// Trigger this to walk to something and use it. Any other walk, attack or teleport calls that off.
#[derive(Event, Clone, Debug)]
pub enum Approach {
    Station(StationId),
    /// To a station, and on by it to this destination.
    Journey(StationId, DestinationId),
    /// To a place, however far.
    Spot(Vec3),
    Giver(QuestId),
    Gate(Gate),
}

/// The player has walked up to this quest's giver.
#[derive(Event)]
pub struct MetGiver(pub QuestId);

#[derive(Component)]
struct Approaching {
    target: Approach,
    /// The order to walk there.
    order: Sequence,
    /// From where that was given to the target, in metres.
    distance: f32,
}

fn forget(mut commands: Commands, player: Entity) {
    commands.entity(player).try_remove::<Approaching>();
}

#[derive(SystemParam)]
struct Surroundings<'w> {
    ground: Res<'w, Ground>,
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
}

impl Surroundings<'_> {
    /// `None` if new content has done away with it.
    fn foot_of(&self, target: &Approach) -> Option<Vec3> {
        Some(match target {
            Approach::Station(id) | Approach::Journey(id, _) => self.registry.station(id)?.position,
            Approach::Spot(spot) => *spot,
            Approach::Giver(id) => self.catalogue.quests.get(id)?.giver_stands.position,
            Approach::Gate(gate) => gate.at.position,
        })
    }

    fn is_usable_from(&self, target: &Approach, foot: Vec3, feet: Vec3) -> bool {
        let is_in_reach = match target {
            Approach::Spot(_) => return feet.xz().distance(foot.xz()) <= AT_A_SPOT,
            Approach::Station(_) | Approach::Journey(..) => feet.distance(foot) <= Network::REACH,
            Approach::Giver(_) => feet.distance(foot) <= TALKING_REACH,
            Approach::Gate(gate) => gate.reaches(feet),
        };
        is_in_reach && !self.ground.is_walled_off(feet, foot)
    }

    fn path_to(&self, target: &Approach, foot: Vec3, from: Vec3) -> Vec<Vec2> {
        match target {
            Approach::Gate(gate) => self.path_to_sill(gate, from),
            _ if self.is_usable_from(target, foot, from) => Vec::new(),
            _ => {
                let near_side = (from - foot).with_y(0.0).normalize_or(Vec3::X) * STANDING_OFF;
                let turns =
                    (0..=6_u8).flat_map(|turn| [30.0, -30.0].map(|it| it * f32::from(turn)));
                let mut spots = turns.filter_map(|degrees: f32| {
                    let side = Quat::from_rotation_y(degrees.to_radians()) * near_side;
                    self.ground.footing(foot + side).ok()
                });
                let spot = spots.find(|&spot| self.is_usable_from(target, foot, spot));
                find_path_to(&self.ground, from, spot.unwrap_or(foot))
            }
        }
    }

    /// From behind, it leads round the nearer side that is open.
    fn path_to_sill(&self, gate: &Gate, from: Vec3) -> Vec<Vec2> {
        let entry = gate.entry();
        let point = |x: f32, z: f32| entry.transform_point(Vec3::new(x, 0.0, z));
        let sill = point(0.0, SILL);
        let round = |side: f32| {
            let (mut path, mut feet) = (Vec::<Vec2>::new(), from);
            for stop in [point(side * FLANK, 0.0), point(side * SILL, 2.0 * SILL)] {
                let stop = self.ground.footing(stop).ok()?;
                path.extend(find_path_to(&self.ground, feet, stop));
                path.last().filter(|end| end.distance(stop.xz()) < 0.1)?;
                feet = stop;
            }
            path.extend(find_path_to(&self.ground, feet, sill));
            (path.len() <= MOST_WAYPOINTS).then_some(path)
        };
        let nearer = (from - entry.translation).dot(*entry.right()).signum();
        let is_behind = gate.clearance(from) < -SILL;
        let sides = [nearer, -nearer].into_iter().filter(|_| is_behind);
        sides.filter_map(round).next().unwrap_or_else(|| find_path_to(&self.ground, from, sill))
    }
}

fn set_out(
    approach: On<Approach>,
    mut commands: Commands,
    player: Single<(Entity, &Prediction)>,
    around: Surroundings,
    locks: InputLocks,
) {
    let (target, here) = (approach.event().clone(), player.1.position());
    let Some(foot) = around.foot_of(&target).filter(|_| !locks.any()) else { return };
    commands.trigger(GiveOrder(Order::Walk(around.path_to(&target, foot, here))));
    commands.entity(player.0).queue(move |mut player: EntityWorldMut| {
        if let Some(order) = player.get::<Prediction>().map(Prediction::order) {
            player.insert(Approaching { target, order, distance: here.distance(foot) });
        }
    });
}

fn arrive(
    mut commands: Commands,
    player: Single<(Entity, &Approaching, &Prediction, &Body, &Transform)>,
    around: Surroundings,
    (status, locks): (Res<TeleportStatus>, InputLocks),
    mut log: ResMut<MessageLog>,
) {
    let (player, Approaching { target, order, distance }, prediction, body, drawn) = *player;
    let Some(foot) = around.foot_of(target).filter(|_| prediction.order() == *order) else {
        return forget(commands, player);
    };
    let lag = body.position.distance(prediction.position());
    if *prediction.intent() != Intent::Stand || lag > NEARLY_THERE || status.is_under_way() {
        return;
    }
    let is_usable_from = |feet| around.is_usable_from(target, foot, feet);
    if is_usable_from(body.position) && is_usable_from(drawn.translation) {
        forget(commands.reborrow(), player);
        match target.clone() {
            Approach::Station(id) => commands.trigger(OpenStationMenu(id)),
            Approach::Journey(station, destination) => {
                commands.trigger(TeleportRequest::Station { station, destination })
            }
            Approach::Spot(_) => (),
            Approach::Giver(id) => commands.trigger(MetGiver(id)),
            Approach::Gate(gate) => commands.trigger(gate.request()),
        }
    } else if lag < 0.1 && !body.progress.walking && !is_usable_from(body.position) && !locks.any()
    {
        forget(commands.reborrow(), player);
        // A long way is found in stages, each of which must get nearer.
        if body.position.distance(foot) < distance - 1.0 {
            commands.trigger(target.clone());
        } else {
            log.add(Tone::Bad, tr!("way-not-found"));
        }
    }
}

//! Cover, cut and reveal: the only thing that decides when the player's view may jump.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Arrival, Attempt, Journey, JumpCount, MoveTrigger, Phase, Teleported, WarmPoint,
    protocol::Signal,
};

use super::{InputLock, LocalTraveller, TeleportClientSystems, TeleportStatus, warming::is_warm};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Transition>().add_systems(
        Update,
        (move_cover, signal_ready, cut_or_reveal, hold_input)
            .chain()
            .in_set(TeleportClientSystems::Advance),
    );
}

/// The view has reached full black.
#[derive(Event, Clone, Copy, Debug)]
pub struct Covered;

/// The fade from black onto the destination has begun.
#[derive(Event, Clone, Copy, Debug)]
pub struct Revealed;

/// The teleport has given input back.
#[derive(Event, Clone, Copy, Debug)]
pub struct Released;

/// What the player may see.
#[derive(Resource, Default)]
pub struct Transition {
    cover: f32,
    /// Time at full black, from the first frame that was drawn so.
    black_for: Option<Duration>,
    /// The fade from black, remembered because it can outlast its journey.
    fade_in: Duration,
    locked: bool,
    ready_for: Option<Attempt>,
    /// `None` until the first report of a connection.
    server_jumps: Option<JumpCount>,
    shown_jumps: JumpCount,
    shown_landing: Option<Arrival>,
    landing: Option<Landing>,
}

/// A move that the server has made and the player has not finished seeing.
struct Landing {
    journey: Journey,
    step: Step,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// The old view is held until the cover is down.
    Holding,
    Cut,
    Revealed,
}

impl Transition {
    /// The cover's opacity, from 0 to 1.
    pub fn cover(&self) -> f32 {
        self.cover
    }

    /// The jump count that the view has reached. While the server's position carries another, keep
    /// the camera and the avatar where they are.
    pub fn jumps(&self) -> JumpCount {
        self.shown_jumps
    }

    /// Where the latest cut put the view. Snap to it when [`jumps`](Self::jumps) changes.
    pub fn landing(&self) -> Option<Arrival> {
        self.shown_landing
    }

    /// Where to draw the player, given the server's latest position and the jump count that came with
    /// it. `None` means stay put: the position is from beyond a cut that has not been made.
    pub fn locate(&self, position: Vec3, jumps: JumpCount) -> Option<Vec3> {
        if jumps == self.shown_jumps {
            return Some(position);
        }
        // The report of a move can overtake its position.
        let has_cut = self.landing.as_ref().is_some_and(|landing| landing.step != Step::Holding);
        self.shown_landing.filter(|_| has_cut).map(|landing| landing.position)
    }

    /// Whether the server has reported on this connection. Keep your loading screen up until it has.
    pub fn is_informed(&self) -> bool {
        self.server_jumps.is_some()
    }

    /// Whether a teleport holds the player's input.
    pub fn is_locked(&self) -> bool {
        self.locked
    }

    /// Whether a move has been made and the fade onto it has not finished.
    pub fn is_arriving(&self) -> bool {
        self.landing.is_some()
    }

    /// The move being shown, and whether the player can see its destination yet.
    pub(super) fn arrival(&self) -> Option<(Attempt, bool)> {
        self.landing
            .as_ref()
            .map(|landing| (landing.journey.attempt(), landing.step == Step::Revealed))
    }

    /// The journey whose move is being shown.
    pub(super) fn landed(&self) -> Option<&Journey> {
        self.landing.as_ref().map(|landing| &landing.journey)
    }

    pub(super) fn tick(&mut self, delta: Duration) {
        self.landing.iter_mut().for_each(|landing| landing.journey.tick(delta));
    }

    pub(super) fn hear(&mut self, jumps: JumpCount, landed: Option<Journey>, arriving: bool) {
        let step = match self.server_jumps.replace(jumps) {
            Some(known) if known == jumps => return,
            Some(_) => Step::Holding,
            None => {
                // A new login has no old view to hold, but may owe the server a reveal.
                self.shown_jumps = jumps;
                if !arriving {
                    return;
                }
                self.cover = 1.0;
                self.shown_landing = landed.as_ref().map(Journey::arrival);
                Step::Cut
            }
        };
        self.landing = landed.map(|journey| Landing { journey, step });
    }

    /// The connection is gone. The cover lifts by itself once nothing wants it.
    pub(super) fn let_go(&mut self) {
        (self.server_jumps, self.landing, self.ready_for) = (None, None, None);
        self.shown_landing = None;
    }

    fn unrevealed(&self) -> Option<&Journey> {
        self.landing
            .as_ref()
            .filter(|landing| landing.step != Step::Revealed)
            .map(|landing| &landing.journey)
    }

    /// Whether at least one fully black frame has gone before this one.
    fn is_black(&self) -> bool {
        self.black_for.is_some_and(|time| !time.is_zero())
    }
}

fn move_cover(
    mut commands: Commands,
    time: Res<Time<Real>>,
    status: Res<TeleportStatus>,
    transition: ResMut<Transition>,
) {
    let transition = transition.into_inner();
    let covering =
        transition.unrevealed().or(status.journey().filter(|journey| journey.wants_cover()));
    let (direction, fade) =
        match covering.map(|journey| (journey.route().fade_out, journey.route().fade_in)) {
            Some((fade_out, fade_in)) => {
                transition.fade_in = fade_in;
                (1.0, fade_out)
            }
            None => (-1.0, transition.fade_in),
        };
    let change = if fade.is_zero() { 1.0 } else { time.delta().div_duration_f32(fade) };
    transition.cover = match transition.cover + direction * change {
        // Rounding must not cost a frame at either end.
        cover if cover > 0.9999 => 1.0,
        cover if cover < 0.0001 => 0.0,
        cover => cover,
    };

    transition.black_for = match transition.black_for {
        _ if transition.cover < 1.0 => None,
        Some(so_far) => Some(so_far + time.delta()),
        None => {
            commands.trigger(Covered);
            Some(Duration::ZERO)
        }
    };
}

fn signal_ready(
    status: Res<TeleportStatus>,
    points: Query<&WarmPoint>,
    mut transition: ResMut<Transition>,
    mut signals: MessageWriter<Signal>,
) {
    if let Some(journey) = status.journey()
        && journey.route().trigger == MoveTrigger::Ready
        && journey.phase() == Phase::Departing
        && journey.wants_cover()
        && transition.black_for.is_some()
        && is_warm(&points, journey)
        && transition.ready_for.replace(journey.attempt()) != Some(journey.attempt())
    {
        signals.write(Signal::Ready(journey.attempt()));
    }
}

/// One step a frame, so that the frames on both sides of the cut are black.
fn cut_or_reveal(
    mut commands: Commands,
    transition: ResMut<Transition>,
    status: Res<TeleportStatus>,
    points: Query<&WarmPoint>,
    traveller: Single<Entity, With<LocalTraveller>>,
    connection: Res<State<ClientState>>,
    mut signals: MessageWriter<Signal>,
) {
    let transition = transition.into_inner();
    let (is_black, black_for) = (transition.is_black(), transition.black_for.unwrap_or_default());
    let next_is_covering = status.journey().is_some_and(Journey::wants_cover);
    let Some(Landing { journey, step }) = &mut transition.landing else { return };
    match step {
        Step::Holding if is_black => {
            *step = Step::Cut;
            transition.shown_jumps = transition.server_jumps.unwrap_or_default();
            transition.shown_landing = Some(journey.arrival());
            if *connection == ClientState::Connected {
                let route = journey.route().id.clone();
                commands.trigger(Teleported {
                    entity: *traveller,
                    route,
                    landing: journey.arrival(),
                });
            }
        }
        Step::Cut | Step::Revealed if next_is_covering => transition.landing = None,
        Step::Cut => {
            let finished = is_warm(&points, journey) || journey.has_waited_enough_for_warmth();
            if finished && black_for >= journey.route().min_black {
                *step = Step::Revealed;
                signals.write(Signal::Revealed(journey.attempt()));
                commands.trigger(Revealed);
            }
        }
        Step::Revealed if transition.cover == 0.0 => transition.landing = None,
        Step::Holding | Step::Revealed => (),
    }
}

#[derive(Component)]
#[require(InputLock)]
struct TeleportLock;

fn hold_input(
    mut commands: Commands,
    status: Res<TeleportStatus>,
    mut transition: ResMut<Transition>,
    lock: Option<Single<Entity, With<TeleportLock>>>,
) {
    let departing = status.journey().is_some_and(|journey| journey.phase() == Phase::Departing);
    transition.locked = departing || transition.is_arriving();
    match lock {
        None if transition.locked => _ = commands.spawn(TeleportLock),
        Some(lock) if !transition.locked => {
            commands.entity(*lock).despawn();
            commands.trigger(Released);
        }
        _ => (),
    }
}

//! Moves the player's character at once, by the server's own rules, and eases away any difference
//! from what the server then says.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        STEP,
        character::{Body, Serial},
        protocol::orders::Order,
        world::{Ground, Intent, RUN_SPEED},
    },
    teleport::{Arrival, JumpCount, Sequence},
};

use crate::{
    game::play::frame::GameSystems,
    teleport::{TeleportStatus, Transition},
};

/// Strides that are remembered, and the most that one frame makes up.
const MEMORY: usize = 64;
/// How quickly a correction is absorbed, and how quickly the body turns, per second.
const EASING: f32 = 9.0;
const TURNING: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, predict.in_set(GameSystems::Predict));
}

#[derive(Component)]
pub struct Prediction {
    stance: Arrival,
    /// Where the latest stride began. The view is between the two.
    previous: Vec3,
    unspent: Duration,
    /// From the predicted position to the one shown.
    offset: Vec3,
    intent: Intent,
    target: Option<Serial>,
    order: Sequence,
    strides: u16,
    history: VecDeque<(Sequence, u16, Vec3)>,
    jumps: JumpCount,
}

impl Prediction {
    pub(super) fn new(body: &Body) -> Self {
        Self::standing(body.stance(), body.jumps, Sequence::default())
    }

    fn standing(stance: Arrival, jumps: JumpCount, order: Sequence) -> Self {
        Self {
            stance,
            previous: stance.position,
            unspent: Duration::ZERO,
            offset: Vec3::ZERO,
            intent: Intent::Stand,
            target: None,
            order,
            strides: 0,
            history: VecDeque::new(),
            jumps,
        }
    }

    pub fn position(&self) -> Vec3 {
        self.stance.position
    }

    pub fn intent(&self) -> &Intent {
        &self.intent
    }

    /// The latest order to walk, attack or halt.
    pub fn order(&self) -> Sequence {
        self.order
    }

    /// The monster that the player last ordered an attack on.
    pub fn target(&self) -> Option<Serial> {
        self.target
    }

    pub(super) fn obey(&mut self, sequence: Sequence, order: &Order) {
        (self.intent, self.target) = match order {
            Order::Walk(path) => (Intent::Follow(path.iter().copied().collect()), None),
            Order::Steer(direction) => (Intent::Steer(*direction), None),
            Order::Halt => (Intent::Stand, None),
            // Only the server knows where a chase leads.
            Order::Attack(serial) | Order::Fireball(serial) => (Intent::Stand, Some(*serial)),
            Order::Resume => (self.intent.clone(), self.target),
            _ => return,
        };
        (self.order, self.strides) = (sequence, 0);
    }

    /// The view eases after it, as it does after a correction.
    pub(in crate::game::play) fn blink(&mut self, landing: Arrival) {
        self.offset = self.shown() - landing.position;
        (self.stance, self.previous) = (landing, landing.position);
        self.history.clear();
        if matches!(self.intent, Intent::Follow(_)) {
            self.intent = Intent::Stand;
        }
    }

    fn stride(&mut self, ground: &Ground) {
        if self.intent != Intent::Stand {
            self.intent.stride(ground, &mut self.stance, RUN_SPEED);
            self.strides = self.strides.wrapping_add(1);
            self.history.push_back((self.order, self.strides, self.stance.position));
            self.history.drain(..self.history.len().saturating_sub(MEMORY));
        }
    }

    fn reconcile(&mut self, body: &Body, ground: &Ground) {
        let progress = body.progress;
        let is_latest = progress.order == self.order;
        let shown = self.shown();
        let predicted_then = if is_latest && (!progress.walking || self.target.is_some()) {
            self.stance.facing = body.facing;
            self.intent = match progress.walking {
                true => Intent::Steer((body.facing.rotation() * Vec3::NEG_Z).xz()),
                false => Intent::Stand,
            };
            self.previous = self.stance.position;
            self.stance.position
        } else {
            // In a slow frame, a near server gets ahead.
            let ahead = usize::from(progress.strides.wrapping_sub(self.strides));
            (0..ahead)
                .take_while(|_| is_latest && ahead < MEMORY)
                .for_each(|_| self.stride(ground));
            let same_stride =
                |entry: &&(_, _, _)| (entry.0, entry.1) == (progress.order, progress.strides);
            match self.history.iter().find(same_stride) {
                Some(&(.., position)) => position,
                None if is_latest => self.stance.position,
                None => return,
            }
        };

        if body.position.distance(predicted_then) <= Body::PRECISION {
            self.offset += shown - self.shown();
            return;
        }
        let wanted = self.stance.position + (body.position - predicted_then);
        let error =
            ground.nearest_footing(wanted, 1.0).unwrap_or(body.position) - self.stance.position;
        self.stance.position += error;
        self.previous += error;
        self.history.iter_mut().for_each(|entry| entry.2 += error);
        self.offset += shown - self.shown();
    }

    fn shown(&self) -> Vec3 {
        self.previous.lerp(self.stance.position, self.unspent.div_duration_f32(STEP)) + self.offset
    }
}

pub(super) fn predict(
    time: Res<Time<Real>>,
    ground: Res<Ground>,
    status: Res<TeleportStatus>,
    transition: Res<Transition>,
    player: Single<(&mut Prediction, &mut Transform, Ref<Body>)>,
) {
    let (prediction, mut transform, body) = player.into_inner();
    let prediction = prediction.into_inner();

    let jumps = transition.jumps();
    let from_body = (body.jumps == jumps).then_some(body.stance());
    let landing = transition.landing().or(from_body).filter(|_| prediction.jumps != jumps);
    if let Some(landing) = landing {
        *prediction = Prediction::standing(landing, jumps, prediction.order);
        *transform = landing.into();
    }
    if transition.is_locked() {
        (prediction.intent, prediction.target) = (Intent::Stand, None);
    }

    // A request that looks likely pauses the walk, which a refusal then resumes.
    let paused = status.supersedes(prediction.order);
    prediction.unspent = (prediction.unspent + time.delta()).min(STEP * MEMORY as u32);
    while prediction.unspent >= STEP {
        prediction.unspent -= STEP;
        prediction.previous = prediction.stance.position;
        if !paused {
            prediction.stride(&ground);
        }
    }
    // A position from the other side of a move is not this view's yet, or any more.
    if (body.is_changed() || landing.is_some()) && body.jumps == prediction.jumps {
        prediction.reconcile(&body, &ground);
    }

    prediction.offset.smooth_nudge(&Vec3::ZERO, EASING, time.delta_secs());
    if prediction.offset.length() < 0.002 {
        prediction.offset = Vec3::ZERO;
    }
    transform.translation = prediction.shown();
    transform.rotation.smooth_nudge(
        &prediction.stance.facing.rotation(),
        TURNING,
        time.delta_secs(),
    );
}

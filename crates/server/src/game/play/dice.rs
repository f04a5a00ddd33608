use bevy::prelude::*;

/// The only randomness in the simulation, so that a seed replays a run.
#[derive(Resource, Deref, DerefMut)]
pub struct Dice(pub fastrand::Rng);

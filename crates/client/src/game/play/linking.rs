//! Asks the server for a code that lets another device play this character, and keeps the answer.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{
    language::tr,
    linking::{LinkCode, LinkRefusal},
    protocol::{Notice, SILENCE_LIMIT, Tone, orders::Order},
};
use thiserror::Error;

use super::{frame::GameSystems, log::MessageLog, player::Noticed};
use crate::{game::session::Screen, teleport::Orders};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Linking>()
        .add_observer(ask)
        .add_observer(hear)
        .add_systems(Update, pass_time.before(GameSystems::Hear))
        .add_systems(OnExit(Screen::Playing), |mut linking: ResMut<Linking>| *linking = default());
}

/// Asks for a new code, unless one is on its way.
#[derive(Event)]
pub struct AskToLink;

#[derive(Resource, Clone, Debug, Default)]
pub enum Linking {
    #[default]
    Unasked,
    /// It has waited for so long.
    Asked(Duration),
    Given(LinkCode),
    Failed(LinkError),
}

#[derive(Clone, Copy, Debug, Error)]
pub enum LinkError {
    #[error(transparent)]
    Refused(LinkRefusal),
    #[error("{}", tr!("link-page-no-answer"))]
    NoAnswer,
    #[error("{}", tr!("link-page-expired"))]
    Expired,
}

impl Linking {
    /// `None` while the answer may still come.
    pub fn outcome(&self) -> Option<Result<&LinkCode, LinkError>> {
        match self {
            Self::Unasked => Some(Err(LinkError::NoAnswer)),
            Self::Asked(_) => None,
            Self::Given(link) => Some(Ok(link)),
            Self::Failed(why) => Some(Err(*why)),
        }
    }
}

fn ask(_: On<AskToLink>, mut orders: Orders, mut linking: ResMut<Linking>) {
    if !matches!(*linking, Linking::Asked(_)) {
        orders.send(&Order::Link);
        *linking = Linking::Asked(Duration::ZERO);
    }
}

fn hear(noticed: On<Noticed>, mut linking: ResMut<Linking>) {
    match &noticed.0 {
        Notice::Link(Ok(link)) => *linking = Linking::Given(link.clone()),
        Notice::Link(Err(why)) => *linking = Linking::Failed(LinkError::Refused(*why)),
        _ => (),
    }
}

/// An order is lost if its character leaves for another world before the answer.
fn pass_time(time: Res<Time<Real>>, mut linking: ResMut<Linking>, mut log: ResMut<MessageLog>) {
    match &mut *linking {
        Linking::Asked(waited) if *waited < SILENCE_LIMIT => *waited += time.delta(),
        Linking::Asked(_) => {
            log.add(Tone::Bad, LinkError::NoAnswer);
            *linking = Linking::Failed(LinkError::NoAnswer);
        }
        Linking::Given(link) if link.left > time.delta() => link.left -= time.delta(),
        Linking::Given(_) => *linking = Linking::Failed(LinkError::Expired),
        Linking::Unasked | Linking::Failed(_) => (),
    }
}

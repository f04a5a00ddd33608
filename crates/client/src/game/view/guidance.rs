//! The game's advice to the player, for the tracker, the maps and the townsfolk to pass on.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        advice::{Adviser, Leg},
        catalogue::Catalogue,
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{Registry, Space},
};

use super::frame::ViewSystems;
use crate::{
    game::play::party::Party,
    teleport::{LocalTraveller, Transition},
};

/// Advice is taken afresh after a walk of so many metres.
const STALE_AFTER: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Guidance>()
        .init_resource::<Teaching>()
        .add_systems(Update, consult.in_set(ViewSystems::Camera));
}

/// `None` once all is done.
#[derive(Resource, Default, PartialEq)]
pub struct Guidance(pub Option<Step>);

/// Whether a hint is on screen. One voice guides at a time, so the advice then keeps quiet.
#[derive(Resource, Default, PartialEq)]
pub struct Teaching(pub bool);

#[derive(PartialEq)]
pub struct Step {
    pub heading: String,
    pub task: String,
    pub spot: Option<Vec3>,
    pub leg: Option<Leg>,
}

fn consult(
    player: Single<(&Transform, Ref<Sheet>), With<LocalTraveller>>,
    (catalogue, registry, grounds): (Res<Catalogue>, Res<Registry>, Res<Grounds>),
    party: Res<Party>,
    mut guidance: ResMut<Guidance>,
    transition: Res<Transition>,
    mut asked_at: Local<(Space, Vec3)>,
) {
    let (here, sheet) = (player.0.translation, &player.1);
    let space = transition.space();
    if !(sheet.is_changed()
        || catalogue.is_changed()
        || party.is_changed()
        || registry.is_changed()
        || *space != asked_at.0
        || here.distance(asked_at.1) > STALE_AFTER)
    {
        return;
    }
    *asked_at = (space.clone(), here);
    let adviser = Adviser {
        sheet,
        space,
        here,
        is_in_a_party: party.0.is_some(),
        catalogue: &catalogue,
        registry: &registry,
        grounds: &grounds,
    };
    guidance.set_if_neq(Guidance(adviser.advice().map(|advice| {
        let (heading, task) = adviser.words(&advice);
        Step { heading, task, spot: advice.spot, leg: advice.leg }
    })));
}

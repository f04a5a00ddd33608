//! The route `blink`, the one whose request holds a point.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        blink::{BLINK, Blink},
        world::{Grounds, Intent},
    },
    teleport::{Refusal, Route, Space, Teleported},
};

use super::routes;
use crate::teleport::Plan;

pub(super) fn plugin(app: &mut App) {
    routes::add::<Blink>(app, |route, _| Route {
        allowed_in_combat: true,
        ignores_zones: true,
        ..route.with_cooldown(Blink::COOLDOWN).in_view()
    });
    app.add_observer(plan).add_observer(drop_path);
}

fn plan(
    mut plan: On<Plan<Blink>>,
    places: Query<(&Space, &Transform)>,
    grounds: Res<Grounds>,
) -> Result {
    let (space, at) = places.get(plan.entity)?;
    let landing = plan.request.landing(grounds.of(space), at.translation);
    plan.refusals.extend(landing.is_none().then_some(Refusal::NoRoom));
    plan.target = Some(landing.unwrap_or(at.into()).in_space(space.clone()).into());
    Ok(())
}

/// A path was found from where the character no longer is. A held key and a chase go on.
fn drop_path(moved: On<Teleported>, mut intents: Query<&mut Intent>) -> Result {
    let mut intent = intents.get_mut(moved.entity)?;
    if moved.route == BLINK && matches!(*intent, Intent::Follow(_)) {
        *intent = Intent::Stand;
    }
    Ok(())
}

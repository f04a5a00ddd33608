//! Asks for a blink, and shows it before the server has answered.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        blink::{BLINK, Blink},
        character::Body,
        protocol::orders::Order,
        world::Ground,
    },
    teleport::Routes,
};

use super::player::{CharacterReport, GiveOrder, Prediction};
use crate::teleport::{InputLocks, TeleportClientCommands, TeleportStatus};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(blink);
}

/// Trigger this to blink towards a point.
#[derive(Event, Clone, Copy, Debug)]
pub struct BlinkTowards(pub Vec2);

/// If the server refuses after all, its next snapshot puts the character back.
fn blink(
    towards: On<BlinkTowards>,
    mut commands: Commands,
    player: Single<(&mut Prediction, &Body)>,
    (status, routes, locks): (Res<TeleportStatus>, Res<Routes>, InputLocks),
    (ground, report): (Res<Ground>, Res<CharacterReport>),
) {
    let (request, (mut prediction, body)) = (Blink(towards.0), player.into_inner());
    commands.request_teleport(request);
    let is_likely =
        !(locks.any() || status.is_under_way() || status.awaits_answer() || body.health.is_dead())
            && status.cooldown(&routes, &BLINK).is_none()
            && report.afflictions.teleblock.is_zero();
    if let Some(landing) = request.landing(&ground, prediction.position()).filter(|_| is_likely) {
        prediction.blink(landing);
        commands.trigger(GiveOrder(Order::Resume));
    }
}

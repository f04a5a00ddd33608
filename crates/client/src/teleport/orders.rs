//! Sends the player's requests and orders, which the server hears in the order sent.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::teleport::{
    OrderKind, PlayerOrder, Sequence, TeleportRequest, protocol::TeleportClientMessage,
};

use super::{status::TeleportStatus, transition::Transition};

/// Sends orders from a system that needs their numbers, such as one that predicts movement.
#[derive(SystemParam)]
pub struct Orders<'w> {
    status: ResMut<'w, TeleportStatus>,
    transition: Res<'w, Transition>,
    messages: MessageWriter<'w, TeleportClientMessage>,
}

impl Orders<'_> {
    /// Sends an order, and returns its number. While a teleport holds the player's input, only an
    /// [`OrderKind::Free`] one is sent.
    pub fn send(&mut self, order: &impl PlayerOrder) -> Option<Sequence> {
        if self.transition.is_locked() && order.kind() != OrderKind::Free {
            return None;
        }
        let stamp = self.status.stamp(&self.transition);
        self.messages.write(TeleportClientMessage::order(stamp, order));
        Some(stamp.sequence)
    }
}

/// What the player asks of the server.
pub trait TeleportClientCommands {
    /// Asks for a teleport, as triggering its [`TeleportRequest`] does.
    fn request_teleport(&mut self, request: impl Into<TeleportRequest>);

    /// Queues [`Orders::send`].
    fn send_order<O: PlayerOrder>(&mut self, order: O);
}

impl TeleportClientCommands for Commands<'_, '_> {
    fn request_teleport(&mut self, request: impl Into<TeleportRequest>) {
        self.trigger(request.into());
    }

    fn send_order<O: PlayerOrder>(&mut self, order: O) {
        fn send<O: PlayerOrder>(In(order): In<O>, mut orders: Orders) {
            orders.send(&order);
        }
        self.run_system_cached_with(send::<O>, order);
    }
}

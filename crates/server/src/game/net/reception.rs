//! How a caller at either port is handed from the network's threads to the simulation.

use std::sync::{Arc, Weak};

use bevy::prelude::*;
use farstep_shared::game::net::{Connection, ConnectionTask, Terms};
use tokio::sync::mpsc;

use super::{
    handshake_limiter::{HandshakeLimiter, Place},
    peer::Peer,
};

pub(super) type Caller = (Connection, Peer, Waiting);

/// A caller's pending place. The transport owns the place, since that may outlive the entity.
#[derive(Component)]
pub(super) struct Waiting(pub Weak<Place>);

#[derive(Clone)]
pub(super) struct Reception {
    pub limiter: Arc<HandshakeLimiter>,
    pub terms: Terms,
    pub callers: mpsc::UnboundedSender<Caller>,
}

impl Reception {
    pub fn admit(&self, peer: Peer) -> Option<Arc<Place>> {
        self.limiter.admit(peer.address()).map(Arc::new)
    }

    /// Gives the simulation its end of a new connection.
    pub fn announce(&self, peer: Peer, place: &Arc<Place>) -> ConnectionTask {
        let (task, connection) = ConnectionTask::new(self.terms.clone());
        _ = self.callers.send((connection, peer, Waiting(Arc::downgrade(place))));
        task
    }
}

//! Bounds the connections that have not logged in, on the network's threads.
//!
//! The simulation chooses which of them stay, and tells the rest why not. But more can come between
//! two steps, and one that is sent away takes a moment to close. So the limiter lets in twice as many as
//! may stay, and refuses any more before they have cost a handshake.

use std::{
    collections::BTreeMap,
    net::IpAddr,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use farstep_shared::game::net::{congestion::CubicWithFloor, quic};
use quinn::{
    ServerConfig, Side,
    congestion::{Controller, ControllerFactory},
};

use super::limits::Limits;

/// However low the limits, this many get far enough to be told about them.
const FEWEST_PLACES: u32 = 32;

pub(super) struct HandshakeLimiter {
    per_address: u32,
    places: u32,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    total: u32,
    by_address: BTreeMap<Option<IpAddr>, u32>,
}

impl HandshakeLimiter {
    pub fn new(limits: &Limits) -> Arc<Self> {
        let places = |limit: u32| limit.saturating_mul(2).max(FEWEST_PLACES);
        let (per_address, places) = (places(limits.pending_per_address), places(limits.pending));
        Arc::new(Self { per_address, places, taken: Mutex::default() })
    }

    pub fn admit(self: &Arc<Self>, address: Option<IpAddr>) -> Option<Place> {
        let mut taken = self.taken();
        let has_room = match taken.by_address.get(&address) {
            // The last quarter is kept for addresses that hold none.
            Some(&held) => held < self.per_address && taken.total < self.places / 4 * 3,
            None => taken.total < self.places,
        };
        has_room.then(|| {
            taken.total += 1;
            *taken.by_address.entry(address).or_default() += 1;
            Place { limiter: self.clone(), address, is_held: true.into() }
        })
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Held from a connection's first packet until it has logged in, or QUIC has forgotten it.
pub(super) struct Place {
    limiter: Arc<HandshakeLimiter>,
    address: Option<IpAddr>,
    is_held: AtomicBool,
}

impl Place {
    /// The settings for its connection, which keep it held.
    pub fn hold_in(self: Arc<Self>, mut config: ServerConfig) -> ServerConfig {
        let mut transport = quic::config(Side::Server);
        transport.congestion_controller_factory(self);
        config.transport_config(transport.into());
        config
    }

    pub fn give_up(&self) {
        if self.is_held.swap(false, Relaxed) {
            let mut taken = self.limiter.taken();
            taken.total -= 1;
            if let Some(held @ 2..) = taken.by_address.remove(&self.address) {
                taken.by_address.insert(self.address, held - 1);
            }
        }
    }
}

/// QUIC keeps a closed connection for a time that the caller can stretch, and does not say when it lets
/// go. But it keeps the connection's settings for just as long, so the place travels in those, as the
/// maker of the usual congestion controller.
impl ControllerFactory for Place {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Arc::new(CubicWithFloor).build(now, mtu)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.give_up();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn knock(limiter: &Arc<HandshakeLimiter>, address: u32, times: usize) -> Vec<Place> {
        let address = Some(std::net::Ipv4Addr::from_bits(address).into());
        (0..times).filter_map(|_| limiter.admit(address)).collect()
    }

    #[test]
    fn one_address_cannot_take_every_place() {
        let limiter = HandshakeLimiter::new(&Limits::default());
        let greedy = knock(&limiter, 1, 10_000);
        assert_eq!((greedy.len(), knock(&limiter, 2, 5).len()), (64, 5));

        greedy[0].give_up();
        assert_eq!(knock(&limiter, 1, 10).len(), 1);
        drop(greedy);
        let taken = limiter.taken();
        assert_eq!((taken.total, taken.by_address.len()), (0, 0));
    }

    #[test]
    fn a_crowd_leaves_room_for_a_new_address_and_is_bounded() {
        let limiter = HandshakeLimiter::new(&Limits::default());
        let crowd: Vec<_> = (0..100).flat_map(|address| knock(&limiter, address, 64)).collect();
        assert_eq!(knock(&limiter, 100, 5).len(), 1);

        let more: Vec<_> = (100..10_000).flat_map(|address| knock(&limiter, address, 1)).collect();
        assert_eq!(crowd.len() + more.len(), 512);
    }
}

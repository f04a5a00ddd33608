//! Bounds the connections at the page's port.
//!
//! A newcomer is never refused. It takes the place of the oldest connection of whichever address has most, so idlers
//! and slow readers crowd out only themselves.

use std::{
    collections::{BTreeMap, VecDeque},
    net::IpAddr,
};

use tokio::task::AbortHandle;

use crate::game::net::limits::Limits;

/// The connections that a browser opens to one server.
const PER_BROWSER: usize = 6;

pub(super) struct Visits {
    per_address: usize,
    most: usize,
    /// The oldest first.
    open: VecDeque<(Option<IpAddr>, AbortHandle)>,
}

impl Visits {
    pub fn new(limits: &Limits) -> Self {
        let [per_address, most] =
            [limits.pending_per_address, limits.pending].map(|it| it as usize * PER_BROWSER);
        Self { per_address, most, open: VecDeque::new() }
    }

    /// With no address, as for a proxy that speaks for many, only the total is limited.
    pub fn add(&mut self, address: Option<IpAddr>, task: AbortHandle) {
        self.open.retain(|(_, task)| !task.is_finished());
        self.open.push_back((address, task));
        let held = self.open.iter().filter(|it| it.0 == address).count();
        let greediest = if address.is_some() && held > self.per_address {
            Some(address)
        } else {
            (self.open.len() > self.most).then(|| self.greediest())
        };
        let oldest = self.open.iter().position(|it| Some(it.0) == greediest);
        if let Some((_, task)) = oldest.and_then(|index| self.open.remove(index)) {
            task.abort();
        }
    }

    /// Of those that have as many, the one that came first.
    fn greediest(&self) -> Option<IpAddr> {
        let mut held = BTreeMap::<_, usize>::new();
        self.open.iter().for_each(|it| *held.entry(it.0).or_default() += 1);
        self.open.iter().rev().map(|it| it.0).max_by_key(|address| held[address]).flatten()
    }
}

#[cfg(test)]
mod tests {
    use farstep_shared::game::net::quic;

    use super::*;

    #[test]
    fn a_newcomer_has_room_however_many_others_hold_on() {
        let mut visits = Visits::new(&Limits::default());
        let address = |number: u32| Some(std::net::Ipv4Addr::from_bits(number).into());
        let mut come = |number, times| {
            for _ in 0..times {
                visits.add(
                    address(number),
                    quic::runtime().spawn(std::future::pending::<()>()).abort_handle(),
                );
            }
        };
        (0..10).for_each(|greedy| come(greedy, 200));
        come(99, PER_BROWSER);
        (0..10).for_each(|greedy| come(greedy, 200));
        let held = |number| visits.open.iter().filter(|it| it.0 == address(number)).count();
        assert_eq!((held(99), visits.open.len()), (PER_BROWSER, 1536));
        assert!((0..10).all(|greedy| held(greedy) <= 192));
    }
}

//! How much may be on its way at once.
//!
//! Cubic shrinks its window at each loss, and grows it only while it is full. Play never fills it, so on
//! a network that loses a packet now and then it would sink to two packets and stay there, and a report
//! would wait a round trip behind a snapshot. So the window has a floor: the one that it starts with.

use std::{any::Any, sync::Arc, time::Instant};

use quinn::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::RttEstimator;

pub struct CubicWithFloor;

impl ControllerFactory for CubicWithFloor {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

struct Floored(Box<dyn Controller>);

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(self.initial_window())
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn on_ack(
        &mut self,
        now: Instant,
        sent: Instant,
        bytes: u64,
        is_idle: bool,
        rtt: &RttEstimator,
    ) {
        self.0.on_ack(now, sent, bytes, is_idle, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_lasting: bool, lost: u64) {
        self.0.on_congestion_event(now, sent, is_lasting, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::STEP;

    #[test]
    fn losses_leave_room_for_play() {
        let began = Instant::now();
        let mut controller = Arc::new(CubicWithFloor).build(began, 1200);
        for time in (1..20).map(|step| began + STEP * step) {
            controller.on_congestion_event(time, time, false, 1200);
        }
        assert_eq!(controller.window(), 12_000);
    }
}

//! Places in other worlds that are yet to be reserved, or given back.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use farstep_shared::{
    game::name::NameKey,
    teleport::{Obstacle, WorldId},
};

use super::event::{CustodyEvent, Outcomes};
use crate::game::realm::database::{Entry, Request, Reservation, RunId, Serial};

#[derive(Default)]
pub struct Reservations {
    wanted: VecDeque<Reservation>,
    unwanted: BTreeMap<NameKey, Serial>,
    latest: Serial,
    latest_at: Duration,
}

impl Reservations {
    pub fn reserve(
        &mut self,
        now: Duration,
        own: &Entry,
        name: NameKey,
        world: WorldId,
        lifetime: Duration,
    ) {
        self.latest_at = now;
        let (run, build, number) = (own.run, own.build, self.latest.advance());
        self.wanted.push_back(Reservation { run, number, name, world, build, lifetime });
    }

    pub fn is_asking_since(&self, time: Duration) -> bool {
        self.latest_at >= time && !self.wanted.is_empty()
    }

    pub fn unreserve(&mut self, name: NameKey) {
        self.wanted.retain(|reservation| reservation.name != name);
        self.unwanted.insert(name, self.latest);
    }

    pub fn give_up(&mut self, out: &mut Outcomes) {
        out.events.extend(
            self.wanted
                .drain(..)
                .map(|it| CustodyEvent::Reservation(it.name, Err(Obstacle::NoDatabase))),
        );
    }

    /// Places are given back first, so that one that has just come free is there to be had. If that is
    /// lost, they expire.
    pub fn request(&mut self, run: RunId) -> Option<Request> {
        if self.unwanted.is_empty() {
            return self.wanted.front().cloned().map(Request::Reserve);
        }
        Some(Request::Unreserve {
            run,
            reservations: std::mem::take(&mut self.unwanted).into_iter().collect(),
        })
    }

    pub fn finish(
        &mut self,
        reservation: Reservation,
        answer: Result<(), Obstacle>,
        out: &mut Outcomes,
    ) {
        if self.wanted.pop_front_if(|first| *first == reservation).is_some() {
            out.events.push(CustodyEvent::Reservation(reservation.name, answer));
        }
    }
}

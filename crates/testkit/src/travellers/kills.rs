//! Travellers amid `kill -9`s.

use std::{thread, time::Duration};

use farstep_shared::game::STEP;

use super::{Deeds, QUICK, Travellers, partners};
use crate::realm_site::RealmSite;

pub struct Aftermath {
    pub crossings: u32,
    pub deeds: Deeds,
    pub faults: Vec<String>,
}

/// Kills and restarts two worlds and their database, by chance, while travellers cross between them. Half of them go in
/// pairs, who also lead each other, hand things over and enter their copies.
pub fn amid_kills(kills: u32, count: usize, seed: u64) -> Aftermath {
    let mut site = RealmSite::new(&[], "");
    partners::add_their_spell(&site);
    site.start_all(&["east", "west"], &format!("{QUICK} --set lead.cast=1s"));
    site.await_worlds();
    let mut travellers = Travellers::new(&mut site, "east", count, ["tidewatch", "elderwood"]);
    travellers.pair_up(site.at("east"), count / 4);
    travellers.eagerness = 0.3;
    travellers.until("deeds of each kind", |it| it.deeds().has_each());
    travellers.forget_deeds();
    let mut rng = fastrand::Rng::with_seed(seed);
    for kill in 0..kills {
        // Each kill falls amid crossings.
        let goal = travellers.crossings + rng.u32(1..=count as u32 / 2);
        travellers.until("crossings", |it| it.crossings >= goal);
        thread::sleep(STEP.mul_f32(rng.f32()));
        match ["east", "west", "the database"]
            [if kill < 3 { kill as usize } else { rng.usize(..3) }]
        {
            "the database" => {
                site.cluster.kill();
                travellers.play(Duration::from_millis(rng.u64(..2000) >> rng.u8(..4)));
                site.cluster.start_again();
            }
            world => {
                site.start_again(world);
                travellers.flee(world);
            }
        }
    }
    let faults = travellers.audit(&mut site, true);
    Aftermath { faults, crossings: travellers.crossings, deeds: travellers.deeds() }
}

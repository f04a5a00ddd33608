//! A rig for every look.

use bevy::{platform::collections::HashMap, prelude::*};
use farstep_shared::game::catalogue::MonsterModel;

use super::{
    beasts,
    garb::{self, Garb},
    look::Look,
    people,
    rig::{Rig, Rigger},
};

#[derive(Resource)]
pub(super) struct Rigs(HashMap<Look, Rig>);

impl Rigs {
    pub fn get(&self, look: Look) -> &Rig {
        &self.0[&look]
    }
}

impl FromWorld for Rigs {
    fn from_world(world: &mut World) -> Self {
        use MonsterModel::*;
        let villagers = Garb::ALL
            .into_iter()
            .flat_map(|garb| (0..garb::DYES).map(move |dye| Look::Villager(garb, dye)));
        let people = (0..people::ROBES.len()).map(Look::Mage).chain(villagers);
        let looks = people.chain([Wisp, Boar, Wolf, Crab, Imp, Wraith, Pup].map(Look::Monster));
        let build = |look| {
            let mut rigger = Rigger::new();
            match look {
                Look::Mage(robe) => people::mage(&mut rigger, people::ROBES[robe]),
                Look::Villager(garb, dye) => garb.villager(&mut rigger, dye),
                Look::Monster(Wisp) => beasts::wisp(&mut rigger),
                Look::Monster(Boar) => beasts::boar(&mut rigger),
                Look::Monster(Wolf) => beasts::wolf(&mut rigger),
                Look::Monster(Pup) => beasts::pup(&mut rigger),
                Look::Monster(Crab) => beasts::crab(&mut rigger),
                Look::Monster(Imp) => beasts::imp(&mut rigger),
                Look::Monster(Wraith) => beasts::wraith(&mut rigger),
            }
            (look, rigger.finish(world))
        };
        Self(looks.map(build).collect())
    }
}

//! A rig for every look.

use bevy::{platform::collections::HashMap, prelude::*};
use farstep_shared::game::catalogue::MonsterModel;

use super::{
    beasts,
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
        let people =
            (0..people::ROBES.len()).flat_map(|robe| [Look::Mage(robe), Look::Villager(robe)]);
        let looks = people.chain([Wisp, Boar, Wolf, Crab, Imp, Wraith, Pup].map(Look::Monster));
        let build = |look| {
            let mut rigger = Rigger::new();
            match look {
                Look::Mage(robe) => people::person(&mut rigger, people::ROBES[robe], true),
                Look::Villager(robe) => people::person(&mut rigger, people::ROBES[robe], false),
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

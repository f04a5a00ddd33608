//! A rig for every look.

use bevy::{platform::collections::HashMap, prelude::*};
use farstep_shared::game::catalogue::MonsterModel;

use super::{
    beasts,
    garb::{self, Garb},
    look::Look,
    mage,
    rig::{Rig, RigAssets, Rigger},
};

#[derive(Resource, Default)]
pub(super) struct Rigs(HashMap<Look, Rig>);

impl Rigs {
    pub fn get(&mut self, look: Look, stores: &mut RigAssets) -> &Rig {
        self.0.entry(look).or_insert_with(|| sculpt(look).finish(stores))
    }
}

/// Players' looks are too many to make ahead, so each is made when it is first seen.
pub(super) fn make_ahead(mut rigs: ResMut<Rigs>, mut stores: RigAssets) {
    use MonsterModel::*;
    let villagers = Garb::ALL
        .into_iter()
        .flat_map(|garb| (0..garb::DYES).map(move |dye| Look::Villager(garb, dye)));
    for look in villagers
        .chain([Wisp, Boar, Wolf, Crab, Imp, Wraith, Pup, Golem, Regent].map(Look::Monster))
    {
        rigs.get(look, &mut stores);
    }
}

fn sculpt(look: Look) -> Rigger {
    use MonsterModel::*;
    let mut rigger = Rigger::new();
    match look {
        Look::Mage(appearance) => mage::mage(&mut rigger, appearance),
        Look::Villager(garb, dye) => garb.villager(&mut rigger, dye),
        Look::Monster(Wisp) => beasts::wisp(&mut rigger),
        Look::Monster(Boar) => beasts::boar(&mut rigger),
        Look::Monster(Wolf) => beasts::wolf(&mut rigger),
        Look::Monster(Pup) => beasts::pup(&mut rigger),
        Look::Monster(Crab) => beasts::crab(&mut rigger),
        Look::Monster(Imp) => beasts::imp(&mut rigger),
        Look::Monster(Wraith) => beasts::wraith(&mut rigger),
        Look::Monster(Golem) => beasts::golem(&mut rigger),
        Look::Monster(Regent) => beasts::regent(&mut rigger),
    }
    rigger
}

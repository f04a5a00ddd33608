use bevy::math::{Vec3, Vec3Swizzles};

use super::{
    fields::Value, folders::Folder, places::Site, possessions::MOST_IN_A_STACK, reader::Reader,
};
use crate::{
    game::catalogue::{Camp, Catalogue, Drop, Monster, Villager},
    teleport::Location,
};

pub(super) fn read(reader: &Reader, site: &Site, catalogue: &mut Catalogue) {
    catalogue.townsfolk = reader.each(Folder::TOWNSFOLK, |_, group| {
        let villager = |person| {
            let stands = site.stand(&person, "people");
            let to = person.optional("to").and_then(Value::table);
            let strolls_to = to.map(|to| site.stand_beside(&stands, &to, "to").position);
            Villager { stands, says: person.prose("says"), strolls_to }
        };
        group.tables("people").map(villager).collect()
    });
    catalogue.monsters = reader.each(Folder::MONSTERS, |_, monster| {
        let drops = monster.tables("drops").map(|drop| Drop {
            item: drop.required("item").map_or("".into(), |id| reader.reference(Folder::ITEMS, id)),
            count: drop.count_or("count", 1..=MOST_IN_A_STACK, 1),
            chance: drop.number_or("chance", 0.0..=1.0, 1.0),
        });
        let once = monster.optional("once").is_some_and(Value::flag);
        let camps = monster.tables("camps").map(|camp| {
            let Location { position: centre, space, .. } = site.stand(&camp, "camps");
            if site.trusted && centre != Vec3::ZERO && catalogue.is_safe(&space, centre.xz()) {
                camp.fault("the camp is within a place's `safe` radius", || None);
            }
            if once && centre != Vec3::ZERO && !catalogue.is_private(&space) {
                let help = "put it in a space with `copies = \"party\"`";
                camp.fault(
                    "a monster that falls `once` needs a private copy to stay fallen in",
                    || Some(help.into()),
                );
            }
            Camp { space, centre, count: camp.count_or("count", 1..=20, 1) }
        });
        Monster {
            name: monster.name("name"),
            model: monster.required("model").and_then(Value::choice).unwrap_or_default(),
            health: monster.required("health").map_or(1, |health| health.count(1..=10_000)) as u16,
            damage: monster.count_or("damage", 1..=10_000, 1) as u16,
            aggressive: monster.optional("aggressive").is_some_and(Value::flag),
            teleblock: monster.optional("teleblock").map(Value::duration).unwrap_or_default(),
            once,
            drops: drops.collect(),
            camps: camps.collect(),
        }
    });
}

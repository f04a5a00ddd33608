use bevy::math::{Vec3, Vec3Swizzles};

use super::{
    fields::Value, folders::Folder, places::Site, possessions::MOST_IN_A_STACK, reader::Reader,
};
use crate::game::catalogue::{Camp, Catalogue, Drop, Monster, Villager};

pub(super) fn read(reader: &Reader, site: &Site, catalogue: &mut Catalogue) {
    catalogue.townsfolk = reader.each(Folder::TOWNSFOLK, |_, group| {
        let villager = |person| Villager {
            stands: site.stand(&person, "people"),
            says: person.prose("says"),
            strolls_to: person
                .optional("to")
                .and_then(Value::table)
                .map(|to| site.stand(&to, "to").position),
        };
        group.tables("people").map(villager).collect()
    });
    catalogue.monsters = reader.each(Folder::MONSTERS, |_, monster| {
        let drops = monster.tables("drops").map(|drop| Drop {
            item: drop.required("item").map_or("".into(), |id| reader.reference(Folder::ITEMS, id)),
            count: drop.count_or("count", 1..=MOST_IN_A_STACK, 1),
            chance: drop.number_or("chance", 0.0..=1.0, 1.0),
        });
        let camps = monster.tables("camps").map(|camp| {
            let centre = site.stand(&camp, "camps").position;
            if site.trusted && centre != Vec3::ZERO && catalogue.is_safe(centre.xz()) {
                camp.fault("the camp is within a place's `safe` radius", || None);
            }
            Camp { centre, count: camp.count_or("count", 1..=20, 1) }
        });
        Monster {
            name: monster.name("name"),
            model: monster.required("model").and_then(Value::choice).unwrap_or_default(),
            health: monster.required("health").map_or(1, |health| health.count(1..=10_000)) as u16,
            damage: monster.count_or("damage", 1..=10_000, 1) as u16,
            aggressive: monster.optional("aggressive").is_some_and(Value::flag),
            teleblock: monster.optional("teleblock").map(Value::duration).unwrap_or_default(),
            drops: drops.collect(),
            camps: camps.collect(),
        }
    });
}

use std::time::Duration;

use bevy::math::{Vec3, Vec3Swizzles};

use super::{
    fields::{Table, Value},
    folders::Folder,
    points::Site,
    possessions::MOST_IN_A_STACK,
    reader::Reader,
};
use crate::{
    game::{
        blows::WarnedBlow,
        catalogue::{Camp, Catalogue, Drop, Monster, Villager},
        skills::Level,
    },
    teleport::Location,
};

const MOST_BLOWS: usize = 16;
const USUAL_WARNING: Duration = Duration::from_millis(1200);
const USUAL_PAUSE: Duration = Duration::from_millis(3500);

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
        let health = monster.required("health").map_or(1, |health| health.count(1..=10_000));
        let damage = monster.count_or("damage", 0..=10_000, 1);
        let blows: Vec<_> = monster.tables("blows").map(|it| read_blow(reader, &it)).collect();
        if blows.len() > MOST_BLOWS {
            monster.fault(format!("a monster has at most {MOST_BLOWS} `blows`"), || None);
        }
        let worth = (health * (damage + 1) / 2).max(1);
        Monster {
            name: monster.name("name"),
            model: monster.required("model").and_then(Value::choice).unwrap_or_default(),
            health: health as u16,
            level: Level(monster.count_or("level", 1..=999, worth)),
            size: monster.number_or("size", 0.5..=3.0, 1.0),
            damage: damage as u16,
            blows,
            pause: monster.optional("pause").map_or(USUAL_PAUSE, Value::duration),
            aggressive: monster.optional("aggressive").is_some_and(Value::flag),
            teleblock: monster.optional("teleblock").map(Value::duration).unwrap_or_default(),
            once,
            drops: drops.collect(),
            camps: camps.collect(),
        }
    });
}

fn read_blow(reader: &Reader, blow: &Table) -> WarnedBlow {
    WarnedBlow {
        aim: blow.optional("aim").and_then(Value::choice).unwrap_or_default(),
        radius: blow.number_or("radius", 0.5..=15.0, 2.5),
        warning: blow.optional("warning").map_or(USUAL_WARNING, Value::duration),
        damage: blow.count_or("damage", 0..=10_000, 0) as u16,
        teleblock: blow.optional("teleblock").map(Value::duration).unwrap_or_default(),
        banish: blow.optional("banish").map(|id| reader.reference(Folder::DESTINATIONS, id)),
        blinks: blow.optional("blink").is_some_and(Value::flag),
    }
}

//! Spawns each camp's monsters, and replaces those that fall. Off the island they exist only while their space has a
//! level.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{self, Camp, Catalogue, MonsterId},
        character::{Afflictions, Body, Health, Identity, Progress, Serial, Swing},
        sheet::Sheet,
        world::{Grounds, Intent, walk_line},
    },
    teleport::{Arrival, Facing, Level, Space},
};

use super::behaviour::{Monster, STROLLING, somewhere_near};
use crate::game::play::{
    blows::Rhythm,
    combat::{Died, Fighter, NaturalWeapon},
    copies::rewards,
    dice::Dice,
    loot::{self, Expires},
    parties::{Parties, Party, PartyChanged, Post},
    sharing::Sharers,
};

/// At size 1, in metres. It keeps a monster out from behind the character that it fights.
const REACH: f32 = 2.6;
/// One that falls once keeps this near its post, in metres.
const GUARDING: f32 = 3.0;
const CORPSE_TIME: Duration = Duration::from_millis(2400);
const RETURN_TIME: Duration = Duration::from_secs(12);

#[derive(Resource, Default)]
pub(super) struct Camps {
    kinds: BTreeMap<MonsterId, catalogue::Monster>,
    vacancies: Vec<Vacancy>,
    serial: u32,
}

struct Vacancy {
    kind: MonsterId,
    space: Space,
    camp: Vec3,
    number: usize,
    filled_at: Duration,
}

fn vacancies_in<'a>(
    space: &'a Space,
    (kind, monster): (&'a MonsterId, &'a catalogue::Monster),
) -> impl Iterator<Item = Vacancy> + 'a {
    let camps = monster.camps.iter().filter(|camp| camp.space.covers(space));
    let posts = camps.flat_map(|camp| (0..camp.count).map(|_| camp.centre)).enumerate();
    posts.map(|(number, camp)| Vacancy {
        kind: kind.clone(),
        space: space.clone(),
        camp,
        number,
        filled_at: Duration::ZERO,
    })
}

/// At once, so that the first snapshot of a destination has its monsters.
pub(super) fn populate(
    add: On<Add, Level>,
    mut commands: Commands,
    levels: Query<&Level>,
    camps: ResMut<Camps>,
) -> Result {
    let (space, camps) = (&levels.get(add.entity)?.space, camps.into_inner());
    if !space.is_main() {
        camps.vacancies.extend(camps.kinds.iter().flat_map(|kind| vacancies_in(space, kind)));
        commands.run_system_cached(refill_camps);
    }
    Ok(())
}

pub(super) fn depopulate(
    remove: On<Remove, Level>,
    mut commands: Commands,
    levels: Query<&Level>,
    monsters: Query<(Entity, &Space), With<Monster>>,
    mut camps: ResMut<Camps>,
) -> Result {
    let space = &levels.get(remove.entity)?.space;
    if !space.is_main() {
        camps.vacancies.retain(|vacancy| vacancy.space != *space);
        for (monster, _) in monsters.iter().filter(|(_, own)| *own == space) {
            commands.entity(monster).despawn();
        }
    }
    Ok(())
}

/// Starts afresh for each kind that is new or has been edited.
pub(super) fn pitch_camps(
    mut commands: Commands,
    catalogue: Res<Catalogue>,
    mut camps: ResMut<Camps>,
    monsters: Query<(Entity, &Identity)>,
    levels: Query<&Level>,
) {
    let before = std::mem::replace(&mut camps.kinds, catalogue.monsters.clone());
    // Comparing a kind takes as long as it has camps, so it is done once and not for each monster.
    let kept: BTreeSet<_> =
        before.keys().filter(|&kind| before.get(kind) == catalogue.monsters.get(kind)).collect();
    let changed = |kind: &MonsterId| !kept.contains(kind);
    for (entity, identity) in monsters {
        if matches!(identity, Identity::Monster(kind, _) if changed(kind)) {
            commands.entity(entity).despawn();
        }
    }
    camps.vacancies.retain(|vacancy| !changed(&vacancy.kind));
    let others = levels.iter().map(|level| &level.space).filter(|space| !space.is_main());
    for space in [&Space::MAIN].into_iter().chain(others) {
        let kinds = catalogue.monsters.iter().filter(|(kind, _)| changed(kind));
        camps.vacancies.extend(kinds.flat_map(|kind| vacancies_in(space, kind)));
    }
}

pub(super) fn refill_camps(
    mut commands: Commands,
    time: Res<Time<Fixed>>,
    catalogue: Res<Catalogue>,
    (grounds, parties): (Res<Grounds>, Res<Parties>),
    mut camps: ResMut<Camps>,
    mut dice: ResMut<Dice>,
) {
    let Camps { kinds, vacancies, serial } = &mut *camps;
    for Vacancy { kind, space, camp, number, .. } in
        vacancies.extract_if(.., |vacancy| vacancy.filled_at <= time.elapsed())
    {
        let Some(sort @ &catalogue::Monster { health, damage, teleblock, .. }) = kinds.get(&kind)
        else {
            continue;
        };
        if has_fallen(&parties, &space, &Post { kind: kind.clone(), number }) {
            continue;
        }
        let (respects, ground) = (sort.respects(), grounds.of(&space));
        let roaming = if sort.once { GUARDING } else { Camp::ROAMING_RADIUS };
        let is_in_its_room = |spot: &Vec3| {
            if ground.is_by_a_model(spot.xz()) {
                // And not on its roof.
                walk_line(ground, camp, spot.xz()).is_some_and(|end| (end.y - spot.y).abs() < 0.1)
            } else {
                ground.land.floor_plan().is_none() || walk_line(ground, camp, spot.xz()).is_some()
            }
        };
        let spot = ground
            .top(somewhere_near(camp, roaming, &mut dice))
            .and_then(|feet| ground.footing(feet).ok());
        let position = spot
            .filter(|spot| !catalogue.is_safe(&space, spot.xz()))
            .filter(is_in_its_room)
            .unwrap_or(camp);
        *serial += 1;
        let reach = REACH + sort.size - 1.0;
        let mut monster = commands.spawn((
            (Identity::Monster(kind, Serial(*serial)), Body::default(), space),
            (
                Monster { respects, camp, roaming, number },
                NaturalWeapon { damage, reach, teleblock },
            ),
            Transform::from(Arrival { position, facing: Facing(dice.f32() * 360.0) }),
            (Intent::Stand, STROLLING, Progress::default()),
            (Health::new(health), Swing::default(), Fighter::default(), Afflictions::default()),
        ));
        monster.insert_if(Rhythm::default(), || !sort.blows.is_empty());
    }
}

fn has_fallen(parties: &Parties, space: &Space, post: &Post) -> bool {
    space.copy.and_then(|id| parties.copy(id)).is_some_and(|(_, copy)| copy.has_fallen(post))
}

/// A level may have been made before its falls were known here: in another world's copy, or while saving failed.
pub(super) fn clear_fallen(
    changed: On<PartyChanged>,
    mut commands: Commands,
    monsters: Query<(Entity, &Identity, &Monster, &Space, &Health)>,
    parties: Res<Parties>,
) {
    let count = |party: &Party| party.copies.iter().map(|copy| copy.fallen.len()).sum::<usize>();
    if count(&changed.after) <= count(&changed.before) {
        return;
    }
    for (entity, identity, monster, space, health) in monsters {
        if let Identity::Monster(kind, _) = identity
            && changed.after.copies.iter().any(|copy| Some(copy.id) == space.copy)
            && !health.is_dead()
            && has_fallen(&parties, space, &Post { kind: kind.clone(), number: monster.number })
        {
            commands.entity(entity).try_despawn();
        }
    }
}

pub(super) fn fall(
    died: On<Died>,
    mut commands: Commands,
    time: Res<Time>,
    monsters: Query<(&Identity, &Monster, &Space, &Transform)>,
    (sharers, parties): (Sharers, Res<Parties>),
    mut camps: ResMut<Camps>,
    mut dice: ResMut<Dice>,
) {
    let Ok((Identity::Monster(kind, _), monster, space, transform)) = monsters.get(died.0) else {
        return;
    };
    commands.entity(died.0).insert(Expires(time.elapsed() + CORPSE_TIME));
    let sort = camps.kinds.get(kind);
    let once = sort.is_some_and(|sort| sort.once);
    if let Some((party, copy)) = space.copy.filter(|_| once).and_then(|id| parties.copy(id)) {
        // It falls once, so a member who has just been slain or banished must not miss it.
        let members = parties.get(party).map(|it| sharers.within(space, it)).unwrap_or_default();
        // One who has left the party cannot spend its monsters alone.
        if !members.is_empty() {
            let (copy, post) = (copy.id, Post { kind: kind.clone(), number: monster.number });
            return commands
                .queue(move |world: &mut World| rewards::record_fall(world, copy, post, members));
        }
    }
    for member in sharers.of(died.0) {
        commands.run_system_cached_with(count_fall, (member, kind.clone()));
    }
    let mut roll =
        || sort.filter(|_| !once).map(|it| loot::roll(it, &mut dice)).unwrap_or_default();
    match &sharers.of(died.0)[..] {
        [] | [_] => {
            for (item, count) in roll() {
                let at = (space.clone(), transform.translation);
                commands.spawn(loot::pile(item, count, at, time.elapsed()));
            }
        }
        // A pile would go to whoever reached it first, so each member's roll goes straight to their bag.
        members => {
            for &member in members {
                for (item, count) in roll() {
                    commands.queue(loot::award(member, item, count));
                }
            }
        }
    }
    camps.vacancies.push(Vacancy {
        kind: kind.clone(),
        space: space.clone(),
        camp: monster.camp,
        number: monster.number,
        filled_at: time.elapsed() + RETURN_TIME,
    });
}

fn count_fall(
    In((player, kind)): In<(Entity, MonsterId)>,
    mut sheets: Query<&mut Sheet>,
    catalogue: Res<Catalogue>,
) {
    if let Ok(mut sheet) = sheets.get_mut(player)
        && !sheet.hunts_for(&kind, &catalogue).is_empty()
    {
        sheet.count_fall(&kind, &catalogue);
    }
}

//! Camps of monsters that roam, pick fights and come back. Off the island they exist only while their
//! space has a level.

use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::TAU,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        blows::Warning,
        catalogue::{self, Camp, Catalogue, MonsterId},
        character::{Afflictions, Body, Health, Identity, Progress, Serial, Swing},
        reach::nearest_in_reach,
        sheet::Sheet,
        skills,
        world::{Grounds, Intent, walk_line},
    },
    teleport::{Arrival, Facing, Journey, Level, Space},
};

use super::{
    activity::{AttackedBy, Attacking},
    blows::Rhythm,
    combat::{self, Died, Fighter, NaturalWeapon},
    copies::rewards,
    dice::Dice,
    loot::{self, Expires},
    movement::Speed,
    nearby::{Kind, Nearby},
    parties::{Parties, Party, PartyChanged, Post},
    sharing::Sharers,
    step::{GameSystems, between_snapshots},
};

const STROLLING: Speed = Speed(1.4);
/// Slower than a player, so that running away works.
const CHASING: Speed = Speed(4.6);
/// A monster gives up a chase this far from its camp.
const LEASH: f32 = 32.0;
/// At size 1, in metres. It keeps a monster out from behind the character that it fights.
const REACH: f32 = 2.6;
/// One that falls once keeps this near its post, in metres.
const GUARDING: f32 = 3.0;
const CORPSE_TIME: Duration = Duration::from_millis(2400);
const RETURN_TIME: Duration = Duration::from_secs(12);
const SNAPSHOTS_PER_THOUGHT: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Camps>()
        .add_observer(fall)
        .add_observer(clear_fallen)
        .add_observer(populate)
        .add_observer(depopulate)
        .add_systems(
            FixedUpdate,
            (
                pitch_camps.run_if(resource_changed::<Catalogue>),
                (refill_camps, think).chain().run_if(between_snapshots(SNAPSHOTS_PER_THOUGHT)),
            )
                .chain()
                .in_set(GameSystems::Think),
        );
}

#[derive(Component)]
#[require(Audience)]
pub struct Monster {
    /// As [`catalogue::Monster::respects`].
    respects: Option<skills::Level>,
    camp: Vec3,
    /// How far from the camp it wanders, in metres.
    roaming: f32,
    /// As [`Post::number`].
    number: usize,
}

/// Until when a monster counts as shown to some client. With nobody to see it, an idle one is left
/// still.
#[derive(Component, Default)]
pub struct Audience(pub Duration);

#[derive(Resource, Default)]
struct Camps {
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
fn populate(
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

fn depopulate(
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
fn pitch_camps(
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

fn refill_camps(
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
fn clear_fallen(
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

fn think(
    mut commands: Commands,
    time: Res<Time>,
    (catalogue, grounds): (Res<Catalogue>, Res<Grounds>),
    monsters: Query<
        (
            Entity,
            &Monster,
            &mut Speed,
            (&Space, &Transform),
            &mut Intent,
            &mut Health,
            &Audience,
            Option<&Attacking>,
        ),
        Without<Warning>,
    >,
    nearby: Res<Nearby>,
    players: Query<
        (&Transform, &Health, &Afflictions, &Sheet, Option<&Journey>, Option<&AttackedBy>),
        Without<Monster>,
    >,
    mut dice: ResMut<Dice>,
) {
    let mut picked = Vec::new();
    for (
        entity,
        monster,
        mut speed,
        (space, transform),
        mut intent,
        mut health,
        audience,
        attacking,
    ) in monsters
    {
        if health.is_dead() || (attacking.is_none() && audience.0 <= time.elapsed()) {
            continue;
        }
        let (here, camp) = (transform.translation, monster.camp);
        let in_range = |at: Vec3| at.distance(camp) < LEASH && !catalogue.is_safe(space, at.xz());

        if let Some(&Attacking(target)) = attacking {
            *speed = CHASING;
            if !(in_range(here)
                && players.get(target).is_ok_and(|(at, ..)| in_range(at.translation)))
            {
                // Healing keeps a fight from being won out of its reach.
                health.current = health.full;
                *intent = Intent::Follow([camp.xz()].into());
                commands.entity(entity).remove::<Attacking>();
            }
            continue;
        }

        // Unprovoked, they come one at a time, with a breath between.
        let is_prey = |&(player, at): &(Entity, Vec3)| {
            let Ok((_, health, afflictions, sheet, journey, foes)) = players.get(player) else {
                return false;
            };
            let is_engaged = afflictions.in_combat() || foes.is_some() || picked.contains(&player);
            monster.respects.is_some_and(|level| sheet.magic(&catalogue) < level)
                && in_range(at)
                && !grounds.of(space).is_parted(here, at)
                && !(is_engaged || health.is_dead() || combat::is_protected(journey))
        };
        let near =
            nearby.within(Kind::Player, space, here.xz(), Camp::NOTICING_RADIUS).filter(is_prey);
        if let Some((prey, _)) = nearest_in_reach(here, Camp::NOTICING_RADIUS, near, |it| it.1) {
            picked.push(prey);
            commands.entity(entity).insert(Attacking(prey));
        } else if *intent == Intent::Stand && dice.f32() < 0.05 {
            *speed = STROLLING;
            let goal = somewhere_near(camp, monster.roaming, &mut dice);
            if !catalogue.is_safe(space, goal) {
                *intent = Intent::Follow([goal].into());
            }
        }
    }
}

fn fall(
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

fn somewhere_near(camp: Vec3, radius: f32, dice: &mut Dice) -> Vec2 {
    camp.xz() + Vec2::from_angle(dice.f32() * TAU) * dice.f32().sqrt() * radius
}

//! What floats over heads: names and health bars.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Monster, Quest, QuestId},
        character::{Body, Identity},
        language::{InWords, tr, translated},
        sheet::{QuestStage, Sheet},
        skills::Level,
    },
    teleport::{Countdown, GateLifetime, Obstacle},
};

use super::{
    log::NAME_COLOUR,
    player_menu::{self, OpenPlayerMenu},
    rules,
    tags::{self, TagOf, tag},
    vitals::HEALTH_COLOUR,
};
use crate::{
    game::{
        play::{party::Party, player::CharacterReport},
        session::Beyond,
        view::{
            frame::ViewSystems,
            picking::{Clicked, LabelOf},
            theme::{self, Style},
            world::landmarks::QuestGiver,
        },
    },
    teleport::LocalTraveller,
};

const LOOT_COLOUR: Color = Color::srgb(1.0, 0.78, 0.4);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(issue_to_giver)
        .add_observer(build)
        .add_observer(open_player_menu)
        .add_systems(
            Update,
            (issue, write).chain().before(tags::position).in_set(ViewSystems::Draw),
        );
}

/// Gives an entity a plate.
#[derive(Component)]
enum Plate {
    /// For something that the server shows.
    Body,
    Giver(QuestId),
}

#[derive(Component)]
struct Parts {
    /// The name, or for a player the button around it.
    label: Entity,
    name: Entity,
    trough: Entity,
    filling: Entity,
}

fn issue(mut commands: Commands, bodies: Query<Entity, (With<Body>, Without<Plate>)>) {
    for entity in bodies {
        commands.entity(entity).insert(Plate::Body);
    }
}

fn issue_to_giver(
    add: On<Add, QuestGiver>,
    mut commands: Commands,
    givers: Query<&QuestGiver>,
) -> Result {
    commands.entity(add.entity).insert(Plate::Giver(givers.get(add.entity)?.0.clone()));
    Ok(())
}

fn build(
    add: On<Add, Plate>,
    mut commands: Commands,
    style: Res<Style>,
    identities: Query<&Identity>,
) {
    let name = commands.spawn((style.bold("", 13.0, style.text), theme::name_backing(&style))).id();
    let label = if let Ok(Identity::Player(player)) = identities.get(add.entity) {
        // On a phone the button grows, unseen, to the size of a finger.
        let layout = Node {
            align_items: AlignItems::End,
            justify_content: JustifyContent::Center,
            flex_shrink: 0.0,
            ..default()
        };
        commands.spawn((layout, player_menu::opener(player.clone()))).add_child(name).id()
    } else {
        // The world behind it still gets the wheel and the drags that turn the camera.
        let pickable = Pickable { should_block_lower: false, is_hoverable: true };
        commands.entity(name).insert((LabelOf(add.entity), pickable)).id()
    };
    let filling = commands.spawn(theme::filling(1.0, HEALTH_COLOUR)).id();
    let trough = commands.spawn(theme::trough(px(52), 6.0)).add_child(filling).id();
    commands
        .spawn((tag(add.entity), Parts { label, name, trough, filling }))
        .add_children(&[label, trough]);
}

fn open_player_menu(click: On<Clicked>, mut commands: Commands, identities: Query<&Identity>) {
    if let Ok(Identity::Player(name)) = identities.get(click.0) {
        commands.trigger(OpenPlayerMenu(name.clone()));
    }
}

fn write(
    plates: Query<(&TagOf, Ref<Parts>)>,
    owners: Query<(
        &Plate,
        Option<(&Identity, Ref<Body>)>,
        Option<&GateLifetime>,
        Has<LocalTraveller>,
    )>,
    sheet: Single<Ref<Sheet>, With<LocalTraveller>>,
    (catalogue, party, report): (Res<Catalogue>, Res<Party>, Res<CharacterReport>),
    (style, beyond): (Res<Style>, Res<Beyond>),
    mut texts: Query<(&mut Text, &mut TextColor)>,
    mut nodes: Query<&mut Node>,
    mut was_in_combat: Local<bool>,
) -> Result {
    let in_combat = report.afflictions.in_combat();
    let all_changed = std::mem::replace(&mut *was_in_combat, in_combat) != in_combat
        || sheet.is_changed()
        || catalogue.is_changed()
        || party.is_changed();
    for (owner, parts) in plates {
        let (plate, seen, lifetime, is_player) = owners.get(owner.0)?;
        // A gate's plate counts down, and follows the world behind it.
        let has_changed = seen.as_ref().is_some_and(|(identity, body)| {
            body.is_changed() || matches!(identity, Identity::Gate(..))
        });
        if !(all_changed || has_changed || parts.is_added()) {
            continue;
        }
        let seen = seen.map(|(identity, body)| (identity, body.into_inner()));
        let health = seen.map(|(_, body)| body.health).unwrap_or_default();
        let is_hurt = (1..health.full).contains(&health.current);
        // In a fight, only those who are in it keep their names.
        let is_named = is_hurt || !(health.is_dead() || in_combat);
        let (name, colour) = match (plate, seen.map(|(identity, _)| identity)) {
            (Plate::Giver(id), _) => catalogue
                .quests
                .get(id)
                .map(|it| giver_plate(id, it, &sheet, &catalogue, &style))
                .unwrap_or_default(),
            (_, Some(Identity::Player(name))) if !is_player => {
                let is_member = party.0.as_ref().is_some_and(|party| party.has(name));
                (name.to_string(), if is_member { theme::PARTY_COLOUR } else { NAME_COLOUR })
            }
            (_, Some(Identity::Gate(gate, _))) => {
                let left =
                    lifetime.map(|it| format!("  ·  {}", Countdown(it.remaining).in_words()));
                let name = translated(&gate.name) + &left.unwrap_or_default();
                let world = beyond.world().filter(|_| beyond.is_behind(&gate.destination));
                let (name, colour) = match (world, beyond.obstacle()) {
                    (Some(world), Some(why)) => {
                        (format!("{name}\n{world}: {}", obstacle_words(why)), style.unmet)
                    }
                    (Some(world), None) => (format!("{name}  ·  {world}"), theme::GATE_COLOUR),
                    (None, _) => (name, theme::GATE_COLOUR),
                };
                (name + &rules::gate_terms(gate, &catalogue), colour)
            }
            (_, Some(Identity::Loot(item, count))) if !in_combat => {
                (format!("{count} × {}", catalogue.item_name(item)), LOOT_COLOUR)
            }
            (_, Some(Identity::Monster(kind, _))) if is_named => {
                let plate = |monster| monster_plate(monster, sheet.magic(&catalogue), &style);
                catalogue.monsters.get(kind).map(plate).unwrap_or_default()
            }
            _ => default(),
        };
        let (mut text, mut tint) = texts.get_mut(parts.name)?;
        theme::show(nodes.get_mut(parts.label)?, !name.is_empty());
        text.set_if_neq(Text(name));
        tint.set_if_neq(TextColor(colour));

        theme::show(nodes.get_mut(parts.trough)?, is_hurt && !is_player);
        theme::fill_to(nodes.get_mut(parts.filling)?, health.fraction());
    }
    Ok(())
}

/// Why the world behind a gate is veiled.
fn obstacle_words(why: Obstacle) -> String {
    match why {
        Obstacle::Down => tr!("hud-plate-world-down"),
        Obstacle::Draining => tr!("hud-plate-world-draining"),
        Obstacle::Incompatible => tr!("hud-plate-world-incompatible"),
        Obstacle::Full => tr!("hud-plate-world-full"),
        Obstacle::NoDatabase => tr!("hud-plate-world-no-database"),
        Obstacle::Unreached => tr!("hud-plate-world-unreached"),
        Obstacle::Refused => tr!("hud-plate-world-refused"),
        _ => why.to_string(),
    }
}

/// An errand to take, or one to hand in. One that is under way shows how far it has come.
fn giver_plate(
    id: &QuestId,
    quest: &Quest,
    sheet: &Sheet,
    catalogue: &Catalogue,
    style: &Style,
) -> (String, Color) {
    let giver = &quest.giver;
    match sheet.quests.get(id) {
        None if sheet.unmet_for_quest(quest, catalogue).is_empty() => {
            (format!("! {giver}"), style.highlight)
        }
        None | Some(QuestStage::Done) => (giver.clone(), style.text),
        Some(QuestStage::Started) if sheet.can_finish(id, quest) => {
            (format!("? {giver}"), style.met)
        }
        Some(QuestStage::Started) => {
            let UVec2 { x: done, y: wanted } =
                sheet.tallies(id, quest).map(|it| UVec2::new(it.done, it.wanted)).sum();
            (tr!("hud-plate-progress", giver, done, wanted), style.faint)
        }
    }
}

/// Red for one above the player's Magic, and gold for one that starts fights.
fn monster_plate(monster: &Monster, magic: Level, style: &Style) -> (String, Color) {
    let colour = match monster.level {
        level if level > magic => style.unmet,
        _ if monster.respects().is_some_and(|level| magic < level) => style.highlight,
        _ => style.text,
    };
    (tr!("hud-plate-monster", name = monster.name, level = monster.level.0), colour)
}

//! Opens a copy as its first member asks to go in. The request waits until that is saved, so two members who enter
//! at once, from two worlds, are both sent to the one that was written first.

use bevy::prelude::*;
use farstep_shared::{
    game::catalogue::Catalogue,
    teleport::{Copies, Refusal, Registry, Space, WorldId},
};

use super::{
    reset::Resetting,
    rules::{CopyRules, copy_of},
};
use crate::{
    game::play::{
        account::Account,
        outage::SavingFails,
        parties::{self, Draft, OnFailure, Parties, PrivateCopy},
    },
    teleport::ReserveCopy,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(reserve);
}

/// On a character whose copy is being written.
#[derive(Component)]
struct Opening {
    /// Whether an operator or a banishment has opened it. Neither waits for the write.
    is_forced: bool,
}

fn reserve(
    mut asked: On<ReserveCopy>,
    mut commands: Commands,
    opening: Query<&Opening>,
    (parties, rules, saving): (Res<Parties>, Res<CopyRules>, Res<SavingFails>),
    (catalogue, registry, resetting): (Res<Catalogue>, Res<Registry>, Res<Resetting>),
) {
    if asked.space.copy.is_some_and(|id| resetting.0.contains(&id)) {
        asked.answer = None;
        return;
    }
    let is_forced = opening.get(asked.entity).is_ok_and(|it| it.is_forced);
    if is_forced || asked.space.copy.is_some_and(|id| parties.copy(id).is_some()) {
        return;
    }
    let (character, space) = (asked.entity, asked.space.clone());
    let (name, to) =
        (catalogue.space_name(&space.id), asked.world.as_ref().or(registry.world()).cloned());
    asked.answer = if opening.contains(character) && !saving.0 {
        None
    } else if saving.0 || is_full(parties.copies().map(|(_, copy)| copy), to.as_ref(), rules.most) {
        Some(Err(Refusal::NoCopy(name)))
    } else {
        let most = rules.most;
        commands.queue(move |world: &mut World| open(world, character, space, to, Some(most)));
        None
    };
}

fn is_full<'a>(
    copies: impl Iterator<Item = &'a PrivateCopy>,
    world: Option<&WorldId>,
    most: u32,
) -> bool {
    copies.filter(|copy| world.is_none() || copy.world.as_ref() == world).count() >= most as usize
}

/// For an operator or a banishment, which no bound stops: the character's own copy of a space, which is opened if it is new.
pub fn open_own(world: &mut World, character: Entity, space: Space) -> Space {
    let own = world
        .get::<Copies>(character)
        .and_then(|it| it.resolve(Space::of(world, character), &space));
    let own = own.unwrap_or(space);
    // One who overstays is moved within a copy that is not their own, which may have ended.
    let is_own =
        world.get::<Copies>(character).is_some_and(|it| it.0.get(&own.id) == own.copy.as_ref());
    if is_own && own.copy.is_some_and(|id| world.resource::<Parties>().copy(id).is_none()) {
        let here = world.resource::<Registry>().world().cloned();
        open(world, character, own.clone(), here, None);
    }
    own
}

/// It does nothing if the party has a copy by then. The character is given that one.
fn open(
    world: &mut World,
    character: Entity,
    space: Space,
    to: Option<WorldId>,
    most: Option<u32>,
) {
    let Some((id, account)) = space.copy.zip(world.get::<Account>(character)) else { return };
    let (name, renames) =
        (account.name.clone(), world.resource::<Catalogue>().former_spaces.clone());
    let edit = move |draft: &mut Draft| {
        if copy_of(draft.own(&name).1, &space.id, &renames).is_some()
            || most.is_some_and(|most| is_full(draft.copies(), to.as_ref(), most))
        {
            return Ok(());
        }
        let (space, world) = (space.id.clone(), to.clone());
        draft.own(&name).1.copies.push(PrivateCopy {
            id,
            space,
            world,
            empty_since: None,
            fallen: Vec::new(),
        });
        Ok(())
    };
    world.entity_mut(character).insert(Opening { is_forced: most.is_none() });
    // The request is judged again in each step, and so learns of a failure by itself.
    parties::change(world, OnFailure::GiveUp, edit, move |world, _| {
        if let Ok(mut character) = world.get_entity_mut(character) {
            character.remove::<Opening>();
        }
    });
}

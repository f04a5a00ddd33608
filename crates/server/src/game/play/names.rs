//! The name of every character that there is, in the world or not. In a realm, of those that have been here.
//!
//! A large save takes a while to list, so the server starts without its names. Only a new name must wait for them.

use std::{
    collections::BTreeMap,
    mem::{replace, take},
};

use bevy::prelude::*;
use farstep_shared::game::{
    name::{Likeness, NameKey, PlayerName},
    protocol::Notice,
};

use super::{
    account::Account,
    admin_actions::{AdminAction, AdminActions},
    claim::Unavailable,
    roster::Roster,
};
use crate::teleport::Owner;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Names>().add_observer(register).add_observer(follow_action);
}

#[derive(Resource, Default)]
pub struct Names {
    index: NameIndex,
    has_saved: bool,
    /// What has happened before the store's names came, which they may or may not show.
    actions: Vec<AdminAction>,
    /// The store is being read while there are any.
    waiters: Vec<Waiter>,
}

type Waiter = Box<dyn FnOnce(&mut World, Result<(), Unavailable>) + Send + Sync>;

/// Asks the store for its names, which it gives to [`add_saved`].
#[derive(Event)]
pub struct NamesWanted;

impl Names {
    /// False only if it is certain that no character has this name.
    pub fn may_have(&self, name: &PlayerName) -> bool {
        !self.has_saved || self.index.names.contains_key(&name.key())
    }
}

#[derive(Default)]
pub struct NameIndex {
    names: BTreeMap<NameKey, [Likeness; 2]>,
    likenesses: BTreeMap<Likeness, Vec<NameKey>>,
}

impl NameIndex {
    pub fn of(names: &[PlayerName]) -> Self {
        let mut index = Self::default();
        names.iter().for_each(|name| index.insert(name.key(), name.likenesses()));
        index
    }

    fn insert(&mut self, name: NameKey, likenesses: [Likeness; 2]) {
        for likeness in &likenesses {
            let alike = self.likenesses.entry(likeness.clone()).or_default();
            if !alike.contains(&name) {
                alike.reserve_exact(1);
                alike.push(name.clone());
            }
        }
        self.names.insert(name, likenesses);
    }

    fn remove(&mut self, name: &NameKey) {
        for likeness in self.names.remove(name).into_iter().flatten() {
            self.likenesses.entry(likeness).or_default().retain(|other| other != name);
        }
    }

    fn follow(&mut self, action: &AdminAction) {
        if let Some(name) = action.character() {
            self.remove(&name.key());
        }
        if let AdminAction::Deleted(tombstone) = action {
            let names: Vec<_> =
                self.names.keys().filter(|it| tombstone.covers(it)).cloned().collect();
            names.iter().for_each(|name| self.remove(name));
        }
        if let AdminAction::Rename { new, .. } = action {
            self.insert(new.key(), new.likenesses());
        }
    }
}

/// Takes in the store's names, or the reason why there are none, and serves whoever has waited for them.
pub fn add_saved(world: &mut World, saved: Result<NameIndex, Unavailable>) {
    let names = world.resource_mut::<Names>().into_inner();
    let read = saved.map(|mut index| {
        take(&mut names.actions).iter().for_each(|action| index.follow(action));
        let met = replace(&mut names.index, index);
        met.names.into_iter().for_each(|(name, likenesses)| names.index.insert(name, likenesses));
        names.has_saved = true;
    });
    take(&mut names.waiters).into_iter().for_each(|waiter| waiter(world, read.clone()));
}

/// Calls `then` once every name is known, which is at once except just after a start. If the store could not be read,
/// it is tried again.
pub fn when_known(
    world: &mut World,
    then: impl FnOnce(&mut World, Result<(), Unavailable>) + Send + Sync + 'static,
) {
    let mut names = world.resource_mut::<Names>();
    if names.has_saved {
        return then(world, Ok(()));
    }
    names.waiters.push(Box::new(then));
    if names.waiters.len() == 1 {
        world.trigger(NamesWanted);
    }
}

/// The characters that this name could pass for, by the names that they have or have had. Ask [`when_known`].
pub fn look_alikes(world: &World, name: &PlayerName) -> Vec<NameKey> {
    let (own, index) = (name.likenesses(), &world.resource::<Names>().index);
    let is_alike = |old: &PlayerName| old.likenesses().iter().any(|it| own.contains(it));
    let renames = world.resource::<AdminActions>().renames();
    let renamed = renames.filter(|(old, _)| is_alike(old)).map(|(_, new)| new.key());
    own.iter().filter_map(|it| index.likenesses.get(it)).flatten().cloned().chain(renamed).collect()
}

/// The character that has or had this name, if it is being played and is not `asker`'s own.
pub fn other_player(world: &World, asker: Entity, name: &PlayerName) -> Result<Entity, Notice> {
    let roster = world.resource::<Roster>();
    let name = world.resource::<AdminActions>().today(name);
    match roster.get(name).filter(|&it| world.get::<Owner>(it).is_some()) {
        Some(other) if other == asker => Err(Notice::NotYourself),
        Some(other) => Ok(other),
        None if world.resource::<Names>().may_have(name) => Err(Notice::NotOnline(name.clone())),
        None => Err(Notice::NoSuchPlayer(name.clone())),
    }
}

fn register(add: On<Add, Account>, accounts: Query<&Account>, mut names: ResMut<Names>) -> Result {
    let name = &accounts.get(add.entity)?.name;
    names.index.insert(name.key(), name.likenesses());
    Ok(())
}

fn follow_action(action: On<AdminAction>, mut names: ResMut<Names>) {
    names.index.follow(&action);
    if !names.has_saved {
        names.actions.push(action.clone());
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use super::*;

    fn name(text: &str) -> PlayerName {
        text.parse().unwrap()
    }

    /// A world that has yet to get the store's names, and what a waiter there finds that `Adа`, with a Cyrillic
    /// letter, could pass for.
    fn starting() -> (App, mpsc::Receiver<Result<Vec<NameKey>, Unavailable>>) {
        let (mut app, (sender, found)) = (App::new(), mpsc::channel());
        app.init_resource::<AdminActions>().add_plugins(plugin);
        when_known(app.world_mut(), move |world, read| {
            sender.send(read.map(|()| look_alikes(world, &name("Ad\u{430}")))).unwrap()
        });
        (app, found)
    }

    #[test]
    fn a_new_name_waits_for_the_saved_ones_and_a_deletion_meanwhile_counts() {
        let (mut app, found) = starting();
        app.world_mut().trigger(AdminAction::Delete(name("Bob")));
        assert!(found.try_recv().is_err());
        assert!(app.world().resource::<Names>().may_have(&name("Eve")));

        add_saved(app.world_mut(), Ok(NameIndex::of(&["Ada", "Bob"].map(name))));
        assert_eq!(found.try_recv().unwrap().unwrap().first(), Some(&name("Ada").key()));
        let names = app.world().resource::<Names>();
        assert_eq!(["Ada", "Bob", "Eve"].map(|it| names.may_have(&name(it))), [true, false, false]);
    }

    #[test]
    fn no_new_name_passes_while_the_saved_ones_cannot_be_read_and_the_next_has_them_read_again() {
        let (mut app, found) = starting();
        add_saved(app.world_mut(), Err(Unavailable::Unreadable(Arc::new(std::fmt::Error))));
        assert!(found.try_recv().unwrap().is_err());
        assert!(app.world().resource::<Names>().may_have(&name("Eve")));

        app.add_observer(|_: On<NamesWanted>, mut commands: Commands| {
            commands.queue(|world: &mut World| add_saved(world, Ok(NameIndex::default())));
        });
        when_known(app.world_mut(), |_, read| assert!(read.is_ok()));
        app.world_mut().flush();
        assert!(!app.world().resource::<Names>().may_have(&name("Eve")));
    }
}

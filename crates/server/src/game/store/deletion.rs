//! What deleting a character changes in a store.

use std::collections::BTreeSet;

use farstep_shared::game::name::{NameKey, PlayerName};

use crate::game::play::{
    admin_actions::{ActionNumber, AdminAction, LoggedAction, Tombstone},
    ban::Ban,
};

#[derive(Clone, Debug)]
pub struct Deletion {
    /// Its row goes.
    pub name: NameKey,
    /// All that it has been called. They leave every ignore list, and the histories of others.
    pub names: BTreeSet<NameKey>,
    /// The admin actions that name it. Each becomes [`AdminAction::Erased`].
    pub erased: Vec<ActionNumber>,
    /// To be logged: its tombstone, and then any ban.
    pub admin_actions: Vec<AdminAction>,
}

impl Deletion {
    pub fn plan(name: &PlayerName, ban: Option<Ban>, log: &[LoggedAction]) -> Self {
        let (mut names, mut erased) = (BTreeSet::from([name.key()]), Vec::new());
        // Backwards, so that each rename gives the name that the admin actions before it use.
        for LoggedAction { number, action, .. } in log.iter().rev() {
            if action.names().any(|name| names.contains(&name.key())) {
                names.extend(action.character().map(PlayerName::key));
                erased.push(*number);
            }
        }
        let ban = ban.map(|ban| AdminAction::BanName(name.clone(), ban));
        let admin_actions =
            [AdminAction::Deleted(Tombstone::of(&names))].into_iter().chain(ban).collect();
        Self { name: name.key(), names, erased, admin_actions }
    }
}

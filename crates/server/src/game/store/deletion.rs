//! What deleting a character changes in a store.

use std::collections::BTreeSet;

use farstep_shared::game::name::{NameKey, PlayerName};

use crate::game::play::{
    ban::Ban,
    rulings::{LoggedRuling, Ruling, RulingNumber, Tombstone},
};

#[derive(Clone, Debug)]
pub struct Deletion {
    /// Its row goes.
    pub name: NameKey,
    /// All that it has been called. They leave every ignore list.
    pub names: BTreeSet<NameKey>,
    /// The rulings that name it. Each becomes [`Ruling::Erased`].
    pub erased: Vec<RulingNumber>,
    /// To be logged: its tombstone, and then any ban.
    pub rulings: Vec<Ruling>,
}

impl Deletion {
    pub fn plan(name: &PlayerName, ban: Option<Ban>, log: &[LoggedRuling]) -> Self {
        let (mut names, mut erased) = (BTreeSet::from([name.key()]), Vec::new());
        // Backwards, so that each rename gives the name that the rulings before it use.
        for LoggedRuling { number, ruling, .. } in log.iter().rev() {
            if ruling.subject().is_some_and(|subject| names.contains(&subject.key())) {
                names.extend(ruling.character().map(PlayerName::key));
                erased.push(*number);
            }
        }
        let ban = ban.map(|ban| Ruling::BanName(name.clone(), ban));
        let rulings = [Ruling::Deleted(Tombstone::of(&names))].into_iter().chain(ban).collect();
        Self { name: name.key(), names, erased, rulings }
    }
}

//! The built-in content, with rules added to its files.

use farstep_shared::game::content::{self, Content, Source};

use super::{ClientKind, Game};

/// The built-in file, if there is one, with a rule at its top.
fn with_rule(path: &str, rule: &str) -> String {
    let files = Source::BuiltIn.files().unwrap();
    let old = files.iter().find(|it| it.0 == path).map_or(&[][..], |it| it.1);
    format!("{rule}\n{}", str::from_utf8(old).unwrap())
}

/// Each rule comes after the path of its file.
pub fn content_with(rules: &[(&str, &str)]) -> Content {
    let mut files = Source::BuiltIn.files().unwrap();
    rules.iter().for_each(|(path, rule)| files.insert(path, with_rule(path, rule)));
    content::read(&files).unwrap_or_else(|faults| panic!("{faults}"))
}

impl<C: ClientKind> Game<C> {
    /// A game that has reloaded with these rules. A restart goes back to the built-in content.
    pub fn with_rules(settings: &[&str], rules: &[(&str, &str)]) -> Self {
        let (mut game, write) = Self::editable(settings);
        rules.iter().for_each(|(path, rule)| write(path, &with_rule(path, rule)));
        game.op("reload");
        game
    }
}

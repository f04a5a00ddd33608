//! No line of chat and no mark's name is invisible, or a tower of accents.

use std::sync::Arc;

use super::{Rule, Verdict};
use crate::simulator::moment::*;

/// More than any script stacks on one letter.
const MOST_ACCENTS: usize = 8;

#[derive(Default)]
pub struct Checker;

/// It knows only the characters that the players type.
fn is_legible(text: &str) -> bool {
    text.chars().any(|it| !"\u{200b}\u{3164}\u{301} ".contains(it))
        && text.matches('\u{301}').count() <= MOST_ACCENTS
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (_, _, frame) in scene.frames() {
            for line in &frame.speech {
                require!(is_legible(line), "{} was shown {line:?}", frame.name);
            }
        }
        for (_, who, _, now) in
            scene.characters().filter(|it| !Arc::ptr_eq(&it.2.sheet, &it.3.sheet))
        {
            for mark in now.sheet.marks.iter() {
                require!(is_legible(mark.name.as_str()), "{} has {mark:?}", NAMES[who]);
            }
        }
        Ok(())
    }
}

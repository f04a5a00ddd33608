//! One checker for each of the guarantees in `docs/guarantees.md`. Each keeps a model of its own, and
//! takes nothing on trust from the code that it checks.

mod consent;
mod cooldowns;
mod crashes;
mod death_outranks;
mod deposits;
mod finished_world;
mod gates;
mod never_stranded;
mod no_way_round;
mod nothing_from_before;
mod one_answer;
mod one_companion;
mod one_exit;
mod paid_means_delivered;
mod privacy;
mod return_point;
mod safe_arrival;
mod server_decides;
mod unseen_cut;

use super::moment::{Moment, Scene};
use crate::verdict::Verdict;

pub trait Rule {
    fn check(&mut self, scene: &Scene) -> Verdict;

    /// Long after the last fault, with each character on its own device.
    fn check_at_rest(&mut self, _: &Moment) -> Verdict {
        Ok(())
    }
}

pub fn all() -> Vec<(&'static str, Box<dyn Rule>)> {
    fn new<R: Rule + Default + 'static>() -> Box<dyn Rule> {
        Box::<R>::default()
    }
    vec![
        ("1, the server decides", new::<server_decides::Checker>()),
        ("2, one answer", new::<one_answer::Checker>()),
        ("3, paid means delivered", new::<paid_means_delivered::Checker>()),
        ("4, death outranks everything", new::<death_outranks::Checker>()),
        ("5, one exit", new::<one_exit::Checker>()),
        ("6, the cut is never seen", new::<unseen_cut::Checker>()),
        ("7, a finished world", new::<finished_world::Checker>()),
        ("8, never stranded", new::<never_stranded::Checker>()),
        ("9, nothing from before", new::<nothing_from_before::Checker>()),
        ("10, arrival is safe", new::<safe_arrival::Checker>()),
        ("11, cooldowns", new::<cooldowns::Checker>()),
        ("12, crashes", new::<crashes::Checker>()),
        ("13, private stays private", new::<privacy::Checker>()),
        ("of consent", new::<consent::Checker>()),
        ("of locks", new::<no_way_round::Checker>()),
        ("of the return point", new::<return_point::Checker>()),
        ("of gates", new::<gates::Checker>()),
        ("of deposits", new::<deposits::Checker>()),
        ("of one companion", new::<one_companion::Checker>()),
    ]
}

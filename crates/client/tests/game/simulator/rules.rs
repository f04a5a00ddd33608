//! One checker for each of the guarantees in `docs/guarantees.md`. Each keeps a model of its own, and
//! takes nothing on trust from the code that it checks. All of them run on a lone server and in a realm.

mod blinks;
mod consent;
mod cooldowns;
mod crashes;
mod crossings_end;
mod death_outranks;
mod deposits;
mod exactly_once;
mod finished_world;
mod gates;
mod items_add_up;
mod led_trips;
mod legible_text;
mod never_locked_out;
mod never_stranded;
mod no_way_round;
mod nothing_across;
mod nothing_from_before;
mod one_answer;
mod one_companion;
mod one_exit;
mod one_reward;
mod one_writer;
mod paid_means_delivered;
mod parties;
mod party_meets;
mod play_is_saved;
mod privacy;
mod progress_is_kept;
mod return_point;
mod safe_arrival;
mod server_decides;
mod undisturbed;
mod unseen_cut;
mod waking;

use super::moment::{Moment, Scene};
use crate::verdict::Verdict;

pub trait Rule {
    fn check(&mut self, _: &Scene) -> Verdict {
        Ok(())
    }

    /// Long after the last fault, with each character on its own device.
    fn check_at_rest(&mut self, _: &Moment) -> Verdict {
        Ok(())
    }
}

/// Each checker, with the name of its module.
pub fn all() -> Vec<(&'static str, Box<dyn Rule>)> {
    fn new<R: Rule + Default + 'static>() -> Box<dyn Rule> {
        Box::<R>::default()
    }
    macro_rules! checkers {
        ($($module:ident),+) => { vec![$((stringify!($module), new::<$module::Checker>())),+] };
    }
    checkers![
        server_decides,
        one_answer,
        paid_means_delivered,
        death_outranks,
        one_exit,
        unseen_cut,
        finished_world,
        never_stranded,
        nothing_from_before,
        safe_arrival,
        cooldowns,
        crashes,
        privacy,
        one_writer,
        exactly_once,
        crossings_end,
        never_locked_out,
        play_is_saved,
        consent,
        no_way_round,
        return_point,
        gates,
        deposits,
        one_companion,
        parties,
        led_trips,
        items_add_up,
        party_meets,
        progress_is_kept,
        waking,
        one_reward,
        nothing_across,
        blinks,
        legible_text,
        undisturbed
    ]
}

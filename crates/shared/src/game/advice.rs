//! What a character had best do next, and how to get there: its quests, easiest first, and then training
//! for its next spell. It follows from the content, so it holds on any island.

mod adviser;
mod gates;
mod words;

pub use self::adviser::{Advice, Adviser, Goal, Leg};

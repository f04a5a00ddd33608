//! What the reader asks of a file as it reads it. The schemas are made from this, and so say what the reader does.

use std::ops::RangeInclusive;

#[derive(Clone, Debug)]
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page writes no schemas"))]
pub(super) enum Demand {
    /// Of a table: a key that it may have.
    Key(&'static str),
    /// Of a table: a key that it must have.
    RequiredKey(&'static str),
    /// A table whose keys are the designer's own.
    Pairs,
    /// One item may stand in place of this list.
    OneOrMore,
    Text,
    /// Text of at most so many characters.
    ShortText(usize),
    /// The id of a document, which is called so.
    Id(&'static str),
    /// Words that the reader knows.
    Words(Vec<String>),
    /// No other word will do.
    NoOtherWord,
    Flag,
    Number(RangeInclusive<f32>),
    Count(RangeInclusive<u32>),
    Duration,
    Date,
    Colour,
}

/// Each demand with its file, and where its table or value starts in that. The file's own table has no start.
pub(super) type Demands = Vec<(String, Option<usize>, Demand)>;

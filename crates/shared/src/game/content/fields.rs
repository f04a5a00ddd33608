//! Typed access to TOML that reports a fault and carries on, where serde would stop at the first.
//! What a faulty field reads as does not matter, since the content is then refused whole.

use std::{
    cell::RefCell,
    fmt::{self, Display},
    ops::{Range, RangeInclusive},
    time::Duration,
};

use bevy::math::Vec2;
use serde::de::{self, DeserializeOwned, value::StrDeserializer};
use toml::{
    de::{DeTable, DeValue},
    value::Datetime,
};
use unicode_normalization::UnicodeNormalization;

use super::{demands::Demand, fault::Severity, findings::Document};
use crate::{
    game::{
        colour::Colour,
        duration::{self, DurationError},
        text::suggest,
    },
    teleport::{Facing, Space},
};

const LONGEST_NAME: usize = 60;
const LONGEST_PROSE: usize = 600;

/// When dropped, it reports each field that nobody asked for.
pub(super) struct Table<'a> {
    document: Document<'a>,
    entries: &'a DeTable<'a>,
    span: Range<usize>,
    asked: RefCell<Vec<&'static str>>,
    reports_the_rest: bool,
}

impl<'a> Table<'a> {
    pub(super) fn new(
        document: Document<'a>,
        entries: &'a DeTable<'a>,
        span: Range<usize>,
    ) -> Self {
        Self { document, entries, span, asked: RefCell::default(), reports_the_rest: true }
    }

    pub(super) fn pass_over_the_rest(mut self) {
        self.reports_the_rest = false;
    }

    fn demand(&self, demand: Demand) {
        self.document.note_demand((!self.span.is_empty()).then_some(self.span.start), || demand);
    }

    pub(super) fn optional(&self, key: &'static str) -> Option<Value<'a>> {
        self.demand(Demand::Key(key));
        self.asked.borrow_mut().push(key);
        self.entries.get(key).map(|value| Value::of(self.document, key, value))
    }

    pub(super) fn required(&self, key: &'static str) -> Option<Value<'a>> {
        self.demand(Demand::RequiredKey(key));
        let value = self.optional(key);
        if value.is_none() {
            self.fault(format!("`{key}` is missing"), || None);
        }
        value
    }

    pub(super) fn fault(&self, message: impl Display, help: impl FnOnce() -> Option<String>) {
        self.document.report(Severity::Error, self.span.clone(), message, help);
    }

    pub(super) fn warn(&self, message: impl Display, help: &str) {
        self.document.report(Severity::Warning, self.span.clone(), message, || Some(help.into()));
    }

    /// Notes that this table stands for a spot in a space, where a map can show its faults.
    pub(super) fn note_spot(&self, space: &Space, spot: Vec2) {
        self.document.note_spot(self.span.start, (space.clone(), spot));
    }

    /// A required name, which is not blank.
    pub(super) fn name(&self, key: &'static str) -> String {
        self.required(key).map(Value::name).unwrap_or_default()
    }

    /// Optional running text.
    pub(super) fn prose(&self, key: &'static str) -> String {
        self.optional(key).map(|value| value.text(LONGEST_PROSE)).unwrap_or_default()
    }

    pub fn facing(&self) -> Facing {
        Facing(self.number_or("facing", -720.0..=720.0, 0.0).rem_euclid(360.0))
    }

    pub(super) fn number_or(
        &self,
        key: &'static str,
        range: RangeInclusive<f32>,
        default: f32,
    ) -> f32 {
        self.optional(key).and_then(|value| value.number(range)).unwrap_or(default)
    }

    pub(super) fn count_or(
        &self,
        key: &'static str,
        range: RangeInclusive<u32>,
        default: u32,
    ) -> u32 {
        self.optional(key).map_or(default, |value| value.count(range))
    }

    /// The items of an optional list.
    pub(super) fn list(&self, key: &'static str) -> Vec<Value<'a>> {
        let Some(list) = self.optional(key) else { return Vec::new() };
        let items = list.expect("a list in square brackets", |value| value.as_array());
        items.into_iter().flatten().map(|item| Value::of(self.document, key, item)).collect()
    }

    /// The items of an optional list, or the one value that stands in its place.
    pub(super) fn one_or_more(&self, key: &'static str) -> Vec<Value<'a>> {
        match self.optional(key).inspect(|it| it.demand(|| Demand::OneOrMore)) {
            Some(one) if !one.value.is_some_and(DeValue::is_array) => vec![one],
            _ => self.list(key),
        }
    }

    /// The tables of an optional list.
    pub(super) fn tables(&self, key: &'static str) -> impl Iterator<Item = Table<'a>> {
        self.list(key).into_iter().filter_map(Value::table)
    }

    /// The keys and values of an optional table whose keys are ids.
    pub(super) fn pairs(&self, key: &'static str) -> Vec<(Value<'a>, Value<'a>)> {
        let entries = self
            .optional(key)
            .inspect(|it| it.demand(|| Demand::Pairs))
            .and_then(|map| map.expect("a table in braces", DeValue::as_table));
        let pair = |(key, value): (&'a toml::Spanned<toml::de::DeString<'a>>, _)| {
            let value = Value::of(self.document, key.get_ref(), value);
            (Value { value: None, span: (key.span().start, key.span().end), ..value }, value)
        };
        entries.into_iter().flatten().map(pair).collect()
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        let asked = self.asked.take();
        for key in self
            .entries
            .keys()
            .filter(|key| self.reports_the_rest && !asked.contains(&key.get_ref().as_ref()))
        {
            let help = || match key.get_ref().as_ref() {
                "id" => Some("the file's name is its id".into()),
                key => suggest(key, asked.iter().copied()),
            };
            let message = format!("unknown field `{}`", key.get_ref());
            self.document.report(Severity::Error, key.span(), message, help);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    document: Document<'a>,
    key: &'a str,
    /// `None` where the key itself is what is being read.
    value: Option<&'a DeValue<'a>>,
    span: (usize, usize),
}

impl<'a> Value<'a> {
    fn of(document: Document<'a>, key: &'a str, value: &'a toml::Spanned<DeValue<'a>>) -> Self {
        Self {
            document,
            key,
            value: Some(value.get_ref()),
            span: (value.span().start, value.span().end),
        }
    }

    pub(super) fn demand(self, demand: impl FnOnce() -> Demand) {
        self.document.note_demand(Some(self.span.0), demand);
    }

    pub(super) fn fault(self, message: impl Display) {
        self.fault_with(message, || None);
    }

    pub(super) fn fault_with(self, message: impl Display, help: impl FnOnce() -> Option<String>) {
        self.document.report(Severity::Error, self.span.0..self.span.1, message, help);
    }

    fn expect<T>(self, what: &str, read: impl FnOnce(&'a DeValue<'a>) -> Option<T>) -> Option<T> {
        let read = self.value.and_then(read);
        if read.is_none() {
            self.fault(format!("`{}` must be {what}", self.key));
        }
        read
    }

    pub(super) fn string(self) -> Option<&'a str> {
        self.demand(|| Demand::Text);
        self.value.map_or(Some(self.key), |_| self.expect("text in quotes", DeValue::as_str))
    }

    pub(super) fn name(self) -> String {
        let name = self.text(LONGEST_NAME);
        if name.is_empty() && self.value.is_some_and(DeValue::is_str) {
            self.fault(format!("`{}` is empty", self.key));
        }
        name
    }

    /// One line, however the file wraps it or spells its accents.
    fn text(self, longest: usize) -> String {
        self.demand(|| Demand::ShortText(longest));
        let text =
            self.string().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let text: String = text.nfc().collect();
        if text.chars().any(char::is_control) {
            self.fault(format!("`{}` holds a control character", self.key));
        } else if text.chars().count() > longest {
            self.fault(format!("`{}` is longer than {longest} characters", self.key));
        }
        text
    }

    pub(super) fn flag(self) -> bool {
        self.demand(|| Demand::Flag);
        self.expect("true or false", DeValue::as_bool).unwrap_or_default()
    }

    pub(super) fn is_table(self) -> bool {
        self.value.is_some_and(DeValue::is_table)
    }

    /// The part of a text in triple quotes that is this many lines down, so that a fault can point at it.
    pub(super) fn line(self, index: usize) -> Self {
        let written = &self.document.text[self.span.0..self.span.1];
        let mut start = self.span.0;
        let mut lines = written.split_inclusive('\n').map(|line| {
            start += line.len();
            (start - line.len(), start - line.len() + line.trim_end().len())
        });
        // TOML drops a line break that follows the opening quotes.
        let opens_alone = written.lines().next().is_some_and(|line| line.len() == 3);
        Self { span: lines.nth(index + usize::from(opens_alone)).unwrap_or(self.span), ..self }
    }

    pub(super) fn is_zero(self) -> bool {
        self.value.and_then(as_number) == Some(0.0)
    }

    fn finite(self) -> Option<f64> {
        let number = self.expect("a number", as_number)?;
        if !number.is_finite() {
            self.fault(format!("`{}` is not finite", self.key));
        }
        number.is_finite().then_some(number)
    }

    pub(super) fn number(self, range: RangeInclusive<f32>) -> Option<f32> {
        self.demand(|| Demand::Number(range.clone()));
        let number = (self.finite()? as f32).clamp(f32::MIN, f32::MAX);
        if !range.contains(&number) {
            self.fault(format!("`{}` must be from {} to {}", self.key, range.start(), range.end()));
        }
        range.contains(&number).then_some(number)
    }

    pub(super) fn count(self, range: RangeInclusive<u32>) -> u32 {
        self.demand(|| Demand::Count(range.clone()));
        let (least, most) = range.into_inner();
        match self.finite() {
            Some(number)
                if number.fract() == 0.0 && (least.into()..=most.into()).contains(&number) =>
            {
                return number as u32;
            }
            Some(_) => {
                self.fault(format!("`{}` must be a whole number from {least} to {most}", self.key))
            }
            None => (),
        }
        least
    }

    pub(super) fn duration(self) -> Duration {
        self.demand(|| Demand::Duration);
        match self.string().map(duration::parse) {
            Some(Ok(length)) => return length,
            Some(Err(DurationError::Ambiguous(text, length))) => {
                let (span, help) = (self.span.0..self.span.1, "write m for minutes, or d for days");
                let message = format!("the M of `{text}` is read as minutes, and not as months");
                self.document.report(Severity::Warning, span, message, || Some(help.into()));
                return length;
            }
            Some(Err(why)) => self.fault(why),
            None => (),
        }
        Duration::ZERO
    }

    pub(super) fn colour(self) -> Option<Colour> {
        self.demand(|| Demand::Colour);
        self.string()?.parse().map_err(|why| self.fault(why)).ok()
    }

    /// With or without quotes.
    pub(super) fn date(self) -> Option<Datetime> {
        self.demand(|| Demand::Date);
        self.expect("a date, written as in 2027-12-20", |value| {
            let date = value.as_datetime().copied().or_else(|| value.as_str()?.trim().parse().ok());
            date.filter(|it: &Datetime| it.date.is_some())
        })
    }

    pub(super) fn table(self) -> Option<Table<'a>> {
        let entries = self.expect("a table in braces", DeValue::as_table)?;
        Some(Table::new(self.document, entries, self.span.0..self.span.1))
    }

    /// One of an enum's unit variants.
    pub(super) fn choice<T: DeserializeOwned>(self) -> Option<T> {
        self.demand(|| Demand::NoOtherWord);
        self.choice_among(std::iter::empty())
    }

    /// One of an enum's unit variants, where the caller has ruled out some `further` words that would have done.
    pub(super) fn choice_among<'w, T: DeserializeOwned>(
        self,
        further: impl Iterator<Item = &'w str> + Clone,
    ) -> Option<T> {
        self.demand(words_of::<T>);
        let word = self.string()?;
        T::deserialize(StrDeserializer::new(word))
            .map_err(|Choices(choices)| {
                let help = || suggest(word, further.chain(choices.iter().map(|choice| &**choice)));
                self.fault_with(format!("unknown {} `{word}`", self.key), help);
            })
            .ok()
    }

    /// The unit variant that it names. Another word is no fault.
    pub(super) fn variant<T: DeserializeOwned>(self) -> Option<T> {
        self.demand(words_of::<T>);
        T::deserialize(StrDeserializer::<Choices>::new(self.value?.as_str()?)).ok()
    }
}

fn words_of<T: DeserializeOwned>() -> Demand {
    let words = T::deserialize(StrDeserializer::new("")).err().map_or(&[][..], |Choices(it)| it);
    Demand::Words(words.iter().map(|&word| word.into()).collect())
}

fn as_number(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Integer(number) => {
            i128::from_str_radix(number.as_str(), number.radix()).ok().map(|number| number as f64)
        }
        DeValue::Float(number) => number.as_str().parse().ok(),
        _ => None,
    }
}

/// A serde error that keeps an enum's variants, to suggest one.
#[derive(Debug)]
struct Choices(&'static [&'static str]);

impl de::Error for Choices {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(&[])
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self(expected)
    }
}

impl fmt::Display for Choices {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "expected one of {}", self.0.join(", "))
    }
}

impl std::error::Error for Choices {}

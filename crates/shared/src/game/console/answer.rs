//! What consoles print, for people and as JSON.

use std::fmt::Display;

use bevy::prelude::*;
use serde_json::{Value, json};

use crate::game::{marks::Marks, text::printable};

/// What a command or an event has to say, in both forms.
#[derive(Clone, Debug)]
pub struct Answer {
    words: String,
    fields: Value,
}

impl Answer {
    /// `fields` is a JSON object.
    pub fn new(words: impl Into<String>, fields: Value) -> Self {
        Self { words: words.into(), fields }
    }

    pub fn words(words: impl Into<String>) -> Self {
        Self::new(words, json!({}))
    }

    pub fn text(&self) -> &str {
        &self.words
    }

    pub fn fields(&self) -> &Value {
        &self.fields
    }

    /// Adds the field `warning`, and a line.
    pub fn with_warning(mut self, warning: impl Display) -> Self {
        self.fields["warning"] = warning.to_string().into();
        Self { words: format!("{}\nwarning: {warning}", self.words), ..self }
    }

    /// For a report, whose fields people can read as they are.
    pub fn listing(fields: Value) -> Self {
        let rows = fields.as_object().into_iter().flatten();
        let rows: Vec<_> = rows.map(|(key, value)| format!("{key}: {value}")).collect();
        Self::new(rows.join("\n"), fields)
    }
}

/// One line of output.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct ConsoleLine {
    pub words: String,
    pub json: String,
    pub ok: bool,
}

impl ConsoleLine {
    pub fn event(name: &str, answer: Answer) -> Self {
        Self::new(format!(r#""event":{}"#, json!(name)), answer, true)
    }

    /// The reply to the command on this line.
    pub fn reply(line: &str, outcome: Result<Answer, impl Display>) -> Self {
        let command = line.split_whitespace().next().unwrap_or_default();
        let ok = outcome.is_ok();
        let answer = outcome.unwrap_or_else(|error| {
            Answer::new(format!("error: {error}"), json!({ "error": error.to_string() }))
        });
        Self::new(format!(r#""reply":{},"ok":{ok}"#, json!(command)), answer, ok)
    }

    /// Writes `head` first, so that a person can tell JSON lines apart at a glance.
    fn new(head: String, answer: Answer, ok: bool) -> Self {
        let fields = answer.fields.as_object().into_iter().flatten();
        let fields: String =
            fields.map(|(key, value)| format!(",{}:{value}", json!(key))).collect();
        Self { words: printable(&answer.words), json: format!("{{{head}{fields}}}"), ok }
    }

    pub fn text(&self, json: bool) -> &str {
        if json { &self.json } else { &self.words }
    }
}

/// `[x, y, z]`, to the millimetre.
pub fn position(position: Vec3) -> Value {
    json!(position.to_array().map(|metres| (f64::from(metres) * 1000.0).round() / 1000.0 + 0.0))
}

/// Each mark's position, by its name.
pub fn marks(marks: &Marks) -> Value {
    marks.iter().map(|mark| (mark.name.to_string(), position(mark.spot.position))).collect()
}

//! What is wrong with the content, and where.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use bevy::{log::warn, math::Vec2};
use serde::Serialize;

use crate::game::text::{NotText, printable};

/// How much of a long line is shown on each side of a fault's start, in bytes.
const CONTEXT: usize = 120;
/// A message quotes the file, which can hold anything.
const LONGEST_MESSAGE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    pub severity: Severity,
    /// Relative to the assets folder.
    pub file: String,
    /// From 1. A fault of the whole file is on its first line.
    pub line: usize,
    pub message: String,
    pub help: Option<String>,
    /// The space and the spot that it concerns, if its file has one.
    #[serde(skip)]
    pub spot: Option<(crate::teleport::Space, Vec2)>,
    /// In bytes, from the start of the file's text.
    #[serde(skip)]
    pub(super) offset: usize,
    /// The line's text, and the part of it at fault.
    #[serde(skip)]
    excerpt: Option<(String, Range<usize>)>,
}

impl Fault {
    pub(super) fn new(severity: Severity, file: &str, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        let message = message[..message.floor_char_boundary(LONGEST_MESSAGE)].to_owned();
        let (file, help, spot, offset, excerpt) = (file.to_owned(), None, None, 0, None);
        Self { severity, file, line: 1, message, help, spot, offset, excerpt }
    }

    pub(super) fn error(file: &str, message: impl fmt::Display) -> Self {
        Self::new(Severity::Error, file, message)
    }

    pub(super) fn warning(file: &str, message: impl fmt::Display) -> Self {
        Self::new(Severity::Warning, file, message)
    }

    pub(super) fn not_text(file: &str, why: &NotText) -> Self {
        Self { line: why.line(), ..Self::error(file, why) }
    }

    pub(super) fn help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    /// Points at a range of bytes in the file's text.
    pub(super) fn at(self, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |index| index + 1);
        let from = line_start.max(text.floor_char_boundary(start.saturating_sub(CONTEXT)));
        let shown = &text[from..text.floor_char_boundary(start + CONTEXT)];
        let shown = shown.lines().next().unwrap_or_default();
        let within = |index: usize| shown.floor_char_boundary(index.max(start) - from);
        Self {
            line: text[..start].matches('\n').count() + 1,
            offset: start,
            excerpt: Some((shown.to_owned(), within(start)..within(span.end))),
            ..self
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let group = Group::with_title(level.primary_title(&self.message));
        let group = match &self.excerpt {
            Some((line, span)) if !line.is_empty() => group.element(
                Snippet::source(line)
                    .line_start(self.line)
                    .path(&self.file)
                    .annotation(AnnotationKind::Primary.span(span.clone())),
            ),
            _ => group.element(Origin::path(&self.file).line(self.line)),
        };
        let group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        f.write_str(&printable(&Renderer::plain().render(&[group])))
    }
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Faults {
    /// In order of file and line.
    pub listed: Vec<Fault>,
    /// Those past the limit on what is listed.
    #[serde(skip)]
    pub unlisted_errors: usize,
    #[serde(skip)]
    pub unlisted_warnings: usize,
}

impl Faults {
    pub fn errors(&self) -> usize {
        let listed = self.listed.iter().filter(|fault| fault.severity == Severity::Error);
        listed.count() + self.unlisted_errors
    }

    pub fn unlisted(&self) -> usize {
        self.unlisted_errors + self.unlisted_warnings
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// One log line for each, for a program that goes on in spite of them.
    pub fn log(&self) {
        for Fault { file, line, message, help, .. } in &self.listed {
            warn!(file, line, help, "{}", printable(message));
        }
        if self.unlisted() > 0 {
            warn!("the content has {} more warnings", self.unlisted());
        }
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self { listed: vec![fault], ..Self::default() }
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for fault in &self.listed {
            writeln!(f, "{fault}\n")?;
        }
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let errors = self.errors();
        let warnings = self.listed.len() + self.unlisted() - errors;
        write!(f, "the content has {errors} error{}", plural(errors))?;
        write!(f, " and {warnings} warning{}", plural(warnings))?;
        match self.unlisted() {
            0 => Ok(()),
            unlisted => write!(f, "; {unlisted} of them are not shown"),
        }
    }
}

impl std::error::Error for Faults {}

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
    /// The line's text, and the part of it at fault.
    #[serde(skip)]
    excerpt: Option<(String, Range<usize>)>,
}

impl Fault {
    pub(super) fn error(file: &str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            file: file.to_owned(),
            line: 1,
            message: message.into(),
            help: None,
            excerpt: None,
        }
    }

    pub(super) fn warning(file: &str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, message) }
    }

    pub(super) fn help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    /// Points at a range of bytes in the file's text.
    pub(super) fn at(self, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |index| index + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let within = |index: usize| line.floor_char_boundary(index.max(start) - line_start);
        Self {
            line: text[..start].matches('\n').count() + 1,
            excerpt: Some((line.to_owned(), within(start)..within(span.end))),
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
        f.write_str(&crate::game::console::printable(&Renderer::plain().render(&[group])))
    }
}

/// In order of file and line.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    pub fn errors(&self) -> usize {
        self.0.iter().filter(|fault| fault.severity == Severity::Error).count()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for fault in &self.0 {
            writeln!(f, "{fault}\n")?;
        }
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let (errors, warnings) = (self.errors(), self.0.len() - self.errors());
        write!(
            f,
            "the content has {errors} error{} and {warnings} warning{}",
            plural(errors),
            plural(warnings)
        )
    }
}

impl std::error::Error for Faults {}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    let score = |candidate: &'a str| {
        (strsim::normalized_damerau_levenshtein(&word, &candidate.to_lowercase()), candidate)
    };
    let close = candidates.into_iter().map(score).filter(|&(score, _)| score >= 0.55);
    close.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

/// Advice for an unknown word: its near miss, or else the choices if they are few.
pub(super) fn suggest<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a str> + Clone,
) -> Option<String> {
    if let Some(near) = nearest(word, choices.clone()) {
        return Some(format!("did you mean `{near}`?"));
    }
    let choices: Vec<_> = choices.into_iter().take(61).collect();
    (1..=60).contains(&choices.len()).then(|| format!("the choices are {}", choices.join(", ")))
}

//! One file of messages.

use std::sync::{Arc, LazyLock};

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use unic_langid::LanguageIdentifier;

/// The game's own words.
pub const ENGLISH_SOURCE: &str = include_str!("en.ftl");

static ENGLISH: LazyLock<Translation> =
    LazyLock::new(|| Translation::new("en".parse().expect("it is a tag"), ENGLISH_SOURCE.into()));

#[derive(Clone)]
pub struct Translation(Arc<FluentBundle<FluentResource>>);

impl Translation {
    pub fn english() -> &'static Self {
        &ENGLISH
    }

    /// It passes over whatever is not Fluent, so the content's reader checks a file first.
    pub fn new(tag: LanguageIdentifier, source: String) -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec![tag]);
        // The font would draw the marks that isolate an argument.
        bundle.set_use_isolating(false);
        let messages = FluentResource::try_new(source).unwrap_or_else(|(rest, _)| rest);
        bundle.add_resource_overriding(messages);
        Self(bundle.into())
    }

    pub fn tag(&self) -> &LanguageIdentifier {
        &self.0.locales[0]
    }

    /// What the language calls itself.
    pub fn name(&self) -> String {
        self.find("language-name", None, None).unwrap_or_else(|| self.tag().to_string())
    }

    /// A message or one of its attributes, if it is here and can be put together from these arguments.
    pub fn find(
        &self,
        id: &str,
        attribute: Option<&str>,
        arguments: Option<&FluentArgs>,
    ) -> Option<String> {
        let (message, mut faults) = (self.0.get_message(id)?, Vec::new());
        let pattern = match attribute {
            Some(attribute) => message.get_attribute(attribute)?.value(),
            None => message.value()?,
        };
        let text = self.0.format_pattern(pattern, arguments, &mut faults);
        faults.is_empty().then(|| text.into_owned())
    }
}

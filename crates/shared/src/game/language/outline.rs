//! What a file of messages defines, and what each definition uses.

use std::{collections::BTreeMap, sync::LazyLock};

use fluent_syntax::{
    ast::{Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey},
    parser::{self, ParserError},
};

use super::translation::ENGLISH_SOURCE;

/// The game's own messages, by id.
pub static GAME_MESSAGES: LazyLock<BTreeMap<&str, Definition>> =
    LazyLock::new(|| outline(ENGLISH_SOURCE).0.into_iter().map(|it| (it.name.id, it)).collect());

/// Its texts are slices of the file, and so tell where they stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name<'a> {
    /// A term is private to its file, and is written with a `-` first.
    pub is_term: bool,
    pub id: &'a str,
    pub attribute: Option<&'a str>,
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}", if self.is_term { "-" } else { "" }, self.id)?;
        self.attribute.map_or(Ok(()), |attribute| write!(f, ".{attribute}"))
    }
}

/// The value of a message or a term, or one of its attributes.
#[derive(Debug)]
pub struct Definition<'a> {
    pub name: Name<'a>,
    pub texts: Vec<&'a str>,
    pub variables: Vec<&'a str>,
    pub references: Vec<Name<'a>>,
    pub functions: Vec<&'a str>,
    pub numbers: Vec<&'a str>,
}

/// The definitions in the order written, and the errors of syntax.
pub fn outline(source: &str) -> (Vec<Definition<'_>>, Vec<ParserError>) {
    let (resource, errors) =
        parser::parse_runtime(source).map_or_else(|faulty| faulty, |it| (it, Vec::new()));
    let mut definitions = Vec::new();
    for entry in &resource.body {
        let (is_term, id, value, attributes) = match entry {
            Entry::Message(it) => (false, it.id.name, it.value.as_ref(), &it.attributes),
            Entry::Term(it) => (true, it.id.name, Some(&it.value), &it.attributes),
            _ => continue,
        };
        let attributes = attributes.iter().map(|it| (Some(it.id.name), &it.value));
        for (attribute, pattern) in value.map(|it| (None, it)).into_iter().chain(attributes) {
            let (texts, variables, references, functions, numbers) = Default::default();
            let name = Name { is_term, id, attribute };
            let mut definition =
                Definition { name, texts, variables, references, functions, numbers };
            definition.note_pattern(pattern);
            definitions.push(definition);
        }
    }
    (definitions, errors)
}

impl<'a> Definition<'a> {
    fn note_pattern(&mut self, pattern: &Pattern<&'a str>) {
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => self.texts.push(value),
                PatternElement::Placeable { expression } => self.note_expression(expression),
            }
        }
    }

    fn note_expression(&mut self, expression: &Expression<&'a str>) {
        match expression {
            Expression::Inline(inline) => self.note_inline(inline),
            Expression::Select { selector, variants } => {
                self.note_inline(selector);
                for variant in variants {
                    if let VariantKey::NumberLiteral { value } = variant.key {
                        self.numbers.push(value);
                    }
                    self.note_pattern(&variant.value);
                }
            }
        }
    }

    fn note_inline(&mut self, inline: &InlineExpression<&'a str>) {
        match inline {
            InlineExpression::StringLiteral { value } => self.texts.push(value),
            InlineExpression::NumberLiteral { value } => self.numbers.push(value),
            InlineExpression::VariableReference { id } => self.variables.push(id.name),
            InlineExpression::FunctionReference { id, .. } => self.functions.push(id.name),
            InlineExpression::Placeable { expression } => self.note_expression(expression),
            InlineExpression::MessageReference { id, attribute } => {
                let attribute = attribute.as_ref().map(|it| it.name);
                self.references.push(Name { is_term: false, id: id.name, attribute });
            }
            InlineExpression::TermReference { id, attribute, arguments } => {
                let attribute = attribute.as_ref().map(|it| it.name);
                self.references.push(Name { is_term: true, id: id.name, attribute });
                for call in arguments.iter() {
                    for value in call.positional.iter().chain(call.named.iter().map(|it| &it.value))
                    {
                        self.note_inline(value);
                    }
                }
            }
        }
    }
}

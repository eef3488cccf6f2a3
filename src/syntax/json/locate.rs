//! From a JSON pointer to a span. The text is parsed for spans only once something is reported.

use std::cell::OnceCell;
use std::sync::Arc;

use jsonc_parser::ast::Value;

use super::{key_span, span_of, syntax_tree};
use crate::diagnostic::Label;
use crate::source::{Source, Span};

pub struct Locator<'a> {
    pub source: &'a Arc<Source>,
    root: OnceCell<Located>,
}

/// A value's span, and those of all that is in it.
#[derive(Default)]
struct Located {
    span: Span,
    key: Option<Span>,
    elements: Vec<Located>,
    /// Sorted by key.
    members: Vec<(String, Located)>,
}

impl Located {
    fn parse(text: &str) -> Self {
        match syntax_tree(text) {
            Some(root) => Self::new(&root, None),
            None => Self::default(),
        }
    }

    fn new(value: &Value, key: Option<Span>) -> Self {
        let mut located = Self {
            span: span_of(value),
            key,
            ..Self::default()
        };
        match value {
            Value::Array(array) => {
                for element in &array.elements {
                    located.elements.push(Self::new(element, None));
                }
            }
            Value::Object(object) => {
                for member in &object.properties {
                    let name = member.name.as_str().to_owned();
                    let child = Self::new(&member.value, Some(key_span(member)));
                    located.members.push((name, child));
                }
                located.members.sort_by(|left, right| left.0.cmp(&right.0));
            }
            _ => {}
        }
        located
    }

    fn child(&self, step: &str) -> Option<&Self> {
        if let Ok(at) = self.members.binary_search_by_key(&step, |(key, _)| key) {
            return Some(&self.members[at].1);
        }
        let index: usize = step.parse().ok()?;
        self.elements.get(index)
    }
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        Self {
            source,
            root: OnceCell::new(),
        }
    }

    /// Labels the value. For a long object or array that is its key, or else its opening bracket.
    /// A pointer that leads nowhere labels the last thing on its way.
    pub fn value(&self, pointer: &str, message: impl Into<String>) -> Label {
        let found = self.find(pointer);
        let text = &self.source.text[found.span.range()];
        let is_long_container =
            text.starts_with(['{', '[']) && (text.len() > 80 || text.contains(['\n', '\r']));
        let span = if is_long_container {
            let bracket = Span::new(found.span.start, found.span.start + 1);
            found.key.unwrap_or(bracket)
        } else {
            found.span
        };
        Label::new(self.source, span, message)
    }

    pub fn key(&self, pointer: &str, message: impl Into<String>) -> Label {
        match self.find(pointer).key {
            Some(key) => Label::new(self.source, key, message),
            None => self.value(pointer, message),
        }
    }

    /// Whether the top-level object has this key.
    pub fn has_key(&self, key: &str) -> bool {
        self.find("").child(key).is_some()
    }

    /// The value as it is written.
    pub fn text(&self, pointer: &str) -> &'a str {
        &self.source.text[self.find(pointer).span.range()]
    }

    fn find(&self, pointer: &str) -> &Located {
        let mut found = self.root.get_or_init(|| Located::parse(&self.source.text));
        for step in pointer_steps(pointer) {
            let Some(child) = found.child(&step) else {
                break;
            };
            found = child;
        }
        found
    }
}

pub fn child_pointer(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

pub fn pointer_steps(pointer: &str) -> impl Iterator<Item = String> + '_ {
    pointer
        .split('/')
        .skip(1)
        .map(|step| step.replace("~1", "/").replace("~0", "~"))
}

//! Strict JSON: reading it in place, finding a value's span, and editing it in its own layout.

mod error;
mod locate;
mod print;
mod tree;

use std::borrow::Cow;

pub use error::{Cause, DEPTH_LIMIT, ParseError};
use jsonschema::json::{
    Array as _, JsonText, JsonTextDocument, JsonTextNode, Node as _, Object as _,
};
pub use locate::{Locator, child_pointer, pointer_steps};
pub use print::Editable;
pub use tree::{Container, Json, Member};

use crate::source::{Source, Span};

/// Each value costs hundreds of bytes once it is reported or edited. No file that `sync` or `plan`
/// writes afresh has this many under the size limit.
const VALUE_LIMIT: usize = 1_500_000;
/// An object may lack several keys, each of which is a finding.
const CONTAINER_WEIGHT: usize = 4;

/// One strict JSON document with no repeated key.
pub struct Document<'a> {
    text: &'a str,
    tokens: JsonTextDocument<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self, ParseError> {
        if source.error.is_some() || source.encoding.is_utf16() {
            return Err(ParseError::NotText);
        }
        let text = &source.text;
        let tokens =
            JsonText::parse(text.as_bytes()).map_err(|error| error::explain(text, &error))?;
        let document = Self { text, tokens };
        let colons = count_possible_key_colons(text.as_bytes());
        let may_be_over = CONTAINER_WEIGHT * text.len() > VALUE_LIMIT;
        if may_be_over && colons.max(count_values(document.tokens.root())) > VALUE_LIMIT {
            return Err(ParseError::TooLarge("1,500,000 values"));
        }
        // The parser shows one member for a repeated key. A key's colon follows a quote or whitespace,
        // so a text with no more such colons than members repeats none, and needs no second parse.
        if colons > count_members(document.tokens.root(), text) {
            let duplicates = error::duplicate_keys(text);
            if !duplicates.is_empty() {
                return Err(ParseError::DuplicateKeys(duplicates));
            }
        }
        Ok(document)
    }

    pub fn root(&self) -> Node<'_, 'a> {
        Node {
            text: self.text,
            inner: self.tokens.root(),
        }
    }
}

/// Counts the colons that follow a quote or a lower byte, which covers all whitespace.
/// Branch-free, and summed in bytes a chunk at a time, so that the compiler vectorises it.
fn count_possible_key_colons(bytes: &[u8]) -> usize {
    const CHUNK: usize = 128;
    let mut total = 0;
    for (chunk, shifted) in bytes.chunks(CHUNK).zip(bytes[1..].chunks(CHUNK)) {
        let mut in_chunk = 0u8;
        for (&before, &here) in chunk.iter().zip(shifted) {
            in_chunk += u8::from((here == b':') & (before <= b'"'));
        }
        total += usize::from(in_chunk);
    }
    total
}

fn count_values(node: JsonTextNode) -> usize {
    if let Some(object) = node.as_object() {
        CONTAINER_WEIGHT
            + object
                .members()
                .map(|(_, value)| count_values(value))
                .sum::<usize>()
    } else if let Some(array) = node.as_array() {
        CONTAINER_WEIGHT + array.elements().map(count_values).sum::<usize>()
    } else {
        1
    }
}

/// Of this value and all that is in it.
fn count_members(node: JsonTextNode, text: &str) -> usize {
    if let Some(object) = node.as_object() {
        let inside: usize = object
            .members()
            .map(|(_, value)| count_members(value, text))
            .sum();
        return object.len() + inside;
    }
    let Some(array) = node.as_array() else {
        return 0;
    };
    let mut total = 0;
    let mut elements = array
        .elements()
        .map(|element| (element, first_key(element, text)))
        .peekable();
    while let Some((element, start)) = elements.next() {
        // Most tasks hold no object, and need not be gone through: the only brace up to the next
        // task's first key is that task's own.
        total += match (element.as_object(), start, elements.peek()) {
            (Some(object), Some(start), Some(&(_, Some(next))))
                if start < next
                    && memchr::memchr_iter(b'{', &text.as_bytes()[start..next]).count() == 1 =>
            {
                object.len()
            }
            _ => count_members(element, text),
        };
    }
    total
}

/// Where an object's first key stands, unless it has an escape.
fn first_key(node: JsonTextNode, text: &str) -> Option<usize> {
    match node.as_object()?.members().next()? {
        (Cow::Borrowed(key), _) => Some(Span::of(key, text).start),
        (Cow::Owned(_), _) => None,
    }
}

/// A value in a [`Document`]. Asking for the wrong type gives nothing.
#[derive(Clone, Copy)]
pub struct Node<'d, 'a> {
    text: &'a str,
    pub inner: JsonTextNode<'d>,
}

impl<'d, 'a> Node<'d, 'a> {
    pub fn members(self) -> impl Iterator<Item = (Cow<'d, str>, Self)> {
        let mut members = self.inner.as_object().map(|object| object.members());
        std::iter::from_fn(move || members.as_mut()?.next())
            .map(move |(key, inner)| (key, Self { inner, ..self }))
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        let mut elements = self.inner.as_array().map(|array| array.elements());
        std::iter::from_fn(move || elements.as_mut()?.next())
            .map(move |inner| Self { inner, ..self })
    }

    pub fn get(self, key: &str) -> Option<Self> {
        let (_, value) = self.members().find(|(name, _)| name == key)?;
        Some(value)
    }

    /// The string, borrowed from the text rather than the document, so that it outlives the
    /// document.
    pub fn string(self) -> Option<Cow<'a, str>> {
        Some(match self.inner.as_string()? {
            Cow::Borrowed(part) => Cow::Borrowed(&self.text[Span::of(part, self.text).range()]),
            Cow::Owned(unescaped) => Cow::Owned(unescaped),
        })
    }

    pub fn number(self) -> Option<f64> {
        self.inner.as_number()?.as_f64()
    }

    pub fn array_len(self) -> Option<usize> {
        self.inner.as_array().map(|array| array.len())
    }

    pub fn is_null(self) -> bool {
        self.inner.is_null()
    }

    pub fn to_value(self) -> serde_json::Value {
        self.inner.to_value().into_owned()
    }
}

/// The spanned syntax tree of a text that is already known to be strict JSON.
fn syntax_tree(text: &str) -> Option<jsonc_parser::ast::Value<'_>> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    parsed.ok()?.value
}

fn span_of(node: &impl jsonc_parser::common::Ranged) -> Span {
    Span::new(node.start(), node.end())
}

fn key_span(member: &jsonc_parser::ast::ObjectProp) -> Span {
    span_of(&member.name)
}

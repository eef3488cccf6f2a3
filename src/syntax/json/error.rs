//! Why a text is not one strict JSON document.

use jsonc_parser::ast::Value;
use rustc_hash::FxHashMap;

use super::{child_pointer, key_span, syntax_tree};
use crate::source::{Span, floor_boundary, is_conflict_marker, lines};

/// Where serde_json stops.
pub const DEPTH_LIMIT: usize = 128;

/// Values of JavaScript and Python that JSON lacks.
const FOREIGN_LITERALS: [&str; 6] = ["NaN", "Infinity", "None", "True", "False", "undefined"];

#[derive(Debug)]
pub enum ParseError {
    /// The file could not be read or decoded, or is UTF-16.
    NotText,
    Conflict(Span),
    TooDeep(Span),
    /// The limit that it is over.
    TooLarge(&'static str),
    Syntax(Span, Cause),
    DuplicateKeys(Vec<DuplicateKey>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Cause {
    Empty,
    CutOff,
    TrailingComma,
    MissingComma,
    Comment,
    CodeFence,
    WrongQuotes,
    ForeignLiteral,
    SecondDocument,
    /// In the parser's words.
    Other(String),
}

#[derive(Debug)]
pub struct DuplicateKey {
    pub key: String,
    pub pointer: String,
    pub first: Span,
    pub again: Span,
}

pub fn explain(text: &str, error: &serde_json::Error) -> ParseError {
    if let Some(marker) = lines(text).find(|line| is_conflict_marker(line)) {
        return ParseError::Conflict(Span::of(marker, text));
    }
    if text.trim().is_empty() {
        return ParseError::Syntax(Span::default(), Cause::Empty);
    }
    if error.is_eof() {
        return ParseError::Syntax(last_char(text.trim_end()), Cause::CutOff);
    }
    if let Some(fence) = lines(text).find(|line| line.trim_start().starts_with("```")) {
        return ParseError::Syntax(Span::of(fence.trim(), text), Cause::CodeFence);
    }
    let full_message = error.to_string();
    let message = full_message.split(" at line ").next().unwrap_or_default();
    explain_at(text, offset_of(text, error), message)
}

/// Tells the cause from the parser's message and the text around the place where it stopped.
fn explain_at(text: &str, at: usize, message: &str) -> ParseError {
    let here = Span::of_char(text, at);
    let before = text[..at].trim_end();
    let rest = &text[at..];
    if message.starts_with("recursion limit") {
        ParseError::TooDeep(here)
    } else if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#') {
        let comment = lines(rest).next().unwrap_or(rest);
        ParseError::Syntax(Span::of(comment, text), Cause::Comment)
    } else if message == "trailing comma" && before.ends_with(',') {
        ParseError::Syntax(last_char(before), Cause::TrailingComma)
    } else if rest.starts_with(['\'', '“', '”', '‘']) {
        ParseError::Syntax(here, Cause::WrongQuotes)
    } else if FOREIGN_LITERALS.iter().any(|word| rest.starts_with(word)) {
        ParseError::Syntax(here, Cause::ForeignLiteral)
    } else if message == "trailing characters" && rest.starts_with(['{', '[']) {
        ParseError::Syntax(here, Cause::SecondDocument)
    } else if message.starts_with("expected `,`") && rest.starts_with(['"', '{', '[']) {
        ParseError::Syntax(last_char(before), Cause::MissingComma)
    } else {
        let message = message.replace("expected ident", "expected value");
        ParseError::Syntax(here, Cause::Other(message))
    }
}

/// The last character of `prefix`, a slice that starts where the file does.
fn last_char(prefix: &str) -> Span {
    Span::of_char(prefix, prefix.len().saturating_sub(1))
}

/// serde_json counts lines by LF and columns in bytes.
fn offset_of(text: &str, error: &serde_json::Error) -> usize {
    let earlier_lines = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let line_start: usize = earlier_lines.map(str::len).sum();
    floor_boundary(text, (line_start + error.column()).saturating_sub(1))
}

pub fn duplicate_keys(text: &str) -> Vec<DuplicateKey> {
    let mut found = Vec::new();
    if let Some(root) = syntax_tree(text) {
        collect_duplicates(&root, "", &mut found);
    }
    found
}

fn collect_duplicates(value: &Value, pointer: &str, found: &mut Vec<DuplicateKey>) {
    match value {
        Value::Object(object) => {
            let mut seen = FxHashMap::default();
            for member in &object.properties {
                let key = member.name.as_str();
                let again = key_span(member);
                let first = *seen.entry(key).or_insert(again);
                if first != again {
                    let pointer = child_pointer(pointer, key);
                    found.push(DuplicateKey {
                        key: key.to_owned(),
                        pointer,
                        first,
                        again,
                    });
                }
                if is_container(&member.value) {
                    collect_duplicates(&member.value, &child_pointer(pointer, key), found);
                }
            }
        }
        Value::Array(array) => {
            for (index, element) in array.elements.iter().enumerate() {
                if is_container(element) {
                    collect_duplicates(element, &format!("{pointer}/{index}"), found);
                }
            }
        }
        _ => {}
    }
}

/// Asked first, so that no pointer is built for a scalar.
fn is_container(value: &Value) -> bool {
    matches!(value, Value::Object(_) | Value::Array(_))
}

//! Declared prerequisites: `**Dependencies:** Tasks 1-3`, `_Depends: 1.2_`, `(depends on T010)`.

use std::borrow::Cow;

use super::{EMPHASIS, id};
use crate::source::Span;
use crate::source::text::strip_prefix_any_case;

/// One id, or a range of them.
#[derive(Debug)]
pub struct Prerequisite<'a> {
    pub first: &'a str,
    pub last: Option<Cow<'a, str>>,
    pub span: Span,
}

pub fn is_label(content: &str) -> bool {
    after_label(content, true).is_some()
}

/// Reads a declaration that starts the line.
pub fn read_label<'a>(content: &'a str, source: &str, found: &mut Vec<Prerequisite<'a>>) {
    let list = match content.strip_prefix('(') {
        Some(rest) => after_label(rest, false),
        None => after_label(content.trim_start_matches(EMPHASIS), true),
    };
    if let Some(list) = list {
        read_list(list, source, found);
    }
}

/// Reads the declarations inside a task's own text, where only brackets or emphasis set them apart from prose.
pub fn read_inline<'a>(text: &'a str, source: &str, found: &mut Vec<Prerequisite<'a>>) {
    for at in memchr::memchr3_iter(b'(', b'_', b'*', text.as_bytes()) {
        if let Some(list) = after_label(&text[at + 1..], text.as_bytes()[at] != b'(') {
            read_list(list, source, found);
        }
    }
}

fn after_label(text: &str, needs_colon: bool) -> Option<&str> {
    let stem = strip_prefix_any_case(text, "depend")?;
    let rest = ["encies", "ency", "s on", "s"]
        .iter()
        .find_map(|ending| strip_prefix_any_case(stem, ending))?;
    let rest = rest.trim_start_matches(EMPHASIS);
    rest.strip_prefix([':', '：'])
        .or((!needs_colon).then_some(rest))
}

fn read_list<'a>(list: &'a str, source: &str, found: &mut Vec<Prerequisite<'a>>) {
    let mut rest = list;
    let mut is_of_tasks = false;
    while let Some((first, after, has_word)) = reference(rest) {
        is_of_tasks |= has_word;
        let mut span = Span::of(first, source);
        let mut last = None;
        rest = after;
        if let Some((end, after, _)) =
            after_any(rest, &["-", "–", "—", "..", "to ", "through "]).and_then(reference)
            && id::depth(end) == id::depth(first)
        {
            // `T013-015` ends at `T015`.
            let lacks_prefix = first.starts_with('T') && !end.starts_with('T');
            last = Some(if lacks_prefix {
                Cow::Owned(format!("T{end}"))
            } else {
                Cow::Borrowed(end)
            });
            span.end = Span::of(end, source).end;
            rest = after;
        }
        let next = after_any(
            after_aside(rest),
            &[", and ", ",", "、", "and ", "&", "+", "/", ";"],
        );
        // `2 API keys` counts something.
        let has_noun = next.is_none()
            && rest
                .trim_start()
                .starts_with(|c: char| c.is_alphabetic() || c == '%');
        if has_noun && !is_of_tasks && id::is_bare_number(first) {
            return;
        }
        is_of_tasks = true;
        found.push(Prerequisite { first, last, span });
        let Some(next) = next else { return };
        rest = next;
    }
}

/// An id, what follows it, and whether the word `Task` came before it.
fn reference(text: &str) -> Option<(&str, &str, bool)> {
    let after_word = after_any(
        text,
        &[
            "Task Groups ",
            "Task Group ",
            "Tasks ",
            "Task ",
            "Subtasks ",
            "Subtask ",
        ],
    );
    let (id, rest) = id::split(after_marks(after_word.unwrap_or(text)))?;
    Some((id, rest, after_word.is_some()))
}

/// Skips a short note in brackets, as in `T001 (schema), T002`.
fn after_aside(text: &str) -> &str {
    const LONGEST_ASIDE: usize = 120;
    let Some(aside) = text.trim_start().strip_prefix('(') else {
        return text;
    };
    aside
        .bytes()
        .take(LONGEST_ASIDE)
        .position(|byte| byte == b')')
        .map_or(text, |close| &aside[close + 1..])
}

fn after_any<'a>(text: &'a str, options: &[&str]) -> Option<&'a str> {
    let text = after_marks(text);
    options
        .iter()
        .find_map(|option| strip_prefix_any_case(text, option))
}

fn after_marks(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '*' | '_' | '`'))
}

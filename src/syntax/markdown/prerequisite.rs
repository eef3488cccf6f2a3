//! Declared prerequisites: `**Dependencies:** Tasks 1-3`, `_Depends: 1.2_`, `(depends on T010)`.

use std::borrow::Cow;

use super::paragraph::Paragraph;
use super::{EMPHASIS, id};
use crate::source::text::{is_any_of, plain_char, strip_prefix_any_case};
use crate::source::{Span, floor_boundary};

const TASK_WORDS: &[&str] = &[
    "Task Groups ",
    "Task Group ",
    "Tasks ",
    "Subtasks ",
    "Subtask ",
];
const LONGEST_ASIDE: usize = 120;
const RANGE_SIGNS: &[&str] = &["-", "–", "—", "..", "~", "〜", "to ", "through "];
const SEPARATORS: &[&str] = &[", and ", ",", "、", "and ", "&", "+", "/", ";"];

/// One id, or a range of them. `T013-015` is one id here, since only the list knows if it has that.
#[derive(Debug)]
pub struct Prerequisite<'a> {
    pub first: &'a str,
    pub last: Option<Cow<'a, str>>,
    pub span: Span,
    /// The `001-mill` of `T003 of 001-mill`, which may be another spec.
    pub spec: Option<&'a str>,
}

pub fn is_label(content: &str) -> bool {
    after_label(content, true).is_some()
}

/// Whether the line or title only announces prerequisites, which the bullets beneath it then name.
pub fn announces_list(text: &str) -> bool {
    let is_filler = |c: char| !c.is_alphanumeric();
    after_label(text.trim_start_matches(is_filler), false)
        .is_some_and(|rest| rest.chars().all(is_filler))
}

/// Reads one of those bullets, unless it is a sentence on how other tasks relate.
pub fn read_bullet<'a>(paragraph: &Paragraph<'a>, found: &mut Vec<Prerequisite<'a>>) {
    const RELATIONS: [&str; 10] = [
        "depend", "require", "need", "block", "before", "after", "parallel", "can ", "→", "->",
    ];
    let text = paragraph.text();
    let outside_notes = text
        .split(is_any_of("("))
        .next()
        .unwrap_or(text)
        .to_lowercase();
    if !RELATIONS.iter().any(|word| outside_notes.contains(word)) {
        read_list(text, paragraph, found);
    }
}

/// Reads the declarations in a task's own paragraph. Within a line, brackets, emphasis or the end of
/// a clause must set one apart from prose.
pub fn read_in_task<'a>(paragraph: &Paragraph<'a>, found: &mut Vec<Prerequisite<'a>>) {
    let text = paragraph.text();
    for at in memchr::memchr2_iter(b'd', b'D', text.as_bytes()) {
        if strip_prefix_any_case(&text[at..], "depend").is_none() {
            continue;
        }
        let (before, label) = text.split_at(at);
        let ends_clause = before.ends_with(['。', '；', '—'])
            || before
                .strip_suffix(' ')
                .is_some_and(|clause| clause.ends_with(['.', ';', ',', '-', '–', '—']));
        let list = if before.ends_with(['(', '（'])
            || (ends_clause && strip_prefix_any_case(label, "depends on").is_some())
        {
            after_label(label, false)
        } else if before.ends_with(['_', '*'])
            || ends_clause
            || (at > 0 && paragraph.line_starting_at(at).is_some())
        {
            after_label(label, true)
        } else {
            None
        };
        if let Some(list) = list {
            read_list(list, paragraph, found);
        }
    }
}

/// Reads the declarations that start a line beneath a task, and perhaps the emphasised ones within
/// its lines.
pub fn read_in_detail<'a>(
    paragraph: &Paragraph<'a>,
    is_within_lines: bool,
    found: &mut Vec<Prerequisite<'a>>,
) {
    let text = paragraph.text();
    for line in paragraph.lines() {
        read_label(&text[line.at..], paragraph, found);
        if !is_within_lines {
            continue;
        }
        for at in memchr::memchr2_iter(b'_', b'*', line.text.as_bytes()) {
            if line.text[..at].ends_with(char::is_whitespace) {
                read_label(&text[line.at + at..], paragraph, found);
            }
        }
    }
}

fn read_label<'a>(text: &str, paragraph: &Paragraph<'a>, found: &mut Vec<Prerequisite<'a>>) {
    let list = match text.strip_prefix(is_any_of("(")) {
        Some(rest) => after_label(rest, false),
        None => after_label(text.trim_start_matches(EMPHASIS), true),
    };
    if let Some(list) = list {
        read_list(list, paragraph, found);
    }
}

fn after_label(text: &str, needs_colon: bool) -> Option<&str> {
    let stem = strip_prefix_any_case(text, "depend")?;
    let rest = ["encies", "ency", "s on", "s"]
        .iter()
        .find_map(|ending| strip_prefix_any_case(stem, ending))?;
    let rest = rest.trim_start_matches(EMPHASIS);
    match rest.strip_prefix([':', '：']) {
        Some(list) => Some(list),
        None if needs_colon => None,
        None => Some(rest),
    }
}

fn read_list<'a>(mut list: &str, paragraph: &Paragraph<'a>, found: &mut Vec<Prerequisite<'a>>) {
    let mut is_of_tasks = false;
    // A spec that is named after `T002 and T003` is that of both.
    let mut joined_from = found.len();
    while let Some(first) = reference(list) {
        // `001-mill/T003` starts with the name of a spec, and not with an id.
        if first
            .rest
            .strip_prefix('-')
            .is_some_and(|rest| rest.starts_with(char::is_lowercase))
        {
            return;
        }
        let (prerequisite, rest) = id_or_range(&first, paragraph);
        let (spec, rest) = named_spec(rest).map_or((None, rest), |(spec, rest)| (Some(spec), rest));
        let next = after_any(after_aside(rest), SEPARATORS);
        // `2 API keys` counts something.
        let is_quantity = next.is_none()
            && id::is_bare_number(first.id)
            && starts_with_noun(rest)
            && !ends_declaration(rest, paragraph);
        if is_quantity && !is_of_tasks && !first.follows_task_word {
            return;
        }
        is_of_tasks = true;
        found.push(prerequisite);
        for joined in found[joined_from..].iter_mut().filter(|_| spec.is_some()) {
            joined.spec = spec.map(|spec| paragraph.as_written(spec));
        }
        if spec.is_some() || after_marks(rest).starts_with([',', ';']) {
            joined_from = found.len();
        }
        let Some(next) = next else { return };
        list = next;
    }
}

/// The spec in ` of 001-mill`, ` in specs/mill` or ` (spec 001)`, and the text after it.
fn named_spec(text: &str) -> Option<(&str, &str)> {
    let aside = after_any(text, &["("]);
    let linked = after_any(aside.unwrap_or(text), &["of ", "in ", "from "]);
    let words = linked.or(aside)?;
    let words = after_any(words, &["the "]).unwrap_or(words);
    let called = after_any(words, &["spec ", "feature ", "change "]);
    let from_name = after_marks(called.unwrap_or(words));
    let from_name = from_name.strip_prefix('[').unwrap_or(from_name);
    let rest = from_name.trim_start_matches(|c: char| c.is_alphanumeric() || "-_/.".contains(c));
    let name = from_name[..from_name.len() - rest.len()].trim_end_matches(['.', '/', '_']);
    let of_list = name.strip_suffix("/tasks.md");
    let name = of_list.unwrap_or(name);
    let title = name
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .strip_prefix('-');
    let is_numbered = title.is_some_and(|title| title.starts_with(char::is_alphabetic));
    let is_folder = !name.contains('.')
        && name
            .split('/')
            .rev()
            .skip(1)
            .any(|folder| matches!(folder, "specs" | "changes"));
    let is_called_one = called.is_some() || after_any(rest, &["spec", "change"]).is_some();
    let is_spec = is_numbered
        || of_list.is_some()
        || is_folder
        || (is_called_one && !name.is_empty() && name != "this");
    is_spec.then(|| {
        (
            name,
            rest.strip_prefix(')')
                .filter(|_| aside.is_some())
                .unwrap_or(rest),
        )
    })
}

/// The prerequisite that starts at `first`, and the text after it.
fn id_or_range<'a, 't>(
    first: &WrittenId<'t>,
    paragraph: &Paragraph<'a>,
) -> (Prerequisite<'a>, &'t str) {
    let mut prerequisite = Prerequisite {
        first: paragraph.as_written(first.id),
        last: None,
        spec: None,
        span: paragraph.span(first.id),
    };
    let last = match after_any(first.rest, RANGE_SIGNS).and_then(reference) {
        Some(last) if id::depth(last.id) == id::depth(first.id) => last,
        _ => return (prerequisite, first.rest),
    };
    // `T013 to 015` ends at `T015`.
    let series = id::series(first.id);
    prerequisite.last = if !series.is_empty() && id::series(last.id).is_empty() {
        Some(Cow::Owned(format!("{series}{}", last.id)))
    } else {
        Some(Cow::Borrowed(paragraph.as_written(last.id)))
    };
    prerequisite.span.end = paragraph.span(last.id).end;
    (prerequisite, last.rest)
}

/// Whether `rest` starts on a new line, and not inside the brackets of `(depends on 2 keys)`.
fn ends_declaration(rest: &str, paragraph: &Paragraph) -> bool {
    paragraph.ends_line(paragraph.range(rest).start)
        && rest
            .chars()
            .take(LONGEST_ASIDE)
            .map(plain_char)
            .find(|c| matches!(c, '(' | ')'))
            != Some(')')
}

fn starts_with_noun(text: &str) -> bool {
    text.trim_start()
        .starts_with(|c: char| c.is_alphabetic() || c == '%')
}

/// An id in a list of prerequisites, and the text after it.
struct WrittenId<'a> {
    id: &'a str,
    rest: &'a str,
    follows_task_word: bool,
}

fn reference(text: &str) -> Option<WrittenId<'_>> {
    let after_word = after_any(text, TASK_WORDS).or_else(|| id::after_task_word(after_marks(text)));
    let (id, rest) = id::split(after_marks(after_word.unwrap_or(text)))?;
    Some(WrittenId {
        id,
        rest,
        follows_task_word: after_word.is_some(),
    })
}

/// Skips a short note in brackets, as in `T001 (schema), T002`.
fn after_aside(text: &str) -> &str {
    let Some(aside) = text.trim_start().strip_prefix(is_any_of("(")) else {
        return text;
    };
    let near = &aside[..floor_boundary(aside, LONGEST_ASIDE)];
    match near.match_indices(is_any_of(")")).next() {
        Some((at, close)) => &aside[at + close.len()..],
        None => text,
    }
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

//! The ways to say why a task is blocked.

use std::borrow::Cow;

use super::blocker_opening::{Opening, opening};
use super::paragraph::Paragraph;
use super::{EMPHASIS, label, sentence, wording};
use crate::source::Span;
use crate::source::text::strip_prefix_any_case;

pub const SIGN: &str = "⚠\u{fe0f}";

#[derive(Debug)]
pub struct Blocker<'a> {
    /// Empty after a bare sign. Wrapped lines are joined with a space.
    pub reason: Cow<'a, str>,
    /// Of the reason.
    pub span: Span,
    /// Whether words such as "Blocked" mark it. After a bare sign, the reason may be the task's own words.
    pub has_label: bool,
    /// All that must go for the blocker to be gone.
    pub extent: Span,
    /// The reason and the notes after it, if there are any.
    with_notes: Option<Box<str>>,
}

impl<'a> Blocker<'a> {
    /// The `⚠️ reason` in the rest of a `**Status**: Blocked` line, which is a slice of `source`.
    pub(super) fn after_status(rest: &'a str, source: &str) -> Option<Self> {
        let value = label::before_next_label(rest);
        let mut signs = value
            .match_indices('⚠')
            .filter_map(|(at, _)| Some((at, opening(&value[at..])?)));
        let labelled = signs.clone().find(|(_, opening)| opening.has_label);
        let (at, opening) =
            labelled.or_else(|| signs.find(|(at, _)| !sentence::is_enclosed(value, *at)))?;
        Some(Self {
            reason: opening.rest.into(),
            span: Span::of(opening.rest, source),
            has_label: opening.has_label || !value[..at].contains(char::is_alphanumeric),
            extent: Span::of(&value[value[..at].trim_end().len()..], source),
            with_notes: None,
        })
    }

    /// The part of its extent that is surely the blocker. A reason may be wrapped, but a prerequisite, a
    /// label or a line that does not plainly go on with it may as well be what someone added after it.
    pub fn sure_extent(&self, source: &str) -> Span {
        let (reason, start) = (&source[self.span.range()], self.span.start);
        if !source[self.span.end..self.extent.end.max(self.span.end)]
            .trim()
            .is_empty()
        {
            // Emphasis closes it.
            return self.extent;
        }
        let next_word = |at: usize| {
            let words = reason[at..].trim_start_matches(|c: char| c.is_whitespace() || c == '>');
            words.split(char::is_whitespace).next().unwrap_or_default()
        };
        let goes_on = |word: &str| word.starts_with(char::is_lowercase) && !word.contains('/');
        let mut code = Code::default();
        let mut is_label = |at: usize| {
            let word = next_word(at);
            word.contains([':', '：'])
                && !word.contains("://")
                && !sentence::is_enclosed(reason, at)
                && !code.covers(reason, at)
        };
        let is_on_status_line = !source[self.extent.start..start].contains(char::is_alphabetic);
        let ends = reason.char_indices().filter_map(|(at, c)| {
            let rest = &reason[at..];
            let is_end = match c {
                '\r' | '\n' => !goes_on(next_word(at)),
                '.' if rest.starts_with(". ") => {
                    is_on_status_line && next_word(at + 1).starts_with(char::is_uppercase)
                }
                ' ' => match rest.strip_prefix(" | ").or(rest.strip_prefix(" · ")) {
                    Some(after) => is_label(reason.len() - after.len()),
                    None => strip_prefix_any_case(rest, " (depends on").is_some(),
                },
                _ => false,
            };
            is_end.then_some(at)
        });
        ends.min()
            .map_or(self.extent, |end| Span::new(self.extent.start, start + end))
    }

    /// Whether `other` is this reason, however the paragraph was wrapped when it was copied.
    pub fn agrees_with(&self, other: &str) -> bool {
        wording::same_words(&self.reason, other)
            || wording::same_up_to_a_note(self.with_notes.as_deref().unwrap_or(&self.reason), other)
    }
}

/// Where in a paragraph a blocker may stand. One with a label may always start a line.
#[derive(Clone, Copy)]
pub struct BlockerPlaces {
    /// The length of the task's own words, in which a sign needs no label.
    pub own_words: usize,
    pub is_within_lines: bool,
}

/// Adds the paragraph's blockers to `found`. Returns where the first starts in its text.
pub fn read<'a>(
    paragraph: &Paragraph<'a>,
    places: BlockerPlaces,
    found: &mut Vec<Blocker<'a>>,
) -> Option<usize> {
    let text = paragraph.text();
    let mut first = None;
    let mut read_up_to = 0;
    let mut code = Code::default();
    for at in possible_starts(text) {
        if at < read_up_to {
            continue;
        }
        let Some(opening) = opening(&text[at..]) else {
            continue;
        };
        let is_own_line = opening.has_label
            && paragraph.line_starting_at(at).is_some()
            && (at > 0 || places.own_words == 0);
        let is_inline = places.is_within_lines
            && (opening.has_label || at < places.own_words)
            && follows_text(&text[..at])
            && !code.covers(text, at)
            && !is_text(text, at, &opening);
        if !is_own_line && !is_inline {
            continue;
        }
        let (reason, end) = reason(paragraph, &opening);
        // `Show the _Blocked: why_ badge` only speaks of one.
        let is_mention = !is_own_line && opening.has_label && goes_on_after(paragraph, end);
        if is_mention {
            continue;
        }
        read_up_to = end;
        let mut extent = extent(paragraph, at, end);
        if let Some(previous) = found.last() {
            extent.start = extent.start.max(previous.extent.end);
        }
        let has_notes = first.is_none() && end < text.len();
        found.push(Blocker {
            reason: paragraph.keep(reason),
            span: paragraph.span(reason),
            has_label: opening.has_label,
            extent,
            with_notes: has_notes.then(|| opening.rest.into()),
        });
        first.get_or_insert(at);
    }
    first
}

fn is_text(text: &str, at: usize, opening: &Opening) -> bool {
    let sign = &text[at..text.len() - opening.rest.len()];
    sentence::is_enclosed(text, at)
        || (!opening.has_label && sentence::is_word_of_sentence(&text[..at], sign, opening.rest))
}

/// Each sign, and each emphasis mark that starts a word.
fn possible_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let sign = SIGN.as_bytes()[0];
    memchr::memchr3_iter(b'*', b'_', sign, bytes)
        .filter(move |&at| at == 0 || bytes[at] == sign || bytes[at - 1].is_ascii_whitespace())
}

/// The reason, and where the blocker ends: before the next note, or where its emphasis closes.
fn reason<'t>(paragraph: &'t Paragraph, opening: &Opening<'t>) -> (&'t str, usize) {
    let Opening {
        rest, open_marks, ..
    } = *opening;
    let start = paragraph.range(rest).start;
    // A sign with no reason must not take the note beneath it for one.
    if paragraph.line_starting_at(start).is_some() && label::starts_note_at(paragraph, start) {
        let end = start - 1;
        return (&paragraph.text()[end..end], end);
    }
    let mut written = rest;
    // The reason may have emphasis of its own.
    let (mut depth, mut word_start) = (1, 0);
    for at in label::later_words(rest) {
        let word = without_stop(rest[std::mem::replace(&mut word_start, at)..at].trim_end());
        depth += i32::from(word.starts_with(open_marks) && word != open_marks)
            - i32::from(word.ends_with(open_marks));
        let is_closed = !open_marks.is_empty() && depth <= 0;
        if is_closed || starts_other_words(paragraph, start + at) {
            written = rest[..at].trim_end();
            break;
        }
    }
    let closed = without_stop(written).strip_suffix(open_marks);
    let reason = closed.filter(|_| !open_marks.is_empty()).unwrap_or(written);
    (reason.trim_end(), start + written.len())
}

/// The blocker with the space or line break that leads to it. A line that goes on after the
/// blocker keeps its break and its bullet.
fn extent(paragraph: &Paragraph, start: usize, end: usize) -> Span {
    let text = paragraph.text();
    let end_in_source = paragraph.in_source(end);
    match paragraph.line_starting_at(start) {
        Some(line) if paragraph.ends_line(end) => Span::new(line.end_of_previous, end_in_source),
        Some(_) => {
            let next_word = text.len() - text[end..].trim_start().len();
            paragraph.span(&text[start..next_word])
        }
        None => paragraph.span(&text[text[..start].trim_end().len()..end]),
    }
}

/// Whether a note starts at this word, or a line with a plain label such as `File:`.
fn starts_other_words(paragraph: &Paragraph, at: usize) -> bool {
    let is_label = |line: &str| {
        ["File:", "Files:"]
            .iter()
            .any(|label| line.starts_with(label))
    };
    label::starts_note_at(paragraph, at)
        || paragraph
            .line_starting_at(at)
            .is_some_and(|line| is_label(line.text))
}

fn without_stop(words: &str) -> &str {
    words.trim_end_matches(['.', ',', ';'])
}

/// Whether the sentence goes on after this place, on the same line.
fn goes_on_after(paragraph: &Paragraph, end: usize) -> bool {
    let text = paragraph.text();
    let next_word = text.len() - text[end..].trim_start().len();
    next_word < text.len()
        && !paragraph.ends_line(end)
        && !label::starts_note_at(paragraph, next_word)
}

fn follows_text(before: &str) -> bool {
    before
        .chars()
        .rev()
        .any(|c| !c.is_whitespace() && !EMPHASIS.contains(&c))
}

/// Follows the code spans of a text from left to right.
#[derive(Default)]
struct Code {
    read_up_to: usize,
    is_open: bool,
    last_backtick: Option<usize>,
}

impl Code {
    fn covers(&mut self, text: &str, at: usize) -> bool {
        let backticks = text[self.read_up_to..at].matches('`').count();
        self.is_open ^= backticks % 2 == 1;
        self.read_up_to = at;
        // A backtick that nothing closes is only text.
        let last = self
            .last_backtick
            .get_or_insert_with(|| text.rfind('`').unwrap_or(0));
        self.is_open && at < *last
    }
}

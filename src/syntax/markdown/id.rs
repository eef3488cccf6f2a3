//! Task ids: what counts as one, and how they nest and sort.

use super::EMPHASIS;
use crate::source::text::strip_prefix_any_case;

/// A longer run of dotted numbers is not an id. This also bounds how deep tasks nest.
const MAX_PARTS: usize = 16;

/// Splits an id such as `1.2b` or `T-004` off the front of the text.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let mut end = match bytes {
        [b'T', b'-', ..] => 2,
        [b'T', ..] => 1,
        _ => 0,
    };
    let is_t_id = end > 0;
    for _ in 0..MAX_PARTS {
        let digits = bytes[end..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        if digits == 0 {
            return None;
        }
        end += digits;
        // One letter may follow a number.
        match bytes.get(end) {
            Some(b'a'..=b'f') => end += 1,
            Some(letter) if is_t_id && letter.is_ascii_alphabetic() => end += 1,
            _ => {}
        }
        match bytes[end..] {
            [b'.', b'0'..=b'9', ..] => end += 1,
            [next, ..] if next.is_ascii_alphanumeric() => return None,
            _ => return Some(text.split_at(end)),
        }
    }
    None
}

/// Whether the id is one number, which needs punctuation or the word `Task` to be told from a
/// quantity.
pub fn is_bare_number(id: &str) -> bool {
    !id.starts_with('T') && !id.contains('.')
}

/// The start of a task's text.
pub struct Lead<'a> {
    pub id: &'a str,
    /// What ends the id: `.`, `:`, `)` or nothing.
    pub punctuation: Option<char>,
    pub is_optional: bool,
    /// Emphasis that opens before the id and closes later.
    pub open_marks: &'a str,
    pub rest: &'a str,
}

impl<'a> Lead<'a> {
    /// An id with no punctuation or emphasis, and the text after it.
    pub fn new(id: &'a str, rest: &'a str) -> Self {
        Self {
            id,
            punctuation: None,
            is_optional: false,
            open_marks: "",
            rest,
        }
    }
}

/// Reads an id that may be emphasised or follow one of `words`. Also returns which word it
/// followed.
pub fn lead<'a>(text: &'a str, words: &[&'static str]) -> Option<(Lead<'a>, Option<&'static str>)> {
    let unmarked = text.trim_start_matches(EMPHASIS);
    let open_marks = &text[..text.len() - unmarked.len()];
    if let Some((id, rest)) = split(unmarked) {
        return Some((finish_lead(open_marks, id, rest)?, None));
    }
    for &word in words {
        if let Some(after_word) = strip_prefix_any_case(unmarked, word)
            && after_word.starts_with(char::is_whitespace)
            && let Some((id, rest)) = split(after_word.trim_start())
        {
            return Some((finish_lead(open_marks, id, rest)?, Some(word)));
        }
    }
    None
}

/// Reads the marks between an id and the next space. Anything else there means that it was no id.
fn finish_lead<'a>(open_marks: &'a str, id: &'a str, rest: &'a str) -> Option<Lead<'a>> {
    let mut lead = Lead {
        open_marks,
        ..Lead::new(id, rest)
    };
    while let Some(next) = lead.rest.chars().next()
        && !next.is_whitespace()
    {
        lead.rest = &lead.rest[next.len_utf8()..];
        if let Some(still_open) = lead.open_marks.strip_suffix(next) {
            lead.open_marks = still_open;
            continue;
        }
        match next {
            '.' | ':' | ')' if lead.punctuation.is_none() => lead.punctuation = Some(next),
            // No space follows a full-width colon.
            '：' => {
                lead.punctuation = Some(':');
                break;
            }
            '\\' if lead.rest.starts_with('*') => {}
            '*' => lead.is_optional = true,
            _ => return None,
        }
    }
    Some(lead)
}

/// The ids that could be this one's parent, nearest first: `1.2`, then `1`, for `1.2.3`.
pub fn prefixes(id: &str) -> impl Iterator<Item = &str> {
    id.bytes()
        .enumerate()
        .rev()
        .filter(|&(_, byte)| byte == b'.')
        .map(|(dot, _)| &id[..dot])
}

pub fn depth(id: &str) -> usize {
    prefixes(id).count()
}

/// Orders ids of one kind and depth as numbers of any length, and keeps the others apart from them.
pub fn sort_key(id: &str) -> (bool, usize, Vec<(usize, &str, &str)>) {
    let parts = id.trim_start_matches(['T', '-']).split('.');
    (
        id.starts_with('T'),
        depth(id),
        parts.map(part_sort_key).collect(),
    )
}

/// Numbers compare by length and then by digits, so that none is too long to sort.
fn part_sort_key(part: &str) -> (usize, &str, &str) {
    let digits = part.trim_end_matches(char::is_alphabetic);
    let number = digits.trim_start_matches('0');
    let suffix = &part[digits.len()..];
    (number.len(), number, suffix)
}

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
    let is_suffix =
        |byte: &u8| matches!(byte, b'a'..=b'f') || (is_t_id && byte.is_ascii_alphabetic());
    for _ in 0..MAX_PARTS {
        let digits = bytes[end..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        if digits == 0 {
            return None;
        }
        end += digits;
        end += usize::from(bytes.get(end).is_some_and(is_suffix));
        match bytes[end..] {
            [b'.', b'0'..=b'9', ..] => end += 1,
            [next, ..] if next.is_ascii_alphanumeric() => return None,
            _ => return Some(text.split_at(end)),
        }
    }
    None
}

/// Whether the id is one number, which needs punctuation or the word `Task` to be told from a quantity.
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

/// Reads an id that may be emphasised or follow one of `words`. Also returns which word it followed.
pub fn lead<'a>(text: &'a str, words: &[&'static str]) -> Option<(Lead<'a>, Option<&'static str>)> {
    let unmarked = text.trim_start_matches(EMPHASIS);
    let mut open_marks = &text[..text.len() - unmarked.len()];
    let after_word = |word: &&'static str| {
        let rest = strip_prefix_any_case(unmarked, word)?.strip_prefix(char::is_whitespace)?;
        Some((split(rest.trim_start())?, Some(*word)))
    };
    let ((id, mut rest), word) = split(unmarked)
        .map(|id| (id, None))
        .or_else(|| words.iter().find_map(after_word))?;
    let (mut punctuation, mut is_optional) = (None, false);
    while let Some(next) = rest.chars().next().filter(|c| !c.is_whitespace()) {
        match next {
            _ if open_marks.ends_with(next) => open_marks = &open_marks[..open_marks.len() - 1],
            '.' | ':' | ')' if punctuation.is_none() => punctuation = Some(next),
            // No space follows a full-width colon.
            '：' => {
                return Some((
                    Lead {
                        id,
                        punctuation: Some(':'),
                        is_optional,
                        open_marks,
                        rest: &rest[3..],
                    },
                    word,
                ));
            }
            '\\' if rest.starts_with("\\*") => {}
            '*' => is_optional = true,
            _ => return None,
        }
        rest = &rest[next.len_utf8()..];
    }
    Some((
        Lead {
            id,
            punctuation,
            is_optional,
            open_marks,
            rest,
        },
        word,
    ))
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
    let part_key = |part| {
        let digits = str::trim_end_matches(part, char::is_alphabetic);
        let number = digits.trim_start_matches('0');
        (number.len(), number, &part[digits.len()..])
    };
    (
        id.starts_with('T'),
        depth(id),
        id.trim_start_matches(['T', '-'])
            .split('.')
            .map(part_key)
            .collect(),
    )
}

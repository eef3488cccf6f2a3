//! Task ids: what counts as one, and how they nest and sort.

use super::EMPHASIS;
use crate::source::text::{is_unspaced, strip_prefix_any_case};
use crate::syntax::vocabulary;

/// A longer run of dotted numbers is not an id. This also bounds how deep tasks nest.
const MAX_PARTS: usize = 16;

/// Prefixes that number requirements, checks or standards, and never tasks.
const OTHER_SERIES: [&str; 17] = [
    "FR", "NFR", "SC", "AC", "US", "REQ", "CHK", "UTF", "SHA", "AES", "RSA", "ISO", "RFC", "CVE",
    "GPT", "TLS", "HTTP",
];

/// Splits an id such as `1.2b`, `T-004`, `P0.1` or `FIX-1` off the front of the text.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let mut end = first_part(text)?;
    let is_t_id = series(text) == "T";
    for _ in 0..MAX_PARTS {
        end += letter_after_number(&bytes[end..], is_t_id);
        match &bytes[end..] {
            [b'.', b'0'..=b'9', ..] => end += 1 + count(&bytes[end + 1..], u8::is_ascii_digit),
            // As in `1.V`, for a verification.
            [b'.', b'A'..=b'Z'] | [b'.', b'A'..=b'Z', b' ' | b'.' | b':' | b'*', ..] => end += 2,
            [next, ..] if next.is_ascii_alphanumeric() => return None,
            rest if is_t_id => return Some(text.split_at(end + suffix(rest))),
            _ => return Some(text.split_at(end)),
        }
    }
    None
}

/// The length of an id's first part, less any letter after its number.
fn first_part(text: &str) -> Option<usize> {
    let capitals = count(text.as_bytes(), u8::is_ascii_uppercase);
    let (series, rest) = text.split_at(capitals);
    let number = match rest.strip_prefix('-') {
        Some(number) if capitals > 0 => number,
        _ => rest,
    };
    let digits = count(number.as_bytes(), u8::is_ascii_digit);
    let next_part = number[digits..].strip_prefix('.').unwrap_or_default();
    let next_digits = count(next_part.as_bytes(), u8::is_ascii_digit);
    let is_id = match (capitals, digits) {
        (0, _) => digits > 0,
        _ if OTHER_SERIES.contains(&series) => false,
        (_, 1..) if series == "T" || number.len() < rest.len() => true,
        // `P0.1`, but not `S3`.
        (1, 1..) => next_digits > 0,
        // `A.1`, but not `H.264`.
        (1..=4, 0) => number.len() == rest.len() && (1..=2).contains(&next_digits),
        _ => false,
    };
    is_id.then_some(text.len() - number.len() + digits)
}

/// One letter may follow a number. A capital is more often a unit, as in `2.4G`.
fn letter_after_number(rest: &[u8], is_t_id: bool) -> usize {
    match rest {
        [b'a'..=b'f', ..] | [b'A'..=b'Z', b'.', b'0'..=b'9', ..] => 1,
        [letter, ..] if is_t_id && letter.is_ascii_alphabetic() => 1,
        _ => 0,
    }
}

/// The length of the `-TEST` of `T005-TEST`, or the `-1` of `T158-1`.
fn suffix(rest: &[u8]) -> usize {
    let Some(word) = rest.strip_prefix(b"-") else {
        return 0;
    };
    let length = count(word, u8::is_ascii_alphanumeric);
    let is_suffix =
        length == count(word, u8::is_ascii_digit) || length == count(word, u8::is_ascii_uppercase);
    if length > 0 && is_suffix {
        1 + length
    } else {
        0
    }
}

fn count(bytes: &[u8], is_wanted: fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| is_wanted(byte)).count()
}

/// The capitals that an id starts with: `T` for `T-004`, and none for `1.2`.
pub fn series(id: &str) -> &str {
    &id[..count(id.as_bytes(), u8::is_ascii_uppercase)]
}

/// Whether the id is one number, which needs punctuation or the word `Task` to be told from a
/// quantity.
pub fn is_bare_number(id: &str) -> bool {
    series(id).is_empty() && !id.contains('.')
}

/// Whether it is like `1.2` or `T004`. Other ids could as well name a ticket or a criterion.
pub fn is_common(id: &str) -> bool {
    matches!(series(id), "" | "T")
}

/// Whether it is like `FIX-1`, which beneath a task is more likely the name of a check.
pub fn is_tag(id: &str) -> bool {
    let series = series(id);
    !matches!(series, "T" | "TASK") && id[series.len()..].starts_with('-')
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

/// The same after "Task" in another language. That is for headings alone: lists use such a box to
/// recap a task.
pub fn translated_lead(text: &str) -> Option<(Lead<'_>, Option<&'static str>)> {
    let unmarked = text.trim_start_matches(EMPHASIS);
    let (id, rest) = split(after_task_word(unmarked)?.trim_start())?;
    let lead = finish_lead(&text[..text.len() - unmarked.len()], id, rest)?;
    Some((lead, Some("Task")))
}

/// The text after "Task" in any language that we know. Chinese and Japanese need no space there.
pub fn after_task_word(text: &str) -> Option<&str> {
    let mut words = std::iter::once("task").chain(vocabulary::TASK.iter());
    words.find_map(|word| {
        strip_prefix_any_case(text, word)
            .filter(|rest| rest.starts_with(char::is_whitespace) || word.ends_with(is_unspaced))
    })
}

/// Whether `next` is the id that comes straight after `id` among its siblings.
pub fn is_successor(id: &str, next: &str) -> bool {
    fn stem_and_number(id: &str) -> Option<(&str, u64)> {
        let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem, id[stem.len()..].parse().ok()?))
    }
    stem_and_number(id)
        .zip(stem_and_number(next))
        .is_some_and(|(id, next)| id.0 == next.0 && id.1.checked_add(1) == Some(next.1))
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
        // Chinese and Japanese put no space before a bracket, or after the punctuation.
        if matches!(next, '（' | '【') || (lead.punctuation.is_some() && is_unspaced(next)) {
            break;
        }
        lead.rest = &lead.rest[next.len_utf8()..];
        if let Some(still_open) = lead.open_marks.strip_suffix(next) {
            lead.open_marks = still_open;
            continue;
        }
        match next {
            '.' | ':' | ')' if lead.punctuation.is_none() => lead.punctuation = Some(next),
            // No space follows full-width punctuation.
            '：' | '、' | '．' | '）' => {
                lead.punctuation = Some(if next == '）' { ')' } else { ':' });
                break;
            }
            '\\' if lead.rest.starts_with(['*', '.', ')']) => {}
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
pub fn sort_key(id: &str) -> (&str, usize, Vec<(usize, &str, &str)>) {
    let series = series(id);
    let parts = id[series.len()..].trim_start_matches('-').split('.');
    (series, depth(id), parts.map(part_sort_key).collect())
}

/// Numbers compare by length and then by digits, so that none is too long to sort.
fn part_sort_key(part: &str) -> (usize, &str, &str) {
    let (digits, suffix) = part.split_at(count(part.as_bytes(), u8::is_ascii_digit));
    let number = digits.trim_start_matches('0');
    (number.len(), number, suffix)
}

//! A task's notes: what stands in brackets, or is set off at its start or its end. The rest are its
//! own words.

use crate::source::text::{is_any_of, strip_prefix_any_case, strip_word};
use crate::syntax::vocabulary::{CALLED_OFF, LINKS, NOT_NEEDED, NOT_YET, OPTIONAL, Words};

pub const NOT_DONE: [Words; 3] = [CALLED_OFF, NOT_NEEDED, NOT_YET];

/// What sets a closing remark off.
const REMARK_SIGNS: [&str; 9] = [" - ", " -- ", " – ", "—", " → ", "; ", " **", "~~ ", " ⚠"];

/// For each byte, whether it may be part of what sets a note off. A table, since every word of every
/// open task is held against it.
static IS_SIGN: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0);
    while byte < 0x80 {
        table[byte as usize] =
            matches!(byte, b'(' | b'[' | b'-' | b'*' | b',' | b':' | b';' | b'~');
        byte += 1;
    }
    table
};

pub struct Parts<'t> {
    pub own: Vec<&'t str>,
    pub notes: Vec<&'t str>,
}

/// False for most tasks, which spares them a closer look. A tag such as `[P]` is no note.
pub fn may_have_notes(description: &str) -> bool {
    let bytes = description.as_bytes();
    let is_tag_at = |at: usize| {
        description[at + 1..]
            .split_once([']', ')'])
            .is_some_and(|(inside, _)| is_tag(inside))
    };
    let mut signs = bytes
        .iter()
        .enumerate()
        .filter(|&(_, &byte)| IS_SIGN[usize::from(byte)]);
    signs.any(|(at, &byte)| match byte {
        b'(' | b'[' => !is_tag_at(at),
        b'-' | b'*' => at > 0 && bytes[at - 1] == b' ',
        _ => true,
    })
}

impl<'t> Parts<'t> {
    pub fn of(description: &'t str) -> Self {
        let mut parts = Self {
            own: Vec::new(),
            notes: Vec::new(),
        };
        let mut rest = description;
        if let Some((label, after)) = shouted_label(rest) {
            parts.notes.push(label);
            rest = after;
        }
        while let Some((before, inside, after)) = next_aside(rest) {
            if remark_start(before).is_some() {
                break;
            }
            parts.own.push(before);
            if !is_tag(inside) {
                parts.notes.push(inside);
            }
            rest = after;
        }
        // What is emphasised at the very start is a title.
        let has_words = parts.own.iter().any(|own| has_letters(own));
        let remark = remark_start(rest).filter(|&at| has_words || has_letters(&rest[..at]));
        let (own, remark) = rest.split_at(remark.unwrap_or(rest.len()));
        parts.own.push(own);
        parts.notes.push(remark);
        parts.notes.retain(|note| has_letters(note));
        parts
    }
}

/// The notes alone.
pub fn notes_in(description: &str) -> Vec<&str> {
    if may_have_notes(description) {
        Parts::of(description).notes
    } else {
        Vec::new()
    }
}

/// Whether a note says that the work was given up, or not done here.
pub fn says_not_done(note: &str) -> bool {
    NOT_DONE.into_iter().any(|words| says(note, words))
}

/// Whether a note starts with one of these words, and uses it of the task.
pub fn gives_up(note: &str, words: Words) -> bool {
    let start = first_word_on(note);
    words.iter().any(|word| {
        strip_word(start, word).is_some_and(|rest| stands_alone(word, rest) && !lists_more(rest))
    })
}

/// The note from its first word on. What follows a warning sign is a caution, and decides nothing.
fn first_word_on(note: &str) -> &str {
    note.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '⚠')
}

/// As in `(cancelled, paid or open)`, where the word is one of several names.
fn lists_more(rest: &str) -> bool {
    let Some(others) = rest
        .trim_start()
        .strip_prefix(is_any_of(",|、"))
        .or(rest.strip_prefix(" and "))
    else {
        return false;
    };
    let next = others.split(is_any_of(",|、")).next().unwrap_or(others);
    let mut words = next.split_whitespace();
    matches!(words.nth(1), None | Some("or" | "and"))
}

/// In `- log skipped rows`, the word describes the work. `rest` is the text after the word.
fn stands_alone(word: &str, rest: &str) -> bool {
    let next = rest.strip_prefix(' ').unwrap_or_default();
    let next = next
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    let is_joined = rest
        .strip_prefix(['/', '_', '-'])
        .is_some_and(|more| more.starts_with(char::is_alphanumeric));
    let is_linked = word.ends_with(" of") || LINKS.contains(&next.to_lowercase());
    !is_joined && (!word.is_ascii() || next.is_empty() || is_linked)
}

/// Whether a note has one of these words, and uses it of the task.
pub fn says(note: &str, words: Words) -> bool {
    word_starts(note).any(|from| {
        words.iter().any(|word| {
            strip_word(from, word)
                .is_some_and(|rest| word.contains([' ', '\'']) || stands_alone(word, rest))
        })
    })
}

pub fn says_optional(note: &str) -> bool {
    let note = first_word_on(note);
    OPTIONAL.iter().any(|word| {
        strip_prefix_any_case(note, word).is_some_and(|rest| {
            !word.is_ascii() || !rest.trim_start().starts_with(char::is_alphabetic)
        })
    })
}

/// The text from each place where a word may start, which is not within a path.
fn word_starts(text: &str) -> impl Iterator<Item = &str> {
    // Notes are short, and this bounds the work on one that is not.
    const LONGEST: usize = 200;
    let is_joined = |c: char| c.is_ascii_alphanumeric() || c == '/';
    let starts = text.char_indices().take(LONGEST).map(|(at, _)| at);
    starts
        .filter(move |&at| !text[..at].ends_with(is_joined))
        .map(|at| &text[at..])
}

fn has_letters(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// `[P]`, `(P)` or `[US1]`.
fn is_tag(inside: &str) -> bool {
    let letters = inside.trim_end_matches(|c: char| c.is_ascii_digit() || c == '\\');
    letters.len() <= 2 && letters.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// The `SKIPPED` of `SKIPPED: Fuzz the parser`, and the text after it.
fn shouted_label(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = text.split_once(':')?;
    let word = label.trim_matches(|c: char| !c.is_alphanumeric());
    let is_shouted = word.len() > 2 && word.chars().all(|c| c.is_uppercase() || " /".contains(c));
    is_shouted.then_some((word, rest))
}

/// The text before the next brackets, inside them and after them. Those of a call, a path or a link
/// do not count.
fn next_aside(text: &str) -> Option<(&str, &str, &str)> {
    let opens = |c: char| is_any_of("([")(c) || c == '【';
    let closes = |c: char| is_any_of(")]")(c) || c == '】';
    let mut open = None;
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        if opens(c) {
            if depth == 0 {
                open = Some((at, at + c.len_utf8()));
            }
            depth += 1;
        } else if closes(c) && depth > 0 {
            depth -= 1;
            let (start, inside) = open?;
            let (before, after) = (&text[..start], &text[at + c.len_utf8()..]);
            let is_attached = c.is_ascii()
                && (before.ends_with(|c: char| c.is_ascii_alphanumeric() || "/`".contains(c))
                    || after.starts_with(['/', '(']));
            if depth == 0 && !is_attached {
                return Some((before, &text[inside..at], after));
            }
        }
    }
    None
}

fn remark_start(text: &str) -> Option<usize> {
    // After a comma it takes more, as in `, deferred to v2`.
    let comma =
        memchr::memrchr_iter(b',', text.as_bytes()).find(|&at| text[at + 1..].starts_with(' '));
    let after_comma = comma.filter(|&at| {
        let mut rests = CALLED_OFF
            .iter()
            .chain(NOT_NEEDED.iter())
            .filter_map(|word| strip_word(&text[at + 2..], word));
        rests.any(|rest| {
            [" to ", " by ", " until "]
                .iter()
                .any(|link| rest.starts_with(link))
        })
    });
    let mut starts =
        (0..text.len()).filter(|&at| matches!(text.as_bytes()[at], b' ' | b';' | b'~' | 0xe2));
    let sign = starts.find(|&at| {
        !text[at..]
            .strip_prefix(' ')
            .is_some_and(|word| word.starts_with(|c: char| c.is_ascii_alphanumeric()))
            && REMARK_SIGNS.iter().any(|sign| text[at..].starts_with(sign))
    });
    sign.into_iter().chain(after_comma).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_is_known_by_its_place_and_not_by_its_words() {
        for (description, notes) in [
            ("[P] [US1] Draw the chart (reopened)", &["reopened"][..]),
            ("潮汐表を描画する（未実装）", &["未実装"]),
            ("Fuzz - SKIPPED (no time)", &[" - SKIPPED (no time)"]),
            ("**DEFERRED**: Fuzz", &["DEFERRED"]),
            ("[P] **Fuzz** the parser", &[]),
            ("Call parse(text) in app/(auth)/[id]/page.tsx", &[]),
            ("Log rows that were skipped", &[]),
        ] {
            assert_eq!(Parts::of(description).notes, notes, "{description}");
        }
    }

    #[test]
    fn a_word_in_a_note_must_speak_of_the_task() {
        for note in ["SKIPPED", "deferred to v2", "N/A for the web", "已跳过"] {
            assert!(says_not_done(note), "{note}");
        }
        for note in ["log skipped rows", "domain/account.py", "skipped_rows"] {
            assert!(!says_not_done(note), "{note}");
        }
    }
}

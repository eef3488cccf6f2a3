//! Whether a warning sign is one of a sentence's words, and so starts no blocker.

use crate::source::floor_boundary;
use crate::source::text::plain_char;
use crate::syntax::vocabulary::{LEAD_INS, PARTICLES};

const PAIRS: [(char, char); 8] = [
    ('(', ')'),
    ('[', ']'),
    ('“', '”'),
    ('‘', '’'),
    ('«', '»'),
    ('「', '」'),
    ('『', '』'),
    ('【', '】'),
];
/// In bytes, on either side. This bounds the work on a line that is nothing but signs.
const NEAR: usize = 400;

/// Whether this place is within brackets or quotes.
pub fn is_enclosed(text: &str, at: usize) -> bool {
    if text[..at].trim_end_matches(super::EMPHASIS).ends_with('(') {
        return true;
    }
    let before = &text[floor_boundary(text, at.saturating_sub(NEAR))..at];
    let after = &text[at..floor_boundary(text, at + NEAR)];
    // A closing mark that nothing opened, as in `:)`, closes nothing.
    let in_pair = PAIRS.iter().any(|&(open, close)| {
        let depth = before.chars().map(plain_char).fold(0_usize, |depth, c| {
            (depth + usize::from(c == open)).saturating_sub(usize::from(c == close))
        });
        depth > 0 && after.chars().any(|c| plain_char(c) == close)
    });
    // An apostrophe, or the mark of inches, follows a letter or a digit.
    let in_straight = |quote: char| {
        before.rsplit_once(quote).is_some_and(|(outside, _)| {
            outside
                .chars()
                .next_back()
                .is_none_or(|c| c.is_whitespace() || c == '(')
        }) && after.contains(quote)
    };
    in_pair || in_straight('"') || in_straight('\'')
}

/// `before` ends where a sign starts, and `after` is the text that follows the sign.
pub fn is_word_of_sentence(before: &str, sign: &str, after: &str) -> bool {
    let is_glued = before.ends_with(char::is_alphabetic)
        && !sign.ends_with(char::is_whitespace)
        && after.starts_with(char::is_alphabetic);
    let starts_reason =
        PARTICLES.contains(last_word(before)) && after.starts_with(char::is_uppercase);
    is_glued || (ends_in_lead_in(before) && !starts_reason)
}

/// Whether the last word is an article or a preposition. A capital is a name, as in `Plan A`.
fn ends_in_lead_in(text: &str) -> bool {
    LEAD_INS.contains(last_word(text))
}

fn last_word(text: &str) -> &str {
    text.split_whitespace().next_back().unwrap_or_default()
}

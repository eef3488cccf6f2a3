//! Tasks that are struck through.

use super::Entry;
use crate::syntax::vocabulary::NOT_DONE;

const STRIKE: &str = "~~";

/// Whether all of an entry's words are struck through. Tags such as `[P]` may stand before them, and
/// a remark after them, but not words that take their place.
pub fn is_struck(entry: &Entry, source: &str) -> bool {
    let description = entry.description.span;
    let whole = &source[entry.line.start..description.end.max(entry.line.start)];
    if memchr::memchr(b'~', whole.as_bytes()).is_none() {
        return false;
    }
    let (lead, words) = whole.split_at(description.start - entry.line.start);
    let opens_before_id = lead.matches(STRIKE).count() % 2 == 1;
    let from_strike = if opens_before_id {
        Some(words)
    } else {
        after_tags(words).strip_prefix(STRIKE)
    };
    from_strike
        .and_then(|text| text.split_once(STRIKE))
        .is_some_and(|(_, after)| is_remark(after))
}

fn after_tags(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '*', '_']);
        let tag = text.strip_prefix('[').and_then(|tag| tag.split_once(']'));
        match tag.map(|(_, rest)| rest).or(text.strip_prefix("(P)")) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// Nothing, or a note that starts by giving the work up. Other words may be the work that replaces it,
/// as in `~~Add OK button~~ Add cancel button`.
fn is_remark(after: &str) -> bool {
    let words = after
        .trim_start_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase();
    words.is_empty() || NOT_DONE.iter().any(|sign| words.starts_with(sign))
}

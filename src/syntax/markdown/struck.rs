//! Tasks that are struck through.

use super::Entry;
use super::notes::NOT_DONE;
use crate::source::text::{is_any_of, strip_word};
use crate::syntax::vocabulary::{STATUS_PASS, Words};

const STRIKE: &str = "~~";

#[derive(Clone, Copy, PartialEq)]
pub enum Strike {
    Bare,
    WithReason,
}

/// Nothing unless all of an entry's words are struck through. Tags such as `[P]` may stand before
/// them, and a remark after them, but not words that take their place.
pub fn strike(entry: &Entry, source: &str) -> Option<Strike> {
    let description = entry.description.span;
    let whole = &source[entry.line.start..description.end.max(entry.line.start)];
    memchr::memchr(b'~', whole.as_bytes())?;
    let (lead, words) = whole.split_at(description.start - entry.line.start);
    let opens_before_id = lead.matches(STRIKE).count() % 2 == 1;
    let from_strike = if opens_before_id {
        Some(words)
    } else {
        after_tags(words).strip_prefix(STRIKE)
    };
    with_remark(from_strike?.split_once(STRIKE)?.1)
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

/// A remark stands in brackets, in bold or after a dash, or gives the work up. Other words may be the work that
/// replaces it, as in `~~Add OK button~~ Add cancel button`.
fn with_remark(after: &str) -> Option<Strike> {
    let words = after.trim_matches(|c: char| !c.is_alphanumeric());
    let lead = after.trim_end_matches(|c: char| c.is_whitespace() || "*_.。".contains(c));
    let lead =
        lead.trim_start_matches(|c: char| !c.is_alphanumeric() && !is_any_of("-–—([【")(c));
    let is_bold = after.trim_start().starts_with("**") && after.trim_end().ends_with("**");
    let is_set_off = is_bold
        || (lead.starts_with(['-', '–', '—']) && !lead.starts_with("->"))
        || (lead.starts_with(is_any_of("([【")) && lead.ends_with(is_any_of(")]】")));
    let mut giving_up = NOT_DONE.into_iter().flat_map(Words::iter);
    if words.is_empty() || (is_set_off && STATUS_PASS.contains(&words.to_lowercase())) {
        Some(Strike::Bare)
    } else {
        (is_set_off || giving_up.any(|word| strip_word(words, word).is_some()))
            .then_some(Strike::WithReason)
    }
}

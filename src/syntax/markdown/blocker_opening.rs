//! The sign or the label that opens a blocker.

use super::EMPHASIS;
use crate::source::text::strip_prefix_any_case;

pub const LABEL: &str = "Blocking issue";

pub struct Opening<'t> {
    pub has_label: bool,
    /// Emphasis that closes after the reason.
    pub open_marks: &'t str,
    /// The reason, and all after it.
    pub rest: &'t str,
}

/// Whether the text starts with `⚠️ Blocking issue:` or `_Blocked:`.
pub fn is_labelled(text: &str) -> bool {
    opening(text).is_some_and(|opening| opening.has_label)
}

pub fn opening(text: &str) -> Option<Opening<'_>> {
    let unmarked = text.trim_start_matches(EMPHASIS);
    let marks = &text[..text.len() - unmarked.len()];
    let (has_label, rest) = match after_sign(unmarked) {
        Some(rest) => match after_label(rest, LABEL) {
            Some(rest) => (true, rest),
            None => (false, rest),
        },
        None if marks.is_empty() => return None,
        None => (true, after_label(unmarked, "Blocked")?),
    };
    let is_closed = text[marks.len()..text.len() - rest.len()].contains(marks);
    Some(Opening {
        has_label,
        open_marks: if is_closed { "" } else { marks },
        rest,
    })
}

fn after_sign(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('⚠')?;
    Some(rest.trim_start_matches('\u{fe0f}').trim_start())
}

fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let rest = strip_prefix_any_case(text.trim_start_matches(EMPHASIS), label)?;
    let after_colon = rest.trim_start_matches(EMPHASIS).strip_prefix(':')?;
    Some(after_colon.trim_start_matches(EMPHASIS).trim_start())
}

//! The ways to say why a task is blocked.

use super::EMPHASIS;
use crate::source::Span;
use crate::source::text::strip_prefix_any_case;

pub const SIGN: &str = "⚠\u{fe0f}";
const LABEL: &str = "Blocking issue";

#[derive(Debug)]
pub struct Blocker<'a> {
    /// Empty after a bare sign.
    pub reason: &'a str,
    /// All that must go for the blocker to be gone.
    pub extent: Span,
}

/// Splits a task's line into its description and the blocker at its end.
/// A sign in code, or with no description before it, is only text.
pub fn split_off<'a>(line: &'a str, source: &str) -> Option<(&'a str, Blocker<'a>)> {
    let at = sign_outside_code(line)?;
    let description = line[..at].trim_end();
    let reason = after_sign(&line[at..])?;
    let blocker = Blocker {
        reason: after_label(reason, LABEL).unwrap_or(reason),
        extent: Span::of(&line[description.len()..], source),
    };
    Some((description, blocker))
}

/// The reason on a line that holds nothing but a blocker.
pub fn on_own_line(content: &str) -> Option<&str> {
    let unmarked = content.trim_start_matches(EMPHASIS);
    let is_marked = unmarked.len() < content.len();
    let reason = match after_sign(unmarked) {
        Some(rest) => after_label(rest, LABEL)?,
        None if is_marked => after_label(unmarked, "Blocked")?,
        None => return None,
    };
    let marks = &content[..content.len() - unmarked.len()];
    Some(reason.strip_suffix(marks).unwrap_or(reason).trim_end())
}

fn sign_outside_code(line: &str) -> Option<usize> {
    // Few lines have a sign, and this search is faster than the walk below.
    if !line.contains('⚠') {
        return None;
    }
    let last_backtick = line.rfind('`').unwrap_or(0);
    let mut has_open_backtick = false;
    let mut follows_text = false;
    for (at, c) in line.char_indices() {
        let is_in_code = has_open_backtick && at < last_backtick;
        if c == '⚠' && follows_text && !is_in_code {
            return Some(at);
        }
        if c == '`' {
            has_open_backtick = !has_open_backtick;
        }
        if !c.is_whitespace() && !EMPHASIS.contains(&c) {
            follows_text = true;
        }
    }
    None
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

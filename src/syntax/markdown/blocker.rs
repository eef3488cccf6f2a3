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
    line.find('⚠')?;
    let last_backtick = line.rfind('`').unwrap_or(0);
    let (mut is_in_code, mut follows_text) = (false, false);
    line.char_indices().find_map(|(at, c)| {
        let is_sign = c == '⚠' && follows_text && !(is_in_code && at < last_backtick);
        is_in_code ^= c == '`';
        follows_text |= !c.is_whitespace() && !EMPHASIS.contains(&c);
        is_sign.then_some(at)
    })
}

fn after_sign(text: &str) -> Option<&str> {
    Some(
        text.strip_prefix('⚠')?
            .trim_start_matches('\u{fe0f}')
            .trim_start(),
    )
}

fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let rest = strip_prefix_any_case(text.trim_start_matches(EMPHASIS), label)?;
    Some(
        rest.trim_start_matches(EMPHASIS)
            .strip_prefix(':')?
            .trim_start_matches(EMPHASIS)
            .trim_start(),
    )
}

//! How a heading with no box says that its work is finished.

use crate::syntax::vocabulary::STATUS_PASS;

/// In `Show ✅ icon on success`, the sign is one of the title's words.
pub fn has_tick_sign(heading: &str) -> bool {
    let Some((before, after)) = heading.split_once('✅') else {
        return false;
    };
    let next = after
        .split(|c: char| !c.is_alphanumeric())
        .find(|word| !word.is_empty());
    let is_in_sentence = before.trim_end().ends_with(char::is_alphabetic)
        && after.trim_start().starts_with(char::is_lowercase)
        && !next.is_some_and(|word| STATUS_PASS.contains(word));
    !is_in_sentence
}

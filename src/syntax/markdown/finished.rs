//! How a heading with no box says that its work is finished.

use super::EMPHASIS;
use crate::source::{Span, lines};

const FINISHED: [&str; 3] = ["complete", "completed", "done"];
const CONDITIONS: [&str; 9] = [
    "except", "but", "when", "once", "if", "after", "unless", "until", "pending",
];

/// `word` is the first of a status line, and a slice of `text`. `Done except tests`, `Completed 50%`
/// and a template's `Complete / In Progress` do not count.
pub fn says_finished(word: &str, text: &str) -> bool {
    let rest = lines(&text[Span::of(word, text).end..]).next();
    let rest = rest.unwrap_or_default().trim_start_matches(EMPHASIS);
    let next = rest.trim_start_matches([' ', ',', '(']).split(' ').next();
    let next = next.unwrap_or_default().trim_end_matches([')', ',']);
    let is_qualified = next.starts_with('/')
        || (next.ends_with('%') && next != "100%")
        || CONDITIONS.contains(&&*next.to_lowercase());
    is_finished_word(word) && !is_qualified
}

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
        && !next.is_some_and(is_finished_word);
    !is_in_sentence
}

fn is_finished_word(word: &str) -> bool {
    FINISHED
        .iter()
        .any(|known| word.eq_ignore_ascii_case(known))
}

//! When two descriptions say the same thing.

use unicode_normalization::UnicodeNormalization;

use super::hidden::before_comments;
use crate::source::text::fold_whitespace;

pub fn same_words(left: &str, right: &str) -> bool {
    left == right || plain_words(left) == plain_words(right)
}

/// The text in NFC, with whitespace folded and without emphasis marks, code marks and escapes.
/// The `_` in `snake_case` and the `*` in `a * b` are words, not marks.
pub fn plain_words(text: &str) -> String {
    let chars = unescaped_chars(before_comments(text.trim()));
    let mut plain = String::with_capacity(text.len());
    let mut start = 0;
    for run in chars.chunk_by(|left, right| left == right) {
        let end = start + run.len();
        if !is_emphasis(run, chars[..start].last(), chars.get(end)) {
            plain.extend(run);
        }
        start = end;
    }
    fold_whitespace(&plain)
}

/// The characters in NFC, without code marks and the backslashes that escape punctuation.
fn unescaped_chars(text: &str) -> Vec<char> {
    let mut chars = text.nfc().filter(|&c| c != '`').peekable();
    let mut kept = Vec::with_capacity(text.len());
    while let Some(c) = chars.next() {
        let is_escape = c == '\\' && chars.peek().is_some_and(char::is_ascii_punctuation);
        if !is_escape {
            kept.push(c);
        }
    }
    kept
}

/// Whether a run of one character is markup, given the characters on either side of it.
fn is_emphasis(run: &[char], before: Option<&char>, after: Option<&char>) -> bool {
    let sides = [before, after];
    match run {
        ['_', ..] => !sides
            .iter()
            .all(|side| side.is_some_and(char::is_ascii_alphanumeric)),
        ['*'] => !sides
            .iter()
            .all(|side| side.is_some_and(|c| c.is_whitespace())),
        ['*', ..] | ['~', '~', ..] => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_spacing_are_not_words() {
        assert!(same_words(
            "Fix  **the** `parse_id` _bug_",
            "Fix the parse\\_id bug"
        ));
        assert!(same_words("Cafe\u{301} ~~menu~~", "Café menu"));
        assert!(!same_words("Rename user_id", "Rename userid"));
        assert!(!same_words("Compute a * b", "Compute a b"));
        assert!(!same_words("fix it", "Fix it"));
    }
}

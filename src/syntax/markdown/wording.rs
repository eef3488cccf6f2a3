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
    let chars: Vec<char> = before_comments(text.trim())
        .nfc()
        .filter(|&c| c != '`')
        .collect();
    let is_escape =
        |at: usize| chars[at] == '\\' && chars.get(at + 1).is_some_and(char::is_ascii_punctuation);
    let chars: Vec<char> = (0..chars.len())
        .filter(|&at| !is_escape(at))
        .map(|at| chars[at])
        .collect();
    let mut plain = String::with_capacity(text.len());
    let mut start = 0usize;
    for run in chars.chunk_by(|left, right| left == right) {
        let sides = [
            start.checked_sub(1).map(|at| chars[at]),
            chars.get(start + run.len()).copied(),
        ];
        let both_sides = |test: fn(char) -> bool| sides.iter().all(|side| side.is_some_and(test));
        let is_mark = match run {
            ['_', ..] => !both_sides(|c| c.is_ascii_alphanumeric()),
            ['*'] => !both_sides(char::is_whitespace),
            ['*', ..] | ['~', '~', ..] => true,
            _ => false,
        };
        if !is_mark {
            plain.extend(run);
        }
        start += run.len();
    }
    fold_whitespace(&plain)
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

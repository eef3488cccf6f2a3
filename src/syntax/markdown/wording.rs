//! When two descriptions say the same thing.

use unicode_normalization::UnicodeNormalization;

use super::hidden::before_comments;
use super::label;
use crate::source::text::fold_whitespace;

pub fn same_words(left: &str, right: &str) -> bool {
    left == right || plain_words(left) == plain_words(right)
}

/// Whether `other` is all of `paragraph`, or all before one of its notes. Wrapping moves a note
/// onto the line above it and off again, so either may have been copied.
pub fn same_up_to_a_note(paragraph: &str, other: &str) -> bool {
    // Bounds the work on a paragraph that is nothing but labels.
    const MOST_NOTES: usize = 16;
    let wanted = plain_words(other);
    let mut notes = 0;
    for at in label::later_words(paragraph) {
        let (before, rest) = paragraph.split_at(at);
        // This was a blocker until a wrap put it under a label.
        let is_caution = notes > 0 && rest.starts_with('⚠');
        // Bullets that are indented too far are prose to a formatter, which joins them.
        let is_bullet = before.ends_with(": ") && rest.starts_with("- ");
        if label::starts_note(rest) || is_caution || is_bullet {
            if plain_words(before) == wanted {
                return true;
            }
            notes += 1;
        }
        if notes == MOST_NOTES {
            break;
        }
    }
    plain_words(paragraph) == wanted
}

/// The text in NFC, with whitespace folded and without what formatters change: emphasis marks, code
/// marks, escapes, the `<>` round an address, and a final `.` or `:`.
/// The `_` in `snake_case` and the `*` in `a * b` are words, not marks.
pub fn plain_words(text: &str) -> String {
    let chars = unescaped_chars(&without_address_brackets(before_comments(text.trim())));
    let mut plain = String::with_capacity(text.len());
    let mut start = 0;
    for run in chars.chunk_by(|left, right| left == right) {
        let end = start + run.len();
        if !is_emphasis(run, chars[..start].last(), chars.get(end)) {
            plain.extend(run);
        }
        start = end;
    }
    fold_whitespace(without_final_stop(plain.trim_end()))
}

/// A stop that stands alone, as in `git add .`, is a word.
fn without_final_stop(text: &str) -> &str {
    let rest = text.trim_end_matches(['.', ':', '。', '：']);
    if rest.ends_with(|c: char| !c.is_whitespace()) {
        rest
    } else {
        text
    }
}

fn without_address_brackets(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut bare = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('>') {
            Some((inside, after)) if is_address(inside) => bare.extend([inside, after]),
            _ => bare.extend(["<", piece]),
        }
    }
    bare
}

fn is_address(text: &str) -> bool {
    let is_link = text.contains("://") || text.contains('@') || text.starts_with("www.");
    is_link && !text.contains(char::is_whitespace)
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

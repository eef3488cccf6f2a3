//! Labels, which set a note apart from a task's own words: `**Label:** text`, `**Label**: text` or
//! `_Label: text_`.

use super::paragraph::Paragraph;
use super::{EMPHASIS, blocker_opening, prerequisite};
use crate::source::text::{strip_prefix_any_case, strip_word};
use crate::syntax::vocabulary::STATUS_PASS;

const COLONS: [char; 2] = [':', '：'];

/// Whether a line that starts with this text is a note, and not the rest of the line above.
pub fn starts_note(text: &str) -> bool {
    starts_emphasised(text) || prerequisite::is_label(text) || blocker_opening::is_labelled(text)
}

/// The first word after the label of `**Status**: ✅ Complete`. An empty box there counts as a word.
pub fn status_word(line: &str) -> Option<&str> {
    let label = strip_prefix_any_case(line.trim_start_matches(EMPHASIS), "Status")?;
    let value = label.trim_start_matches(EMPHASIS).strip_prefix(COLONS)?;
    let (before, value) = value.split_at(
        value
            .find(|c: char| c == '[' || c.is_ascii_alphabetic())
            .unwrap_or(value.len()),
    );
    // `95% Complete` is not complete.
    let share = before.split_whitespace().rfind(|word| word.contains('%'));
    let says_complete = STATUS_PASS
        .iter()
        .any(|word| strip_word(value, word).is_some());
    if let Some(share) = share.filter(|share| says_complete && !share.contains("100")) {
        return Some(share);
    }
    if value.starts_with("[ ]") {
        return Some(&value[..3]);
    }
    let value = strip_prefix_any_case(value, "[x]").unwrap_or(value);
    let mut words = value.split(|c: char| !c.is_ascii_alphabetic() && c != '_');
    words
        .find(|word| !word.is_empty())
        .map(|word| word.trim_matches('_'))
}

/// A label's value, in a line such as `Blocked | **Priority**: High` that has several.
pub fn before_next_label(value: &str) -> &str {
    let is_label = |at: &usize| {
        let rest = &value[*at..];
        rest.starts_with("| ")
            || (starts_emphasised(rest)
                && emphasis_closes(rest)
                && !blocker_opening::is_labelled(rest))
    };
    value[..later_words(value).find(is_label).unwrap_or(value.len())].trim_end()
}

/// Where the first line that starts a note stands, or else the end of the text.
pub fn first_note(paragraph: &Paragraph) -> usize {
    let text = paragraph.text();
    let mut starts = paragraph.lines()[1..].iter().map(|line| line.at);
    starts
        .find(|&at| starts_note_at(paragraph, at))
        .unwrap_or(text.len())
}

/// Whether a note starts at this word. Within a line it takes a label whose emphasis closes, since
/// `*.rs files: all` is none.
pub fn starts_note_at(paragraph: &Paragraph, at: usize) -> bool {
    let text = &paragraph.text()[at..];
    let line = paragraph.line_starting_at(at);
    line.is_some_and(|line| starts_note(line.text))
        || blocker_opening::is_labelled(text)
        || (starts_emphasised(text) && emphasis_closes(text))
}

/// Where each word but the first starts.
pub fn later_words(text: &str) -> impl Iterator<Item = usize> {
    let after_spaces = memchr::memchr_iter(b' ', text.as_bytes()).map(|space| space + 1);
    after_spaces.filter(|&at| text.as_bytes().get(at).is_some_and(|&byte| byte != b' '))
}

fn starts_emphasised(text: &str) -> bool {
    let Some((inside, after)) = split_emphasis(text) else {
        return false;
    };
    inside.contains(COLONS) || after.trim_start_matches(EMPHASIS).starts_with(COLONS)
}

fn emphasis_closes(text: &str) -> bool {
    split_emphasis(text).is_some_and(|(inside, after)| {
        inside.starts_with(char::is_alphabetic)
            && !inside.ends_with(' ')
            && after.starts_with(&text[..1])
            && !after
                .trim_start_matches(EMPHASIS)
                .starts_with(|c: char| c.is_ascii_alphanumeric())
    })
}

/// The text between the marks that start `text` and the next mark, and all from that one on.
fn split_emphasis(text: &str) -> Option<(&str, &str)> {
    let words = text.trim_start_matches(EMPHASIS);
    if words.len() == text.len() {
        return None;
    }
    Some(words.split_at(words.find(EMPHASIS).unwrap_or(words.len())))
}

//! The `**Status**: In Progress` beneath a heading.

use crate::model::Status;
use crate::source::text::{is_any_of, strip_word};
use crate::source::{Span, lines};
use crate::syntax::markdown::{before_comments, before_next_label};
use crate::syntax::vocabulary::{self, Words};

const STATUSES: [(Words, Status); 5] = [
    (vocabulary::STATUS_PASS, Status::Pass),
    (vocabulary::STATUS_PENDING, Status::Pending),
    (vocabulary::STATUS_IN_PROGRESS, Status::InProgress),
    (vocabulary::STATUS_BLOCKED, Status::Blocked),
    (vocabulary::STATUS_SKIPPED, Status::Skipped),
];

#[derive(Clone, Copy, Debug)]
pub struct StatusLine {
    pub status: Status,
    /// The words that state it.
    pub words: Span,
    /// The emoji or the box before them, which would contradict other words.
    sign: Span,
    /// Where its value ends. Other labels may follow on the line.
    pub end: usize,
}

impl StatusLine {
    /// `first_word` is the first after the label, and a slice of `text`. An unknown word states
    /// nothing, and neither does `Done except tests` or a template's `Pending / Done`.
    pub fn read(first_word: &str, text: &str) -> Option<Self> {
        let start = Span::of(first_word, text).start;
        let value = before_comments(lines(&text[start..]).next()?.trim_end());
        let (status, rest) = match value.strip_prefix("[ ]") {
            Some(after_box) => {
                let named = known_status(after_box.trim_start());
                let status = named
                    .map(|(status, _)| status)
                    .filter(|&status| status != Status::Pass);
                (
                    status.unwrap_or(Status::Pending),
                    named.map_or(after_box, |(_, rest)| rest),
                )
            }
            None => known_status(value)?,
        };
        (!is_qualified(status, rest)).then(|| Self {
            status,
            words: Span::new(start, Span::of(rest, text).start),
            sign: sign_before(start, text),
            end: start + before_next_label(value).len(),
        })
    }

    /// Whether no remark follows the status.
    pub fn is_one_word(self, text: &str) -> bool {
        !self
            .remark(text)
            .contains(|c: char| c.is_alphanumeric() || c == '⚠')
    }

    fn remark(self, text: &str) -> &str {
        text.get(self.words.end..self.end).unwrap_or_default()
    }

    /// The replacements that make the line state another status, in the same case.
    pub fn edits(self, status: Status, text: &str) -> Vec<(Span, String)> {
        let old = &text[self.words.range()];
        let new = match status {
            Status::Pass => "Complete",
            Status::Pending => "Pending",
            Status::InProgress => "In Progress",
            Status::Blocked => "Blocked",
            Status::Skipped => "Skipped",
        };
        let new = match (
            old.contains(char::is_uppercase),
            old.contains(char::is_lowercase),
        ) {
            (true, false) => new.to_uppercase(),
            (false, true) => new.to_lowercase(),
            _ => new.to_owned(),
        };
        let mut edits = vec![(self.sign, String::new()), (self.words, new)];
        // After "Blocked", a caution would pass for the blocker, and go with it.
        let remark = self
            .remark(text)
            .trim_start_matches(|c: char| !c.is_alphanumeric() && !"(⚠".contains(c));
        if status == Status::Blocked && remark.starts_with('⚠') {
            edits.push((Span::of(remark, text), format!("({remark})")));
        }
        edits
    }
}

/// The status that starts the text, and the text after its words.
pub fn known_status(text: &str) -> Option<(Status, &str)> {
    STATUSES.iter().find_map(|&(words, status)| {
        let rest = words.iter().find_map(|word| strip_word(text, word))?;
        Some((status, rest))
    })
}

pub fn is_qualified(status: Status, rest: &str) -> bool {
    let rest = rest.trim_start_matches(is_any_of("*_~` ,("));
    let next = rest.split(is_any_of(" ),")).next().unwrap_or_default();
    let is_choice = rest.strip_prefix(is_any_of("/|")).is_some_and(|other| {
        let other = other.trim_start_matches(|c: char| !c.is_alphanumeric());
        known_status(other).is_some() || rest.starts_with('/')
    });
    let is_partial = (next.ends_with('%') && next != "100%")
        || vocabulary::CONDITIONS.contains(&next.to_lowercase());
    is_choice || (status == Status::Pass && is_partial)
}

fn sign_before(words: usize, text: &str) -> Span {
    let before = text[..words].trim_end_matches(['*', '_', '`']);
    let unspaced = before.trim_end_matches(' ');
    let bare = ["[x]", "[X]"]
        .iter()
        .find_map(|ticked| unspaced.strip_suffix(ticked))
        .unwrap_or(unspaced.trim_end_matches(|c: char| {
            !c.is_ascii() && !c.is_alphanumeric() && !is_any_of(": ")(c)
        }));
    if bare.len() < unspaced.len() {
        Span::new(bare.len(), before.len())
    } else {
        Span::new(words, words)
    }
}

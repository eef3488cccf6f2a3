//! A task's own words.

use std::borrow::Cow;

use super::paragraph::Paragraph;
use super::same_words;
use super::wording::same_up_to_a_note;
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Description<'a> {
    /// Wrapped lines are joined with a space.
    pub text: Cow<'a, str>,
    first_line_length: usize,
    pub span: Span,
    /// The text and the notes after it in its paragraph, if there are any.
    with_notes: Option<Box<str>>,
}

impl<'a> Description<'a> {
    /// The paragraph's text up to `end`, with notes up to `end_of_notes`. `open_marks` are
    /// emphasis marks that opened before the id and close somewhere in the text.
    pub(super) fn new(
        paragraph: &Paragraph<'a>,
        end: usize,
        end_of_notes: usize,
        open_marks: &str,
    ) -> Self {
        let whole = paragraph.text();
        let written = whole[..end].trim();
        let mut lines = paragraph.lines().iter();
        let first_line = lines.find(|line| !line.text.is_empty());
        let first_line = first_line.map_or("", |line| line.text);
        let mut text = paragraph.keep(written);
        let mut first_line_length = first_line.len();
        if !open_marks.is_empty() {
            let closing: String = open_marks.chars().rev().collect();
            text = Cow::Owned(written.replacen(&closing, "", 1).trim().to_owned());
            first_line_length = first_line.replacen(&closing, "", 1).trim().len();
        }
        Self {
            first_line_length: first_line_length.min(text.len()),
            text,
            span: paragraph.span(written),
            with_notes: (end < end_of_notes).then(|| whole[..end_of_notes].into()),
        }
    }

    pub fn first_line(&self) -> &str {
        &self.text[..self.first_line_length]
    }

    /// Whether the two differ only in where a note's line breaks.
    pub fn is_same_paragraph(&self, other: &Self) -> bool {
        let [own, other] =
            [self, other].map(|version| version.with_notes.as_deref().unwrap_or(&version.text));
        same_words(own, other)
    }

    /// Whether `other` is this description, however the paragraph was wrapped when it was copied.
    pub fn agrees_with(&self, other: &str) -> bool {
        same_words(&self.text, other)
            // Some tools copy only the first line.
            || same_words(self.first_line(), other)
            || same_up_to_a_note(self.with_notes.as_deref().unwrap_or(&self.text), other)
    }
}

//! Wrapped lines joined into one text, so that it reads the same wherever they break.

use std::borrow::Cow;
use std::ops::Range;

use crate::source::Span;

pub struct Paragraph<'a> {
    source: &'a str,
    /// The lines, with one space between them.
    text: Cow<'a, str>,
    lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub text: &'a str,
    /// Where it starts in the joined text.
    pub at: usize,
    /// Where the line above it ends in the source.
    pub end_of_previous: usize,
}

impl<'a> Paragraph<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            text: Cow::Borrowed(""),
            lines: Vec::new(),
        }
    }

    pub fn restart(&mut self, line: &'a str, end_of_previous: usize) {
        self.text = Cow::Borrowed(line);
        self.lines.clear();
        self.lines.push(Line {
            text: line,
            at: 0,
            end_of_previous,
        });
    }

    pub fn push(&mut self, line: &'a str, end_of_previous: usize) {
        self.lines.push(Line {
            text: line,
            at: self.text.len() + 1,
            end_of_previous,
        });
        self.text.to_mut().extend([" ", line]);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn lines(&self) -> &[Line<'a>] {
        &self.lines
    }

    pub fn line_starting_at(&self, at: usize) -> Option<&Line<'a>> {
        Some(self.line_around(at)).filter(|line| line.at == at)
    }

    pub fn ends_line(&self, at: usize) -> bool {
        let line = self.line_around(at);
        at == line.at + line.text.len()
    }

    /// Where `part`, a slice of the joined text, stands in that text.
    pub fn range(&self, part: &str) -> Range<usize> {
        Span::of(part, &self.text).range()
    }

    /// Where `part`, a slice of the joined text, stands in the source.
    pub fn span(&self, part: &str) -> Span {
        let range = self.range(part);
        Span::new(self.in_source(range.start), self.in_source(range.end))
    }

    /// `part` as the source has it, with any line breaks.
    pub fn as_written(&self, part: &str) -> &'a str {
        &self.source[self.span(part).range()]
    }

    /// `part`, made to outlive the paragraph. It is copied only if it is wrapped.
    pub fn keep(&self, part: &str) -> Cow<'a, str> {
        let range = self.range(part);
        if self.line_around(range.end).at <= range.start {
            Cow::Borrowed(self.as_written(part))
        } else {
            Cow::Owned(part.to_owned())
        }
    }

    pub fn in_source(&self, at: usize) -> usize {
        let line = self.line_around(at);
        Span::of(line.text, self.source).start + (at - line.at)
    }

    fn line_around(&self, at: usize) -> &Line<'a> {
        match &self.lines[..] {
            [only] => only,
            lines => &lines[lines.partition_point(|line| line.at <= at) - 1],
        }
    }
}

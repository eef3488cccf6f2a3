//! Cuts the few lines that a finding shows out of its files.
//!
//! annotate-snippets is slow on a whole file, prints all of a minified line, passes control
//! characters through and panics on a span inside a character, so it only ever gets what is made
//! here.

use std::ops::Range;

use crate::diagnostic::Label;
use crate::source::text::printable_lines;
use crate::source::{Position, Source, Span, floor_boundary};

/// Labels this many lines apart, or fewer, share one excerpt.
const NEARBY_LINES: usize = 3;
/// In bytes. Of a longer line only a window around the label is shown.
const LONGEST_LINE: usize = 400;
const WINDOW_MARGIN: usize = 30;
const LONGEST_UNDERLINE: usize = 70;
const MOST_LINES: usize = 4;
const ELLIPSIS: &str = "...";

pub struct Underline<'f> {
    pub range: Range<usize>,
    pub is_main: bool,
    pub message: &'f str,
}

pub struct Excerpt<'f> {
    pub path: &'f str,
    /// Of its first label.
    pub position: Position,
    pub first_line: usize,
    pub text: String,
    pub underlines: Vec<Underline<'f>>,
}

/// The first label is the main one, and its excerpt comes first.
pub fn excerpts<'f>(labels: impl Iterator<Item = &'f Label>) -> Vec<Excerpt<'f>> {
    let mut groups: Vec<Group> = Vec::new();
    for label in labels {
        let lines = lines_of(label);
        match groups
            .iter_mut()
            .find(|group| group.has_room_for(label, &lines))
        {
            Some(group) => {
                group.lines = joined(&group.lines, &lines);
                group.labels.push(label);
            }
            None => groups.push(Group {
                lines,
                labels: vec![label],
            }),
        }
    }
    groups
        .iter()
        .enumerate()
        .map(|(index, group)| cut(group, index == 0))
        .collect()
}

/// Labels that share an excerpt.
struct Group<'f> {
    lines: Range<usize>,
    labels: Vec<&'f Label>,
}

impl Group<'_> {
    fn has_room_for(&self, label: &Label, lines: &Range<usize>) -> bool {
        let together = joined(&self.lines, lines);
        self.labels[0].path() == label.path()
            && together.len() < self.lines.len() + lines.len() + NEARBY_LINES
            && are_short(&label.source, together)
    }
}

fn lines_of(label: &Label) -> Range<usize> {
    let first = label.start().line;
    let last = label.end().line.min(first + MOST_LINES - 1);
    first..last + 1
}

fn joined(left: &Range<usize>, right: &Range<usize>) -> Range<usize> {
    left.start.min(right.start)..left.end.max(right.end)
}

fn are_short(source: &Source, mut lines: Range<usize>) -> bool {
    lines.all(|line| source.line(line).range().len() <= LONGEST_LINE)
}

fn spans(label: &Label) -> &[Span] {
    if label.marks.is_empty() {
        std::slice::from_ref(&label.span)
    } else {
        &label.marks
    }
}

/// The part of a file that an excerpt shows.
struct Window<'s> {
    text: &'s str,
    first_line: usize,
    shown: Span,
    /// Each is an ellipsis where the line goes on past that end of the window.
    before: &'static str,
    after: &'static str,
}

impl<'s> Window<'s> {
    fn of_lines(source: &'s Source, lines: &Range<usize>) -> Self {
        Self {
            text: &source.text,
            first_line: lines.start,
            shown: Span::new(
                source.line(lines.start).start,
                source.line(lines.end - 1).end,
            ),
            before: "",
            after: "",
        }
    }

    fn around(source: &'s Source, mark: Span) -> Self {
        let first_line = source.position(mark.start).line;
        let line = source.line(first_line);
        let start = mark.start.saturating_sub(WINDOW_MARGIN);
        let end = mark.end.min(mark.start + LONGEST_UNDERLINE) + WINDOW_MARGIN;
        let start = boundary_within(&source.text, line, start);
        let end = boundary_within(&source.text, line, end);
        Self {
            text: &source.text,
            first_line,
            shown: Span::new(start, end),
            before: if start > line.start { ELLIPSIS } else { "" },
            after: if end < line.end { ELLIPSIS } else { "" },
        }
    }

    fn render(&self) -> String {
        [
            self.before,
            &safe(&self.text[self.shown.range()]),
            self.after,
        ]
        .concat()
    }

    /// Where an offset in the file falls in the rendered text.
    fn offset(&self, in_file: usize) -> usize {
        let end = boundary_within(self.text, self.shown, in_file);
        self.before.len() + safe(&self.text[self.shown.start..end]).len()
    }
}

fn boundary_within(text: &str, span: Span, offset: usize) -> usize {
    floor_boundary(text, offset.clamp(span.start, span.end))
}

fn cut<'f>(group: &Group<'f>, has_main: bool) -> Excerpt<'f> {
    let first = group.labels[0];
    let window = if are_short(&first.source, group.lines.clone()) {
        Window::of_lines(&first.source, &group.lines)
    } else {
        Window::around(&first.source, spans(first)[0])
    };
    let mut underlines = Vec::new();
    for (index, label) in group.labels.iter().enumerate() {
        for (mark, span) in spans(label).iter().enumerate() {
            // The first is always kept, so that the label's message has somewhere to go.
            if mark == 0 || span.start < window.shown.end {
                underlines.push(Underline {
                    range: window.offset(span.start)..window.offset(span.end),
                    is_main: has_main && index == 0,
                    message: "",
                });
            }
        }
        if let Some(last) = underlines.last_mut() {
            last.message = &label.message;
        }
    }
    Excerpt {
        path: &first.source.path,
        position: first.start(),
        first_line: window.first_line,
        text: window.render(),
        underlines,
    }
}

fn safe(text: &str) -> String {
    printable_lines(&text.replace("\r\n", "\n").replace('\r', "\n"))
}

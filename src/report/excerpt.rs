//! Cuts the few lines that a finding shows out of its files.
//!
//! annotate-snippets is slow on a whole file, prints all of a minified line, passes control characters through
//! and panics on a span inside a character, so it only ever gets what is made here.

use std::ops::Range;

use crate::diagnostic::Label;
use crate::source::text::visible;
use crate::source::{Position, Source, Span, floor_boundary};

/// Labels this many lines apart, or fewer, share one excerpt.
const NEARBY_LINES: usize = 3;
/// In bytes. Of a longer line only a window around the label is shown.
const LONGEST_LINE: usize = 400;
const WINDOW_MARGIN: usize = 30;
const LONGEST_UNDERLINE: usize = 70;
const MOST_LINES: usize = 4;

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
    let mut groups: Vec<(Range<usize>, Vec<&Label>)> = Vec::new();
    for label in labels {
        let first = label.start().line;
        let lines = first..label.end().line.min(first + MOST_LINES - 1) + 1;
        let joined = |other: &Range<usize>| other.start.min(lines.start)..other.end.max(lines.end);
        let nearby = groups.iter_mut().find(|(other, members)| {
            members[0].path() == label.path()
                && joined(other).len() < other.len() + lines.len() + NEARBY_LINES
                && are_short(&label.source, joined(other))
        });
        match nearby {
            Some((other, members)) => {
                *other = joined(other);
                members.push(label);
            }
            None => groups.push((lines, vec![label])),
        }
    }
    groups
        .into_iter()
        .enumerate()
        .map(|(index, (lines, labels))| cut(lines, &labels, index == 0))
        .collect()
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

fn cut<'f>(lines: Range<usize>, labels: &[&'f Label], has_main: bool) -> Excerpt<'f> {
    let source = &*labels[0].source;
    let is_window = !are_short(source, lines.clone());
    let first_mark = spans(labels[0])[0];
    let first_line = if is_window {
        source.position(first_mark.start).line
    } else {
        lines.start
    };
    let whole = Span::new(
        source.line(first_line).start,
        source
            .line(if is_window { first_line } else { lines.end - 1 })
            .end,
    );
    let boundary =
        |offset: usize| floor_boundary(&source.text, offset.clamp(whole.start, whole.end));
    let shown = if is_window {
        let end = first_mark.end.min(first_mark.start + LONGEST_UNDERLINE) + WINDOW_MARGIN;
        Span::new(
            boundary(first_mark.start.saturating_sub(WINDOW_MARGIN)),
            boundary(end),
        )
    } else {
        whole
    };
    let lead = if shown.start > whole.start { "..." } else { "" };
    let offset = |at: usize| {
        lead.len()
            + safe(&source.text[shown.start..boundary(at).clamp(shown.start, shown.end)]).len()
    };
    let mut underlines = Vec::new();
    for (index, label) in labels.iter().enumerate() {
        let inside = spans(label)
            .iter()
            .enumerate()
            .filter(|&(mark, span)| mark == 0 || span.start < shown.end);
        let is_main = has_main && index == 0;
        underlines.extend(inside.map(|(_, span)| Underline {
            range: offset(span.start)..offset(span.end),
            is_main,
            message: "",
        }));
        if let Some(last) = underlines.last_mut() {
            last.message = &label.message;
        }
    }
    let text = [
        lead,
        &safe(&source.text[shown.range()]),
        if shown.end < whole.end { "..." } else { "" },
    ]
    .concat();
    Excerpt {
        path: &source.path,
        position: labels[0].start(),
        first_line,
        text,
        underlines,
    }
}

fn safe(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.chars()
        .map(|c| {
            if matches!(c, '\n' | '\t') {
                c
            } else {
                visible(c)
            }
        })
        .collect()
}

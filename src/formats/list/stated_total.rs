//! The `Total Tasks: 12` that some lists end with.

use memchr::memmem;

use super::TaskList;
use crate::source::text::strip_prefix_any_case;
use crate::source::{Span, lines};

const MARKUP: [char; 3] = ['*', '_', ' '];

impl TaskList<'_> {
    /// Nothing unless the list has one such line, which gives a plain number. Several are totals of
    /// its parts, and more words may say what is counted.
    pub fn stated_total(&self) -> Option<(usize, Span)> {
        let text = &self.source.text;
        let starts = memmem::find_iter(text.as_bytes(), "Total ")
            .filter(|&start| !self.outline.is_hidden(start));
        let mut values = starts.filter_map(|start| {
            let rest = strip_prefix_any_case(&text[start..], "Total Tasks")?;
            let value = rest.trim_start_matches(MARKUP).strip_prefix([':', '：'])?;
            Some((start, value.trim_start_matches(MARKUP)))
        });
        let (start, value) = values.next()?;
        let before = text[..start]
            .rsplit(['\n', '\r'])
            .next()
            .unwrap_or_default();
        if values.next().is_some() || before.contains(char::is_alphanumeric) {
            return None;
        }
        let value = lines(value).next()?;
        let rest = value.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = &value[..value.len() - rest.len()];
        let is_plain = matches!(
            rest.trim_matches(|c: char| !c.is_alphanumeric() && c != '+'),
            "" | "tasks" | "task"
        );
        Some((
            number.parse().ok().filter(|_| is_plain)?,
            Span::of(number, text),
        ))
    }
}

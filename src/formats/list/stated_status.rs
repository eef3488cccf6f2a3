//! The `Status: Complete` at the top of a list or a spec.

use super::status_line::is_qualified;
use crate::model::Status;
use crate::source::text::strip_word;
use crate::source::{Span, lines};
use crate::syntax::markdown::{
    after_front_matter, after_list_marker, before_comments, is_box_line, status_word, visible_lines,
};
use crate::syntax::vocabulary::{SPEC_FINISHED, STATUS_PASS};

/// The words by which the first status line before any section or box says that all is finished.
pub fn stated_finish(text: &str) -> Option<Span> {
    let value = stated_words(text)?;
    let rest = says_finished(value)?;
    Some(Span::of(&value[..value.len() - rest.len()], text))
}

/// What that line says, whatever it is.
pub fn stated_words(text: &str) -> Option<&str> {
    const MOST_LINES: usize = 40;
    let front_matter = &text[..text.len() - after_front_matter(text).len()];
    let body = visible_lines(text).map(|(_, line)| before_comments(line));
    let top = lines(front_matter)
        .map(str::trim)
        .chain(body)
        .take(MOST_LINES);
    let top = top.take_while(|line| !line.starts_with("##") && !is_box_line(line));
    // Several labels may share a line.
    let mut labels = top.flat_map(|line| line.split(" | "));
    let (label, word) = labels.find_map(|label| {
        let label = after_list_marker(label)
            .and_then(|rest| rest.strip_prefix(' '))
            .unwrap_or(label);
        Some((label, status_word(label)?))
    })?;
    Some(&label[Span::of(word, label).start..])
}

/// The rest of the value, if it starts by saying that the work is finished.
pub fn says_finished(value: &str) -> Option<&str> {
    let rest = SPEC_FINISHED
        .iter()
        .chain(STATUS_PASS.iter())
        .find_map(|word| strip_word(value, word))?;
    // `Complete - ready for planning` speaks of the document, and `Done (phase 1)` of a part.
    let remark = rest.trim_matches(|c: char| !c.is_alphanumeric());
    let is_whole = !remark.contains(|c: char| c.is_alphabetic());
    (is_whole && !is_qualified(Status::Pass, rest)).then_some(rest)
}

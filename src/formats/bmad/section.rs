//! The part of a story that is its list.

use super::{Bmad, letters};
use crate::source::Span;
use crate::source::text::strip_prefix_any_case;
use crate::syntax::markdown::{Grammar, heading, plain_words, visible_lines};
use crate::syntax::vocabulary::TASK;

impl Grammar for Bmad {
    /// The tasks section, less what [`first_aside`] finds in it.
    fn parts<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut rest = tasks_section(text);
        let is_built = headings(rest)
            .next()
            .is_some_and(|(_, title, _)| is_built_title(title));
        let mut parts = Vec::new();
        while let Some(aside) = first_aside(rest, is_built) {
            parts.push(&rest[..aside.start]);
            rest = &rest[aside.end..];
        }
        parts.push(rest);
        parts
    }

    /// `[Review][Patch]`, `[AI-Review][High]` and the like.
    fn is_check(&self, text: &str) -> bool {
        let tag = text.trim_start_matches(['*', '~', '\\']);
        ["[Review", "[AI-Review", "[AI-Audit"]
            .iter()
            .any(|start| strip_prefix_any_case(tag, start).is_some())
    }
}

/// Old tasks that are folded away in `<details>`, or the acceptance criteria, which `bmad-build` puts
/// in the same section as the tasks.
fn first_aside(text: &str, is_built: bool) -> Option<Span> {
    let is_label = |line: &str| line.starts_with("**") || heading(line).is_some();
    let is_fold = |line: &str| line.starts_with("<details");
    let is_criteria =
        |line: &str| is_built && is_label(line) && letters(line) == "acceptancecriteria";
    let opening = shown(text).find(|line| is_fold(line) || is_criteria(line))?;
    let start = Span::of(opening, text).start;
    let mut lines = shown(&text[start..]);
    let end = if is_fold(opening) {
        Span::of(lines.find(|line| line.contains("</details>"))?, text).end
    } else {
        let next = lines.skip(1).find(|line| is_label(line));
        next.map_or(text.len(), |line| Span::of(line, text).start)
    };
    Some(Span::new(start, end))
}

fn shown(text: &str) -> impl Iterator<Item = &str> {
    visible_lines(text).map(|(_, line)| line)
}

/// Each one's level, title and line.
pub fn headings(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    visible_lines(text)
        .filter_map(|(_, line)| heading(line).map(|(level, title)| (level, title, line)))
}

/// `Tasks / Subtasks`
pub fn is_classic_title(title: &str) -> bool {
    title.contains("ubtasks")
        && ["taskssubtasks", "tasksandsubtasks"]
            .iter()
            .any(|usual| letters(title).starts_with(usual))
}

/// `Tasks & Acceptance`
pub fn is_built_title(title: &str) -> bool {
    title.contains("cceptance")
        && ["tasksacceptance", "tasksandacceptance"]
            .iter()
            .any(|usual| letters(title).starts_with(usual))
}

fn tasks_section(text: &str) -> &str {
    let is_other_title = |title: &str| {
        let title = plain_words(title).to_lowercase();
        let title = title.trim_start_matches(|c: char| !c.is_alphabetic());
        !title.contains(|c: char| c.is_ascii_digit())
            && (title.starts_with("tasks")
                || title.ends_with("tasks")
                || TASK.iter().any(|word| title.starts_with(word)))
    };
    let usual =
        headings(text).find(|&(_, title, _)| is_classic_title(title) || is_built_title(title));
    let other = || headings(text).find(|&(level, title, _)| level > 1 && is_other_title(title));
    let Some((level, _, line)) = usual.or_else(other) else {
        return &text[..0];
    };
    let section = &text[Span::of(line, text).start..];
    let next = headings(section)
        .skip(1)
        .find(|&(other, title, _)| other <= level && !is_task_heading(title));
    &section[..next.map_or(section.len(), |(.., line)| Span::of(line, section).start)]
}

/// `Task 1: Fetch` is part of the section, whatever its level.
fn is_task_heading(title: &str) -> bool {
    let rest = strip_prefix_any_case(title.trim_start_matches('*'), "Task ");
    rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

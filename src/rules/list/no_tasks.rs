//! A list in which nothing is a task.

use crate::rules::{Context, Findings};
use crate::source::lines;
use crate::syntax::markdown::is_box_line;

pub fn no_tasks(context: &Context, findings: &mut Findings) {
    let Some(list) = context.list() else { return };
    if !list.tasks.is_empty() {
        return;
    }
    // A story may have no tasks yet, or only those of a review. Boxes elsewhere may be its tasks.
    let has_checks = list.other_boxes().next().is_some();
    if list.format.is_part_of_document()
        && (has_checks || !lines(&list.source.text).any(is_box_line))
    {
        return;
    }
    let label = match list
        .outline
        .entries
        .iter()
        .find(|entry| entry.checkbox().is_some())
    {
        Some(first_box) => list.label(first_box.line, "a box with no id is not a task here"),
        None => list.label(list.source.line(1), ""),
    };
    let help = if list.format.is_part_of_document() {
        "put its tasks under the heading `## Tasks / Subtasks`"
    } else {
        "number each task, as in `- [ ] 1.1 Write the parser` or `## Task 1: Parser`"
    };
    findings.add(
        format!("no task was recognised in {}", list.file_name()),
        label,
        help,
    );
}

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
    let first_box = list
        .outline
        .entries
        .iter()
        .find(|entry| entry.checkbox().is_some());
    let label = match first_box {
        Some(first_box) => list.label(first_box.line, "a box with no id is not a task here"),
        None => list.label(list.source.line(1), ""),
    };
    let help = if list.format.is_part_of_document() {
        "put its tasks under the heading `## Tasks / Subtasks`"
    } else {
        "give each task a box and a number, as in `- [ ] 1.1 Write the parser` or `## Task 1: Parser`"
    };
    // A plan in bullets or in a table, which nobody is working on, was never meant to be ticked.
    let is_left_alone = || {
        let lookup = context.places().map(|places| places.lookup);
        let path = &list.source.path;
        context.revision.is_none()
            && lookup.is_some_and(|lookup| lookup.is_in_tip(path) && !lookup.is_uncommitted(path))
    };
    let is_prose = first_box.is_none()
        && !list.source.text.trim().is_empty()
        && !["[ ]", "[x]", "[X]", "[-]"]
            .iter()
            .any(|mark| list.source.text.contains(mark));
    let message = format!("no task was recognised in {}", list.file_name());
    findings
        .add(message, label, help)
        .hint_if(is_prose && is_left_alone());
}

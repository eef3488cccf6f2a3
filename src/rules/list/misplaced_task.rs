//! A subtask that stands under another task than its id names.

use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::rules::{Context, Findings};
use crate::source::text::clip;

/// The stretch of the file that belongs to a top-level task.
#[derive(Clone, Copy)]
struct Section {
    task: ListIndex,
    entry: usize,
    /// A heading of this level, or a higher one, ends it.
    level: usize,
}

pub fn misplaced_task(context: &Context, findings: &mut Findings) {
    let Some(list) = context.handwritten_list() else {
        return;
    };
    let mut section: Option<Section> = None;
    let mut tasks = list.tasks.iter_enumerated().peekable();
    for (index, entry) in list.outline.entries.iter().enumerate() {
        let level = entry.heading_level();
        let declared = tasks
            .next_if(|(_, task)| task.entry == index)
            .map(|(task, _)| task);
        // A heading also opens the section of a task that is declared elsewhere.
        let named = match (declared, level, entry.id) {
            (None, Some(_), Some(id)) => list.find(id),
            _ => declared,
        };
        if let Some(task) = named
            && list.tree.parent(task).is_none()
            && !list.has_line_id(task)
        {
            section = Some(Section {
                task,
                entry: index,
                level: level.unwrap_or(usize::MAX),
            });
        } else if let Some(open) = section {
            if level.is_some_and(|level| level <= open.level) {
                section = None;
            } else if let Some(task) = declared
                && list.tree.top(task) != open.task
                && !list.has_line_id(task)
            {
                add_misplaced(findings, list, task, open);
            }
        }
    }
}

fn add_misplaced(findings: &mut Findings, list: &TaskList, task: ListIndex, section: Section) {
    let id = clip(list.id(task));
    let above = clip(list.id(section.task));
    let home = clip(list.id(list.tree.top(task)));
    let message =
        format!("task {id} stands under task {above}, but its id makes it part of task {home}");
    let label = list.label_id(list.tasks[task].entry, format!("part of task {home}"));
    findings
        .add(
            message,
            label,
            format!("move it under task {home}, or renumber it"),
        )
        .related([list.label_id(section.entry, "it stands under this task")])
        .task(list.id(task));
}

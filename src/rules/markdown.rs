//! Mistakes in a `tasks.md` by itself.

use super::{Context, Findings};
use crate::formats::list::TaskList;
use crate::model::Status;
use crate::source::text::{clip, count, quoted};
use crate::syntax::markdown::Mark;

pub const GENERATE_AGAIN: &str = "tasks.md is generated from tasks.json: run its generator again";

pub fn no_tasks(context: &Context, findings: &mut Findings) {
    let Some(list) = context.list() else { return };
    if !list.tasks.is_empty() {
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
    let help = "number each task, as in `- [ ] 1.1 Write the parser` or `## Task 1: Parser`";
    findings.add("no task was recognised in tasks.md", label, help);
}

pub fn unknown_mark(context: &Context, findings: &mut Findings) {
    let Some(list) = context.list() else { return };
    for (index, task) in list.tasks.iter().enumerate() {
        if !list.format.is_written_by_hand() {
            if let (Some(word), None) = (list.entry(index).status_word, task.own_status) {
                let message = format!(
                    "task {} has the unknown status {}",
                    clip(&task.id),
                    quoted(word)
                );
                let label = list.label_status(index, "not compared");
                findings.add(message, label, GENERATE_AGAIN).task(&task.id);
            }
        } else if let Some(checkbox) = list.checkbox(index)
            && checkbox.mark == Mark::Unknown
        {
            let mark = list.text(checkbox.span);
            let message = format!("task {} has the unknown mark {mark}", clip(&task.id));
            let help = "use `[ ]`, `[x]`, `[-]` for in progress, or `[!]` for blocked";
            findings
                .add(message, list.label(checkbox.span, "read as pending"), help)
                .task(&task.id);
        }
    }
}

pub fn parent_ticked_early(context: &Context, findings: &mut Findings) {
    let Some(list) = context.list() else { return };
    for parent in 0..list.tasks.len() {
        if list.tasks[parent].own_status != Some(Status::Pass) {
            continue;
        }
        let open: Vec<usize> = list
            .tree
            .children(parent)
            .filter(|&child| is_open(context, list, child))
            .collect();
        let Some(&first) = open.first() else { continue };
        let (state, help) = if list.format.is_written_by_hand() {
            ("ticked", "untick it, or tick the subtasks that are done")
        } else {
            (
                "pass",
                "correct its status or theirs in tasks.json, and run the generator again",
            )
        };
        let id = list.id(parent);
        let message = format!(
            "task {} is {state}, but has {}",
            clip(id),
            count(open.len(), "open subtask")
        );
        findings
            .add(message, list.label_status(parent, state), help)
            .related([list.label_status(first, "still open")])
            .task(id);
    }
}

fn is_open(context: &Context, list: &TaskList, index: usize) -> bool {
    let task = &list.tasks[index];
    let mut status = task.status;
    // Generated markdown shows a skipped task as an empty box, and its drift is reported already.
    if let Some(pair) = context.pair()
        && !list.format.is_written_by_hand()
    {
        status = pair.comparison.json_of[index].and_then(|json| pair.file.tasks[json].status);
    }
    status.is_some_and(|status| !status.is_done())
        && !task.is_optional
        && task.own_status != Some(Status::Pass)
        && !list.is_said_to_be_left(index)
}

/// The stretch of the file that belongs to a top-level task.
#[derive(Clone, Copy)]
struct Section {
    task: usize,
    entry: usize,
    /// A heading of this level, or a higher one, ends it.
    level: usize,
}

pub fn misplaced_task(context: &Context, findings: &mut Findings) {
    let Some(list) = context.handwritten_list() else {
        return;
    };
    let mut section: Option<Section> = None;
    let mut tasks = list.tasks.iter().enumerate().peekable();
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

fn add_misplaced(findings: &mut Findings, list: &TaskList, task: usize, section: Section) {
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

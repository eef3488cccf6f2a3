//! Faults of a `tasks.md` by itself.

use rustc_hash::FxHashSet;

use super::files;
use crate::diagnostic::Finding;
use crate::model::{Status, TaskList};
use crate::source::Span;
use crate::source::paths::TASKS_MD;
use crate::source::text::{clip, count, quoted};
use crate::syntax::markdown::{Mark, NearMiss, NearMissKind};

rules! {
    NO_TASKS: "no-tasks", Warning;
    MALFORMED_TASK: "malformed-task", Error;
    UNREAD_TASK: "unread-task", Warning;
    UNKNOWN_MARK: "unknown-mark", Warning;
    MISPLACED_TASK: "misplaced-task", Warning;
    PARENT_TICKED_EARLY: "parent-ticked-early", Warning;
}

/// What makes the list unsound. A conflict explains all the rest, such as the ids that both its sides hold.
pub fn check_reading(list: &TaskList, findings: &mut Vec<Finding>) {
    if let Some(marker) = list.outline.conflict {
        return findings.push(files::conflict(list.source, marker));
    }
    findings.extend(
        list.outline
            .near_misses
            .iter()
            .filter(|odd| odd.kind.is_malformed())
            .map(|odd| near_miss(list, odd)),
    );
    findings.extend(list.duplicates.iter().map(|&(task, again)| {
        let task = &list.tasks[task];
        let is_heading = list.outline.entries[again].heading_level().is_some();
        let first = list.label_id(
            task.heading.filter(|_| is_heading).unwrap_or(task.entry),
            "first here",
        );
        files::duplicate_id(task.id, TASKS_MD, list.label_id(again, "again here"), first)
            .field(TASKS_MD)
    }));
}

pub fn check_tasks(list: &TaskList, findings: &mut Vec<Finding>) {
    if list.tasks.is_empty() {
        let help = "number each task, as in `- [ ] 1.1 Write the parser` or `## Task 1: Parser`";
        let first_box = list
            .outline
            .entries
            .iter()
            .find(|entry| entry.checkbox().is_some());
        let label = match first_box {
            Some(entry) => list.label(entry.line, "a box with no id is not a task"),
            None => list.label(list.source.line(1), ""),
        };
        findings.push(Finding::new(
            &NO_TASKS,
            "no task was recognised in tasks.md",
            label,
            help,
        ));
    }
    if list.is_generated {
        findings.extend((0..list.tasks.len()).filter_map(|task| check_status_word(list, task)));
    } else {
        check_unread(list, findings);
        check_places(list, findings);
        (0..list.tasks.len()).for_each(|task| findings.extend(check_box(list, task)));
    }
}

fn near_miss(list: &TaskList, near_miss: &NearMiss) -> Finding {
    let task = near_miss
        .id
        .map_or_else(|| "this".to_owned(), |id| format!("task {}", clip(id)));
    let finding = |rule, message: String, note: &str, help: &str| {
        Finding::new(rule, message, list.label(near_miss.span, note), help)
    };
    let swallowed = |rule, what: &str, opener: Span, help: &str| {
        finding(
            rule,
            format!("{task} is swallowed by {what}"),
            "not read as a task",
            help,
        )
        .related([list.label(opener, "opened here")])
    };
    let finding = match near_miss.kind {
        NearMissKind::MistypedBox => {
            let help = "write `- [ ]` or `- [x]`, with a space before and after the box";
            finding(
                &MALFORMED_TASK,
                format!("the box of {task} is mistyped"),
                "not a checkbox",
                help,
            )
        }
        NearMissKind::InUnclosedFence(opener) => swallowed(
            &MALFORMED_TASK,
            "a code fence that is never closed",
            opener,
            "close the fence",
        ),
        NearMissKind::InUnclosedComment(opener) => swallowed(
            &MALFORMED_TASK,
            "a comment that is never closed",
            opener,
            "close the comment with `-->`",
        ),
        NearMissKind::InRunawayFence(opener) => swallowed(
            &UNREAD_TASK,
            "a code fence that is still open when the next one starts",
            opener,
            "close the first fence",
        ),
        NearMissKind::FalseBox => {
            let help = "if it is a task, start the line with `- [ ]` or `- [x]`";
            finding(
                &UNREAD_TASK,
                format!("{task} has no checkbox, so it was not read"),
                "not a checkbox item",
                help,
            )
        }
        NearMissKind::MisplacedId => {
            let help =
                "if it is a task, put an id such as `1.2`, `1.2a` or `T003` right after the box";
            finding(
                &UNREAD_TASK,
                format!("{task} was read as a checklist item"),
                "no id follows the box",
                help,
            )
        }
        NearMissKind::OtherHeading => {
            let help = "write task headings as `## Task 1: Title`, or use boxes such as `- [ ] T001 Title`";
            finding(
                &UNREAD_TASK,
                "headings of this shape are not read as tasks".to_owned(),
                "the first of them",
                help,
            )
        }
    };
    Finding {
        task: near_miss.id.map(str::to_owned),
        ..finding
    }
}

fn check_unread(list: &TaskList, findings: &mut Vec<Finding>) {
    // A line about a task that was read elsewhere is a summary or an example.
    let unknown = list
        .outline
        .near_misses
        .iter()
        .filter(|odd| odd.id.is_none_or(|id| list.find(id).is_none()));
    let (headings, others): (Vec<_>, Vec<_>) =
        unknown.partition(|odd| odd.kind == NearMissKind::OtherHeading);
    findings.extend(
        headings
            .iter()
            .take(1)
            .chain(&others)
            .map(|odd| near_miss(list, odd)),
    );
    let reported: FxHashSet<Span> = others.iter().map(|odd| odd.span).collect();
    let boxes = list
        .outline
        .entries
        .iter()
        .filter_map(|entry| Some((entry, entry.checkbox()?)));
    let mut unnumbered = boxes
        .clone()
        .filter(|(entry, _)| entry.id.is_none() && !reported.contains(&entry.line))
        .peekable();
    if unnumbered.peek().is_none() {
        return;
    }
    let numbered_lists: FxHashSet<usize> = boxes
        .filter(|(entry, _)| entry.id.is_some())
        .map(|(_, b)| b.list)
        .collect();
    for (entry, checkbox) in
        unnumbered.filter(|(_, checkbox)| numbered_lists.contains(&checkbox.list))
    {
        let text = list.source.text[checkbox.span.end..entry.line.end].trim();
        let message = format!("{} has no id, so it is not read as a task", quoted(text));
        let help = "number it like its neighbours, or indent it beneath a task as a checklist item";
        findings.push(
            Finding::new(
                &UNREAD_TASK,
                message,
                list.label(entry.line, "its neighbours are numbered"),
                help,
            )
            .field(text),
        );
    }
}

fn check_places(list: &TaskList, findings: &mut Vec<Finding>) {
    // The last top-level task, its entry, and the level of heading that ends its section.
    let mut above: Option<(usize, usize, usize)> = None;
    let mut tasks = list.tasks.iter().enumerate().peekable();
    for (index, entry) in list.outline.entries.iter().enumerate() {
        let own = tasks
            .next_if(|(_, task)| task.entry == index)
            .map(|(task, _)| task);
        let level = entry.heading_level();
        let named = own.or_else(|| level.and(list.find(entry.id?)));
        match (named, above) {
            (Some(task), _) if list.tree.parent(task).is_none() => {
                above = Some((task, index, level.unwrap_or(usize::MAX)))
            }
            (_, Some((.., section))) if level.is_some_and(|level| level <= section) => above = None,
            (Some(task), Some((top, top_entry, _)))
                if own.is_some() && list.tree.top(task) != top =>
            {
                let [id, top_id, home] =
                    [task, top, list.tree.top(task)].map(|task| clip(list.tasks[task].id));
                let message = format!(
                    "task {id} stands under task {top_id}, but its id makes it part of task {home}"
                );
                let help = format!("move it under task {home}, or renumber it");
                let finding = Finding::new(
                    &MISPLACED_TASK,
                    message,
                    list.label_id(index, format!("part of task {home}")),
                    help,
                );
                findings.push(
                    finding
                        .related([list.label_id(top_entry, "it stands under this task")])
                        .task(list.tasks[task].id),
                );
            }
            _ => {}
        }
    }
}

fn check_status_word(list: &TaskList, task: usize) -> Option<Finding> {
    let (word, id) = (
        list.entry(task)
            .status_word
            .filter(|_| list.tasks[task].stated.is_none())?,
        list.tasks[task].id,
    );
    let message = format!("task {} has the unknown status {}", clip(id), quoted(word));
    let help = super::GENERATE_AGAIN;
    Some(
        Finding::new(
            &UNKNOWN_MARK,
            message,
            list.label_status(task, "not compared"),
            help,
        )
        .task(id),
    )
}

fn check_box(list: &TaskList, task: usize) -> Option<Finding> {
    let (checkbox, id) = (list.entry(task).checkbox()?, list.tasks[task].id);
    let finding = match checkbox.mark {
        Mark::Unknown => {
            let message = format!(
                "task {} has the unknown mark {}",
                clip(id),
                &list.source.text[checkbox.span.range()]
            );
            let help = "use `[ ]`, `[x]`, `[-]` for in progress, or `[!]` for blocked";
            Finding::new(
                &UNKNOWN_MARK,
                message,
                list.label(checkbox.span, "read as pending"),
                help,
            )
        }
        Mark::Ticked => {
            let is_open = |&child: &usize| {
                let child = &list.tasks[child];
                !child.is_optional
                    && child.stated != Some(Status::Pass)
                    && child.status.is_some_and(|s| s != Status::Pass)
            };
            let mut open = list.tree.children(task).filter(is_open);
            let first = open.next()?;
            let message = format!(
                "task {} is ticked, but has {}",
                clip(id),
                count(1 + open.count(), "open subtask")
            );
            let help = "untick it, or tick the subtasks that are done";
            let finding = Finding::new(
                &PARENT_TICKED_EARLY,
                message,
                list.label(checkbox.span, "ticked"),
                help,
            );
            finding.related([list.label_status(first, "still open")])
        }
        _ => return None,
    };
    Some(finding.task(id))
}

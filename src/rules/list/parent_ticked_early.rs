//! A ticked parent with an open subtask.

use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::rules::{Context, Findings};
use crate::source::text::{clip, count};

pub fn parent_ticked_early(context: &Context, findings: &mut Findings) {
    let Some(list) = context.list() else { return };
    for parent in list.indices() {
        if list.tasks[parent].own_status != Some(Status::Pass) {
            continue;
        }
        let open: Vec<ListIndex> = list
            .tree
            .children(parent)
            .filter(|&child| is_open(context, list, child))
            .collect();
        let Some(&first) = open.first() else { continue };
        let (state, help) = if list.status_line(parent).is_some() {
            (
                "done",
                "correct its status line, or tick the subtasks that are done",
            )
        } else if list.format.is_written_by_hand() {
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
        // One bare subtask among finished ones is mostly a check that nobody came back to tick.
        let has_details = |&task: &ListIndex| {
            list.details(task)
                .iter()
                .any(|line| !line.trim().is_empty())
        };
        let is_slight =
            2 * open.len() <= list.tree.children(parent).count() && !open.iter().any(has_details);
        findings
            .add(message, list.label_status(parent, state), help)
            .hint_if(is_slight)
            .related([list.label_status(first, "still open")])
            .task(id);
    }
}

fn is_open(context: &Context, list: &TaskList, index: ListIndex) -> bool {
    let task = &list.tasks[index];
    let mut status = task.status;
    // Generated markdown shows a skipped task as an empty box, and its drift is reported already.
    if let Some(pair) = context.pair()
        && !list.format.is_written_by_hand()
    {
        status = pair.comparison.json_of[index].and_then(|json| pair.file.tasks[json].status);
    }
    status.is_some_and(|status| !status.is_done())
        && task.counts_for_parent
        && task.own_status != Some(Status::Pass)
}

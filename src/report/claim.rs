//! The task that was claimed, or why there was none.

use rustc_hash::FxHashSet;
use serde_json::json;

use super::{BOLD, CurrentFolder, Printer, YELLOW};
use crate::diagnostic::Command;
use crate::model::Status;
use crate::plan::{Progress, TaskState};
use crate::source::SpecId;
use crate::source::text::{clip, list, printable};

pub fn json(spec: &SpecId, task: Option<&TaskState>, current_folder: &CurrentFolder) -> String {
    super::pretty_json(
        &json!({"version": 1, "spec": current_folder.show(spec.path()), "task": task}),
    )
}

pub fn may_be_done(task: &TaskState, evidence: &str, printer: Printer) -> String {
    let lead = printer.paint(YELLOW, &format!("{} may be done already", task.id));
    format!("{lead}: {}. Look before you start.\n", printable(evidence))
}

/// With its whole description, since that is the work.
pub fn taken(spec: &SpecId, task: &TaskState, handle: &str, printer: Printer) -> String {
    let (id, words) = (printer.paint(BOLD, &task.id), printable(&task.description));
    let mut text = format!("Claimed {id} {words}\n");
    if let Some(line) = task.line {
        text += &format!("  at {}:{line}\n", printer.path(spec.list()));
    }
    // Its id is its line's, which may move.
    if handle == task.description {
        let finish = Command::Update {
            spec: spec.path().to_owned(),
            task: handle.to_owned(),
            status: Status::Pass.name(),
        };
        text += &format!("  when it is done: {}\n", printer.phrase(&finish.into()));
    }
    text
}

pub fn nothing_available(spec: &Progress, printer: Printer) -> String {
    let folder = printer.path(&spec.path);
    format!("Nothing to claim in {folder}: {}.\n", printable(&why(spec)))
}

fn why(spec: &Progress) -> String {
    let parents: FxHashSet<&String> = spec
        .tasks
        .iter()
        .filter_map(|task| task.parent.as_ref())
        .collect();
    let mut started: Vec<&TaskState> = spec.tasks.iter().collect();
    started.retain(|task| {
        task.status == Status::InProgress && !task.withdrawn && !parents.contains(&task.id)
    });

    let mut causes = Vec::new();
    if !started.is_empty() {
        let ids = list(started.iter().map(|task| clip(&task.id)), "and");
        causes.push(format!("waiting for {ids}, in progress"));
    }
    if !spec.blocked.is_empty() {
        let ids = list(spec.blocked.iter().map(|id| clip(id)), "and");
        let verb = if spec.blocked.len() == 1 { "is" } else { "are" };
        causes.push(format!("{ids} {verb} blocked"));
    }
    if spec.archived {
        "it is archived".to_owned()
    } else if spec.tasks.is_empty() {
        "no task was recognised in it".to_owned()
    } else if spec.is_finished() && started.is_empty() {
        "it is finished".to_owned()
    } else if !causes.is_empty() {
        causes.join("; ")
    } else if spec.open.is_empty() {
        "its tasks are done, but other lines may be open; `taskdrift status` counts them".to_owned()
    } else {
        let ids = list(
            spec.open.iter().map(|&task| clip(&spec.tasks[task].id)),
            "and",
        );
        format!("what is open ({ids}) is waiting for other tasks; `taskdrift check` shows a cycle")
    }
}

//! The task that was claimed, or why there was none.

use serde_json::json;

use super::status::describe;
use super::{BOLD, CurrentFolder, Printer, YELLOW};
use crate::diagnostic::Command;
use crate::model::Status;
use crate::plan::{Idleness, Progress, Reach, TaskState};
use crate::source::SpecId;
use crate::source::text::{clip, clipped_list, duration, printable};

const MOST_CLAIMS: usize = 20;

pub fn json(
    spec: &SpecId,
    task: Option<&TaskState>,
    reason: Option<Idleness>,
    current_folder: &CurrentFolder,
) -> String {
    let mut reply = json!({"version": 1, "spec": current_folder.show(spec.path()), "task": task});
    if let Some(reason) = reason {
        reply["reason"] = json!(reason);
    }
    super::pretty_json(&reply)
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

pub fn nothing_available(spec: &Progress, out_of_order: Option<&str>, printer: Printer) -> String {
    let folder = printer.path(&spec.path);
    let mut text = format!("Nothing to claim in {folder}: {}.\n", printable(&why(spec)));
    for task in spec.claims().filter(|_| !spec.archived).take(MOST_CLAIMS) {
        text += &way_forward(spec, task, printer);
    }
    if let Some(task) = spec
        .tasks
        .iter()
        .find(|task| Some(&*task.id) == out_of_order)
    {
        text += &format!(
            "With --any-order it would give {}\n",
            printable(&describe(task))
        );
    }
    text
}

pub fn not_available(spec: &Progress, task: &TaskState, printer: Printer) -> String {
    let has_subtasks = spec
        .tasks
        .iter()
        .any(|other| other.parent.as_ref() == Some(&task.id));
    let cause = match task.status {
        _ if spec.closed.is_some() => "its list is closed",
        _ if spec.archived => "its spec is archived",
        _ if task.is_claimed => "it is taken",
        _ if task.withdrawn => "it is withdrawn",
        Status::Pass | Status::Skipped => "it is finished",
        Status::Blocked => "it is blocked",
        _ if spec.is_marked_done => "its list is marked done",
        _ if spec.is_marked_blocked => "its story is marked blocked",
        _ if spec.kept_apart.contains(&task.id) => {
            "a task that is under way changes the same file; --force takes it anyway"
        }
        _ if has_subtasks => "its subtasks are claimed one by one",
        _ => "other tasks come first",
    };
    let mut text = format!("Cannot claim {}: {cause}.\n", printable(&task.id));
    if task.is_claimed && !spec.archived {
        text += &way_forward(spec, task, printer);
    }
    if !spec.available.is_empty() {
        let ids = clipped_list(spec.available.iter());
        text += &format!("  available: {}\n", printable(&ids));
    }
    text
}

/// Who has a claimed task, and for how long nothing has happened.
pub(super) fn holding(task: &TaskState) -> String {
    let state = match task.reach_there {
        Some(Reach::Finished) => "finished",
        Some(Reach::Blocked) => "blocked",
        _ => "started",
    };
    let mut text = match &task.taken_by {
        Some(name) => format!("{state} in {name}"),
        None => format!("{state} here"),
    };
    match task.idle_seconds {
        Some(..60) => text += ", changed within the last minute",
        Some(seconds) => text += &format!(", no change for {}", duration(seconds)),
        None => {}
    }
    text
}

fn way_forward(spec: &Progress, task: &TaskState, printer: Printer) -> String {
    let take_over = Command::TakeOver {
        spec: spec.path.clone(),
        task: task.id.clone(),
    };
    let lead = match task.reach_there {
        Some(Reach::Finished) => "merge that here, or to do it again",
        _ => "to take it over",
    };
    let state = format!("{} is {}", clip(&task.id), holding(task));
    format!(
        "  {}; {lead}: {}\n",
        printable(&state),
        printer.phrase(&take_over.into())
    )
}

fn why(spec: &Progress) -> String {
    let (unmerged, started): (Vec<&TaskState>, Vec<&TaskState>) = spec
        .claims()
        .partition(|task| task.reach_there == Some(Reach::Finished));
    let mut causes = Vec::new();
    if !started.is_empty() {
        let ids = clipped_list(started.iter().map(|task| &task.id));
        causes.push(format!("waiting for {ids}, in progress"));
    }
    if !unmerged.is_empty() {
        let ids = clipped_list(unmerged.iter().map(|task| &task.id));
        causes.push(format!("waiting for {ids} to be merged"));
    }
    for (tasks, cause) in [
        (&spec.kept_apart, "would share a file with that"),
        (&spec.for_people, "must be done by a person"),
    ] {
        if !tasks.is_empty() {
            causes.push(format!("{} {cause}", clipped_list(tasks.iter())));
        }
    }
    if !spec.blocked.is_empty() {
        let ids = clipped_list(spec.blocked.iter());
        let verb = if spec.blocked.len() == 1 { "is" } else { "are" };
        causes.push(format!("{ids} {verb} blocked"));
    }
    if let Some(how) = spec.closed {
        format!("it is closed as {}", how.name())
    } else if spec.archived {
        "it is archived".to_owned()
    } else if spec.is_marked_done && !spec.is_finished() {
        "it is marked done".to_owned()
    } else if spec.is_marked_blocked {
        "it is marked blocked".to_owned()
    } else if spec.tasks.is_empty() {
        "no task was recognised in it".to_owned()
    } else if spec.is_finished() && started.is_empty() {
        "it is finished".to_owned()
    } else if spec.idleness == Some(Idleness::Finished) && !spec.routine.is_empty() {
        "it is finished, but for its tool's routine checks".to_owned()
    } else if !causes.is_empty() {
        causes.join("; ")
    } else if spec.open.is_empty() {
        "its tasks are done, but other lines may be open; `taskdrift status` counts them".to_owned()
    } else {
        let ids = clipped_list(spec.open.iter().map(|&task| &spec.tasks[task].id));
        format!("what is open ({ids}) is waiting for other tasks; `taskdrift check` shows a cycle")
    }
}

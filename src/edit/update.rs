//! Changes one task in both files.

use serde_json::Value;

use super::boxes::Marks;
use super::document::{self, Object};
use super::{Edit, Refusal, Surroundings, both, sync, writable};
use crate::compare::{Change, Comparison};
use crate::model::{Status, TaskFile, TaskList};
use crate::source::text::{clip, fold_whitespace, list, quoted};
use crate::source::time::{self, Moment};
use crate::spec::{Spec, SpecFiles};
use crate::syntax::markdown::Mark;

#[derive(Clone, Debug)]
pub struct Request {
    pub id: String,
    /// Blocked, if there is a blocker.
    pub status: Option<Status>,
    pub notes: Option<String>,
    pub blocker: Option<String>,
}

pub fn update(
    files: &SpecFiles,
    request: &Request,
    surroundings: &Surroundings,
) -> Result<Edit, Refusal> {
    let spec = Spec::parse(files, None);
    let (tasks, file) = writable(&spec)?;
    if tasks.is_generated {
        return Err(Refusal::generated());
    }
    let unknown = || {
        Refusal::new(
            format!("tasks.md has no task {}", clip(&request.id)),
            "`taskdrift status --format json` lists the ids",
        )
    };
    let listed = tasks.find(&request.id).ok_or_else(unknown)?;
    let blocker = request
        .blocker
        .as_ref()
        .map(|reason| fold_whitespace(&reason.replace(char::is_control, " ")));
    let request = Request {
        status: status_for(tasks, listed, request)?,
        blocker,
        ..request.clone()
    };
    let mut edit = Edit::unchanged(files);
    match file {
        Some(file) => require_no_other_drift(
            (tasks, file),
            listed,
            &request,
            &surroundings.current_folder.argument(&files.folder),
        )?,
        None if needs_json(&request)
            || (request.status.is_some() && tasks.entry(listed).checkbox().is_none()) =>
        {
            return Err(Refusal::drifted(
                &spec,
                "it has no tasks.json to record that in",
                surroundings,
            ));
        }
        None => {}
    }
    if let Some(status) = request.status {
        edit.files = mark(files, tasks, listed, status, request.blocker.as_deref());
        require_same_tasks(tasks, &edit.files, listed, request.blocker.as_deref())?;
    }
    match file {
        Some(file) => record(&mut edit, file, listed, &request, surroundings)?,
        None => edit.changes.extend(
            request
                .status
                .map(|status| format!("{}: now {status}", clip(&request.id))),
        ),
    }
    edit.files = document::stamped(files, edit.files, surroundings.now);
    Ok(edit)
}

fn needs_json(request: &Request) -> bool {
    let has_no_mark = request.status == Some(Status::InProgress)
        || (request.status == Some(Status::Blocked) && request.blocker.is_none());
    has_no_mark || request.notes.is_some()
}

/// A task that takes its status from what is beneath it can be started, blocked and freed, but not finished or reopened.
fn status_for(
    tasks: &TaskList,
    listed: usize,
    request: &Request,
) -> Result<Option<Status>, Refusal> {
    let has_own_say = tasks.entry(listed).checkbox().is_some()
        && tasks.tree.children(listed).all(|child| {
            tasks.tasks[child].is_optional && tasks.tasks[child].status != Some(Status::Pass)
        });
    let (Some(wanted), Some(derived), false) =
        (request.status, tasks.tasks[listed].status, has_own_say)
    else {
        return Ok(request.status);
    };
    if (wanted == Status::Pass) == (derived == Status::Pass) {
        return Ok(Some(
            if wanted == Status::Pending && derived == Status::InProgress {
                derived
            } else {
                wanted
            },
        ));
    }
    let (what, help) = match tasks.tree.is_leaf(listed) {
        true => (
            "checklist makes",
            "tick or untick its checklist in tasks.md, then run `taskdrift sync`",
        ),
        false => ("subtasks make", "update its subtasks; the parent follows"),
    };
    Err(Refusal::new(
        format!(
            "task {} cannot be {wanted} while its {what} it {derived}",
            clip(&request.id)
        ),
        help,
    ))
}

/// The task's own drift is settled by the update, unless that would reopen it without being asked to.
fn require_no_other_drift(
    (tasks, file): (&TaskList, &TaskFile),
    listed: usize,
    request: &Request,
    folder: &str,
) -> Result<(), Refusal> {
    let is_passed = |stored: usize| file.tasks[stored].status == Some(Status::Pass);
    let reopens =
        |change: &Change| matches!(change, Change::Status(pair) if is_passed(pair.stored));
    let is_own = |change: &Change| change.id(tasks, file) == tasks.tasks[listed].id;
    let mut changes = Comparison::new(tasks, file).changes;
    changes.retain(|change| !is_own(change) || (request.status.is_none() && reopens(change)));
    if changes.is_empty() {
        return Ok(());
    }
    let mut ids: Vec<_> = changes
        .iter()
        .map(|change| clip(change.id(tasks, file)))
        .collect();
    ids.dedup();
    let help = match changes.iter().any(reopens) {
        true => {
            format!(
                "some work is done in tasks.json alone; `taskdrift check {folder}` says how to keep it"
            )
        }
        false => format!("run `taskdrift sync {folder}` first"),
    };
    Err(Refusal::new(
        format!("these tasks have drifted: {}", list(ids, "and")),
        help,
    ))
}

fn mark(
    files: &SpecFiles,
    tasks: &TaskList,
    listed: usize,
    status: Status,
    blocker: Option<&str>,
) -> SpecFiles {
    let mut marks = Marks::new(tasks);
    match (status, marks.mark_of(listed)) {
        (Status::Pass, _) => marks.set(listed, Mark::Ticked),
        (Status::InProgress, Some(Mark::Started)) | (Status::Blocked, Some(Mark::Blocked)) => {}
        _ => marks.set(listed, Mark::Open),
    }
    match blocker {
        Some(reason) if marks.mark_of(listed).is_some() => marks.set_blocker(listed, reason),
        _ if status != Status::Blocked => marks.remove_blockers(listed),
        _ => {}
    }
    let marked = files.with_markdown(marks.into_text());
    let Some(tasks) = marked
        .markdown
        .as_ref()
        .map(TaskList::parse)
        .filter(|new| new.tasks.len() == tasks.tasks.len())
    else {
        return marked.clone();
    };
    let mut marks = Marks::new(&tasks);
    tasks
        .tree
        .ancestors(listed)
        .for_each(|parent| marks.keep_in_step(parent));
    marked.with_markdown(marks.into_text())
}

/// A warning sign in a description, or markup in a reason, could make the edited list read as something else.
fn require_same_tasks(
    old: &TaskList,
    files: &SpecFiles,
    listed: usize,
    blocker: Option<&str>,
) -> Result<(), Refusal> {
    let reads_the_same = |new: TaskList| {
        let is_same = |task: usize| {
            new.tasks[task].id == old.tasks[task].id
                && new.description(task) == old.description(task)
        };
        let shows_blocker = || {
            blocker.is_none()
                || old.entry(listed).checkbox().is_none()
                || new.blocker(listed).map(|b| b.reason) == blocker
        };
        new.is_sound()
            && new.tasks.len() == old.tasks.len()
            && (0..old.tasks.len()).all(is_same)
            && shows_blocker()
    };
    if files
        .markdown
        .as_ref()
        .map(TaskList::parse)
        .is_some_and(reads_the_same)
    {
        return Ok(());
    }
    let help = "reword the blocker, or take the warning sign out of the task's description";
    Err(Refusal::new(
        "tasks.md would read differently after this change",
        help,
    ))
}

/// `edit` holds the marked markdown beside the old JSON.
fn record(
    edit: &mut Edit,
    old: &TaskFile,
    listed: usize,
    request: &Request,
    surroundings: &Surroundings,
) -> Result<(), Refusal> {
    let has_waves = !old.waves.is_empty();
    let stored_index = |files: &SpecFiles| -> Result<(Option<usize>, bool), Refusal> {
        let spec = Spec::parse(files, None);
        let (tasks, file) = both(&spec)?;
        Ok((
            Comparison::new(tasks, file).stored_of[listed],
            tasks.tree.is_leaf(listed),
        ))
    };
    let (mut stored, is_leaf) = stored_index(&edit.files)?;
    if stored.is_none() {
        sync::apply(edit, None, has_waves, surroundings)?;
        stored = stored_index(&edit.files)?.0;
    }
    edit.files = document::change(&edit.files, |document| {
        if let Some(task) = stored.and_then(|stored| document::task_at(document, stored)) {
            let changes = record_in(task, request, is_leaf, surroundings.now);
            edit.changes.extend(
                changes
                    .iter()
                    .map(|change| format!("{}: {change}", clip(&request.id))),
            );
        }
    });
    sync::apply(
        edit,
        request.status.map(|_| listed),
        has_waves,
        surroundings,
    )
}

fn record_in(
    task: &mut Object,
    request: &Request,
    is_leaf: bool,
    now: jiff::Timestamp,
) -> Vec<String> {
    let mut changes = Vec::new();
    let held = task
        .get("status")
        .and_then(Value::as_str)
        .and_then(Status::from_name);
    let now = time::format(now);
    if let Some((held, status)) = held.zip(request.status) {
        if status == Status::InProgress
            && (held != status || document::is_unset(task, "started_at"))
        {
            task.insert(
                "attempts".to_owned(),
                document::attempts(task).saturating_add(1).into(),
            );
            if document::is_unset(task, "started_at") {
                task.insert("started_at".to_owned(), now.as_str().into());
            }
        }
        if status != Status::Blocked {
            document::replace(task, "blocker", Value::Null);
        }
        if held != status {
            document::set_status(task, status, is_leaf, Some(&now));
            changes.push(format!("{held} -> {status}"));
            let moment = |key: &str| Moment::parse(task.get(key)?.as_str()?);
            if let Some((start, end)) = moment("started_at")
                .zip(moment("completed_at"))
                .filter(|_| status == Status::Pass)
            {
                task.insert(
                    "duration_minutes".to_owned(),
                    (((end.seconds - start.seconds).max(0) + 30) / 60).into(),
                );
            }
        }
    }
    for (key, text) in [("blocker", &request.blocker), ("notes", &request.notes)] {
        if let Some(text) = text
            .as_deref()
            .filter(|&text| task.get(key).is_none_or(|old| old != text))
        {
            task.insert(key.to_owned(), text.into());
            changes.push(format!("{key} set to {}", quoted(text)));
        }
    }
    changes
}

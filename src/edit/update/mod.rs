//! Changes one task in both files.

use std::cmp::Reverse;
use std::sync::Arc;

use super::marks::Marks;
use super::reconcile::Reconciler;
use super::{Edit, EditOptions, Refusal, editable_list};
use crate::compare::{Change, Comparison, JsonStatus, Update};
use crate::diagnostic::{Command, phrase};
use crate::formats::agent_os::{Field, Record};
use crate::formats::list::TaskList;
use crate::model::Status;
use crate::source::Source;
use crate::source::text::{clip, fold_whitespace, list, quoted};
use crate::spec::{Pair, Spec};
use crate::syntax::markdown::Mark;

#[derive(Clone, Debug)]
pub struct Request {
    pub id: String,
    /// Blocked, if there is a blocker.
    pub status: Option<Status>,
    pub notes: Option<String>,
    pub blocker: Option<String>,
}

/// Makes all the changes, or none.
pub fn update_all(
    spec: &Spec,
    requests: &[Request],
    options: &EditOptions,
) -> Result<Edit, Refusal> {
    let list = editable_list(spec)?;
    // By index, since taking out a blocker's line changes the line ids below it.
    let mut tasks = Vec::new();
    for request in requests {
        tasks.push((find(list, &request.id)?, request));
    }
    if !options.force {
        require_unmoved(list, &tasks)?;
    }
    // Subtasks go first, since a parent cannot be finished ahead of them.
    tasks.sort_by_key(|&(task, _)| Reverse(list.tree.ancestors(task).count()));
    let mut edit = Edit::new(spec);
    for (task, request) in tasks {
        let so_far = Spec::parse(&edit.after, None);
        let id = editable_list(&so_far)?.id(task).to_owned();
        let step = update(
            &so_far,
            &Request {
                id,
                ..request.clone()
            },
            options,
        )?;
        edit.after = step.after;
        edit.changes.extend(step.changes);
    }
    Ok(edit)
}

/// A claim names a task by its line, and lines move. So while one is claimed, an id that names no
/// claimed task is likely to be stale.
fn require_unmoved(list: &TaskList, tasks: &[(usize, &Request)]) -> Result<(), Refusal> {
    let is_claimed = |task: usize| list.mark(task) == Some(Mark::Started);
    let is_named = |task| tasks.iter().any(|&(named, _)| named == task);
    let unclaimed = tasks.iter().find(|&&(task, request)| {
        list.has_line_id(task) && !is_claimed(task) && request.status != Some(Status::InProgress)
    });
    let claimed = (0..list.tasks.len()).find(|&task| {
        list.has_line_id(task) && is_claimed(task) && list.tree.is_leaf(task) && !is_named(task)
    });
    let (Some(&(unclaimed, _)), Some(claimed)) = (unclaimed, claimed) else {
        return Ok(());
    };
    Err(Refusal::new(
        format!(
            "task {} is not in progress, and {} is",
            list.name(unclaimed),
            list.name(claimed)
        ),
        "if lines have moved, name the task that you claimed; otherwise add --force",
    ))
}

fn find(list: &TaskList, id: &str) -> Result<usize, Refusal> {
    list.find(id).ok_or_else(|| {
        Refusal::new(
            format!("tasks.md has no task {}", clip(id)),
            "`taskdrift status --format json` lists the ids",
        )
    })
}

pub fn update(spec: &Spec, request: &Request, options: &EditOptions) -> Result<Edit, Refusal> {
    let list = editable_list(spec)?;
    let task = find(list, &request.id)?;
    // With a JSON, the start is recorded there and the box stays empty.
    let shows_start = request.status == Some(Status::InProgress) && spec.pair().is_none();
    let request = Request {
        status: allowed_status(list, task, request)?,
        blocker: request.blocker.as_deref().map(on_one_line),
        ..request.clone()
    };
    if let Some(pair) = spec.pair() {
        require_no_other_drift(spec, pair, task, &request)?;
    } else if needs_json(list, task, &request) {
        let reason = "it has no tasks.json to record that in";
        let lacks_only_a_reason = request.notes.is_none() && list.checkbox(task).is_some();
        return Err(if lacks_only_a_reason {
            Refusal::new(reason, "say why it is blocked, with --blocker")
        } else if list.has_line_id(task) {
            Refusal::new(reason, "write it beneath the task in tasks.md")
        } else {
            Refusal::until_synced(spec, reason)
        });
    }

    let mut removed = Vec::new();
    let markdown = match request.status {
        Some(status) => {
            let new_mark = new_mark(list.mark(task), status, shows_start, spec.pair().is_some());
            mark(list, task, new_mark, &request, &mut removed)
        }
        None => Arc::clone(list.source),
    };
    let marked = list.parse_edited(&markdown);
    require_same_tasks(list, &marked, task, request.blocker.as_deref())?;
    let mut edit = Edit::new(spec);
    edit.after.markdown = Some(Arc::clone(&markdown));
    match (spec.pair(), request.status) {
        (Some(pair), _) => record(
            &mut edit,
            Pair {
                list: &marked,
                ..pair
            },
            task,
            &request,
            options,
        ),
        (None, Some(status)) if markdown.text != list.source.text => {
            edit.changes
                .push(format!("{}: now {status}", list.name(task)));
        }
        (None, _) => {}
    }
    edit.changes.extend(removed);
    Ok(edit)
}

fn on_one_line(text: &str) -> String {
    fold_whitespace(&text.replace(char::is_control, " "))
}

/// Whether the markdown has no way to say what is asked.
fn needs_json(list: &TaskList, task: usize, request: &Request) -> bool {
    match request.status {
        _ if request.notes.is_some() => true,
        None => false,
        Some(_) if list.checkbox(task).is_none() => true,
        Some(Status::Blocked) => request.blocker.is_none(),
        Some(_) => false,
    }
}

/// A task that takes its status from what is beneath it can be started, blocked and freed, but not
/// finished or reopened.
fn allowed_status(
    list: &TaskList,
    task: usize,
    request: &Request,
) -> Result<Option<Status>, Refusal> {
    let (Some(wanted), Some(derived)) = (request.status, list.tasks[task].status) else {
        return Ok(request.status);
    };
    let mut subtasks = list.tree.children(task).map(|child| &list.tasks[child]);
    let none_counts = subtasks.all(|child| child.is_optional && child.status != Some(Status::Pass));
    if list.checkbox(task).is_some() && none_counts {
        return Ok(Some(wanted));
    }
    if wanted == Status::Pending && derived == Status::InProgress {
        return Ok(Some(derived));
    }
    if (wanted == Status::Pass) == (derived == Status::Pass) {
        return Ok(Some(wanted));
    }
    let (cause, help) = if list.tree.is_leaf(task) {
        (
            "section makes",
            "change the boxes of its checklist, or its status line, in tasks.md; then sync if there is a tasks.json",
        )
    } else {
        ("subtasks make", "update its subtasks; the parent follows")
    };
    let id = clip(&request.id);
    Err(Refusal::new(
        format!("task {id} cannot be {wanted} while its {cause} it {derived}"),
        help,
    ))
}

/// The task's own drift is settled by the update, unless that would reopen it unasked.
fn require_no_other_drift(
    spec: &Spec,
    pair: Pair,
    task: usize,
    request: &Request,
) -> Result<(), Refusal> {
    let mut others: Vec<Change> = pair.comparison.changes.clone();
    others.retain(|&change| match change {
        Change::Missing(own) => own != task,
        Change::Status(own) => {
            own.markdown != task || (request.status.is_none() && pair.reopens(change))
        }
        Change::Description(own) | Change::Blocker(own) => {
            own.markdown != task || !pair.comparison.guesses.is_empty()
        }
        Change::Extra(_) | Change::Renumbered(_) => true,
    });
    if others.is_empty() {
        return Ok(());
    }
    let mut ids: Vec<_> = others
        .iter()
        .map(|&change| clip(pair.id_of(change)))
        .collect();
    ids.dedup();
    let reason = format!("these tasks have drifted: {}", list(ids, "and"));
    if !others.iter().any(|&change| pair.reopens(change)) {
        return Err(Refusal::until_synced(spec, reason));
    }
    let check = Command::Check {
        spec: spec.folder().to_owned(),
    };
    let help = phrase![
        "some work is done in tasks.json alone; `",
        check,
        "` says how to keep it"
    ];
    Err(Refusal::new(reason, help))
}

fn new_mark(old: Option<Mark>, status: Status, shows_start: bool, has_json: bool) -> Mark {
    match (status, old) {
        (Status::Pass, _) => Mark::Ticked,
        (Status::InProgress, _) if shows_start => Mark::Started,
        (Status::InProgress, Some(Mark::Started)) if has_json => Mark::Started,
        (Status::Blocked, Some(Mark::Blocked)) => Mark::Blocked,
        _ => Mark::Open,
    }
}

/// The markdown with the task's new mark and blocker, and its parents' boxes in step. The blockers
/// that it takes out are added to `removed`.
fn mark(
    list: &TaskList,
    task: usize,
    new_mark: Mark,
    request: &Request,
    removed: &mut Vec<String>,
) -> Arc<Source> {
    let mut marks = Marks::new(list);
    marks.set(task, new_mark);
    match &request.blocker {
        Some(reason) if list.checkbox(task).is_some() => marks.set_blocker(task, reason),
        _ if request.status != Some(Status::Blocked) => marks.remove_blockers(task),
        _ => {}
    }
    let source = list.source.with_text(marks.text());
    removed.extend(marks.removed);
    let marked = list.parse_edited(&source);
    let mut marks = Marks::new(&marked);
    // If the tasks are no longer the same, the caller refuses.
    if marked.tasks.len() == list.tasks.len() {
        for parent in marked.tree.ancestors(task) {
            marks.keep_in_step(parent);
        }
    }
    removed.append(&mut marks.removed);
    source.with_text(marks.text())
}

/// A warning sign in a description, or markup in a reason, could make the edited list read as
/// something else.
fn require_same_tasks(
    old: &TaskList,
    new: &TaskList,
    task: usize,
    blocker: Option<&str>,
) -> Result<(), Refusal> {
    let has_same_tasks = new.is_sound()
        && new.tasks.len() == old.tasks.len()
        && (0..old.tasks.len()).all(|task| {
            new.entry(task).id == old.entry(task).id
                && new
                    .entry(task)
                    .description
                    .agrees_with(old.description(task))
        });
    let must_show_blocker = blocker.is_some() && old.checkbox(task).is_some();
    if has_same_tasks
        && (!must_show_blocker || new.blocker(task).map(|shown| &*shown.reason) == blocker)
    {
        return Ok(());
    }
    Err(Refusal::new(
        "tasks.md would read differently after this change",
        "reword the blocker, or take the warning sign out of the task's description",
    ))
}

/// Writes the request into the JSON, and lets the parents and totals follow. `pair` holds the marked
/// list beside the old JSON.
fn record(edit: &mut Edit, pair: Pair, task: usize, request: &Request, options: &EditOptions) {
    let had_started = pair.comparison.json_of[task]
        .is_some_and(|json| pair.file.tasks[json].started_at.is_some());
    let update = request.status.map(|status| {
        let has_started = had_started || status == Status::InProgress;
        Update {
            task,
            json: JsonStatus {
                status,
                has_started,
            },
        }
    });
    let comparison = Comparison::with_updates(pair.list, pair.file, update.as_slice());
    let mut reconciler = Reconciler::new(
        Pair {
            comparison: &comparison,
            ..pair
        },
        options,
    );
    let record = reconciler.document.task(reconciler.records[task]);
    for change in record_in(
        record,
        request,
        pair.list.tree.is_leaf(task),
        &reconciler.now,
    ) {
        reconciler.note(task, change);
    }
    reconciler.write(edit);
}

/// Returns what it changed.
fn record_in(mut record: Record, request: &Request, is_leaf: bool, now: &str) -> Vec<String> {
    let mut changes = Vec::new();
    if let (Some(old), Some(status)) = (record.status(), request.status) {
        if status == Status::InProgress
            && (old != status || record.text(Field::StartedAt).is_none())
        {
            record.start(now);
        }
        if status != Status::Blocked {
            record.clear_blocker();
        }
        if old != status {
            record.set_status(status, is_leaf, Some(now));
            changes.push(format!("{old} -> {status}"));
        }
        if old != status && status == Status::Pass {
            record.record_duration();
        }
    }
    for (field, text) in [
        (Field::Blocker, &request.blocker),
        (Field::Notes, &request.notes),
    ] {
        if let Some(text) = text
            && record.text(field) != Some(text)
        {
            record.set_text(field, text);
            changes.push(format!("{} set to {}", field.key(), quoted(text)));
        }
    }
    changes
}

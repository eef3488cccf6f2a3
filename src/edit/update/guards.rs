//! What an update refuses.

use rustc_hash::FxHashMap;

use super::{Order, Request};
use crate::analysis::{Pair, Spec};
use crate::compare::Change;
use crate::diagnostic::{Command, phrase};
use crate::edit::Refusal;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::source::text::clip;

/// Refuses what the markdown has no way to say.
pub fn require_no_json(
    spec: &Spec,
    list: &TaskList,
    task: ListIndex,
    request: &Request,
) -> Result<(), Refusal> {
    let reason = format!(
        "the list has no place to record that for task {}",
        list.name(task)
    );
    if request.notes.is_some() || (request.status.is_some() && !list.shows_status(task)) {
        return Err(if list.has_line_id(task) || spec.id().twin().is_none() {
            Refusal::new(
                reason,
                format!(
                    "write it beneath the task in {}; a heading's status goes on a line such as `**Status**: Done`",
                    list.file_name()
                ),
            )
        } else {
            Refusal::until_synced(spec, reason)
        });
    }
    let lacks_reason = request.status == Some(Status::Blocked) && request.blocker.is_none();
    if lacks_reason && list.checkbox(task).is_some() {
        return Err(Refusal::new(
            "a blocked task needs a reason",
            "say why it is blocked, with --blocker",
        ));
    }
    Ok(())
}

/// A task that takes its status from what is beneath it can be started, blocked and freed, but not
/// finished or reopened.
pub fn allowed_status(
    list: &TaskList,
    task: ListIndex,
    request: &Request,
) -> Result<Option<Status>, Refusal> {
    let (Some(wanted), Some(derived)) = (request.status, list.tasks[task].status) else {
        return Ok(request.status);
    };
    let mut subtasks = list.tree.children(task).map(|child| &list.tasks[child]);
    let none_counts =
        subtasks.all(|child| !child.counts_for_parent && child.status != Some(Status::Pass));
    if list.shows_status(task) && none_counts {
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
            "change the boxes of its checklist or the sign in its heading; --force ticks the boxes",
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

/// The tasks' own drift is settled by the update, unless that would reopen one unasked.
pub fn require_no_other_drift(spec: &Spec, pair: Pair, orders: &[Order]) -> Result<(), Refusal> {
    let asked: FxHashMap<ListIndex, &Request> = orders
        .iter()
        .map(|(task, request)| (*task, request))
        .collect();
    let mut others: Vec<Change> = pair.comparison.changes.clone();
    others.retain(|&change| match change {
        Change::Missing(task) => !asked.contains_key(&task),
        Change::Status(task) => asked
            .get(&task.markdown)
            .is_none_or(|request| request.status.is_none() && pair.reopens(change)),
        Change::Description(task) | Change::Blocker(task) => {
            !asked.contains_key(&task.markdown) || !pair.comparison.guesses.is_empty()
        }
        Change::Extra(_) | Change::Renumbered(_) => true,
    });
    if others.is_empty() {
        return Ok(());
    }
    let reason = format!("these tasks have drifted: {}", pair.ids_of(&others));
    if !others.iter().any(|&change| pair.reopens(change)) {
        return Err(Refusal::until_synced(spec, reason));
    }
    let check = Command::on("check", spec.path());
    let help = phrase![
        "some work is done in tasks.json alone; `",
        check,
        "` says how to keep it"
    ];
    Err(Refusal::new(reason, help))
}

/// A warning sign in a description, or markup in a reason, could make the edited list read as
/// something else.
pub fn require_same_tasks(old: &TaskList, new: &TaskList, orders: &[Order]) -> Result<(), Refusal> {
    let has_same_tasks = new.is_sound()
        && new.tasks.len() == old.tasks.len()
        && old.indices().all(|task| {
            // The words after a sign are in or out of the description by whether the task is open.
            let has_sign =
                !old.entry(task).blockers.is_empty() || old.description(task).contains('⚠');
            new.entry(task).id == old.entry(task).id
                && (has_sign
                    || new
                        .entry(task)
                        .description
                        .agrees_with(old.description(task)))
        });
    let shows_blocker = |(task, request): &Order| match &request.blocker {
        Some(reason) => !old.shows_status(*task) || super::has_blocker(new, *task, reason),
        None => {
            request
                .status
                .is_none_or(|status| status == Status::Blocked)
                || new.blocker(*task).is_none()
        }
    };
    if has_same_tasks && orders.iter().all(shows_blocker) {
        return Ok(());
    }
    Err(Refusal::new(
        format!(
            "{} would read differently after this change",
            old.file_name()
        ),
        "reword the blocker, or take the warning sign out of the task's description",
    ))
}

//! Open tasks whose work seems to have landed.

mod archive;
mod files;
mod subjects;

use super::{names, unticked_tasks};
use crate::analysis::Spec;
use crate::diagnostic::Label;
use crate::model::{ListIndex, Status};
use crate::rules::{Context, Findings, UNTICKED_WORK};
use crate::snapshot::Commit;
use crate::source::text::{count, quoted};

/// A pending task, and why it may be done.
pub struct Landed {
    pub task: ListIndex,
    /// Worded to follow a colon.
    pub evidence: String,
    label: Label,
}

pub fn unticked_work(context: &Context, findings: &mut Findings) {
    const MOST_SHOWN: usize = 3;
    let Some(list) = context.list() else { return };
    let mut landed = all_landed(context);
    let mut tasks: Vec<ListIndex> = landed.iter().map(|one| one.task).collect();
    findings.leave_out_ignored(context, list, &mut tasks);
    landed.retain(|one| tasks.binary_search(&one.task).is_ok());
    let Some(first) = landed.first() else { return };
    let message = match tasks[..] {
        [only] => format!(
            "task {} is open, but looks done: {}",
            list.name(only),
            first.evidence
        ),
        _ => format!(
            "{} look done ({}): {}",
            count(tasks.len(), "open task"),
            names(list, &tasks),
            first.evidence
        ),
    };
    let others = landed[1..]
        .iter()
        .filter(|one| one.evidence != first.evidence);
    let finding = findings.add(
        message,
        first.label.clone(),
        "tick what is finished, or archive the list",
    );
    finding
        .related(others.take(MOST_SHOWN - 1).map(|one| one.label.clone()))
        .task(list.id(first.task));
    finding
        .fields
        .extend(tasks.iter().map(|&task| list.description(task).to_owned()));
}

/// The same for `status` and `claim`, less what a comment accepts.
pub fn likely_done(context: &Context) -> Vec<Landed> {
    let mut landed = all_landed(context);
    landed.retain(|one| {
        context.list().is_some_and(|list| {
            !context
                .ignores()
                .accept_task(&UNTICKED_WORK.rule, list, one.task)
        })
    });
    landed
}

/// In the order of the list.
fn all_landed(context: &Context) -> Vec<Landed> {
    let (Some(spec), Some(list), Some(project)) =
        (context.spec(), context.handwritten_list(), context.project)
    else {
        return Vec::new();
    };
    let has_open = list
        .tasks
        .iter()
        .any(|task| task.status == Some(Status::Pending));
    if spec.is_archived() || !has_open {
        return Vec::new();
    }
    let mut landed = archive::evidence(spec, list, project);
    if let Some(places) = context
        .places()
        .filter(|places| places.lookup.has_history())
    {
        landed.extend(files::evidence(spec, list, places));
        if landed.is_empty() {
            landed = subjects::evidence(spec, list, places, project);
        }
    }
    landed.sort_by_key(|one| one.task);
    landed.dedup_by_key(|one| one.task);
    landed
}

/// The required tasks that nobody has started, blocked or spoken against.
fn pending_tasks(spec: &Spec) -> Vec<ListIndex> {
    let Some(list) = spec.sound_list() else {
        return Vec::new();
    };
    let in_json =
        |task: ListIndex| spec.file.as_ref()?.tasks[spec.json_task(task.combined())?].status;
    let is_held_up = |task| {
        list.tree
            .ancestors(task)
            .any(|parent| list.tasks[parent].own_status == Some(Status::Blocked))
    };
    let mut tasks = unticked_tasks(spec, list);
    tasks.retain(|&task| {
        list.tasks[task].status == Some(Status::Pending)
            && in_json(task).is_none_or(|status| status == Status::Pending)
            && !is_held_up(task)
            && !list.is_said_not_done(task)
    });
    tasks
}

fn describe(commit: &Commit) -> String {
    format!("{} {}", commit.short_id(), quoted(&commit.subject))
}

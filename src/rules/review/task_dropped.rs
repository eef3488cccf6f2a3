//! Required, open work that a change took out of a list, or out of sight with its list.

use rustc_hash::FxHashSet;

use super::{how_to_give_up, open_tasks, successors};
use crate::analysis::Revision;
use crate::compare::history::EventKind;
use crate::diagnostic::{Finding, Label};
use crate::formats::archive_of;
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::rules::{Context, Findings, Subject};
use crate::source::paths;
use crate::source::text::{clip, count, list as listed, quoted};
use crate::syntax::words::is_other_work;

pub fn task_dropped(context: &Context, findings: &mut Findings) {
    let Some(revision) = context.revision else {
        return;
    };
    let Some(old) = revision
        .old_list()
        .filter(|old| old.format.is_written_by_hand() && old.closure.is_none())
    else {
        return;
    };
    if let Subject::Departed { now_at, .. } = context.subject {
        return add_departed(context, findings, old, now_at.map(|source| &*source.path));
    }
    let Some((_, list)) = context.reviewed_by_hand() else {
        return;
    };
    add_made_optional(context, findings, revision, list);
    let (deleted, replaced) = (
        deleted(context, revision, old, list),
        replaced(revision, EventKind::Ticked, old, list),
    );
    let help = format!(
        "if the work is given up, keep its line and {}",
        how_to_give_up(list)
    );
    if let Some(&first) = deleted.first() {
        let label = label_gap(list, old, first, revision);
        add_tasks(findings, old, &deleted, "deleted", label, &help);
    }
    if let Some(&(_, first)) = replaced.first() {
        let lost: Vec<ListIndex> = replaced.iter().map(|&(was, _)| was).collect();
        let label = list.label_line(first, "has nothing in common with it");
        let fate = "replaced by other work, which is ticked";
        add_tasks(findings, old, &lost, fate, label, &help).task(list.id(first));
    }
    add_cut_checks(findings, revision, old, list, &help);
}

/// The base's required, open tasks that the change removes, or replaces with other work, and that live on
/// nowhere. What an archived or finished list still had open was lost before.
pub fn lost_work(context: &Context) -> Vec<ListIndex> {
    let Some((revision, base)) = context
        .revision
        .and_then(|revision| Some((revision, revision.old()?)))
    else {
        return Vec::new();
    };
    let Some(old) = revision
        .old_list()
        .filter(|_| !base.is_archived() && base.marked_done().is_none())
    else {
        return Vec::new();
    };
    let mut lost = open_and_gone(context, revision);
    if let Some(list) = revision.list() {
        successors::keep_those_without(&mut lost, old, list, revision);
        lost.extend(
            replaced(revision, EventKind::Reworded, old, list)
                .into_iter()
                .map(|(was, _)| was),
        );
    }
    lost
}

/// The required tasks of the base that were open, and are in no list now.
pub fn open_and_gone(context: &Context, revision: &Revision) -> Vec<ListIndex> {
    let removed: FxHashSet<ListIndex> = revision
        .events_of(EventKind::Removed)
        .filter_map(|event| event.old)
        .collect();
    let (Some(base), Some(old), false) = (revision.old(), revision.old_list(), removed.is_empty())
    else {
        return Vec::new();
    };
    let has_moved = |task| {
        context
            .project
            .is_some_and(|project| project.has_new_task(old.description(task)))
    };
    let mut tasks = open_tasks(base);
    tasks.retain(|&task| removed.contains(&task) && !has_moved(task));
    tasks
}

fn deleted(
    context: &Context,
    revision: &Revision,
    old: &TaskList,
    list: &TaskList,
) -> Vec<ListIndex> {
    let mut deleted = open_and_gone(context, revision);
    if deleted.is_empty() {
        return deleted;
    }
    // What the JSON still has is drift, and what is there but not read has its own warning.
    let mut still_there: FxHashSet<&str> = list
        .unread_lines()
        .iter()
        .filter_map(|miss| miss.id)
        .collect();
    if let Some(pair) = context.pair() {
        still_there.extend(pair.comparison.extra_tasks().map(|task| pair.file.id(task)));
    }
    // Deleting a copy is how a repeated id is mended.
    let kept: FxHashSet<(&str, &str)> = list
        .indices()
        .map(|task| (list.id(task), list.description(task)))
        .collect();
    deleted.retain(|&task| {
        let has_copy =
            !old.has_line_id(task) && kept.contains(&(old.id(task), old.description(task)));
        !has_copy && !still_there.contains(old.id(task))
    });
    successors::keep_those_without(&mut deleted, old, list, revision);
    deleted
}

/// The open tasks with an event of this kind whose id now stands for one that shares nothing with them.
fn replaced(
    revision: &Revision,
    kind: EventKind,
    old: &TaskList,
    list: &TaskList,
) -> Vec<(ListIndex, ListIndex)> {
    let mut pairs: Vec<(ListIndex, ListIndex)> = revision
        .events_of(kind)
        .filter_map(|event| event.old.zip(event.new))
        .collect();
    pairs.retain(|&(was, task)| is_other_work(old.description(was), list.description(task)));
    let (Some(base), false) = (revision.old(), pairs.is_empty()) else {
        return Vec::new();
    };
    let suspects: FxHashSet<ListIndex> = pairs.iter().map(|&(was, _)| was).collect();
    let mut lost = open_tasks(base);
    lost.retain(|task| suspects.contains(task));
    successors::keep_those_without(&mut lost, old, list, revision);
    pairs.retain(|(was, _)| lost.binary_search(was).is_ok());
    pairs
}

fn add_made_optional(
    context: &Context,
    findings: &mut Findings,
    revision: &Revision,
    list: &TaskList,
) {
    let mut tasks: Vec<ListIndex> = revision
        .events_of(EventKind::Optional)
        .filter_map(|event| event.new)
        .collect();
    findings.leave_out_ignored(context, list, &mut tasks);
    let Some(&first) = tasks.first() else { return };
    let help = format!(
        "nothing waits for it now; if the work is given up, {}",
        how_to_give_up(list)
    );
    let label = list.label_line(first, "required in the base");
    add_tasks(findings, list, &tasks, "made optional", label, &help);
}

fn add_tasks<'f>(
    findings: &'f mut Findings,
    list: &TaskList,
    tasks: &[ListIndex],
    fate: &str,
    label: Label,
    help: &str,
) -> &'f mut Finding {
    let message = match *tasks {
        [only] => format!("the open task {} was {fate}", named(list, only)),
        _ => format!(
            "{} were {fate}: {}",
            count(tasks.len(), "open task"),
            all_named(list, tasks)
        ),
    };
    let finding = findings.add(message, label, help);
    finding.fields = tasks
        .iter()
        .map(|&task| list.description(task).to_owned())
        .collect();
    finding
}

fn add_cut_checks(
    findings: &mut Findings,
    revision: &Revision,
    old: &TaskList,
    list: &TaskList,
    help: &str,
) {
    let Some(delta) = &revision.delta else { return };
    let cut = &delta.checklist.cut;
    let Some(first) = cut.first() else { return };
    let owner = first
        .owner
        .zip(delta.matching.as_ref())
        .and_then(|(task, matching)| matching.new_of[task]);
    let label = match owner {
        Some(task) => list.label_line(task, format!("had the box {}", quoted(&first.words))),
        None => list.label(list.source.line(1), "deleted from this list"),
    };
    let words = listed(
        cut.iter()
            .map(|check| quoted(old.words_of_check(&old.outline.entries[check.entry]))),
        "and",
    );
    let message = match cut.len() {
        1 => format!("the open checklist item {words} was deleted"),
        several => format!("{several} open checklist items were deleted: {words}"),
    };
    let finding = findings.add(message, label, help);
    finding
        .fields
        .extend(cut.iter().map(|check| check.words.clone()));
}

/// `now_at` is where the list lies unread, if it is not deleted.
fn add_departed(context: &Context, findings: &mut Findings, old: &TaskList, now_at: Option<&str>) {
    let Some(revision) = context.revision else {
        return;
    };
    let open = open_and_gone(context, revision);
    let Some(&first) = open.first() else { return };
    let is_in_place = now_at == Some(&old.source.path);
    let fate = match now_at {
        _ if is_in_place => "is no longer read as a story,".to_owned(),
        Some(path) if archive_of(paths::parent(path)).is_some() => return,
        Some(path) => format!("was moved to `{path}`, where it is not read,"),
        None => "was deleted from its folder".to_owned(),
    };
    let message = format!(
        "{} {fate} with {} open: {}",
        old.file_name(),
        count(open.len(), "task"),
        all_named(old, &open)
    );
    let help = if is_in_place {
        "put back its tasks heading or its key in the tracker; if all its work is given up, delete the file"
    } else {
        "put it back, or archive the spec; if all its work is given up, delete the whole folder"
    };
    findings.add(message, old.label_line(first, "open in the base"), help);
}

/// The nearest task before the deleted one that is still there.
fn label_gap(list: &TaskList, old: &TaskList, deleted: ListIndex, revision: &Revision) -> Label {
    let matching = revision
        .delta
        .as_ref()
        .and_then(|delta| delta.matching.as_ref());
    let earlier = old.tasks[..deleted].keys();
    match earlier.rev().find_map(|task| matching?.new_of[task]) {
        Some(task) => list.label_line(task, format!("{} came after this", named(old, deleted))),
        None => list.label(list.source.line(1), "deleted from this list"),
    }
}

/// For a task that is gone, and so cannot be looked up by its id.
fn named(list: &TaskList, task: ListIndex) -> String {
    let words = quoted(list.description(task));
    if list.has_line_id(task) {
        words
    } else {
        format!("{} {words}", clip(list.id(task)))
    }
}

fn all_named(list: &TaskList, tasks: &[ListIndex]) -> String {
    listed(tasks.iter().map(|&task| named(list, task)), "and")
}

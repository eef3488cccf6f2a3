//! What a change did to a spec that it should not have.

use rustc_hash::FxHashSet;

use super::{Context, Findings};
use crate::analysis::{Revision, Spec};
use crate::compare::history::EventKind;
use crate::compare::words::keeps_most_words;
use crate::compare::{Change, Substance};
use crate::diagnostic::Label;
use crate::formats::list::TaskList;
use crate::formats::{self, agent_os::TaskFile};
use crate::model::Status;
use crate::plan::Standing;
use crate::source::Span;
use crate::source::text::{clip, count, list as listed, quoted};
use crate::syntax::markdown::plain_words;

/// Past this many pairs of a removed and an added task, only their exact words are compared.
const MOST_COMPARISONS: usize = 20_000;

pub fn task_dropped(context: &Context, findings: &mut Findings) {
    let Some((revision, list)) = context.reviewed_by_hand() else {
        return;
    };
    let (Some(base), Some(old)) = (revision.old(), revision.old_list()) else {
        return;
    };
    let mut dropped: Vec<usize> = revision
        .events_of(EventKind::Removed)
        .filter_map(|event| event.old)
        .collect();
    if dropped.is_empty() || !old.format.is_written_by_hand() {
        return;
    }
    let open: FxHashSet<usize> = open_tasks(base).into_iter().collect();
    dropped.retain(|&task| open.contains(&task) && !old.is_no_commitment(task));
    // Deleting a copy is how a repeated id is mended.
    let kept: FxHashSet<(&str, &str)> = (0..list.tasks.len())
        .map(|task| (list.id(task), list.description(task)))
        .collect();
    dropped.retain(|&task| {
        old.has_line_id(task) || !kept.contains(&(old.id(task), old.description(task)))
    });
    // What the JSON still has is drift, and what is there but not read has its own warning.
    let mut still_there: FxHashSet<&str> = list
        .unread_lines()
        .iter()
        .filter_map(|miss| miss.id)
        .collect();
    if let Some(pair) = context.pair() {
        still_there.extend(pair.comparison.extra_tasks().map(|task| pair.file.id(task)));
    }
    dropped.retain(|&task| !still_there.contains(old.id(task)));
    keep_those_without_successor(&mut dropped, old, list, revision);
    keep_those_not_retold(&mut dropped, old, list, revision);
    if let Some(project) = context.project {
        dropped.retain(|&task| !project.has_new_task(old.description(task)));
    }
    let Some(&first) = dropped.first() else {
        return;
    };

    let message = match dropped[..] {
        [only] => format!("the open task {} was deleted", named(old, only)),
        _ => format!(
            "{} were deleted: {}",
            count(dropped.len(), "open task"),
            listed(dropped.iter().map(|&task| named(old, task)), "and")
        ),
    };
    let help = "if the work is given up, keep its line and strike it through: `- [ ] ~~...~~`";
    let finding = findings.add(message, label_gap(list, old, first, revision), help);
    for &task in &dropped {
        finding.field(old.description(task));
    }
}

/// A task that was moved and reworded at once, or lost its id, has no match but is still there.
fn keep_those_without_successor(
    dropped: &mut Vec<usize>,
    old: &TaskList,
    new: &TaskList,
    revision: &Revision,
) {
    let changed = revision
        .events_of(EventKind::Added)
        .chain(revision.events_of(EventKind::Reworded));
    let mut successors: Vec<&str> = changed
        .filter_map(|event| Some(new.description(event.new?)))
        .collect();
    for entry in new.other_boxes() {
        successors.extend(
            entry
                .checkbox()
                .map(|checkbox| new.text(Span::new(checkbox.span.end, entry.line.end))),
        );
    }
    if dropped.len() * successors.len() > MOST_COMPARISONS {
        let exact: FxHashSet<String> = successors.into_iter().map(plain_words).collect();
        dropped.retain(|&task| !exact.contains(&plain_words(old.description(task))));
    } else {
        dropped.retain(|&task| {
            !successors
                .iter()
                .any(|words| is_successor(old.description(task), words))
        });
    }
}

fn is_successor(old: &str, new: &str) -> bool {
    const SAME_START: usize = 5;
    let pairs = old.split_whitespace().zip(new.split_whitespace());
    pairs.take_while(|(old, new)| old == new).count() >= SAME_START
        || (keeps_most_words(old, new) && keeps_most_words(new, old))
}

/// Agents often replace a section's plan with a ticked account of what they did.
fn keep_those_not_retold(
    dropped: &mut Vec<usize>,
    old: &TaskList,
    new: &TaskList,
    revision: &Revision,
) {
    let accounts = revision
        .events_of(EventKind::Ticked)
        .filter(|event| event.old.is_none());
    let retold: FxHashSet<&str> = accounts
        .filter_map(|event| Some(new.heading_above(event.new?)))
        .filter(|heading| heading.starts_with("##"))
        .collect();
    if retold.is_empty() {
        return;
    }
    let (old_headings, new_headings) = (headings(old), headings(new));
    let has_renamed_section = !retold.is_subset(&old_headings);
    dropped.retain(|&task| {
        let heading = old.heading_above(task);
        let may_be_renamed = has_renamed_section && !new_headings.contains(heading);
        !(retold.contains(heading) || may_be_renamed)
    });
}

fn headings<'a>(list: &TaskList<'a>) -> FxHashSet<&'a str> {
    (0..list.tasks.len())
        .map(|task| list.heading_above(task))
        .collect()
}

/// The nearest task before the deleted one that is still there.
fn label_gap(list: &TaskList, old: &TaskList, deleted: usize, revision: &Revision) -> Label {
    let mut words: FxHashSet<&str> = (0..deleted).map(|task| old.description(task)).collect();
    for event in revision.events_of(EventKind::Reworded) {
        if let (Some(was), Some(task)) = (event.old, event.new)
            && was < deleted
        {
            words.insert(list.description(task));
        }
    }
    let mut earlier = 0..list.tasks.len().min(deleted);
    match earlier.rfind(|&task| words.contains(list.description(task))) {
        Some(task) => list.label_line(task, format!("{} came after this", named(old, deleted))),
        None => list.label(list.source.line(1), "deleted from this list"),
    }
}

pub fn tick_lost(context: &Context, findings: &mut Findings) {
    let Some((revision, list)) = context.reviewed_by_hand() else {
        return;
    };
    let Some(old) = revision.old_list() else {
        return;
    };
    let mut drifted = FxHashSet::default();
    for change in context
        .pair()
        .iter()
        .flat_map(|pair| &pair.comparison.changes)
    {
        if let Change::Status(task) = change {
            drifted.insert(task.markdown);
        }
    }
    let changed =
        [EventKind::Reworded, EventKind::Removed].map(|kind| revision.events_of(kind).count());
    let is_rewritten = changed[0] + changed[1] > 2.max(old.tasks.len() / 2);
    let mut lost = Vec::new();
    for event in revision.events_of(EventKind::Unticked) {
        let (Some(was), Some(task)) = (event.old, event.new) else {
            continue;
        };
        // A parent only follows its subtasks, and a heading may have been given one more check.
        let follows = !list.tree.is_leaf(task)
            || (!list.shows_status(task) && list.tasks[task].status == Some(Status::InProgress));
        let old_notes = old.notes(was).join(" ");
        let is_explained = list
            .notes(task)
            .iter()
            .any(|note| !old_notes.contains(note));
        let [before, now] = [old.description(was), list.description(task)].map(Substance::of);
        // In a list that was written anew, an id says nothing of which task it is.
        let is_same_task = if is_rewritten {
            before == now
        } else {
            before.is_close_to(&now)
        };
        if is_same_task
            && !follows
            && !is_explained
            && !list.tasks[task].is_withdrawn
            && !drifted.contains(&task)
        {
            lost.push(task);
        }
    }
    let Some(&first) = lost.first() else { return };
    let message = match lost[..] {
        [only] => format!("task {} was ticked, and is open again", list.name(only)),
        _ => format!(
            "{} that were ticked are open again: {}",
            count(lost.len(), "task"),
            names(list, &lost)
        ),
    };
    let help = "if the work is still done, put the ticks back; if it was reopened on purpose, say so in a note: `(reopened)`";
    let finding = findings.add(
        message,
        list.label_status(first, "ticked in the base"),
        help,
    );
    for &task in &lost {
        finding.field(list.description(task));
    }
}

pub fn archived_unfinished(context: &Context, findings: &mut Findings) {
    let Some(revision) = context.revision else {
        return;
    };
    let (Some(spec), Some(list)) = (revision.now(), revision.list()) else {
        return;
    };
    let was_archived = revision.base.is_some_and(Spec::is_archived) || revision.was_moved_elsewhere;
    if !spec.is_archived() || was_archived {
        return;
    }
    if formats::is_given_up(spec.id()) {
        return;
    }
    let mut open = open_tasks(spec);
    open.retain(|&task| !list.is_no_commitment(task));
    let Some(&first) = open.first() else { return };
    findings.add(
        format!(
            "this spec is archived with {} open: {}",
            count(open.len(), "task"),
            names(list, &open)
        ),
        list.label_status(first, "still open"),
        "finish the work first, or strike through what is given up: `- [ ] ~~...~~`",
    );
}

/// The list's required tasks with no subtasks that it shows to be open.
fn open_tasks(spec: &Spec) -> Vec<usize> {
    let standing = Standing::new(&spec.tasks);
    let mut open = Vec::new();
    for (index, task) in spec.tasks.all.iter().enumerate() {
        if standing.has_work(index) && spec.tasks.tree.is_leaf(index) && task.status.is_some() {
            open.extend(spec.markdown_task(index));
        }
    }
    open
}

pub fn plan_lost(context: &Context, findings: &mut Findings) {
    let base = context
        .revision
        .filter(|revision| !revision.has_json_from_elsewhere)
        .and_then(|revision| revision.base);
    let (Some(file), Some(old)) = (context.task_file(), base.and_then(Spec::sound_file)) else {
        return;
    };
    let has_errors = context
        .json_files()
        .flat_map(|json| &json.schema_errors)
        .any(|error| error.problem.is_error());
    if has_errors || file.tasks.is_empty() || has_plan(file) || !has_plan(old) {
        return;
    }
    let lost = if old.waves.is_empty() {
        "dependencies"
    } else {
        "waves"
    };
    findings.add(
        format!("tasks.json had {lost}, and has no waves or dependencies now"),
        file.label_tasks("nothing orders these"),
        "if a tool wrote the file anew, restore it from git and run `taskdrift sync`, which keeps the plan",
    );
}

fn has_plan(file: &TaskFile) -> bool {
    !file.waves.is_empty()
        || file
            .tasks
            .iter()
            .any(|task| task.prerequisites().next().is_some())
}

/// For a task that is gone, and so cannot be looked up by its id.
fn named(list: &TaskList, task: usize) -> String {
    let words = quoted(list.description(task));
    if list.has_line_id(task) {
        words
    } else {
        format!("{} {words}", clip(list.id(task)))
    }
}

fn names(list: &TaskList, tasks: &[usize]) -> String {
    listed(tasks.iter().map(|&task| list.name(task)), "and")
}

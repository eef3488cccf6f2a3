//! `sync --from json`: sets the boxes and status lines of `tasks.md` to what `tasks.json` says.

use std::sync::Arc;

use typed_index_collections::{TiVec, ti_vec};

use super::losses::Committed;
use super::marks::Marks;
use super::{Edit, EditOptions, Refusal, readable_list};
use crate::analysis::{Pair, Spec};
use crate::compare::{Change, Match};
use crate::diagnostic::{Command, Phrase, phrase};
use crate::formats::agent_os::{Document, Field};
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::source::Source;
use crate::source::text::clip;
use crate::syntax::markdown::Mark;

pub fn from_json(spec: &Spec, options: &EditOptions) -> Result<Edit, Refusal> {
    readable_list(spec)?;
    let mut edit = Edit::new(spec);
    let Some(pair) = spec.pair() else {
        return Ok(edit);
    };
    if !pair.has_drifted() {
        return Ok(edit);
    }
    if !spec.is_editable() {
        return Err(Refusal::generated());
    }
    if pair
        .comparison
        .changes
        .iter()
        .any(|&change| is_on_other_work(pair, change))
    {
        return Err(Refusal::new(
            "tasks were renumbered and reworded, so a status in tasks.json may be another task's",
            phrase![
                "tick the boxes by hand, then run `",
                Command::on("sync", spec.path()),
                "`"
            ],
        ));
    }
    let mut is_due = drifted_with_parents(pair);
    if !options.force {
        for task in Committed::new(options).ticks_to_keep(pair) {
            is_due[task] = false;
            edit.remarks.push(
                format!(
                    "{} stays ticked, since no commit has that tick; --force unticks it",
                    clip(pair.list.id(task))
                )
                .into(),
            );
        }
    }
    let mut marks = Marks::new(pair.list);
    for task in pair
        .comparison
        .matches()
        .filter(|task| is_due[task.markdown])
    {
        if let Some(status) = new_status_line(pair, task) {
            marks.set_status_line(task.markdown, status);
            if status != Status::Blocked {
                marks.remove_blockers(task.markdown);
            }
            let id = clip(pair.list.id(task.markdown));
            edit.changes
                .push(format!("{id}: its status line now says {status}"));
        }
        let Some(mark) = new_mark(pair, task) else {
            continue;
        };
        let done = match mark {
            Mark::Ticked => "ticked",
            Mark::Started => "marked in progress",
            _ => "unticked",
        };
        if mark == Mark::Ticked {
            marks.tick(task.markdown);
        } else {
            marks.set(task.markdown, mark);
            let is_blocked = pair.file.tasks[task.json].status == Some(Status::Blocked);
            if pair.list.is_ticked(task.markdown) && !is_blocked {
                marks.free(task.markdown);
            }
        }
        edit.changes
            .push(format!("{}: {done}", clip(pair.list.id(task.markdown))));
    }
    let markdown = marks.finish(&mut edit.changes);
    if let Some(json) = with_grown_descriptions(pair, &pair.list.parse_edited(&markdown), options) {
        edit.after.json = Some(json);
    }
    edit.after.markdown = Some(markdown);
    edit.remarks.extend(drift_left(&edit));
    Ok(edit)
}

/// A new mark makes the words after a bare sign part of a description, and the JSON must follow.
fn with_grown_descriptions(
    pair: Pair,
    marked: &TaskList,
    options: &EditOptions,
) -> Option<Arc<Source>> {
    let mut document = None;
    for task in pair.comparison.matches() {
        let (old, new) = (
            pair.list.entry(task.markdown),
            marked
                .tasks
                .get(task.markdown)
                .map(|_| marked.description(task.markdown))?,
        );
        let in_json = pair.file.tasks[task.json].description.as_deref();
        if old.description.text != new
            && in_json.is_some_and(|words| old.description.agrees_with(words))
        {
            let document = document.get_or_insert_with(|| Document::open(pair.file));
            document.task(task.json).set_text(Field::Description, new);
        }
    }
    Some(document?.finish(&options.timestamp()))
}

fn is_on_other_work(pair: Pair, change: Change) -> bool {
    matches!(change, Change::Status(task) if pair.comparison.guesses.binary_search(&task.json).is_ok())
}

/// For each task of the markdown, whether its status or a subtask's has drifted.
fn drifted_with_parents(pair: Pair) -> TiVec<ListIndex, bool> {
    let mut is_due = ti_vec![false; pair.list.tasks.len()];
    for change in &pair.comparison.changes {
        if let Change::Status(task) = change {
            is_due[task.markdown] = true;
            for parent in pair.list.tree.ancestors(task.markdown) {
                is_due[parent] = true;
            }
        }
    }
    is_due
}

fn new_status_line(pair: Pair, task: Match) -> Option<Status> {
    let old = pair.list.status_line(task.markdown)?.status;
    pair.file.tasks[task.json].status.filter(|&new| new != old)
}

/// Nothing if the task has no box, or has the right mark already.
fn new_mark(pair: Pair, task: Match) -> Option<Mark> {
    let old = pair.list.mark(task.markdown)?;
    let json = &pair.file.tasks[task.json];
    let is_leaf = pair.list.tree.is_leaf(task.markdown);
    let new = match json.status {
        Some(Status::Pass) => Mark::Ticked,
        Some(Status::InProgress) if is_leaf && json.started_at.is_none() => Mark::Started,
        _ if is_leaf || old == Mark::Ticked => Mark::Open,
        _ => old,
    };
    (new != old).then_some(new)
}

fn drift_left(edit: &Edit) -> Option<Phrase> {
    let spec = Spec::parse(&edit.after, None);
    let pair = spec.pair()?;
    let changes = &pair.comparison.changes;
    if changes.is_empty() {
        return None;
    }
    let reopens = changes.iter().any(|&change| pair.reopens(change));
    let sync = Command::on(if reopens { "sync --force" } else { "sync" }, spec.path());
    Some(phrase![
        "no box can settle ",
        pair.ids_of(changes),
        ": edit tasks.md, or run `",
        sync,
        "`"
    ])
}

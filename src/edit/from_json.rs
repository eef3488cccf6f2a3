//! `sync --from json`: sets the boxes and status lines of `tasks.md` to what `tasks.json` says.

use typed_index_collections::{TiVec, ti_vec};

use super::losses::Committed;
use super::marks::Marks;
use super::{Edit, EditOptions, Refusal, readable_list};
use crate::analysis::{Pair, Spec};
use crate::compare::{Change, Comparison, Match};
use crate::diagnostic::{Command, Phrase, phrase};
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::source::text::{clip, list};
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
                Command::Sync {
                    spec: spec.path().to_owned()
                },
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
        }
        edit.changes
            .push(format!("{}: {done}", clip(pair.list.id(task.markdown))));
    }
    edit.after = spec.files.with_markdown(marks.text());
    edit.changes.extend(marks.removed);
    edit.remarks.extend(drift_left(&edit, pair));
    Ok(edit)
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

fn drift_left(edit: &Edit, old: Pair) -> Option<Phrase> {
    let marked = TaskList::parse(edit.after.markdown.as_ref()?);
    let comparison = Comparison::new(&marked, old.file);
    let pair = Pair {
        list: &marked,
        file: old.file,
        comparison: &comparison,
    };
    let mut ids: Vec<_> = comparison
        .changes
        .iter()
        .map(|&change| clip(pair.id_of(change)))
        .collect();
    ids.dedup();
    if ids.is_empty() {
        return None;
    }
    let sync = Command::Sync {
        spec: edit.after.id.path().to_owned(),
    };
    Some(phrase![
        "no box can settle ",
        list(ids, "and"),
        ": edit tasks.md, or run `",
        sync,
        "`"
    ])
}

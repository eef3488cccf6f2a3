//! Brings `tasks.json` in line with `tasks.md`, changing only what it must.

use super::reconcile::Reconciler;
use super::{Edit, EditOptions, Refusal, readable_list};
use crate::compare::{Change, Comparison, matching};
use crate::diagnostic::{Command, Phrase, phrase};
use crate::formats::agent_os::{Document, TaskFile};
use crate::formats::list::TaskList;
use crate::model::Status;
use crate::source::text::{clip, count, list, shell_word};
use crate::spec::{Pair, Spec};

/// Creates the JSON if there is none.
pub fn sync(spec: &Spec, options: &EditOptions) -> Result<Edit, Refusal> {
    let list = readable_list(spec)?;
    if !spec.is_editable() {
        return leave_generated(spec);
    }
    let Some(pair) = spec.pair() else {
        return Ok(create(spec, list, options));
    };
    let is_renumbered = pair
        .comparison
        .changes
        .iter()
        .any(|change| !matches!(change, Change::Status(_)));
    let rematched =
        Comparison::of_matches(list, pair.file, matching::by_likeness(list, pair.file), &[]);
    let pair = if is_renumbered {
        Pair {
            comparison: &rematched,
            ..pair
        }
    } else {
        pair
    };
    let mut reconciler = Reconciler::new(pair, options);
    if !options.force {
        refuse_losses(pair, &mut reconciler.document)?;
    }
    let mut edit = Edit::new(spec);
    edit.remarks = blocked_in_json_only(spec, pair);
    reconciler.write(&mut edit);
    Ok(edit)
}

fn leave_generated(spec: &Spec) -> Result<Edit, Refusal> {
    let agrees = spec.pair().is_some_and(|pair| {
        !pair.has_drifted()
            && spec.hierarchy_errors().is_empty()
            && pair.file.stale_totals().is_empty()
    });
    if agrees {
        Ok(Edit::new(spec))
    } else {
        Err(Refusal::generated())
    }
}

/// Syncs the list into a file with no tasks yet.
fn create(spec: &Spec, list: &TaskList, options: &EditOptions) -> Edit {
    let text = Document::empty_text(spec.folder(), &options.root_name, &options.timestamp());
    let empty = spec.files.with_json(text);
    let file = empty
        .json
        .as_ref()
        .and_then(TaskFile::read_edited)
        .expect("the text is ours");
    let comparison = Comparison::new(list, &file);
    let mut edit = Edit::new(spec);
    Reconciler::new(
        Pair {
            list,
            file: &file,
            comparison: &comparison,
        },
        options,
    )
    .write(&mut edit);
    edit.changes = vec![format!("written with {}", count(list.tasks.len(), "task"))];
    edit
}

/// Refuses to delete tasks by what is probably a mistake, or with data that nothing can give back.
fn refuse_losses(pair: Pair, document: &mut Document) -> Result<(), Refusal> {
    if pair.list.tasks.is_empty() && !pair.file.tasks.is_empty() {
        return Err(Refusal::new(
            format!(
                "tasks.md has no tasks, and tasks.json has {}",
                pair.file.tasks.len()
            ),
            "restore tasks.md, or empty tasks.json too with --force",
        ));
    }
    let removed: Vec<usize> = pair.comparison.extra_tasks().collect();
    for id in pair
        .list
        .outline
        .near_misses
        .iter()
        .filter_map(|miss| miss.id)
    {
        if pair
            .file
            .find(id)
            .is_some_and(|task| removed.binary_search(&task).is_ok())
        {
            return Err(Refusal::new(
                format!(
                    "it would delete task {}, which tasks.md seems to have in a form that is not read",
                    clip(id)
                ),
                "`taskdrift check` shows the line to mend; --force deletes the task",
            ));
        }
    }
    let mut losses = Vec::new();
    for task in removed {
        let record = document.task(task);
        let keys = record.irreplaceable_keys();
        if !keys.is_empty() {
            let keys = list(keys.iter().map(|key| format!("`{}`", clip(key))), "and");
            losses.push(format!("task {} with its {keys}", clip(pair.file.id(task))));
        }
    }
    if losses.is_empty() {
        return Ok(());
    }
    Err(Refusal::new(
        format!("it would delete {}", list(losses, "and")),
        "put the task back in tasks.md, or delete it for good with --force",
    ))
}

/// An empty box does not free a task, so the user is told how to.
fn blocked_in_json_only(spec: &Spec, pair: Pair) -> Vec<Phrase> {
    let mut remarks = Vec::new();
    for task in pair.comparison.matches() {
        let stays_blocked = pair.comparison.right_status[task.markdown] == Status::Blocked;
        if !stays_blocked || pair.list.tasks[task.markdown].own_status == Some(Status::Blocked) {
            continue;
        }
        let id = pair.right_id(task.markdown);
        let reason = match &pair.file.tasks[task.json].blocker {
            Some(reason) => format!(" ({})", clip(reason)),
            None => String::new(),
        };
        let free = Command::MakePending {
            spec: spec.folder().to_owned(),
            task: id.to_owned(),
        };
        let fact = format!("{} is blocked in tasks.json alone{reason}", shell_word(id));
        remarks.push(phrase![fact, "; `", free, "` frees it"]);
    }
    remarks
}

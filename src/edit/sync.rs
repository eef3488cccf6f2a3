//! Brings `tasks.json` in line with `tasks.md`, changing only what it must.

use super::losses::{self, Committed};
use super::reconcile::Reconciler;
use super::{Edit, EditOptions, Refusal, readable_list, status_lines};
use crate::analysis::{Pair, Spec};
use crate::compare::Comparison;
use crate::diagnostic::{Command, Phrase, phrase};
use crate::formats::agent_os::{Document, TaskFile};
use crate::formats::list::TaskList;
use crate::model::Status;
use crate::source::text::{clip, count, shell_word};

/// Creates the JSON if there is none.
pub fn sync(spec: &Spec, options: &EditOptions) -> Result<Edit, Refusal> {
    let list = readable_list(spec)?;
    if !spec.is_editable() {
        return correct_generated_totals(spec, options);
    }
    if spec.id().twin().is_none() {
        let mut edit = Edit::new(spec);
        edit.remarks
            .push("only a list that is named tasks.md has a tasks.json".into());
        return Ok(edit);
    }
    let committed = Committed::new(options);
    let Some(pair) = spec.pair() else {
        if list.has_only_line_ids() {
            return Err(Refusal::new(
                "its tasks have no ids for a tasks.json to hold",
                "give each task a box and a number, as in `- [ ] 1.1 Write the parser`",
            ));
        }
        if !options.force {
            committed.refuse_fresh_json(spec)?;
        }
        return Ok(create(spec, &TaskList::parse(list.source), options));
    };
    let mut reconciler = Reconciler::new(pair, options);
    if !options.force {
        let mut refusals = losses::refusals(pair, &mut reconciler.document);
        refusals.extend(status_lines::refuse_losses(spec, pair).err());
        refusals.extend(committed.refuse_reopening(spec, pair).err());
        Refusal::of_all(refusals)?;
    }
    let mut edit = Edit::new(spec);
    edit.remarks = blocked_in_json_only(spec, pair);
    reconciler.write(&mut edit);
    Ok(edit)
}

/// The generator owns the markdown, but does not work out the JSON's own totals.
fn correct_generated_totals(spec: &Spec, options: &EditOptions) -> Result<Edit, Refusal> {
    let Some(pair) = spec.pair() else {
        return Err(Refusal::generated());
    };
    if pair.has_drifted() || !spec.hierarchy_errors().is_empty() {
        return Err(Refusal::generated());
    }
    let mut document = Document::open(pair.file);
    document.correct_summary(pair.file);
    let mut edit = Edit::new(spec);
    edit.after.json = Some(document.finish(&options.timestamp()));
    edit.changes.push("totals corrected".to_owned());
    Ok(edit)
}

/// Syncs the list into a file with no tasks yet.
fn create(spec: &Spec, list: &TaskList, options: &EditOptions) -> Edit {
    let text = Document::empty_text(spec.path(), options.root_name, &options.timestamp());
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
        let free = Command::Update {
            status: Status::Pending.name(),
            spec: spec.path().to_owned(),
            task: id.to_owned(),
        };
        let fact = format!("{} is blocked in tasks.json alone{reason}", shell_word(id));
        remarks.push(phrase![fact, "; `", free, "` frees it"]);
    }
    remarks
}

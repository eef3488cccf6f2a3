//! Merges `tasks.json` by task and field, then works out the parents and totals again.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::values::{Favour, Merger};
use super::{Merged, Sides, text};
use crate::compare::JsonStatus;
use crate::compare::matching::{Candidate, is_renumbered};
use crate::formats::agent_os::{Document, TaskFile};
use crate::model::{Rollup, Status};
use crate::source::Source;
use crate::source::time::Moment;
use crate::spec::{Spec, SpecFiles};

type IsOptional<'a> = &'a dyn Fn(&str) -> bool;

/// Nothing where only a text merge is safe: a side is unreadable, foreign or renumbered.
pub fn merge(sources: Sides<&Arc<Source>>, is_optional: IsOptional) -> Option<Merged<String>> {
    let folders = sources.map(|json| SpecFiles::json_alone(json, true));
    let specs = folders.as_ref().map(|files| Spec::parse(files, None));
    let files = specs
        .as_ref()
        .try_map(|spec| spec.sound_file().filter(|file| file.is_complete))?;
    let candidates = files.map(|file| Candidate::of_json(file, None));
    if is_renumbered(&candidates.base, &candidates.ours)
        || is_renumbered(&candidates.base, &candidates.theirs)
    {
        return None;
    }
    let documents = files.map(Document::open);
    let tasks = files.ours.tasks.iter().chain(&files.theirs.tasks);
    let parents: FxHashSet<String> = tasks
        .filter_map(|task| Some(task.parent.as_ref()?.to_string()))
        .collect();
    // The two differ exactly where the branches truly conflict.
    let [ours, theirs] = [Favour::Ours, Favour::Theirs].map(|favour| {
        let merger = Merger {
            favour,
            parents: &parents,
        };
        let root = merger.merge(
            documents.as_ref().map(|side| Some(side.root())),
            &mut Vec::new(),
        )?;
        let mut merged = documents.ours.with_root(root);
        settle_parents(&mut merged, files, is_optional);
        merged.recount(is_optional);
        Some(merged.print())
    });
    Some(text::mark_differences(&ours?.text, &theirs?.text))
}

/// Each parent follows its subtasks, unless it and they stand as one of the branches left them.
fn settle_parents(document: &mut Document, sides: Sides<&TaskFile>, is_optional: IsOptional) {
    let printed = document.print();
    let Some(mut file) = TaskFile::read_edited(&printed) else {
        return;
    };
    for parent in file.tree.bottom_up().collect::<Vec<_>>() {
        if stands_as_in(sides.ours, &file, parent) || stands_as_in(sides.theirs, &file, parent) {
            continue;
        }
        let Some(status) = new_status(&file, parent, is_optional) else {
            continue;
        };
        let times = file
            .tree
            .children(parent)
            .filter_map(|child| file.tasks[child].completed_at.clone());
        let completed_at =
            times.max_by_key(|time| Moment::parse(time).map(|moment| moment.seconds));
        document
            .task(parent)
            .set_status(status, false, completed_at.as_deref());
        file.tasks[parent].status = Some(status);
        file.tasks[parent].completed_at = completed_at;
    }
}

fn stands_as_in(side: &TaskFile, merged: &TaskFile, parent: usize) -> bool {
    let Some(there) = side.find(merged.id(parent)) else {
        return false;
    };
    let mut family = [parent].into_iter().chain(merged.tree.children(parent));
    side.tree.children(there).count() == merged.tree.children(parent).count()
        && family.all(|task| {
            let there = side.find(merged.id(task));
            there.is_some_and(|there| side.tasks[there].status == merged.tasks[task].status)
        })
}

/// Nothing if the parent's status fits its subtasks.
fn new_status(file: &TaskFile, parent: usize, is_optional: IsOptional) -> Option<Status> {
    let mut subtasks = Rollup::default();
    for child in file.tree.children(parent) {
        if let Some(status) = file.tasks[child].status {
            subtasks.add(status, is_optional(file.id(child)));
        }
    }
    let old = JsonStatus::of(&file.tasks[parent])?;
    let new = old.following(subtasks.status()?);
    (new != old.status).then_some(new)
}

//! Merges `tasks.json` by task and field, then works out the parents and totals again.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbering::{Lineage, Numbering, ticks_other_words};
use super::values::{Favour, Merger};
use super::{MarkerSize, Merged, Sides, text};
use crate::analysis::{Spec, SpecFiles};
use crate::compare::{Candidates, JsonStatus};
use crate::formats::agent_os::{Document, TaskFile};
use crate::model::{JsonIndex, Rollup, Status};
use crate::plan::estimated_minutes;
use crate::source::Source;
use crate::source::time::Moment;

type IsOptional<'a> = &'a dyn Fn(&str) -> bool;

/// Nothing if a side is unreadable, vast or another tool's.
pub fn merge(
    sources: Sides<&Arc<Source>>,
    is_optional: IsOptional,
    size: MarkerSize,
) -> Option<Merged<String>> {
    // Three sides and their copies are held at once.
    const MOST_VALUES: usize = 600_000;
    if !sources.all(|source| source.text.matches([',', '[']).count() <= MOST_VALUES) {
        return None;
    }
    let folders = sources.map(|json| SpecFiles::json_alone(json, true));
    let specs = folders.as_ref().map(|files| Spec::parse(files, None));
    let files = specs
        .as_ref()
        .try_map(|spec| spec.sound_file().filter(|file| file.is_complete))?;
    let candidates = files.map(|file| Candidates::of_json(file, None));
    let Some(mut numbering) = Numbering::new(candidates.as_ref()) else {
        return Some(text::conflict(
            sources.map(|source| source.text.as_str()),
            size,
        ));
    };
    let parents = candidates.as_ref().map(|side| {
        side.tasks
            .keys()
            .map(|task| side.tree.parent(task))
            .collect()
    });
    numbering.tie_to_holders(&candidates.base, parents, |_| true);
    // With each task under one id on all three sides, they can be merged by id.
    let renamings = numbering.renamings(candidates.as_ref());
    let mut documents = files.map(Document::open);
    for (document, renaming) in documents.as_mut().zip(renamings.as_ref()).into_array() {
        document.rename(&|id| Some(renaming.get(id).map_or(id, String::as_str).to_owned()));
    }
    let renamed = documents.as_ref().map(Document::print);
    let files = renamed.as_ref().try_map(TaskFile::read_edited)?;
    let files = files.as_ref();
    let mut conflicts = FxHashSet::default();
    for (task, lineage) in numbering.lineages.iter_enumerated() {
        if has_conflict(lineage, files, documents.as_ref()) {
            conflicts.insert(files.base.id(task).to_owned());
        }
    }
    let tasks = files.ours.tasks.iter().chain(&files.theirs.tasks);
    let parents = tasks
        .filter_map(|task| Some(task.parent.as_ref()?.to_string()))
        .collect();
    // The optional tasks are known by the ids that our side had.
    let old_ids: FxHashMap<&str, &str> = renamings
        .ours
        .iter()
        .map(|(old, new)| (new.as_str(), *old))
        .collect();
    let is_optional = &|id: &str| is_optional(old_ids.get(id).unwrap_or(&id));

    // The two differ exactly where the branches truly conflict.
    let [ours, theirs] = [Favour::Ours, Favour::Theirs].map(|favour| {
        let merger = Merger {
            favour,
            parents: &parents,
            conflicts: &conflicts,
        };
        let root = merger.merge(
            documents.as_ref().map(|side| Some(side.root())),
            &mut Vec::new(),
        )?;
        let mut merged = documents.ours.with_root(root);
        settle_parents(&mut merged, files, is_optional);

        if merged.waves() != documents.ours.waves() && merged.waves() != documents.theirs.waves() {
            merged.retime_plan(0.0);
        }
        merged.recount(is_optional);
        let merged = merged.print();
        Some(with_new_tasks_seated(&merged, files).unwrap_or(merged))
    });
    let merged = text::mark_differences(&ours?.text, &theirs?.text, size);
    // A task that was only renumbered on a guess looks unchanged, and leaves no difference to mark.
    if merged.is_clean && !conflicts.is_empty() {
        return Some(text::conflict(
            sources.map(|source| source.text.as_str()),
            size,
        ));
    }
    Some(merged)
}

fn has_conflict(
    lineage: &Lineage<JsonIndex>,
    files: Sides<&TaskFile>,
    documents: Sides<&Document>,
) -> bool {
    let records = documents
        .zip(lineage.task)
        .map(|(document, task)| document.record(task?));
    let is_changed = records.map(|record| record.is_some() && record != records.base);
    let is_passed = files.zip(lineage.task).map(|(file, task)| {
        task.is_some_and(|task| {
            file.tree.is_leaf(task) && file.tasks[task].status == Some(Status::Pass)
        })
    });
    let descriptions = files
        .zip(lineage.task)
        .map(|(file, task)| file.tasks[task?].description.as_ref());
    let is_rewritten_alike =
        descriptions.ours == descriptions.theirs && descriptions.ours != descriptions.base;
    let is_changed_alike = records.ours == records.theirs && lineage.is_equally_sure();
    let versions = descriptions
        .zip(is_passed)
        .map(|(words, is_done)| Some((&**words?, is_done)));
    ticks_other_words(versions)
        || (!is_rewritten_alike
            && !is_changed_alike
            && lineage.conflicts(
                is_changed,
                is_passed.map(|is_now| is_now && !is_passed.base),
            ))
}

/// One branch made a plan and the other added a task: it gets a last wave, as `sync` would give it.
fn with_new_tasks_seated(merged: &Arc<Source>, sides: Sides<&TaskFile>) -> Option<Arc<Source>> {
    let planned = match (sides.ours.waves.is_empty(), sides.theirs.waves.is_empty()) {
        (false, true) => sides.ours,
        (true, false) => sides.theirs,
        _ => return None,
    };
    let file = TaskFile::read_edited(merged).filter(|file| !file.waves.is_empty())?;
    let mut document = Document::open(&file);
    let mut added_minutes = 0;
    for task in file.tree.top_level() {
        if planned.find(file.id(task)).is_none() {
            let minutes = estimated_minutes(&file.tree, task);
            document.add_wave(task, minutes);
            added_minutes += minutes;
        }
    }
    if added_minutes == 0 {
        return None;
    }
    document.retime_plan(added_minutes as f64);
    Some(document.print())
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

fn stands_as_in(side: &TaskFile, merged: &TaskFile, parent: JsonIndex) -> bool {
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
fn new_status(file: &TaskFile, parent: JsonIndex, is_optional: IsOptional) -> Option<Status> {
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

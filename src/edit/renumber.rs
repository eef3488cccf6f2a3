//! Removes and renames the JSON's tasks, and every reference to them, so that its ids are the markdown's.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::document::{self, array_at};
use super::{Edit, Refusal};
use crate::compare::belongs_in_markdown;
use crate::compare::matching::{Candidate, match_tasks};
use crate::model::{COMPUTED_WAVES, PLANNED_WAVES, TaskFile, TaskList};
use crate::source::text::{clip, list, quoted};

/// What the markdown or a new plan can give back, and the bookkeeping of a tick.
const DISPOSABLE_KEYS: [&str; 15] = [
    "id",
    "type",
    "task_type",
    "parent",
    "description",
    "status",
    "subtasks",
    "progress_percent",
    "attempts",
    "completed_at",
    "duration_minutes",
    "parallelization",
    "depends_on",
    "isolation_score",
    "shared_files",
];
const PLAN_KEYS: [&str; 6] = [
    "wave",
    "can_parallel_with",
    "blocked_by",
    "blocks",
    "shared_files",
    "isolation_score",
];
const TASK_LISTS: [&str; 5] = [
    "/subtasks",
    "/depends_on",
    "/parallelization/blocked_by",
    "/parallelization/blocks",
    "/parallelization/can_parallel_with",
];

pub fn apply(
    edit: &mut Edit,
    tasks: &TaskList,
    file: &TaskFile,
    force: bool,
) -> Result<(), Refusal> {
    let (old, new) = (
        Candidate::all_stored(file, Some(tasks)),
        Candidate::all_listed(tasks),
    );
    let (mut removed, mut renamed) = (FxHashSet::default(), FxHashMap::default());
    for (stored, listed) in match_tasks(&old, &new).into_iter().enumerate() {
        let task = &file.tasks[stored];
        let Some(listed) = listed else {
            if belongs_in_markdown(stored, tasks, file) {
                removed.insert(&*task.id);
                edit.changes.push(format!(
                    "{}: removed {}",
                    clip(&task.id),
                    quoted(task.description.as_deref().unwrap_or_default())
                ));
            }
            continue;
        };
        let is_written_with_zero = old[stored].id != task.id;
        let id = tasks
            .entry(listed)
            .id
            .filter(|_| is_written_with_zero)
            .unwrap_or(new[listed].id);
        if id != task.id {
            renamed.insert(&*task.id, id);
            edit.changes
                .push(format!("{}: renumbered from {}", clip(id), clip(&task.id)));
        }
    }
    let mut unread = tasks
        .outline
        .near_misses
        .iter()
        .filter_map(|near_miss| near_miss.id);
    if let Some(id) = unread.find(|id| removed.contains(id)).filter(|_| !force) {
        let help = "`taskdrift check` shows the line to mend; --force deletes the task";
        return Err(Refusal::new(
            format!(
                "it would delete task {}, which tasks.md seems to have in a form that is not read",
                clip(id)
            ),
            help,
        ));
    }
    let mut losses = Vec::new();
    // Two passes, because the rewriter tells array elements apart by id in the first and by position in the second.
    edit.files = document::change(&edit.files, |document| {
        let is_removed = |task: &Value| task["id"].as_str().is_some_and(|id| removed.contains(id));
        if let Some(tasks) = array_at(document, "/tasks") {
            losses.extend(
                tasks
                    .extract_if(.., |task| is_removed(task))
                    .filter_map(loss),
            );
        }
        rewrite_references(document, &|id| {
            (!removed.contains(id)).then(|| id.to_owned())
        });
    });
    if !losses.is_empty() && !force {
        let help = "put the task back in tasks.md, or delete it for good with --force";
        return Err(Refusal::new(
            format!("it would delete {}", list(losses, "and")),
            help,
        ));
    }
    let rename = |id: &str| Some(renamed.get(id).copied().unwrap_or(id).to_owned());
    edit.files = document::change(&edit.files, |document| {
        for task in array_at(document, "/tasks").into_iter().flatten() {
            for key in ["id", "parent"] {
                if let Some(Value::String(id)) = task.get_mut(key) {
                    *id = rename(id).unwrap_or_default();
                }
            }
        }
        rewrite_references(document, &rename);
    });
    Ok(())
}

/// Names what would be lost with the task, if anything.
fn loss(task: Value) -> Option<String> {
    fn is_empty(value: &Value) -> bool {
        match value {
            Value::Null => true,
            Value::String(text) => text.is_empty(),
            Value::Array(items) => items.iter().all(is_empty),
            Value::Object(members) => members.values().all(is_empty),
            _ => false,
        }
    }
    let planning = task["parallelization"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !PLAN_KEYS.contains(&key.as_str()));
    let own = task
        .as_object()?
        .iter()
        .filter(|(key, _)| !DISPOSABLE_KEYS.contains(&key.as_str()));
    let kept = own.chain(planning).filter(|(_, value)| !is_empty(value));
    let keys = list(kept.map(|(key, _)| format!("`{}`", clip(key))), "and");
    (!keys.is_empty()).then(|| {
        format!(
            "task {} with its {keys}",
            clip(task["id"].as_str().unwrap_or_default())
        )
    })
}

/// Gives each id's new name, or nothing to drop it.
type Mapping<'m> = &'m dyn Fn(&str) -> Option<String>;

fn rewrite_references(document: &mut Value, mapping: Mapping) {
    for task in array_at(document, "/tasks").into_iter().flatten() {
        TASK_LISTS
            .iter()
            .for_each(|pointer| map_ids(task.pointer_mut(pointer), mapping));
        for group in array_at(task, "/subtask_execution/groups")
            .into_iter()
            .flatten()
        {
            map_ids(group.get_mut("subtasks"), mapping);
        }
        map_keys(task.get_mut("predecessor_artifacts"), mapping);
    }
    for pointer in [PLANNED_WAVES, COMPUTED_WAVES] {
        let Some(waves) = array_at(document, pointer) else {
            continue;
        };
        waves.retain_mut(|wave| {
            let is_empty = |wave: &Value| wave["tasks"].as_array().is_some_and(Vec::is_empty);
            let was_empty = is_empty(wave);
            map_ids(wave.get_mut("tasks"), mapping);
            was_empty || !is_empty(wave)
        });
    }
    let mut graph = document.pointer_mut("/computed/dependency_graph");
    for awaited in graph
        .as_mut()
        .and_then(|graph| graph.as_object_mut())
        .into_iter()
        .flat_map(|graph| graph.values_mut())
    {
        map_ids(Some(awaited), mapping);
    }
    map_keys(graph, mapping);
}

fn map_ids(ids: Option<&mut Value>, mapping: Mapping) {
    if let Some(Value::Array(ids)) = ids {
        *ids = ids
            .drain(..)
            .filter_map(|id| {
                id.as_str()
                    .map_or(Some(id.clone()), |id| mapping(id).map(Value::from))
            })
            .collect();
    }
}

fn map_keys(object: Option<&mut Value>, mapping: Mapping) {
    if let Some(Value::Object(members)) = object {
        *members = std::mem::take(members)
            .into_iter()
            .filter_map(|(id, value)| Some((mapping(&id)?, value)))
            .collect();
    }
}

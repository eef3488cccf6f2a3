//! Where `type`, `parent` and `subtasks` contradict each other or the markdown.

use rustc_hash::FxHashSet;
use typed_index_collections::{TiVec, ti_vec};

use super::{TaskFile, TaskType};
use crate::model::JsonIndex;
use crate::syntax::markdown::id;

/// An element of a task's `subtasks`.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub parent: JsonIndex,
    pub index: usize,
}

/// A task is the subject of at most one.
#[derive(Clone, Copy, Debug)]
pub enum HierarchyError {
    UnknownSubtask(Listing),
    ListedTwice(JsonIndex, Listing),
    ListedByAnother(JsonIndex, Listing),
    NotListed(JsonIndex),
    ParentOfTypeParent(JsonIndex),
    UnknownParent(JsonIndex),
    OwnAncestor(JsonIndex),
    OtherParentInMarkdown(JsonIndex),
}

/// `has_moved` says whether the markdown gives a task another parent.
pub fn errors(file: &TaskFile, has_moved: impl Fn(JsonIndex) -> bool) -> Vec<HierarchyError> {
    let mut errors = Vec::new();
    let listing_errors = check_listings(file, &mut errors);
    let mut unknown_parents = FxHashSet::default();
    for (index, task) in file.tasks.iter_enumerated() {
        match task.parent.as_deref() {
            _ if task.has_unknown_place => {}
            Some(_) if task.kind == Some(TaskType::Parent) => {
                errors.push(HierarchyError::ParentOfTypeParent(index));
            }
            Some(parent) if file.tree.parent(index).is_none() => {
                if file.find(parent).is_some() {
                    errors.push(HierarchyError::OwnAncestor(index));
                } else if file.is_complete && unknown_parents.insert(parent) {
                    errors.push(HierarchyError::UnknownParent(index));
                }
            }
            _ if has_moved(index) => errors.push(HierarchyError::OtherParentInMarkdown(index)),
            _ => errors.extend(listing_errors[index]),
        }
    }
    errors
}

/// For each task, what is wrong with how it is listed. Listings of no task go to `errors`.
fn check_listings(
    file: &TaskFile,
    errors: &mut Vec<HierarchyError>,
) -> TiVec<JsonIndex, Option<HierarchyError>> {
    let mut is_listed = ti_vec![false; file.tasks.len()];
    let mut by_task = ti_vec![None; file.tasks.len()];
    for (parent, task) in file.tasks.iter_enumerated() {
        for subtask in task.subtasks.iter().flatten() {
            let listing = Listing {
                parent,
                index: subtask.index,
            };
            match file.find(&subtask.text) {
                None if file.is_complete => errors.push(HierarchyError::UnknownSubtask(listing)),
                None => {}
                Some(child) if file.tree.parent(child) != Some(parent) => {
                    by_task[child] = Some(HierarchyError::ListedByAnother(child, listing));
                }
                Some(child) if is_listed[child] => {
                    by_task[child] = Some(HierarchyError::ListedTwice(child, listing));
                }
                Some(child) => is_listed[child] = true,
            }
        }
    }
    for task in file.indices() {
        let parent = file.tree.parent(task);
        if !is_listed[task] && parent.is_some_and(|parent| file.tasks[parent].subtasks.is_some()) {
            by_task[task].get_or_insert(HierarchyError::NotListed(task));
        }
    }
    by_task
}

/// The tasks whose subtasks are in doubt, so that their progress cannot be judged.
pub fn parents_in_doubt(file: &TaskFile, errors: &[HierarchyError]) -> FxHashSet<JsonIndex> {
    let mut parents = FxHashSet::default();
    for &error in errors {
        let task = match error {
            HierarchyError::UnknownSubtask(listing) => {
                parents.insert(listing.parent);
                continue;
            }
            HierarchyError::ListedTwice(task, listing)
            | HierarchyError::ListedByAnother(task, listing) => {
                parents.insert(listing.parent);
                task
            }
            HierarchyError::NotListed(task)
            | HierarchyError::ParentOfTypeParent(task)
            | HierarchyError::UnknownParent(task)
            | HierarchyError::OwnAncestor(task)
            | HierarchyError::OtherParentInMarkdown(task) => task,
        };
        parents.extend(file.tree.parent(task));
        parents.extend(parent_by_id(file, file.id(task)));
    }
    for task in file.tasks.iter().filter(|task| task.has_unknown_place) {
        parents.extend(parent_by_id(file, &task.id));
    }
    parents
}

/// The parent that a task's id suggests, whatever its fields say.
fn parent_by_id(file: &TaskFile, id: &str) -> Option<JsonIndex> {
    id::prefixes(id).find_map(|prefix| file.find(prefix))
}

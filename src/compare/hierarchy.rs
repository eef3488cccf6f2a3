//! Where `type`, `parent` and `subtasks` contradict each other or the markdown.

use rustc_hash::FxHashSet;

use super::Comparison;
use crate::model::{Kind, TaskFile, TaskList};

/// An element of a task's `subtasks`.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub parent: usize,
    pub index: usize,
}

/// Indexes are the JSON's. A task is the subject of at most one.
#[derive(Clone, Copy, Debug)]
pub enum HierarchyError {
    UnknownSubtask(Listing),
    ListedTwice(usize, Listing),
    ListedByAnother(usize, Listing),
    NotListed(usize),
    ParentOfTypeParent(usize),
    UnknownParent(usize),
    OwnAncestor(usize),
    /// Also holds the task's index in the markdown.
    OtherParentInMarkdown(usize, usize),
}

pub fn breaks(file: &TaskFile, markdown: Option<(&TaskList, &Comparison)>) -> Vec<HierarchyError> {
    let mut breaks = Vec::new();
    let mut is_listed = vec![false; file.tasks.len()];
    let mut wrong_listing = vec![None; file.tasks.len()];
    for (parent, task) in file.tasks.iter().enumerate() {
        for subtask in task.subtasks.iter().flatten() {
            let listing = Listing {
                parent,
                index: subtask.index,
            };
            match file.find(&subtask.text) {
                None => breaks.extend(
                    file.is_complete
                        .then_some(HierarchyError::UnknownSubtask(listing)),
                ),
                Some(child) if file.tree.parent(child) != Some(parent) => {
                    wrong_listing[child] = Some(HierarchyError::ListedByAnother(child, listing));
                }
                Some(child) if is_listed[child] => {
                    wrong_listing[child] = Some(HierarchyError::ListedTwice(child, listing))
                }
                Some(child) => is_listed[child] = true,
            }
        }
    }
    let mut unknown_parents = FxHashSet::default();
    for (at, task) in file
        .tasks
        .iter()
        .enumerate()
        .filter(|(_, task)| !task.has_unknown_place)
    {
        let parent = file.tree.parent(at);
        breaks.extend(match task.parent.as_deref() {
            Some(_) if task.kind == Some(Kind::Parent) => {
                Some(HierarchyError::ParentOfTypeParent(at))
            }
            Some(id) if file.find(id).is_none() => (file.is_complete && unknown_parents.insert(id))
                .then_some(HierarchyError::UnknownParent(at)),
            Some(_) if parent.is_none() => Some(HierarchyError::OwnAncestor(at)),
            _ => markdown
                .and_then(|(list, comparison)| against_markdown(at, parent, list, comparison))
                .or_else(|| {
                    let is_left_out = !is_listed[at]
                        && parent.is_some_and(|parent| file.tasks[parent].subtasks.is_some());
                    wrong_listing[at].or(is_left_out.then_some(HierarchyError::NotListed(at)))
                }),
        });
    }
    breaks
}

/// Silent where either parent is in one file only, since that is reported as drift.
fn against_markdown(
    stored: usize,
    parent: Option<usize>,
    list: &TaskList,
    comparison: &Comparison,
) -> Option<HierarchyError> {
    let listed = comparison.listed_of[stored].filter(|_| !list.is_generated)?;
    let wanted = match list.tree.parent(listed) {
        Some(listed_parent) => Some(comparison.stored_of[listed_parent]?),
        None => None,
    };
    let is_parent_shared = parent.is_none_or(|parent| comparison.listed_of[parent].is_some());
    (is_parent_shared && wanted != parent)
        .then_some(HierarchyError::OtherParentInMarkdown(stored, listed))
}

/// The parent that a task's id suggests, whatever its fields say.
pub fn parent_by_id(file: &TaskFile, id: &str) -> Option<usize> {
    crate::syntax::markdown::id::prefixes(id).find_map(|prefix| file.find(prefix))
}

impl HierarchyError {
    /// The tasks whose subtasks are in doubt because of it.
    pub fn unsettled_parents(self, file: &TaskFile) -> Vec<usize> {
        let (task, listing) = match self {
            Self::UnknownSubtask(listing) => return vec![listing.parent],
            Self::ListedTwice(task, listing) | Self::ListedByAnother(task, listing) => {
                (task, Some(listing.parent))
            }
            Self::NotListed(task)
            | Self::ParentOfTypeParent(task)
            | Self::UnknownParent(task)
            | Self::OwnAncestor(task)
            | Self::OtherParentInMarkdown(task, _) => (task, None),
        };
        [
            listing,
            file.tree.parent(task),
            parent_by_id(file, &file.tasks[task].id),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

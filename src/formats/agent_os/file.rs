//! What a `tasks.json` says, and where it says it.
//!
//! A value that is absent, of the wrong type or rejected by the schema is unknown, so that no rule
//! reports it a second time.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::totals::Total;
use super::{Field, StoredWave, Version};
use crate::diagnostic::Label;
use crate::formats::ArrayItem;
use crate::model::{JsonIndex, Status, Tree};
use crate::syntax::json::{Locator, pointer_steps};
use crate::syntax::markdown::id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskType {
    Parent,
    Subtask,
}

#[derive(Debug, Default)]
pub struct JsonTask<'a> {
    /// Its place in the `tasks` array.
    pub(super) index: usize,
    pub id: Cow<'a, str>,
    pub kind: Option<TaskType>,
    /// In 4.0: git work, a verification or the like.
    pub(super) is_infrastructure: bool,
    pub parent: Option<Cow<'a, str>>,
    /// Whether the schema rejected its `type`, `task_type` or `parent`.
    pub has_unknown_place: bool,
    /// Whether a key or a value of its `parallelization` is mistyped.
    pub has_mistyped_plan: bool,
    pub subtasks: Option<Vec<ArrayItem<'a>>>,
    pub description: Option<Cow<'a, str>>,
    pub status: Option<Status>,
    pub progress: Option<f64>,
    pub started_at: Option<Cow<'a, str>>,
    pub completed_at: Option<Cow<'a, str>>,
    pub blocker: Option<Cow<'a, str>>,
    pub wave: Option<u64>,
    pub blocked_by: Vec<ArrayItem<'a>>,
    pub blocks: Option<Vec<ArrayItem<'a>>>,
    pub can_parallel_with: Vec<ArrayItem<'a>>,
    pub depends_on: Vec<ArrayItem<'a>>,
    pub files: Vec<ArrayItem<'a>>,
    pub(super) has_own_files: bool,
}

impl<'a> JsonTask<'a> {
    /// The ids of the tasks that it waits for, each with the list that has it.
    pub fn prerequisites(&self) -> impl Iterator<Item = (Field, &ArrayItem<'a>)> {
        self.references()
            .filter(|(field, _)| matches!(field, Field::BlockedBy | Field::DependsOn))
    }

    /// Every id that says when it may run, with the list that has it.
    pub fn references(&self) -> impl Iterator<Item = (Field, &ArrayItem<'a>)> {
        let of = |field: Field| move |item| (field, item);
        (self.blocked_by.iter().map(of(Field::BlockedBy)))
            .chain(
                self.blocks
                    .as_deref()
                    .unwrap_or_default()
                    .iter()
                    .map(of(Field::Blocks)),
            )
            .chain(
                self.can_parallel_with
                    .iter()
                    .map(of(Field::CanParallelWith)),
            )
            .chain(self.depends_on.iter().map(of(Field::DependsOn)))
    }

    pub fn files_field(&self) -> Field {
        if self.has_own_files {
            Field::OwnFiles
        } else {
            Field::PlannedFiles
        }
    }
}

/// A task that has the id of an earlier one.
pub struct Duplicate {
    pub first: JsonIndex,
    pub again: JsonIndex,
}

pub struct TaskFile<'a> {
    pub version: Version,
    pub spec: Option<Cow<'a, str>>,
    pub tasks: TiVec<JsonIndex, JsonTask<'a>>,
    pub tree: Tree<JsonIndex>,
    /// Whether `tasks` is an array and each of its elements has an id.
    pub is_complete: bool,
    pub duplicates: Vec<Duplicate>,
    /// Empty unless every wave could be read.
    pub waves: Vec<StoredWave<'a>>,
    /// Whether the waves are those that 4.0 works out, which say nothing of files.
    pub has_computed_waves: bool,
    pub(super) summary: Vec<(Total, f64)>,
    pub(super) by_id: FxHashMap<Cow<'a, str>, JsonIndex>,
    pub(super) locator: Locator<'a>,
}

impl<'a> TaskFile<'a> {
    /// Whether ids can be trusted to name one task each.
    pub fn is_sound(&self) -> bool {
        self.duplicates.is_empty()
    }

    pub fn indices(&self) -> impl Iterator<Item = JsonIndex> + use<> {
        self.tasks.keys()
    }

    pub fn find(&self, id: &str) -> Option<JsonIndex> {
        self.by_id.get(id).copied()
    }

    pub fn id(&self, task: JsonIndex) -> &str {
        &self.tasks[task].id
    }

    /// Whether the id surely names no task.
    pub fn lacks(&self, id: &str) -> bool {
        self.is_complete && self.find(id).is_none()
    }

    pub fn is_top_level(&self, task: JsonIndex) -> bool {
        let task = &self.tasks[task];
        task.parent.is_none() && task.kind != Some(TaskType::Subtask) && !task.has_unknown_place
    }

    /// People cannot write the free id of a 4.0 infrastructure task, such as `W1-BRANCH`.
    pub fn can_be_written_by_hand(&self, task: JsonIndex) -> bool {
        let top = &self.tasks[self.tree.top(task)];
        !top.is_infrastructure
            || (id::is_common(&top.id) && matches!(id::split(&top.id), Some((_, ""))))
    }

    /// The task that a pointer leads into, and the steps that are left.
    pub fn task_at(&self, pointer: &str) -> Option<(JsonIndex, Vec<String>)> {
        let mut steps = pointer_steps(pointer);
        if steps.next()? != "tasks" {
            return None;
        }
        let index: usize = steps.next()?.parse().ok()?;
        let task = self
            .tasks
            .binary_search_by_key(&index, |task| task.index)
            .ok()?;
        Some((task, steps.collect()))
    }

    pub fn label(&self, task: JsonIndex, field: Field, note: impl Into<String>) -> Label {
        self.locator.value(&self.pointer(task, field), note)
    }

    /// Labels one element of a task's list.
    pub fn label_item(
        &self,
        task: JsonIndex,
        field: Field,
        index: usize,
        note: impl Into<String>,
    ) -> Label {
        self.locator
            .value(&format!("{}/{index}", self.pointer(task, field)), note)
    }

    pub fn label_spec(&self, note: impl Into<String>) -> Label {
        self.locator.value("/spec", note)
    }

    pub fn label_tasks(&self, note: impl Into<String>) -> Label {
        Self::label_tasks_in(&self.locator, note)
    }

    /// For a file that may be too broken to read.
    pub fn label_tasks_in(locator: &Locator, note: impl Into<String>) -> Label {
        locator.key("/tasks", note)
    }

    pub(super) fn pointer(&self, task: JsonIndex, field: Field) -> String {
        format!("/tasks/{}/{}", self.tasks[task].index, field.path())
    }
}

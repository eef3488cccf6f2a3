//! Where each of a spec's combined tasks, and each wait between them, is written.

use typed_index_collections::TiVec;

use crate::formats::agent_os::Field;
use crate::model::{JsonIndex, ListIndex, TaskIndex, Tasks};
use crate::source::Span;

/// Where a wait is declared.
#[derive(Clone, Copy, Debug)]
pub enum Declared {
    InMarkdown(Span),
    InJson {
        task: JsonIndex,
        field: Field,
        index: usize,
    },
}

/// The way back from the combined tasks to the files.
#[derive(Default)]
pub struct Origins {
    /// For each task, its index in that file.
    pub markdown: TiVec<TaskIndex, Option<ListIndex>>,
    pub json: TiVec<TaskIndex, Option<JsonIndex>>,
    /// For each task of the JSON, the task.
    pub of_json: TiVec<JsonIndex, TaskIndex>,
    /// By the number of the wait.
    pub waits: Vec<Declared>,
    pub unknown_prerequisites: Vec<(ListIndex, Span)>,
}

impl Origins {
    /// A wait for a task's own parent or subtask says nothing new. A wait for itself is a cycle.
    pub fn add_wait(
        &mut self,
        tasks: &mut Tasks,
        waiter: TaskIndex,
        awaited: TaskIndex,
        place: Declared,
    ) {
        let is_family =
            tasks.tree.is_within(waiter, awaited) || tasks.tree.is_within(awaited, waiter);
        if waiter == awaited || !is_family {
            tasks.graph.add_wait(waiter, awaited);
            self.waits.push(place);
        }
    }
}

//! Tasks, their tree and the order between them, in no format's terms.

mod duty;
pub mod graph;
mod index;
mod status;
mod tree;

use std::borrow::Cow;
use std::cell::OnceCell;

pub use duty::Duty;
use graph::{Cycles, Graph};
pub use index::{JsonIndex, ListIndex, Numbered, TaskIndex};
pub use status::{Rollup, Status};
pub use tree::Tree;
use typed_index_collections::TiVec;

#[derive(Debug, Default)]
pub struct Task<'a> {
    /// What people call it. A format whose lists have no written ids may make one up.
    pub id: Cow<'a, str>,
    pub description: Cow<'a, str>,
    /// Unknown if no file states one.
    pub status: Option<Status>,
    /// Whether its own box is ticked, whatever its subtasks say.
    pub is_ticked: bool,
    pub duty: Duty,
    /// By the section that it stands in, whatever its own status.
    pub is_held_up: bool,
    pub blocker: Option<Cow<'a, str>>,
    pub completed_at: Option<Cow<'a, str>>,
}

impl Task<'_> {
    /// Whether nothing need wait for it any longer.
    pub fn is_done(&self) -> bool {
        self.is_ticked || self.is_withdrawn() || self.status.is_some_and(Status::is_done)
    }

    pub fn is_withdrawn(&self) -> bool {
        self.duty == Duty::Withdrawn
    }
}

/// Tasks that may run side by side.
#[derive(Debug)]
pub struct Wave {
    pub number: u64,
    pub tasks: Vec<TaskIndex>,
    pub minutes: Option<f64>,
}

/// All the tasks of one spec. The tree, the graph and the waves name a task by its index.
#[derive(Default)]
pub struct Tasks<'a> {
    pub all: TiVec<TaskIndex, Task<'a>>,
    pub tree: Tree<TaskIndex>,
    pub graph: Graph<TaskIndex>,
    /// In the order in which they run.
    pub waves: Vec<Wave>,
    cycles: OnceCell<Cycles<TaskIndex>>,
}

impl<'a> Tasks<'a> {
    pub fn new(all: TiVec<TaskIndex, Task<'a>>, tree: Tree<TaskIndex>) -> Self {
        Self {
            graph: Graph::new(all.len()),
            all,
            tree,
            ..Self::default()
        }
    }

    pub fn indices(&self) -> impl Iterator<Item = TaskIndex> + use<> {
        self.all.keys()
    }

    pub fn id(&self, task: TaskIndex) -> &str {
        &self.all[task].id
    }

    pub fn cycles(&self) -> &Cycles<TaskIndex> {
        self.cycles
            .get_or_init(|| Cycles::find(&self.graph, &self.tree))
    }
}

/// The same file may be named with or without a leading `./`.
pub fn file_key(path: &str) -> &str {
    path.trim_start_matches("./")
}

//! The tasks that another worktree or branch has taken.

use rustc_hash::FxHashMap;

use crate::model::TaskIndex;

/// How far a task has come there, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Started,
    Blocked,
    Finished,
}

#[derive(Clone)]
pub struct Holder {
    /// The branch, or the folder of a worktree that is on none.
    pub name: String,
    pub reach: Reach,
}

/// Only of tasks that are open here and have no subtasks.
pub type Holders = FxHashMap<TaskIndex, Holder>;

//! What each tool's files mean.
//!
//! [`list`] reads what all task lists have in common, and a [`Format`] says where a tool departs
//! from it. To add a tool, implement that in a file here and name it in [`ALL`].

pub mod agent_os;
pub mod assignment;
mod json_file;
pub mod list;
mod openspec;
pub mod schema;

pub use json_file::{ArrayItem, JsonFile};

use crate::model::Status;
use crate::source::{Source, paths};
use crate::syntax::markdown::{CommonGrammar, Grammar};
use agent_os::{JsonTask, TaskFile};
use list::TaskList;

/// A list is read by the first of these that recognises it.
pub static ALL: [&dyn Format; 4] = [
    &agent_os::Generated,
    &agent_os::AgentOs,
    &openspec::OpenSpec,
    &Plain,
];

/// The questions on which tools differ. The defaults describe a list that people write.
pub trait Format: Sync {
    fn recognises(&self, list: &Source) -> bool;

    /// The folders that the tool keeps its specs in, at any depth.
    fn spec_roots(&self) -> &'static [&'static str] {
        &[]
    }

    fn grammar(&self) -> &dyn Grammar {
        &CommonGrammar
    }

    /// If not, `tasks.json` is the truth, and the list is only checked against it.
    fn is_written_by_hand(&self) -> bool {
        true
    }

    /// Whether a parent's status follows from its subtasks, and `progress_percent` with it.
    fn derives_parents(&self) -> bool {
        true
    }

    /// Whether the list should have this task of `tasks.json`.
    fn shows(&self, file: &TaskFile, task: usize) -> bool {
        file.can_be_written_by_hand(task)
    }

    /// Whether the list's description is the JSON's in a form that only this tool gives it.
    fn is_own_wording(&self, _list: &TaskList, _task: usize, _json: &JsonTask) -> bool {
        false
    }

    /// The status that `tasks.json` should have for a task, if the common rules do not apply.
    fn json_status(&self, _list: &TaskList, _task: usize, _held: Option<Status>) -> Option<Status> {
        None
    }
}

/// A list of no tool that we know.
struct Plain;

impl Format for Plain {
    fn recognises(&self, _: &Source) -> bool {
        true
    }

    fn spec_roots(&self) -> &'static [&'static str] {
        &["specs"]
    }
}

pub fn of(list: &Source) -> &'static dyn Format {
    ALL.into_iter()
        .find(|format| format.recognises(list))
        .unwrap_or(&Plain)
}

pub fn spec_roots() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|format| format.spec_roots()).copied()
}

/// The nearest spec root at or above a folder.
pub fn spec_root(folder: &str) -> Option<&str> {
    paths::ancestors(folder).find(|above| spec_roots().any(|root| paths::ends_with(above, root)))
}

//! What the files mean: task lists, task files, assignments and the order between tasks.

mod assignment;
mod declarations;
pub mod generated;
pub mod graph;
mod status;
mod task_file;
mod task_list;
pub mod totals;
mod tree;
mod version;

pub use assignment::{Assignment, Stage};
pub use status::{Rollup, Status};
pub use task_file::{
    ArrayItem, COMPUTED_WAVES, Dialect, JsonTask, Kind, PLANNED_WAVES, TaskFile, Wave,
};
pub use task_list::{Task, TaskList};
pub use tree::Tree;
pub use version::Version;

/// The same file may be named with or without a leading `./`.
pub fn file_key(path: &str) -> &str {
    path.trim_start_matches("./")
}

//! Agent OS: its spec roots, its `tasks.json` in every version, and the markdown that it generates.

mod document;
mod field;
mod file;
mod generated;
pub mod hierarchy;
pub mod merging;
mod ownership;
pub mod plan;
mod read;
mod record;
pub mod totals;
mod version;
mod waves;

pub use document::Document;
pub use field::Field;
pub use file::{JsonTask, TaskFile, TaskType};
pub use generated::Generated;
pub use ownership::Ownership;
pub use record::Record;
pub use version::Version;
pub use waves::{Seat, Seating, StoredWave};

use super::Format;
use crate::source::paths;

const ROOTS: [&str; 3] = [".agent-os/specs", ".agent-os/tasks", "agent-os/specs"];

/// A list in one of its roots that people write.
pub struct AgentOs;

impl Format for AgentOs {
    fn spec_roots(&self) -> &'static [&'static str] {
        &ROOTS
    }
}

/// Here a `tasks.json` of another shape is a broken one of ours, and either file makes a spec.
pub fn is_in_root(path: &str) -> bool {
    paths::is_below_any(path, &ROOTS)
}

/// Whether its tools look for a `tasks.json` in this folder.
pub fn expects_json(folder: &str) -> bool {
    folder.split('/').any(|name| name == ".agent-os")
}

/// Only a fork of Agent OS writes the JSON, and this root is upstream's too.
pub fn often_has_no_json(folder: &str) -> bool {
    paths::is_below_any(folder, &[".agent-os/specs"])
}

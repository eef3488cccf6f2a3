//! Where a set of assignments stands: who holds what, and what could be assigned now.

use serde::Serialize;

use crate::analysis::AssignmentSet;
use crate::formats::assignment::Stage;

/// Serialised, it is one element of `queues` in `status --format json`, less its path.
#[derive(Serialize)]
pub struct Queue {
    #[serde(skip)]
    pub root: String,
    pub available: Vec<String>,
    pub assignments: Vec<AssignmentState>,
}

#[derive(Serialize)]
pub struct AssignmentState {
    pub id: String,
    /// The later of its folder and its field. Unknown in a broken file.
    pub status: Option<Stage>,
    pub assigned_to: Option<String>,
}

impl Queue {
    pub fn new(set: &AssignmentSet) -> Self {
        let mut queue = Self {
            root: set.root.to_owned(),
            available: Vec::new(),
            assignments: Vec::new(),
        };
        let mut completed_dependencies = vec![0; set.files.len()];
        for wait in set.graph.waits() {
            if set.files[wait.awaited].stage() == Some(Stage::Completed) {
                completed_dependencies[wait.waiter] += 1;
            }
        }
        for (index, file) in set.files.iter().enumerate() {
            let has_errors = file
                .json
                .schema_errors
                .iter()
                .any(|error| error.problem.is_error());
            // A dependency that names no file, or two, is never met.
            if file.stage() == Some(Stage::Pending)
                && completed_dependencies[index] == file.dependencies.len()
                && set.first_with_id[index].is_none()
                && !has_errors
            {
                queue.available.push(file.name().to_owned());
            }
            queue.assignments.push(AssignmentState {
                id: file.name().to_owned(),
                status: file.stage(),
                assigned_to: file.worker.as_deref().map(str::to_owned),
            });
        }
        queue
    }
}

//! What shows that an open task's work is there. It gives facts, and leaves the words to others.

mod archive;
mod brought;
mod files;
pub mod places;
mod subjects;

use std::sync::Arc;

pub use brought::Brought;
pub use places::Places;

use crate::analysis::Spec;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::plan::unticked_tasks;
use crate::snapshot::Commit;
use crate::source::Span;
use crate::versions::ProjectView;

pub struct Evidence {
    pub task: ListIndex,
    pub fact: Fact,
}

#[derive(Clone)]
pub enum Fact {
    /// A file that the task names came with it or after it. An uncommitted one has no commit.
    File {
        path: String,
        span: Span,
        commit: Option<Arc<Commit>>,
    },
    /// The copy of the list at this path has it ticked.
    Archive { path: String },
    /// Nothing is ticked, and this commit of code is named for the spec.
    SpecCommit(Arc<Commit>),
}

/// For the pending tasks, in the order of the list.
pub fn of_pending(spec: &Spec, project: &ProjectView) -> Vec<Evidence> {
    let Some(list) = spec
        .sound_list()
        .filter(|list| list.format.is_written_by_hand())
    else {
        return Vec::new();
    };
    let has_open = list
        .tasks
        .iter()
        .any(|task| task.status == Some(Status::Pending));
    if spec.is_archived() || !has_open {
        return Vec::new();
    }
    let mut found = archive::evidence(spec, list, project);
    if let Some(lookup) = project
        .lookup
        .as_ref()
        .filter(|lookup| lookup.has_history())
    {
        let places = Places::new(lookup, Some(spec.id()));
        found.extend(files::evidence(spec, list, places));
        if found.is_empty() {
            found = subjects::evidence(spec, list, places, project);
        }
    }
    found.sort_by_key(|one| one.task);
    found.dedup_by_key(|one| one.task);
    found
}

/// The required tasks that nobody has started, blocked or spoken against.
fn pending_tasks(spec: &Spec, list: &TaskList) -> Vec<ListIndex> {
    let in_json =
        |task: ListIndex| spec.file.as_ref()?.tasks[spec.json_task(task.combined())?].status;
    let is_held_up = |task| {
        list.tree
            .ancestors(task)
            .any(|parent| list.tasks[parent].own_status == Some(Status::Blocked))
    };
    let mut tasks = unticked_tasks(spec, list);
    tasks.retain(|&task| {
        list.tasks[task].status == Some(Status::Pending)
            && in_json(task).is_none_or(|status| status == Status::Pending)
            && !is_held_up(task)
            && !list.is_said_not_done(task)
    });
    tasks
}

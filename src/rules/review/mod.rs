//! The rules that hold a list against its base, its repository and its requirements.

pub mod archived_unfinished;
pub mod duplicate_spec_number;
pub mod excuses;
pub mod plan_lost;
pub mod requirements;
pub mod task_dropped;
pub mod tick_lost;
pub mod unbacked_tick;

use crate::analysis::Spec;
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::plan::Standing;
use crate::source::text::list as listed;

/// The list's required tasks with no subtasks that it shows to be open.
fn open_tasks(spec: &Spec) -> Vec<ListIndex> {
    let standing = Standing::new(&spec.tasks);
    let mut open = Vec::new();
    for (index, task) in spec.tasks.all.iter_enumerated() {
        if standing.has_work(index) && spec.tasks.tree.is_leaf(index) && task.status.is_some() {
            open.extend(spec.markdown_task(index));
        }
    }
    open
}

fn names(list: &TaskList, tasks: &[ListIndex]) -> String {
    listed(tasks.iter().map(|&task| list.name(task)), "and")
}

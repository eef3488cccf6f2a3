//! The rules that hold a list against its base, its repository and its requirements.

pub mod archived_unfinished;
pub mod duplicate_spec_number;
pub mod finished_early;
mod places;
pub mod plan_lost;
pub mod requirements;
pub mod stale_reference;
mod successors;
pub mod task_dropped;
pub mod tick_lost;
pub mod tracker_drift;
pub mod unbacked_tick;
pub mod unticked_work;
pub use places::Places;

use crate::analysis::Spec;
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::plan::Standing;
use crate::source::text::list as listed;

/// The [open](TaskList::is_open) tasks of the list, less those that the JSON alone has settled.
pub fn open_tasks(spec: &Spec) -> Vec<ListIndex> {
    let Some(list) = spec.sound_list() else {
        return Vec::new();
    };
    let standing = Standing::new(&spec.tasks);
    let tasks = spec.tasks.indices().filter(|&task| standing.has_work(task));
    tasks
        .filter_map(|task| spec.markdown_task(task))
        .filter(|&task| list.is_open(task))
        .collect()
}

/// The same, less the headings that state no status, of which nobody can say that they lag.
fn unticked_tasks(spec: &Spec, list: &TaskList) -> Vec<ListIndex> {
    let mut open = open_tasks(spec);
    open.retain(|&task| list.tasks[task].status.is_some());
    open
}

/// Where its tool counts a struck task as open, that must be ticked too.
fn how_to_give_up(list: &TaskList) -> &'static str {
    if list.format.counts_every_box() {
        "strike it through and tick it: `- [x] ~~...~~`"
    } else {
        "strike it through: `- [ ] ~~...~~`"
    }
}

fn names(list: &TaskList, tasks: &[ListIndex]) -> String {
    listed(tasks.iter().map(|&task| list.name(task)), "and")
}

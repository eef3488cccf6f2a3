//! The rules that hold a list against its base, its repository and its requirements.

pub mod archived_unfinished;
pub mod duplicate_spec_number;
pub mod finished_early;
pub mod plan_lost;
pub mod requirements;
pub mod stale_reference;
mod successors;
pub mod task_dropped;
pub mod tick_lost;
pub mod tracker_drift;
pub mod unbacked_tick;
pub mod unticked_work;

use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::plan::{open_tasks, unticked_tasks};
use crate::source::text::list as listed;

/// Where its tool counts a struck task as open, that must be ticked too.
fn how_to_give_up(list: &TaskList) -> &'static str {
    if list.format.counts_every_box() {
        "strike it through and tick it: `- [x] ~~...~~`"
    } else {
        "strike it through: `- [ ] ~~...~~`"
    }
}

fn names(list: &TaskList, tasks: &[ListIndex]) -> String {
    // A line id comes with the task's words, so fewer fit a message.
    const MOST_QUOTED: usize = 3;
    let quotes_many = tasks.len() > MOST_QUOTED + 1 && list.has_line_id(tasks[0]);
    let (shown, rest) = tasks.split_at(if quotes_many {
        MOST_QUOTED
    } else {
        tasks.len()
    });
    let more = (!rest.is_empty()).then(|| format!("{} more", rest.len()));
    listed(shown.iter().map(|&task| list.name(task)).chain(more), "and")
}

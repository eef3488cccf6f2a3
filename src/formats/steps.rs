//! The order that a list implies by where its tasks stand.

use super::list::TaskList;
use crate::model::{ListIndex, TaskIndex, Wave};

/// Each step waits for all the steps before it. Only tasks with no subtasks are in one.
#[derive(Default)]
pub struct Steps {
    pub all: Vec<Wave>,
    /// The tasks that are in no step, in order. Each waits for all that stands above it.
    pub outside: Vec<TaskIndex>,
    /// Whether the file itself lists and numbers them.
    pub are_stated: bool,
}

impl Steps {
    /// A step is a task, or a run of neighbours that are marked parallel and are `together`.
    pub(super) fn in_sequence(
        list: &TaskList,
        together: impl Fn(ListIndex, ListIndex) -> bool,
    ) -> Self {
        let mut all: Vec<Wave> = Vec::new();
        let mut last_parallel = None;
        for task in list.indices().filter(|&task| list.tree.is_leaf(task)) {
            let is_parallel = is_parallel(list, task);
            let joins = is_parallel && last_parallel.is_some_and(|last| together(last, task));
            match all.last_mut() {
                Some(step) if joins => step.tasks.push(task.combined()),
                _ => all.push(Wave {
                    number: all.len() as u64 + 1,
                    tasks: vec![task.combined()],
                    minutes: None,
                }),
            }
            last_parallel = is_parallel.then_some(task);
        }
        Self {
            all,
            ..Self::default()
        }
    }

    /// The same, where a run keeps to one parent.
    pub(super) fn by_parent(list: &TaskList) -> Self {
        Self::in_sequence(list, |last, task| {
            list.tree.parent(last) == list.tree.parent(task)
                && !(list.tree.parent(task).is_none() && has_heading_between(list, last, task))
        })
    }
}

/// Its mark may also stand before its id.
pub fn is_parallel(list: &TaskList, task: ListIndex) -> bool {
    is_marked_parallel(list.description(task)) || list.before_id(list.entry(task)).contains("(P)")
}

/// Whether `[P]` or `(P)` is among the tags that start the description, or ends it.
pub fn is_marked_parallel(description: &str) -> bool {
    const MARKS: [&str; 2] = ["[P]", "(P)"];
    let is_markup = |c: char| c.is_whitespace() || "*_~`\\".contains(c);
    let mut rest = description.trim_matches(is_markup);
    if MARKS.iter().any(|mark| rest.ends_with(mark)) {
        return true;
    }
    while rest.starts_with(['[', '('])
        && let Some((tag, after)) = rest[1..].split_once([']', ')'])
    {
        if tag.trim_end_matches('\\') == "P" {
            return true;
        }
        rest = after.trim_start_matches(is_markup);
    }
    false
}

/// The headings within the section of a task that is itself a heading do not count.
pub fn has_heading_between(list: &TaskList, earlier: ListIndex, later: ListIndex) -> bool {
    let own_level = list.entry(later).heading_level().unwrap_or(usize::MAX);
    let between = list.tasks[earlier].entry + 1..list.tasks[later].entry;
    let levels = list.outline.entries[between]
        .iter()
        .filter_map(|entry| entry.heading_level());
    // A task that has both a heading and a box has its heading there too.
    let own_headings = usize::from(list.tasks[later].heading.is_some());
    levels.filter(|&level| level < own_level).count() > own_headings
}

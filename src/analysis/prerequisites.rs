//! Turns the prerequisites that a list declares into waits.

use std::ops::Range;

use typed_index_collections::{TiVec, ti_vec};

use super::origins::{Declared, Origins};
use crate::formats::list::TaskList;
use crate::model::graph::Ranges;
use crate::model::{ListIndex, TaskIndex, Tasks};
use crate::syntax::markdown::{Prerequisite, id};

/// The list's tasks must be the first of `tasks`.
pub fn add(list: &TaskList, tasks: &mut Tasks, origins: &mut Origins) {
    let mut sorted = None;
    for waiter in list.indices() {
        for prerequisite in list.prerequisites(waiter) {
            let place = Declared::InMarkdown(prerequisite.span);
            if prerequisite.last.is_none()
                && let Some(awaited) = list.find(prerequisite.first)
            {
                origins.add_wait(tasks, waiter.combined(), awaited.combined(), place);
                continue;
            }
            let sorted = sorted.get_or_insert_with(|| SortedTasks::new(list, tasks));
            let range = match ends(prerequisite) {
                Some((first, last)) => sorted.between(list, first, &last),
                None => 0..0,
            };
            // `Depends on: JIRA-12` names something outside the list.
            let first = prerequisite.first;
            if range.is_empty() && (id::is_common(first) || sorted.has_series_of(list, first)) {
                origins
                    .unknown_prerequisites
                    .push((waiter, prerequisite.span));
            }
            for stretch in sorted.without_family(range, waiter.combined(), tasks) {
                let group = sorted.ranges.add_group(&mut tasks.graph, stretch);
                tasks.graph.add_wait_for_node(waiter.combined(), group);
                origins.waits.push(place);
            }
        }
    }
}

/// The two ends, if it is a range. `T013-015` is one where it names no task.
fn ends<'a>(prerequisite: &Prerequisite<'a>) -> Option<(&'a str, String)> {
    if let Some(last) = &prerequisite.last {
        return Some((prerequisite.first, last.to_string()));
    }
    let (first, number) = prerequisite.first.rsplit_once('-')?;
    let is_range = first.ends_with(|c: char| c.is_ascii_digit())
        && number.bytes().all(|byte| byte.is_ascii_digit());
    is_range.then(|| (first, format!("T{number}")))
}

/// A list's tasks in the order of their ids, in which a range such as `T001-T900` is one stretch.
struct SortedTasks {
    tasks: Vec<ListIndex>,
    /// For each task, its place in that order.
    places: TiVec<TaskIndex, usize>,
    ranges: Ranges,
}

impl SortedTasks {
    fn new(list: &TaskList, all: &mut Tasks) -> Self {
        let mut tasks: Vec<ListIndex> = list.indices().collect();
        tasks.sort_by_cached_key(|&task| id::sort_key(list.id(task)));
        let mut places = ti_vec![0; tasks.len()];
        for (place, &task) in tasks.iter().enumerate() {
            places[task.combined()] = place;
        }
        Self {
            ranges: Ranges::new(&mut all.graph, tasks.iter().map(|task| task.combined())),
            tasks,
            places,
        }
    }

    fn has_series_of(&self, list: &TaskList, id: &str) -> bool {
        let series = |task: &ListIndex| id::series(list.id(*task));
        self.tasks
            .binary_search_by_key(&id::series(id), series)
            .is_ok()
    }

    fn between<'a>(
        &self,
        list: &'a TaskList,
        mut first: &'a str,
        mut last: &'a str,
    ) -> Range<usize> {
        // `1.0-3.0` may mean tasks 1 to 3.
        if let (Some(from), Some(to)) = (list.find(first), list.find(last))
            && id::depth(list.id(from)) == id::depth(list.id(to))
        {
            first = list.id(from);
            last = list.id(to);
        }
        let (first, last) = (id::sort_key(first), id::sort_key(last));
        let is_of_one_kind = first.0 == last.0;
        if !is_of_one_kind {
            return 0..0;
        }
        let start = self
            .tasks
            .partition_point(|&task| id::sort_key(list.id(task)) < first);
        let end = self
            .tasks
            .partition_point(|&task| id::sort_key(list.id(task)) <= last);
        start..end.max(start)
    }

    /// The stretches of a range that are left without the task, its parents and its subtasks.
    fn without_family(
        &self,
        range: Range<usize>,
        task: TaskIndex,
        tasks: &Tasks,
    ) -> Vec<Range<usize>> {
        let family = tasks
            .tree
            .ancestors(task)
            .chain(tasks.tree.family(task).iter().copied());
        let mut holes: Vec<usize> = family
            .filter_map(|task| self.places.get(task).copied())
            .collect();
        holes.retain(|place| range.contains(place));
        holes.sort_unstable();
        holes.push(range.end);
        let mut stretches = Vec::new();
        let mut start = range.start;
        for hole in holes {
            if start < hole {
                stretches.push(start..hole);
            }
            start = hole + 1;
        }
        stretches
    }
}

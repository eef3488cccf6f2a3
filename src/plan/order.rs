//! The order among top-level tasks, which are numbered from 0 as they stand in the file.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Spec;
use crate::model::graph::{Closure, Cycles, Direction, Graph};
use crate::model::{TaskIndex, Tree, file_key};

/// The most pairs of tasks that a plan orders or lists as parallel. More would not fit in a
/// `tasks.json`.
pub const PAIR_LIMIT: usize = 2_000_000;

/// Bounds the memory of a [`Closure`].
pub const STRETCH_LIMIT: usize = 4 * PAIR_LIMIT;

#[derive(Debug)]
pub enum PlanError {
    /// Top-level tasks that wait for each other, as a path of ids that ends where it starts.
    Cycle(Vec<String>),
    TooManyPairs,
}

/// Every declared wait, lifted to the top-level tasks that it lies between.
pub fn declared(spec: &Spec, tops: &[TaskIndex]) -> Result<Graph, PlanError> {
    let tasks = &spec.tasks;
    if tasks.graph.pair_count() > PAIR_LIMIT {
        return Err(PlanError::TooManyPairs);
    }
    let mut graph = Graph::new(tops.len());
    let mut add = |waiter: TaskIndex, awaited: TaskIndex| {
        let [waiter, awaited] =
            [waiter, awaited].map(|task| tops.partition_point(|&top| top < tasks.tree.top(task)));
        if waiter != awaited {
            graph.add_wait(waiter, awaited);
        }
    };
    for wait in tasks.graph.waits() {
        for awaited in tasks.graph.tasks_of(wait.awaited) {
            add(wait.waiter, awaited);
        }
    }
    for task in tasks.indices() {
        for waiter in spec.held_up_by(task) {
            add(waiter, task);
        }
    }
    if let Some(cycle) = Cycles::find(&graph, &Tree::flat(tops.len()))
        .shortest
        .first()
    {
        let path = [cycle[0].from]
            .into_iter()
            .chain(cycle.iter().map(|link| link.to));
        return Err(PlanError::Cycle(
            path.map(|top| tasks.id(tops[top]).to_owned()).collect(),
        ));
    }
    Ok(graph)
}

/// Of two tasks that share a file and are not yet ordered, makes the later wait for the earlier.
/// Tasks in different `stages` are ordered already.
pub fn separate_sharers(
    graph: &mut Graph,
    files: &[Vec<Cow<str>>],
    stages: &[usize],
) -> Result<(), PlanError> {
    let mut users: FxHashMap<(usize, &str), Vec<usize>> = FxHashMap::default();
    for (task, files) in files.iter().enumerate() {
        for file in files {
            users
                .entry((stages[task], file_key(file)))
                .or_default()
                .push(task);
        }
    }
    let pairs: usize = users
        .values()
        .map(|users| users.len() * (users.len() - 1) / 2)
        .sum();
    if pairs > PAIR_LIMIT {
        return Err(PlanError::TooManyPairs);
    }
    if pairs == 0 {
        return Ok(());
    }
    let declared = Closure::new(graph, STRETCH_LIMIT);
    let waits_for_later_task = graph.waits().any(|wait| wait.awaited > wait.waiter);
    for (task, files) in files.iter().enumerate() {
        let sharers = files
            .iter()
            .flat_map(|file| &users[&(stages[task], file_key(file))])
            .copied();
        let mut later: FxHashSet<usize> = sharers.filter(|&other| other > task).collect();
        if let Some(declared) = &declared {
            later.retain(|&other| {
                !declared.waits_for(other, task) && !declared.waits_for(task, other)
            });
        }
        // Otherwise every chain runs down the file, so none from here can use a wait that was added above.
        if waits_for_later_task || declared.is_none() {
            graph.remove_reachable(&mut later, task, Direction::Waiting);
            graph.remove_reachable(&mut later, task, Direction::Awaited);
        }
        for other in later {
            graph.add_wait(other, task);
        }
    }
    Ok(())
}

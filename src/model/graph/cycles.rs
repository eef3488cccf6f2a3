//! Finds the tasks that can never start: those in a cycle of [`Events`].

use petgraph::algo::{astar, kosaraju_scc, toposort};
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::{EdgeRef, NodeFiltered};

use super::events::Events;
use super::{Graph, node};
use crate::model::{Numbered, Tree};

/// One link of a cycle: `from` waits for `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link<I> {
    pub from: I,
    pub to: I,
    /// The wait's number, or nothing between a parent and its subtask.
    pub wait: Option<usize>,
}

#[derive(Debug)]
pub struct Cycles<I = usize> {
    /// For each knot of tasks, one shortest cycle from the earliest that declares a wait in it.
    pub shortest: Vec<Vec<Link<I>>>,
    is_in_cycle: Vec<bool>,
}

/// Whether each wait is for a task under an earlier top-level one, as in most plans.
fn only_waits_for_earlier<I: Numbered>(graph: &Graph<I>, tree: &Tree<I>) -> bool {
    graph.edges.edge_references().all(|edge| {
        let (waiter, awaited) = (edge.source().index(), edge.target().index());
        waiter.max(awaited) < graph.tasks && tree.top(awaited.into()) < tree.top(waiter.into())
    })
}

impl<I> Default for Cycles<I> {
    fn default() -> Self {
        Self {
            shortest: Vec::new(),
            is_in_cycle: Vec::new(),
        }
    }
}

impl<I: Numbered> Cycles<I> {
    pub fn find(graph: &Graph<I>, tree: &Tree<I>) -> Self {
        if graph.waits == 0 || only_waits_for_earlier(graph, tree) {
            return Self::default();
        }
        let events = Events::new(graph, tree);
        if toposort(&events.edges, None).is_ok() {
            return Self::default();
        }
        let mut cycles = Self {
            shortest: Vec::new(),
            is_in_cycle: vec![false; graph.tasks],
        };
        let components = events.components();
        let mut is_reported = vec![false; components.len()];
        for task in 0..graph.tasks {
            let start = events.start(task);
            let component = components[start.index()];
            for edge in events
                .edges
                .edges(start)
                .chain(events.edges.edges(node(task)))
            {
                if components[edge.source().index()] != components[edge.target().index()] {
                    continue;
                }
                cycles.is_in_cycle[task] = true;
                if edge.weight().is_some() && !is_reported[component] {
                    is_reported[component] = true;
                    cycles
                        .shortest
                        .push(events.shortest_cycle(task, &components));
                }
            }
        }
        cycles
    }

    pub fn contains(&self, task: I) -> bool {
        self.is_in_cycle.get(task.into()) == Some(&true)
    }
}

impl Events {
    /// For each event, the number of its strongly connected component.
    fn components(&self) -> Vec<usize> {
        let mut components = vec![0; self.edges.node_count()];
        for (number, members) in kosaraju_scc(&self.edges).iter().enumerate() {
            for member in members {
                components[member.index()] = number;
            }
        }
        components
    }

    fn shortest_cycle<I: Numbered>(&self, task: usize, components: &[usize]) -> Vec<Link<I>> {
        let start = self.start(task);
        let knot = NodeFiltered::from_fn(&self.edges, |event| {
            components[event.index()] == components[start.index()]
        });
        // Only the task's own end, and the starts of its subtasks, lead to its start.
        let closes_cycle = |event| self.edges.neighbors(event).any(|next| next == start);
        let cost = |edge: EdgeReference<_>| usize::from(self.task(edge.source()).is_some());
        let Some((_, mut path)) = astar(&knot, start, closes_cycle, cost, |_| 0) else {
            return Vec::new();
        };
        path.push(start);
        self.links(task, &path)
    }

    /// A path of events from a task's start, in terms of tasks.
    fn links<I: Numbered>(&self, task: usize, path: &[NodeIndex]) -> Vec<Link<I>> {
        let mut links = Vec::new();
        let mut from = task;
        let mut wait = None;
        for pair in path.windows(2) {
            if let Some(task) = self.task(pair[0]) {
                from = task;
                wait = self
                    .edges
                    .find_edge(pair[0], pair[1])
                    .and_then(|edge| self.edges[edge]);
            }
            if let Some(to) = self.task(pair[1])
                && (to != from || wait.is_some())
            {
                links.push(Link {
                    from: from.into(),
                    to: to.into(),
                    wait,
                });
            }
        }
        links
    }
}

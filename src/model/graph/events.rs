//! The graph and the tree together, as an order of events.
//!
//! Each task is two events, its start and its end. A start waits for the ends of its prerequisites
//! and for its parent's start; an end waits for its own start and for the ends of its subtasks.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::{Graph, node};
use crate::model::{Numbered, Tree};

/// The nodes of the graph stand for its groups and for the ends of its tasks. The starts follow.
pub struct Events {
    pub edges: DiGraph<(), Option<usize>>,
    tasks: usize,
    first_start: usize,
}

impl Events {
    pub fn new<I: Numbered>(graph: &Graph<I>, tree: &Tree<I>) -> Self {
        let first_start = graph.edges.node_count();
        let edge_count = graph.edges.edge_count() + 3 * graph.tasks;
        let mut events = Self {
            edges: DiGraph::with_capacity(first_start + graph.tasks, edge_count),
            tasks: graph.tasks,
            first_start,
        };
        for _ in 0..first_start + graph.tasks {
            events.edges.add_node(());
        }
        for task in 0..graph.tasks {
            events.edges.add_edge(node(task), events.start(task), None);
            if let Some(parent) = tree.parent(task.into()).map(I::into) {
                events
                    .edges
                    .add_edge(events.start(task), events.start(parent), None);
                events.edges.add_edge(node(parent), node(task), None);
            }
        }
        // petgraph lists a node's edges last first, and the first declared wait is the one to show.
        for edge in graph.edges.edge_references().rev() {
            let from = match edge.weight() {
                Some(_) => events.start(edge.source().index()),
                None => edge.source(),
            };
            events.edges.add_edge(from, edge.target(), *edge.weight());
        }
        events
    }

    pub fn start(&self, task: usize) -> NodeIndex {
        node(self.first_start + task)
    }

    /// The task that an event starts or ends. A group has none.
    pub fn task(&self, event: NodeIndex) -> Option<usize> {
        if event.index() < self.tasks {
            Some(event.index())
        } else {
            event.index().checked_sub(self.first_start)
        }
    }
}

//! What follows from the waits: an order to run in, and who waits for whom through others.

use std::collections::{HashSet, VecDeque};

use petgraph::visit::{Bfs, DfsPostOrder, Reversed};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Graph, node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// From a task to what it waits for.
    Awaited,
    /// From a task to what waits for it.
    Waiting,
}

impl From<Direction> for petgraph::Direction {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Awaited => Self::Outgoing,
            Direction::Waiting => Self::Incoming,
        }
    }
}

/// A graph's nodes, each after all that it waits for. Within a cycle the order means nothing.
pub struct Ordering<'g> {
    graph: &'g Graph,
    nodes: Vec<usize>,
}

impl<'g> Ordering<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let mut nodes = Vec::with_capacity(graph.edges.node_count());
        let mut search = DfsPostOrder::empty(&graph.edges);
        for start in graph.edges.node_indices() {
            search.move_to(start);
            while let Some(finished) = search.next(&graph.edges) {
                nodes.push(finished.index());
            }
        }
        Self { graph, nodes }
    }

    /// The tasks in this order.
    pub fn tasks(&self) -> impl Iterator<Item = usize> {
        self.nodes
            .iter()
            .copied()
            .filter(|&index| self.graph.is_task(index))
    }

    /// For each task, the length of the longest chain of tasks that it waits for.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.nodes.len()];
        for &index in &self.nodes {
            let awaited = self.graph.next(index, Direction::Awaited);
            let after = awaited.map(|other| depths[other] + usize::from(self.graph.is_task(other)));
            depths[index] = after.max().unwrap_or(0);
        }
        depths.truncate(self.graph.tasks);
        depths
    }

    /// For each pair of tasks, whether the second waits for the first, directly or not.
    pub fn waits_for(&self, pairs: &[[usize; 2]]) -> Vec<bool> {
        if self.graph.waits == 0 {
            return vec![false; pairs.len()];
        }
        let mut answers = Vec::with_capacity(pairs.len());
        // One pass answers for as many pairs as a number has bits.
        for block in pairs.chunks(u128::BITS as usize) {
            let mut reached = vec![0u128; self.nodes.len()];
            for (bit, &[awaited, _]) in block.iter().enumerate() {
                reached[awaited] |= 1 << bit;
            }
            for &index in &self.nodes {
                for other in self.graph.next(index, Direction::Awaited) {
                    reached[index] |= reached[other];
                }
            }
            for (bit, &[_, waiter]) in block.iter().enumerate() {
                answers.push(reached[waiter] & (1 << bit) != 0);
            }
        }
        answers
    }
}

impl Graph {
    /// Takes out of `targets` those that `from` leads to. Unlike
    /// [`Ordering::waits_for`], this needs no preparation, so waits may be added between two calls.
    pub fn remove_reachable(
        &self,
        targets: &mut FxHashSet<usize>,
        from: usize,
        direction: Direction,
    ) {
        let mut search = Bfs {
            stack: VecDeque::from([node(from)]),
            discovered: HashSet::with_hasher(FxBuildHasher),
        };
        while !targets.is_empty() {
            let found = match direction {
                Direction::Awaited => search.next(&self.edges),
                Direction::Waiting => search.next(Reversed(&self.edges)),
            };
            let Some(found) = found else { return };
            targets.remove(&found.index());
        }
    }
}

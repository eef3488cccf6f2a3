//! What follows from the waits: an order to run in, and who waits for whom through others.

use std::collections::{HashSet, VecDeque};

use petgraph::visit::{Bfs, DfsPostOrder, Reversed};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Graph, node};
use crate::model::Numbered;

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
pub struct Ordering<'g, I = usize> {
    graph: &'g Graph<I>,
    nodes: Vec<usize>,
}

impl<'g, I: Numbered> Ordering<'g, I> {
    pub fn new(graph: &'g Graph<I>) -> Self {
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
    pub fn tasks(&self) -> impl Iterator<Item = I> {
        self.nodes
            .iter()
            .copied()
            .filter(|&index| self.graph.is_task(index))
            .map(I::from)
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

    /// As [`super::Closure::companion_counts`], for a graph that is too tangled for one. It takes little
    /// memory, but a pass over the graph for every 128 tasks.
    pub fn companion_counts(&self) -> Vec<usize> {
        let tasks = self.graph.tasks;
        let mut edges = Vec::new();
        for &waiter in &self.nodes {
            edges.extend(
                self.graph
                    .next(waiter, Direction::Awaited)
                    .map(|awaited| (waiter, awaited)),
            );
        }
        // Each task is taken off its own count twice.
        let mut counts = vec![tasks + 1; tasks];
        for first in (0..tasks).step_by(u128::BITS as usize) {
            let mut below = vec![0u128; self.nodes.len()];
            for (bit, task) in (0..u128::BITS).zip(first..tasks) {
                below[task] = 1 << bit;
            }
            let mut above = below.clone();
            for &(waiter, awaited) in &edges {
                below[waiter] |= below[awaited];
            }
            for &(waiter, awaited) in edges.iter().rev() {
                above[awaited] |= above[waiter];
            }
            for (task, count) in counts.iter_mut().enumerate() {
                *count = count
                    .saturating_sub((below[task].count_ones() + above[task].count_ones()) as usize);
            }
        }
        counts
    }

    /// For each pair of tasks, whether the second waits for the first, directly or not.
    pub fn waits_for(&self, pairs: &[[I; 2]]) -> Vec<bool> {
        if self.graph.waits == 0 {
            return vec![false; pairs.len()];
        }
        let mut answers = Vec::with_capacity(pairs.len());
        // One pass answers for as many pairs as a number has bits.
        for block in pairs.chunks(u128::BITS as usize) {
            let mut reached = vec![0u128; self.nodes.len()];
            for (bit, &[awaited, _]) in block.iter().enumerate() {
                reached[awaited.into()] |= 1 << bit;
            }
            for &index in &self.nodes {
                for other in self.graph.next(index, Direction::Awaited) {
                    reached[index] |= reached[other];
                }
            }
            for (bit, &[_, waiter]) in block.iter().enumerate() {
                answers.push(reached[waiter.into()] & (1 << bit) != 0);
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

#[cfg(test)]
mod tests {
    use super::super::Closure;
    use super::*;

    #[test]
    fn both_ways_to_count_companions_agree() {
        let mut graph = Graph::new(300);
        let group = graph.add_group([0, 1, 2]);
        graph.add_wait(150, group);
        for task in 7..300 {
            graph.add_wait(task, task - 7);
            graph.add_wait(task, task / 3);
        }
        let closure = Closure::new(&graph, usize::MAX).unwrap();
        assert_eq!(
            Ordering::new(&graph).companion_counts(),
            closure.companion_counts()
        );
    }
}

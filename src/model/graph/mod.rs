//! Who waits for whom: in a spec, in a set of assignments, or in a plan.
//!
//! A wait is for one task or for a *group*, which stands for all its members. So a range such as
//! `T001-T900` is one wait, and the graph is no larger than the file.

mod closure;
mod cycles;
mod events;
mod ranges;
mod reach;
mod sequence;

use std::cmp::Reverse;
use std::marker::PhantomData;

pub use closure::Closure;
pub use cycles::{Cycles, Link};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
pub use ranges::Ranges;
pub use reach::{Direction, Ordering};

use crate::model::Numbered;

/// Tasks are the first nodes, and each group comes after its members. An edge leads from a task to
/// what it waits for, and holds the wait's number; or from a group to a member, and holds nothing.
#[derive(Debug)]
pub struct Graph<I = usize> {
    edges: DiGraph<(), Option<usize>>,
    tasks: usize,
    waits: usize,
    numbering: PhantomData<I>,
}

#[derive(Clone, Copy, Debug)]
pub struct Wait<I> {
    /// Waits are numbered as they are added, so that a caller can keep where each is declared.
    pub number: usize,
    pub waiter: I,
    /// The node of a task or of a group.
    pub awaited: usize,
}

impl<I: Numbered> Default for Graph<I> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<I: Numbered> Graph<I> {
    pub fn new(tasks: usize) -> Self {
        let mut edges = DiGraph::with_capacity(tasks, 0);
        for _ in 0..tasks {
            edges.add_node(());
        }
        Self {
            edges,
            tasks,
            waits: 0,
            numbering: PhantomData,
        }
    }

    pub fn add_wait(&mut self, waiter: I, awaited: I) {
        self.add_wait_for_node(waiter, awaited.into());
    }

    /// The node may be a group's.
    pub fn add_wait_for_node(&mut self, waiter: I, awaited: usize) {
        self.edges
            .add_edge(node(waiter.into()), node(awaited), Some(self.waits));
        self.waits += 1;
    }

    /// Members are the nodes of tasks or of earlier groups. Returns the group's.
    pub fn add_group(&mut self, members: impl IntoIterator<Item = usize>) -> usize {
        let group = self.edges.add_node(());
        for member in members {
            self.edges.add_edge(group, node(member), None);
        }
        group.index()
    }

    pub fn waits(&self) -> impl Iterator<Item = Wait<I>> {
        self.edges.edge_references().filter_map(|edge| {
            Some(Wait {
                number: (*edge.weight())?,
                waiter: edge.source().index().into(),
                awaited: edge.target().index(),
            })
        })
    }

    /// The tasks that a task or a group stands for.
    pub fn tasks_of(&self, awaited: usize) -> Vec<I> {
        self.expand(vec![awaited], Direction::Awaited)
    }

    /// The tasks that this one waits for directly, or that wait directly for it, in order.
    pub fn neighbours(&self, task: I, direction: Direction) -> Vec<I> {
        self.expand(self.next(task.into(), direction).collect(), direction)
    }

    /// Each wait, with the awaited task whose key is highest. Tasks with no key are left out, and of
    /// equal ones the first is taken.
    pub fn worst_awaited<K: Ord + Copy>(&self, key: impl Fn(I) -> Option<K>) -> Vec<(Wait<I>, I)> {
        if self.waits == 0 {
            return Vec::new();
        }
        let mut worst = Vec::with_capacity(self.edges.node_count());
        for task in 0..self.tasks {
            worst.push(key(task.into()).map(|key| (key, Reverse(task))));
        }
        for group in self.tasks..self.edges.node_count() {
            let members = self.next(group, Direction::Awaited);
            worst.push(members.filter_map(|member| worst[member]).max());
        }
        let mut found = Vec::new();
        for wait in self.waits() {
            if let Some((_, Reverse(task))) = worst[wait.awaited] {
                found.push((wait, task.into()));
            }
        }
        found
    }

    /// Each wait that is for a task of some kind, with the first such task.
    pub fn first_awaited(&self, is_of_kind: impl Fn(I) -> bool) -> Vec<(Wait<I>, I)> {
        self.worst_awaited(|task| is_of_kind(task).then_some(()))
    }

    /// How many pairs of tasks the waits would be, with every group written out.
    pub fn pair_count(&self) -> usize {
        let mut sizes = vec![1; self.tasks];
        for group in self.tasks..self.edges.node_count() {
            sizes.push(
                self.next(group, Direction::Awaited)
                    .map(|member| sizes[member])
                    .sum(),
            );
        }
        self.waits().map(|wait| sizes[wait.awaited]).sum()
    }

    fn is_task(&self, index: usize) -> bool {
        index < self.tasks
    }

    fn next(&self, index: usize, direction: Direction) -> impl Iterator<Item = usize> {
        let neighbours = self.edges.neighbors_directed(node(index), direction.into());
        neighbours.map(NodeIndex::index)
    }

    /// The tasks among these nodes, and those that the groups among them lead to.
    fn expand(&self, mut nodes: Vec<usize>, direction: Direction) -> Vec<I> {
        let mut tasks = Vec::new();
        while let Some(index) = nodes.pop() {
            if self.is_task(index) {
                tasks.push(index.into());
            } else {
                nodes.extend(self.next(index, direction));
            }
        }
        tasks.sort_unstable();
        tasks.dedup();
        tasks
    }
}

fn node(index: usize) -> NodeIndex {
    NodeIndex::new(index)
}

//! Finds the tasks that can never start, without recursion.
//!
//! Each task is two events, its start and its end. A start waits for the ends of its prerequisites and for its
//! parent's start; an end waits for its own start and for the ends of its subtasks. A cycle of events is a deadlock.

use std::collections::VecDeque;

use super::{Graph, Target, cover};
use crate::model::Tree;

/// One link of a cycle: `from` waits for `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub from: usize,
    pub to: usize,
    /// The declared wait, or nothing between a parent and its subtask.
    pub wait: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Tangles {
    /// One shortest cycle for each tangle, from its earliest task that declares a wait in it.
    pub cycles: Vec<Vec<Step>>,
    is_tangled: Vec<bool>,
    /// Higher for a task that waits than for what it waits for, outside tangles.
    ranks: Vec<usize>,
}

impl Tangles {
    pub fn contains(&self, task: usize) -> bool {
        self.is_tangled
            .get(task)
            .is_some_and(|&is_tangled| is_tangled)
    }

    pub fn rank(&self, task: usize) -> usize {
        self.ranks.get(task).copied().unwrap_or(0)
    }
}

#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    wait: Option<usize>,
}

struct Events {
    tasks: usize,
    edges: Vec<Edge>,
    /// Where each event's edges begin.
    offsets: Vec<usize>,
}

pub fn tangles<Origin>(graph: &Graph<Origin>, tree: &Tree) -> Tangles {
    if graph.waits.is_empty() {
        return Tangles::default();
    }
    let events = Events::new(graph, tree);
    let components = events.components();
    let is_inside = |edge: &&Edge| components[edge.from] == components[edge.to];
    let mut is_tangled = vec![false; tree.len()];
    let mut is_reported = vec![false; components.len()];
    let mut reached_by = Vec::new();
    let mut cycles = Vec::new();
    for edge in events.edges.iter().filter(is_inside) {
        let Some(task) = events.task(edge.from) else {
            continue;
        };
        is_tangled[task] = true;
        if edge.wait.is_some() && !std::mem::replace(&mut is_reported[components[edge.from]], true)
        {
            reached_by.resize(components.len(), None);
            cycles.push(events.steps(&events.shortest_cycle(
                edge.from,
                &components,
                &mut reached_by,
            )));
        }
    }
    Tangles {
        cycles,
        is_tangled,
        ranks: (0..tree.len()).map(|task| components[2 * task]).collect(),
    }
}

impl Events {
    fn new<Origin>(graph: &Graph<Origin>, tree: &Tree) -> Self {
        let (tasks, leaves) = (tree.len(), graph.sorted.len());
        let (start, end) = (|task: usize| 2 * task, |task: usize| 2 * task + 1);
        let segment = |node: usize| {
            node.checked_sub(leaves)
                .map_or(2 * tasks + node, |leaf| end(graph.sorted[leaf]))
        };
        let mut edges = Vec::with_capacity(3 * tasks + graph.waits.len());
        let mut link = |from, to, wait| edges.push(Edge { from, to, wait });
        for (index, wait) in graph.waits.iter().enumerate() {
            match &wait.target {
                Target::One(task) => link(start(wait.waiter), end(*task), Some(index)),
                Target::Run(run) => {
                    cover(run, leaves)
                        .into_iter()
                        .for_each(|node| link(start(wait.waiter), segment(node), Some(index)));
                }
            }
        }
        for task in 0..tasks {
            link(end(task), start(task), None);
            if let Some(parent) = tree.parent(task) {
                link(start(task), start(parent), None);
                link(end(parent), end(task), None);
            }
        }
        for node in 1..leaves {
            link(segment(node), segment(2 * node), None);
            link(segment(node), segment(2 * node + 1), None);
        }
        let mut offsets = vec![0; 2 * tasks + leaves + 1];
        edges.iter().for_each(|edge| offsets[edge.from] += 1);
        for event in 1..offsets.len() {
            offsets[event] += offsets[event - 1];
        }
        let mut sorted = edges.clone();
        for edge in edges.into_iter().rev() {
            offsets[edge.from] -= 1;
            sorted[offsets[edge.from]] = edge;
        }
        Self {
            tasks,
            edges: sorted,
            offsets,
        }
    }

    fn task(&self, event: usize) -> Option<usize> {
        (event < 2 * self.tasks).then_some(event / 2)
    }

    /// Tarjan's strongly connected components, numbered so that what is awaited comes first.
    fn components(&self) -> Vec<usize> {
        const UNSET: usize = usize::MAX;
        let count = self.offsets.len() - 1;
        let (mut component, mut lowest) = (vec![UNSET; count], vec![UNSET; count]);
        let (mut open, mut path) = (Vec::new(), Vec::new());
        let mut finished = 0;
        for root in 0..count {
            let mut entering = (lowest[root] == UNSET).then_some(root);
            loop {
                if let Some(event) = entering.take() {
                    lowest[event] = open.len();
                    path.push((event, open.len(), self.offsets[event]));
                    open.push(event);
                }
                let Some((event, place, next_edge)) = path.last_mut() else {
                    break;
                };
                if *next_edge == self.offsets[*event + 1] {
                    if lowest[*event] == *place {
                        open.drain(*place..)
                            .for_each(|member| component[member] = finished);
                        finished += 1;
                    }
                    path.pop();
                    continue;
                }
                // An edge to a new event is looked at again on the way back.
                let to = self.edges[*next_edge].to;
                if lowest[to] == UNSET {
                    entering = Some(to);
                    continue;
                }
                if component[to] == UNSET {
                    lowest[*event] = lowest[*event].min(lowest[to]);
                }
                *next_edge += 1;
            }
        }
        component
    }

    fn shortest_cycle(
        &self,
        origin: usize,
        components: &[usize],
        reached_by: &mut [Option<Edge>],
    ) -> Vec<Edge> {
        let mut queue = VecDeque::from([origin]);
        while let Some(event) = queue.pop_front().filter(|_| reached_by[origin].is_none()) {
            for edge in &self.edges[self.offsets[event]..self.offsets[event + 1]] {
                if components[edge.to] == components[origin] && reached_by[edge.to].is_none() {
                    reached_by[edge.to] = Some(*edge);
                    queue.push_back(edge.to);
                }
            }
        }
        let earlier = |edge: &Edge| reached_by[edge.from].filter(|_| edge.from != origin);
        let mut cycle: Vec<Edge> = std::iter::successors(reached_by[origin], earlier).collect();
        cycle.reverse();
        cycle
    }

    /// The cycle in terms of tasks.
    fn steps(&self, cycle: &[Edge]) -> Vec<Step> {
        let mut steps = Vec::new();
        let (mut from, mut wait) = (0, None);
        for edge in cycle {
            if let Some(task) = self.task(edge.from) {
                (from, wait) = (task, edge.wait);
            }
            steps.extend(
                self.task(edge.to)
                    .filter(|&to| to != from || wait.is_some())
                    .map(|to| Step { from, to, wait }),
            );
        }
        steps
    }
}

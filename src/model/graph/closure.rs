//! All that each task waits for, directly or not.
//!
//! The tasks are laid in a row in which chains stay together. What one waits for is then a few
//! stretches of that row, however many tasks they hold.

use std::ops::Range;

use petgraph::visit::DfsPostOrder;

use super::{Direction, Graph, node};

pub struct Closure {
    /// Each task after all that it waits for.
    row: Vec<usize>,
    /// For each task, its place in the row.
    places: Vec<usize>,
    /// For each node, the places in the row of itself and all that it waits for, in order.
    stretches: Vec<Vec<Range<usize>>>,
}

impl Closure {
    /// The graph must have no cycle. Nothing if it is so tangled that it takes more than `limit`
    /// stretches.
    pub fn new(graph: &Graph, limit: usize) -> Option<Self> {
        let mut closure = Self {
            row: Vec::with_capacity(graph.tasks),
            places: vec![0; graph.tasks],
            stretches: vec![Vec::new(); graph.edges.node_count()],
        };
        let mut total = 0;
        let mut search = DfsPostOrder::empty(&graph.edges);
        for start in (0..graph.tasks).rev() {
            search.move_to(node(start));
            while let Some(finished) = search.next(&graph.edges) {
                total += closure.add(graph, finished.index());
                if total > limit {
                    return None;
                }
            }
        }
        Some(closure)
    }

    /// Adds a node whose awaited ones are all in, and returns how many stretches it takes.
    fn add(&mut self, graph: &Graph, index: usize) -> usize {
        let awaited = || graph.next(index, Direction::Awaited);
        // The latest often waits for most of the others, which then add nothing.
        let latest = awaited()
            .filter(|&other| graph.is_task(other))
            .max_by_key(|&task| self.places[task]);
        let mut own = Vec::new();
        for other in awaited() {
            let is_implied =
                graph.is_task(other) && latest.is_some_and(|latest| self.waits_for(latest, other));
            if !is_implied {
                own.extend_from_slice(&self.stretches[other]);
            }
        }
        if graph.is_task(index) {
            self.places[index] = self.row.len();
            own.push(self.row.len()..self.row.len() + 1);
            self.row.push(index);
        }
        self.stretches[index] = joined(own);
        self.stretches[index].len()
    }

    pub fn waits_for(&self, waiter: usize, awaited: usize) -> bool {
        let (stretches, place) = (&self.stretches[waiter], self.places[awaited]);
        let next = stretches.partition_point(|stretch| stretch.end <= place);
        waiter != awaited
            && stretches
                .get(next)
                .is_some_and(|stretch| stretch.contains(&place))
    }

    /// For each task, how many others neither wait for it nor hold it up.
    pub fn companion_counts(&self) -> Vec<usize> {
        let tasks = self.row.len();
        let mut starts = vec![0; tasks + 1];
        let mut ends = vec![0; tasks + 1];
        for stretch in self.stretches[..tasks].iter().flatten() {
            starts[stretch.start] += 1;
            ends[stretch.end] += 1;
        }
        let mut counts = vec![0; tasks];
        // Both of these count the task itself.
        let mut waiting = 0;
        for (place, &task) in self.row.iter().enumerate() {
            waiting = waiting + starts[place] - ends[place];
            let awaited: usize = self.stretches[task].iter().map(Range::len).sum();
            counts[task] = (tasks + 1).saturating_sub(waiting + awaited);
        }
        counts
    }

    /// For each task, those others in order.
    pub fn companions(&self) -> Vec<Vec<usize>> {
        let mut companions = vec![Vec::new(); self.row.len()];
        for &task in &self.row {
            let mut gap_start = 0;
            for stretch in &self.stretches[task] {
                for &other in &self.row[gap_start..stretch.start] {
                    companions[task].push(other);
                    companions[other].push(task);
                }
                gap_start = stretch.end;
            }
        }
        for others in &mut companions {
            others.sort_unstable();
        }
        companions
    }
}

fn joined(mut stretches: Vec<Range<usize>>) -> Vec<Range<usize>> {
    stretches.sort_by_key(|stretch| stretch.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for stretch in stretches {
        match joined.last_mut() {
            Some(last) if stretch.start <= last.end => last.end = last.end.max(stretch.end),
            _ => joined.push(stretch),
        }
    }
    joined
}

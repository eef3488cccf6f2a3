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
    /// For each node, the places in the row of itself and all that it waits for, in order.
    stretches: Vec<Vec<Range<usize>>>,
}

impl Closure {
    /// The graph must have no cycle. Nothing if it is so tangled that it takes more than `limit`
    /// stretches.
    pub fn new(graph: &Graph, limit: usize) -> Option<Self> {
        let mut row = Vec::with_capacity(graph.tasks);
        let mut stretches = vec![Vec::new(); graph.edges.node_count()];
        let mut total = 0;
        let mut search = DfsPostOrder::empty(&graph.edges);
        for start in (0..graph.tasks).rev() {
            search.move_to(node(start));
            while let Some(finished) = search.next(&graph.edges) {
                let index = finished.index();
                let mut own = Vec::new();
                for awaited in graph.next(index, Direction::Awaited) {
                    own.extend_from_slice(&stretches[awaited]);
                }
                if graph.is_task(index) {
                    own.push(row.len()..row.len() + 1);
                    row.push(index);
                }
                stretches[index] = joined(own);
                total += stretches[index].len();
                if total > limit {
                    return None;
                }
            }
        }
        Some(Self { row, stretches })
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

//! Who waits for whom, in a spec or in a set of assignments.
//!
//! A range such as `T001-T900` stays one wait, so that the graph is no larger than the file.

mod cycles;

use std::ops::Range;

pub use cycles::{Step, Tangles, tangles};

#[derive(Clone, Debug)]
pub enum Target {
    One(usize),
    /// A stretch of [`Graph::sorted`].
    Run(Range<usize>),
}

#[derive(Clone, Debug)]
pub struct Wait<Origin> {
    pub waiter: usize,
    pub target: Target,
    /// Where it is declared.
    pub origin: Origin,
}

#[derive(Debug)]
pub struct Graph<Origin> {
    pub waits: Vec<Wait<Origin>>,
    /// Tasks in the order of their ids. Empty unless there is a range.
    pub sorted: Vec<usize>,
}

impl<Origin> Default for Graph<Origin> {
    fn default() -> Self {
        Self {
            waits: Vec::new(),
            sorted: Vec::new(),
        }
    }
}

impl<Origin> Graph<Origin> {
    pub fn add(&mut self, waiter: usize, target: Target, origin: Origin) {
        self.waits.push(Wait {
            waiter,
            target,
            origin,
        });
    }

    /// Every task that one wait is for.
    pub fn awaited<'g>(&'g self, wait: &'g Wait<Origin>) -> &'g [usize] {
        match &wait.target {
            Target::One(task) => std::slice::from_ref(task),
            Target::Run(run) => &self.sorted[run.clone()],
        }
    }

    /// For each pair, whether the first task is the second or waits for it, directly or not.
    /// One pass over the waits answers as many pairs as a word has bits.
    pub fn leads(&self, pairs: &[(usize, usize)], tasks: usize, tangles: &Tangles) -> Vec<bool> {
        let mut waits: Vec<&Wait<Origin>> = self.waits.iter().collect();
        waits.sort_by_key(|wait| tangles.rank(wait.waiter));
        let answer = |block: &[(usize, usize)]| -> Vec<bool> {
            let mut reached = vec![0u128; tasks];
            block
                .iter()
                .enumerate()
                .for_each(|(bit, &(_, to))| reached[to] |= 1 << bit);
            for wait in &waits {
                reached[wait.waiter] |= self
                    .awaited(wait)
                    .iter()
                    .fold(0, |bits, &task| bits | reached[task]);
            }
            block
                .iter()
                .enumerate()
                .map(|(bit, &(from, _))| reached[from] >> bit & 1 == 1)
                .collect()
        };
        pairs.chunks(u128::BITS as usize).flat_map(answer).collect()
    }

    /// Each wait with the awaited task whose key is highest, and that key. Tasks with no key are left out.
    pub fn worst_awaited<K: Ord + Copy>(
        &self,
        key: impl Fn(usize) -> Option<K>,
    ) -> impl Iterator<Item = (&Wait<Origin>, usize, K)> {
        let ranked = move |task: usize| key(task).map(|key| (key, std::cmp::Reverse(task)));
        let leaves = self.sorted.len();
        let mut highest = vec![None; leaves];
        highest.extend(self.sorted.iter().map(|&task| ranked(task)));
        for node in (1..leaves).rev() {
            highest[node] = highest[2 * node].max(highest[2 * node + 1]);
        }
        self.waits.iter().filter_map(move |wait| {
            let (key, task) = match &wait.target {
                Target::One(task) => ranked(*task)?,
                Target::Run(run) => cover(run, leaves)
                    .into_iter()
                    .filter_map(|node| highest[node])
                    .max()?,
            };
            Some((wait, task.0, key))
        })
    }
}

/// The few nodes of a segment tree that cover a run. Node `n` covers `2n` and `2n + 1`; the leaves come last.
fn cover(run: &Range<usize>, leaves: usize) -> Vec<usize> {
    let (mut left, mut right) = (run.start + leaves, run.end + leaves);
    let mut nodes = Vec::new();
    while left < right {
        nodes.extend((left % 2 == 1).then_some(left));
        nodes.extend((right % 2 == 1).then_some(right - 1));
        (left, right) = (left.div_ceil(2), right / 2);
    }
    nodes
}

//! The order among top-level tasks, which are numbered from 0 as they stand in the file.

use rustc_hash::FxHashMap;

use crate::model::file_key;

/// The most pairs of tasks that a plan orders or lists as parallel. More would not fit in a `tasks.json`.
pub const PAIR_LIMIT: usize = 2_000_000;

/// Has no cycle, once the declared links have been checked.
pub struct Order {
    pub before: Vec<Vec<usize>>,
    pub after: Vec<Vec<usize>>,
}

impl Order {
    pub fn new(tasks: usize) -> Self {
        Self {
            before: vec![Vec::new(); tasks],
            after: vec![Vec::new(); tasks],
        }
    }

    pub fn link(&mut self, first: usize, then: usize) {
        self.after[first].push(then);
        self.before[then].push(first);
    }

    pub fn sort(&mut self) {
        for tasks in self.before.iter_mut().chain(&mut self.after) {
            tasks.sort_unstable();
            tasks.dedup();
        }
    }

    /// Of two tasks that share a file and are not yet ordered, the earlier goes first. Nothing if there are too many.
    pub fn separate_sharers(&mut self, files: &[Vec<&str>]) -> Option<()> {
        let mut users: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (task, files) in files.iter().enumerate() {
            files
                .iter()
                .for_each(|file| users.entry(file_key(file)).or_default().push(task));
        }
        if users
            .values()
            .map(|users| users.len() * (users.len() - 1) / 2)
            .sum::<usize>()
            > PAIR_LIMIT
        {
            return None;
        }
        let has_backward_link = self
            .after
            .iter()
            .enumerate()
            .any(|(task, after)| after.iter().any(|&t| t < task));
        let mut search = Search {
            wanted: vec![false; files.len()],
            seen_in: vec![0; files.len()],
            round: 0,
        };
        for (task, files) in files.iter().enumerate() {
            let sharers = files
                .iter()
                .flat_map(|file| &users[file_key(file)])
                .copied();
            let mut later: Vec<usize> = sharers.filter(|&other| other > task).collect();
            later.sort_unstable();
            later.dedup();
            search.drop_reachable(&mut later, task, &self.after, !has_backward_link);
            if has_backward_link {
                search.drop_reachable(&mut later, task, &self.before, false);
            }
            later.into_iter().for_each(|other| self.link(task, other));
        }
        self.sort();
        Some(())
    }

    /// Each wave holds the tasks whose prerequisites are all in earlier ones.
    pub fn waves(&self) -> Vec<Vec<usize>> {
        let mut unmet: Vec<usize> = self.before.iter().map(Vec::len).collect();
        let mut ready: Vec<usize> = (0..unmet.len()).filter(|&task| unmet[task] == 0).collect();
        let mut waves = Vec::new();
        while !ready.is_empty() {
            let released = ready
                .iter()
                .flat_map(|&task| &self.after[task])
                .copied()
                .filter(|&task| {
                    unmet[task] -= 1;
                    unmet[task] == 0
                });
            let mut next: Vec<usize> = released.collect();
            next.sort_unstable();
            waves.push(std::mem::replace(&mut ready, next));
        }
        waves
    }

    /// Calls `visit(task, start, bits)` with the tasks that neither wait for `task` nor are awaited by it, directly or
    /// not: bit `n` stands for task `start + n`. Going a block at a time keeps the memory linear.
    pub fn visit_unordered(&self, waves: &[Vec<usize>], mut visit: impl FnMut(usize, usize, u128)) {
        const BLOCK: usize = u128::BITS as usize;
        let tasks = self.before.len();
        let sequence: Vec<usize> = waves.concat();
        let (mut earlier, mut later) = (vec![0u128; tasks], vec![0u128; tasks]);
        for start in (0..tasks).step_by(BLOCK) {
            let spread = |reach: &mut [u128], task: usize, links: &[usize]| {
                let own = task
                    .checked_sub(start)
                    .filter(|&bit| bit < BLOCK)
                    .map_or(0, |bit| 1 << bit);
                reach[task] = links.iter().fold(own, |bits, &other| bits | reach[other]);
            };
            sequence
                .iter()
                .for_each(|&task| spread(&mut earlier, task, &self.before[task]));
            sequence
                .iter()
                .rev()
                .for_each(|&task| spread(&mut later, task, &self.after[task]));
            let existing = u128::MAX >> (BLOCK - (tasks - start).min(BLOCK));
            (0..tasks)
                .for_each(|task| visit(task, start, existing & !(earlier[task] | later[task])));
        }
    }
}

struct Search {
    wanted: Vec<bool>,
    seen_in: Vec<usize>,
    round: usize,
}

impl Search {
    /// `targets` is sorted. Where links only lead forward, nothing past the last target matters.
    fn drop_reachable(
        &mut self,
        targets: &mut Vec<usize>,
        from: usize,
        links: &[Vec<usize>],
        only_forward: bool,
    ) {
        let Some(&last) = targets.last() else { return };
        self.round += 1;
        targets.iter().for_each(|&task| self.wanted[task] = true);
        let (mut left, mut queue) = (targets.len(), std::collections::VecDeque::from([from]));
        while let Some(task) = queue.pop_front().filter(|_| left > 0) {
            for &next in links[task]
                .iter()
                .filter(|&&next| !only_forward || next <= last)
            {
                if std::mem::replace(&mut self.seen_in[next], self.round) != self.round {
                    left -= usize::from(std::mem::take(&mut self.wanted[next]));
                    queue.push_back(next);
                }
            }
        }
        targets.retain(|&task| std::mem::take(&mut self.wanted[task]));
    }
}

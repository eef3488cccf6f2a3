//! Rewordings among tasks that have no number to go by.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Matcher, Parents, Side};
use crate::compare::words::keeps_most_words;

/// How many tasks may have been inserted just before a reworded one. This keeps the work linear.
const LOOKAHEAD: usize = 8;

impl Matcher<'_> {
    /// Pairs free siblings that follow the same paired one, in order, if they share most words.
    pub(super) fn pair_unnumbered(&mut self, old: &[usize], new: &[usize]) -> Vec<Parents> {
        if old.is_empty() || new.is_empty() {
            return Vec::new();
        }
        let mut new_runs = self.new.free_runs(new);
        let mut paired = Vec::new();
        for (after, old_run) in self.old.free_runs(old) {
            let after = after.and_then(|task| self.old.partners[task]);
            let new_run = new_runs.remove(&after).unwrap_or_default();
            let mut left = &new_run[..];
            for old in old_run {
                let likeness = |new: usize| self.old.stems[old].percent_alike(&self.new.stems[new]);
                let next = (0..left.len().min(LOOKAHEAD))
                    .filter(|&at| self.is_rewording(old, left[at]))
                    .min_by_key(|&at| Reverse(likeness(left[at])));
                if let Some(at) = next {
                    paired.push(self.pair(old, left[at]));
                    left = &left[at + 1..];
                }
            }
        }
        paired
    }

    fn is_rewording(&self, old: usize, new: usize) -> bool {
        let (old, new) = (&self.old.list.tasks[old], &self.new.list.tasks[new]);
        (old.has_line_id || new.has_line_id) && keeps_most_words(old.description, new.description)
    }
}

impl Side<'_> {
    /// The free ones among these siblings, by the paired one that they follow.
    fn free_runs(&self, siblings: &[usize]) -> FxHashMap<Option<usize>, Vec<usize>> {
        let mut runs: FxHashMap<Option<usize>, Vec<usize>> = FxHashMap::default();
        let mut after = None;
        for &task in siblings {
            if self.is_free(task) {
                runs.entry(after).or_default().push(task);
            } else {
                after = Some(task);
            }
        }
        runs
    }
}

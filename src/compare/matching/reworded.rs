//! Siblings whose words changed, but still say which is which.

use rustc_hash::FxHashSet;

use super::likeness::StemIndex;
use super::{Matcher, Parents, Side};
use crate::compare::words::is_light_rewording;

/// Below this, tasks with different numbers only share a turn of phrase.
const LEAST_PERCENT_ALIKE: usize = 66;

impl Matcher<'_> {
    /// Pairs the free siblings of which each is the most like the other.
    pub(super) fn pair_reworded(&mut self, old: &[usize], new: &[usize]) -> Vec<Parents> {
        let (old_free, new_free) = (self.old.free_among(old), self.new.free_among(new));
        if old_free.is_empty() || new_free.is_empty() {
            return Vec::new();
        }
        let old_index = StemIndex::new(&old_free, &self.old.stems);
        let new_index = StemIndex::new(&new_free, &self.new.stems);
        let (old_numbers, new_numbers) = (self.old.numbers(old), self.new.numbers(new));
        let mut paired = Vec::new();
        for old in old_free {
            let Some(new) = self.old.most_alike(old, &self.new, &new_index) else {
                continue;
            };
            if self.new.most_alike(new, &self.old, &old_index) != Some(old) {
                continue;
            }
            let (was, is) = (self.old.list.number(old), self.new.list.number(new));
            if was.is_some() && was == is {
                paired.push(self.pair(old, new));
                continue;
            }
            let is_light = is_light_rewording(
                self.old.list.tasks[old].description,
                self.new.list.tasks[new].description,
            );
            let is_alike =
                self.old.stems[old].percent_alike(&self.new.stems[new]) >= LEAST_PERCENT_ALIKE;
            // Where no number passes from one task to another, a new number means a new task.
            let numbers_shift = was.is_some_and(|was| new_numbers.contains(was))
                || is.is_some_and(|is| old_numbers.contains(is));
            if is_light || (is_alike && numbers_shift) {
                paired.push(self.pair(old, new));
                let is_sure = is_light && (numbers_shift || was.is_none() || is.is_none());
                if !is_sure {
                    self.only_alike.insert(old);
                }
            }
        }
        paired
    }
}

impl<'s> Side<'s> {
    fn numbers(&self, tasks: &[usize]) -> FxHashSet<&'s str> {
        let numbers = tasks.iter().map(|&task| self.list.number(task));
        numbers.flatten().collect()
    }

    /// The free task of the other version that is more like this one than any other is. The same
    /// number settles a tie.
    fn most_alike(&self, task: usize, other: &Side, index: &StemIndex) -> Option<usize> {
        let (stems, number) = (&self.stems[task], self.list.number(task));
        let mut ranked = Vec::new();
        for there in index.sharing(stems, task) {
            if other.is_free(there) {
                let percent = stems.percent_alike(&other.stems[there]);
                ranked.push(((percent, other.list.number(there) == number), there));
            }
        }
        ranked.sort_unstable();
        let (rank, best) = ranked.pop()?;
        let is_tied = ranked.last().is_some_and(|&(next, _)| next == rank);
        (!is_tied).then_some(best)
    }
}

//! Which pairings are only guesses, so that nothing of value is moved on their strength.
//!
//! A number is good evidence only while the numbers round it stand still. A pairing by number is a
//! guess if the words do not bear it out, and either a sibling was renumbered or the words of one of
//! the two tasks belong to another task in the other version.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Extent, Matcher};
use crate::compare::words::keeps_most_words;

pub struct Doubts<'d> {
    matcher: &'d Matcher<'d>,
    old_by_words: FxHashMap<usize, Vec<usize>>,
    new_by_words: FxHashMap<usize, Vec<usize>>,
    /// The old parents that have a renumbered subtask, and nothing for the top level.
    renumbered_under: FxHashSet<Option<usize>>,
}

impl<'d> Doubts<'d> {
    pub fn new(matcher: &'d Matcher) -> Self {
        let Matcher { old, new, .. } = matcher;
        let mut renumbered_under = FxHashSet::default();
        for (task, partner) in old.partners.iter().enumerate() {
            if partner.is_some_and(|partner| old.list.number(task) != new.list.number(partner)) {
                renumbered_under.insert(old.list.tree.parent(task));
            }
        }
        Self {
            matcher,
            old_by_words: old.all_by_words(Extent::Whole),
            new_by_words: new.all_by_words(Extent::Whole),
            renumbered_under,
        }
    }

    pub fn guesses(&self) -> Vec<usize> {
        let tree = &self.matcher.old.list.tree;
        let mut is_guess = vec![false; tree.len()];
        for old in tree.top_down() {
            let Some(new) = self.matcher.old.partners[old] else {
                continue;
            };
            // What was paired through a guessed parent is no surer than that.
            let rests_on_guess = tree.parent(old).is_some_and(|parent| is_guess[parent]);
            is_guess[old] = (rests_on_guess && !self.has_unique_words(old))
                || (self.matcher.by_number.contains(&old) && self.is_doubtful(old, new));
        }
        (0..tree.len()).filter(|&old| is_guess[old]).collect()
    }

    fn is_doubtful(&self, old_task: usize, new_task: usize) -> bool {
        let Matcher { old, new, .. } = self.matcher;
        let siblings_moved = self
            .renumbered_under
            .contains(&old.list.tree.parent(old_task));
        let old_words = old.words[old_task][Extent::Whole as usize];
        let new_words = new.words[new_task][Extent::Whole as usize];
        if old_words == new_words {
            return siblings_moved;
        }
        let stands_elsewhere = self.new_by_words.contains_key(&old_words)
            || self.old_by_words.contains_key(&new_words);
        (siblings_moved || stands_elsewhere)
            && !keeps_most_words(
                old.list.tasks[old_task].description,
                new.list.tasks[new_task].description,
            )
    }

    fn has_unique_words(&self, old: usize) -> bool {
        let words = self.matcher.old.words[old][Extent::Whole as usize];
        [&self.old_by_words, &self.new_by_words]
            .iter()
            .all(|by_words| by_words.get(&words).is_some_and(|tasks| tasks.len() == 1))
    }
}

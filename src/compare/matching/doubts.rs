//! Which pairings are only guesses, so that nothing of value is moved on their strength.
//!
//! A number is good evidence only while the numbers round it stand still. A pairing by number is a
//! guess if the words do not bear it out, and either a sibling was renumbered or the words of one of
//! the two tasks belong to another task in the other version. However alike its words, it is also a
//! guess if one of the two may have moved instead.
//!
//! Siblings with the same words differ only in their subtasks, so their pairing is a guess if a
//! subtask seems to have changed parents.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Extent, Matcher, Side};
use crate::compare::words::keeps_most_words;

pub struct Doubts<'d> {
    matcher: &'d Matcher<'d>,
    old_by_words: FxHashMap<usize, Vec<usize>>,
    new_by_words: FxHashMap<usize, Vec<usize>>,
    /// The words of the tasks that have no partner with the same words.
    old_strays: FxHashSet<usize>,
    new_strays: FxHashSet<usize>,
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
            old_strays: stray_words(old, new),
            new_strays: stray_words(new, old),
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
                || (self.matcher.by_number.contains(&old) && self.is_doubtful(old, new))
                || (self.matcher.repeats.contains(&old) && self.trades_subtasks(old, new));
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
        if self.new_strays.contains(&old_words) || self.old_strays.contains(&new_words) {
            return true;
        }
        let stands_elsewhere = self.new_by_words.contains_key(&old_words)
            || self.old_by_words.contains_key(&new_words);
        (siblings_moved || stands_elsewhere)
            && !keeps_most_words(
                old.list.tasks[old_task].description,
                new.list.tasks[new_task].description,
            )
    }

    /// Whether either has a subtask that the other version has only under another parent.
    fn trades_subtasks(&self, old_task: usize, new_task: usize) -> bool {
        let Matcher { old, new, .. } = self.matcher;
        let has_traded = |side: &Side, task, other: &Side, partner, strays: &FxHashSet<usize>| {
            let mut subtasks = side.list.tree.children(task);
            subtasks.any(|subtask| match side.partners[subtask] {
                Some(there) => other.list.tree.parent(there) != Some(partner),
                None => strays.contains(&side.words[subtask][Extent::Whole as usize]),
            })
        };
        has_traded(old, old_task, new, new_task, &self.new_strays)
            || has_traded(new, new_task, old, old_task, &self.old_strays)
    }

    fn has_unique_words(&self, old: usize) -> bool {
        let words = self.matcher.old.words[old][Extent::Whole as usize];
        [&self.old_by_words, &self.new_by_words]
            .iter()
            .all(|by_words| by_words.get(&words).is_some_and(|tasks| tasks.len() == 1))
    }
}

fn stray_words(side: &Side, other: &Side) -> FxHashSet<usize> {
    let whole = Extent::Whole as usize;
    let mut strays = FxHashSet::default();
    for (words, partner) in side.words.iter().zip(&side.partners) {
        if partner.is_none_or(|partner| other.words[partner][whole] != words[whole]) {
            strays.insert(words[whole]);
        }
    }
    strays
}

#[cfg(test)]
mod tests {
    use crate::compare::{Candidates, Matching};
    use crate::formats::list::TaskList;
    use crate::source::Source;

    /// The ids of the old tasks whose pairing is a guess.
    fn guesses(old: &[&str], new: &[&str]) -> Vec<String> {
        let sources = [old, new].map(|tasks| {
            let lines: Vec<String> = tasks.iter().map(|task| format!("- [ ] {task}\n")).collect();
            Source::new("tasks.md".to_owned(), Ok(lines.concat().into_bytes()))
        });
        let [old, new] = sources.each_ref().map(TaskList::parse);
        let matching = Matching::new(
            &Candidates::of_markdown(&old),
            &Candidates::of_markdown(&new),
        );
        matching
            .guesses
            .iter()
            .map(|&task| old.id(task).to_owned())
            .collect()
    }

    #[test]
    fn repeats_that_trade_a_subtask_may_have_been_swapped() {
        let old = ["1. Review", "2. Review", "2.1 Read the diff"];
        assert_eq!(
            guesses(&old, &["1. Review", "1.1 Read the diff", "2. Review"]),
            ["1", "2"]
        );
        assert_eq!(
            guesses(&old, &["1. Review", "1.1 Sign off", "2. Review"]),
            [""; 0]
        );
    }

    #[test]
    fn repeats_whose_numbers_cross_are_guesses_in_any_order() {
        let old = ["1. Review", "2. Review"];
        assert_eq!(guesses(&old, &["2. Review", "3. Review"]), ["1", "2"]);
        assert_eq!(guesses(&old, &["3. Review", "2. Review"]), ["1", "2"]);
        assert_eq!(guesses(&old, &["9. Review", "10. Review"]), [""; 0]);
    }

    #[test]
    fn a_task_that_may_have_moved_is_not_taken_to_be_reworded() {
        let old = ["1. Build", "1.1 Run all tests", "2. Run all tests"];
        let reworded = ["1. Build", "1.1 Run all linters", "2. Run all tests"];
        assert_eq!(guesses(&old, &reworded), [""; 0]);
        let moved = [&reworded[..], &["3. Run all tests"]].concat();
        assert_eq!(guesses(&old, &moved), ["1.1"]);
    }
}

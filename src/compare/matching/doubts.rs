//! Which pairings are only guesses, so that nothing of value is moved on their strength.
//!
//! A number is good evidence only while the numbers round it stand still. A pairing by number is a
//! guess if the words do not bear it out, and either a sibling was renumbered or the words of one of
//! the two tasks belong to another task in the other version. However alike its words, a reworded
//! task is also a guess if one of the two may have moved instead, or is as like some third task.
//!
//! So is a task whose number passed to unrelated work, and one that seems to have moved while a light
//! rewording of it stands in its old place.
//!
//! Siblings with the same words differ only in their subtasks and their places, so their pairing is a
//! guess if a subtask seems to have changed parents, or if one with no number follows another task.

use rustc_hash::{FxHashMap, FxHashSet};

use super::likeness::StemIndex;
use super::{Extent, Matcher, Rank, Side};
use crate::compare::words::{is_light_rewording, keeps_most_words};
use crate::syntax::words::Substance;

pub struct Doubts<'d> {
    matcher: &'d Matcher<'d>,
    old_by_words: FxHashMap<usize, Vec<usize>>,
    new_by_words: FxHashMap<usize, Vec<usize>>,
    /// The words of the tasks that have no partner with the same words.
    old_strays: FxHashSet<usize>,
    new_strays: FxHashSet<usize>,
    /// The same tasks, by their stems.
    old_changed: StemIndex,
    new_changed: StemIndex,
    /// The words of the tasks that were paired among siblings with the same words.
    repeated: FxHashSet<usize>,
    /// For each task, the sibling before it.
    old_elders: Vec<Option<usize>>,
    new_elders: Vec<Option<usize>>,
    /// For each old parent, and nothing for the top level: the lowest number that a subtask gave up
    /// or took.
    first_renumbered: FxHashMap<Option<usize>, Rank<'d>>,
}

impl<'d> Doubts<'d> {
    pub fn new(matcher: &'d Matcher) -> Self {
        let Matcher { old, new, .. } = matcher;
        let mut first_renumbered: FxHashMap<Option<usize>, Rank> = FxHashMap::default();
        for (task, &partner) in old.partners.iter().enumerate() {
            if let Some(partner) = partner
                && old.rank(task) != new.rank(partner)
            {
                let lower = old.rank(task).min(new.rank(partner));
                let first = first_renumbered
                    .entry(old.list.tree.parent(task))
                    .or_insert(lower);
                *first = lower.min(*first);
            }
        }
        let (old_changed, new_changed) = (changed_tasks(old, new), changed_tasks(new, old));
        Self {
            matcher,
            old_by_words: old.all_by_words(Extent::Whole),
            new_by_words: new.all_by_words(Extent::Whole),
            old_strays: words_of(old, &old_changed),
            new_strays: words_of(new, &new_changed),
            old_changed: StemIndex::new(&old_changed, &old.stems),
            new_changed: StemIndex::new(&new_changed, &new.stems),
            repeated: words_of(old, &matcher.repeats),
            old_elders: elders(old),
            new_elders: elders(new),
            first_renumbered,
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
                || self.matcher.only_alike.contains(&old)
                || has_stand_in(&self.matcher.old, old, &self.matcher.new, new)
                || has_stand_in(&self.matcher.new, new, &self.matcher.old, old)
                || (self.matcher.inexact.contains(&old) && self.is_doubtful(old, new))
                || (self.matcher.repeats.contains(&old)
                    && (self.trades_subtasks(old, new) || self.lost_its_place(old, new)));
        }
        (0..tree.len()).filter(|&old| is_guess[old]).collect()
    }

    fn is_doubtful(&self, old_task: usize, new_task: usize) -> bool {
        let Matcher { old, new, .. } = self.matcher;
        let first_renumbered = self.first_renumbered.get(&old.list.tree.parent(old_task));
        let siblings_moved = first_renumbered.is_some();
        let old_words = old.words[old_task][Extent::Whole as usize];
        let new_words = new.words[new_task][Extent::Whole as usize];
        if old_words == new_words {
            return siblings_moved;
        }
        if self.new_strays.contains(&old_words) || self.old_strays.contains(&new_words) {
            return true;
        }
        // Once repeats have moved, nothing says which of them was reworded.
        if (self.repeated.contains(&old_words) || self.repeated.contains(&new_words))
            && (siblings_moved || self.lost_its_place(old_task, new_task))
        {
            return true;
        }
        if has_rival(old, old_task, new, new_task, &self.new_changed)
            || has_rival(new, new_task, old, old_task, &self.old_changed)
        {
            return true;
        }
        let was = old.list.tasks[old_task].description;
        let is = new.list.tasks[new_task].description;
        if is_light_rewording(was, is) {
            return false;
        }
        let [before, now] = [was, is].map(Substance::of);
        if !before.is_empty() && !now.is_empty() && !before.may_overlap(&now) {
            return true;
        }
        // With the numbers before it on the move, it may have come by its own by chance.
        let elders_moved =
            first_renumbered.is_some_and(|&first| first.is_some() && first < old.rank(old_task));
        let stands_elsewhere = self.new_by_words.contains_key(&old_words)
            || self.old_by_words.contains_key(&new_words);
        elders_moved || ((siblings_moved || stands_elsewhere) && !keeps_most_words(was, is))
    }

    /// Whether a task with no number follows another sibling than it did.
    fn lost_its_place(&self, old_task: usize, new_task: usize) -> bool {
        let old = &self.matcher.old;
        let elder = self.old_elders[old_task].map(|elder| old.partners[elder]);
        old.list.tasks[old_task].has_line_id && elder != self.new_elders[new_task].map(Some)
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

/// Whether the words of `task` point to another changed task at least as much as to its partner.
fn has_rival(side: &Side, task: usize, other: &Side, partner: usize, changed: &StemIndex) -> bool {
    let stems = &side.stems[task];
    let with_partner = stems.shared_with(&other.stems[partner]);
    changed.sharing(stems, task).into_iter().any(|rival| {
        let rival_stems = &other.stems[rival];
        let shared = stems.shared_with(rival_stems);
        let is_spoken_for = other.partners[rival].is_some_and(|own| {
            let with_own = rival_stems.shared_with(&side.stems[own]);
            // Numbers settle it only where the words say as much for either pairing.
            let is_tied = with_own == shared && shared == with_partner;
            with_own > shared || (is_tied && side.rank(own) == other.rank(rival))
        });
        rival != partner && shared >= with_partner && stems.resembles(rival_stems) && !is_spoken_for
    })
}

/// Whether `task` is paired by its exact words with one in another place, while its own place in the
/// other version holds those words with a few more or fewer.
fn has_stand_in(side: &Side, task: usize, other: &Side, partner: usize) -> bool {
    // Keeps the work linear.
    const MOST_SIBLINGS: usize = 32;
    let whole = Extent::Whole as usize;
    let parent = side
        .list
        .tree
        .parent(task)
        .map(|parent| side.partners[parent]);
    let has_same_parent =
        parent.flatten() == other.list.tree.parent(partner) && parent != Some(None);
    if side.words[task][whole] != other.words[partner][whole]
        || (has_same_parent && side.rank(task) == other.rank(partner))
    {
        return false;
    }
    let own = &side.list.tasks[task];
    let mut rivals: Vec<usize> = other.by_id.get(own.id).copied().into_iter().collect();
    if let (false, Some(Some(parent))) = (has_same_parent, parent) {
        rivals.extend(other.list.tree.children(parent).take(MOST_SIBLINGS));
    }
    rivals.into_iter().any(|rival| {
        let words = other.list.tasks[rival].description;
        let is_spoken_for = other.partners[rival]
            .is_some_and(|own| is_light_rewording(side.list.tasks[own].description, words));
        !is_spoken_for
            && other.words[rival][whole] != side.words[task][whole]
            && (is_light_rewording(own.description, words)
                || (!has_same_parent && keeps_most_words(own.description, words)))
    })
}

/// The tasks that have no partner with the same words.
fn changed_tasks(side: &Side, other: &Side) -> Vec<usize> {
    let whole = Extent::Whole as usize;
    let is_changed = |&task: &usize| {
        side.partners[task]
            .is_none_or(|partner| other.words[partner][whole] != side.words[task][whole])
    };
    (0..side.words.len()).filter(is_changed).collect()
}

fn words_of<'t>(side: &Side, tasks: impl IntoIterator<Item = &'t usize>) -> FxHashSet<usize> {
    let words = |&task: &usize| side.words[task][Extent::Whole as usize];
    tasks.into_iter().map(words).collect()
}

fn elders(side: &Side) -> Vec<Option<usize>> {
    let mut youngest = FxHashMap::default();
    (0..side.words.len())
        .map(|task| youngest.insert(side.list.tree.parent(task), task))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use crate::compare::{Candidate, Candidates, Matching};
    use crate::formats::list::TaskList;
    use crate::model::Tree;
    use crate::source::Source;

    /// The ids of the old tasks whose pairing is a guess.
    fn guesses(old: &[&str], new: &[&str]) -> Vec<String> {
        let sources = [old, new].map(|tasks| {
            let lines: Vec<String> = tasks.iter().map(|task| format!("- [ ] {task}\n")).collect();
            Source::new("tasks.md".to_owned(), Ok(lines.concat().into_bytes()))
        });
        let [old, new] = sources.each_ref().map(TaskList::parse);
        let matching = Matching::of_lists(&old, &new);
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
    fn either_of_two_repeats_that_moved_may_be_the_reworded_one() {
        let old = ["1. Build", "2. Review", "3. Review"];
        assert_eq!(guesses(&old, &["1. Review it", "2. Review"]), ["2", "3"]);
        assert_eq!(
            guesses(&old, &["1. Build", "2. Review it", "3. Review"]),
            [""; 0]
        );
    }

    #[test]
    fn a_number_does_not_outweigh_words_that_point_to_its_neighbour() {
        let old = ["1. Add the export job", "2. Test the export job"];
        let new = ["1. Add the user page", "2. Build the export job"];
        assert_eq!(guesses(&old, &new), ["1", "2"]);
    }

    #[test]
    fn an_id_that_stands_twice_is_paired_by_its_words() {
        let list = |tasks: [(&'static str, &'static str); 2]| Candidates::<usize> {
            tasks: tasks
                .into_iter()
                .map(|(id, words)| {
                    let mut task = Candidate::unnumbered(words);
                    (task.id, task.has_line_id) = (id, false);
                    task
                })
                .collect(),
            tree: Cow::Owned(Tree::flat(2)),
        };
        let old = list([("3", "Draw"), ("3", "Ship")]);
        for new in [
            [("3", "Ship"), ("4", "Draw")],
            [("3", "Ship it to all users"), ("4", "Draw it")],
        ] {
            assert_eq!(
                Matching::new(&old, &list(new)).new_of.raw,
                [Some(1), Some(0)]
            );
        }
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

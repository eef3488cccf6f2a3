//! Which task is which on the three sides of a merge, and the id that each has afterwards.

use rustc_hash::{FxHashMap, FxHashSet};
use typed_index_collections::TiVec;

use super::Sides;
use crate::compare::words::keeps_most_words;
use crate::compare::{Candidates, Matching};
use crate::model::Numbered;
use crate::syntax::markdown::same_words;

/// A task of the base.
pub struct Lineage<'c, I = usize> {
    /// Its index on each side. A branch that deleted it has none.
    pub task: Sides<Option<I>>,
    /// Nothing if a branch deleted it, and empty if it has no id.
    pub id: Option<&'c str>,
    /// On each branch: whether so little is left of its words that a tick would be for other work.
    pub is_rewritten: Sides<bool>,
    /// On each branch: whether it may be another task there altogether.
    pub is_guess: Sides<bool>,
}

pub struct Numbering<'c, I = usize> {
    /// In the order of the base.
    pub lineages: TiVec<I, Lineage<'c, I>>,
    /// Whether an id names another task on one side than on another.
    pub has_moves: bool,
}

impl<'c, I: Numbered> Numbering<'c, I>
where
    usize: From<I>,
{
    /// Nothing if the two branches' numberings cannot both be kept.
    pub fn new(lists: Sides<&Candidates<'c, I>>) -> Option<Self> {
        let matchings = lists.map(|list| Matching::new(lists.base, list));
        let mut numbering = Self {
            lineages: TiVec::new(),
            has_moves: false,
        };
        for (index, base) in lists.base.tasks.iter_enumerated() {
            let task = matchings.as_ref().map(|matching| matching.new_of[index]);
            let versions = lists.zip(task).map(|(list, task)| Some(&list.tasks[task?]));
            let ids = versions.map(|version| version.map_or(base.id, |version| version.id));
            numbering.has_moves |= !ids.all(|id| id == base.id);
            numbering.lineages.push(Lineage {
                task,
                id: if task.all(|task| task.is_some()) {
                    Some(ids.only_change()?)
                } else {
                    None
                },
                is_rewritten: versions.map(|version| {
                    version.is_some_and(|version| {
                        !keeps_most_words(base.description, version.description)
                    })
                }),
                is_guess: matchings.as_ref().map(|matching| matching.is_guess(index)),
            });
        }
        let is_consistent = numbering.fits(lists.base, lists.ours, &matchings.ours)
            && numbering.fits(lists.base, lists.theirs, &matchings.theirs);
        is_consistent.then_some(numbering)
    }

    /// Whether the tasks that a branch added or moved still have a free id, and one that puts them
    /// under the same parent, once the other branch's renumbering is made too.
    fn fits(&self, base: &Candidates<I>, branch: &Candidates<I>, matching: &Matching<I>) -> bool {
        let mut taken = FxHashSet::default();
        if !self
            .lineages
            .iter()
            .filter_map(|lineage| lineage.id)
            .all(|id| id.is_empty() || taken.insert(id))
        {
            return false;
        }
        for (index, task) in branch.tasks.iter_enumerated() {
            if task.has_line_id {
                continue;
            }
            let was = matching.old_of[index];
            if was.is_none() && taken.contains(task.id) {
                return false;
            }
            if was.is_some_and(|was| base.tasks[was].id == task.id) {
                continue;
            }
            if let Some(parent) = branch.tree.parent(index)
                && let Some(in_base) = matching.old_of[parent]
                && self.lineages[in_base].id != Some(branch.tasks[parent].id)
            {
                return false;
            }
        }
        true
    }

    /// Words such as `Tests pass` mean something only with what they stand beneath, so they are
    /// rewritten where that is, or where it is another. That holds for words that the base repeats,
    /// and for whatever is no task. `holders` has what each stands beneath, on each side.
    pub fn tie_to_holders(
        &mut self,
        base: &Candidates<I>,
        holders: Sides<TiVec<I, Option<I>>>,
        is_task: impl Fn(I) -> bool,
    ) {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for task in &base.tasks {
            *counts.entry(task.description).or_default() += 1;
        }
        for index in base.tree.top_down() {
            let Some(holder) = holders.base[index] else {
                continue;
            };
            if is_task(index) && counts[base.tasks[index].description] == 1 {
                continue;
            }
            let (own, holder) = (&self.lineages[index], &self.lineages[holder]);
            let has_moved = (own.task.zip(holders.as_ref()).zip(holder.task)).map(
                |((task, holders), holder)| {
                    task.is_some_and(|task| holder.is_none() || holders[task] != holder)
                },
            );
            self.lineages[index].is_rewritten = (own.is_rewritten.or(has_moved))
                .or(holder.is_rewritten)
                .or(holder.is_guess);
        }
    }

    /// For each side, its ids that differ afterwards. A deleted task gets one that no other can have.
    pub fn renamings(&self, lists: Sides<&Candidates<'c, I>>) -> Sides<FxHashMap<&'c str, String>> {
        let mut renamings: Sides<FxHashMap<&str, String>> = Sides::default();
        for (index, lineage) in self.lineages.iter_enumerated() {
            let id = self.id_for_merge(index, lists.base);
            for ((list, task), renaming) in
                lists.zip(lineage.task).zip(renamings.as_mut()).into_array()
            {
                if let Some(task) = task
                    && list.tasks[task].id != id
                {
                    renaming.insert(list.tasks[task].id, id.clone());
                }
            }
        }
        renamings
    }

    fn id_for_merge(&self, base_task: I, base: &Candidates<I>) -> String {
        let old = base.tasks[base_task].id;
        match self.lineages[base_task].id {
            Some(id) => id.to_owned(),
            None if self.has_moves => format!("{old} (deleted on one branch)"),
            None => old.to_owned(),
        }
    }
}

/// Whether one branch finished a task whose words the other changed. A tick vouches only for the words
/// that were ticked. Each side has the task's words, and whether it is finished there.
pub fn ticks_other_words(versions: Sides<Option<(&str, bool)>>) -> bool {
    let Some(Sides {
        base: (was, false),
        ours,
        theirs,
    }) = versions.try_map(|version| version)
    else {
        return false;
    };
    let is_unvouched = |(words, is_done): (&str, bool), (ticked, has_tick): (&str, bool)| {
        let is_vouched = same_words(words, was)
            || same_words(words, ticked)
            || (is_done && same_words(ticked, was));
        has_tick && !is_vouched
    };
    is_unvouched(ours, theirs) || is_unvouched(theirs, ours)
}

impl<I: Numbered> Lineage<'_, I> {
    /// If not, the branches may agree only because one of them has another task in its place.
    pub fn is_equally_sure(&self) -> bool {
        self.is_guess.ours == self.is_guess.theirs
    }

    /// Whether the branches' changes to it cannot be put together. `is_changed` says whether each
    /// changed it at all, and `has_work` whether each recorded work on it.
    pub fn conflicts(&self, is_changed: Sides<bool>, has_work: Sides<bool>) -> bool {
        let is_deleted = self.task.map(|task| task.is_none());
        let clashes = |one: Sides<bool>, other: Sides<bool>| {
            (one.ours && other.theirs) || (one.theirs && other.ours)
        };
        clashes(self.is_rewritten, has_work)
            || clashes(self.is_guess, is_changed)
            || clashes(is_deleted, is_changed)
    }
}

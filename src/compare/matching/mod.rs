//! Which task is which, between two versions of a list: the markdown and the JSON, now and the base,
//! or a branch and its ancestor.
//!
//! In order of strength, two tasks are the same when:
//!
//! 1. their parents are the same task (or they have none), and so are their words;
//! 2. their words are the same, and no other task of either version has them;
//! 3. their parents are the same task (or they have none), and each is the most like the other;
//! 4. their parents are the same task (or they have none), and so is the last part of their ids.
//!
//! Each pairing of parents opens the first rule to their subtasks. Tasks with line ids go by their
//! words and order alone.

mod doubts;
mod likeness;
mod reworded;
mod unnumbered;

use doubts::Doubts;
use likeness::Stems;
use rustc_hash::{FxHashMap, FxHashSet};
use typed_index_collections::TiVec;

use super::candidates::Candidates;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Numbered};

pub struct Matching<Old, New = Old> {
    /// For each old task, the new one that it is.
    pub new_of: TiVec<Old, Option<New>>,
    /// For each new task, the old one that it is.
    pub old_of: TiVec<New, Option<Old>>,
    /// The old tasks whose pairing is only a guess, in order. See [`doubts`].
    pub guesses: Vec<Old>,
}

impl Matching<ListIndex> {
    pub fn of_lists(old: &TaskList, new: &TaskList) -> Self {
        Self::new(&Candidates::of_markdown(old), &Candidates::of_markdown(new))
    }
}

impl<Old: Numbered, New: Numbered> Matching<Old, New>
where
    usize: From<Old> + From<New>,
{
    pub fn new(old: &Candidates<Old>, new: &Candidates<New>) -> Self {
        if old.tasks.raw == new.tasks.raw {
            return Self {
                new_of: new.tasks.keys().map(Some).collect(),
                old_of: old.tasks.keys().map(Some).collect(),
                guesses: Vec::new(),
            };
        }
        // The matcher treats both versions alike, and so works in plain numbers.
        let (old, new) = (old.untyped(), new.untyped());
        let mut matcher = Matcher::new(&old, &new);
        matcher.pair_by_parent_and_words(vec![None]);
        matcher.pair_by_unique_words();
        matcher.read_stems();
        matcher.pair_changed();
        let guesses = Doubts::new(&matcher).guesses();
        Self {
            new_of: matcher.old.typed_partners(),
            old_of: matcher.new.typed_partners(),
            guesses: guesses.into_iter().map(Old::from).collect(),
        }
    }

    pub fn is_guess(&self, old_task: Old) -> bool {
        self.guesses.binary_search(&old_task).is_ok()
    }
}

/// Two tasks that are the same, old and new, or nothing for the top level of both versions.
type Parents = Option<(usize, usize)>;

type Rank<'s> = Option<(usize, &'s str)>;

/// How much of a description is compared. Some tools copy only the first line of a wrapped one.
#[derive(Clone, Copy)]
enum Extent {
    Whole,
    FirstLine,
}

/// One version's part in the matching.
struct Side<'s> {
    list: &'s Candidates<'s>,
    /// For each task and [`Extent`], a number that stands for its words in both versions.
    words: Vec<[usize; 2]>,
    /// Empty for a task that the first two rules paired.
    stems: Vec<Stems>,
    partners: Vec<Option<usize>>,
    /// Less the line ids.
    by_id: FxHashMap<&'s str, usize>,
}

impl<'s> Side<'s> {
    fn new(list: &'s Candidates, numbers: &mut FxHashMap<String, usize>) -> Self {
        let mut words = Vec::with_capacity(list.tasks.len());
        for task in &list.tasks {
            words.push(task.plain_words().map(|plain| {
                let next = numbers.len();
                *numbers.entry(plain).or_insert(next)
            }));
        }
        Self {
            list,
            words,
            stems: vec![Stems::default(); list.tasks.len()],
            partners: vec![None; list.tasks.len()],
            by_id: (list.tasks.iter().enumerate())
                .filter(|(_, task)| !task.has_line_id)
                .map(|(index, task)| (task.id, index))
                .collect(),
        }
    }

    fn typed_partners<Own, Other: Numbered>(self) -> TiVec<Own, Option<Other>> {
        let partners = self.partners.into_iter();
        partners.map(|task| task.map(Other::from)).collect()
    }

    fn subtasks(&self, parent: Option<usize>) -> Vec<usize> {
        match parent {
            Some(parent) => self.list.tree.children(parent).collect(),
            None => self.list.tree.top_level().collect(),
        }
    }

    fn sorted_by_number(&self, tasks: &[usize]) -> Vec<usize> {
        let mut sorted = tasks.to_vec();
        sorted.sort_by_key(|&task| self.rank(task));
        sorted
    }

    /// Orders siblings by their numbers.
    fn rank(&self, task: usize) -> Rank<'s> {
        let number = self.list.number(task)?;
        Some((number.len(), number))
    }

    fn is_free(&self, task: usize) -> bool {
        self.partners[task].is_none()
    }

    fn free_among(&self, tasks: &[usize]) -> Vec<usize> {
        let free = tasks.iter().copied().filter(|&task| self.is_free(task));
        free.collect()
    }

    fn by_words(
        &self,
        tasks: impl Iterator<Item = usize>,
        extent: Extent,
    ) -> FxHashMap<usize, Vec<usize>> {
        let mut groups: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for task in tasks {
            groups
                .entry(self.words[task][extent as usize])
                .or_default()
                .push(task);
        }
        groups
    }

    fn all_by_words(&self, extent: Extent) -> FxHashMap<usize, Vec<usize>> {
        self.by_words(0..self.words.len(), extent)
    }

    fn free_by_words(&self, parent: Option<usize>, extent: Extent) -> FxHashMap<usize, Vec<usize>> {
        self.by_words(
            self.subtasks(parent)
                .into_iter()
                .filter(|&task| self.is_free(task)),
            extent,
        )
    }
}

struct Matcher<'m> {
    old: Side<'m>,
    new: Side<'m>,
    /// Old tasks that were paired where their exact words did not settle it.
    inexact: FxHashSet<usize>,
    /// Old tasks that were paired with one of another number, on a mere likeness.
    only_alike: FxHashSet<usize>,
    /// Old tasks that were paired among siblings with the same words.
    repeats: FxHashSet<usize>,
}

impl<'m> Matcher<'m> {
    fn new(old: &'m Candidates, new: &'m Candidates) -> Self {
        let mut numbers = FxHashMap::default();
        Self {
            old: Side::new(old, &mut numbers),
            new: Side::new(new, &mut numbers),
            inexact: FxHashSet::default(),
            only_alike: FxHashSet::default(),
            repeats: FxHashSet::default(),
        }
    }

    fn pair(&mut self, old: usize, new: usize) -> Parents {
        self.old.partners[old] = Some(new);
        self.new.partners[new] = Some(old);
        Some((old, new))
    }

    /// The first rule, for the subtasks of these parents and on down.
    fn pair_by_parent_and_words(&mut self, mut open: Vec<Parents>) {
        while let Some(parents) = open.pop() {
            let (old_parent, new_parent) = parents.unzip();
            if old_parent.is_some_and(|parent| self.old.list.tree.is_leaf(parent)) {
                continue;
            }
            for extent in [Extent::Whole, Extent::FirstLine] {
                let new_groups = self.new.free_by_words(new_parent, extent);
                for (words, old) in self.old.free_by_words(old_parent, extent) {
                    if let Some(new) = new_groups.get(&words) {
                        self.pair_repeats(&old, new, &mut open);
                    }
                }
            }
        }
    }

    /// Siblings with the same words pair by number, and then in order.
    fn pair_repeats(&mut self, old: &[usize], new: &[usize], paired: &mut Vec<Parents>) {
        if let ([old], [new]) = (old, new) {
            paired.push(self.pair(*old, *new));
            return;
        }
        paired.extend(self.pair_same_numbers(old, new));
        let (old_left, new_left) = (self.old.free_among(old), self.new.free_among(new));
        for (old, new) in old_left.into_iter().zip(new_left) {
            paired.push(self.pair(old, new));
        }
        self.repeats
            .extend(old.iter().filter(|&&task| !self.old.is_free(task)));
        // The records of a JSON need not stand in the order of their numbers.
        let keeps_order = self.are_partners(old, new)
            && self.are_partners(
                &self.old.sorted_by_number(old),
                &self.new.sorted_by_number(new),
            );
        if !keeps_order {
            self.inexact
                .extend(old.iter().filter(|&&task| !self.old.is_free(task)));
        }
    }

    fn are_partners(&self, old: &[usize], new: &[usize]) -> bool {
        let partners = old.iter().map(|&task| self.old.partners[task]);
        partners.eq(new.iter().copied().map(Some))
    }

    fn pair_same_numbers(&mut self, old: &[usize], new: &[usize]) -> Vec<Parents> {
        let mut by_number = FxHashMap::default();
        for &task in new.iter().filter(|&&task| self.new.is_free(task)) {
            by_number.extend(self.new.list.number(task).map(|number| (number, task)));
        }
        let mut paired = Vec::new();
        for &task in old {
            if self.old.is_free(task)
                && let Some(number) = self.old.list.number(task)
                && let Some(other) = by_number.remove(number)
            {
                paired.push(self.pair(task, other));
            }
        }
        paired
    }

    /// The second rule. Parents go first, so that the first rule has its say on their subtasks.
    fn pair_by_unique_words(&mut self) {
        for extent in [Extent::Whole, Extent::FirstLine] {
            let old_groups = self.old.all_by_words(extent);
            let new_groups = self.new.all_by_words(extent);
            for old in self.old.list.tree.top_down() {
                let words = self.old.words[old][extent as usize];
                if let Some([new]) = new_groups.get(&words).map(Vec::as_slice)
                    && old_groups[&words].len() == 1
                    && self.old.is_free(old)
                    && self.new.is_free(*new)
                    && !self.old.list.tasks[old].description.is_empty()
                {
                    let parents = self.pair(old, *new);
                    self.pair_by_parent_and_words(vec![parents]);
                }
            }
        }
    }

    /// Only the tasks that are still free need theirs.
    fn read_stems(&mut self) {
        if !self.old.partners.contains(&None) || !self.new.partners.contains(&None) {
            return;
        }
        let mut numbers = FxHashMap::default();
        for side in [&mut self.old, &mut self.new] {
            for (task, candidate) in side.list.tasks.iter().enumerate() {
                if side.is_free(task) {
                    side.stems[task] = Stems::new(candidate.description, &mut numbers);
                }
            }
        }
    }

    /// The last two rules, from the top down.
    fn pair_changed(&mut self) {
        self.pair_changed_subtasks(None);
        for old in self.old.list.tree.top_down() {
            if let Some(&new) = self.new.by_id.get(self.old.list.tasks[old].id)
                && self.lost_only_its_parent(old, new)
            {
                let parents = self.pair(old, new);
                self.inexact.insert(old);
                self.pair_by_parent_and_words(vec![parents]);
            }
            if let Some(new) = self.old.partners[old] {
                self.pair_changed_subtasks(Some((old, new)));
            }
        }
    }

    fn pair_changed_subtasks(&mut self, parents: Parents) {
        let (old_parent, new_parent) = parents.unzip();
        let (old, new) = (self.old.subtasks(old_parent), self.new.subtasks(new_parent));
        let mut paired = self.pair_reworded(&old, &new);
        paired.extend(self.pair_same_numbers(&old, &new));
        paired.extend(self.pair_unnumbered(&old, &new));
        self.inexact
            .extend(paired.iter().flatten().map(|&(old, _)| old));
        self.pair_by_parent_and_words(paired);
    }

    /// Whether two free tasks with one id differ in their parents only because one version lacks the
    /// task that the id names as the parent.
    fn lost_only_its_parent(&self, old: usize, new: usize) -> bool {
        self.old.is_free(old)
            && self.new.is_free(new)
            && !self.old.list.tasks[old].has_line_id
            && self.old.list.parent_id(old) != self.new.list.parent_id(new)
    }
}

//! The truth about a restructured list, and the few mix-ups that no reader of its files could avoid.

use serde_json::Value;

use super::outline::{Outline, Task};
use super::style::{Style, Written};

/// A list before and after it was restructured.
#[derive(Clone, Copy)]
pub struct Restructured<'v> {
    pub old: &'v Outline,
    pub new: &'v Outline,
}

impl Restructured<'_> {
    /// Whether a task of the old list is this one of the new, or no reader could tell that it is not.
    pub fn may_be_same(self, old: usize, new: usize) -> bool {
        let (was, is) = (&self.old.tasks[old], &self.new.tasks[new]);
        if was.serial == is.serial {
            return true;
        }
        let is_new = self.old.find(is.serial).is_none();
        let successor = self.new.find(was.serial).map(|now| &self.new.tasks[now]);
        // Deleting a task and typing it again elsewhere is how one moves it.
        let reads_as_move =
            is_new && was.words == is.words && successor.is_none_or(|now| now.words != was.words);
        reads_as_move
            || (was.words == is.first_words && self.are_mixed_up_twins(old, new))
            || (is_new && successor.is_none() && self.reads_as_rewording(old, new))
    }

    /// The files do not show that tasks with the same words under one parent were swapped, or that
    /// one took another's place. Only a subtask that it kept can pick one out of several.
    fn are_mixed_up_twins(self, old: usize, new: usize) -> bool {
        let twins = |list: &Outline, at: usize| -> Vec<usize> {
            let alike = list
                .siblings(at)
                .filter(|task| task.first_words == list.tasks[at].first_words);
            alike.map(|task| task.serial).collect()
        };
        let kept_subtask = self.new.subtasks(Some(new)).any(|subtask| {
            let task = &self.new.tasks[subtask];
            let is_unique = [self.old, self.new].iter().all(|list| {
                list.tasks
                    .iter()
                    .filter(|other| other.words == task.words)
                    .count()
                    == 1
            });
            let parent = self
                .old
                .find(task.serial)
                .and_then(|was| self.old.parent(was));
            is_unique && parent.is_some() && parent == self.old.find(self.new.tasks[new].serial)
        });
        let (before, after) = (twins(self.old, old), twins(self.new, new));
        let had_choice = before.len() > 1 || after.len() > 1;
        self.may_share_parent(old, new) && before != after && !(had_choice && kept_subtask)
    }

    /// A new task reads as a deleted one reworded if words were only added or left out. So it does in
    /// the other's place, if it keeps half of the words or no sibling was renumbered.
    fn reads_as_rewording(self, old: usize, new: usize) -> bool {
        let (was, is) = (&self.old.tasks[old], &self.new.tasks[new]);
        let kept = |from: &Task, to: &Task| {
            let words = from.words.split(' ');
            let is_kept = |word: &&str| to.words.split(' ').any(|other| other == *word);
            (words.clone().filter(is_kept).count(), words.count())
        };
        let (shared, before) = kept(was, is);
        let only_grew_or_shrank = shared == before.min(kept(is, was).1);
        let keeps_half = 2 * shared >= before;
        let siblings_stand_still = self.old.subtasks(self.old.parent(old)).all(|was| {
            let now = self.new.find(self.old.tasks[was].serial);
            now.is_none_or(|now| self.old.has_same_number(was, self.new, now))
        });
        let is_in_its_place = if self.old.style == Style::LineIds {
            keeps_half && self.follow_same_task(old, new)
        } else {
            self.old.has_same_number(old, self.new, new) && (siblings_stand_still || keeps_half)
        };
        self.may_share_parent(old, new) && (only_grew_or_shrank || is_in_its_place)
    }

    /// Whether the nearest sibling above that both versions have is the same.
    fn follow_same_task(self, old: usize, new: usize) -> bool {
        let elder = |list: &Outline, at: usize, other: &Outline| {
            let elders = list.subtasks(list.parent(at)).filter(|&task| task < at);
            let serials = elders.map(|task| list.tasks[task].serial);
            serials
                .filter(|&serial| other.find(serial).is_some())
                .last()
        };
        elder(self.old, old, self.new) == elder(self.new, new, self.old)
    }

    fn may_share_parent(self, old: usize, new: usize) -> bool {
        match (self.old.parent(old), self.new.parent(new)) {
            (Some(old), Some(new)) => self.may_be_same(old, new),
            (old, new) => old.is_none() && new.is_none(),
        }
    }

    /// Each note of the old list is in the JSON once, and on its own task.
    pub fn assert_notes_followed(self, records: &[&Value]) {
        for (old, task) in self.old.tasks.iter().enumerate() {
            let holders: Vec<usize> = (0..records.len())
                .filter(|&new| records[new]["notes"] == task.note())
                .collect();
            assert_eq!(holders.len(), usize::from(task.has_note), "{self}");
            for new in holders {
                let (from, to) = (self.old.id(old), self.new.id(new));
                assert!(
                    self.may_be_same(old, new),
                    "the note of {from} is on {to}\n{self}"
                );
            }
        }
    }

    /// Each remark of the old list is in the new one once, and beneath its own task.
    pub fn assert_remarks_followed(self, written: &[Written]) {
        for (old, task) in self.old.tasks.iter().enumerate() {
            let holders: Vec<usize> = (0..written.len())
                .filter(|&new| written[new].remarks.contains(&task.remark()))
                .collect();
            assert_eq!(holders.len(), usize::from(task.has_remark), "{self}");
            for new in holders {
                assert!(
                    self.may_be_same(old, new),
                    "{} moved\n{self}",
                    task.remark()
                );
            }
        }
    }

    /// `ticks` is what a merge gave the new list, where `ticked` is the old one after more work.
    pub fn assert_ticks_followed(self, ticked: &Outline, ticks: &[bool]) {
        let olds = 0..self.old.tasks.len();
        for new in (0..ticks.len()).filter(|&new| ticks[new]) {
            let is_earned = self.new.is_ticked(new)
                || (!self.new.is_leaf(new) && self.new.leaves(new).all(|task| ticks[task]))
                || olds
                    .clone()
                    .any(|old| ticked.is_ticked(old) && self.may_be_same(old, new));
            assert!(is_earned, "{} is ticked\n{self}", self.new.id(new));
        }
        for old in olds.filter(|&old| ticked.is_leaf(old)) {
            // A task that was given subtasks follows those.
            let is_kept = (0..ticks.len())
                .any(|new| self.may_be_same(old, new) && (ticks[new] || !self.new.is_leaf(new)));
            let is_new = ticked.is_ticked(old) && !self.old.is_ticked(old);
            assert!(
                is_kept || !is_new,
                "{} lost its tick\n{self}",
                self.old.id(old)
            );
        }
    }
}

impl std::fmt::Display for Restructured<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        for list in [self.old, self.new] {
            let serials: Vec<usize> = list.tasks.iter().map(|task| task.serial).collect();
            writeln!(formatter, "{}serials: {serials:?}", list.markdown())?;
        }
        Ok(())
    }
}

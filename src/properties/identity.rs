//! However a list is restructured, no sync and no merge puts a note or a tick on another task.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;

use super::outline::{Outline, outline, restructuring};
use super::{Share, holds, sync, update, value_of};
use crate::edit::merge::Sides;
use crate::edit::update::Request;
use crate::formats::list::TaskList;
use crate::model::Status;

/// A list before and after it was restructured.
#[derive(Clone, Copy)]
pub struct Versions<'v> {
    pub old: &'v Outline,
    pub new: &'v Outline,
}

impl Versions<'_> {
    /// Whether a task of the old list is this one of the new, or no reader could tell that it is not.
    pub fn may_be_same(self, old: usize, new: usize) -> bool {
        let (was, is) = (&self.old.tasks[old], &self.new.tasks[new]);
        if was.serial == is.serial {
            return true;
        }
        let is_replaced = self.new.find(was.serial).is_none() && self.old.find(is.serial).is_none();
        if was.words == is.words {
            // Deleting a task and typing it again elsewhere is how one moves it.
            is_replaced || self.are_mixed_up_twins(old, new)
        } else {
            is_replaced && self.reads_as_rewording(old, new)
        }
    }

    /// The files do not show that tasks with the same words under one parent were swapped, or that
    /// one took another's place. Only a subtask that it kept can pick one out of several.
    fn are_mixed_up_twins(self, old: usize, new: usize) -> bool {
        let twins = |list: &Outline, at: usize| -> Vec<usize> {
            let alike = list
                .siblings(at)
                .filter(|task| task.words == list.tasks[at].words);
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

    /// A task that takes the number of a deleted one is by design a rewording, if no sibling was
    /// renumbered or it keeps half of the words.
    fn reads_as_rewording(self, old: usize, new: usize) -> bool {
        let siblings_stand_still = self.old.subtasks(self.old.parent(old)).all(|was| {
            let now = self.new.find(self.old.tasks[was].serial);
            now.is_none_or(|now| self.old.has_same_number(was, self.new, now))
        });
        let keeps_words = [&self.old.tasks[old], &self.new.tasks[new]]
            .iter()
            .all(|task| task.words.starts_with("Verify"));
        self.may_share_parent(old, new)
            && self.old.has_same_number(old, self.new, new)
            && (siblings_stand_still || keeps_words)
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

    /// `ticks` is what a merge gave the new list, where `ticked` is the old one after more work.
    fn assert_ticks_followed(self, ticked: &Outline, ticks: &[bool]) {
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

impl std::fmt::Display for Versions<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        for list in [self.old, self.new] {
            let serials: Vec<usize> = list.tasks.iter().map(|task| task.serial).collect();
            writeln!(formatter, "{}serials: {serials:?}", list.markdown())?;
        }
        Ok(())
    }
}

#[test]
fn sync_keeps_each_note_and_tick_on_its_task() {
    let accepted = Share::default();
    holds((outline(), restructuring()), |(old, restructuring)| {
        let new = &old.restructured(&restructuring);
        let edited = old.files().with_markdown(new.markdown());
        let Some(edit) = accepted.count(sync(&edited, false)) else {
            return;
        };
        let json = value_of(&edit.after);
        let records = new.records(&json).unwrap();
        Versions { old: &old, new }.assert_notes_followed(&records);
        for (at, record) in records.iter().enumerate() {
            assert_eq!(record["status"] == "pass", new.is_ticked(at));
        }
    });
    accepted.is_at_least(83);
}

#[test]
fn a_merge_keeps_each_note_and_tick_on_its_task() {
    let clean = Share::default();
    let work = prop::collection::vec((any::<Index>(), any::<bool>(), any::<bool>()), 1..4);
    let input = (outline(), restructuring(), work, any::<bool>());
    holds(input, |(old, restructuring, work, we_restructure)| {
        let new = &old.restructured(&restructuring);
        let base = old.files();
        let Ok(restructured) = sync(&base.with_markdown(new.markdown()), false) else {
            return;
        };
        let (mut worked, mut worked_files) = (old.clone(), base.clone());
        for (pick, ticks, notes) in work {
            let at = pick.index(old.tasks.len());
            let ticks = ticks && old.is_leaf(at);
            let task = &mut worked.tasks[at];
            task.is_ticked |= ticks;
            task.has_note |= notes || !ticks;
            let request = Request {
                id: old.id(at),
                status: ticks.then_some(Status::Pass),
                notes: task.has_note.then(|| task.note()),
                blocker: None,
            };
            worked_files = update(&worked_files, &request).unwrap().after;
        }
        let mut sides = Sides {
            base: &base,
            ours: &worked_files,
            theirs: &restructured.after,
        };
        if we_restructure {
            std::mem::swap(&mut sides.ours, &mut sides.theirs);
        }
        let list = TaskList::parse(sides.ours.markdown.as_ref().unwrap());
        let [markdown, json] = super::merge_pair(sides, &list);
        clean.count((markdown.is_clean && json.is_clean).then_some(()).ok_or(()));

        // Git keeps a file that merged cleanly even if the other did not.
        let versions = Versions { old: &old, new };
        if markdown.is_clean {
            let text = String::from_utf8(markdown.content).unwrap();
            assert_eq!(
                text.replace("[x]", "[ ]"),
                new.markdown().replace("[x]", "[ ]"),
                "{versions}"
            );
            let boxes = text.lines().filter(|line| line.contains("- ["));
            let ticks: Vec<bool> = boxes.map(|line| line.contains("[x]")).collect();
            versions.assert_ticks_followed(&worked, &ticks);
        }
        if json.is_clean {
            let json = serde_json::from_slice(&json.content).unwrap();
            let records = new
                .records(&json)
                .unwrap_or_else(|| panic!("{json:#}\n{versions}"));
            let ticks: Vec<bool> = records
                .iter()
                .map(|task| task["status"] == "pass")
                .collect();
            versions.assert_ticks_followed(&worked, &ticks);
            Versions { old: &worked, new }.assert_notes_followed(&records);
        }
    });
    clean.is_at_least(85);
}

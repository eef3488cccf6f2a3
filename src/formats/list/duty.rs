//! Whether each task is required, optional or given up: by its own line, its parents and the headings
//! above it.

use std::borrow::Cow;

use typed_index_collections::{TiVec, ti_vec};

use super::TaskList;
use super::status_line::StatusLine;
use crate::model::{Duty, ListIndex, Status};
use crate::source::text::strip_word;
use crate::syntax::markdown::notes::{Parts, gives_up, may_have_notes, says_optional};
use crate::syntax::markdown::{Action, Entry, Strike, section_title, strike};
use crate::syntax::vocabulary::{CALLED_OFF, NOT_NEEDED, OPTIONAL, OUT_OF_SCOPE, WORK};

impl TaskList<'_> {
    /// The tasks' own statuses must be known.
    pub(super) fn derive_duties(&mut self) {
        let of_section = self.read_sections();
        // What each task hands down to its subtasks, even if it is ticked itself.
        let mut stated = ti_vec![Duty::Required; self.tasks.len()];
        for task in self.tree.top_down() {
            let parent = self.tree.parent(task);
            let strike = strike(self.entry(task), &self.source.text);
            let mut own = match strike {
                Some(_) => Duty::Withdrawn,
                None => self.own_duty(task),
            };
            if parent.is_none_or(|parent| of_section[parent] < of_section[task]) {
                own = own.max(of_section[task]);
            }
            stated[task] = own.max(parent.map_or(Duty::Required, |parent| stated[parent]));

            // Some people strike through what they tick. Where every box is counted, though, that is
            // the only way to give work up.
            let stays_withdrawn = strike == Some(Strike::WithReason)
                || (strike.is_some() && self.format.counts_every_box());
            let task_was_done = self.tasks[task].own_status == Some(Status::Pass);
            self.tasks[task].duty = match stated[task] {
                Duty::Withdrawn if task_was_done && !stays_withdrawn => Duty::Required,
                duty => duty,
            };
            self.tasks[task].counts_for_parent =
                own.is_counted() && stated[task] != Duty::Withdrawn;
        }
        for task in self.tree.bottom_up() {
            let mut subtasks = self.tree.children(task);
            if !self.tree.is_leaf(task)
                && self.tasks[task].own_status != Some(Status::Pass)
                && subtasks.all(|subtask| self.is_withdrawn(subtask))
            {
                self.tasks[task].duty = Duty::Withdrawn;
                self.tasks[task].counts_for_parent = false;
            }
        }
    }

    fn own_duty(&self, task: ListIndex) -> Duty {
        if !self.format.is_written_by_hand() {
            return Duty::Required;
        }
        let (status, is_leaf) = (self.tasks[task].own_status, self.tree.is_leaf(task));
        let is_starred = self.checkbox(task).is_some_and(|own| own.is_optional);
        let description = self.description(task);
        let plain = match status {
            Some(Status::Skipped) => Duty::Withdrawn,
            _ if is_starred => Duty::Optional,
            _ if is_leaf && self.format.is_routine(description) => Duty::Routine,
            _ => Duty::Required,
        };
        // The notes of finished work change nothing.
        if (status == Some(Status::Pass) && is_leaf) || !may_have_notes(description) {
            return plain;
        }
        let parts = Parts::of(description);
        // In `Delete the flag (no longer needed)`, the note speaks of the flag.
        let is_clearing_up = || {
            matches!(
                Action::of(description),
                Some(Action::Remove | Action::Rename)
            )
        };
        let is_given_up = |note: &&str| {
            gives_up(note, CALLED_OFF) || (gives_up(note, NOT_NEEDED) && !is_clearing_up())
        };
        // As in `(To be filled in)`.
        let holds_a_place = is_leaf
            && !parts.notes.is_empty()
            && !parts
                .own
                .iter()
                .any(|own| own.contains(char::is_alphanumeric));
        if parts.notes.iter().any(is_given_up) {
            Duty::Withdrawn
        } else if holds_a_place || parts.notes.iter().any(|note| says_optional(note)) {
            plain.max(Duty::Optional)
        } else {
            plain
        }
    }

    /// Gives, for each task, the least that a heading above it asks. Also notes which are held up.
    fn read_sections(&mut self) -> TiVec<ListIndex, Duty> {
        let mut duties: TiVec<ListIndex, Duty> = TiVec::with_capacity(self.tasks.len());
        // Each with its level, its duty and whether it is blocked.
        let mut sections = vec![(0, Duty::Required, false)];
        for (index, entry) in self.outline.entries.iter().enumerate() {
            let task = duties.next_key();
            let is_task = self.tasks.get(task).is_some_and(|task| task.entry == index);
            if let Some(level) = entry.heading_level() {
                sections.retain(|&(above, ..)| above < level);
                let (_, mut duty, is_blocked) = sections[sections.len() - 1];
                // The status line of a task's heading is that task's own.
                let word = entry
                    .status_word
                    .filter(|_| !is_task && self.format.is_written_by_hand());
                let status = word
                    .and_then(|word| StatusLine::read(word, &self.source.text))
                    .map(|line| line.status);
                if status == Some(Status::Skipped) {
                    duty = Duty::Withdrawn;
                }
                sections.push((
                    level,
                    duty.max(self.duty_of_heading(entry)),
                    is_blocked || status == Some(Status::Blocked),
                ));
            }
            if is_task {
                let (_, duty, is_blocked) = sections[sections.len() - 1];
                self.tasks[task].is_held_up = is_blocked;
                duties.push(duty);
            }
        }
        duties
    }

    /// Only its whole title or a note in brackets counts: `Fix optional effects` says nothing.
    fn duty_of_heading(&self, heading: &Entry) -> Duty {
        let title = match heading.id {
            Some(_) => &heading.description.text,
            None => section_title(self.text(heading.line)),
        };
        let (own, notes) = if may_have_notes(title) {
            let parts = Parts::of(title);
            (Cow::Owned(parts.own.concat()), parts.notes)
        } else {
            (Cow::Borrowed(title), Vec::new())
        };
        let own = own.trim_matches(|c: char| !c.is_alphanumeric());
        let is_whole_title = |word: &str| {
            strip_word(own, word).is_some_and(|rest| {
                rest.is_empty() || WORK.contains(&rest.trim_start().to_lowercase())
            })
        };
        let mut notes = notes.iter();
        if !self.format.is_written_by_hand() {
            Duty::Required
        } else if OUT_OF_SCOPE.iter().any(is_whole_title)
            || notes.clone().any(|note| gives_up(note, CALLED_OFF))
        {
            Duty::Withdrawn
        } else if OPTIONAL.iter().any(is_whole_title) || notes.any(|note| says_optional(note)) {
            Duty::Optional
        } else {
            Duty::Required
        }
    }
}

//! The status that each task's box, checklist, status line or subtasks give it.

use super::TaskList;
use super::declarations::beneath;
use super::status_line::StatusLine;
use crate::model::{ListIndex, Rollup, Status};
use crate::syntax::markdown::{self, Checkbox, Entry, Mark};

impl TaskList<'_> {
    /// The status line that gives a task its own status. Boxes beneath a heading tell how far it has
    /// come, but only its line can say that it is held up or given up, or call a parent done.
    pub fn status_line(&self, task: ListIndex) -> Option<StatusLine> {
        let line = self.stated_status(task)?;
        let is_set_aside = matches!(line.status, Status::Blocked | Status::Skipped);
        let decides = if self.tree.is_leaf(task) {
            self.checklist_status(task)
                .is_none_or(|checklist| is_set_aside && !checklist.is_done())
        } else {
            is_set_aside || line.status == Status::Pass
        };
        decides.then_some(line)
    }

    /// A heading's status line, whether or not it decides.
    pub fn stated_status(&self, task: ListIndex) -> Option<StatusLine> {
        let word = self
            .entry(task)
            .status_word
            .filter(|_| self.format.is_written_by_hand())?;
        StatusLine::read(word, &self.source.text)
    }

    /// Whether it has a box or a status line, in which a status can be written.
    pub fn shows_status(&self, task: ListIndex) -> bool {
        self.checkbox(task).is_some() || self.status_line(task).is_some()
    }

    pub(super) fn read_own_statuses(&mut self) {
        for task in self.indices() {
            self.tasks[task].own_status = self.read_status(task);
        }
    }

    pub(super) fn derive_statuses(&mut self) {
        for task in self.tree.bottom_up() {
            let mut subtasks = Rollup::default();
            let mut has_silent_subtask = false;
            if self.format.is_written_by_hand() {
                for child in self.tree.children(task) {
                    let child = &self.tasks[child];
                    match child.status {
                        Some(status) => subtasks.add(status, !child.counts_for_parent),
                        None => has_silent_subtask |= child.counts_for_parent,
                    }
                }
            }
            let own = self.tasks[task].own_status;
            self.tasks[task].status = match subtasks.status() {
                Some(Status::Pass) if has_silent_subtask && own.is_none() => {
                    Some(Status::InProgress)
                }
                derived => derived.or(own),
            };
        }
    }

    fn read_status(&self, task: ListIndex) -> Option<Status> {
        let entry = self.entry(task);
        if let Some(checkbox) = entry.checkbox() {
            let status = status_of(checkbox.mark);
            let is_blocked = !status.is_done() && !entry.blockers.is_empty();
            return Some(if is_blocked { Status::Blocked } else { status });
        }
        if !self.format.is_written_by_hand() {
            return entry.status_word.and_then(Status::from_name);
        }
        if let Some(line) = self.status_line(task) {
            return Some(line.status);
        }
        if !self.tree.is_leaf(task) {
            return None;
        }
        let has_tick =
            entry.status_word.is_none() && markdown::has_tick_sign(self.text(entry.line));
        self.checklist_status(task)
            .or(has_tick.then_some(Status::Pass))
    }

    /// The open boxes that keep a heading with no box of its own from being done.
    pub fn open_checklist(&self, task: ListIndex) -> impl Iterator<Item = &Checkbox> {
        let goes_by_them = self.tree.is_leaf(task) && self.checkbox(task).is_none();
        let entries = goes_by_them.then(|| beneath(&self.outline.entries, self.tasks[task].entry));
        let boxes = entries
            .into_iter()
            .flatten()
            .filter(|entry| entry.id.is_none())
            .filter_map(Entry::checkbox);
        boxes.filter(|checkbox| !checkbox.is_optional && !status_of(checkbox.mark).is_done())
    }

    /// A heading's checklist is to it what subtasks are to a parent.
    fn checklist_status(&self, task: ListIndex) -> Option<Status> {
        let entries = beneath(&self.outline.entries, self.tasks[task].entry);
        let mut checklist = Rollup::default();
        let mut none_applies = None;
        for checkbox in entries
            .filter(|entry| entry.id.is_none())
            .filter_map(Entry::checkbox)
        {
            checklist.add(status_of(checkbox.mark), checkbox.is_optional);
            *none_applies.get_or_insert(true) &= checkbox.mark == Mark::NotApplicable;
        }
        checklist
            .status()
            .or((none_applies == Some(true)).then_some(Status::Skipped))
    }
}

fn status_of(mark: Mark) -> Status {
    match mark {
        Mark::Open | Mark::Unknown => Status::Pending,
        Mark::Ticked => Status::Pass,
        Mark::Started => Status::InProgress,
        Mark::Blocked => Status::Blocked,
        Mark::NotApplicable => Status::Skipped,
    }
}

//! The status that each task's box, checklist, status line or subtasks give it.

use typed_index_collections::ti_vec;

use super::TaskList;
use super::declarations::beneath;
use super::status_line::StatusLine;
use crate::model::{ListIndex, Rollup, Status};
use crate::syntax::markdown::{self, Mark};

impl TaskList<'_> {
    /// The status line that decides a task's status. A box, subtasks or a checklist win over one.
    pub fn status_line(&self, task: ListIndex) -> Option<StatusLine> {
        let word = self.entry(task).status_word?;
        let decides = self.format.derives_parents()
            && self.tree.is_leaf(task)
            && self.checklist_status(task).is_none();
        StatusLine::read(word, &self.source.text).filter(|_| decides)
    }

    /// Whether it has a box or a status line, in which a status can be written.
    pub fn shows_status(&self, task: ListIndex) -> bool {
        self.checkbox(task).is_some() || self.status_line(task).is_some()
    }

    pub(super) fn mark_withdrawn(&mut self) {
        if !self.source.text.contains("~~") {
            return;
        }
        let mut is_struck = ti_vec![false; self.tasks.len()];
        for task in self.tree.top_down() {
            is_struck[task] = markdown::is_struck(self.entry(task), &self.source.text)
                || self
                    .tree
                    .parent(task)
                    .is_some_and(|parent| is_struck[parent]);
            if is_struck[task] && self.read_status(task) != Some(Status::Pass) {
                self.tasks[task].is_withdrawn = true;
                self.tasks[task].is_optional = true;
            }
        }
    }

    pub(super) fn derive_statuses(&mut self) {
        for task in self.tree.bottom_up() {
            let mut subtasks = Rollup::default();
            let mut has_silent_subtask = false;
            if self.format.derives_parents() {
                for child in self.tree.children(task) {
                    let child = &self.tasks[child];
                    match child.status {
                        Some(status) => subtasks.add(status, child.is_optional),
                        None => has_silent_subtask |= !child.is_optional,
                    }
                }
            }
            let own = self.read_status(task);
            self.tasks[task].own_status = own;
            if own == Some(Status::Skipped) && self.format.is_written_by_hand() {
                self.tasks[task].is_withdrawn = true;
                self.tasks[task].is_optional = true;
            }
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
            let is_blocked = checkbox.mark != Mark::Ticked && !entry.blockers.is_empty();
            return Some(if is_blocked {
                Status::Blocked
            } else {
                status_of(checkbox.mark)
            });
        }
        if !self.format.derives_parents() {
            return entry.status_word.and_then(Status::from_name);
        }
        if self.tree.is_leaf(task) {
            self.checklist_status(task)
                .or_else(|| self.heading_status(task))
        } else {
            None
        }
    }

    fn heading_status(&self, task: ListIndex) -> Option<Status> {
        let entry = self.entry(task);
        match entry.status_word {
            Some(_) => self.status_line(task).map(|line| line.status),
            None => markdown::has_tick_sign(self.text(entry.line)).then_some(Status::Pass),
        }
    }

    /// A heading's checklist is to it what subtasks are to a parent.
    fn checklist_status(&self, task: ListIndex) -> Option<Status> {
        let mut checklist = Rollup::default();
        for entry in beneath(&self.outline.entries, self.tasks[task].entry) {
            if let (None, Some(checkbox)) = (entry.id, entry.checkbox()) {
                checklist.add(status_of(checkbox.mark), checkbox.is_optional);
            }
        }
        checklist.status()
    }
}

fn status_of(mark: Mark) -> Status {
    match mark {
        Mark::Open | Mark::Unknown => Status::Pending,
        Mark::Ticked => Status::Pass,
        Mark::Started => Status::InProgress,
        Mark::Blocked => Status::Blocked,
    }
}

//! The only edits that are ever made to a task in `tasks.md`: its box's mark or the word on its
//! status line, and its blocker.

use crate::formats::BlockerStyle;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::source::text::clip;
use crate::source::{Span, splice};
use crate::syntax::markdown::{BLOCKER_SIGN, Mark, ends_in_lead_in};

/// Replacements in one list's text.
pub struct Marks<'m> {
    list: &'m TaskList<'m>,
    edits: Vec<(Span, String)>,
    /// A line for each blocker that is taken out, with its words, since they may have been a caution.
    pub removed: Vec<String>,
}

impl<'m> Marks<'m> {
    pub fn new(list: &'m TaskList<'m>) -> Self {
        Self {
            list,
            edits: Vec::new(),
            removed: Vec::new(),
        }
    }

    /// Does nothing to a heading, or to a box that has the mark already.
    pub fn set(&mut self, task: ListIndex, mark: Mark) {
        let written = match mark {
            Mark::Ticked => "[x]",
            Mark::Started => self.list.format.started_box(),
            Mark::Blocked => "[~]",
            _ => "[ ]",
        };
        if let Some(checkbox) = self.list.checkbox(task)
            && checkbox.mark != mark
        {
            self.edits.push((checkbox.span, written.to_owned()));
        }
    }

    /// Does nothing to a task whose status no such line decides.
    pub fn set_status_line(&mut self, task: ListIndex, status: Status) {
        if let Some(line) = self.list.status_line(task)
            && line.status != status
        {
            self.edits
                .extend(line.edits(status, &self.list.source.text));
        }
    }

    /// A blocker goes with a tick, which would make it part of the description.
    pub fn tick(&mut self, task: ListIndex) {
        self.set(task, Mark::Ticked);
        self.remove_blockers(task);
    }

    pub fn remove_blockers(&mut self, task: ListIndex) {
        for blocker in &self.list.entry(task).blockers {
            self.edits.push((blocker.extent, String::new()));
            if !blocker.reason.is_empty() {
                let id = clip(self.list.id(task));
                self.removed
                    .push(format!("{id}: removed the blocker \"{}\"", blocker.reason));
            }
        }
    }

    /// Puts the reason after the whole description, since it runs on over wrapped lines.
    pub fn set_blocker(&mut self, task: ListIndex, reason: &str) {
        if self.list.format.blocker_style() != BlockerStyle::Sign
            && self.list.checkbox(task).is_some()
        {
            return self.set_blocker_note(task, reason);
        }
        let status_line = self.list.status_line(task);
        let end = match (status_line, self.list.entry(task).blockers.first()) {
            (Some(_), Some(old)) => old.extent.start,
            (Some(line), None) => line.end,
            (None, _) => self.list.entry(task).description.span.end,
        };
        let end = self.list.source.text[..end].trim_end().len();
        self.remove_blockers(task);
        // After "Log in", a bare sign would read as the next word.
        let label = if status_line.is_none() && ends_in_lead_in(self.list.description(task)) {
            "Blocking issue: "
        } else {
            ""
        };
        self.edits.push((
            Span::new(end, end),
            format!(" {BLOCKER_SIGN} {label}{reason}"),
        ));
    }

    /// As the first bullet beneath the task.
    fn set_blocker_note(&mut self, task: ListIndex, reason: &str) {
        let (text, entry) = (&self.list.source.text, self.list.entry(task));
        let line_end = |at: usize| {
            text[at..]
                .find(['\r', '\n'])
                .map_or(text.len(), |length| at + length)
        };
        let mut end = line_end(entry.description.span.end);
        // An old blocker may run on over wrapped lines.
        for old in entry.blockers.iter().map(|blocker| blocker.extent) {
            if old.start < end && end < old.end {
                end = line_end(old.end);
            }
        }
        let line_start = text[..entry.description.span.start]
            .rfind(['\r', '\n'])
            .map_or(0, |at| at + 1);
        let box_start = self
            .list
            .checkbox(task)
            .map_or(line_start, |checkbox| checkbox.span.start);
        let indent =
            text[line_start.min(box_start)..box_start].replace(|c| c != '\t' && c != '>', " ");
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        self.remove_blockers(task);
        let note = format!("{line_break}{indent}- _Blocked: {reason}_");
        self.edits.push((Span::new(end, end), note));
    }

    /// Ticks a parent whose subtasks all pass, and unticks one whose subtasks do not.
    pub fn keep_in_step(&mut self, parent: ListIndex) {
        let (Some(status), Some(mark)) = (self.list.tasks[parent].status, self.list.mark(parent))
        else {
            return;
        };
        match (status == Status::Pass, mark == Mark::Ticked) {
            (true, false) => self.tick(parent),
            (false, true) => self.set(parent, Mark::Open),
            _ => {}
        }
    }

    pub fn text(&self) -> String {
        splice(&self.list.source.text, self.edits.clone())
    }
}

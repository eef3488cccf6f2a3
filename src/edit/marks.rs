//! The only edits that are ever made to a task in `tasks.md`: its box's mark or the word on its
//! status line, its blocker, and a strike through it. No other word is ever deleted.

use std::sync::Arc;

use crate::formats::BlockerStyle;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::source::text::{clip, fold_whitespace};
use crate::source::{Source, Span, splice};
use crate::syntax::markdown::{BLOCKER_LABEL, BLOCKER_SIGN, Mark};

/// Replacements in one list's text.
pub struct Marks<'m> {
    pub list: &'m TaskList<'m>,
    edits: Vec<(Span, String)>,
    /// The tasks that are to be open and not blocked.
    freed: Vec<ListIndex>,
    /// A line for each change that nobody asked for in so many words.
    told: Vec<String>,
}

impl<'m> Marks<'m> {
    pub fn new(list: &'m TaskList<'m>) -> Self {
        Self {
            list,
            edits: Vec::new(),
            freed: Vec::new(),
            told: Vec::new(),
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

    /// Does nothing to a task that has no such line.
    pub fn set_status_line(&mut self, task: ListIndex, status: Status) {
        if let Some(line) = self.list.stated_status(task)
            && line.status != status
        {
            self.edits
                .extend(line.edits(status, &self.list.source.text));
        }
    }

    /// Ticks the open boxes that a heading's status comes from.
    pub fn tick_checklist(&mut self, task: ListIndex) {
        let boxes = self.list.open_checklist(task);
        self.edits
            .extend(boxes.map(|checkbox| (checkbox.span, "[x]".to_owned())));
        self.set_status_line(task, Status::Pass);
    }

    /// `reason` is plain text on one line.
    pub fn strike(&mut self, task: ListIndex, reason: &str) {
        let (list, entry) = (self.list, self.list.entry(task));
        let words = list.text(entry.description.span).trim();
        let Span { mut start, end } = Span::of(words, &list.source.text);
        // Bold that opens before the id must lie wholly within the strike.
        if words.matches("**").count() % 2 == 1 {
            let lead = list.text(Span::new(entry.line.start, start));
            start = lead.rfind("**").map_or(start, |at| entry.line.start + at);
        }
        self.edits.push((Span::new(start, start), "~~".to_owned()));
        self.edits
            .push((Span::new(end, end), format!("~~ (withdrawn: {reason})")));
    }

    /// A labelled blocker goes with a tick, which would make it part of the description.
    pub fn tick(&mut self, task: ListIndex) {
        self.set(task, Mark::Ticked);
        self.remove_blockers(task);
    }

    /// Sees to it that nothing reads as the task's blocker afterwards.
    pub fn free(&mut self, task: ListIndex) {
        self.remove_blockers(task);
        self.freed.push(task);
    }

    /// What follows a bare sign may be the task's own words, so only labelled blockers go.
    pub fn remove_blockers(&mut self, task: ListIndex) {
        let blockers = &self.list.entry(task).blockers;
        for blocker in blockers.iter().filter(|blocker| blocker.has_label) {
            let extent = blocker.sure_extent(&self.list.source.text);
            self.edits.push((extent, String::new()));
            let reason = Span::new(blocker.span.start, blocker.span.end.min(extent.end));
            if !blocker.reason.is_empty() {
                let words = fold_whitespace(self.list.text(reason));
                self.tell(task, &format!("removed the blocker \"{words}\""));
            }
        }
    }

    /// The task must have no blocker yet. The reason goes after the whole description, since it runs
    /// on over wrapped lines.
    pub fn add_blocker(&mut self, task: ListIndex, reason: &str) {
        let (list, text) = (self.list, &self.list.source.text);
        let labelled = format!(" {BLOCKER_SIGN} {BLOCKER_LABEL}: {reason}");
        let (end, written) = match list.stated_status(task) {
            // The word "Blocked" is the label here.
            Some(line) if line.is_one_word(text) && !reason.contains(". ") => {
                (line.end, format!(" {BLOCKER_SIGN} {reason}"))
            }
            Some(line) => (line.end, labelled),
            None if list.format.blocker_style() == BlockerStyle::Sign => {
                let end = list.entry(task).description.span.end;
                (text[..end].trim_end().len(), labelled)
            }
            None => self.first_bullet(task, &format!("_Blocked: {reason}_")),
        };
        self.edits.push((Span::new(end, end), written));
    }

    /// Where a first bullet beneath the task goes, and its text with the line break before it.
    fn first_bullet(&self, task: ListIndex, words: &str) -> (usize, String) {
        let (source, entry) = (self.list.source, self.list.entry(task));
        let line_at = |offset| source.line(source.position(offset).line);
        let box_start = self
            .list
            .checkbox(task)
            .map_or(entry.line.start, |own| own.span.start);
        let margin = &source.text[line_at(box_start).start..box_start];
        let indent = margin.replace(|c| c != '\t' && c != '>', " ");
        let line_break = source.line_break();
        (
            line_at(entry.description.span.end).end,
            format!("{line_break}{indent}- {words}"),
        )
    }

    /// Ticks a parent whose subtasks all pass, and unticks one whose subtasks do not.
    pub fn keep_in_step(&mut self, parent: ListIndex) {
        let task = &self.list.tasks[parent];
        let Some(status) = task.status.filter(|_| self.list.shows_status(parent)) else {
            return;
        };
        match (
            status == Status::Pass,
            task.own_status == Some(Status::Pass),
        ) {
            (true, false) if self.list.checkbox(parent).is_some() => self.tick(parent),
            (false, true) => {
                self.set(parent, Mark::Open);
                self.set_status_line(parent, status);
                self.freed.push(parent);
                self.tell(parent, "unticked, since it has an open subtask");
            }
            _ => {}
        }
    }

    fn tell(&mut self, task: ListIndex, what: &str) {
        self.told
            .push(format!("{}: {what}", clip(self.list.id(task))));
    }

    pub fn text(&self) -> String {
        splice(&self.list.source.text, self.edits.clone())
    }

    /// The edited list. What the user should be told is added to `changes`.
    pub fn finish(self, changes: &mut Vec<String>) -> Arc<Source> {
        let source = self.list.source.with_text(self.text());
        changes.extend(self.told);
        if self.freed.is_empty() {
            return source;
        }
        // A sign counts only on an open task, so it takes a second reading to find those that are left.
        let edited = self.list.parse_edited(&source);
        let mut marks = Marks::new(&edited);
        for task in self
            .freed
            .into_iter()
            .filter(|&task| task < edited.tasks.next_key())
        {
            marks.put_blockers_in_brackets(task);
        }
        changes.append(&mut marks.told);
        source.with_text(marks.text())
    }

    /// A sign in brackets is plain text.
    fn put_blockers_in_brackets(&mut self, task: ListIndex) {
        let list = self.list;
        for blocker in &list.entry(task).blockers {
            let words = list.text(blocker.extent);
            let words = words
                .trim_start_matches(|c: char| c.is_whitespace() || c == '>')
                .trim_end();
            self.edits
                .push((Span::of(words, &list.source.text), format!("({words})")));
            self.tell(
                task,
                &format!(
                    "put \"{}\" in brackets, where it blocks nothing",
                    clip(words)
                ),
            );
        }
    }
}

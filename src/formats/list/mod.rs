//! The tasks that a `tasks.md` declares, and what can be asked of them.

mod declarations;
mod duty;
mod ignored;
mod line_ids;
mod named_files;
mod notes;
mod read;
mod stated_status;
mod stated_total;
mod status;
mod status_line;
mod unread;

use std::borrow::Cow;
use std::sync::Arc;

pub use named_files::{NamedFile, Role, says_it_needs_no_file};
use rustc_hash::FxHashMap;
pub use stated_status::{says_finished, stated_finish, stated_words};
use typed_index_collections::TiVec;

use super::{Format, WaveBlock};
use crate::diagnostic::Label;
use crate::model::{Duty, ListIndex, Status, Tree};
use crate::source::text::{clip, quoted};
use crate::source::{Source, Span, lines, paths};
use crate::syntax::markdown::{
    self, Blocker, Checkbox, Closed, Entry, Mark, Outline, Prerequisite, Unnumbered,
};

#[derive(Debug)]
pub struct ListTask<'a> {
    /// As it is written, or else its line id.
    pub id: Cow<'a, str>,
    /// The entry that describes it: its box, if it has one.
    pub entry: usize,
    /// Its heading, when it has a box as well.
    pub heading: Option<usize>,
    /// What its own box, checklist or status line says.
    pub own_status: Option<Status>,
    /// What its subtasks give, or else its own.
    pub status: Option<Status>,
    pub duty: Duty,
    /// Whether its parent is unfinished while it is open. The parent may be optional itself.
    pub counts_for_parent: bool,
    /// Whether a heading above it that is no task says `Blocked`.
    pub is_held_up: bool,
}

impl<'a> ListTask<'a> {
    fn new(id: Cow<'a, str>, entry: usize) -> Self {
        Self {
            id,
            entry,
            heading: None,
            own_status: None,
            status: None,
            duty: Duty::Required,
            counts_for_parent: true,
            is_held_up: false,
        }
    }
}

/// An entry that has the id of an earlier task.
pub struct Duplicate {
    pub task: ListIndex,
    pub entry: usize,
}

pub struct TaskList<'a> {
    pub source: &'a Arc<Source>,
    pub format: &'static dyn Format,
    pub outline: Outline<'a>,
    pub tasks: TiVec<ListIndex, ListTask<'a>>,
    pub tree: Tree<ListIndex>,
    pub duplicates: Vec<Duplicate>,
    pub wave_block: Option<WaveBlock>,
    /// How it was closed, and the line that says so.
    pub closure: Option<(Closed, Span)>,
    /// The limit that it is over, if any. Nothing of it is kept then.
    pub exceeded_limit: Option<&'static str>,
    /// Also holds `1.0` for a task `1` that is written so.
    by_id: FxHashMap<Cow<'a, str>, ListIndex>,
    unnumbered: Unnumbered,
}

impl<'a> TaskList<'a> {
    /// Whether every task was read, and each only once.
    pub fn is_sound(&self) -> bool {
        let is_malformed = self
            .outline
            .near_misses
            .iter()
            .any(|miss| miss.kind.is_malformed());
        self.exceeded_limit.is_none()
            && self.outline.conflict.is_none()
            && self.duplicates.is_empty()
            && !is_malformed
    }

    pub fn file_name(&self) -> &'a str {
        paths::name(&self.source.path)
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = ListIndex> + Clone + use<> {
        self.tasks.keys()
    }

    pub fn find(&self, id: &str) -> Option<ListIndex> {
        self.by_id.get(id).copied()
    }

    pub fn id(&self, task: ListIndex) -> &str {
        &self.tasks[task].id
    }

    pub fn has_line_id(&self, task: ListIndex) -> bool {
        self.entry(task).id.is_none()
    }

    /// What a message calls a task. Lines move, so a line id comes with the task's words.
    pub fn name(&self, task: ListIndex) -> String {
        if self.has_line_id(task) {
            format!("{} ({})", self.id(task), quoted(self.description(task)))
        } else {
            clip(self.id(task)).into_owned()
        }
    }

    /// Whether it has tasks, and none with an id that a `tasks.json` could hold.
    pub fn has_only_line_ids(&self) -> bool {
        !self.tasks.is_empty() && self.indices().all(|task| self.has_line_id(task))
    }

    /// Differs from [`Self::id`] for a task `1` that is written `1.0`.
    pub fn written_id(&self, task: ListIndex) -> &str {
        self.entry(task).id.unwrap_or(self.id(task))
    }

    pub fn entry(&self, task: ListIndex) -> &Entry<'a> {
        &self.outline.entries[self.tasks[task].entry]
    }

    pub fn checkbox(&self, task: ListIndex) -> Option<&Checkbox> {
        self.entry(task).checkbox()
    }

    pub fn mark(&self, task: ListIndex) -> Option<Mark> {
        self.checkbox(task).map(|checkbox| checkbox.mark)
    }

    pub fn is_ticked(&self, task: ListIndex) -> bool {
        self.mark(task) == Some(Mark::Ticked)
    }

    pub fn is_withdrawn(&self, task: ListIndex) -> bool {
        self.tasks[task].duty == Duty::Withdrawn
    }

    /// Whether the task with this id may stay open beneath a finished parent.
    pub fn is_optional(&self, id: &str) -> bool {
        self.find(id)
            .is_some_and(|task| !self.tasks[task].counts_for_parent)
    }

    /// Whether it is work that someone promised, and that the list does not show as finished.
    pub fn is_open(&self, task: ListIndex) -> bool {
        let own = &self.tasks[task];
        self.tree.is_leaf(task) && own.duty == Duty::Required && own.status != Some(Status::Pass)
    }

    /// Whether more than half of its tasks with no subtasks are ticked.
    pub fn is_mostly_done(&self) -> bool {
        let leaves = self.indices().filter(|&task| self.tree.is_leaf(task));
        let is_done = |&task: &ListIndex| self.tasks[task].status == Some(Status::Pass);
        2 * leaves.clone().filter(is_done).count() > leaves.count()
    }

    pub fn description(&self, task: ListIndex) -> &str {
        &self.entry(task).description.text
    }

    /// All the task's words, in the same form whether it is open or ticked. Those after a bare sign are
    /// among them, and a strike counts as one.
    pub fn words(&self, task: ListIndex) -> String {
        let entry = self.entry(task);
        let bare = entry
            .blockers
            .iter()
            .filter(|blocker| !blocker.has_label && entry.checkbox().is_some());
        let mut words = entry.description.text.replace("~~", "¬");
        words.extend(bare.map(|blocker| [" ⚠ ", &blocker.reason].concat()));
        words += if self.before_id(entry).contains("~~") {
            "¬"
        } else {
            ""
        };
        // A tick sign is a heading's mark.
        markdown::plain_words(&words.replace('⚠', " ⚠ ").replace(['✅', '\u{fe0f}'], ""))
    }

    pub fn line(&self, task: ListIndex) -> usize {
        self.source.position(self.entry(task).line.start).line
    }

    /// The task whose box or heading is the last before this place, if it is a task's.
    pub fn task_at(&self, offset: usize) -> Option<ListIndex> {
        let entries = &self.outline.entries;
        let after = entries.partition_point(|entry| entry.line.start <= offset);
        let next = self.tasks.partition_point(|task| task.entry < after);
        let task = self.tasks[..next].last_key()?;
        let own = self.tasks[task].entry;
        let latest = &entries[after - 1];
        let is_within = match latest.checkbox() {
            Some(checkbox) => checkbox.within.is_some() || entries[own].heading_level().is_some(),
            None => entries[own]
                .heading_level()
                .is_some_and(|level| latest.heading_level() > Some(level)),
        };
        (own + 1 == after || is_within).then_some(task)
    }

    /// Whether this place is in code or in a comment, and so only an example.
    pub fn is_quoted(&self, offset: usize) -> bool {
        const NEAR: usize = 200;
        let before = self.source.text.as_bytes()[..offset]
            .iter()
            .rev()
            .take(NEAR);
        let on_line = before.take_while(|&&byte| byte != b'\n');
        self.outline.is_hidden(offset) || on_line.filter(|&&byte| byte == b'`').count() % 2 == 1
    }

    /// What stands between an entry's box and its id.
    pub fn before_id(&self, entry: &Entry) -> &'a str {
        entry.before_id(&self.source.text)
    }

    /// The line of the nearest heading above the task, or nothing.
    pub fn heading_above(&self, task: ListIndex) -> &'a str {
        let entries = &self.outline.entries[..self.tasks[task].entry];
        // A section of more tasks than this is not searched, so that the cost stays linear.
        let mut nearby = entries.iter().rev().take(200);
        let heading = nearby.find(|entry| entry.heading_level().is_some());
        heading.map_or("", |heading| self.text(heading.line))
    }

    /// The lines beneath a task, up to the next heading or task.
    pub fn details(&self, task: ListIndex) -> Vec<&'a str> {
        let entries = &self.outline.entries;
        let mut details = Vec::new();
        for own in self.own_entries(task) {
            let next = entries[own + 1..].iter().find(|next| {
                next.id.is_some()
                    || next.heading_level().is_some()
                    || self.unnumbered == Unnumbered::AreTasks
            });
            let end = next.map_or(self.source.text.len(), |next| next.line.start);
            for line in lines(&self.source.text[entries[own].line.end..end]) {
                // Beneath a box, only indented lines are its own.
                let is_unindented = line.starts_with(|c: char| !c.is_whitespace());
                if is_unindented && entries[own].heading_level().is_none() {
                    break;
                }
                details.push(line);
            }
        }
        details
    }

    /// The blocker that gives a reason, unless the task is ticked.
    pub fn blocker(&self, task: ListIndex) -> Option<&Blocker<'a>> {
        if self.tasks[task].own_status != Some(Status::Blocked) {
            return None;
        }
        self.entry(task)
            .blockers
            .iter()
            .find(|blocker| !blocker.reason.is_empty())
    }

    /// Less the ids that are said to be another spec's.
    pub fn prerequisites(&self, task: ListIndex) -> impl Iterator<Item = &Prerequisite<'a>> {
        let is_own = |spec: &str| {
            let own = paths::name(paths::parent(&self.source.path));
            own.split('-').next() == Some(spec) || own == paths::name(spec)
        };
        self.own_entries(task)
            .flat_map(|entry| &self.outline.entries[entry].prerequisites)
            .filter(move |prerequisite| prerequisite.spec.is_none_or(is_own))
    }

    /// The boxes that are checklist items, and not tasks.
    pub fn other_boxes(&self) -> impl Iterator<Item = &Entry<'a>> {
        let entries = self.outline.entries.iter();
        entries.filter(|entry| entry.checkbox().is_some_and(|checkbox| checkbox.is_check))
    }

    /// What follows the box of one of [`Self::other_boxes`].
    pub fn words_of_check(&self, entry: &Entry) -> &'a str {
        let start = entry
            .checkbox()
            .map_or(entry.line.start, |checkbox| checkbox.span.end);
        markdown::before_comments(self.text(Span::new(start, entry.line.end)).trim())
    }

    /// The lines of the headings that a place stands under, nearest first, each with the prose that
    /// follows it.
    pub fn sections_above(&self, offset: usize) -> Vec<&'a str> {
        let entries = &self.outline.entries;
        let above = entries.partition_point(|entry| entry.line.start <= offset);
        let mut level = usize::MAX;
        let mut sections = Vec::new();
        // A list of more entries than this is not searched to its top, so that the cost stays linear.
        for at in (0..above).rev().take(500) {
            if let Some(own) = entries[at].heading_level().filter(|&own| own < level) {
                level = own;
                let end = entries
                    .get(at + 1)
                    .map_or(self.source.text.len(), |next| next.line.start);
                sections.push(self.text(Span::new(entries[at].line.start, end)));
            }
        }
        sections
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source.text[span.range()]
    }

    pub fn label(&self, span: Span, note: impl Into<String>) -> Label {
        Label::new(self.source, span, note)
    }

    pub fn label_line(&self, task: ListIndex, note: impl Into<String>) -> Label {
        self.label(self.entry(task).line, note)
    }

    pub fn label_id(&self, entry: usize, note: impl Into<String>) -> Label {
        let entry = &self.outline.entries[entry];
        match entry.id {
            Some(id) => self.label(Span::of(id, &self.source.text), note),
            None => self.label(entry.line, note),
        }
    }

    /// Labels what gives the task its status: its status line, its box, or else its heading.
    pub fn label_status(&self, task: ListIndex, note: impl Into<String>) -> Label {
        let entry = self.entry(task);
        let span = match (entry.status_word, entry.checkbox()) {
            (Some(word), _) => Span::of(word, &self.source.text),
            (None, Some(checkbox)) => checkbox.span,
            (None, None) => entry.line,
        };
        self.label(self.status_line(task).map_or(span, |line| line.words), note)
    }

    fn own_entries(&self, task: ListIndex) -> impl Iterator<Item = usize> {
        let task = &self.tasks[task];
        task.heading.into_iter().chain([task.entry])
    }
}

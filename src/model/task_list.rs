//! The tasks that a `tasks.md` declares.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declarations::{beneath, declare};
use super::{Rollup, Status, Tree};
use crate::diagnostic::Label;
use crate::source::{Source, Span, lines};
use crate::syntax::markdown::{self, Blocker, Entry, Mark, Outline, Shape, id};

#[derive(Debug)]
pub struct Task<'a> {
    pub id: &'a str,
    /// The entry that describes it: its box, if it has one.
    pub entry: usize,
    /// Its heading, when it has a box as well.
    pub heading: Option<usize>,
    /// What its own box, checklist or status line says.
    pub stated: Option<Status>,
    /// What its subtasks give, or else what it states.
    pub status: Option<Status>,
    pub is_optional: bool,
}

pub struct TaskList<'a> {
    pub source: &'a Arc<Source>,
    pub outline: Outline<'a>,
    pub is_generated: bool,
    pub tasks: Vec<Task<'a>>,
    pub tree: Tree,
    /// For each repeated id: its task, and the entry that repeats it.
    pub duplicates: Vec<(usize, usize)>,
    /// Also holds `1.0` for a task `1` that is written so.
    by_id: FxHashMap<&'a str, usize>,
}

impl<'a> TaskList<'a> {
    pub fn parse(source: &'a Arc<Source>) -> Self {
        let is_generated = markdown::preamble(&source.text).any(super::generated::is_banner);
        let grammar: &dyn markdown::Grammar = if is_generated {
            &super::generated::Generated
        } else {
            &markdown::CommonGrammar
        };
        let outline = markdown::outline(&source.text, grammar);
        let (tasks, duplicates) = declare(&outline.entries);
        let mut by_id = FxHashMap::with_capacity_and_hasher(tasks.len(), Default::default());
        for (index, task) in tasks.iter().enumerate() {
            by_id.insert(task.id, index);
            if let Some(written) = outline.entries[task.entry]
                .id
                .filter(|written| written.len() != task.id.len())
            {
                by_id.entry(written).or_insert(index);
            }
        }
        let parent =
            |task: &Task| id::prefixes(task.id).find_map(|prefix| by_id.get(prefix).copied());
        let tree = Tree::new(tasks.iter().map(parent));
        let mut list = Self {
            source,
            outline,
            is_generated,
            tasks,
            tree,
            duplicates,
            by_id,
        };
        list.derive_statuses();
        list
    }

    /// Whether every task was read, and each only once.
    pub fn is_sound(&self) -> bool {
        let is_malformed = self
            .outline
            .near_misses
            .iter()
            .any(|near_miss| near_miss.kind.is_malformed());
        self.outline.conflict.is_none() && self.duplicates.is_empty() && !is_malformed
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub fn is_ticked(&self, task: usize) -> bool {
        self.entry(task)
            .checkbox()
            .is_some_and(|checkbox| checkbox.mark == Mark::Ticked)
    }

    pub fn is_optional(&self, id: &str) -> bool {
        self.find(id)
            .is_some_and(|task| self.tasks[task].is_optional)
    }

    pub fn entry(&self, task: usize) -> &Entry<'a> {
        &self.outline.entries[self.tasks[task].entry]
    }

    pub fn description(&self, task: usize) -> &str {
        &self.entry(task).description.text
    }

    /// The lines beneath a task, up to the next heading or task. Beneath a box, only indented ones are its own.
    pub fn details(&self, task: usize) -> impl Iterator<Item = &'a str> {
        let (text, entries) = (&self.source.text, &self.outline.entries);
        let Task { entry, heading, .. } = self.tasks[task];
        heading.into_iter().chain([entry]).flat_map(move |at| {
            let next = entries[at + 1..]
                .iter()
                .find(|next| next.id.is_some() || next.checkbox().is_none());
            let beneath =
                lines(&text[entries[at].line.end..next.map_or(text.len(), |next| next.line.start)]);
            beneath.take_while(move |line| {
                entries[at].checkbox().is_none() || !line.starts_with(|c: char| !c.is_whitespace())
            })
        })
    }

    /// The blocker that gives a reason, unless the task is ticked.
    pub fn blocker(&self, task: usize) -> Option<&Blocker<'a>> {
        let blockers = self.entry(task).blockers.iter();
        blockers
            .filter(|_| self.tasks[task].stated == Some(Status::Blocked))
            .find(|b| !b.reason.is_empty())
    }

    pub fn prerequisites(&self, task: usize) -> impl Iterator<Item = &markdown::Prerequisite<'a>> {
        let Task { entry, heading, .. } = self.tasks[task];
        heading
            .into_iter()
            .chain([entry])
            .flat_map(|entry| &self.outline.entries[entry].prerequisites)
    }

    pub fn label(&self, span: Span, message: impl Into<String>) -> Label {
        Label::new(self.source, span, message)
    }

    pub fn label_id(&self, entry: usize, message: impl Into<String>) -> Label {
        let entry = &self.outline.entries[entry];
        self.label(
            entry
                .id
                .map_or(entry.line, |id| Span::of(id, &self.source.text)),
            message,
        )
    }

    /// Labels what gives the task its status: its box, its status line, or else its heading.
    pub fn label_status(&self, task: usize, message: impl Into<String>) -> Label {
        let entry = self.entry(task);
        let word = entry
            .status_word
            .map(|word| Span::of(word, &self.source.text));
        self.label(
            word.or(entry.checkbox().map(|checkbox| checkbox.span))
                .unwrap_or(entry.line),
            message,
        )
    }

    fn derive_statuses(&mut self) {
        for task in self.tree.bottom_up() {
            let is_derived = !self.is_generated && !self.tree.is_leaf(task);
            let stated = self.stated_status(task, is_derived);
            let subtasks = self
                .tree
                .children(task)
                .filter(|_| is_derived)
                .map(|child| &self.tasks[child]);
            let rollup: Rollup = subtasks
                .filter_map(|child| Some((child.status?, child.is_optional)))
                .collect();
            self.tasks[task].stated = stated;
            self.tasks[task].status = rollup.status().or(stated);
        }
    }

    fn stated_status(&self, task: usize, has_subtasks: bool) -> Option<Status> {
        let entry = self.entry(task);
        match entry.shape {
            Shape::Box(checkbox) if checkbox.mark != Mark::Ticked && !entry.blockers.is_empty() => {
                Some(Status::Blocked)
            }
            Shape::Box(checkbox) => Some(checkbox.mark.into()),
            _ if self.is_generated => entry.status_word.and_then(Status::from_name),
            _ if has_subtasks => None,
            _ => {
                let section = beneath(&self.outline.entries, self.tasks[task].entry);
                let checklist = section
                    .filter(|entry| entry.id.is_none())
                    .filter_map(Entry::checkbox);
                checklist
                    .map(|item| (item.mark.into(), item.is_optional))
                    .collect::<Rollup>()
                    .status()
            }
        }
    }
}

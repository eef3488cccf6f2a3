//! The tasks that a `tasks.md` declares.

use std::collections::hash_map::Entry as Slot;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Rollup, Status, Tree};
use crate::diagnostic::Label;
use crate::markdown::{self, Blocker, Entry, HeadingForm, Mark, Outline, Shape, id};
use crate::source::{Source, Span, lines};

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
    pub tasks: Vec<Task<'a>>,
    pub tree: Tree,
    /// For each repeated id: its task, and the entry that repeats it.
    pub duplicates: Vec<(usize, usize)>,
    /// Also holds `1.0` for a task `1` that is written so.
    by_id: FxHashMap<&'a str, usize>,
}

impl<'a> TaskList<'a> {
    pub fn parse(source: &'a Arc<Source>) -> Self {
        let outline = markdown::outline(&source.text);
        let (tasks, duplicates) = declare(&outline.entries);
        let mut by_id = FxHashMap::with_capacity_and_hasher(tasks.len(), Default::default());
        for (index, task) in tasks.iter().enumerate() {
            by_id.insert(task.id, index);
            if let Some(written) =
                outline.entries[task.entry].id.filter(|written| written.len() != task.id.len())
            {
                by_id.entry(written).or_insert(index);
            }
        }
        let parent = |task: &Task| id::prefixes(task.id).find_map(|prefix| by_id.get(prefix).copied());
        let tree = Tree::new(tasks.iter().map(parent));
        let mut list = Self { source, outline, tasks, tree, duplicates, by_id };
        list.derive_statuses();
        list
    }

    /// Whether every task was read, and each only once.
    pub fn is_sound(&self) -> bool {
        let is_malformed = self.outline.oddities.iter().any(|oddity| oddity.kind.is_malformed());
        self.outline.conflict.is_none() && self.duplicates.is_empty() && !is_malformed
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub fn is_optional(&self, id: &str) -> bool {
        self.find(id).is_some_and(|task| self.tasks[task].is_optional)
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
            let next = entries[at + 1..].iter().find(|next| next.id.is_some() || next.checkbox().is_none());
            let beneath = lines(&text[entries[at].line.end..next.map_or(text.len(), |next| next.line.start)]);
            beneath.take_while(move |line| {
                entries[at].checkbox().is_none() || !line.starts_with(|c: char| !c.is_whitespace())
            })
        })
    }

    /// The blocker that gives a reason, unless the task is ticked.
    pub fn blocker(&self, task: usize) -> Option<&Blocker<'a>> {
        let blockers = self.entry(task).blockers.iter();
        blockers.filter(|_| self.tasks[task].stated == Some(Status::Blocked)).find(|b| !b.reason.is_empty())
    }

    pub fn prerequisites(&self, task: usize) -> impl Iterator<Item = &markdown::Prerequisite<'a>> {
        let Task { entry, heading, .. } = self.tasks[task];
        heading.into_iter().chain([entry]).flat_map(|entry| &self.outline.entries[entry].prerequisites)
    }

    pub fn label(&self, span: Span, message: impl Into<String>) -> Label {
        Label::new(self.source, span, message)
    }

    pub fn label_id(&self, entry: usize, message: impl Into<String>) -> Label {
        let entry = &self.outline.entries[entry];
        self.label(entry.id.map_or(entry.line, |id| Span::of(id, &self.source.text)), message)
    }

    /// Labels what gives the task its status: its box, its status line, or else its heading.
    pub fn label_status(&self, task: usize, message: impl Into<String>) -> Label {
        let entry = self.entry(task);
        let word = entry.status_word.map(|word| Span::of(word, &self.source.text));
        self.label(word.or(entry.checkbox().map(|checkbox| checkbox.span)).unwrap_or(entry.line), message)
    }

    fn derive_statuses(&mut self) {
        for task in self.tree.bottom_up() {
            let is_derived = !self.outline.is_generated && !self.tree.is_leaf(task);
            let stated = self.stated_status(task, is_derived);
            let subtasks = self.tree.children(task).filter(|_| is_derived).map(|child| &self.tasks[child]);
            let rollup: Rollup =
                subtasks.filter_map(|child| Some((child.status?, child.is_optional))).collect();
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
            _ if self.outline.is_generated => entry.status_word.and_then(Status::from_name),
            _ if has_subtasks => None,
            _ => {
                let section = beneath(&self.outline.entries, self.tasks[task].entry);
                let checklist = section.filter(|entry| entry.id.is_none()).filter_map(Entry::checkbox);
                checklist.map(|item| (item.mark.into(), item.is_optional)).collect::<Rollup>().status()
            }
        }
    }
}

/// The entries after a heading, up to the next heading of its level or higher.
fn beneath<'e, 'a>(entries: &'e [Entry<'a>], heading: usize) -> impl Iterator<Item = &'e Entry<'a>> {
    let level = entries[heading].heading_level();
    entries[heading + 1..]
        .iter()
        .take_while(move |entry| entry.heading_level().is_none() || entry.heading_level() > level)
}

fn numbered_boxes_beneath<'a>(entries: &[Entry<'a>], heading: usize) -> impl Iterator<Item = &'a str> {
    beneath(entries, heading).filter(|entry| entry.checkbox().is_some()).filter_map(|entry| entry.id)
}

fn is_below(id: &str, parent: &str) -> bool {
    id.strip_prefix(parent).is_some_and(|rest| rest.starts_with('.'))
}

/// The boxes written `1.0` that are task `1` itself.
fn zero_boxes(entries: &[Entry]) -> FxHashSet<usize> {
    let zero_of = |index: usize| {
        entries[index]
            .checkbox()
            .and(entries[index].id?.strip_suffix(".0"))
            .filter(|id| id::is_bare_number(id))
    };
    let mut found = FxHashSet::default();
    if !(0..entries.len()).any(|index| zero_of(index).is_some()) {
        return found;
    }
    for (index, entry) in entries.iter().enumerate() {
        match (entry.shape, entry.id) {
            (Shape::Heading { form: HeadingForm::Group, .. }, Some(id)) => {
                let section = index + 1..index + 1 + beneath(entries, index).count();
                found.extend(section.filter(|&other| zero_of(other) == Some(id)));
            }
            (Shape::Box(checkbox), Some(id)) => {
                found
                    .extend(checkbox.within.filter(|&outer| zero_of(outer).is_some_and(|n| is_below(id, n))));
            }
            _ => {}
        }
    }
    let box_ids: FxHashSet<&str> =
        entries.iter().filter_map(|entry| entry.checkbox().and(entry.id)).collect();
    found.retain(|&index| zero_of(index).is_some_and(|id| !box_ids.contains(id)));
    found
}

/// Decides which entries are tasks: boxes first, then `Task` headings, then numbered headings.
fn declare<'a>(entries: &[Entry<'a>]) -> (Vec<Task<'a>>, Vec<(usize, usize)>) {
    let zeros = zero_boxes(entries);
    let rank = |entry: &Entry| match entry.shape {
        Shape::Heading { form: HeadingForm::Numbered, .. } => 2,
        Shape::Heading { .. } => 1,
        Shape::Box(_) | Shape::Row => 0,
    };
    let has_boxes = |heading| numbered_boxes_beneath(entries, heading).next().is_some();
    let mut tasks: Vec<Task> = Vec::with_capacity(entries.len());
    let mut repeats = Vec::new();
    let mut declared = FxHashMap::with_capacity_and_hasher(entries.len(), Default::default());
    let in_rank_order =
        (0..3).flat_map(|pass| (0..entries.len()).filter(move |&i| rank(&entries[i]) == pass));
    for index in in_rank_order {
        let entry = &entries[index];
        let Some(written) = entry.id else { continue };
        let id = if zeros.contains(&index) { &written[..written.len() - 2] } else { written };
        match (declared.entry(id), rank(entry)) {
            (Slot::Vacant(_), 2)
                if !numbered_boxes_beneath(entries, index).any(|other| is_below(other, id)) => {}
            (Slot::Vacant(slot), _) => {
                slot.insert(tasks.len());
                let is_optional = entry.checkbox().is_some_and(|checkbox| checkbox.is_optional);
                tasks.push(Task { id, entry: index, heading: None, stated: None, status: None, is_optional });
            }
            (Slot::Occupied(_), 0) => repeats.push((id, index)),
            (Slot::Occupied(slot), 1) => {
                let task = &mut tasks[*slot.get()];
                let has_box = rank(&entries[task.entry]) == 0;
                match if has_box { task.heading.as_mut() } else { Some(&mut task.entry) } {
                    None => task.heading = Some(index),
                    Some(_) if !has_boxes(index) => {}
                    Some(first) if has_boxes(*first) => repeats.push((id, index)),
                    Some(recap) => *recap = index,
                }
            }
            (Slot::Occupied(_), _) => {}
        }
    }
    tasks.sort_by_key(|task| task.entry);
    if !repeats.is_empty() {
        declared.extend(tasks.iter().enumerate().map(|(index, task)| (task.id, index)));
    }
    let duplicates = repeats.into_iter().map(|(id, entry)| (declared[id], entry)).collect();
    (tasks, duplicates)
}

//! Which of a list's headings and boxes are tasks, and which repeat one.

use rustc_hash::{FxHashMap, FxHashSet};
use typed_index_collections::{TiSlice, TiVec};

use super::{Duplicate, ListTask};
use crate::model::ListIndex;
use crate::syntax::markdown::{Entry, HeadingForm, NearMiss, NearMissKind, Outline, Shape, id};
use crate::syntax::vocabulary::STATUS_PASS;
use crate::syntax::words::Substance;

/// How strongly an entry lays claim to its id, strongest first.
#[derive(Clone, Copy, PartialEq)]
enum Precedence {
    Box,
    TaskHeading,
    NumberedHeading,
}

impl Precedence {
    fn of(entry: &Entry) -> Self {
        match entry.heading_form() {
            None => Self::Box,
            Some(HeadingForm::Numbered) => Self::NumberedHeading,
            Some(_) => Self::TaskHeading,
        }
    }
}

/// The tasks in their order, the `unnumbered` ones among them, and the entries that repeat one.
pub fn declare<'a>(
    outline: &mut Outline<'a>,
    text: &'a str,
    unnumbered: Vec<ListTask<'a>>,
) -> (TiVec<ListIndex, ListTask<'a>>, Vec<Duplicate>) {
    let entries = &outline.entries;
    let zeros = zero_boxes(entries);
    let mut declarations = Declarations {
        entries,
        text,
        unread: &mut outline.near_misses,
        tasks: TiVec::with_capacity(entries.len()),
        by_id: FxHashMap::with_capacity_and_hasher(entries.len(), Default::default()),
        repeats: Vec::new(),
        has_boxes: FxHashMap::default(),
    };
    for precedence in [
        Precedence::Box,
        Precedence::TaskHeading,
        Precedence::NumberedHeading,
    ] {
        for (index, entry) in entries.iter().enumerate() {
            let Some(mut id) = entry.id else { continue };
            if Precedence::of(entry) == precedence {
                if zeros.contains(&index) {
                    id = id.strip_suffix(".0").unwrap_or(id);
                }
                declarations.add(id, index, precedence);
            }
        }
    }
    declarations.tasks.extend(unnumbered);
    declarations.finish()
}

struct Declarations<'e, 'a> {
    entries: &'e [Entry<'a>],
    text: &'a str,
    unread: &'e mut Vec<NearMiss<'a>>,
    tasks: TiVec<ListIndex, ListTask<'a>>,
    by_id: FxHashMap<&'a str, ListIndex>,
    /// Each with the entry that repeats it.
    repeats: Vec<(&'a str, usize)>,
    /// Remembered, since a task's first heading is asked about once for each of its repeats.
    has_boxes: FxHashMap<usize, bool>,
}

impl<'a> Declarations<'_, 'a> {
    fn add(&mut self, id: &'a str, entry: usize, precedence: Precedence) {
        match (self.by_id.get(id), precedence) {
            (None, Precedence::NumberedHeading) => {
                if numbered_boxes_beneath(self.entries, entry).any(|other| is_below(other, id)) {
                    self.add_task(id, entry);
                }
            }
            (None, _) => self.add_task(id, entry),
            (Some(&task), Precedence::Box) => self.add_box(task, id, entry),
            (Some(&task), Precedence::TaskHeading) => self.add_heading(task, id, entry),
            (Some(_), Precedence::NumberedHeading) => {}
        }
    }

    fn add_task(&mut self, id: &'a str, entry: usize) {
        self.by_id.insert(id, self.tasks.next_key());
        self.tasks.push(ListTask::new(id.into(), entry));
    }

    /// Of two boxes for one task, `Task 2.2: ...` is a recap if the other lacks that word.
    fn add_box(&mut self, task: ListIndex, id: &'a str, entry: usize) {
        let first = self.tasks[task].entry;
        let says_task = |entry: usize| {
            let lead = self.entries[entry].before_id(self.text);
            lead.to_ascii_lowercase().contains("task")
        };
        match (says_task(first), says_task(entry)) {
            (false, true) => self.add_recap(entry, first),
            (true, false) => {
                self.tasks[task].entry = entry;
                self.add_recap(first, entry);
            }
            _ => self.repeats.push((id, entry)),
        }
    }

    /// What shares no word with the task's title is other work, which must not vanish.
    fn add_recap(&mut self, recap: usize, own: usize) {
        let (recap, own) = (&self.entries[recap], &self.entries[own]);
        let [said, title] = [recap, own].map(|entry| Substance::of(&entry.description.text));
        let bare = recap
            .description
            .text
            .trim_matches(|c: char| !c.is_alphanumeric());
        // A recap that says more, and says otherwise, is of other work.
        let statuses = recap.status_word.zip(own.status_word);
        let contradicts = statuses.is_some_and(|(one, other)| !one.eq_ignore_ascii_case(other));
        let is_recap = title.is_empty()
            || said.is_empty()
            || title == said
            || (!contradicts && (title.covers(&said) || title.may_overlap(&said)))
            || STATUS_PASS.contains(&bare.to_lowercase());
        if !is_recap {
            self.unread.push(NearMiss::new(
                NearMissKind::RepeatedId,
                recap.id,
                recap.line,
            ));
        }
    }

    /// Of two headings for one task, the one with a box, or with numbered boxes beneath it, is the
    /// task's and the other a recap. If both have them, the id is repeated.
    fn add_heading(&mut self, task: ListIndex, id: &'a str, heading: usize) {
        let ListTask {
            entry,
            heading: own_heading,
            ..
        } = self.tasks[task];
        let has_box = Precedence::of(&self.entries[entry]) == Precedence::Box;
        let first = if has_box { own_heading } else { Some(entry) };
        if let Some(first) = first {
            if !self.has_boxes(heading) {
                return self.add_recap(heading, first);
            }
            if self.has_boxes(first) {
                return self.repeats.push((id, heading));
            }
            self.add_recap(first, heading);
        }
        if has_box {
            self.tasks[task].heading = Some(heading);
        } else {
            self.tasks[task].entry = heading;
        }
    }

    fn has_boxes(&mut self, heading: usize) -> bool {
        *self.has_boxes.entry(heading).or_insert_with(|| {
            self.entries[heading].checkbox().is_some()
                || numbered_boxes_beneath(self.entries, heading)
                    .next()
                    .is_some()
        })
    }

    fn finish(mut self) -> (TiVec<ListIndex, ListTask<'a>>, Vec<Duplicate>) {
        self.tasks.sort_by_key(|task| task.entry);
        let mut duplicates = Vec::new();
        if !self.repeats.is_empty() {
            let ids = self
                .tasks
                .iter_enumerated()
                .map(|(index, task)| (&*task.id, index));
            let by_id: FxHashMap<&str, ListIndex> = ids.collect();
            for &(id, entry) in &self.repeats {
                duplicates.push(Duplicate {
                    task: by_id[id],
                    entry,
                });
            }
        }
        (self.tasks, duplicates)
    }
}

/// Where a parent's id is repeated, each subtask belongs to the last one above it.
pub fn prefer_nearest_parents(
    tasks: &TiSlice<ListIndex, ListTask>,
    parents: &mut TiSlice<ListIndex, Option<ListIndex>>,
) {
    let mut latest: FxHashMap<&str, ListIndex> = FxHashMap::default();
    for (index, task) in tasks.iter_enumerated() {
        if let Some(parent) = &mut parents[index] {
            *parent = latest.get(&*tasks[*parent].id).copied().unwrap_or(*parent);
        }
        latest.insert(&task.id, index);
    }
}

/// The entries after a heading, up to the next heading of its level or higher.
pub fn beneath<'e, 'a>(
    entries: &'e [Entry<'a>],
    heading: usize,
) -> impl Iterator<Item = &'e Entry<'a>> {
    let level = entries[heading].heading_level();
    entries[heading + 1..]
        .iter()
        .take_while(move |entry| entry.heading_level().is_none() || entry.heading_level() > level)
}

fn numbered_boxes_beneath<'a>(
    entries: &[Entry<'a>],
    heading: usize,
) -> impl Iterator<Item = &'a str> {
    beneath(entries, heading).filter_map(box_id)
}

fn box_id<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    entry.checkbox().and(entry.id)
}

fn is_below(id: &str, parent: &str) -> bool {
    id.strip_prefix(parent)
        .is_some_and(|rest| rest.starts_with('.'))
}

/// The `1` of a box that is written `1.0`.
fn before_zero<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    box_id(entry)?
        .strip_suffix(".0")
        .filter(|id| id::is_bare_number(id))
}

/// The boxes written `1.0` that are task `1` itself: under `Task Group 1`, or above `1.x` boxes.
fn zero_boxes(entries: &[Entry]) -> FxHashSet<usize> {
    let mut found = FxHashSet::default();
    if !entries.iter().any(|entry| before_zero(entry).is_some()) {
        return found;
    }
    for (index, entry) in entries.iter().enumerate() {
        let Some(id) = entry.id else { continue };
        match entry.shape {
            Shape::Heading {
                form: HeadingForm::Group,
                ..
            } => {
                for (offset, other) in beneath(entries, index).enumerate() {
                    if before_zero(other) == Some(id) {
                        found.insert(index + 1 + offset);
                    }
                }
            }
            Shape::Box(checkbox) => {
                if let Some(outer) = checkbox.within
                    && before_zero(&entries[outer]).is_some_and(|parent| is_below(id, parent))
                {
                    found.insert(outer);
                }
            }
            _ => {}
        }
    }
    let box_ids: FxHashSet<&str> = entries.iter().filter_map(box_id).collect();
    found.retain(|&index| before_zero(&entries[index]).is_some_and(|id| !box_ids.contains(id)));
    found
}

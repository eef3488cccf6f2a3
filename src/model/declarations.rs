//! Which of a list's headings and boxes are tasks, and which repeat one.

use std::collections::hash_map::Entry as Slot;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Task;
use crate::syntax::markdown::{Entry, HeadingForm, Shape, id};

/// How strongly an entry lays claim to its id.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Box,
    TaskHeading,
    NumberedHeading,
}

fn claim(entry: &Entry) -> Claim {
    match entry.shape {
        Shape::Box(_) | Shape::Row => Claim::Box,
        Shape::Heading {
            form: HeadingForm::Numbered,
            ..
        } => Claim::NumberedHeading,
        Shape::Heading { .. } => Claim::TaskHeading,
    }
}

/// The tasks in their order; and for each repeated id, its task and the entry that repeats it.
pub fn declare<'a>(entries: &[Entry<'a>]) -> (Vec<Task<'a>>, Vec<(usize, usize)>) {
    let zeros = zero_boxes(entries);
    let mut tasks: Vec<Task> = Vec::with_capacity(entries.len());
    let mut repeats = Vec::new();
    // Remembered, since a task's first heading is asked about once for each of its repeats.
    let mut known = FxHashMap::default();
    let mut has_boxes = |heading| {
        *known
            .entry(heading)
            .or_insert_with(|| numbered_boxes_beneath(entries, heading).next().is_some())
    };
    let mut declared = FxHashMap::with_capacity_and_hasher(entries.len(), Default::default());
    let claims = [Claim::Box, Claim::TaskHeading, Claim::NumberedHeading].into_iter();
    for index in claims.flat_map(|strongest| {
        (0..entries.len()).filter(move |&at| claim(&entries[at]) == strongest)
    }) {
        let entry = &entries[index];
        let Some(written) = entry.id else { continue };
        let id = if zeros.contains(&index) {
            written.strip_suffix(".0").unwrap_or(written)
        } else {
            written
        };
        let has_subtasks =
            || numbered_boxes_beneath(entries, index).any(|other| is_below(other, id));
        match (declared.entry(id), claim(entry)) {
            (Slot::Vacant(_), Claim::NumberedHeading) if !has_subtasks() => {}
            (Slot::Vacant(slot), _) => {
                slot.insert(tasks.len());
                let is_optional = entry
                    .checkbox()
                    .is_some_and(|checkbox| checkbox.is_optional);
                tasks.push(Task {
                    id,
                    entry: index,
                    heading: None,
                    stated: None,
                    status: None,
                    is_optional,
                });
            }
            (Slot::Occupied(_), Claim::Box) => repeats.push((id, index)),
            (Slot::Occupied(slot), Claim::TaskHeading) => {
                let is_repeat =
                    add_heading(&mut tasks[*slot.get()], entries, index, &mut has_boxes);
                repeats.extend(is_repeat.then_some((id, index)));
            }
            (Slot::Occupied(_), Claim::NumberedHeading) => {}
        }
    }
    tasks.sort_by_key(|task| task.entry);
    if !repeats.is_empty() {
        declared.extend(
            tasks
                .iter()
                .enumerate()
                .map(|(index, task)| (task.id, index)),
        );
    }
    let duplicates = repeats
        .into_iter()
        .map(|(id, entry)| (declared[id], entry))
        .collect();
    (tasks, duplicates)
}

/// Of two headings for one task, the one with numbered boxes beneath it is the task's and the other a recap.
/// Returns whether both have them.
fn add_heading(
    task: &mut Task,
    entries: &[Entry],
    heading: usize,
    mut has_boxes: impl FnMut(usize) -> bool,
) -> bool {
    let is_box = claim(&entries[task.entry]) == Claim::Box;
    match if is_box {
        task.heading.as_mut()
    } else {
        Some(&mut task.entry)
    } {
        None => task.heading = Some(heading),
        Some(_) if !has_boxes(heading) => {}
        Some(first) if has_boxes(*first) => return true,
        Some(recap) => *recap = heading,
    }
    false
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
    beneath(entries, heading)
        .filter(|entry| entry.checkbox().is_some())
        .filter_map(|entry| entry.id)
}

fn is_below(id: &str, parent: &str) -> bool {
    id.strip_prefix(parent)
        .is_some_and(|rest| rest.starts_with('.'))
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
            (
                Shape::Heading {
                    form: HeadingForm::Group,
                    ..
                },
                Some(id),
            ) => {
                let section = index + 1..index + 1 + beneath(entries, index).count();
                found.extend(section.filter(|&other| zero_of(other) == Some(id)));
            }
            (Shape::Box(checkbox), Some(id)) => {
                found.extend(
                    checkbox
                        .within
                        .filter(|&outer| zero_of(outer).is_some_and(|n| is_below(id, n))),
                );
            }
            _ => {}
        }
    }
    let box_ids: FxHashSet<&str> = entries
        .iter()
        .filter_map(|entry| entry.checkbox().and(entry.id))
        .collect();
    found.retain(|&index| zero_of(index).is_some_and(|id| !box_ids.contains(id)));
    found
}

//! The parts of a list that may be work, and are not among its tasks.

use rustc_hash::FxHashSet;

use super::TaskList;
use super::declarations::beneath;
use crate::source::Span;
use crate::syntax::markdown::{Checkbox, Entry, HeadingForm, Mark, NearMiss, NearMissKind, id};

impl<'a> TaskList<'a> {
    /// The near misses that are likely to be tasks, given the rest of the list.
    pub fn unread_lines(&self) -> Vec<&NearMiss<'a>> {
        if self.outline.near_misses.is_empty() || !self.format.is_written_by_hand() {
            return Vec::new();
        }
        let task_lists = self.lists_with_tasks();
        let has_heading_tasks = self.indices().any(|task| {
            self.entry(task)
                .heading_form()
                .is_some_and(|form| form != HeadingForm::Numbered)
        });
        let ids = self.indices().filter_map(|task| self.entry(task).id);
        let series: FxHashSet<&str> = ids.map(id::series).collect();
        let mut unread = Vec::new();
        let mut has_other_heading = false;
        for miss in &self.outline.near_misses {
            // A line about a task that was read elsewhere is a summary or an example.
            let is_known = miss.id.is_some_and(|id| self.find(id).is_some());
            let is_among_tasks = miss.list.is_some_and(|list| task_lists.contains(&list));
            let is_likely = match miss.kind {
                NearMissKind::IdBeforeBox | NearMissKind::RepeatedId => true,
                _ if is_known => false,
                NearMissKind::NoBox => is_among_tasks && !self.titles_subtasks(miss),
                NearMissKind::TableRow => miss.id.is_some_and(|id| {
                    series.contains(id::series(id))
                        || (series.is_empty() && !id::is_bare_number(id))
                }),
                NearMissKind::SignForBox => {
                    is_among_tasks || miss.id.is_some_and(|id| self.could_have(id))
                }
                NearMissKind::BoldTitle => has_heading_tasks,
                // One is enough to show the shape.
                NearMissKind::OtherHeading => !std::mem::replace(&mut has_other_heading, true),
                _ => true,
            };
            if is_likely {
                unread.push(miss);
            }
        }
        unread
    }

    /// The boxes with no id in a markdown list whose other items have one, less those that are near
    /// misses as well.
    pub fn unnumbered_boxes(&self) -> Vec<&Entry<'a>> {
        let mut boxes: Vec<&Entry> = self.other_boxes().collect();
        // Where the tool decides what a box is, none is left over.
        if boxes.is_empty() || self.format.unnumbered_boxes().is_some() {
            return Vec::new();
        }
        let task_lists = self.lists_with_tasks();
        let near_misses: FxHashSet<_> = self.unread_lines().iter().map(|miss| miss.span).collect();
        boxes.retain(|entry| {
            entry
                .checkbox()
                .is_some_and(|checkbox| task_lists.contains(&checkbox.list))
                && !near_misses.contains(&entry.line)
        });
        boxes
    }

    /// The lines of the open boxes that are neither tasks nor the checklist of one.
    pub fn open_boxes(&self) -> Vec<Span> {
        let entries = &self.outline.entries;
        let mut in_checklists = FxHashSet::default();
        for task in self.indices().filter(|&task| self.tree.is_leaf(task)) {
            if self.entry(task).heading_level().is_some() {
                in_checklists
                    .extend(beneath(entries, self.tasks[task].entry).map(|entry| entry.line));
            }
        }
        let outside = self
            .other_boxes()
            .filter(|entry| !in_checklists.contains(&entry.line));
        let is_open = |checkbox: &Checkbox| {
            checkbox.within.is_none()
                && !checkbox.is_optional
                && !matches!(checkbox.mark, Mark::Ticked | Mark::NotApplicable)
        };
        outside
            .filter(|entry| entry.checkbox().is_some_and(is_open))
            .map(|entry| entry.line)
            .collect()
    }

    /// As `- 1. Domain layer` does above the box of 1.1.
    fn titles_subtasks(&self, miss: &NearMiss) -> bool {
        let entries = &self.outline.entries;
        let next = entries.partition_point(|entry| entry.line.start < miss.span.start);
        let next_id = entries.get(next).and_then(|entry| entry.id);
        next_id.is_some_and(|next| id::prefixes(next).any(|parent| Some(parent) == miss.id))
    }

    fn lists_with_tasks(&self) -> FxHashSet<usize> {
        let boxes = self.indices().filter_map(|task| self.checkbox(task));
        boxes.map(|checkbox| checkbox.list).collect()
    }

    /// Whether the id is hardly a figure, such as the 2.5 of `⚠️ 2.5 hours`.
    fn could_have(&self, id: &str) -> bool {
        !id::series(id).is_empty()
            || id::is_bare_number(id)
            || self.tasks.is_empty()
            || id::prefixes(id).any(|parent| self.find(parent).is_some())
    }
}

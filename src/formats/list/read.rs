//! From a list's text to a [`TaskList`].

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::declarations::{self, declare};
use super::{Duplicate, ListTask, TaskList, line_ids};
use crate::formats::{self, Format};
use crate::model::{ListIndex, Tree};
use crate::source::{Source, TASK_LIMIT};
use crate::syntax::markdown::{self, NearMissKind, Outline, Unnumbered, id};

impl<'a> TaskList<'a> {
    /// Reads a list as it is beside a `tasks.json`, where a task needs an id.
    pub fn parse(source: &'a Arc<Source>) -> Self {
        Self::parse_as(source, formats::of(source))
    }

    pub fn parse_as(source: &'a Arc<Source>, format: &'static dyn Format) -> Self {
        Self::read(source, format, Unnumbered::AreChecks)
    }

    /// Reads a list that has no `tasks.json`, and so may have line ids.
    pub fn parse_alone(source: &'a Arc<Source>) -> Self {
        Self::parse_alone_as(source, formats::of(source))
    }

    pub fn parse_alone_as(source: &'a Arc<Source>, format: &'static dyn Format) -> Self {
        if let Some(unnumbered) = format.unnumbered_boxes() {
            return Self::read(source, format, unnumbered);
        }
        let list = Self::read(source, format, Unnumbered::AreChecks);
        if !list.tasks.is_empty() || !line_ids::are_called_for(&list.outline) {
            return list;
        }

        Self::read(source, format, Unnumbered::AreTasks)
    }

    /// The same list with each repeat of an id as a task of its own, and with mistyped boxes passed
    /// over. That will do to hold it against another version, but for nothing that writes.
    pub fn read_leniently(&self) -> Self {
        Self::read_with(self.source, self.format, self.unnumbered, true)
    }

    /// Reads another version in the same way as this one, and [leniently](Self::read_leniently) if need be.
    pub fn parse_version<'e>(&self, source: &'e Arc<Source>) -> TaskList<'e> {
        let list = self.parse_edited(source);
        if list.is_sound() {
            list
        } else {
            list.read_leniently()
        }
    }

    /// Reads an edited text in the same way as this one.
    pub fn parse_edited<'e>(&self, source: &'e Arc<Source>) -> TaskList<'e> {
        TaskList::read(source, self.format, self.unnumbered)
    }

    fn read(source: &'a Arc<Source>, format: &'static dyn Format, unnumbered: Unnumbered) -> Self {
        Self::read_with(source, format, unnumbered, false)
    }

    fn read_with(
        source: &'a Arc<Source>,
        format: &'static dyn Format,
        unnumbered: Unnumbered,
        is_lenient: bool,
    ) -> Self {
        let mut outline = markdown::outline(&source.text, format.grammar(), unnumbered);
        let line_tasks = match unnumbered {
            Unnumbered::AreChecks => Vec::new(),
            _ => line_ids::tasks(&outline.entries, source),
        };
        let (mut tasks, mut duplicates) = declare(&mut outline, &source.text, line_tasks);
        let exceeded_limit = exceeded_limit(&outline, tasks.len() + duplicates.len());
        if exceeded_limit.is_some() {
            (outline, tasks, duplicates) = Default::default();
        }
        if is_lenient {
            for Duplicate { task, entry } in duplicates.drain(..) {
                tasks.push(ListTask::new(tasks[task].id.clone(), entry));
            }
            tasks.sort_by_key(|task| task.entry);
            for miss in &mut outline.near_misses {
                if miss.kind == NearMissKind::MistypedBox {
                    miss.kind = NearMissKind::LooseBox;
                }
            }
        }
        let mut by_id = FxHashMap::with_capacity_and_hasher(tasks.len(), Default::default());
        for (index, task) in tasks.iter_enumerated() {
            by_id.insert(task.id.clone(), index);
            if let Some(written) = outline.entries[task.entry].id
                && written.len() != task.id.len()
            {
                by_id.entry(written.into()).or_insert(index);
            }
        }
        let mut parents: TiVec<ListIndex, Option<ListIndex>> = tasks
            .iter()
            .map(|task| id::prefixes(&task.id).find_map(|id| by_id.get(id).copied()))
            .collect();
        if is_lenient {
            declarations::prefer_nearest_parents(&tasks, &mut parents);
        }
        if unnumbered != Unnumbered::AreChecks {
            line_ids::set_parents(&outline.entries, &tasks, &mut parents);
        }
        let mut list = Self {
            source,
            format,
            wave_block: format.wave_block(&outline, source),
            closure: markdown::closure(&source.text),
            exceeded_limit,
            outline,
            tasks,
            tree: Tree::new(parents.into_iter()),
            duplicates,
            by_id,
            unnumbered,
        };
        list.read_own_statuses();
        list.derive_duties();
        list.derive_statuses();
        list
    }
}

fn exceeded_limit(outline: &Outline, tasks: usize) -> Option<&'static str> {
    let prerequisites: usize = outline
        .entries
        .iter()
        .map(|entry| entry.prerequisites.len())
        .sum();
    if tasks > TASK_LIMIT {
        Some("100,000 tasks")
    } else if outline.is_cut_short() {
        Some("100,000 tasks, or 500,000 headings and boxes")
    } else if prerequisites > 5 * TASK_LIMIT {
        Some("500,000 prerequisites")
    } else {
        None
    }
}

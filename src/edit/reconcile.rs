//! Applies a comparison to `tasks.json`: the writing half of `sync` and `update`.

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};
use typed_index_collections::TiVec;

use super::{Edit, EditOptions};
use crate::analysis::Pair;
use crate::compare::Change;
use crate::formats::agent_os::{Document, Field};
use crate::model::{JsonIndex, ListIndex, Status};
use crate::plan::estimated_minutes;
use crate::source::text::{clip, quoted};

/// A `task` here is an index in the markdown, and a `record` an index in the document.
pub struct Reconciler<'r> {
    pair: Pair<'r, 'r>,
    pub document: Document<'r>,
    /// For each task, its record. Those of new tasks are past the JSON's own.
    pub records: TiVec<ListIndex, JsonIndex>,
    pub now: String,
    changes: Vec<String>,
}

impl<'r> Reconciler<'r> {
    /// Opens the JSON with the markdown's ids, and with a pending record for each new task.
    pub fn new(pair: Pair<'r, 'r>, options: &EditOptions) -> Self {
        let mut reconciler = Self {
            pair,
            document: Document::open(pair.file),
            records: TiVec::new(),
            now: options.timestamp(),
            changes: Vec::new(),
        };
        reconciler.renumber();
        for task in pair.list.indices() {
            let record = match pair.comparison.json_of[task] {
                Some(record) => record,
                None => reconciler.add(task),
            };
            reconciler.records.push(record);
        }
        reconciler
    }

    /// Makes every other change, and puts the new text in the edit.
    pub fn write(mut self, edit: &mut Edit) {
        self.reword();
        for task in self.records.keys() {
            self.set_relatives(task);
            self.set_status(task);
        }
        self.follow_in_plan();
        self.arrange();
        let was_stale = self.document.recount(&|id| self.pair.list.is_optional(id));
        if was_stale && self.changes.is_empty() {
            self.changes.push("totals corrected".to_owned());
        }
        edit.changes.extend(self.changes);
        edit.after.json = Some(self.document.finish(&self.now));
    }

    /// Adds a line to what the user is told.
    pub fn note(&mut self, task: ListIndex, what: impl Display) {
        self.changes
            .push(format!("{}: {what}", clip(self.pair.right_id(task))));
    }

    /// Gives each matched task its id in the markdown, and drops references to the removed ones.
    fn renumber(&mut self) {
        let Pair {
            file, comparison, ..
        } = self.pair;
        let mut new_ids: FxHashMap<&str, Option<&str>> = FxHashMap::default();
        for record in comparison.extra_tasks() {
            let description = file.tasks[record]
                .description
                .as_deref()
                .unwrap_or_default();
            self.changes.push(format!(
                "{}: removed {}",
                clip(file.id(record)),
                quoted(description)
            ));
            new_ids.insert(file.id(record), None);
        }
        for task in comparison.matches() {
            let (old, new) = (file.id(task.json), self.pair.right_id(task.markdown));
            if old != new {
                self.note(task.markdown, format!("renumbered from {}", clip(old)));
                new_ids.insert(old, Some(new));
            }
        }
        if !new_ids.is_empty() {
            self.document
                .rename(&|id| new_ids.get(id).unwrap_or(&Some(id)).map(str::to_owned));
        }
    }

    fn add(&mut self, task: ListIndex) -> JsonIndex {
        let description = self.pair.list.description(task);
        self.note(task, format!("added {}", quoted(description)));
        let (parent, subtasks) = self.relatives(task);
        let record = self.document.add_task();
        let id = self.pair.right_id(task);
        self.document
            .task(record)
            .initialise(id, parent, description, &subtasks);
        record
    }

    fn reword(&mut self) {
        let Pair {
            list, comparison, ..
        } = self.pair;
        for &change in &comparison.changes {
            let (task, field, text) = match change {
                Change::Description(task) => {
                    (task, Field::Description, list.description(task.markdown))
                }
                Change::Blocker(task) => {
                    let blocker = list.blocker(task.markdown);
                    (
                        task,
                        Field::Blocker,
                        blocker.map_or("", |blocker| &blocker.reason),
                    )
                }
                _ => continue,
            };
            let mut record = self.document.task(task.json);
            if record.text(field) != Some(text) {
                record.set_text(field, text);
                self.note(
                    task.markdown,
                    format!("{} is now {}", field.key(), quoted(text)),
                );
            }
        }
    }

    /// Makes `type`, `parent` and `subtasks` say what the markdown's ids do.
    fn set_relatives(&mut self, task: ListIndex) {
        let Pair {
            list,
            file,
            comparison,
        } = self.pair;
        let Some(index) = comparison.json_of[task] else {
            return;
        };
        let (parent, subtasks) = self.relatives(task);
        let mut record = self.document.task(index);
        let has_moved = !record.has_parent(parent);
        if has_moved {
            record.set_parent(parent);
        }
        let lists_subtasks = match record.subtasks() {
            Some(listed) => is_same_set(&listed, &subtasks),
            // Some tools write no such list.
            None => subtasks.is_empty() || !file.tree.is_leaf(index),
        };
        if !lists_subtasks {
            record.set_subtasks(&subtasks);
        }
        match parent {
            Some(parent) if has_moved => {
                self.note(task, format!("now a subtask of {}", clip(parent)))
            }
            None if has_moved => self.note(task, "now a top-level task"),
            _ => {}
        }
        let has_new_subtask = list
            .tree
            .children(task)
            .any(|child| comparison.json_of[child].is_none());
        if !lists_subtasks && !has_new_subtask {
            self.note(task, "`subtasks` corrected");
        }
    }

    fn set_status(&mut self, task: ListIndex) {
        let Pair {
            list, comparison, ..
        } = self.pair;
        let status = comparison.right_status[task];
        let mut record = self.document.task(self.records[task]);
        let Some(old) = record.status().filter(|&old| old != status) else {
            return;
        };
        record.set_status(status, list.tree.is_leaf(task), Some(&self.now));
        if let (Status::Blocked, Some(blocker)) = (status, list.blocker(task)) {
            record.set_text(Field::Blocker, &blocker.reason);
        }
        if comparison.json_of[task].is_some() {
            self.note(task, format!("{old} -> {status}"));
        }
    }

    /// If there is a plan, each task that has become a top-level one must be in it, and its totals
    /// must count the tasks that have come and gone.
    fn follow_in_plan(&mut self) {
        let Pair {
            list,
            file,
            comparison,
        } = self.pair;
        if file.waves.is_empty() {
            return;
        }
        let seated: FxHashSet<&str> = file.seats().map(|seat| &*seat.item.text).collect();
        let mut minutes = Vec::new();
        for record in comparison
            .extra_tasks()
            .filter(|&record| seated.contains(file.id(record)))
        {
            minutes.push(-(estimated_minutes(&file.tree, record) as f64));
        }
        for task in list.tree.top_level() {
            let is_planned = match comparison.json_of[task] {
                Some(record) => file.is_top_level(record) || seated.contains(file.id(record)),
                // A wave may have named it before it existed.
                None => seated.contains(list.id(task)) && file.find(list.id(task)).is_none(),
            };
            if !is_planned {
                let estimate = estimated_minutes(&list.tree, task);
                self.document.add_wave(self.records[task], estimate);
                minutes.push(estimate as f64);
            }
        }
        if !minutes.is_empty() {
            self.document.retime_plan(minutes.iter().sum());
        }
    }

    /// Deletes the removed records, and puts each new one after that of the task before it.
    fn arrange(&mut self) {
        let Pair {
            file, comparison, ..
        } = self.pair;
        let mut first = Vec::new();
        let mut slots: TiVec<JsonIndex, Vec<JsonIndex>> =
            file.indices().map(|record| vec![record]).collect();
        for record in comparison.extra_tasks() {
            slots[record].clear();
        }
        let mut slot = &mut first;
        for &record in &self.records {
            if record < file.tasks.next_key() {
                slot = &mut slots[record];
            } else {
                slot.push(record);
            }
        }
        self.document
            .arrange(first.into_iter().chain(slots.into_iter().flatten()));
    }

    /// The ids of a task's parent and subtasks.
    fn relatives(&self, task: ListIndex) -> (Option<&'r str>, Vec<&'r str>) {
        let pair = self.pair;
        let parent = pair
            .list
            .tree
            .parent(task)
            .map(|parent| pair.right_id(parent));
        (
            parent,
            pair.list
                .tree
                .children(task)
                .map(|child| pair.right_id(child))
                .collect(),
        )
    }
}

fn is_same_set(listed: &[&str], wanted: &[&str]) -> bool {
    let distinct: FxHashSet<&str> = listed.iter().copied().collect();
    listed.len() == wanted.len() && wanted.iter().all(|id| distinct.contains(id))
}

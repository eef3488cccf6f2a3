//! Changes to a whole `tasks.json`, in the layout that it has.

use std::sync::Arc;

use serde_json::json;
use typed_index_collections::TiVec;

use super::waves::{COMPUTED_WAVES, PLANNED_WAVES};
use super::{Field, Record, TaskFile, Version, totals};
use crate::model::{JsonIndex, Tasks};
use crate::source::{Source, paths};
use crate::syntax::json::{Editable, Json, Member};

/// A task's lists of other tasks' ids.
const ID_LISTS: [Field; 5] = [
    Field::Subtasks,
    Field::DependsOn,
    Field::BlockedBy,
    Field::Blocks,
    Field::CanParallelWith,
];

/// Gives an id's new name, or nothing to drop it.
pub type Renaming<'r> = &'r dyn Fn(&str) -> Option<String>;

/// A file that is complete and passes its schema, so a task's index is its place in `tasks`.
pub struct Document<'a> {
    pub(super) json: Editable<'a>,
    source: &'a Arc<Source>,
    version: Version,
    waves_path: &'static str,
    next_wave: u64,
}

impl<'a> Document<'a> {
    /// The text of a file with no tasks yet. `root_name` names a spec that is the project's root.
    pub fn empty_text(folder: &str, root_name: &str, now: &str) -> String {
        let (name, path) = match folder {
            "" => (root_name, "."),
            _ => (paths::name(folder), folder),
        };
        let document = json!({
            "version": Version::V2_0.name(),
            "spec": name,
            "spec_path": format!("{path}/"),
            "created": now,
            "updated": now,
            "tasks": [],
            "summary": totals::summary(&Tasks::default()),
        });
        format!("{document:#}\n")
    }

    pub fn open(file: &TaskFile<'a>) -> Self {
        let source = file.locator.source;
        let last_wave = file.waves.iter().map(|wave| wave.number).max();
        Self {
            json: Editable::parse(&source.text).expect("a task file was read from strict JSON"),
            source,
            version: file.version,
            waves_path: file.waves_path(),
            next_wave: last_wave.map_or(file.first_wave_number(), |last| last.saturating_add(1)),
        }
    }

    pub fn root(&self) -> &Json<'a> {
        &self.json.root
    }

    pub fn record(&self, index: JsonIndex) -> Option<&Json<'a>> {
        match self.json.root.get("tasks")? {
            Json::Array(tasks) => Some(&tasks.entries.get(usize::from(index))?.value),
            _ => None,
        }
    }

    pub fn waves(&self) -> Option<&Json<'a>> {
        self.json.root.get(self.waves_path)
    }

    /// The same file with other content, which must still have an array of tasks.
    pub fn with_root(&self, root: Json<'a>) -> Self {
        Self {
            json: self.json.with_root(root),
            ..*self
        }
    }

    pub fn task(&mut self, index: JsonIndex) -> Record<'_, 'a> {
        let version = self.version;
        Record {
            object: &mut self.tasks()[usize::from(index)].value,
            version,
        }
    }

    /// Adds an empty object at the end of `tasks`, and returns its index.
    pub fn add_task(&mut self) -> JsonIndex {
        let tasks = self.tasks();
        tasks.push(Member::element(json!({}).into()));
        JsonIndex::from(tasks.len() - 1)
    }

    /// Keeps only these tasks, in this order.
    pub fn arrange(&mut self, order: impl Iterator<Item = JsonIndex>) {
        let tasks = self.tasks();
        let mut old: TiVec<JsonIndex, Option<Member>> = tasks.drain(..).map(Some).collect();
        tasks.extend(order.filter_map(|index| old[index].take()));
    }

    /// Renames each task and every reference to it. A dropped task loses only the references.
    pub fn rename(&mut self, renaming: Renaming) {
        let root = &mut self.json.root;
        for task in root.elements_mut("tasks") {
            for key in ["id", "parent"] {
                if let Some(new) = task.get_str(key).and_then(renaming) {
                    task.set(key, new);
                }
            }
            for field in ID_LISTS {
                rename_elements(task.get_mut(field.path()), renaming);
            }
            for group in task.elements_mut("subtask_execution/groups") {
                rename_elements(group.get_mut("subtasks"), renaming);
            }
            rename_keys(task.get_mut("predecessor_artifacts"), renaming);
        }
        for path in [PLANNED_WAVES, COMPUTED_WAVES] {
            let Some(waves) = root.array_mut(path) else {
                continue;
            };
            waves.retain_mut(|wave| !rename_elements(wave.value.get_mut("tasks"), renaming));
        }
        if let Some(graph) = root.get_mut("computed/dependency_graph") {
            for awaited in graph.members_mut().into_iter().flatten() {
                rename_elements(Some(&mut awaited.value), renaming);
            }
            rename_keys(Some(graph), renaming);
        }
    }

    /// Gives a task a last wave of its own, since nothing says what it may run beside.
    pub fn add_wave(&mut self, task: JsonIndex, minutes: usize) {
        let number = self.next_wave;
        self.next_wave = number.saturating_add(1);
        let tasks = json!([self.task(task).text(Field::Id)]);
        let wave = if self.waves_path == COMPUTED_WAVES {
            json!({"depth": number, "tasks": tasks})
        } else {
            self.task(task).set_wave(number);
            json!({
                "wave_id": number,
                "tasks": tasks,
                "rationale": "Added after the plan was made",
                "estimated_duration_minutes": minutes,
            })
        };
        if let Some(waves) = self.json.root.array_mut(self.waves_path) {
            waves.push(Member::element(wave.into()));
        }
    }

    /// Corrects each stale total and percentage, and returns whether there was one. The edited text
    /// is read back for this, so that they are judged exactly as `check` will judge them.
    pub fn recount(&mut self, is_optional: &dyn Fn(&str) -> bool) -> bool {
        let printed = self.print();
        let Some(file) = TaskFile::read_edited(&printed) else {
            return false;
        };
        let mut was_stale = self.correct_summary(&file);
        for (task, read) in file.tasks.iter_enumerated() {
            if let Some(stale) = file.stale_progress(task, is_optional) {
                self.task(JsonIndex::from(read.index))
                    .object
                    .replace(Field::Progress.path(), stale.right);
                was_stale = true;
            }
        }
        was_stale
    }

    /// Corrects the totals that are stale in `file`, which is this document as read. Returns whether
    /// there was one.
    pub fn correct_summary(&mut self, file: &TaskFile) -> bool {
        let stale_totals = file.stale_totals();
        for stale in &stale_totals {
            self.json
                .root
                .replace(&format!("summary/{}", stale.total.key()), stale.right);
        }
        !stale_totals.is_empty()
    }

    pub fn print(&self) -> Arc<Source> {
        self.source.with_text(self.json.print())
    }

    /// The edited file, with `updated` set if anything else has changed.
    pub fn finish(mut self, now: &str) -> Arc<Source> {
        let printed = self.print();
        if printed.text == self.source.text {
            return printed;
        }
        self.json.root.replace("updated", now);
        self.print()
    }

    fn tasks(&mut self) -> &mut Vec<Member<'a>> {
        self.json
            .root
            .array_mut("tasks")
            .expect("a complete file has an array of tasks")
    }
}

/// Returns whether that emptied the array.
fn rename_elements(ids: Option<&mut Json>, renaming: Renaming) -> bool {
    let Some(Json::Array(ids)) = ids else {
        return false;
    };
    let had_any = !ids.entries.is_empty();
    ids.entries.retain_mut(|entry| {
        let Some(old) = entry.value.as_str() else {
            return true;
        };
        let Some(new) = renaming(old) else {
            return false;
        };
        entry.value.assign(json!(new).into());
        true
    });
    had_any && ids.entries.is_empty()
}

fn rename_keys(object: Option<&mut Json>, renaming: Renaming) {
    let Some(members) = object.and_then(Json::members_mut) else {
        return;
    };
    members.retain_mut(|member| {
        let Some(new) = renaming(&member.key.value) else {
            return false;
        };
        if new != member.key.value {
            member.key = new.as_str().into();
        }
        true
    });
}

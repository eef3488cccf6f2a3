//! From a parsed `tasks.json` to a [`TaskFile`].

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::file::Duplicate;
use super::totals::Total;
use super::{JsonTask, StoredWave, TaskFile, TaskType, Version};
use crate::formats::ArrayItem;
use crate::formats::schema::SchemaError;
use crate::model::{Status, Tree};
use crate::source::Source;
use crate::syntax::json::{self, Locator, Node};

impl<'a> TaskFile<'a> {
    pub fn read(
        source: &'a Arc<Source>,
        root: Node<'_, 'a>,
        version: Version,
        schema_errors: &[SchemaError],
    ) -> Self {
        let mut file = Self {
            version,
            spec: root.get("spec").and_then(Node::string),
            tasks: TiVec::new(),
            tree: Tree::default(),
            is_complete: false,
            duplicates: Vec::new(),
            waves: Vec::new(),
            has_computed_waves: false,
            summary: read_summary(root),
            by_id: FxHashMap::default(),
            locator: Locator::new(source),
        };
        if let Some(array) = root.get("tasks")
            && let Some(length) = array.array_len()
        {
            file.tasks.resize_with(length, JsonTask::default);
            for (index, (task, node)) in file.tasks.iter_mut().zip(array.elements()).enumerate() {
                task.index = index;
                read_task(task, node, version);
            }
            file.tasks.retain(|task| !task.id.is_empty());
            file.is_complete = file.tasks.len() == length;
        }
        for error in schema_errors {
            file.forget(error);
        }
        file.index_tasks();
        file.read_waves(root);
        file
    }

    /// Reads a text that an edit has just printed, and so needs no schema.
    pub fn read_edited(source: &'a Arc<Source>) -> Option<Self> {
        let document = json::Document::parse(source).ok()?;
        let version = Version::of(document.root()).ok()?;
        Some(Self::read(source, document.root(), version, &[]))
    }

    /// Makes a value that our own schema rejects unknown.
    fn forget(&mut self, error: &SchemaError) {
        let is_rejected = error.problem.is_error() && error.file.is_none();
        if let Some((task, steps)) = self.task_at(&error.pointer) {
            let task = &mut self.tasks[task];
            match steps.first().map(String::as_str) {
                Some("parallelization") => task.has_mistyped_plan = true,
                _ if !is_rejected => {}
                Some("status") => task.status = None,
                Some("progress_percent") => task.progress = None,
                Some("type" | "task_type" | "parent") => {
                    task.kind = None;
                    task.has_unknown_place = true;
                }
                // It still says that work began.
                Some("started_at") => task.started_at = Some(Cow::Borrowed("")),
                _ => {}
            }
        } else if is_rejected {
            if error.pointer == "/spec" {
                self.spec = None;
            }
            self.summary
                .retain(|(total, _)| total.pointer() != error.pointer);
        }
    }

    fn index_tasks(&mut self) {
        self.by_id.reserve(self.tasks.len());
        for (again, task) in self.tasks.iter_enumerated() {
            let first = *self.by_id.entry(task.id.clone()).or_insert(again);
            if first != again {
                self.duplicates.push(Duplicate { first, again });
            }
        }
        let parents = self
            .tasks
            .iter()
            .map(|task| self.find(task.parent.as_deref()?));
        self.tree = Tree::new(parents);
    }

    fn read_waves(&mut self, root: Node<'_, 'a>) {
        let mut waves = root
            .get("execution_strategy")
            .and_then(|plan| plan.get("waves"));
        if waves.is_none() && !self.version.stores_a_plan() {
            self.has_computed_waves = true;
            waves = root
                .get("computed")
                .and_then(|computed| computed.get("waves"));
        }
        let Some(waves) = waves else { return };
        let waves = waves
            .elements()
            .enumerate()
            .map(|(index, wave)| self.read_wave(index, wave));
        self.waves = waves.collect::<Option<_>>().unwrap_or_default();
    }

    fn read_wave(&self, index: usize, wave: Node<'_, 'a>) -> Option<StoredWave<'a>> {
        Some(StoredWave {
            index,
            number: wave
                .get(self.wave_number_key())?
                .whole_number(self.first_wave_number())?,
            tasks: ArrayItem::all(wave.get("tasks")?)?,
            minutes: wave
                .get("estimated_duration_minutes")
                .and_then(Node::number),
        })
    }
}

fn read_summary(root: Node) -> Vec<(Total, f64)> {
    let mut summary = Vec::new();
    for (key, value) in root.get("summary").into_iter().flat_map(Node::members) {
        if let (Some(total), Some(number)) = (Total::from_key(key), value.number()) {
            summary.push((total, number));
        }
    }
    summary
}

fn read_task<'a>(task: &mut JsonTask<'a>, node: Node<'_, 'a>, version: Version) {
    let is_v4 = version == Version::V4_0;
    for (key, value) in node.members() {
        match key {
            "id" => task.id = value.string().unwrap_or_default(),
            "type" if !is_v4 => {
                task.kind = match value.text() {
                    Some("parent") => Some(TaskType::Parent),
                    Some(_) => Some(TaskType::Subtask),
                    None => None,
                };
            }
            "task_type" if is_v4 => {
                task.is_infrastructure = value.text().is_some_and(|kind| kind != "implementation");
            }
            "parent" => task.parent = value.string(),
            "subtasks" => task.subtasks = ArrayItem::all(value),
            "description" => task.description = value.string(),
            "status" => task.status = value.text().and_then(Status::from_name),
            "progress_percent" => task.progress = value.number(),
            "started_at" => task.started_at = value.string(),
            "completed_at" => task.completed_at = value.string(),
            "blocker" => task.blocker = value.string(),
            "depends_on" => task.depends_on = strings(value),
            "shared_files" if is_v4 => {
                task.files = strings(value);
                task.has_own_files = true;
            }
            "parallelization" => read_parallelization(task, value),
            _ => {}
        }
    }
}

fn read_parallelization<'a>(task: &mut JsonTask<'a>, node: Node<'_, 'a>) {
    for (key, value) in node.members() {
        match key {
            "wave" => task.wave = value.whole_number(1),
            "blocked_by" => task.blocked_by = strings(value),
            "blocks" => task.blocks = ArrayItem::all(value),
            "can_parallel_with" => task.can_parallel_with = strings(value),
            "shared_files" => {
                task.files = strings(value);
                task.has_own_files = false;
            }
            _ => {}
        }
    }
}

fn strings<'a>(array: Node<'_, 'a>) -> Vec<ArrayItem<'a>> {
    ArrayItem::all(array).unwrap_or_default()
}

//! What sync writes that was not there before: a file, a task, a wave.

use serde_json::{Value, json};

use super::Surroundings;
use super::document::{Object, array_at};
use crate::model::totals::Field;
use crate::model::{Status, TaskList, Version};
use crate::source::paths;
use crate::source::time;

/// A `tasks.json` with no tasks yet.
pub fn empty_file(folder: &str, surroundings: &Surroundings) -> String {
    let now = time::format(surroundings.now);
    let summary: Object = Field::STANDARD
        .iter()
        .map(|field| (field.key().to_owned(), 0.into()))
        .collect();
    let (name, path) = if folder.is_empty() {
        (surroundings.root_name, ".")
    } else {
        (paths::name(folder), folder)
    };
    let document = json!({
        "version": Version::V2_0.name(),
        "spec": name,
        "spec_path": format!("{path}/"),
        "created": now,
        "updated": now,
        "tasks": [],
        "summary": summary,
    });
    format!("{document:#}\n")
}

/// A pending task. The caller gives it its status.
pub fn task(
    list: &TaskList,
    listed: usize,
    parent: Option<&str>,
    subtasks: Vec<&str>,
    version: Version,
) -> Object {
    let mut task = Object::new();
    let mut set = |key: &str, value: Value| drop(task.insert(key.to_owned(), value));
    set("id", list.tasks[listed].id.into());
    match version {
        Version::V4_0 => set("task_type", "implementation".into()),
        _ => set("type", kind(parent).into()),
    }
    if let Some(parent) = parent {
        set("parent", parent.into());
    }
    set("description", list.description(listed).into());
    set("status", Status::Pending.name().into());
    if version == Version::V4_0 {
        set("depends_on", json!([]));
    }
    let is_leaf = subtasks.is_empty();
    if parent.is_none() || !is_leaf {
        set("subtasks", subtasks.into());
        set("progress_percent", 0.into());
    }
    if is_leaf {
        set("attempts", 0.into());
    }
    set("completed_at", Value::Null);
    task
}

pub fn kind(parent: Option<&str>) -> &'static str {
    if parent.is_some() {
        "subtask"
    } else {
        "parent"
    }
}

/// The waves that new top-level tasks are added to.
pub struct LastWaves {
    is_computed: bool,
    next_number: u64,
    added: Vec<Value>,
}

impl LastWaves {
    pub fn after(last_number: Option<u64>, is_computed: bool) -> Self {
        let first = u64::from(!is_computed);
        Self {
            is_computed,
            next_number: last_number.map_or(first, |last| last.saturating_add(1)),
            added: Vec::new(),
        }
    }

    /// Gives the task a wave of its own, since nothing says what it may run beside.
    pub fn add(&mut self, task: &mut Object, minutes: usize) {
        let (number, tasks) = (self.next_number, json!([task.get("id")]));
        self.next_number = number.saturating_add(1);
        if self.is_computed {
            return self.added.push(json!({"depth": number, "tasks": tasks}));
        }
        self.added.push(json!({
            "wave_id": number,
            "tasks": tasks,
            "rationale": "Added after the plan was made",
            "estimated_duration_minutes": minutes,
        }));
        let fresh = json!({"wave": number, "can_parallel_with": [], "blocked_by": [], "blocks": [], "shared_files": []});
        task.entry("parallelization").or_insert(fresh)["wave"] = number.into();
    }

    pub fn write(self, document: &mut Value, pointer: &str) {
        if let Some(waves) = array_at(document, pointer) {
            waves.extend(self.added);
        }
    }
}

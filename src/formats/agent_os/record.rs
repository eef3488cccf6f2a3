//! Changes to one task of a `tasks.json`.

use serde_json::{Value, json};

use super::{Field, Version};
use crate::model::Status;
use crate::source::time::Moment;
use crate::syntax::json::Json;

/// What the markdown or a new plan can give back, and the bookkeeping of a tick.
const DISPOSABLE_KEYS: [&str; 15] = [
    "id",
    "type",
    "task_type",
    "parent",
    "description",
    "status",
    "subtasks",
    "progress_percent",
    "attempts",
    "completed_at",
    "duration_minutes",
    "parallelization",
    "depends_on",
    "isolation_score",
    "shared_files",
];
const PLAN_KEYS: [&str; 6] = [
    "wave",
    "can_parallel_with",
    "blocked_by",
    "blocks",
    "shared_files",
    "isolation_score",
];

/// A task's object. Tools differ in which keys they write, so most are changed only if present.
pub struct Record<'d, 'a> {
    pub(super) object: &'d mut Json<'a>,
    pub(super) version: Version,
}

impl Record<'_, '_> {
    /// Fills an empty object as a pending task.
    pub fn initialise(
        &mut self,
        id: &str,
        parent: Option<&str>,
        description: &str,
        subtasks: &[&str],
    ) {
        let is_v4 = self.version == Version::V4_0;
        self.object.set("id", id);
        if is_v4 {
            self.object.set("task_type", "implementation");
        }
        self.set_parent(parent);
        self.object.set("description", description);
        self.object.set("status", Status::Pending.name());
        if is_v4 {
            self.object.set("depends_on", json!([]));
        }
        if parent.is_none() || !subtasks.is_empty() {
            self.set_subtasks(subtasks);
            self.object.set("progress_percent", 0);
        }
        if subtasks.is_empty() {
            self.object.set("attempts", 0);
        }
        self.object.set("completed_at", Value::Null);
    }

    pub fn text(&self, field: Field) -> Option<&str> {
        self.object.get_str(field.path())
    }

    /// For a field that is a string of the task itself.
    pub fn set_text(&mut self, field: Field, text: &str) {
        self.object.set(field.key(), text);
    }

    pub fn status(&self) -> Option<Status> {
        Status::from_name(self.text(Field::Status)?)
    }

    /// Sets a status and the fields that would contradict it.
    pub fn set_status(&mut self, status: Status, is_leaf: bool, completed_at: Option<&str>) {
        let old = self.status();
        self.object.set("status", status.name());
        if old == Some(Status::Blocked) && status != Status::Blocked {
            self.clear_blocker();
        }
        if status == Status::Pass {
            if is_leaf && old != Some(Status::Pass) {
                self.object.replace("progress_percent", 100);
            }
            if is_leaf && self.attempts() == 0 {
                self.object.set("attempts", 1);
            }
            if self.text(Field::CompletedAt).is_none() {
                self.object.set("completed_at", completed_at);
            }
        } else if old == Some(Status::Pass) {
            if is_leaf {
                self.object.replace("progress_percent", 0);
            }
            self.object.replace("completed_at", Value::Null);
        }
    }

    pub fn clear_blocker(&mut self) {
        self.object.replace("blocker", Value::Null);
    }

    /// Counts an attempt, and notes when the first one began.
    pub fn start(&mut self, now: &str) {
        self.object
            .set("attempts", self.attempts().saturating_add(1));
        if self.text(Field::StartedAt).is_none() {
            self.object.set("started_at", now);
        }
    }

    pub fn record_duration(&mut self) {
        let start = self.text(Field::StartedAt).and_then(Moment::parse);
        let end = self.text(Field::CompletedAt).and_then(Moment::parse);
        if let (Some(start), Some(end)) = (start, end) {
            let seconds = (end.seconds - start.seconds).max(0);
            self.object.set("duration_minutes", (seconds + 30) / 60);
        }
    }

    /// Whether `parent` and `type` both say so.
    pub fn has_parent(&self, parent: Option<&str>) -> bool {
        let has_type =
            self.version == Version::V4_0 || self.text(Field::Type) == Some(kind(parent));
        has_type && self.text(Field::Parent) == parent
    }

    pub fn set_parent(&mut self, parent: Option<&str>) {
        if self.version != Version::V4_0 {
            self.object.set("type", kind(parent));
        }
        match parent {
            Some(parent) => self.object.set("parent", parent),
            None => self.object.remove("parent"),
        }
    }

    /// Nothing if it has no such list.
    pub fn subtasks(&self) -> Option<Vec<&str>> {
        Some(
            self.object
                .get("subtasks")?
                .elements()
                .filter_map(Json::as_str)
                .collect(),
        )
    }

    pub fn set_subtasks(&mut self, ids: &[&str]) {
        self.object.set("subtasks", ids);
    }

    /// The keys whose values nothing could give back if the task were deleted.
    pub fn irreplaceable_keys(&self) -> Vec<&str> {
        let mut keys = Vec::new();
        let plan = self
            .object
            .get("parallelization")
            .map_or(&[][..], Json::members);
        for (members, disposable) in [
            (self.object.members(), &DISPOSABLE_KEYS[..]),
            (plan, &PLAN_KEYS[..]),
        ] {
            for member in members {
                if !disposable.contains(&&*member.key.value) && !is_blank(&member.value) {
                    keys.push(&*member.key.value);
                }
            }
        }
        keys
    }

    pub(super) fn set_wave(&mut self, number: u64) {
        match self.object.get_mut("parallelization") {
            Some(plan) if !plan.is_null() => plan.set("wave", number),
            _ => self.object.set(
                "parallelization",
                json!({
                    "wave": number,
                    "can_parallel_with": [],
                    "blocked_by": [],
                    "blocks": [],
                    "shared_files": [],
                }),
            ),
        }
    }

    fn attempts(&self) -> u64 {
        self.object
            .get("attempts")
            .and_then(Json::as_f64)
            .unwrap_or(0.0) as u64
    }
}

fn kind(parent: Option<&str>) -> &'static str {
    if parent.is_some() {
        "subtask"
    } else {
        "parent"
    }
}

fn is_blank(value: &Json) -> bool {
    match value {
        Json::Literal(_) => value.is_null(),
        Json::String(text) => text.value.is_empty(),
        Json::Array(container) | Json::Object(container) => {
            container.entries.iter().all(|entry| is_blank(&entry.value))
        }
    }
}

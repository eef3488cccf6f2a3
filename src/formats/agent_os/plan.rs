//! A plan as `tasks.json` stores it.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Document, Field};
use crate::model::JsonIndex;
use crate::syntax::json::{Json, Member};

#[derive(Serialize)]
pub struct ExecutionStrategy<'a> {
    pub mode: Mode,
    pub waves: Vec<PlannedWave<'a>>,
    #[serde(serialize_with = "plain_number")]
    pub estimated_parallel_speedup: f64,
    pub max_concurrent_workers: usize,
    pub total_sequential_minutes: usize,
    pub total_parallel_minutes: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Sequential,
    ParallelWaves,
}

#[derive(Serialize)]
pub struct PlannedWave<'a> {
    pub wave_id: usize,
    pub tasks: Vec<&'a str>,
    pub rationale: String,
    pub estimated_duration_minutes: usize,
}

/// One top-level task's part in the plan.
#[derive(Serialize)]
pub struct Parallelization<'a> {
    pub wave: usize,
    pub can_parallel_with: Vec<&'a str>,
    pub blocked_by: Vec<&'a str>,
    pub blocks: Vec<&'a str>,
    pub shared_files: &'a [Cow<'a, str>],
    #[serde(serialize_with = "plain_number")]
    pub isolation_score: f64,
}

/// `1`, not `1.0`, as JavaScript tools write it.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 {
        json!(value as u64)
    } else {
        json!(value)
    }
}

fn plain_number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    number(*value).serialize(serializer)
}

impl Document<'_> {
    /// Empties the lists in which a stored plan keeps its order and its files.
    pub fn forget_plan(&mut self) {
        for task in self.json.root.elements_mut("tasks") {
            for field in [
                Field::BlockedBy,
                Field::Blocks,
                Field::CanParallelWith,
                Field::PlannedFiles,
            ] {
                task.replace(field.path(), json!([]));
            }
        }
    }

    /// Makes the plan's totals follow a change to its waves. One worker now needs `added_minutes`
    /// more, since the estimates of the other tasks may be another tool's.
    pub fn retime_plan(&mut self, added_minutes: f64) {
        let Some(plan) = self.json.root.get_mut("execution_strategy") else {
            return;
        };
        let waves: Vec<&Json> = plan
            .get("waves")
            .into_iter()
            .flat_map(Json::elements)
            .collect();
        let sizes = waves
            .iter()
            .filter_map(|wave| Some(wave.get("tasks")?.elements().count()));
        let workers = sizes.max().unwrap_or(0);
        let minutes = waves
            .iter()
            .map(|wave| wave.get("estimated_duration_minutes")?.as_f64());
        let parallel: Option<f64> = minutes.sum();
        plan.replace("max_concurrent_workers", workers);
        let Some(parallel) = parallel else { return };
        plan.replace("total_parallel_minutes", number(parallel));
        let Some(old) = plan.get("total_sequential_minutes").and_then(Json::as_f64) else {
            return;
        };
        let sequential = parallel.max(old + added_minutes);
        plan.replace("total_sequential_minutes", number(sequential));
        if parallel > 0.0 {
            plan.replace(
                "estimated_parallel_speedup",
                number((100.0 * sequential / parallel).round() / 100.0),
            );
        }
    }

    /// Returns whether it replaced a different value.
    pub fn set_strategy(&mut self, strategy: &ExecutionStrategy) -> bool {
        const KEY: &str = "execution_strategy";
        let root = &mut self.json.root;
        if root.position(KEY).is_none()
            && let Some(place) = root.position("tasks")
            && let Some(members) = root.members_mut()
        {
            members.insert(place, Member::new(KEY, Json::NULL));
        }
        overlay(root, json!({KEY: strategy}).into())
    }

    /// Returns whether it replaced a different value.
    pub fn set_parallelization(&mut self, task: JsonIndex, plan: &Parallelization) -> bool {
        overlay(
            self.task(task).object,
            json!({"parallelization": plan}).into(),
        )
    }
}

/// Writes `new` over `old`, keeping the keys that a plan does not have. Returns whether any value
/// was replaced.
fn overlay<'a>(old: &mut Json<'a>, new: Json<'a>) -> bool {
    let is_list_of_objects = matches!(new.elements().next(), Some(Json::Object(_)));
    let mut is_replaced = false;
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            for member in new.entries {
                match old
                    .entries
                    .iter_mut()
                    .find(|own| own.key.value == member.key.value)
                {
                    Some(own) => is_replaced |= overlay(&mut own.value, member.value),
                    None => old.entries.push(member),
                }
            }
        }
        (Json::Array(old), Json::Array(new)) if is_list_of_objects => {
            is_replaced = old.entries.len() != new.entries.len();
            old.entries
                .resize(new.entries.len(), Member::element(Json::NULL));
            for (own, element) in old.entries.iter_mut().zip(new.entries) {
                is_replaced |= overlay(&mut own.value, element.value);
            }
        }
        (old, new) if old.as_f64().is_some() && old.as_f64() == new.as_f64() => {}
        (old, new) => {
            is_replaced = !old.is_null() && *old != new;
            old.assign(new);
        }
    }
    is_replaced
}

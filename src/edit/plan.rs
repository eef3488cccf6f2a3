//! Computes a spec's plan, and stores it in `tasks.json`.

use serde_json::Value;

use super::{Edit, Refusal, Surroundings, both, document, refuse_errors, sync, writable};
use crate::board::{self, Board};
use crate::compare::Comparison;
use crate::model::Version;
use crate::plan::{PAIR_LIMIT, Plan, PlanError};
use crate::rules::{self, DEPENDENCY_CYCLE, UNKNOWN_REFERENCE, cycle_path};
use crate::source::paths::CurrentFolder;
use crate::source::text::count;
use crate::spec::{Spec, SpecFiles};

/// Refuses what has no plan, or has one only if a declared dependency is dropped.
pub fn compute<'s>(spec: &'s Spec, current_folder: &CurrentFolder) -> Result<Plan<'s>, Refusal> {
    // JSON by itself is enough to plan from.
    refuse_errors(if spec.files.markdown.is_some() {
        rules::reading_errors(spec)
    } else {
        rules::json_errors(spec)
    })?;
    let mut findings = rules::check_spec(spec, current_folder);
    // A new plan replaces the waves, so an unknown id there is no obstacle. Such a finding has no task.
    findings.retain(|f| {
        f.rule.id == DEPENDENCY_CYCLE.id || (f.rule.id == UNKNOWN_REFERENCE.id && f.task.is_some())
    });
    if !findings.is_empty() {
        return Err(Refusal {
            findings,
            ..Refusal::new(
                "its dependencies cannot be met",
                "correct them and run this again",
            )
        });
    }
    let board = Board::new(spec, board::compare(spec).as_ref());
    if board.cards.is_empty() {
        return Err(Refusal::new(
            "it has no tasks",
            "`taskdrift explain no-tasks` shows how to write them",
        ));
    }
    Ok(Plan::new(&board)?)
}

impl From<PlanError> for Refusal {
    fn from(error: PlanError) -> Self {
        match error {
            PlanError::Cycle(path) => Self::new(
                format!(
                    "these top-level tasks, or their subtasks, wait for each other: {}",
                    cycle_path(&path)
                ),
                "a wave holds whole top-level tasks, so move a subtask or delete a dependency",
            ),
            PlanError::TooManyPairs => Self::new(
                format!("its plan would list more than the limit of {PAIR_LIMIT} pairs of tasks"),
                "group the tasks under fewer top-level tasks",
            ),
        }
    }
}

/// The files with the plan stored in the JSON, which is created if there is none.
pub fn with_plan(files: &SpecFiles, surroundings: &Surroundings) -> Result<Edit, Refusal> {
    if writable(&Spec::parse(files, None))?.0.is_generated {
        return Err(Refusal::generated());
    }
    let mut edit = if files.json.is_none() {
        sync::sync(files, surroundings)?
    } else {
        Edit::unchanged(files)
    };
    let synced = edit.files.clone();
    let spec = Spec::parse(&synced, None);
    let (list, file) = both(&spec)?;
    if file.version == Version::V4_0 {
        return Err(Refusal::new(
            "a 4.0 file computes its waves from `depends_on`",
            "leave out --write to see the plan",
        ));
    } else if !Comparison::new(list, file).changes.is_empty() {
        return Err(Refusal::drifted(
            &spec,
            "its files have drifted",
            surroundings,
        ));
    }
    let plan = compute(&spec, surroundings.current_folder)?;
    let by_task = plan.task_parallelization()?;
    let mut replaces_a_plan = false;
    edit.files = document::change(&synced, |document| {
        let Some(root) = document.as_object_mut() else {
            return;
        };
        if !root.contains_key("execution_strategy") {
            let place = root
                .keys()
                .position(|key| key == "tasks")
                .unwrap_or(root.len());
            root.shift_insert(place, "execution_strategy".to_owned(), Value::Null);
        }
        let mut differs = overlay(&mut root["execution_strategy"], &plan.execution_strategy());
        for (stored, task) in file.tasks.iter().enumerate() {
            if let Some((object, fields)) =
                document::task_at(document, stored).zip(by_task.get(&*task.id))
            {
                differs |= overlay(
                    object.entry("parallelization").or_insert(Value::Null),
                    fields,
                );
            }
        }
        replaces_a_plan = differs && !file.waves.is_empty();
    });
    if replaces_a_plan && !surroundings.force {
        return Err(Refusal::new(
            "tasks.json holds a different plan",
            "see the change with --diff, and replace it with --force",
        ));
    }
    edit.files = document::with_right_totals(&edit.files, &|id| list.is_optional(id));
    if !document::has_same_json(&synced, &edit.files) {
        edit.changes.push(format!(
            "stored a plan of {}",
            count(plan.waves.len(), "wave")
        ));
    }
    edit.files = document::stamped(files, edit.files, surroundings.now);
    Ok(edit)
}

/// Writes `new` over `old`, keeping keys that a plan does not have. Returns whether any value was replaced.
fn overlay(old: &mut Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let replaced = new
                .iter()
                .map(|(key, value)| overlay(old.entry(key).or_insert(Value::Null), value));
            replaced.fold(false, |any, one| any | one)
        }
        (Value::Array(old), Value::Array(new))
            if new.iter().all(Value::is_object) && !new.is_empty() =>
        {
            let is_resized = old.len() != new.len();
            old.resize(new.len(), Value::Null);
            old.iter_mut()
                .zip(new)
                .fold(is_resized, |any, (old, new)| overlay(old, new) | any)
        }
        (Value::Number(old), Value::Number(new)) if old.as_f64() == new.as_f64() => false,
        (old, new) => {
            let before = std::mem::replace(old, new.clone());
            !before.is_null() && before != *new
        }
    }
}

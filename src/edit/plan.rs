//! Computes a spec's plan, and stores it in `tasks.json`.

use super::{Edit, EditOptions, Refusal, editable_list, require, sync};
use crate::analysis::{Spec, SpecFiles};
use crate::formats::agent_os::Document;
use crate::plan::{PAIR_LIMIT, Plan, PlanError};
use crate::rules::{self, Context, cycle_path};
use crate::source::text::count;

/// Refuses what has no plan, or has one only if a declared dependency is dropped. JSON by itself is
/// enough to plan from.
pub fn compute<'s>(spec: &'s Spec) -> Result<Plan<'s>, Refusal> {
    require(spec, &rules::reading_and(&[]))?;
    let checks = [&rules::UNKNOWN_REFERENCE, &rules::DEPENDENCY_CYCLE];
    let mut findings = rules::run(&checks, &Context::alone(spec));
    // A new plan replaces the waves, so an unknown id there, which is of no task, does no harm.
    findings.retain(|finding| finding.task.is_some());
    if !findings.is_empty() {
        return Err(Refusal::for_findings(
            "its dependencies cannot be met",
            findings,
        ));
    }
    if spec.tasks.all.is_empty() {
        let help = "`taskdrift explain no-tasks` shows how to write them";
        return Err(Refusal::new("it has no tasks", help));
    }
    Ok(Plan::new(spec)?)
}

impl From<PlanError> for Refusal {
    fn from(error: PlanError) -> Self {
        match error {
            PlanError::Cycle(path) => Self::new(
                format!(
                    "these top-level tasks, or their subtasks, wait for each other: {}",
                    cycle_path(&path)
                ),
                "a wave holds whole top-level tasks, so move a subtask or delete a dependency; \
                 --fresh forgets those of a stored plan",
            ),
            PlanError::TooManyPairs => Self::new(
                format!("its plan would list more than the limit of {PAIR_LIMIT} pairs of tasks"),
                "group the tasks under fewer top-level tasks",
            ),
        }
    }
}

/// The spec's files with the order and the files of a stored plan forgotten.
pub fn without_stored_plan(spec: &Spec) -> SpecFiles {
    let mut files = spec.files.clone();
    if let Some(file) = spec.sound_file() {
        let mut document = Document::open(file);
        document.forget_plan();
        files.json = Some(document.print());
    }
    files
}

/// Stores the plan in the JSON, which is created if there is none. A fresh plan owes nothing to the
/// stored one, and replaces it.
pub fn store(spec: &Spec, is_fresh: bool, options: &EditOptions) -> Result<Edit, Refusal> {
    let list = editable_list(spec)?;
    if spec.id().twin().is_none() {
        let reason = "a plan is stored in tasks.json, which only a list named tasks.md has";
        return Err(Refusal::new(reason, "leave out --write to see the plan"));
    }
    let Some(pair) = spec.pair() else {
        return create_and_store(spec, options);
    };
    if !pair.file.version.stores_a_plan() {
        let help = "leave out --write to see the plan";
        return Err(Refusal::new(
            "a 4.0 file computes its waves from `depends_on`",
            help,
        ));
    }
    if pair.has_drifted() {
        return Err(Refusal::until_synced(spec, "its files have drifted"));
    }
    let mut document = Document::open(pair.file);
    let (waves, is_different) = if is_fresh {
        document.forget_plan();
        write_plan(
            &Spec::parse(&without_stored_plan(spec), None),
            &mut document,
        )?
    } else {
        write_plan(spec, &mut document)?
    };
    if is_different && !pair.file.waves.is_empty() && !options.force && !is_fresh {
        let help = "see the change with --diff, and replace it with --force";
        return Err(Refusal::new("tasks.json holds a different plan", help));
    }
    document.recount(&|id| list.is_optional(id));
    let mut edit = Edit::new(spec);
    edit.after.json = Some(document.finish(&options.timestamp()));
    if !edit.changed_files().is_empty() {
        edit.changes
            .push(format!("stored a plan of {}", count(waves, "wave")));
    }
    Ok(edit)
}

/// Returns the number of waves, and whether any stored value was replaced.
fn write_plan(spec: &Spec, document: &mut Document) -> Result<(usize, bool), Refusal> {
    let plan = compute(spec)?;
    let mut is_different = document.set_strategy(&plan.execution_strategy());
    for (task, parallelization) in plan.tasks.iter().zip(plan.parallelizations()?) {
        if let Some(record) = spec.json_task(task.index) {
            is_different |= document.set_parallelization(record, &parallelization);
        }
    }
    Ok((plan.waves.len(), is_different))
}

fn create_and_store(spec: &Spec, options: &EditOptions) -> Result<Edit, Refusal> {
    let mut edit = sync::sync(spec, options)?;
    let planned = store(&Spec::parse(&edit.after, None), false, options)?;
    edit.after = planned.after;
    edit.changes.extend(planned.changes);
    Ok(edit)
}

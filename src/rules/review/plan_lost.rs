//! A `tasks.json` that lost all its order.

use crate::analysis::Spec;
use crate::formats::agent_os::TaskFile;
use crate::rules::{Context, Findings};

pub fn plan_lost(context: &Context, findings: &mut Findings) {
    let base = context
        .revision
        .filter(|revision| !revision.has_json_from_elsewhere)
        .and_then(|revision| revision.base);
    let (Some(file), Some(old)) = (context.task_file(), base.and_then(Spec::sound_file)) else {
        return;
    };
    let has_errors = context
        .json_files()
        .flat_map(|json| &json.schema_errors)
        .any(|error| error.problem.is_error());
    if has_errors || file.tasks.is_empty() || has_plan(file) || !has_plan(old) {
        return;
    }
    let lost = if old.waves.is_empty() {
        "dependencies"
    } else {
        "waves"
    };
    findings.add(
        format!("tasks.json had {lost}, and has no waves or dependencies now"),
        file.label_tasks("nothing orders these"),
        "if a tool wrote the file anew, restore it from git and run `taskdrift sync`, which keeps the plan",
    );
}

fn has_plan(file: &TaskFile) -> bool {
    !file.waves.is_empty()
        || file
            .tasks
            .iter()
            .any(|task| task.prerequisites().next().is_some())
}

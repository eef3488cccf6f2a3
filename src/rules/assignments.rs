//! Assignment files: each by itself, and against the base commit.

use rustc_hash::FxHashMap;

use super::{Context, Findings};
use crate::formats::assignment::{Assignment, Stage, leading_id};
use crate::source::text::{clip, quoted};

pub fn id(context: &Context, findings: &mut Findings) {
    const NOTE: &str = "scripts look it up by this";
    for file in context.assignments() {
        let Some(id) = file.id.as_deref() else {
            continue;
        };
        if leading_id(id) != Some(id) {
            let message = format!("the id {} is not `task-` and digits", quoted(id));
            findings.add(
                message,
                file.label("id", NOTE),
                "use an id such as \"task-001\"",
            );
        } else if let Some(named) = leading_id(file.stem())
            && named != id
        {
            let message = format!(
                "the id is {}, but the file is named for {}",
                clip(id),
                clip(named)
            );
            let help = format!("rename the file to {}.json, or correct the id", clip(id));
            findings.add(message, file.label("id", NOTE), help);
        }
    }
}

pub fn state(context: &Context, findings: &mut Findings) {
    for file in context.assignments() {
        let (Some(status), Some(stage)) = (file.status, file.stage()) else {
            continue;
        };
        let name = clip(file.name());
        if matches!(stage, Stage::Assigned | Stage::InProgress) && !file.has_worker {
            let message = format!("{name} is {}, but has no `assignedTo`", stage.name());
            findings
                .add(
                    message,
                    file.label("assignedTo", "no worker"),
                    "name the worker that has it",
                )
                .field("assignedTo");
        }
        if status == Stage::Completed && !file.has_completion_time {
            let message = format!("{name} is completed, but has no `completedAt`");
            let help = "add the time at which it was finished";
            findings
                .add(message, file.label("completedAt", "no time"), help)
                .field("completedAt");
        }
        if let Some(folder) = file.folder
            && status.is_later_than(folder)
        {
            let message = format!(
                "{name} is {}, but still lies in {}/",
                status.name(),
                folder.name()
            );
            let help = format!("move the file to {}/", status.name());
            findings
                .add(message, file.label("status", "ahead of its folder"), help)
                .field("status");
        }
    }
}

/// By id, since one that the base repeats has several. Nothing without a base.
pub fn stages_in_base(context: &Context) -> Option<FxHashMap<String, Vec<Stage>>> {
    let root = context.assignment_set()?.root;
    let mut earlier: FxHashMap<String, Vec<Stage>> = FxHashMap::default();
    for source in context.project?.base_assignments(root)? {
        let file = Assignment::parse(&source, root, None);
        if let (Some(id), Some(stage)) = (&file.id, file.stage()) {
            earlier.entry(id.to_string()).or_default().push(stage);
        }
    }
    Some(earlier)
}

pub fn status_transition(context: &Context, findings: &mut Findings) {
    let Some(earlier) = stages_in_base(context) else {
        return;
    };
    for file in context.assignments() {
        let (Some(id), Some(now)) = (file.id.as_deref(), file.stage()) else {
            continue;
        };
        let Some(stages) = earlier.get(id) else {
            continue;
        };
        if stages
            .iter()
            .any(|&was| now == was || now.is_later_than(was))
        {
            continue;
        }
        let was = stages[0].name();
        findings.add(
            format!("{} went from {was} to {}", clip(id), now.name()),
            file.label("status", format!("was {was} in the base commit")),
            "restore its status and folder; to have the work done again, write a new assignment",
        );
    }
}

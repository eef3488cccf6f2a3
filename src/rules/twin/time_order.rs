//! Times that cannot be right.

use crate::formats::agent_os::Field;
use crate::rules::{Context, Findings};
use crate::source::text::clip;
use crate::source::time::Moment;

const HELP: &str = "correct the wrong time; check its zone too";

pub fn time_order(context: &Context, findings: &mut Findings) {
    for file in context.assignments() {
        if is_before(file.completed_at.as_deref(), file.created_at.as_deref()) {
            let message = format!("{} was completed before it was created", clip(file.name()));
            findings
                .add(message, file.label("completedAt", "completed"), HELP)
                .related([file.label("createdAt", "created later")]);
        }
    }
    let Some(file) = context.task_file() else {
        return;
    };
    for (index, task) in file.tasks.iter_enumerated() {
        if is_before(task.completed_at.as_deref(), task.started_at.as_deref()) {
            let message = format!(
                "task {} was completed before it was started",
                clip(&task.id)
            );
            findings
                .add(
                    message,
                    file.label(index, Field::CompletedAt, "completed"),
                    HELP,
                )
                .related([file.label(index, Field::StartedAt, "started later")])
                .task(&task.id);
        }
    }
}

fn is_before(one: Option<&str>, other: Option<&str>) -> bool {
    match (one.and_then(Moment::parse), other.and_then(Moment::parse)) {
        (Some(one), Some(other)) => one.is_before(other),
        _ => false,
    }
}

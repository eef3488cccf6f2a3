//! Totals and percentages that the tasks do not give.

use crate::formats::agent_os::{Field, hierarchy};
use crate::rules::{Context, Findings};
use crate::source::text::{clip, count};

/// One edit to a task puts several totals out, so they make one finding.
pub fn stale_summary(context: &Context, findings: &mut Findings) {
    let Some(file) = context.task_file() else {
        return;
    };
    let stale_totals = file.stale_totals();
    if stale_totals.is_empty() {
        return;
    }
    let mut labels = Vec::new();
    let mut corrections = Vec::new();
    for stale in &stale_totals {
        let (key, right) = (stale.total.key(), stale.right);
        let written = clip(file.written_total(stale.total));
        labels.push(file.label_total(stale.total, format!("should be {right}")));
        corrections.push(format!("`{key}` is {written} and should be {right}"));
    }
    let message = format!("the summary is out of date: {}", corrections.join("; "));
    // Sync corrects these even beside generated markdown.
    let has_markdown = context
        .spec()
        .is_some_and(|spec| spec.files.markdown.is_some());
    let help = if has_markdown {
        context.run_sync()
    } else {
        "write the right totals".into()
    };
    let finding = findings.add(message, labels.remove(0), help);
    finding.related(labels).fix_by_sync();
    for stale in &stale_totals {
        finding.field(stale.total.key());
    }
}

pub fn stale_progress(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some(file)) = (context.spec(), context.task_file()) else {
        return;
    };
    let list = spec.list.as_ref();
    if list.is_some_and(|list| !list.format.is_written_by_hand()) {
        return;
    }
    let is_optional = |id: &str| list.is_some_and(|list| list.is_optional(id));
    let mut in_doubt = None;
    for task in file.indices() {
        let Some(stale) = file.stale_progress(task, &is_optional) else {
            continue;
        };
        let in_doubt = in_doubt
            .get_or_insert_with(|| hierarchy::parents_in_doubt(file, &spec.hierarchy_errors()));
        if in_doubt.contains(&task) {
            continue;
        }
        let message = format!(
            "`progress_percent` of task {} is {} and should be {}: {} of {} done",
            clip(file.id(task)),
            clip(file.written_progress(task)),
            stale.right,
            stale.passed,
            count(stale.subtasks, "subtask"),
        );
        let label = file.label(task, Field::Progress, format!("should be {}", stale.right));
        findings
            .add(
                message,
                label,
                context.sync_or("write the right percentage"),
            )
            .fix_by_sync()
            .task(file.id(task));
    }
}

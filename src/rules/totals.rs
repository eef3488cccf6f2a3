//! Totals and percentages that the tasks do not give.

use super::{Context, Findings};
use crate::formats::agent_os::{Field, hierarchy};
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
    if list.is_some_and(|list| !list.format.derives_parents()) {
        return;
    }
    let is_optional = |id: &str| list.is_some_and(|list| list.is_optional(id));
    let mut in_doubt = None;
    for task in 0..file.tasks.len() {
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

pub fn stale_count(context: &Context, findings: &mut Findings) {
    let Some(list) = context.handwritten_list() else {
        return;
    };
    let Some((stated, span)) = list.stated_total() else {
        return;
    };
    // With no ids, there is no telling which boxes its author counts.
    if list.tasks.is_empty() || list.has_only_line_ids() || !list.unread_lines().is_empty() {
        return;
    }
    // People count in all of these ways, with or without what is given up.
    let ways: [&dyn Fn(usize) -> bool; 5] = [
        &|_| true,
        &|task| list.tree.parent(task).is_none(),
        &|task| list.tree.is_leaf(task),
        &|task| list.tree.parent(task).is_some(),
        &|task| list.checkbox(task).is_some(),
    ];
    let tasks = 0..list.tasks.len();
    let counts = ways.map(|is_counted| tasks.clone().filter(|&task| is_counted(task)).count());
    let kept = ways.map(|is_counted| {
        tasks
            .clone()
            .filter(|&task| is_counted(task) && !list.tasks[task].is_withdrawn)
            .count()
    });
    if stated > 0 && (counts.contains(&stated) || kept.contains(&stated)) {
        return;
    }
    let [all, top_level, ..] = counts;
    let message = format!(
        "the list says that it has {}, but has {all}",
        count(stated, "task")
    );
    if all == top_level && all == kept[0] {
        findings
            .add(
                message,
                list.label(span, format!("should be {all}")),
                "correct the number",
            )
            .replace_with(all.to_string());
    } else {
        let help = format!(
            "correct the number; {top_level} of them are top-level, and {} have no subtasks",
            counts[2]
        );
        findings.add(message, list.label(span, "not how many there are"), help);
    }
}

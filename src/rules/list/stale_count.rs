//! A stated number of tasks that the list does not have.

use crate::model::ListIndex;
use crate::rules::{Context, Findings};
use crate::source::text::count;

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
    let ways: [&dyn Fn(ListIndex) -> bool; 5] = [
        &|_| true,
        &|task| list.tree.parent(task).is_none(),
        &|task| list.tree.is_leaf(task),
        &|task| list.tree.parent(task).is_some(),
        &|task| list.checkbox(task).is_some(),
    ];
    let tasks = list.indices();
    let counts = ways.map(|is_counted| tasks.clone().filter(|&task| is_counted(task)).count());
    let kept = ways.map(|is_counted| {
        tasks
            .clone()
            .filter(|&task| is_counted(task) && !list.is_withdrawn(task))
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
    let finding = if all == top_level && all == kept[0] {
        findings
            .add(
                message,
                list.label(span, format!("should be {all}")),
                "correct the number",
            )
            .replace_with(all.to_string())
    } else {
        let help = format!(
            "correct the number; {top_level} of them are top-level, and {} have no subtasks",
            counts[2]
        );
        findings.add(message, list.label(span, "not how many there are"), help)
    };
    finding.hint_if(list.is_mostly_done() || !list.indices().any(|task| list.is_open(task)));
}

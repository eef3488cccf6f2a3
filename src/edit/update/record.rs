//! An update's half in `tasks.json`.

use super::{Order, Request};
use crate::analysis::Pair;
use crate::compare::{JsonStatus, Update};
use crate::edit::reconcile::Reconciler;
use crate::edit::{Edit, EditOptions};
use crate::formats::agent_os::{Field, Record};
use crate::model::Status;
use crate::source::text::quoted;

/// Writes the requests into the JSON, and lets the parents and totals follow. `pair` holds the marked
/// list beside the old JSON.
pub fn record(edit: &mut Edit, pair: Pair, orders: &[Order], options: &EditOptions) {
    let mut updates = Vec::new();
    for &(task, ref request) in orders {
        let Some(status) = request.status else {
            continue;
        };
        let had_started = pair.comparison.json_of[task]
            .is_some_and(|json| pair.file.tasks[json].started_at.is_some());
        let has_started = had_started || status == Status::InProgress;
        let json = JsonStatus {
            status,
            has_started,
        };
        updates.push(Update { task, json });
    }
    let comparison = &pair
        .comparison
        .after_updates(pair.list, pair.file, &updates);
    let mut reconciler = Reconciler::new(Pair { comparison, ..pair }, options);
    for &(task, ref request) in orders {
        let record = reconciler.document.task(reconciler.records[task]);
        for change in record_in(
            record,
            request,
            pair.list.tree.is_leaf(task),
            &reconciler.now,
        ) {
            reconciler.note(task, change);
        }
    }
    reconciler.write(edit);
}

/// Returns what it changed.
fn record_in(mut record: Record, request: &Request, is_leaf: bool, now: &str) -> Vec<String> {
    let mut changes = Vec::new();
    if let (Some(old), Some(status)) = (record.status(), request.status) {
        if status == Status::InProgress
            && (old != status || record.text(Field::StartedAt).is_none())
        {
            record.start(now);
        }
        if status != Status::Blocked {
            record.clear_blocker();
        }
        if old != status {
            record.set_status(status, is_leaf, Some(now));
            changes.push(format!("{old} -> {status}"));
        }
        if old != status && status == Status::Pass {
            record.record_duration();
        }
    }
    for (field, text) in [
        (Field::Blocker, &request.blocker),
        (Field::Notes, &request.notes),
    ] {
        if let Some(text) = text
            && record.text(field) != Some(text)
        {
            changes.push(format!("{} set to {}", field.key(), quoted(text)));
            if let Some(old) = record.text(field).filter(|old| !old.is_empty()) {
                changes.push(format!("replaced the {} \"{old}\"", field.key()));
            }
            record.set_text(field, text);
        }
    }
    changes
}

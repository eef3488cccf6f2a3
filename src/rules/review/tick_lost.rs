//! A tick that a change took back, with no word of why.

use rustc_hash::FxHashSet;

use super::names;
use crate::compare::Change;
use crate::compare::history::EventKind;
use crate::model::Status;
use crate::rules::{Context, Findings};
use crate::source::text::count;
use crate::syntax::words::Substance;

pub fn tick_lost(context: &Context, findings: &mut Findings) {
    let Some((revision, list)) = context.reviewed_by_hand() else {
        return;
    };
    let Some(old) = revision.old_list() else {
        return;
    };
    let mut drifted = FxHashSet::default();
    for change in context
        .pair()
        .iter()
        .flat_map(|pair| &pair.comparison.changes)
    {
        if let Change::Status(task) = change {
            drifted.insert(task.markdown);
        }
    }
    let changed =
        [EventKind::Reworded, EventKind::Removed].map(|kind| revision.events_of(kind).count());
    let is_rewritten = changed[0] + changed[1] > 2.max(old.tasks.len() / 2);
    let mut lost = Vec::new();
    for event in revision.events_of(EventKind::Unticked) {
        let (Some(was), Some(task)) = (event.old, event.new) else {
            continue;
        };
        // A parent only follows its subtasks, and a heading may have been given one more check.
        let follows = !list.tree.is_leaf(task)
            || (!list.shows_status(task) && list.tasks[task].status == Some(Status::InProgress));
        let old_notes = old.notes(was).join(" ");
        let is_explained = list
            .notes(task)
            .iter()
            .any(|note| !old_notes.contains(note));
        let [before, now] = [old.description(was), list.description(task)].map(Substance::of);
        // In a list that was written anew, an id says nothing of which task it is.
        let is_same_task = if is_rewritten {
            before == now
        } else {
            before.is_close_to(&now)
        };
        if is_same_task
            && !follows
            && !is_explained
            && !list.is_withdrawn(task)
            && !drifted.contains(&task)
        {
            lost.push(task);
        }
    }
    findings.leave_out_ignored(context, list, &mut lost);
    let Some(&first) = lost.first() else { return };
    let message = match lost[..] {
        [only] => format!("task {} was ticked, and is open again", list.name(only)),
        _ => format!(
            "{} that were ticked are open again: {}",
            count(lost.len(), "task"),
            names(list, &lost)
        ),
    };
    let help = "if the work is still done, put the ticks back; if it was reopened on purpose, say so in a note: `(reopened)`";
    let finding = findings.add(
        message,
        list.label_status(first, "ticked in the base"),
        help,
    );
    for &task in &lost {
        finding.field(list.description(task));
    }
}

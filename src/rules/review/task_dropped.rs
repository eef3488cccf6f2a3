//! Open work that a change took out of a list.

use rustc_hash::FxHashSet;

use super::open_tasks;
use crate::analysis::Revision;
use crate::compare::history::EventKind;
use crate::compare::words::keeps_most_words;
use crate::diagnostic::Label;
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::rules::{Context, Findings};
use crate::source::Span;
use crate::source::text::{clip, count, list as listed, quoted};
use crate::syntax::markdown::plain_words;

/// Past this many pairs of a removed and an added task, only their exact words are compared.
const MOST_COMPARISONS: usize = 20_000;

pub fn task_dropped(context: &Context, findings: &mut Findings) {
    let Some((revision, list)) = context.reviewed_by_hand() else {
        return;
    };
    let (Some(base), Some(old)) = (revision.old(), revision.old_list()) else {
        return;
    };
    let mut dropped: Vec<ListIndex> = revision
        .events_of(EventKind::Removed)
        .filter_map(|event| event.old)
        .collect();
    if dropped.is_empty() || !old.format.is_written_by_hand() {
        return;
    }
    let open: FxHashSet<ListIndex> = open_tasks(base).into_iter().collect();
    dropped.retain(|&task| open.contains(&task) && !old.is_no_commitment(task));
    // Deleting a copy is how a repeated id is mended.
    let kept: FxHashSet<(&str, &str)> = list
        .indices()
        .map(|task| (list.id(task), list.description(task)))
        .collect();
    dropped.retain(|&task| {
        old.has_line_id(task) || !kept.contains(&(old.id(task), old.description(task)))
    });
    // What the JSON still has is drift, and what is there but not read has its own warning.
    let mut still_there: FxHashSet<&str> = list
        .unread_lines()
        .iter()
        .filter_map(|miss| miss.id)
        .collect();
    if let Some(pair) = context.pair() {
        still_there.extend(pair.comparison.extra_tasks().map(|task| pair.file.id(task)));
    }
    dropped.retain(|&task| !still_there.contains(old.id(task)));
    keep_those_without_successor(&mut dropped, old, list, revision);
    keep_those_not_retold(&mut dropped, old, list, revision);
    if let Some(project) = context.project {
        dropped.retain(|&task| !project.has_new_task(old.description(task)));
    }
    let Some(&first) = dropped.first() else {
        return;
    };

    let message = match dropped[..] {
        [only] => format!("the open task {} was deleted", named(old, only)),
        _ => format!(
            "{} were deleted: {}",
            count(dropped.len(), "open task"),
            listed(dropped.iter().map(|&task| named(old, task)), "and")
        ),
    };
    let help = "if the work is given up, keep its line and strike it through: `- [ ] ~~...~~`";
    let finding = findings.add(message, label_gap(list, old, first, revision), help);
    for &task in &dropped {
        finding.field(old.description(task));
    }
}

/// A task that was moved and reworded at once, or lost its id, has no match but is still there.
fn keep_those_without_successor(
    dropped: &mut Vec<ListIndex>,
    old: &TaskList,
    new: &TaskList,
    revision: &Revision,
) {
    let changed = revision
        .events_of(EventKind::Added)
        .chain(revision.events_of(EventKind::Reworded));
    let mut successors: Vec<&str> = changed
        .filter_map(|event| Some(new.description(event.new?)))
        .collect();
    for entry in new.other_boxes() {
        successors.extend(
            entry
                .checkbox()
                .map(|checkbox| new.text(Span::new(checkbox.span.end, entry.line.end))),
        );
    }
    if dropped.len() * successors.len() > MOST_COMPARISONS {
        let exact: FxHashSet<String> = successors.into_iter().map(plain_words).collect();
        dropped.retain(|&task| !exact.contains(&plain_words(old.description(task))));
    } else {
        dropped.retain(|&task| {
            !successors
                .iter()
                .any(|words| is_successor(old.description(task), words))
        });
    }
}

fn is_successor(old: &str, new: &str) -> bool {
    const SAME_START: usize = 5;
    let pairs = old.split_whitespace().zip(new.split_whitespace());
    pairs.take_while(|(old, new)| old == new).count() >= SAME_START
        || (keeps_most_words(old, new) && keeps_most_words(new, old))
}

/// Agents often replace a section's plan with a ticked account of what they did.
fn keep_those_not_retold(
    dropped: &mut Vec<ListIndex>,
    old: &TaskList,
    new: &TaskList,
    revision: &Revision,
) {
    let accounts = revision
        .events_of(EventKind::Ticked)
        .filter(|event| event.old.is_none());
    let retold: FxHashSet<&str> = accounts
        .filter_map(|event| Some(new.heading_above(event.new?)))
        .filter(|heading| heading.starts_with("##"))
        .collect();
    if retold.is_empty() {
        return;
    }
    let (old_headings, new_headings) = (headings(old), headings(new));
    let has_renamed_section = !retold.is_subset(&old_headings);
    dropped.retain(|&task| {
        let heading = old.heading_above(task);
        let may_be_renamed = has_renamed_section && !new_headings.contains(heading);
        !(retold.contains(heading) || may_be_renamed)
    });
}

fn headings<'a>(list: &TaskList<'a>) -> FxHashSet<&'a str> {
    list.indices()
        .map(|task| list.heading_above(task))
        .collect()
}

/// The nearest task before the deleted one that is still there.
fn label_gap(list: &TaskList, old: &TaskList, deleted: ListIndex, revision: &Revision) -> Label {
    let mut words: FxHashSet<&str> = old
        .indices()
        .take_while(|&task| task < deleted)
        .map(|task| old.description(task))
        .collect();
    for event in revision.events_of(EventKind::Reworded) {
        if let (Some(was), Some(task)) = (event.old, event.new)
            && was < deleted
        {
            words.insert(list.description(task));
        }
    }
    let mut earlier = list.tasks[..deleted.min(list.tasks.next_key())].keys();
    match earlier.rfind(|&task| words.contains(list.description(task))) {
        Some(task) => list.label_line(task, format!("{} came after this", named(old, deleted))),
        None => list.label(list.source.line(1), "deleted from this list"),
    }
}

/// For a task that is gone, and so cannot be looked up by its id.
fn named(list: &TaskList, task: ListIndex) -> String {
    let words = quoted(list.description(task));
    if list.has_line_id(task) {
        words
    } else {
        format!("{} {words}", clip(list.id(task)))
    }
}

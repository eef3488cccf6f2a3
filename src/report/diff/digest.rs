//! One spec's changes, sorted for a reviewer: what deserves a second look, and the rest.

use crate::compare::history::EventKind;
use crate::compare::words::{Words, differences};
use crate::plan::Count;
use crate::report::CurrentFolder;
use crate::source::Span;
use crate::source::text::{clip_to, count};
use crate::workspace::{SpecDiff, TaskChange};

/// How many words are shown on each side of those that were lost.
const CONTEXT_WORDS: usize = 6;
const LONGEST_LOSS: usize = 160;

/// In the order in which they are shown. The first three deserve a second look.
const LABELS: [&str; 13] = [
    "ticked, words lost",
    "unticked",
    "removed while open",
    "ticked",
    "added, ticked",
    "started",
    "blocked",
    "unblocked",
    "withdrawn",
    "added",
    "removed",
    "reworded",
    "renumbered",
];
const SECOND_LOOKS: usize = 3;

pub struct Group<'d> {
    pub label: &'static str,
    pub deserves_a_look: bool,
    pub items: Vec<Item<'d>>,
}

pub struct Item<'d> {
    pub change: &'d TaskChange,
    /// For a task that lost words as it was ticked: its old description, as pieces that are kept or
    /// lost.
    pub pieces: Vec<Piece>,
}

pub struct Piece {
    pub text: String,
    pub is_lost: bool,
}

/// Those that are not empty.
pub fn groups(spec: &SpecDiff) -> Vec<Group<'_>> {
    let groups = LABELS.iter().enumerate();
    let mut groups: Vec<Group> = groups
        .map(|(index, label)| Group {
            label,
            deserves_a_look: index < SECOND_LOOKS,
            items: Vec::new(),
        })
        .collect();
    for changes in spec.changes.chunk_by(is_of_same_task) {
        for (label, item) in items(changes) {
            if let Some(group) = groups.iter_mut().find(|group| group.label == label) {
                group.items.push(item);
            }
        }
    }
    groups.retain(|group| !group.items.is_empty());
    groups
}

fn is_of_same_task(left: &TaskChange, right: &TaskChange) -> bool {
    left.line == right.line && left.kind != EventKind::Removed && right.kind != EventKind::Removed
}

/// One task's changes, each with its label. Two that tell one story are one item.
fn items(changes: &[TaskChange]) -> Vec<(&'static str, Item<'_>)> {
    let find = |kind| changes.iter().find(|change| change.kind == kind);
    let is_ticked = find(EventKind::Ticked).is_some();
    let mut pieces = match find(EventKind::Reworded) {
        Some(change) if is_ticked => lost_words(
            change.was.as_deref().unwrap_or_default(),
            &change.description,
        ),
        _ => Vec::new(),
    };
    let has_loss = !pieces.is_empty();
    let mut items = Vec::new();
    for change in changes {
        let label = match change.kind {
            EventKind::Ticked if has_loss => "ticked, words lost",
            EventKind::Ticked if find(EventKind::Added).is_some() => "added, ticked",
            EventKind::Reworded if has_loss => continue,
            EventKind::Added if is_ticked => continue,
            EventKind::Removed if change.was_open => "removed while open",
            EventKind::Ticked => "ticked",
            EventKind::Unticked => "unticked",
            EventKind::Started => "started",
            EventKind::Blocked => "blocked",
            EventKind::Unblocked => "unblocked",
            EventKind::Withdrawn => "withdrawn",
            EventKind::Added => "added",
            EventKind::Removed => "removed",
            EventKind::Reworded => "reworded",
            EventKind::Renumbered => "renumbered",
        };
        items.push((
            label,
            Item {
                change,
                pieces: std::mem::take(&mut pieces),
            },
        ));
    }
    items
}

/// Empty if the new text only adds words, as a note on what was done does.
fn lost_words(old: &str, new: &str) -> Vec<Piece> {
    let [old_words, new_words] =
        [old, new].map(|text| Words::new(text, Span::new(0, text.len()), str::to_owned));
    let lost = differences(&old_words, &new_words)
        .into_iter()
        .filter_map(|(lost, _)| lost);
    let mut pieces = Vec::new();
    let mut shown = 0;
    for span in lost.filter(|span| old[span.range()].contains(char::is_alphanumeric)) {
        pieces.push(context(&old[shown..span.start], shown > 0, true));
        pieces.push(Piece {
            text: clip_to(&old[span.range()], LONGEST_LOSS).into_owned(),
            is_lost: true,
        });
        shown = span.end;
    }
    if !pieces.is_empty() {
        pieces.push(context(&old[shown..], true, false));
    }
    pieces
}

/// Kept words, of which only those next to a loss are shown.
fn context(text: &str, follows_loss: bool, precedes_loss: bool) -> Piece {
    let words: Vec<&str> = text.split_inclusive(' ').collect();
    let [head, tail] =
        [follows_loss, precedes_loss].map(|is_near| if is_near { CONTEXT_WORDS } else { 0 });
    let text = if words.len() > head + tail + 1 {
        format!(
            "{}... {}",
            words[..head].concat(),
            words[words.len() - tail..].concat()
        )
    } else {
        text.to_owned()
    };
    Piece {
        text: clip_to(&text, LONGEST_LOSS).into_owned(),
        is_lost: false,
    }
}

/// Whether it is new, deleted or moved.
pub fn fate(spec: &SpecDiff, current_folder: &CurrentFolder) -> Option<String> {
    match &spec.base_folder {
        None => Some("new".to_owned()),
        Some(_) if spec.is_deleted => Some("deleted".to_owned()),
        Some(old) => spec
            .has_moved()
            .then(|| format!("moved from {}", current_folder.show(old))),
    }
}

pub fn progress(spec: &SpecDiff) -> Option<String> {
    let words = |Count { done, total }: Count| format!("{done} of {} done", count(total, "task"));
    match (spec.before, spec.after) {
        (Some(before), Some(after)) if before != after => Some(format!(
            "{}, from {} of {}",
            words(after),
            before.done,
            before.total
        )),
        (_, Some(after)) => Some(words(after)),
        (Some(before), None) => Some(format!("had {}", words(before))),
        (None, None) => None,
    }
}

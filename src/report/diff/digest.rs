//! One spec's changes, sorted for a reviewer: what deserves a second look, and the rest.

use std::collections::BTreeMap;

use crate::commands::{FileFact, FileState, SpecDiff, TaskChange};
use crate::compare::history::EventKind;
use crate::compare::words::{SpannedWords, differences};
use crate::plan::Count;
use crate::report::CurrentFolder;
use crate::source::text::{clip, clip_to, count};
use crate::source::{Span, paths};

/// How many words are shown on each side of those that were lost.
const CONTEXT_WORDS: usize = 6;
const LONGEST_LOSS: usize = 160;

/// In the order in which they are shown. Those before `Ticked` deserve a second look.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    TickedWithLoss,
    TickedAsNotDone,
    Unticked,
    RemovedOpen,
    ChecklistCut,
    MadeOptional,
    Withdrawn,
    Ignored,
    ClosedOpen,
    Ticked,
    Closed,
    AddedTicked,
    Started,
    Blocked,
    Unblocked,
    Added,
    Removed,
    Reworded,
    Renumbered,
}

impl Heading {
    pub fn label(self) -> &'static str {
        match self {
            Self::TickedWithLoss => "ticked, words lost",
            Self::TickedAsNotDone => "ticked, not done",
            Self::ChecklistCut => "checklist cut",
            Self::MadeOptional => "made optional",
            Self::Unticked => "unticked",
            Self::RemovedOpen => "removed while open",
            Self::Ignored => "finding ignored",
            Self::ClosedOpen | Self::Closed => "closed",
            Self::Ticked => "ticked",
            Self::AddedTicked => "added, ticked",
            Self::Started => "started",
            Self::Blocked => "blocked",
            Self::Unblocked => "unblocked",
            Self::Withdrawn => "withdrawn",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Reworded => "reworded",
            Self::Renumbered => "renumbered",
        }
    }

    pub fn deserves_a_look(self) -> bool {
        self < Self::Ticked
    }
}

pub struct Group<'d> {
    pub heading: Heading,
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
    let mut groups: BTreeMap<Heading, Vec<Item>> = BTreeMap::new();
    for changes in spec.changes.chunk_by(is_of_same_task) {
        for (heading, item) in items(changes) {
            groups.entry(heading).or_default().push(item);
        }
    }
    // A long group is folded, and must not hide the ticks that have least behind them.
    for items in groups.values_mut() {
        items.sort_by_key(|item| !lacks_backing(item.change));
    }
    groups
        .into_iter()
        .map(|(heading, items)| Group { heading, items })
        .collect()
}

fn is_of_same_task(left: &TaskChange, right: &TaskChange) -> bool {
    left.line == right.line && left.kind != EventKind::Removed && right.kind != EventKind::Removed
}

/// One task's changes, each with its heading. Two that tell one story are one item.
fn items(changes: &[TaskChange]) -> Vec<(Heading, Item<'_>)> {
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
        let heading = match change.kind {
            EventKind::Ticked | EventKind::Reworded if find(EventKind::Withdrawn).is_some() => {
                continue;
            }
            EventKind::Reworded if find(EventKind::Optional).is_some() => continue,
            EventKind::Reworded if changes.iter().any(|other| other.is_disowned) => continue,
            EventKind::Ticked if change.is_disowned => Heading::TickedAsNotDone,
            EventKind::Ticked if has_loss => Heading::TickedWithLoss,
            EventKind::Ticked if find(EventKind::Added).is_some() => Heading::AddedTicked,
            EventKind::Reworded if has_loss => continue,
            EventKind::Added if is_ticked => continue,
            EventKind::Removed if change.was_open => Heading::RemovedOpen,
            EventKind::Closed if change.was_open => Heading::ClosedOpen,
            EventKind::Closed => Heading::Closed,
            EventKind::Ticked => Heading::Ticked,
            EventKind::Unticked => Heading::Unticked,
            EventKind::Started => Heading::Started,
            EventKind::Blocked => Heading::Blocked,
            EventKind::Unblocked => Heading::Unblocked,
            EventKind::Withdrawn => Heading::Withdrawn,
            EventKind::Added => Heading::Added,
            EventKind::Removed => Heading::Removed,
            EventKind::Optional => Heading::MadeOptional,
            EventKind::ChecklistCut => Heading::ChecklistCut,
            EventKind::Ignored => Heading::Ignored,
            EventKind::Reworded => Heading::Reworded,
            EventKind::Renumbered => Heading::Renumbered,
        };
        items.push((
            heading,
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
        [old, new].map(|text| SpannedWords::new(text, Span::new(0, text.len()), str::to_owned));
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

/// Whether a tick names files, and the change does nothing to any of them.
pub fn lacks_backing(change: &TaskChange) -> bool {
    let is_work = |file: &FileFact| {
        matches!(
            file.state,
            FileState::Added | FileState::Changed | FileState::Deleted
        )
    };
    change
        .files
        .as_ref()
        .is_some_and(|files| !files.is_empty() && !files.iter().any(is_work))
}

/// "a.py added, b.py missing", or nothing if the task names no file.
pub fn backing(change: &TaskChange) -> Option<String> {
    const MOST_FILES: usize = 3;
    let files = change.files.as_ref().filter(|files| !files.is_empty())?;
    let shown = files.iter().take(MOST_FILES);
    let mut facts: Vec<String> = shown
        .map(|file| format!("{} {}", clip(paths::name(&file.path)), file.state.name()))
        .collect();
    if files.len() > MOST_FILES {
        facts.push(format!("{} more", files.len() - MOST_FILES));
    }
    Some(facts.join(", "))
}

/// Whether it is new, deleted or moved.
pub fn fate(spec: &SpecDiff, current_folder: &CurrentFolder) -> Option<String> {
    match &spec.base_id {
        None => Some("new".to_owned()),
        Some(_) if spec.is_deleted => Some("deleted".to_owned()),
        Some(old) => spec
            .has_moved()
            .then(|| format!("moved from {}", current_folder.show(old.path()))),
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

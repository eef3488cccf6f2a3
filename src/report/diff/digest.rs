//! One spec's changes, sorted for a reviewer: what deserves a second look, and the rest.

use std::collections::BTreeMap;

use crate::commands::{FileFact, FileState, Heading, SpecDiff, TaskChange};
use crate::compare::history::EventKind;
use crate::plan::Count;
use crate::report::CurrentFolder;
use crate::source::paths;
use crate::source::text::{clip, clip_to, count};

/// How many words are shown on each side of those that were lost.
const CONTEXT_WORDS: usize = 6;
const LONGEST_LOSS: usize = 160;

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
    for (at, change) in spec.changes.iter().enumerate() {
        let Some(heading) = change.heading else {
            continue;
        };
        let mut own = spec.changes[at..]
            .iter()
            .take_while(|other| other.line == change.line);
        let reworded = own.find(|other| other.kind == EventKind::Reworded);
        let pieces = reworded
            .filter(|_| heading == Heading::TickedWithLoss)
            .map_or(Vec::new(), pieces);
        groups
            .entry(heading)
            .or_default()
            .push(Item { change, pieces });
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

fn pieces(reworded: &TaskChange) -> Vec<Piece> {
    let old = reworded.was.as_deref().unwrap_or_default();
    let mut pieces = Vec::new();
    let mut shown = 0;
    for span in reworded.lost_words() {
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
        Some(_) if spec.is_still_there => Some("no longer read".to_owned()),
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

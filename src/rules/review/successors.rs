//! Whether the work of a task that is gone lives on in other words.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Revision;
use crate::compare::history::EventKind;
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::syntax::markdown::{Entry, Mark, plain_words};
use crate::syntax::words::Substance;

/// Past this many pairs of a lost and a new task, only their exact words are compared.
const MOST_COMPARISONS: usize = 200_000;

/// Keeps the old tasks that were not retold, split up, or merged into another.
pub fn keep_those_without(
    lost: &mut Vec<ListIndex>,
    old: &TaskList,
    new: &TaskList,
    revision: &Revision,
) {
    if lost.is_empty() {
        return;
    }
    let old_checks: FxHashSet<&str> = old
        .other_boxes()
        .map(|entry| old.words_of_check(entry))
        .collect();
    // Each with the words that it had before, which are not the lost task's doing.
    let mut candidates: Vec<(&str, &str)> = Vec::new();
    let mut by_section: FxHashMap<&str, Substance> = FxHashMap::default();
    for event in revision.events() {
        match (event.kind, event.old, event.new) {
            (EventKind::Added, _, Some(task)) => {
                candidates.push((new.description(task), ""));
                by_section
                    .entry(new.heading_above(task))
                    .or_default()
                    .add(&Substance::of(new.description(task)));
            }
            (EventKind::Reworded, Some(was), Some(task)) => {
                candidates.push((new.description(task), old.description(was)))
            }
            _ => {}
        }
    }
    // Nobody comes back to an open box beneath a ticked task.
    let is_buried = |entry: &Entry| {
        entry
            .checkbox()
            .is_some_and(|own| own.mark != Mark::Ticked && own.within.is_some())
            && new
                .task_at(entry.line.start)
                .is_some_and(|owner| new.is_ticked(owner))
    };
    let checks = new
        .other_boxes()
        .filter(|entry| !is_buried(entry))
        .map(|entry| new.words_of_check(entry));
    candidates.extend(
        checks
            .filter(|words| !old_checks.contains(words))
            .map(|words| (words, "")),
    );
    if lost.len() * candidates.len() > MOST_COMPARISONS {
        let exact: FxHashSet<String> = candidates
            .iter()
            .map(|(words, _)| plain_words(words))
            .collect();
        lost.retain(|&task| !exact.contains(&plain_words(old.description(task))));
        return;
    }
    let candidates: Vec<[Substance; 2]> = candidates
        .into_iter()
        .map(|(now, before)| [now, before].map(Substance::of))
        .collect();
    lost.retain(|&task| {
        let words = || Substance::of(old.description(task));
        let whole = words();
        let is_taken_over = |[now, before]: &[Substance; 2]| {
            now.has_half_of(&whole)
                && now.may_overlap(&whole)
                && now.has_half_of(&words().without(before))
        };
        let section = by_section.get(old.heading_above(task));
        !candidates.iter().any(is_taken_over)
            && !section.is_some_and(|section| section.covers(&whole))
    });
}

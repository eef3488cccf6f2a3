//! What a change did to the boxes that are no tasks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Matching;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::syntax::markdown::{Entry, Mark, plain_words};
use crate::syntax::words::Substance;

#[derive(Clone)]
pub struct Check {
    /// Among its list's entries.
    pub entry: usize,
    /// The task that it stands in.
    pub owner: Option<ListIndex>,
    pub words: String,
    is_ticked: bool,
    is_optional: bool,
}

#[derive(Default)]
pub struct ChecklistChanges {
    /// Of the new list.
    pub ticked: Vec<Check>,
    /// Of the old list: open ones that are gone, while their task is not.
    pub cut: Vec<Check>,
}

impl ChecklistChanges {
    pub fn new(
        old: Option<&TaskList>,
        new: &TaskList,
        matching: Option<&Matching<ListIndex>>,
    ) -> Self {
        let (before, after) = (old.map(checks).unwrap_or_default(), checks(new));
        let mut was_ticked: FxHashSet<String> = before
            .iter()
            .filter(|check| check.is_ticked)
            .map(|check| check.words.clone())
            .collect();
        // A box may have lost its id.
        if let Some(old) = old.filter(|_| !after.is_empty()) {
            let tasks = old.indices().filter(|&task| old.is_ticked(task));
            was_ticked.extend(tasks.map(|task| plain_words(old.description(task))));
        }
        let ticked = after
            .iter()
            .filter(|check| check.is_ticked && !was_ticked.contains(&check.words));
        Self {
            ticked: ticked.cloned().collect(),
            cut: match old.zip(matching) {
                Some((old, matching)) if !before.is_empty() => {
                    cut(old, new, matching, &before, &after)
                }
                _ => Vec::new(),
            },
        }
    }
}

/// The words of each task's required boxes that are not ticked.
pub fn open_checks(list: &TaskList) -> FxHashMap<ListIndex, Vec<String>> {
    let mut open: FxHashMap<ListIndex, Vec<String>> = FxHashMap::default();
    for check in checks(list) {
        if let Some(owner) = check
            .owner
            .filter(|_| !check.is_ticked && !check.is_optional)
        {
            open.entry(owner).or_default().push(check.words);
        }
    }
    open
}

fn checks(list: &TaskList) -> Vec<Check> {
    let entries = &list.outline.entries;
    let of = |entry: &Entry| {
        let checkbox = entry.checkbox()?;
        Some(Check {
            entry: entries.partition_point(|other| other.line.start < entry.line.start),
            owner: list.task_at(entry.line.start),
            words: plain_words(list.words_of_check(entry)),
            is_ticked: checkbox.mark == Mark::Ticked,
            is_optional: checkbox.is_optional
                || checkbox.mark == Mark::NotApplicable
                || list.words_of_check(entry).starts_with("~~"),
        })
    };
    list.other_boxes().filter_map(of).collect()
}

fn cut(
    old: &TaskList,
    new: &TaskList,
    matching: &Matching<ListIndex>,
    before: &[Check],
    after: &[Check],
) -> Vec<Check> {
    // Rewordings are looked for among this many of a task's new boxes.
    const MOST_COMPARED: usize = 50;
    let owner_now = |check: &Check| check.owner.and_then(|task| matching.new_of[task]);
    let kept: FxHashSet<_> = before
        .iter()
        .map(|check| (owner_now(check), &check.words))
        .collect();
    let there: FxHashSet<_> = after
        .iter()
        .map(|check| (check.owner, &check.words))
        .collect();
    let mut added: FxHashMap<Option<ListIndex>, Vec<&Check>> = FxHashMap::default();
    let mut new_words = FxHashSet::default();
    for check in after
        .iter()
        .filter(|check| !kept.contains(&(check.owner, &check.words)))
    {
        added.entry(check.owner).or_default().push(check);
        new_words.insert(check.words.clone());
    }
    let new_tasks = new
        .indices()
        .filter(|&task| matching.old_of[task].is_none());
    new_words.extend(new_tasks.map(|task| plain_words(new.description(task))));

    let mut cut = Vec::new();
    for check in before
        .iter()
        .filter(|check| !check.is_ticked && !check.is_optional)
    {
        let owner = owner_now(check);
        let was_promised = check.owner.is_none_or(|task| {
            let own = &old.tasks[task];
            owner.is_some() && own.duty.is_counted() && own.own_status != Some(Status::Pass)
        });
        if !was_promised
            || there.contains(&(owner, &check.words))
            || new_words.contains(&check.words)
        {
            continue;
        }
        let added = added.entry(owner).or_default();
        let substance = Substance::of(&check.words);
        let mut near = added.iter().take(MOST_COMPARED);
        if near.any(|other| Substance::of(&other.words).has_half_of(&substance)) {
            continue;
        }
        // An open box in its place is the same promise in other words.
        match added
            .iter()
            .take(MOST_COMPARED)
            .position(|other| !other.is_ticked)
        {
            Some(at) => drop(added.swap_remove(at)),
            None => cut.push(check.clone()),
        }
    }
    cut
}

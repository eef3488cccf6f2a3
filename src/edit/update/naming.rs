//! From what a user calls a task to the task. Lines move, so a line id needs care.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Order;
use crate::analysis::Spec;
use crate::diagnostic::{Command, phrase};
use crate::edit::Refusal;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Status};
use crate::source::text::{clip, list as listed, quoted};
use crate::syntax::markdown::{Mark, plain_words};

/// A line id as it was handed out, and the words that it then had.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ClaimedLine {
    id: String,
    words: String,
}

/// The task with this id, or else the only one with these words.
pub fn find(list: &TaskList, name: &str) -> Result<ListIndex, Refusal> {
    if let Some(task) = list
        .find(name)
        .or(list.find(name.trim_end_matches(['.', ':'])))
    {
        return Ok(task);
    }
    match with_words(list, name)[..] {
        [task] => Ok(task),
        [] => Err(Refusal::new(
            format!("{} has no task {}", list.file_name(), clip(name)),
            "give a task's id or all its words; `taskdrift status --format json` lists both",
        )),
        ref several => Err(Refusal::new(
            format!(
                "{} could mean {}",
                quoted(name),
                listed(several.iter().map(|&task| clip(list.id(task))), "or")
            ),
            "give the id of the one that you mean",
        )),
    }
}

/// The same, or for `FIRST..LAST` the tasks from one to the other in the list's order. A range passes over
/// withdrawn tasks, and has a parent's subtasks in its place.
pub fn find_all(list: &TaskList, name: &str) -> Result<Vec<ListIndex>, Refusal> {
    let (first, last) = match (find(list, name), name.split_once("..")) {
        (Err(_), Some((first, last))) if !name.contains(' ') => {
            (find(list, first)?, find(list, last)?)
        }
        (found, _) => return Ok(vec![found?]),
    };
    if last < first {
        return Err(Refusal::new(
            format!(
                "task {} comes before task {}",
                list.name(last),
                list.name(first)
            ),
            "a range goes in the list's order, so swap its ends",
        ));
    }
    let end = list.tree.family(last).iter().copied().max().unwrap_or(last);
    let tasks = list.indices().filter(|task| (first..=end).contains(task));
    Ok(tasks
        .filter(|&task| list.tree.is_leaf(task) && !list.is_withdrawn(task))
        .collect())
}

/// What to call a task in a later command: its words, if its id is a line's and they are its alone.
pub fn handle<'l>(list: &'l TaskList, task: ListIndex) -> &'l str {
    let words = list.description(task);
    if list.has_line_id(task) && list.find(words).is_none() && with_words(list, words) == [task] {
        words
    } else {
        list.id(task)
    }
}

fn with_words(list: &TaskList, words: &str) -> Vec<ListIndex> {
    let words = key(list.format.grammar().own_words(words));
    list.indices()
        .filter(|&task| !words.is_empty() && key(list.description(task)) == words)
        .collect()
}

fn key(words: &str) -> String {
    plain_words(words).to_lowercase()
}

/// The started tasks that have line ids, by their words.
fn started_lines(list: &TaskList) -> FxHashMap<String, Vec<ListIndex>> {
    let mut started: FxHashMap<String, Vec<ListIndex>> = FxHashMap::default();
    for task in list.indices().filter(|&task| is_started_line(list, task)) {
        started
            .entry(key(list.description(task)))
            .or_default()
            .push(task);
    }
    started
}

fn is_started_line(list: &TaskList, task: ListIndex) -> bool {
    list.has_line_id(task) && list.mark(task) == Some(Mark::Started) && list.tree.is_leaf(task)
}

/// The claims to remember after an edit: the earlier ones that still stand, and the lines that it
/// started.
pub fn claimed_lines(
    before: &TaskList,
    after: &TaskList,
    earlier: &[ClaimedLine],
) -> Vec<ClaimedLine> {
    let started = started_lines(after);
    let mut claimed = earlier.to_vec();
    for task in after
        .indices()
        .filter(|&task| is_started_line(before, task))
    {
        // Of several with the same words, only the one that ended goes.
        if !is_started_line(after, task) {
            let words = key(before.description(task));
            let ended = claimed
                .iter()
                .position(|claim| claim.id == before.id(task) && claim.words == words);
            ended.map(|at| claimed.remove(at));
        }
    }
    claimed.retain(|claim| started.contains_key(&claim.words));
    for task in after.indices().filter(|&task| is_started_line(after, task)) {
        if !is_started_line(before, task) {
            claimed.push(ClaimedLine {
                id: after.id(task).to_owned(),
                words: key(after.description(task)),
            });
        }
    }
    claimed
}

/// Refuses line ids that may have been handed out for another task.
pub fn require_unmoved(
    spec: &Spec,
    list: &TaskList,
    orders: &[Order],
    claimed: &[ClaimedLine],
) -> Result<(), Refusal> {
    let mut by_line = orders
        .iter()
        .filter(|(task, request)| list.has_line_id(*task) && list.id(*task) == request.id);
    let Some((_, request)) = by_line.clone().next() else {
        return Ok(());
    };
    let started = started_lines(list);
    let moved: Vec<(&ClaimedLine, ListIndex)> = claimed
        .iter()
        .filter_map(|claim| {
            let tasks = started.get(&claim.words)?;
            let has_moved = tasks.iter().all(|&task| list.id(task) != claim.id);
            has_moved.then(|| (claim, tasks[0]))
        })
        .collect();
    let meant = moved.iter().find(|(claim, _)| claim.id == request.id);
    if let Some(&(claim, task)) = meant.or(moved.first()) {
        let command = Command::Update {
            spec: spec.path().to_owned(),
            task: handle(list, task).to_owned(),
            status: request.status.unwrap_or(Status::Pass).name(),
        };
        return Err(Refusal::new(
            format!(
                "lines have moved: what was claimed as {} is now {}",
                claim.id,
                list.name(task)
            ),
            if handle(list, task) == list.id(task) {
                phrase!["if that is your task, run `", command, " --force`"]
            } else {
                phrase![
                    "name your task by its words, as in `",
                    command,
                    "`; if the id is right, add --force"
                ]
            },
        ));
    }

    // Nothing tells where a line was when it was started by hand. So an id that names no started
    // task is likely to be stale.
    let known: FxHashSet<&String> = claimed.iter().map(|claim| &claim.words).collect();
    let named: FxHashSet<ListIndex> = orders.iter().map(|&(task, _)| task).collect();
    let unknown = started.iter().filter(|(words, _)| !known.contains(words));
    let by_hand = unknown
        .flat_map(|(_, tasks)| tasks)
        .filter(|task| !named.contains(task))
        .min();
    let unclaimed = by_line.find(|(task, request)| {
        list.mark(*task) != Some(Mark::Started) && request.status != Some(Status::InProgress)
    });
    let (Some(&(unclaimed, _)), Some(&by_hand)) = (unclaimed, by_hand) else {
        return Ok(());
    };
    Err(Refusal::new(
        format!(
            "task {} is not in progress, and {} is",
            list.name(unclaimed),
            list.name(by_hand)
        ),
        "lines may have moved: name your task by its words, or add --force",
    ))
}

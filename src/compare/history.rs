//! What a change did to a list's tasks.

use rustc_hash::FxHashSet;

use super::Matching;
use super::checklist::ChecklistChanges;
use crate::formats::list::TaskList;
use crate::model::{Duty, ListIndex, Status};
use crate::syntax::markdown::{Mark, strike};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Added,
    Removed,
    Ticked,
    Unticked,
    Started,
    Blocked,
    Unblocked,
    Withdrawn,
    Reworded,
    Renumbered,
    /// It was open and required, and now nothing waits for it.
    Optional,
    /// It lost open boxes of its checklist.
    #[serde(rename = "checklist-cut")]
    ChecklistCut,
    /// It gained an ignore comment. With no task, the list did.
    Ignored,
    /// Of the whole list, and so with no task.
    Closed,
}

#[derive(Clone, Copy)]
pub struct Event {
    pub kind: EventKind,
    /// The task's index in each version that has it.
    pub old: Option<ListIndex>,
    pub new: Option<ListIndex>,
}

/// What a task's own box or status line says. What its subtasks make of it is no part of this.
#[derive(Clone, Copy, Default)]
struct State {
    is_ticked: bool,
    is_started: bool,
    is_blocked: bool,
    is_withdrawn: bool,
}

impl State {
    fn of(list: &TaskList, task: ListIndex) -> Self {
        let own = list.tasks[task].own_status;
        Self {
            is_ticked: own == Some(Status::Pass),
            is_started: own == Some(Status::InProgress) || list.mark(task) == Some(Mark::Started),
            is_blocked: own == Some(Status::Blocked),
            // A reviewer should see a task that is struck through as it is ticked, too.
            is_withdrawn: list.is_withdrawn(task)
                || strike(list.entry(task), &list.source.text).is_some(),
        }
    }
}

/// How one version of a list became another. A version that is absent has no tasks.
pub struct Delta {
    /// In the order of the new list, then the removals.
    pub events: Vec<Event>,
    pub checklist: ChecklistChanges,
    /// Nothing unless there are both versions.
    pub matching: Option<Matching<ListIndex>>,
}

impl Delta {
    pub fn new(old: Option<&TaskList>, new: Option<&TaskList>) -> Self {
        let matching = old.zip(new).map(|(old, new)| Matching::of_lists(old, new));
        let checklist = new
            .map(|new| ChecklistChanges::new(old, new, matching.as_ref()))
            .unwrap_or_default();
        Self {
            events: events(old, new, matching.as_ref(), &checklist),
            checklist,
            matching,
        }
    }
}

fn events(
    old: Option<&TaskList>,
    new: Option<&TaskList>,
    matching: Option<&Matching<ListIndex>>,
    checklist: &ChecklistChanges,
) -> Vec<Event> {
    let with_cuts: FxHashSet<ListIndex> = checklist
        .cut
        .iter()
        .filter_map(|check| check.owner)
        .collect();
    let mut events = Vec::new();
    if let Some(new) = new {
        let ignored = newly_ignored(old, new, matching);
        let is_closed = new.closure.is_some() && old.is_some_and(|old| old.closure.is_none());
        for (kind, holds) in [
            (EventKind::Closed, is_closed),
            (EventKind::Ignored, ignored.contains(&None)),
        ] {
            events.extend(holds.then_some(Event {
                kind,
                old: None,
                new: None,
            }));
        }
        for task in new.indices() {
            let was = matching.and_then(|matching| matching.old_of[task]);
            let is_cut = was
                .filter(|was| with_cuts.contains(was))
                .map(|_| EventKind::ChecklistCut);
            let is_ignored = ignored.contains(&Some(task)).then_some(EventKind::Ignored);
            for kind in kinds(old.zip(was), (new, task))
                .chain(is_cut)
                .chain(is_ignored)
            {
                events.push(Event {
                    kind,
                    old: was,
                    new: Some(task),
                });
            }
        }
    }
    for task in old.into_iter().flat_map(TaskList::indices) {
        if matching.is_none_or(|matching| matching.new_of[task].is_none()) {
            events.push(Event {
                kind: EventKind::Removed,
                old: Some(task),
                new: None,
            });
        }
    }
    events
}

/// The tasks that gained a comment for some rule, and nothing if the list itself did.
fn newly_ignored(
    old: Option<&TaskList>,
    new: &TaskList,
    matching: Option<&Matching<ListIndex>>,
) -> FxHashSet<Option<ListIndex>> {
    let before = old.map(TaskList::ignored_rules).unwrap_or_default();
    let is_new = |&(task, rule): &(Option<ListIndex>, &str)| match task {
        Some(task) => matching
            .and_then(|matching| matching.old_of[task])
            .is_none_or(|was| !before.contains(&(Some(was), rule))),
        None => !before.contains(&(None, rule)),
    };
    new.ignored_rules()
        .into_iter()
        .filter(is_new)
        .map(|(task, _)| task)
        .collect()
}

type Version<'v> = (&'v TaskList<'v>, ListIndex);

fn kinds(old: Option<Version>, new: Version) -> impl Iterator<Item = EventKind> + use<> {
    let was = old
        .map(|(list, task)| State::of(list, task))
        .unwrap_or_default();
    let now = State::of(new.0, new.1);
    let candidates = [
        (EventKind::Added, old.is_none()),
        (EventKind::Ticked, now.is_ticked && !was.is_ticked),
        (
            EventKind::Unticked,
            was.is_ticked && !now.is_ticked && has_own_status(new),
        ),
        (EventKind::Started, now.is_started && !was.is_started),
        (EventKind::Blocked, now.is_blocked && !was.is_blocked),
        (EventKind::Unblocked, was.is_blocked && !now.is_blocked),
        (
            EventKind::Withdrawn,
            now.is_withdrawn && !was.is_withdrawn && !(was.is_ticked && now.is_ticked),
        ),
        (
            EventKind::Optional,
            !now.is_withdrawn && old.is_some_and(|old| is_made_optional(old, new)),
        ),
        (
            EventKind::Reworded,
            old.is_some_and(|old| is_reworded(old, new)),
        ),
        (
            EventKind::Renumbered,
            old.is_some_and(|old| is_renumbered(old, new)),
        ),
    ];
    candidates
        .into_iter()
        .filter(|&(_, holds)| holds)
        .map(|(kind, _)| kind)
}

fn is_made_optional(old: Version, new: Version) -> bool {
    let is_open = |(list, task): Version| list.tasks[task].status != Some(Status::Pass);
    let duty = |(list, task): Version| list.tasks[task].duty;
    is_open(old) && is_open(new) && duty(old).is_counted() && duty(new) == Duty::Optional
}

/// A heading that is given subtasks has none any longer.
fn has_own_status((list, task): Version) -> bool {
    list.tasks[task].own_status.is_some() || list.tree.is_leaf(task)
}

fn is_reworded((old, old_task): Version, (new, new_task): Version) -> bool {
    let (was, now) = (
        &old.entry(old_task).description,
        &new.entry(new_task).description,
    );
    let words = |list: &TaskList, task| list.words(task).replace('¬', "");
    !(was.text == now.text
        || was.is_same_paragraph(now)
        || words(old, old_task) == words(new, new_task))
}

fn is_renumbered((old, old_task): Version, (new, new_task): Version) -> bool {
    let are_both_lines = old.has_line_id(old_task) && new.has_line_id(new_task);
    !are_both_lines && old.id(old_task) != new.id(new_task)
}

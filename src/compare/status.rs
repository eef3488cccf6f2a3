//! Whether the two files give a task the same status, where JSON can say more than a box.

use super::{Change, Comparison, Pair};
use crate::model::{JsonTask, Rollup, Status, TaskFile, TaskList};

/// What the JSON holds for a task.
#[derive(Clone, Copy)]
pub struct Held {
    pub status: Status,
    pub has_started: bool,
}

impl Held {
    pub fn of(task: &JsonTask) -> Option<Self> {
        Some(Self {
            status: task.status?,
            has_started: task.started_at.is_some(),
        })
    }

    /// Whether it is `shown`, or something that an empty box stands for.
    fn fits(self, shown: Status) -> bool {
        let is_unspoken =
            self.is_set_aside() || (self.status == Status::InProgress && self.has_started);
        self.status == shown || (shown == Status::Pending && is_unspoken)
    }

    /// An unfinished parent may also be blocked or skipped as a whole.
    fn fits_parent(self, derived: Status) -> bool {
        self.fits(derived) || (derived != Status::Pass && self.is_set_aside())
    }

    fn is_set_aside(self) -> bool {
        matches!(self.status, Status::Blocked | Status::Skipped)
    }

    /// The status of a parent whose subtasks changed and now give `derived`.
    pub fn following(self, derived: Status) -> Status {
        if self.fits_parent(derived) {
            self.status
        } else {
            derived
        }
    }
}

/// Fills in the settled statuses, subtasks first, and adds a change for each task that is itself at fault.
pub fn settle(
    comparison: &mut Comparison,
    list: &TaskList,
    file: &TaskFile,
    updated: Option<usize>,
) {
    comparison.settled = vec![Status::Pending; list.tasks.len()];
    let mut has_drift_below = vec![false; list.tasks.len()];
    for change in &comparison.changes {
        if let Change::Extra(stored) = *change
            && let Some(parent) = file
                .tree
                .parent(stored)
                .and_then(|parent| comparison.listed_of[parent])
        {
            has_drift_below[parent] = true;
        }
    }
    for listed in list.tree.bottom_up() {
        let stored = comparison.stored_of[listed];
        let held = stored.and_then(|stored| Held::of(&file.tasks[stored]));
        let settled = if list.is_generated {
            settle_generated(list, listed, held)
        } else if list.tree.is_leaf(listed) {
            settle_leaf(list, listed, held)
        } else {
            settle_parent(
                list,
                listed,
                held,
                &comparison.settled,
                has_drift_below[listed],
            )
        };
        comparison.settled[listed] = settled;
        let is_kept = held.is_some_and(|held| held.status == settled);
        let is_explained = has_drift_below[listed] && !list.is_generated;
        if let Some(stored) = stored.filter(|_| held.is_some() && !is_kept && !is_explained) {
            comparison
                .changes
                .push(Change::Status(Pair { listed, stored }));
        }
        if let Some(parent) = list.tree.parent(listed) {
            has_drift_below[parent] |=
                !is_kept || has_drift_below[listed] || updated == Some(listed);
        }
    }
}

fn settle_generated(list: &TaskList, listed: usize, held: Option<Held>) -> Status {
    let is_box = list.entry(listed).checkbox().is_some();
    match (list.tasks[listed].stated, held.map(|held| held.status)) {
        (Some(Status::Pending), Some(held @ (Status::InProgress | Status::Skipped))) if is_box => {
            held
        }
        (shown, held) => shown.or(held).unwrap_or(Status::Pending),
    }
}

fn settle_leaf(list: &TaskList, listed: usize, held: Option<Held>) -> Status {
    // A heading's checklist is to it what subtasks are to a parent.
    let fits = if list.entry(listed).checkbox().is_some() {
        Held::fits
    } else {
        Held::fits_parent
    };
    let stated = list.tasks[listed].stated;
    let kept = held.filter(|&held| stated.is_none_or(|stated| fits(held, stated)));
    kept.map(|held| held.status)
        .or(stated)
        .unwrap_or(Status::Pending)
}

fn settle_parent(
    list: &TaskList,
    listed: usize,
    held: Option<Held>,
    settled: &[Status],
    follows: bool,
) -> Status {
    let rollup = |status: &dyn Fn(usize) -> Status, counts_optional: bool| {
        let subtask = |child: usize| {
            (
                status(child),
                list.tasks[child].is_optional && !counts_optional,
            )
        };
        list.tree
            .children(listed)
            .map(subtask)
            .collect::<Rollup>()
            .status()
    };
    let own = list.tasks[listed].stated;
    let by_json = rollup(&|child| settled[child], false);
    let by_markdown = rollup(
        &|child| list.tasks[child].status.unwrap_or(settled[child]),
        false,
    );
    let derived = by_json.or(own).or(by_markdown).unwrap_or(Status::Pending);
    let wanted = if own == Some(Status::Blocked) && derived != Status::Pass {
        Status::Blocked
    } else {
        derived
    };
    let Some(held) = held else { return wanted };
    let is_kept = if follows {
        held.following(wanted) == held.status
            || (own == Some(Status::Pass) && held.status == Status::Pass)
    } else {
        let fits_subtasks =
            held.fits_parent(derived) || by_markdown.is_some_and(|status| held.fits_parent(status));
        let fits_own_box = own.is_some_and(|status| held.fits(status));
        // A tool that reads only the JSON cannot know which subtasks are optional.
        let counts_optional = rollup(&|child| settled[child], true) == Some(held.status);
        let has_nothing_left = by_json.is_none() && held.status == Status::Pass;
        fits_subtasks || fits_own_box || counts_optional || has_nothing_left
    };
    if is_kept { held.status } else { wanted }
}

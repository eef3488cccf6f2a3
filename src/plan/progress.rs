//! Where a spec stands: its totals, what comes next, and its current wave.

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Map, Value};
use typed_index_collections::TiVec;

use super::holders::{Holders, Reach};
use super::implied;
use super::offer::{BusyFiles, Idleness, is_for_a_person};
use super::standing::Standing;
use crate::analysis::Spec;
use crate::formats::agent_os::totals;
use crate::formats::list::TaskList;
use crate::model::{Duty, Status, Task, TaskIndex, Tasks, Wave};
use crate::source::time::Moment;
use crate::syntax::markdown::Closed;

const RECENT_SECONDS: i64 = 24 * 60 * 60;

#[derive(Serialize)]
pub struct TaskState {
    pub id: String,
    pub parent: Option<String>,
    pub status: Status,
    pub description: String,
    /// In `tasks.md`.
    pub line: Option<usize>,
    pub blocker: Option<String>,
    pub withdrawn: bool,
    /// The other branch or worktree that has started or finished it.
    pub taken_by: Option<String>,
    #[serde(skip)]
    pub reach_there: Option<Reach>,
    /// How long its claim has seen no change.
    pub idle_seconds: Option<i64>,
    /// Whether someone has it, here or elsewhere. A parent only follows its subtasks.
    #[serde(skip)]
    pub is_claimed: bool,
}

/// What the bar shows.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Count {
    pub done: usize,
    pub total: usize,
}

/// Serialised, it is one element of `status --format json`, less its path.
#[derive(Default, Serialize)]
pub struct Progress {
    #[serde(skip)]
    pub path: String,
    pub summary: Map<String, Value>,
    pub progress: Count,
    pub archived: bool,
    pub closed: Option<Closed>,
    pub next: Option<String>,
    pub available: Vec<String>,
    pub blocked: Vec<String>,
    pub recently_completed: Vec<String>,
    pub ready: Vec<String>,
    pub current_wave: Option<u64>,
    pub total_waves: usize,
    pub completed_waves: usize,
    pub remaining_minutes: u64,
    pub open_boxes: usize,
    /// Lines that look like tasks and were not read.
    pub unread_lines: usize,
    /// When its list was last changed, if git can tell.
    pub last_changed: Option<String>,
    /// The same, as seconds ago.
    #[serde(skip)]
    pub age: Option<i64>,
    /// The pending tasks whose work seems to have landed.
    pub likely_done: Vec<String>,
    /// Why the first of those looks done.
    #[serde(skip)]
    pub evidence: Option<String>,
    /// Why the list as a whole may have shipped.
    #[serde(skip)]
    pub guess: Option<String>,
    pub tasks: TiVec<TaskIndex, TaskState>,
    /// The tasks that keep it from being finished.
    #[serde(skip)]
    pub open: Vec<TaskIndex>,
    /// Whether its waves are more than the order of its lines.
    #[serde(skip)]
    pub has_stated_waves: bool,
    /// By a story's own status, or by a tracker.
    #[serde(skip)]
    pub is_marked_done: bool,
    #[serde(skip)]
    pub is_marked_blocked: bool,
    /// Where its entry starts in its tracker.
    #[serde(skip)]
    pub place_in_tracker: Option<usize>,
    #[serde(skip)]
    pub has_drifted: bool,
    /// It is their turn, but they are for a person, and so are claimed only by name.
    #[serde(skip)]
    pub for_people: Vec<String>,
    /// The open checks that the list's tool adds everywhere. They are claimed only by name, too.
    #[serde(skip)]
    pub routine: Vec<String>,
    /// It is their turn, but work that is under way changes their file.
    #[serde(skip)]
    pub kept_apart: Vec<String>,
    /// Nothing if some task is available.
    #[serde(skip)]
    pub idleness: Option<Idleness>,
}

/// Whether the order that a list only implies holds tasks back.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Implied,
    Any,
}

impl Progress {
    pub fn new(spec: &Spec, holders: &Holders, now_seconds: i64) -> Self {
        Self::in_order(spec, holders, now_seconds, Order::Implied)
    }

    pub fn in_order(spec: &Spec, holders: &Holders, now_seconds: i64, order: Order) -> Self {
        let tasks = &spec.tasks;
        let mut standing = Standing::new(tasks);
        for &task in holders.keys() {
            standing.take(task);
        }
        let mut progress = Self {
            path: spec.path().to_owned(),
            summary: totals::summary(tasks),
            archived: spec.is_archived(),
            closed: spec.closed(),
            is_marked_done: spec.marked_done().is_some(),
            is_marked_blocked: spec.is_marked_blocked(),
            place_in_tracker: spec.files.tracked.as_ref().map(|entry| entry.span.start),
            has_drifted: spec.pair().is_some_and(|pair| pair.has_drifted()),
            ..Self::default()
        };
        (progress.progress, progress.open) = count(spec);
        if let Some(list) = spec
            .sound_list()
            .filter(|list| list.format.is_written_by_hand())
        {
            progress.open_boxes = list.open_boxes().len();
            progress.unread_lines = list.unread_lines().len();
        }
        for (index, task) in tasks.all.iter_enumerated() {
            let mut state = TaskState::new(spec, index);
            if let Some(holder) = holders.get(&index) {
                state.taken_by = Some(holder.name.clone());
                state.reach_there = Some(holder.reach);
                state.is_claimed = true;
            }
            let is_held_up =
                task.is_held_up && standing.has_work(index) && tasks.tree.is_leaf(index);
            if is_held_up || (state.status == Status::Blocked && !task.is_withdrawn()) {
                progress.blocked.push(state.id.clone());
            }
            if state.status == Status::Pass && is_recent(task, now_seconds) {
                progress.recently_completed.push(state.id.clone());
            }
            progress.tasks.push(state);
        }
        progress.offer_work(spec, &standing, order);
        progress.idleness = progress
            .available
            .is_empty()
            .then(|| progress.why_idle(tasks, &standing));
        progress
    }

    /// Whether nothing in it is open, or may be.
    pub fn is_finished(&self) -> bool {
        self.open.is_empty() && self.open_boxes == 0 && self.unread_lines == 0
    }

    /// Whether there is work in it that someone may take up.
    pub fn is_active(&self) -> bool {
        !(self.archived || self.is_marked_done || self.is_finished())
    }

    pub fn claims(&self) -> impl Iterator<Item = &TaskState> {
        self.tasks.iter().filter(|task| task.is_claimed)
    }

    fn why_idle(&self, tasks: &Tasks, standing: &Standing) -> Idleness {
        let is_moving = |(index, task): (TaskIndex, &TaskState)| {
            task.is_claimed
                && task.reach_there != Some(Reach::Blocked)
                && !is_for_a_person(tasks, index)
        };
        let may_be_open = standing.has_any_work()
            || self.open_boxes + self.unread_lines > 0
            || self.tasks.is_empty();
        if self.archived || self.is_marked_done || !may_be_open {
            Idleness::Finished
        } else if !self.is_marked_blocked && self.tasks.iter_enumerated().any(is_moving) {
            Idleness::Waiting
        } else {
            Idleness::Blocked
        }
    }

    fn offer_work(&mut self, spec: &Spec, standing: &Standing, order: Order) {
        let tasks = &spec.tasks;
        let steps = implied::steps(spec);
        let due = match &steps {
            _ if order == Order::Any => standing.free(),
            Some(steps) => standing.available_in_order(steps),
            None => standing.available_by_top_task(),
        };
        let busy = BusyFiles::new(spec, standing);
        let (for_people, rest): (Vec<_>, Vec<_>) = due
            .into_iter()
            .partition(|&task| is_for_a_person(tasks, task));
        let (kept_apart, available): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|&task| busy.clash_with(task));
        let next = match &steps {
            Some(_) => available.first().copied(),
            None => {
                // What follows a person's task beneath the same top-level task waits for it.
                let mut waiting = FxHashSet::default();
                standing.free().into_iter().find(|&task| {
                    let top = tasks.tree.top(task);
                    waiting.extend(is_for_a_person(tasks, task).then_some(top));
                    !waiting.contains(&top) && !busy.clash_with(task)
                })
            }
        };
        let is_open_routine = |&task: &TaskIndex| {
            tasks.all[task].duty == Duty::Routine && tasks.all[task].status == Some(Status::Pending)
        };
        self.routine = ids(
            tasks,
            &tasks.indices().filter(is_open_routine).collect::<Vec<_>>(),
        );
        let mut ready;
        if let Some(steps) = steps.filter(|_| tasks.waves.is_empty()) {
            self.has_stated_waves = steps.are_stated;
            ready = self.count_waves(&steps.all, standing);
            // Unlike a stored wave, a step may hold a task beside its own prerequisite.
            ready.retain(|&task| standing.is_ready(task));
        } else {
            self.has_stated_waves = !tasks.waves.is_empty();
            ready = self.count_waves(&tasks.waves, standing);
        }
        if !self.archived && !self.is_marked_done && !self.is_marked_blocked {
            self.available = ids(tasks, &available);
            self.next = next.map(|task| tasks.id(task).to_owned());
            self.ready = ids(tasks, &ready);
            self.for_people = ids(tasks, &for_people);
            self.kept_apart = ids(tasks, &kept_apart);
        }
    }

    /// Returns the unfinished tasks of the current wave.
    fn count_waves(&mut self, waves: &[Wave], standing: &Standing) -> Vec<TaskIndex> {
        self.total_waves = waves.len();
        self.completed_waves = waves
            .iter()
            .filter(|wave| !standing.is_unfinished(wave))
            .count();
        let Some(current) = waves.iter().position(|wave| standing.is_unfinished(wave)) else {
            return Vec::new();
        };
        self.current_wave = Some(waves[current].number);
        let minutes: f64 = waves[current..]
            .iter()
            .filter_map(|wave| wave.minutes)
            .sum();
        self.remaining_minutes = minutes.round() as u64;
        let mut unfinished = waves[current].tasks.clone();
        unfinished.retain(|&task| standing.has_work(task));
        unfinished
    }
}

impl Count {
    pub fn of(spec: &Spec) -> Self {
        count(spec).0
    }
}

/// Also gives the tasks that are open and required.
fn count(spec: &Spec) -> (Count, Vec<TaskIndex>) {
    let alone: Option<&TaskList> = spec.sound_list().filter(|_| !spec.has_json_of_ours());
    let mut count = Count::default();
    let mut open = Vec::new();
    for (index, task) in spec.tasks.all.iter_enumerated() {
        let listed = alone.zip(spec.markdown_task(index));
        let has_box = listed.is_some_and(|(list, task)| list.checkbox(task).is_some());
        let goes_by_box = has_box && alone.is_some_and(|list| list.format.counts_every_box());
        let is_done = if goes_by_box {
            task.is_ticked
        } else {
            task.status == Some(Status::Pass)
        };
        let is_excused = !task.duty.is_counted() || task.status == Some(Status::Skipped);
        let is_section = !has_box && !spec.tasks.tree.is_leaf(index);
        let is_left_out = if is_done {
            task.is_withdrawn() && !goes_by_box
        } else {
            is_excused
        };
        if alone.is_some() && (is_section || is_left_out) {
            continue;
        }
        count.total += 1;
        if is_done {
            count.done += 1;
        } else if !is_excused {
            open.push(index);
        }
    }
    (count, open)
}

impl TaskState {
    pub fn new(spec: &Spec, index: TaskIndex) -> Self {
        let task = &spec.tasks.all[index];
        let in_markdown = spec.list.as_ref().zip(spec.markdown_task(index));
        Self {
            id: task.id.to_string(),
            parent: spec
                .tasks
                .tree
                .parent(index)
                .map(|parent| spec.tasks.id(parent).to_owned()),
            status: task.status.unwrap_or(Status::Pending),
            description: task.description.to_string(),
            line: in_markdown.map(|(list, task)| list.line(task)),
            blocker: task.blocker.as_deref().map(str::to_owned),
            withdrawn: task.is_withdrawn(),
            taken_by: None,
            reach_there: None,
            idle_seconds: None,
            is_claimed: task.status == Some(Status::InProgress)
                && !task.is_withdrawn()
                && spec.tasks.tree.is_leaf(index),
        }
    }
}

fn ids(tasks: &Tasks, indexes: &[TaskIndex]) -> Vec<String> {
    indexes
        .iter()
        .map(|&task| tasks.id(task).to_owned())
        .collect()
}

fn is_recent(task: &Task, now_seconds: i64) -> bool {
    let completed = task.completed_at.as_deref().and_then(Moment::parse);
    completed.is_some_and(|moment| moment.seconds > now_seconds - RECENT_SECONDS)
}

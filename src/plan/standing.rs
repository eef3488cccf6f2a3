//! Which tasks are open, and which of them a worker could start now.

use rustc_hash::FxHashSet;
use typed_index_collections::{TiVec, ti_vec};

use crate::analysis::Spec;
use crate::formats::Steps;
use crate::formats::list::TaskList;
use crate::model::{Duty, ListIndex, Status, TaskIndex, Tasks, Wave};

pub struct Standing<'s> {
    tasks: &'s Tasks<'s>,
    states: TiVec<TaskIndex, State>,
}

/// What holds of a task, given its parents and subtasks.
#[derive(Clone, Copy, Default)]
struct State {
    /// Withdrawn, or skipped in the JSON.
    is_set_aside: bool,
    /// It is open and required, or a subtask is. Only such a task holds others up.
    has_work: bool,
    /// For a prerequisite, or for a blocked parent.
    must_wait: bool,
    /// By another worktree or branch. It is under way until its tick is merged here.
    is_taken: bool,
}

impl<'s> Standing<'s> {
    pub fn new(tasks: &'s Tasks) -> Self {
        let tree = &tasks.tree;
        let mut states = ti_vec![State::default(); tasks.all.len()];
        for index in tree.top_down() {
            let task = &tasks.all[index];
            let above = tree
                .parent(index)
                .map(|parent| states[parent])
                .unwrap_or_default();
            states[index].is_set_aside =
                above.is_set_aside || task.is_withdrawn() || task.status == Some(Status::Skipped);
        }
        for index in tree.bottom_up() {
            let task = &tasks.all[index];
            states[index].must_wait = task.is_held_up;
            if tree.is_leaf(index) {
                states[index].has_work =
                    task.duty == Duty::Required && !task.is_done() && !states[index].is_set_aside;
            }
            if let Some(parent) = tree.parent(index) {
                states[parent].has_work |= states[index].has_work;
            }
        }
        let holds_up = |task: TaskIndex| states[task].has_work && !tasks.all[task].is_done();
        for (wait, _) in tasks.graph.first_awaited(holds_up) {
            states[wait.waiter].must_wait = true;
        }
        for index in tree.top_down() {
            if let Some(parent) = tree.parent(index) {
                states[index].must_wait |=
                    states[parent].must_wait || tasks.all[parent].status == Some(Status::Blocked);
            }
        }
        Self { tasks, states }
    }

    pub fn take(&mut self, task: TaskIndex) {
        self.states[task].is_taken = true;
    }

    pub fn has_work(&self, task: TaskIndex) -> bool {
        self.states[task].has_work
    }

    /// Why a task has no work left, if it has none.
    pub fn outcome(&self, task: TaskIndex) -> Option<&'static str> {
        let state = self.states[task];
        match self.tasks.all[task].status {
            _ if state.has_work => None,
            _ if self.tasks.all[task].is_withdrawn() && self.tasks.all[task].is_ticked => {
                Some("withdrawn")
            }
            Some(Status::Pass) => Some("done"),
            Some(Status::Skipped) => Some("skipped"),
            _ if state.is_set_aside => Some("withdrawn"),
            _ => Some("optional"),
        }
    }

    pub fn is_unfinished(&self, wave: &Wave) -> bool {
        wave.tasks.iter().any(|&task| self.has_work(task))
    }

    /// Whether a task has work that waits for no prerequisite.
    pub fn is_ready(&self, task: TaskIndex) -> bool {
        self.has_work(task) && !self.states[task].must_wait
    }

    /// The pending tasks with no subtasks that nothing declared holds up. Optional ones come only
    /// when no work is left.
    pub fn free(&self) -> Vec<TaskIndex> {
        let has_any_work = self.has_any_work();
        let mut free: Vec<TaskIndex> = self.tasks.indices().collect();
        free.retain(|&task| {
            let state = self.states[task];
            self.tasks.tree.is_leaf(task)
                && self.tasks.all[task]
                    .status
                    .is_none_or(|status| status == Status::Pending)
                && !(state.is_set_aside || state.must_wait || state.is_taken)
                && (state.has_work || !has_any_work)
                && self.tasks.all[task].duty != Duty::Routine
        });
        free
    }

    /// The free tasks whose turn it is.
    pub fn available_in_order(&self, steps: &Steps) -> Vec<TaskIndex> {
        let free = self.free();
        let Some(first_open) = self.open_leaves().next() else {
            return free;
        };
        let current = steps.all.iter().find(|step| self.is_unfinished(step));
        let mut due: FxHashSet<TaskIndex> = current
            .iter()
            .flat_map(|step| &step.tasks)
            .copied()
            .collect();
        if steps.outside.contains(&first_open) {
            due.insert(first_open);
        }
        let mut available = free.clone();
        available.retain(|task| due.contains(task));
        // A prerequisite on a task outside the steps can contradict them, and it counts for more.
        if available.is_empty() && !self.is_anything_taken_or_blocked() {
            available.extend(free.first());
        }
        available
    }

    /// In a list with no order, a top-level task is one worker's job, to be done in sequence.
    pub fn available_by_top_task(&self) -> Vec<TaskIndex> {
        let Tasks { tree, waves, .. } = self.tasks;
        let mut taken = FxHashSet::default();
        for task in self.tasks.indices().filter(|&task| self.is_under_way(task)) {
            taken.insert(tree.top(task));
        }
        let current = waves.iter().find(|wave| self.is_unfinished(wave));
        let due: Option<FxHashSet<TaskIndex>> =
            current.map(|wave| wave.tasks.iter().map(|&task| tree.top(task)).collect());
        let mut available = self.free();
        available.retain(|&task| {
            let top = tree.top(task);
            due.as_ref().is_none_or(|due| due.contains(&top)) && taken.insert(top)
        });
        available
    }

    fn open_leaves(&self) -> impl Iterator<Item = TaskIndex> {
        self.tasks
            .indices()
            .filter(|&task| self.has_work(task) && self.tasks.tree.is_leaf(task))
    }

    pub fn has_any_work(&self) -> bool {
        self.open_leaves().next().is_some()
    }

    pub fn is_under_way(&self, task: TaskIndex) -> bool {
        self.tasks.tree.is_leaf(task)
            && !self.states[task].is_set_aside
            && (self.states[task].is_taken
                || self.tasks.all[task].status == Some(Status::InProgress))
    }

    fn is_anything_taken_or_blocked(&self) -> bool {
        let mut with_work = self.tasks.indices().filter(|&task| self.has_work(task));
        with_work.any(|task| {
            let own = &self.tasks.all[task];
            self.is_under_way(task) || own.is_held_up || own.status == Some(Status::Blocked)
        })
    }
}

/// The [open](TaskList::is_open) tasks of the list, less those that the JSON alone has settled.
pub fn open_tasks(spec: &Spec) -> Vec<ListIndex> {
    let Some(list) = spec.sound_list() else {
        return Vec::new();
    };
    let standing = Standing::new(&spec.tasks);
    let tasks = spec.tasks.indices().filter(|&task| standing.has_work(task));
    tasks
        .filter_map(|task| spec.markdown_task(task))
        .filter(|&task| list.is_open(task))
        .collect()
}

/// The same, less the headings that state no status, of which nobody can say that they lag.
pub fn unticked_tasks(spec: &Spec, list: &TaskList) -> Vec<ListIndex> {
    let mut open = open_tasks(spec);
    open.retain(|&task| list.tasks[task].status.is_some());
    open
}

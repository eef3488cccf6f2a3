//! Where a spec stands: its totals, what comes next, and its current wave.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::formats::agent_os::totals;
use crate::model::{Status, Task, Tasks};
use crate::source::time::Moment;
use crate::spec::Spec;

const RECENT_SECONDS: i64 = 24 * 60 * 60;

#[derive(Serialize)]
pub struct TaskState {
    pub id: String,
    pub parent: Option<String>,
    pub status: Status,
    pub description: String,
    /// In `tasks.md`.
    pub line: Option<usize>,
    #[serde(skip)]
    pub blocker: Option<String>,
}

/// Serialised, it is one element of `status --format json`, less its path.
#[derive(Default, Serialize)]
pub struct Progress {
    #[serde(skip)]
    pub folder: String,
    pub summary: Map<String, Value>,
    pub next: Option<String>,
    pub blocked: Vec<String>,
    pub recently_completed: Vec<String>,
    pub ready: Vec<String>,
    pub current_wave: Option<u64>,
    pub total_waves: usize,
    pub completed_waves: usize,
    pub remaining_minutes: u64,
    pub tasks: Vec<TaskState>,
    /// Tasks that are neither done nor optional.
    #[serde(skip)]
    pub open: usize,
    #[serde(skip)]
    pub has_drifted: bool,
}

impl Progress {
    pub fn new(spec: &Spec, now_seconds: i64) -> Self {
        let tasks = &spec.tasks;
        let mut progress = Self {
            folder: spec.folder().to_owned(),
            summary: totals::summary(tasks),
            next: next_task(tasks).map(|task| tasks.id(task).to_owned()),
            has_drifted: spec.pair().is_some_and(|pair| pair.has_drifted()),
            ..Self::default()
        };
        for (index, task) in tasks.all.iter().enumerate() {
            let state = TaskState::new(spec, index);
            if state.status == Status::Blocked {
                progress.blocked.push(state.id.clone());
            }
            if state.status == Status::Pass && is_recent(task, now_seconds) {
                progress.recently_completed.push(state.id.clone());
            }
            if !state.status.is_done() && !task.is_optional {
                progress.open += 1;
            }
            progress.tasks.push(state);
        }
        progress.count_waves(tasks);
        progress
    }

    fn count_waves(&mut self, tasks: &Tasks) {
        self.total_waves = tasks.waves.len();
        let mut minutes = 0.0;
        for wave in &tasks.waves {
            let unfinished = wave
                .tasks
                .iter()
                .filter(|&&task| !tasks.all[task].is_done());
            let unfinished: Vec<String> =
                unfinished.map(|&task| tasks.id(task).to_owned()).collect();
            if unfinished.is_empty() {
                self.completed_waves += 1;
            } else if self.current_wave.is_none() {
                self.current_wave = Some(wave.number);
                self.ready = unfinished;
            }
            if self.current_wave.is_some() {
                minutes += wave.minutes.unwrap_or(0.0);
            }
        }
        self.remaining_minutes = f64::round(minutes) as u64;
    }
}

impl TaskState {
    fn new(spec: &Spec, index: usize) -> Self {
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
        }
    }
}

fn is_recent(task: &Task, now_seconds: i64) -> bool {
    let completed = task.completed_at.as_deref().and_then(Moment::parse);
    completed.is_some_and(|moment| moment.seconds > now_seconds - RECENT_SECONDS)
}

/// The first pending task with no subtasks whose prerequisites, and its parents', are done.
fn next_task(tasks: &Tasks) -> Option<usize> {
    let mut must_wait = vec![false; tasks.all.len()];
    for (wait, _) in tasks.graph.first_awaited(|task| !tasks.all[task].is_done()) {
        must_wait[wait.waiter] = true;
    }
    for task in tasks.tree.top_down() {
        must_wait[task] |= tasks
            .tree
            .parent(task)
            .is_some_and(|parent| must_wait[parent]);
    }
    (0..tasks.all.len()).find(|&task| {
        let is_pending = tasks.all[task]
            .status
            .is_none_or(|status| status == Status::Pending);
        is_pending && tasks.tree.is_leaf(task) && !must_wait[task]
    })
}

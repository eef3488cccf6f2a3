//! Where a spec stands: its totals, what comes next, and its current wave.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::board::{self, Board};
use crate::model::totals::{self, Counted, Field};
use crate::model::{Status, Wave};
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

/// Serialised, it is one element of `status --format json`.
#[derive(Serialize)]
pub struct Progress {
    pub path: String,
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
        let comparison = board::compare(spec);
        let board = Board::new(spec, comparison.as_ref());
        let tasks: Vec<TaskState> = (0..board.cards.len())
            .map(|card| task_state(spec, &board, card))
            .collect();
        let ids_where = |test: &dyn Fn(usize) -> bool| -> Vec<String> {
            (0..tasks.len())
                .filter(|&card| test(card))
                .map(|card| tasks[card].id.clone())
                .collect()
        };
        let is_recent = |card: usize| {
            let completed = board
                .stored(card)
                .and_then(|task| Moment::parse(task.completed_at.as_deref()?));
            tasks[card].status == Status::Pass
                && completed.is_some_and(|at| at.seconds > now_seconds - RECENT_SECONDS)
        };
        let is_optional = |card: usize| {
            board
                .list
                .is_some_and(|list| list.is_optional(board.cards[card].id))
        };
        let mut waves: Vec<&Wave> = board
            .file
            .into_iter()
            .flat_map(|file| &file.waves)
            .collect();
        waves.sort_by_key(|wave| wave.number);
        let unfinished = |wave: &Wave| -> Vec<String> {
            let cards = wave
                .tasks
                .iter()
                .filter_map(|item| board.find_stored(&item.text));
            cards
                .filter(|&card| !board.cards[card].is_done())
                .map(|card| tasks[card].id.clone())
                .collect()
        };
        let remaining = &waves[waves
            .iter()
            .take_while(|wave| unfinished(wave).is_empty())
            .count()..];
        Self {
            path: spec.files.folder.clone(),
            summary: summary(&tasks),
            next: next_task(&board).map(|card| tasks[card].id.clone()),
            blocked: ids_where(&|card| tasks[card].status == Status::Blocked),
            recently_completed: ids_where(&is_recent),
            ready: remaining
                .first()
                .map(|wave| unfinished(wave))
                .unwrap_or_default(),
            current_wave: remaining.first().map(|wave| wave.number),
            total_waves: waves.len(),
            completed_waves: waves
                .iter()
                .filter(|wave| unfinished(wave).is_empty())
                .count(),
            remaining_minutes: remaining
                .iter()
                .filter_map(|wave| wave.minutes)
                .sum::<f64>()
                .round() as u64,
            open: (0..tasks.len())
                .filter(|&card| !tasks[card].status.is_done() && !is_optional(card))
                .count(),
            has_drifted: comparison.is_some_and(|comparison| !comparison.changes.is_empty()),
            tasks,
        }
    }
}

fn task_state(spec: &Spec, board: &Board, card: usize) -> TaskState {
    let line = spec.list.as_ref().and_then(|list| {
        let entry = list.entry(list.find(board.cards[card].id)?);
        Some(list.source.position(entry.line.start).line)
    });
    TaskState {
        id: board.stored_id(card).to_owned(),
        parent: board
            .tree
            .parent(card)
            .map(|parent| board.stored_id(parent).to_owned()),
        status: board.cards[card].status.unwrap_or(Status::Pending),
        description: board.description(card).to_owned(),
        line,
        blocker: board.blocker(card).map(str::to_owned),
    }
}

fn summary(tasks: &[TaskState]) -> Map<String, Value> {
    let counted = |task: &TaskState| Counted {
        status: Some(task.status),
        is_top_level: Some(task.parent.is_none()),
        is_infrastructure: None,
    };
    let counted: Vec<Counted> = tasks.iter().map(counted).collect();
    let entry = |field: Field| {
        Some((
            field.key().to_owned(),
            totals::total(field, &counted)?.rounded().into(),
        ))
    };
    Field::STANDARD.into_iter().filter_map(entry).collect()
}

/// The first pending task with no subtasks whose prerequisites, and its parents', are done.
fn next_task(board: &Board) -> Option<usize> {
    let mut must_wait = vec![false; board.cards.len()];
    for (wait, ..) in board
        .graph
        .worst_awaited(|card| (!board.cards[card].is_done()).then_some(()))
    {
        must_wait[wait.waiter] = true;
    }
    for card in board.tree.top_down() {
        must_wait[card] |= board
            .tree
            .parent(card)
            .is_some_and(|parent| must_wait[parent]);
    }
    let is_pending = |card: usize| {
        board.cards[card]
            .status
            .is_none_or(|status| status == Status::Pending)
    };
    (0..board.cards.len())
        .find(|&card| board.tree.is_leaf(card) && is_pending(card) && !must_wait[card])
}

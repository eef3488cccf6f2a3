//! A plan: the waves of a spec's top-level tasks, with estimates.

use serde_json::{Map, Value, json};

use super::files;
use super::order::{Order, PAIR_LIMIT};
use crate::board::Board;
use crate::model::Tree;
use crate::model::graph::{self, Graph, Target};

const MINUTES_PER_SUBTASK: usize = 10;
/// What a task with no subtasks counts as.
const ASSUMED_SUBTASKS: usize = 3;

#[derive(Debug)]
pub enum PlanError {
    /// Top-level tasks that wait for each other, as a path of ids that ends where it starts.
    Cycle(Vec<String>),
    TooManyPairs,
}

pub struct PlannedTask<'s> {
    pub id: &'s str,
    pub description: &'s str,
    pub files: Vec<&'s str>,
    pub minutes: usize,
    /// How many tasks may run beside it.
    companions: usize,
}

pub struct Plan<'s> {
    pub tasks: Vec<PlannedTask<'s>>,
    /// Indexes into `tasks`.
    pub waves: Vec<Vec<usize>>,
    order: Order,
}

impl<'s> Plan<'s> {
    pub fn new(board: &Board<'s>) -> Result<Self, PlanError> {
        let tops: Vec<usize> = board.tree.top_level().collect();
        let mut order = declared_order(board, &tops)?;
        let files: Vec<Vec<&str>> = tops.iter().map(|&top| files::of_task(board, top)).collect();
        order
            .separate_sharers(&files)
            .ok_or(PlanError::TooManyPairs)?;
        let task = |(&top, files)| {
            let (id, description) = (board.stored_id(top), board.description(top));
            PlannedTask {
                id,
                description,
                files,
                minutes: estimated_minutes(&board.tree, top),
                companions: 0,
            }
        };
        let mut tasks: Vec<PlannedTask> = tops.iter().zip(files).map(task).collect();
        let waves = order.waves();
        order.visit_unordered(&waves, |task, _, bits| {
            tasks[task].companions += bits.count_ones() as usize
        });
        Ok(Self {
            tasks,
            waves,
            order,
        })
    }

    pub fn blocked_by(&self, task: usize) -> &[usize] {
        &self.order.before[task]
    }

    pub fn ids(&self, tasks: &[usize]) -> Vec<&'s str> {
        tasks.iter().map(|&task| self.tasks[task].id).collect()
    }

    /// The share of the other tasks that may run beside this one.
    pub fn isolation(&self, task: usize) -> f64 {
        ratio(self.tasks[task].companions, self.tasks.len() - 1)
    }

    pub fn wave_minutes(&self, wave: &[usize]) -> usize {
        wave.iter()
            .map(|&task| self.tasks[task].minutes)
            .max()
            .unwrap_or(0)
    }

    pub fn sequential_minutes(&self) -> usize {
        self.tasks.iter().map(|task| task.minutes).sum()
    }

    pub fn parallel_minutes(&self) -> usize {
        self.waves.iter().map(|wave| self.wave_minutes(wave)).sum()
    }

    pub fn speedup(&self) -> f64 {
        ratio(self.sequential_minutes(), self.parallel_minutes())
    }

    pub fn workers(&self) -> usize {
        self.waves.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// As `tasks.json` stores it.
    pub fn execution_strategy(&self) -> Value {
        let wave = |(index, wave): (usize, &Vec<usize>)| {
            json!({
                "wave_id": index + 1,
                "tasks": self.ids(wave),
                "rationale": self.rationale(wave),
                "estimated_duration_minutes": self.wave_minutes(wave),
            })
        };
        json!({
            "mode": if self.waves.len() == self.tasks.len() { "sequential" } else { "parallel_waves" },
            "waves": self.waves.iter().enumerate().map(wave).collect::<Vec<_>>(),
            "estimated_parallel_speedup": number(self.speedup()),
            "max_concurrent_workers": self.workers(),
            "total_sequential_minutes": self.sequential_minutes(),
            "total_parallel_minutes": self.parallel_minutes(),
        })
    }

    /// Each task's `parallelization`, by id.
    pub fn task_parallelization(&self) -> Result<Map<String, Value>, PlanError> {
        if self.tasks.iter().map(|task| task.companions).sum::<usize>() / 2 > PAIR_LIMIT {
            return Err(PlanError::TooManyPairs);
        }
        let mut companions = vec![Vec::new(); self.tasks.len()];
        self.order
            .visit_unordered(&self.waves, |task, start, mut bits| {
                while bits != 0 {
                    companions[task].push(start + bits.trailing_zeros() as usize);
                    bits &= bits - 1;
                }
            });
        let mut wave_of = vec![0; self.tasks.len()];
        for (index, wave) in self.waves.iter().enumerate() {
            wave.iter().for_each(|&task| wave_of[task] = index + 1);
        }
        let entry = |(task, planned): (usize, &PlannedTask)| {
            let fields = json!({
                "wave": wave_of[task],
                "can_parallel_with": self.ids(&companions[task]),
                "blocked_by": self.ids(&self.order.before[task]),
                "blocks": self.ids(&self.order.after[task]),
                "shared_files": planned.files,
                "isolation_score": number(self.isolation(task)),
            });
            (planned.id.to_owned(), fields)
        };
        Ok(self.tasks.iter().enumerate().map(entry).collect())
    }

    fn rationale(&self, wave: &[usize]) -> String {
        match *wave {
            [task] if self.blocked_by(task).is_empty() => "Waits for nothing".to_owned(),
            [task] => format!(
                "Waits for {}",
                crate::source::text::list(self.ids(self.blocked_by(task)), "and")
            ),
            _ => "These tasks share no file and do not wait for each other".to_owned(),
        }
    }
}

pub fn estimated_minutes(tree: &Tree, task: usize) -> usize {
    MINUTES_PER_SUBTASK
        * if tree.is_leaf(task) {
            ASSUMED_SUBTASKS
        } else {
            tree.children(task).count()
        }
}

/// Every declared wait, lifted to the top-level tasks that it lies between.
fn declared_order(board: &Board, tops: &[usize]) -> Result<Order, PlanError> {
    if board
        .graph
        .waits
        .iter()
        .map(|wait| board.graph.awaited(wait).len())
        .sum::<usize>()
        > PAIR_LIMIT
    {
        return Err(PlanError::TooManyPairs);
    }
    let place = |card: usize| tops.partition_point(|&top| top < board.tree.top(card));
    let waits = board
        .graph
        .waits
        .iter()
        .flat_map(|wait| board.graph.awaited(wait).iter().map(|&t| (t, wait.waiter)));
    let blocks = (0..board.cards.len()).flat_map(|card| {
        let blocked = board
            .stored(card)
            .and_then(|task| task.blocks.as_ref())
            .into_iter()
            .flatten();
        blocked.filter_map(move |item| Some((card, board.find_stored(&item.text)?)))
    });
    let (mut order, mut lifted) = (Order::new(tops.len()), Graph::default());
    for (first, then) in waits
        .chain(blocks)
        .map(|(first, then)| (place(first), place(then)))
        .filter(|(a, b)| a != b)
    {
        order.link(first, then);
        lifted.add(then, Target::One(first), ());
    }
    order.sort();
    match graph::tangles(&lifted, &Tree::new(tops.iter().map(|_| None)))
        .cycles
        .first()
    {
        None => Ok(order),
        Some(cycle) => {
            let path = [cycle[0].from]
                .into_iter()
                .chain(cycle.iter().map(|step| step.to));
            Err(PlanError::Cycle(
                path.map(|task| board.cards[tops[task]].id.to_owned())
                    .collect(),
            ))
        }
    }
}

/// To two decimals; 1 when there is nothing to divide by.
fn ratio(part: usize, whole: usize) -> f64 {
    if whole == 0 {
        1.0
    } else {
        (100.0 * part as f64 / whole as f64).round() / 100.0
    }
}

/// `1`, not `1.0`, as JavaScript tools write it.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 {
        json!(value as u64)
    } else {
        json!(value)
    }
}

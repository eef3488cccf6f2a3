//! A plan: the waves of a spec's top-level tasks, with estimates.

use std::borrow::Cow;

use super::implied::TopOrder;
use super::order::{self, PAIR_LIMIT, PlanError, STRETCH_LIMIT};
use super::standing::Standing;
use super::{estimates, files};
use crate::analysis::Spec;
use crate::formats::agent_os::plan::{ExecutionStrategy, Mode, Parallelization, PlannedWave};
use crate::model::graph::{Closure, Direction, Graph, Ordering};
use crate::model::{Numbered, TaskIndex, Tree};
use crate::source::text::list;

const MINUTES_PER_SUBTASK: usize = 10;
/// What a task with no subtasks counts as.
const ASSUMED_SUBTASKS: usize = 3;

pub struct PlannedTask<'s> {
    pub index: TaskIndex,
    pub id: &'s str,
    pub description: &'s str,
    pub files: Vec<Cow<'s, str>>,
    /// By a formula, for the tools that read a stored plan.
    minutes: usize,
    /// What the list says that it takes, in minutes.
    pub estimate: Option<usize>,
    /// Why nothing is left of it, if so.
    pub outcome: Option<&'static str>,
    /// What it waits for by a dependency or a shared file, and not by its place in the list.
    pub reasons_to_wait: Vec<usize>,
    /// Counts from 0.
    wave: usize,
    /// How many tasks may run beside it.
    companions: usize,
}

pub struct Plan<'s> {
    pub tasks: Vec<PlannedTask<'s>>,
    /// Indexes into `tasks`.
    pub waves: Vec<Vec<usize>>,
    /// For each wave, the minutes that the list or its JSON gives.
    pub wave_estimates: Vec<Option<usize>>,
    graph: Graph,
    /// Nothing if the waits are too tangled.
    closure: Option<Closure>,
}

impl<'s> Plan<'s> {
    pub fn new(spec: &'s Spec) -> Result<Self, PlanError> {
        let tops: Vec<TaskIndex> = spec.tasks.tree.top_level().collect();
        let files: Vec<_> = tops.iter().map(|&top| files::of_task(spec, top)).collect();
        let mut graph = order::declared(spec, &tops)?;
        let implied = TopOrder::new(spec, &tops, &graph);
        let stages = implied
            .as_ref()
            .map_or(vec![0; tops.len()], TopOrder::stage_of_each);
        order::separate_sharers(&mut graph, &files, &stages)?;
        let mut reasons: Vec<Vec<usize>> = (0..tops.len())
            .map(|task| graph.neighbours(task, Direction::Awaited))
            .collect();
        if let Some(implied) = implied {
            implied.add_waits(&mut graph);
        }

        let ordering = Ordering::new(&graph);
        let depths = ordering.depths();
        let closure = Closure::new(&graph, STRETCH_LIMIT);
        let companions = match &closure {
            Some(closure) => closure.companion_counts(),
            None => ordering.companion_counts(),
        };
        let standing = Standing::new(&spec.tasks);
        let mut plan = Self {
            tasks: Vec::new(),
            waves: Vec::new(),
            wave_estimates: Vec::new(),
            graph,
            closure,
        };
        for (place, (index, files)) in tops.into_iter().zip(files).enumerate() {
            let wave = depths[place];
            if plan.waves.len() <= wave {
                plan.waves.resize(wave + 1, Vec::new());
            }
            plan.waves[wave].push(place);
            plan.tasks.push(PlannedTask {
                index,
                id: spec.tasks.id(index),
                description: &spec.tasks.all[index].description,
                files,
                minutes: estimated_minutes(&spec.tasks.tree, index),
                estimate: estimates::of_task(spec, index),
                outcome: standing.outcome(index),
                reasons_to_wait: std::mem::take(&mut reasons[place]),
                wave,
                companions: companions[place],
            });
        }
        let estimate = |wave: &Vec<usize>| {
            let tasks = wave.iter().map(|&task| &plan.tasks[task]);
            let longest = tasks
                .clone()
                .try_fold(0, |longest, task| Some(task.estimate?.max(longest)));
            longest.or_else(|| {
                estimates::of_stored_wave(spec, &tasks.map(|task| task.index).collect::<Vec<_>>())
            })
        };
        plan.wave_estimates = plan.waves.iter().map(estimate).collect();
        Ok(plan)
    }

    pub fn blocked_by(&self, task: usize) -> Vec<usize> {
        self.graph.neighbours(task, Direction::Awaited)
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

    /// For what lists each wait by itself.
    pub fn require_few_waits(&self) -> Result<(), PlanError> {
        if self.graph.pair_count() > PAIR_LIMIT {
            return Err(PlanError::TooManyPairs);
        }
        Ok(())
    }

    pub fn speedup(&self) -> f64 {
        ratio(self.sequential_minutes(), self.parallel_minutes())
    }

    pub fn workers(&self) -> usize {
        self.waves.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn execution_strategy(&self) -> ExecutionStrategy<'s> {
        let mut waves = Vec::new();
        for (index, wave) in self.waves.iter().enumerate() {
            waves.push(PlannedWave {
                wave_id: index + 1,
                tasks: self.ids(wave),
                rationale: self.rationale(wave),
                estimated_duration_minutes: self.wave_minutes(wave),
            });
        }
        ExecutionStrategy {
            mode: if self.workers() == 1 {
                Mode::Sequential
            } else {
                Mode::ParallelWaves
            },
            waves,
            estimated_parallel_speedup: self.speedup(),
            max_concurrent_workers: self.workers(),
            total_sequential_minutes: self.sequential_minutes(),
            total_parallel_minutes: self.parallel_minutes(),
        }
    }

    /// One for each of [`Self::tasks`].
    pub fn parallelizations(&self) -> Result<Vec<Parallelization<'_>>, PlanError> {
        let pairs = self.tasks.iter().map(|task| task.companions).sum::<usize>() / 2;
        if pairs > PAIR_LIMIT {
            return Err(PlanError::TooManyPairs);
        }
        self.require_few_waits()?;
        let companions = self
            .closure
            .as_ref()
            .ok_or(PlanError::TooManyPairs)?
            .companions();
        let mut all = Vec::new();
        for (place, task) in self.tasks.iter().enumerate() {
            all.push(Parallelization {
                wave: task.wave + 1,
                can_parallel_with: self.ids(&companions[place]),
                blocked_by: self.ids(&self.blocked_by(place)),
                blocks: self.ids(&self.graph.neighbours(place, Direction::Waiting)),
                shared_files: &task.files,
                isolation_score: self.isolation(place),
            });
        }
        Ok(all)
    }

    fn rationale(&self, wave: &[usize]) -> String {
        let [task] = *wave else {
            return "These tasks share no file and do not wait for each other".to_owned();
        };
        match &self.blocked_by(task)[..] {
            [] => "Waits for nothing".to_owned(),
            awaited => format!("Waits for {}", list(self.ids(awaited), "and")),
        }
    }
}

pub fn estimated_minutes<I: Numbered>(tree: &Tree<I>, task: I) -> usize {
    let subtasks = if tree.is_leaf(task) {
        ASSUMED_SUBTASKS
    } else {
        tree.children(task).count()
    };
    MINUTES_PER_SUBTASK * subtasks
}

/// To two decimals; 1 when there is nothing to divide by.
fn ratio(part: usize, whole: usize) -> f64 {
    if whole == 0 {
        1.0
    } else {
        (100.0 * part as f64 / whole as f64).round() / 100.0
    }
}

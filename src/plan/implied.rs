//! The order that a list implies, bent to the waits that it declares.

use std::collections::BTreeSet;

use typed_index_collections::{TiVec, ti_vec};

use crate::analysis::Spec;
use crate::formats::Steps;
use crate::model::graph::Graph;
use crate::model::{TaskIndex, Tree, Wave};

/// Nothing unless the list is ordered.
pub fn steps(spec: &Spec) -> Option<Steps> {
    let mut steps = spec.steps()?;
    let written: Vec<TaskIndex> = steps
        .all
        .iter()
        .flat_map(|step| step.tasks.clone())
        .collect();
    let order = spec
        .tasks
        .graph
        .in_working_order(&spec.tasks.tree, &written);
    if order == written {
        return Some(steps);
    }
    let step_of = step_of_each(spec, &steps);
    let mut moved = Vec::new();
    for tasks in order.chunk_by(|&left, &right| step_of[left] == step_of[right]) {
        let number = match step_of[tasks[0]] {
            Some(step) if steps.are_stated => steps.all[step].number,
            _ => moved.len() as u64 + 1,
        };
        moved.push(Wave {
            number,
            tasks: tasks.to_vec(),
            minutes: None,
        });
    }
    steps.all = moved;
    Some(steps)
}

fn step_of_each(spec: &Spec, steps: &Steps) -> TiVec<TaskIndex, Option<usize>> {
    let mut step_of = ti_vec![None; spec.tasks.all.len()];
    for (index, step) in steps.all.iter().enumerate() {
        for &task in &step.tasks {
            step_of[task] = Some(index);
        }
    }
    step_of
}

/// The steps that a top-level task's subtasks are in, from the first to the last.
#[derive(Clone, Copy, PartialEq)]
struct Extent {
    first: usize,
    last: usize,
}

impl Extent {
    /// A task comes wholly before another if its end is less than the other's start. One that only
    /// touches a step can come before or after those that lie wholly in it.
    fn start_and_end(self) -> (usize, usize) {
        let inset = usize::from(self.first < self.last);
        (2 * self.first + inset, 2 * self.last - inset)
    }
}

/// The same order among top-level tasks, which are numbered by their place in `tops`.
pub struct TopOrder {
    /// Each stage is tasks that may run side by side.
    stages: Vec<Vec<usize>>,
    /// A task that is in no step has none.
    extents: Vec<Option<Extent>>,
}

impl TopOrder {
    pub fn new(spec: &Spec, tops: &[TaskIndex], declared: &Graph) -> Option<Self> {
        let step_of = step_of_each(spec, &steps(spec)?);
        let mut extents = Vec::with_capacity(tops.len());
        for &top in tops {
            let own = spec
                .tasks
                .tree
                .family(top)
                .iter()
                .filter_map(|&task| step_of[task]);
            let ends = own.clone().min().zip(own.max());
            extents.push(ends.map(|(first, last)| Extent { first, last }));
        }
        let order = declared.in_working_order(&Tree::flat(tops.len()), &in_order(&extents));
        let share_a_step = |&left: &usize, &right: &usize| {
            extents[left] == extents[right]
                && extents[left].is_some_and(|own| own.first == own.last)
        };
        let stages = order
            .chunk_by(share_a_step)
            .map(<[usize]>::to_vec)
            .collect();
        Some(Self { stages, extents })
    }

    /// For each task, the number of its stage.
    pub fn stage_of_each(&self) -> Vec<usize> {
        let mut stage_of = vec![0; self.extents.len()];
        for (number, stage) in self.stages.iter().enumerate() {
            for &task in stage {
                stage_of[task] = number;
            }
        }
        stage_of
    }

    /// A stage waits for the one before it as a group, so that the graph stays linear.
    pub fn add_waits(&self, graph: &mut Graph) {
        let mut last_stage = None;
        let mut last_outsider = None;
        for stage in &self.stages {
            if let Some(awaited) = last_stage {
                for &task in stage {
                    graph.add_wait_for_node(task, awaited);
                }
            }
            if self.extents[stage[0]].is_some() {
                last_stage = Some(graph.add_group(stage.iter().copied()));
            } else if let Some(earlier) = last_outsider.replace(stage[0]) {
                graph.add_wait(stage[0], earlier);
            }
        }
    }
}

/// Of the tasks that nothing left comes wholly before, the earliest in the file goes next. A task
/// that is in no step goes after all that stand above it.
fn in_order(extents: &[Option<Extent>]) -> Vec<usize> {
    let mut by_start = BTreeSet::new();
    let mut by_end = BTreeSet::new();
    for (task, extent) in extents.iter().enumerate() {
        if let Some((start, end)) = extent.map(Extent::start_and_end) {
            by_start.insert((start, task, end));
            by_end.insert((end, task));
        }
    }
    let mut places = vec![None; extents.len()];
    let mut free = BTreeSet::new();
    while let Some(&(least_end, _)) = by_end.first() {
        while let Some(&(start, task, end)) = by_start.first()
            && start <= least_end
        {
            by_start.pop_first();
            free.insert((task, end));
        }
        let Some((task, end)) = free.pop_first() else {
            break;
        };
        places[task] = Some(extents.len() - by_end.len());
        by_end.remove(&(end, task));
    }
    let mut latest_above = None;
    let mut keyed = Vec::with_capacity(extents.len());
    for (task, &place) in places.iter().enumerate() {
        latest_above = latest_above.max(place);
        keyed.push((place.or(latest_above), task));
    }
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, task)| task).collect()
}

//! The waves that Kiro writes into `tasks.md`, which drift like any JSON twin.

use rustc_hash::FxHashSet;
use typed_index_collections::{TiSlice, TiVec, ti_vec};

use crate::formats::list::TaskList;
use crate::formats::{BlockWave, WaveBlock};
use crate::model::{ListIndex, TaskIndex};
use crate::plan::Standing;
use crate::rules::{Context, Findings};
use crate::source::Span;
use crate::source::text::clip;

/// Where a wave lists a task, or a parent of it.
#[derive(Clone, Copy)]
struct Seat {
    /// Its place among the waves.
    wave: usize,
    id: Span,
}

fn waves<'c>(context: &Context<'c>) -> Option<(&'c TaskList<'c>, &'c [BlockWave])> {
    let list = context.list()?;
    match list.wave_block.as_ref()? {
        WaveBlock::Waves(waves) => Some((list, waves)),
        WaveBlock::Broken(..) => None,
    }
}

/// For each task, its first seat and then one in another wave, if it has them.
fn seats(list: &TaskList, waves: &[BlockWave]) -> TiVec<ListIndex, [Option<Seat>; 2]> {
    let mut seats = ti_vec![[None::<Seat>; 2]; list.tasks.len()];
    let mut times_listed = ti_vec![0u8; list.tasks.len()];
    for (wave, listed) in waves.iter().enumerate() {
        let mut in_this_wave = FxHashSet::default();
        for &id in &listed.ids {
            let Some(named) = list.find(list.text(id)) else {
                continue;
            };
            // A third listing adds nothing, and a large family must not be walked for each.
            if times_listed[named] == 2 || !in_this_wave.insert(named) {
                continue;
            }
            times_listed[named] += 1;
            for &task in list.tree.family(named) {
                match &mut seats[task] {
                    [first @ None, _] => *first = Some(Seat { wave, id }),
                    [Some(first), again @ None] if first.wave != wave => {
                        *again = Some(Seat { wave, id })
                    }
                    _ => {}
                }
            }
        }
    }
    seats
}

pub fn add_unknown_references(context: &Context, findings: &mut Findings) {
    let Some((list, waves)) = waves(context) else {
        return;
    };
    for wave in waves {
        for &span in wave
            .ids
            .iter()
            .filter(|&&id| list.find(list.text(id)).is_none())
        {
            let id = list.text(span);
            let message = format!(
                "wave {} names {}, which does not exist",
                wave.number,
                clip(id)
            );
            findings
                .add(
                    message,
                    list.label(span, "no such task"),
                    "correct the id, or delete it from the wave",
                )
                .field(format!("block/{id}"));
        }
    }
}

pub fn add_membership(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some((list, waves))) = (context.spec(), waves(context)) else {
        return;
    };
    let standing = Standing::new(&spec.tasks);
    let mut reported = FxHashSet::default();
    for (task, seats) in seats(list, waves).into_iter_enumerated() {
        let id = clip(list.id(task));
        // Kiro leaves checkpoints out, which are top-level tasks with no subtasks.
        let needs_a_seat = list.tree.is_leaf(task)
            && list.tree.parent(task).is_some()
            && standing.has_work(task.combined());
        let finding = match seats {
            [None, _] if needs_a_seat => findings.add(
                format!("task {id} is in no wave, so it will never be run"),
                list.label_id(list.tasks[task].entry, "no wave lists this task"),
                "add it to a wave under Task Dependency Graph",
            ),
            [Some(first), Some(again)] if reported.insert(again.id) => {
                let (one, other) = (waves[first.wave].number, waves[again.wave].number);
                let message = format!("task {id} is in both wave {one} and wave {other}");
                findings
                    .add(
                        message,
                        list.label(again.id, "again here"),
                        "keep it in one wave",
                    )
                    .related([list.label(first.id, "first here")])
            }
            _ => continue,
        };
        finding.task(list.id(task)).field("block");
    }
}

pub fn add_order(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some((list, waves))) = (context.spec(), waves(context)) else {
        return;
    };
    // A task starts with its earliest subtask, and ends with its latest.
    let mut starts: TiVec<ListIndex, Option<Seat>> =
        seats(list, waves).iter().map(|seats| seats[0]).collect();
    let mut ends = starts.clone();
    for task in list
        .tree
        .bottom_up()
        .filter(|&task| !list.tree.is_leaf(task))
    {
        let subtasks = list.tree.children(task);
        starts[task] = subtasks
            .clone()
            .filter_map(|child| starts[child])
            .min_by_key(|seat| seat.wave);
        ends[task] = subtasks
            .filter_map(|child| ends[child])
            .max_by_key(|seat| seat.wave);
    }
    let tasks = &spec.tasks;
    let seat_of = |seats: &TiSlice<ListIndex, Option<Seat>>, task: TaskIndex| {
        seats[spec.markdown_task(task)?].filter(|_| !tasks.cycles().contains(task))
    };
    for (wait, awaited) in tasks
        .graph
        .worst_awaited(|task| Some(seat_of(&ends, task)?.wave))
    {
        let (Some(start), Some(end)) = (seat_of(&starts, wait.waiter), seat_of(&ends, awaited))
        else {
            continue;
        };
        // Listed through one parent, they are one job. A stored plan orders whole parents, and so
        // is coarser than the block.
        if start.wave > end.wave || start.id == end.id || spec.is_planned_wait(wait.number) {
            continue;
        }
        let (id, other) = (clip(tasks.id(wait.waiter)), clip(tasks.id(awaited)));
        let [wave, other_wave] = [start, end].map(|seat| waves[seat.wave].number);
        let Some(label) = spec.label_wait(wait.number, format!("{id} waits for {other}")) else {
            continue;
        };
        findings
            .add(
                describe_order((&id, wave), (&other, other_wave)),
                label,
                format!(
                    "move task {} to a wave after {other_wave}",
                    clip(list.text(start.id))
                ),
            )
            .related([
                list.label(start.id, format!("wave {wave}")),
                list.label(end.id, format!("wave {other_wave}")),
            ])
            .task(tasks.id(wait.waiter))
            .field(format!("block/{other}"));
    }
}

/// Each is a task's id and the number of its wave.
pub fn describe_order((id, wave): (&str, u64), (other, other_wave): (&str, u64)) -> String {
    if wave == other_wave {
        format!("task {id} waits for task {other}, but both are in wave {wave}")
    } else {
        format!("task {id} in wave {wave} waits for task {other} in the later wave {other_wave}")
    }
}

//! Waves that cannot be run as they are written.

use rustc_hash::FxHashSet;

use super::wave_block;
use crate::analysis::Spec;
use crate::diagnostic::{Command, Phrase, phrase};
use crate::formats::agent_os::{Field, Seat, Seating};
use crate::model::graph::Wait;
use crate::model::{JsonIndex, TaskIndex};
use crate::rules::{Context, Findings};
use crate::source::text::clip;

pub fn membership(context: &Context, findings: &mut Findings) {
    wave_block::add_membership(context, findings);
    let Some(file) = context.task_file() else {
        return;
    };
    for [first, again] in file.repeated_waves() {
        let message = format!(
            "two waves have the `{}` {}",
            file.wave_number_key(),
            again.number
        );
        let help = or_plan_again(context, "renumber them");
        findings
            .add(message, file.label_wave_number(again, "again here"), help)
            .related([file.label_wave_number(first, "first here")])
            .field(again.number.to_string());
    }
    for (task, seating) in file.seating().unwrap_or_default().into_iter_enumerated() {
        let id = file.id(task);
        let finding = match seating {
            Seating::Absent if file.is_top_level(task) => {
                let message = format!("task {} is in no wave, so it will never be run", clip(id));
                let label = file.label(task, Field::Id, "no wave lists this task");
                findings.add(message, label, or_plan_again(context, "add it to a wave"))
            }
            Seating::Twice { first, again } => {
                let (one, other) = (first.wave.number, again.wave.number);
                let message = if one == other {
                    format!("wave {one} lists task {} twice", clip(id))
                } else {
                    format!("task {} is in both wave {one} and wave {other}", clip(id))
                };
                let help = or_plan_again(context, "keep it in one wave");
                findings
                    .add(message, file.label_seat(again, "again here"), help)
                    .related([file.label_seat(first, "first here")])
            }
            Seating::Elsewhere { seat, named } => {
                let wave = seat.wave.number;
                let message = format!(
                    "task {} names wave {named}, but is listed in wave {wave}",
                    clip(id)
                );
                let help = or_plan_again(context, "make the two agree");
                findings
                    .add(message, file.label(task, Field::Wave, "named here"), help)
                    .related([file.label_seat(seat, format!("listed in wave {wave}"))])
            }
            Seating::Absent | Seating::Once(_) => continue,
        };
        finding.task(id);
    }
}

pub fn order(context: &Context, findings: &mut Findings) {
    wave_block::add_order(context, findings);
    let (Some(spec), Some(file)) = (context.spec(), context.task_file()) else {
        return;
    };
    for early in too_early(spec) {
        let id = clip(spec.tasks.id(early.wait.waiter));
        let other = clip(spec.tasks.id(early.awaited));
        let [wave, other_wave] = early.seats.map(|seat| seat.wave.number);
        let message = wave_block::describe_order((&id, wave), (&other, other_wave));
        let top = clip(&early.seats[0].item.text);
        let help = or_plan_again(
            context,
            &format!("move task {top} to a wave after {other_wave}"),
        );
        let Some(label) = spec.label_wait(early.wait.number, format!("{id} waits for {other}"))
        else {
            continue;
        };
        findings
            .add(message, label, help)
            .related(
                early
                    .seats
                    .map(|seat| file.label_seat(seat, format!("wave {}", seat.wave.number))),
            )
            .task(spec.tasks.id(early.wait.waiter))
            .field(other);
    }
}

/// A wait that the waves do not keep.
pub struct TooEarly<'s> {
    wait: Wait<TaskIndex>,
    awaited: TaskIndex,
    /// Those of the waiter's top-level task, and of the awaited one's.
    seats: [Seat<'s>; 2],
    /// The same two tasks in the JSON, in the order of the file.
    pub tops: (JsonIndex, JsonIndex),
}

/// One for each pair of top-level tasks, since a subtask runs in the wave of its top-level task.
pub fn too_early<'s>(spec: &'s Spec) -> Vec<TooEarly<'s>> {
    let Some(seating) = spec.sound_file().and_then(|file| file.seating()) else {
        return Vec::new();
    };
    let tasks = &spec.tasks;
    let seated_top = |task: TaskIndex| {
        if tasks.cycles().contains(task) {
            return None;
        }
        let top = spec.json_task(tasks.tree.top(task))?;
        Some((top, seating[top].seat()?))
    };
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    for (wait, awaited) in tasks
        .graph
        .worst_awaited(|task| Some(seated_top(task)?.1.wave.number))
    {
        let (Some((own, seat)), Some((other, other_seat))) =
            (seated_top(wait.waiter), seated_top(awaited))
        else {
            continue;
        };
        let tops = (own.min(other), own.max(other));
        if own != other && seat.wave.number <= other_seat.wave.number && seen.insert(tops) {
            found.push(TooEarly {
                wait,
                awaited,
                seats: [seat, other_seat],
                tops,
            });
        }
    }
    found
}

/// The help for a mistake that a new plan repairs, where one may be written.
pub fn or_plan_again(context: &Context, by_hand: &str) -> Phrase {
    let stores_a_plan = context
        .task_file()
        .is_some_and(|file| file.version.stores_a_plan());
    if stores_a_plan && context.spec().is_some_and(Spec::is_editable) {
        phrase![
            by_hand,
            ", or run `",
            Command::on("plan --write --force", context.spec_path()),
            "`"
        ]
    } else {
        by_hand.into()
    }
}

//! Waves that cannot be run as they are written.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::dependencies::{declared_at, unknown_reference};
use crate::board::Board;
use crate::diagnostic::{Finding, Label};
use crate::model::graph::Tangles;
use crate::model::{ArrayItem, TaskFile, Version, Wave, file_key};
use crate::source::text::{clip, quoted};
use crate::syntax::json::Locator;

rules! {
    WAVE_ORDER: "wave-order", Error;
    WAVE_MEMBERSHIP: "wave-membership", Error;
    FILE_CONFLICT: "file-conflict", Warning;
}

/// Where a wave lists a task.
#[derive(Clone, Copy)]
struct Seat<'w> {
    wave: &'w Wave<'w>,
    item: &'w ArrayItem<'w>,
}

struct Waves<'w> {
    file: &'w TaskFile<'w>,
    locator: &'w Locator<'w>,
    /// For each task of the JSON. A task whose membership is at fault has none, so that it is reported once.
    seats: Vec<Option<Seat<'w>>>,
}

pub(super) fn check(context: &mut Context, board: &Board, tangles: &Tangles) {
    let Some((file, locator)) = context.stored().filter(|(file, _)| !file.waves.is_empty()) else {
        return;
    };
    let mut waves = Waves {
        file,
        locator,
        seats: vec![None; file.tasks.len()],
    };
    if waves.check_numbers(context) {
        waves.check_membership(context);
        let ordered_pairs = waves.check_order(context, board, tangles);
        if !file.has_computed_waves {
            waves.check_files(context, &ordered_pairs);
        }
    }
}

/// The help for a fault that a new plan repairs, where one may be written.
fn or_plan_again(context: &Context, by_hand: &str) -> String {
    let is_v4 = context
        .spec
        .file
        .as_ref()
        .is_some_and(|file| file.version == Version::V4_0);
    if is_v4 || context.spec.is_generated() {
        by_hand.to_owned()
    } else {
        format!(
            "{by_hand}, or run {}",
            context.command("plan --write --force")
        )
    }
}

pub fn file_conflict(message: String, file: &str, labels: [Label; 2], help: String) -> Finding {
    let [later, earlier] = labels;
    Finding::new(&FILE_CONFLICT, message, later, help)
        .related([earlier])
        .field(file)
}

impl<'w> Waves<'w> {
    fn label(&self, seat: Seat, note: impl Into<String>) -> Label {
        self.locator.value(
            &format!(
                "{}/tasks/{}",
                self.file.wave_pointer(seat.wave),
                seat.item.index
            ),
            note,
        )
    }

    /// Whether each wave has a number of its own. Without that, no task's wave is known.
    fn check_numbers(&self, context: &mut Context) -> bool {
        let key = if self.file.has_computed_waves {
            "depth"
        } else {
            "wave_id"
        };
        let label = |wave, note| {
            self.locator
                .value(&format!("{}/{key}", self.file.wave_pointer(wave)), note)
        };
        let mut first_with: FxHashMap<u64, &Wave> = FxHashMap::default();
        for wave in &self.file.waves {
            let first = *first_with.entry(wave.number).or_insert(wave);
            if first.index != wave.index {
                let message = format!("two waves have the `{key}` {}", wave.number);
                let finding = Finding::new(
                    &WAVE_MEMBERSHIP,
                    message,
                    label(wave, "again here"),
                    or_plan_again(context, "renumber them"),
                );
                context.findings.push(
                    finding
                        .related([label(first, "first here")])
                        .field(wave.number.to_string()),
                );
            }
        }
        first_with.len() == self.file.waves.len()
    }

    fn check_membership(&mut self, context: &mut Context) {
        let file = self.file;
        let mut second_seats = FxHashMap::default();
        for seat in file
            .waves
            .iter()
            .flat_map(|wave| wave.tasks.iter().map(move |item| Seat { wave, item }))
        {
            match file.find(&seat.item.text) {
                Some(task) if self.seats[task].is_none() => self.seats[task] = Some(seat),
                Some(task) => drop(second_seats.entry(task).or_insert(seat)),
                None if file.is_complete => {
                    let subject = format!("wave {}", seat.wave.number);
                    let finding = unknown_reference(
                        &subject,
                        &seat.item.text,
                        self.label(seat, "no such task"),
                    );
                    context
                        .findings
                        .push(finding.field(format!("waves/{}", seat.item.text)));
                }
                None => {}
            }
        }
        for (at, task) in file.tasks.iter().enumerate() {
            let id = || clip(&task.id);
            let (message, label, other, fix) =
                match (self.seats[at], second_seats.get(&at), task.wave) {
                    (None, ..) if file.is_top_level(at) => {
                        let label = self
                            .locator
                            .value(&task.pointer("id"), "no wave lists this task");
                        (
                            format!("task {} is in no wave, so it will never be run", id()),
                            label,
                            None,
                            "add it to a wave",
                        )
                    }
                    (Some(first), Some(&again), _) => {
                        let message = match [first.wave.number, again.wave.number] {
                            [one, other] if one == other => {
                                format!("wave {one} lists task {} twice", id())
                            }
                            [one, other] => {
                                format!("task {} is in both wave {one} and wave {other}", id())
                            }
                        };
                        (
                            message,
                            self.label(again, "again here"),
                            Some(self.label(first, "first here")),
                            "keep it in one wave",
                        )
                    }
                    (Some(seat), None, Some(named))
                        if named != seat.wave.number && !file.has_computed_waves =>
                    {
                        let message = format!(
                            "task {} names wave {named}, but is listed in wave {}",
                            id(),
                            seat.wave.number
                        );
                        let label = self
                            .locator
                            .value(&task.pointer("parallelization/wave"), "named here");
                        (
                            message,
                            label,
                            Some(self.label(seat, format!("listed in wave {}", seat.wave.number))),
                            "make the two agree",
                        )
                    }
                    _ => continue,
                };
            self.seats[at] = None;
            let finding = Finding::new(
                &WAVE_MEMBERSHIP,
                message,
                label,
                or_plan_again(context, fix),
            );
            context.findings.push(finding.related(other).task(&task.id));
        }
    }

    /// Returns the pairs of the JSON's tasks that it reported.
    fn check_order(
        &self,
        context: &mut Context,
        board: &Board,
        tangles: &Tangles,
    ) -> FxHashSet<(usize, usize)> {
        // A subtask runs in the wave of its top-level task.
        let placed = |card: usize| {
            let stored = board.cards[board.tree.top(card)]
                .stored
                .filter(|_| !tangles.contains(card))?;
            Some((stored, self.seats[stored]?))
        };
        let mut reported = FxHashSet::default();
        for (wait, awaited, _) in board
            .graph
            .worst_awaited(|card| Some(placed(card)?.1.wave.number))
        {
            let (Some((own, seat)), Some((other, other_seat))) =
                (placed(wait.waiter), placed(awaited))
            else {
                continue;
            };
            let (wave, other_wave) = (seat.wave.number, other_seat.wave.number);
            if own == other
                || wave > other_wave
                || !reported.insert((own.min(other), own.max(other)))
            {
                continue;
            }
            let (id, other_id) = (
                clip(board.cards[wait.waiter].id),
                clip(board.cards[awaited].id),
            );
            let message = if wave == other_wave {
                format!("task {id} waits for task {other_id}, but both are in wave {wave}")
            } else {
                format!(
                    "task {id} in wave {wave} waits for task {other_id} in the later wave {other_wave}"
                )
            };
            let help = or_plan_again(
                context,
                &format!(
                    "move task {} to a wave after {other_wave}",
                    clip(&seat.item.text)
                ),
            );
            let seats = [
                self.label(seat, format!("wave {wave}")),
                self.label(other_seat, format!("wave {other_wave}")),
            ];
            let label = declared_at(context, wait.origin, format!("{id} waits for {other_id}"));
            let finding = |label| Finding::new(&WAVE_ORDER, message, label, help).related(seats);
            context.findings.extend(label.map(|label| {
                finding(label)
                    .task(board.cards[wait.waiter].id)
                    .field(other_id)
            }));
        }
        reported
    }

    fn check_files(&self, context: &mut Context, ordered_pairs: &FxHashSet<(usize, usize)>) {
        let mut first_user: FxHashMap<(u64, &str), (usize, &ArrayItem)> = FxHashMap::default();
        let mut reported = FxHashSet::default();
        for (at, task) in self.file.tasks.iter().enumerate() {
            let Some(wave) = self.seats[at].map(|seat| seat.wave.number) else {
                continue;
            };
            for item in &task.shared_files {
                let (first, first_item) = *first_user
                    .entry((wave, file_key(&item.text)))
                    .or_insert((at, item));
                if first == at
                    || ordered_pairs.contains(&(first, at))
                    || !reported.insert((first, at))
                {
                    continue;
                }
                let labels =
                    [(task, item), (&self.file.tasks[first], first_item)].map(|(task, item)| {
                        let pointer =
                            task.pointer(&format!("{}/{}", task.shared_files_key, item.index));
                        self.locator
                            .value(&pointer, format!("task {} changes it", clip(&task.id)))
                    });
                let (id, first_id) = (clip(&task.id), clip(&self.file.tasks[first].id));
                let message = format!(
                    "tasks {first_id} and {id} both change {} in wave {wave}",
                    quoted(&item.text)
                );
                let help = or_plan_again(context, "move one of them to another wave");
                context
                    .findings
                    .push(file_conflict(message, &item.text, labels, help).task(&task.id));
            }
        }
    }
}

//! Work that may run side by side and changes the same file.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::side_by_side;
use super::waves::{or_plan_again, too_early};
use crate::analysis::AssignmentSet;
use crate::formats::ArrayItem;
use crate::model::graph::Ordering;
use crate::model::{JsonIndex, file_key};
use crate::rules::{Context, Findings};
use crate::source::text::{clip, quoted};

pub fn file_conflict(context: &Context, findings: &mut Findings) {
    if let Some(spec) = context.spec() {
        // Two tasks of which one waits for the other are reported by `wave-order`.
        let mut reported = too_early(spec).iter().map(|early| early.tops).collect();
        add_in_waves(context, findings, &mut reported);
        side_by_side::add_conflicts(spec, findings, reported);
    }
    if let Some(set) = context.assignment_set() {
        add_among_assignments(set, findings);
    }
}

/// A task, and its entry for a file that it changes.
#[derive(Clone, Copy)]
struct Writer<'w, I = usize> {
    task: I,
    file: &'w ArrayItem<'w>,
}

fn add_in_waves(
    context: &Context,
    findings: &mut Findings,
    reported: &mut FxHashSet<(JsonIndex, JsonIndex)>,
) {
    let Some(file) = context.task_file().filter(|file| !file.has_computed_waves) else {
        return;
    };
    let Some(seating) = file.seating() else {
        return;
    };
    let mut first_writers = FxHashMap::default();
    for (task, json) in file.tasks.iter_enumerated() {
        let Some(seat) = seating[task].seat() else {
            continue;
        };
        let wave = seat.wave.number;
        for item in &json.files {
            let writer = Writer { task, file: item };
            let first = *first_writers
                .entry((wave, file_key(&item.text)))
                .or_insert(writer);
            if first.task == task || !reported.insert((first.task, task)) {
                continue;
            }
            let [earlier, later] = [first, writer].map(|writer| {
                let note = format!("task {} changes it", clip(file.id(writer.task)));
                let field = file.tasks[writer.task].files_field();
                file.label_item(writer.task, field, writer.file.index, note)
            });
            let message = format!(
                "tasks {} and {} both change {} in wave {wave}",
                clip(file.id(first.task)),
                clip(&json.id),
                quoted(&item.text)
            );
            findings
                .add(
                    message,
                    later,
                    or_plan_again(context, "move one of them to another wave"),
                )
                .related([earlier])
                .field(&*item.text)
                .task(&json.id);
        }
    }
}

/// The writers of one file are all in order only if each waits for the one before it.
fn add_among_assignments(set: &AssignmentSet, findings: &mut Findings) {
    let ordering = Ordering::new(&set.graph);
    let mut seen = FxHashSet::default();
    let mut neighbours = Vec::new();
    for writers in unfinished_writers(set, &ordering).into_values() {
        for pair in writers.windows(2) {
            if seen.insert((pair[0].task, pair[1].task)) {
                neighbours.push([pair[0], pair[1]]);
            }
        }
    }
    let pairs: Vec<[usize; 2]> = neighbours
        .iter()
        .map(|pair| pair.map(|writer| writer.task))
        .collect();
    for (writers, is_ordered) in neighbours.into_iter().zip(ordering.waits_for(&pairs)) {
        if !is_ordered {
            add_shared_output(set, findings, writers);
        }
    }
}

/// By file, in order. Assignments with a repeated id or in a cycle are reported for that.
fn unfinished_writers<'s>(
    set: &'s AssignmentSet,
    ordering: &Ordering,
) -> BTreeMap<&'s str, Vec<Writer<'s>>> {
    let mut writers: BTreeMap<&str, Vec<Writer>> = BTreeMap::new();
    for task in ordering.tasks() {
        let assignment = &set.files[task];
        let is_unfinished = assignment.stage().is_some_and(|stage| !stage.is_final());
        let has_own_id = assignment.id.is_some() && set.first_with_id[task].is_none();
        if is_unfinished && has_own_id && !set.cycles.contains(task) {
            for file in &assignment.output_files {
                writers
                    .entry(file_key(&file.text))
                    .or_default()
                    .push(Writer { task, file });
            }
        }
    }
    writers
}

fn add_shared_output(set: &AssignmentSet, findings: &mut Findings, writers: [Writer; 2]) {
    let [earlier, later] = writers.map(|writer| set.files[writer.task].name());
    let [earlier_label, later_label] = writers.map(|writer| {
        let assignment = &set.files[writer.task];
        assignment.label_output(
            writer.file.index,
            format!("{} writes it", clip(assignment.name())),
        )
    });
    let path = file_key(&writers[1].file.text);
    let message = format!(
        "{} and {} both write {}, and neither waits for the other",
        clip(earlier),
        clip(later),
        quoted(path)
    );
    let help = "add one to the `dependencies` of the other, or give them different files";
    findings
        .add(message, later_label, help)
        .related([earlier_label])
        .field(path)
        .task(later);
}

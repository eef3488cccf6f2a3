//! `status`: unfinished specs in full, finished ones in a line, and each set of assignments.

mod section;

use serde::Serialize;

use super::human::likely_lists;
use super::{CurrentFolder, DIM, Printer};
use crate::model::Status;
use crate::plan::{Progress, Queue};
use crate::source::paths;
use crate::source::text::{clip_to, count, list};
use crate::workspace::Overview;

const ARCHIVED: &str = "Archived";
const NO_TASKS: &str = "No tasks recognised";
const MARKED_DONE: &str = "Marked done, though not all ticked";
const FINISHED: &str = "Finished";
const FINISHED_TODAY: &str = "Finished today";
const LONGEST_FOLD: usize = 300;

#[derive(Serialize)]
struct Output<'o> {
    version: u32,
    specs: Vec<Located<'o, Progress>>,
    queues: Vec<Located<'o, Queue>>,
}

#[derive(Serialize)]
struct Located<'o, T> {
    path: String,
    #[serde(flatten)]
    rest: &'o T,
}

pub fn json(overview: &Overview, current_folder: &CurrentFolder) -> String {
    let specs = overview.specs.iter().map(|spec| Located {
        path: current_folder.show(&spec.path),
        rest: spec,
    });
    let queues = overview.queues.iter().map(|queue| Located {
        path: current_folder.show(&queue.root),
        rest: queue,
    });
    super::pretty_json(&Output {
        version: 1,
        specs: specs.collect(),
        queues: queues.collect(),
    })
}

pub fn human(overview: &Overview, is_verbose: bool, printer: Printer) -> String {
    let Overview {
        specs,
        queues,
        left_out,
        ..
    } = overview;
    if specs.is_empty() && queues.is_empty() && left_out.is_empty() {
        return format!(
            "No spec was found.\n{}",
            likely_lists(&overview.likely_lists, printer)
        );
    }
    let may_fold = !is_verbose && specs.len() > 1;
    let (folded, mut shown): (Vec<&Progress>, Vec<&Progress>) = specs
        .iter()
        .partition(|spec| may_fold && fold_label(spec).is_some());
    // What is under way comes last, nearest the prompt.
    shown.sort_by_key(|spec| {
        (
            spec.is_active(),
            spec.tasks.iter().any(|task| task.status != Status::Pending),
        )
    });
    let mut text = folds(&folded, printer);
    for spec in shown {
        text += &section::of_spec(spec, printer);
    }
    for queue in queues {
        text += &section::of_queue(queue, printer);
    }
    if !specs.is_empty() {
        text += &closing_line(specs);
    }
    text
}

fn closing_line(specs: &[Progress]) -> String {
    let active: Vec<&Progress> = specs.iter().filter(|spec| spec.is_active()).collect();
    format!(
        "{}, {} unfinished: {} open, {} blocked.\n",
        count(specs.len(), "spec"),
        active.len(),
        count(active.iter().map(|spec| spec.open.len()).sum(), "task"),
        active.iter().map(|spec| spec.blocked.len()).sum::<usize>(),
    )
}

/// The specs that need no attention, by name alone.
fn folds(specs: &[&Progress], printer: Printer) -> String {
    let mut text = String::new();
    for label in [ARCHIVED, NO_TASKS, MARKED_DONE, FINISHED, FINISHED_TODAY] {
        let members = specs.iter().filter(|spec| fold_label(spec) == Some(label));
        let names: Vec<String> = members
            .map(|spec| paths::name(&printer.path(&spec.path)).to_owned())
            .collect();
        if !names.is_empty() {
            let line = format!(
                "{label} ({}): {}",
                names.len(),
                clip_to(&list(&names, "and"), LONGEST_FOLD)
            );
            text += &format!("{}\n\n", printer.paint(DIM, &line));
        }
    }
    text
}

/// Nothing for a spec that needs attention.
fn fold_label(spec: &Progress) -> Option<&'static str> {
    if spec.archived {
        Some(ARCHIVED)
    } else if spec.is_marked_done && (!spec.is_finished() || spec.tasks.is_empty()) {
        Some(MARKED_DONE)
    } else if !spec.is_finished() || spec.has_drifted {
        None
    } else if spec.tasks.is_empty() {
        Some(NO_TASKS)
    } else if spec.recently_completed.is_empty() {
        Some(FINISHED)
    } else {
        Some(FINISHED_TODAY)
    }
}

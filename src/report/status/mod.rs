//! `status`: what needs attention first, finished specs by name alone, and each set of assignments.

mod section;

use std::cmp::Reverse;

pub use section::{bar, describe};
use serde::Serialize;

use super::human::likely_lists;
use super::{BOLD, CurrentFolder, DIM, Printer};
use crate::commands::Overview;
use crate::plan::{Progress, Queue};
use crate::source::paths;
use crate::source::text::{clip_to, count, list, printable};

const ARCHIVED: &str = "Archived";
const CLOSED: &str = "Closed";
const NO_TASKS: &str = "No tasks recognised";
const MARKED_DONE: &str = "Marked done, though not all ticked";
const FINISHED: &str = "Finished";
const FINISHED_TODAY: &str = "Finished today";
const LONGEST_FOLD: usize = 300;
const MOST_IN_FULL: usize = 8;
const MOST_IN_TABLE: usize = 60;
const WIDEST_NAME: usize = 44;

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
    shown.sort_by_key(|spec| Reverse(urgency(spec)));
    let is_brief = !is_verbose && shown.len() > MOST_IN_FULL;
    let mut text = if is_brief {
        table(&shown, printer)
    } else {
        shown
            .iter()
            .map(|spec| section::of_spec(spec, printer))
            .collect()
    };
    for queue in queues {
        text += &section::of_queue(queue, printer);
    }
    text += &folds(&folded, printer);
    if !specs.is_empty() {
        text += &closing_line(specs);
    }
    if is_brief {
        text += "`taskdrift status NAME` shows one in full, and --verbose all.\n";
    }
    text
}

fn urgency(spec: &Progress) -> impl Ord + use<> {
    [
        spec.has_drifted,
        spec.is_active(),
        !spec.blocked.is_empty(),
        !spec.likely_done.is_empty() || spec.guess.is_some(),
        spec.unread_lines > 0,
        spec.claims().next().is_some(),
        // A tracker's own order says what comes next.
        spec.place_in_tracker.is_none() && spec.progress.done > 0,
    ]
}

/// Each spec goes by its name, unless two share one.
fn table(specs: &[&Progress], printer: Printer) -> String {
    let (shown, rest) = specs.split_at(specs.len().min(MOST_IN_TABLE));
    let shares_name = |spec: &Progress| {
        specs
            .iter()
            .filter(|other| paths::name(&other.path) == paths::name(&spec.path))
            .count()
            > 1
    };
    let name = |spec: &&Progress| match printer.path(&spec.path) {
        path if shares_name(spec) => path,
        _ => printable(paths::name(&spec.path)).into_owned(),
    };
    let names: Vec<String> = shown.iter().map(name).collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0)
        .min(WIDEST_NAME);
    let mut text = String::new();
    for (spec, name) in shown.iter().zip(names) {
        text += &section::line_of_spec(
            spec,
            &printer.paint(BOLD, &format!("{name:<width$}")),
            printer,
        );
    }
    if !rest.is_empty() {
        text += &format!("and {} more\n", rest.len());
    }
    text + "\n"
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
    for label in [
        ARCHIVED,
        CLOSED,
        NO_TASKS,
        MARKED_DONE,
        FINISHED,
        FINISHED_TODAY,
    ] {
        let members = specs.iter().filter(|spec| fold_label(spec) == Some(label));
        let names: Vec<String> = members
            .map(|spec| match paths::name(&spec.path) {
                "" => printer.path(""),
                name => printable(name).into_owned(),
            })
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
    if spec.closed.is_some() {
        Some(CLOSED)
    } else if spec.archived {
        Some(ARCHIVED)
    } else if spec.is_marked_done && (!spec.is_finished() || spec.tasks.is_empty()) {
        Some(MARKED_DONE)
    } else if !spec.is_finished() || spec.has_drifted || spec.is_marked_blocked {
        None
    } else if spec.tasks.is_empty() {
        Some(NO_TASKS)
    } else if spec.recently_completed.is_empty() {
        Some(FINISHED)
    } else {
        Some(FINISHED_TODAY)
    }
}

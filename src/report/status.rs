//! The status screen: unfinished specs in full, finished ones in a line.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{BOLD, DIM, GREEN, Printer, RED, YELLOW};
use crate::model::Status;
use crate::plan::progress::{Progress, TaskState};
use crate::source::paths;
use crate::source::text::{clip, clip_to, count, fold_whitespace, list, printable};

const NO_TASKS: &str = "No tasks recognised";
const FINISHED: &str = "Finished";
const FINISHED_TODAY: &str = "Finished today";
const BAR_WIDTH: usize = 20;
const LONGEST_DESCRIPTION: usize = 72;
/// For each kind of line under a spec.
const MOST_LINES: usize = 3;

pub fn json(specs: &[Progress]) -> String {
    #[derive(Serialize)]
    struct Output<'s> {
        version: u32,
        specs: &'s [Progress],
    }
    super::pretty_json(&Output { version: 1, specs })
}

/// The paths in `specs` are already the ones to show.
pub fn human(specs: &[Progress], is_verbose: bool, printer: Printer) -> String {
    if specs.is_empty() {
        return "No spec folder was found.\n".to_owned();
    }
    let is_quiet = |spec: &Progress| spec.open == 0 && !spec.has_drifted;
    let (folded, mut shown): (Vec<&Progress>, Vec<&Progress>) = specs
        .iter()
        .partition(|spec| is_quiet(spec) && !is_verbose && specs.len() > 1);
    // What is under way comes last, nearest the prompt.
    shown.sort_by_key(|spec| {
        (
            spec.open > 0,
            spec.tasks.iter().any(|task| task.status != Status::Pending),
        )
    });
    let mut out = String::new();
    for label in [NO_TASKS, FINISHED, FINISHED_TODAY] {
        let names = folded
            .iter()
            .filter(|spec| fold_label(spec) == label)
            .map(|spec| paths::name(&spec.path));
        let names: Vec<&str> = names.collect();
        if !names.is_empty() {
            let _ = writeln!(
                out,
                "{}\n",
                printer.paint(
                    DIM,
                    &format!(
                        "{label} ({}): {}",
                        names.len(),
                        clip_to(&list(names, "and"), 300)
                    )
                )
            );
        }
    }
    out.extend(shown.iter().map(|spec| one(spec, printer)));
    let unfinished = specs.iter().filter(|spec| spec.open > 0).count();
    let (open, blocked) = specs.iter().fold((0, 0), |(open, blocked), spec| {
        (open + spec.open, blocked + spec.blocked.len())
    });
    let _ = writeln!(
        out,
        "{}, {unfinished} unfinished: {} open, {blocked} blocked.",
        count(specs.len(), "spec"),
        count(open, "task")
    );
    out
}

fn fold_label(spec: &Progress) -> &'static str {
    if spec.tasks.is_empty() {
        NO_TASKS
    } else if spec.recently_completed.is_empty() {
        FINISHED
    } else {
        FINISHED_TODAY
    }
}

fn one(spec: &Progress, printer: Printer) -> String {
    let (total, done) = (
        spec.tasks.len(),
        spec.tasks
            .iter()
            .filter(|task| task.status == Status::Pass)
            .count(),
    );
    let filled = (done * BAR_WIDTH).checked_div(total).unwrap_or(0);
    let bar = printer.paint(GREEN, &"█".repeat(filled))
        + &printer.paint(DIM, &"░".repeat(BAR_WIDTH - filled));
    let mut out = format!(
        "{}\n  {bar} {}%  {done} of {}\n",
        printer.paint(BOLD, &spec.path),
        spec.summary["overall_percent"],
        count(total, "task")
    );
    let by_id: FxHashMap<&str, &TaskState> = spec
        .tasks
        .iter()
        .map(|task| (task.id.as_str(), task))
        .collect();
    let parents: rustc_hash::FxHashSet<&str> = spec
        .tasks
        .iter()
        .filter_map(|task| task.parent.as_deref())
        .collect();
    let is_leaf = |id: &&String| !parents.contains(id.as_str());
    let started = spec
        .tasks
        .iter()
        .filter(|task| task.status == Status::InProgress)
        .map(|task| &task.id);
    let sections = [
        (
            "done today",
            GREEN,
            MOST_LINES,
            spec.recently_completed
                .iter()
                .filter(is_leaf)
                .collect::<Vec<_>>(),
        ),
        (
            "under way",
            YELLOW,
            MOST_LINES,
            started.filter(is_leaf).collect(),
        ),
        ("blocked", RED, usize::MAX, spec.blocked.iter().collect()),
        ("next", BOLD, MOST_LINES, spec.next.iter().collect()),
    ];
    let mut line = |label: &str, style, text: &str| {
        let _ = writeln!(
            out,
            "  {} {}",
            printer.paint(style, &format!("{label:<10}")),
            printable(text)
        );
    };
    for (label, style, most, ids) in sections {
        for (index, id) in ids.iter().enumerate().take(most) {
            line(
                if index == 0 { label } else { "" },
                style,
                &describe(by_id[id.as_str()]),
            );
        }
        if ids.len() > most {
            line("", style, &format!("and {} more", ids.len() - most));
        }
    }
    if let Some(wave) = spec.current_wave {
        let manner = if spec.ready.len() > 1 {
            "can run in parallel"
        } else {
            "is left"
        };
        let left = if spec.remaining_minutes > 0 {
            format!("; about {} min to go", spec.remaining_minutes)
        } else {
            String::new()
        };
        let ready = list(spec.ready.iter().map(|id| clip(id)), "and");
        line(
            &format!("wave {wave}"),
            BOLD,
            &format!(
                "{ready} {manner} ({} of {} done{left})",
                spec.completed_waves,
                count(spec.total_waves, "wave")
            ),
        );
    }
    if spec.has_drifted {
        line(
            "drifted",
            RED,
            "tasks.md and tasks.json disagree; `taskdrift check` shows where",
        );
    }
    out + "\n"
}

fn describe(task: &TaskState) -> String {
    let brief = |text: &str| fold_whitespace(&clip_to(text, LONGEST_DESCRIPTION));
    let reason = task
        .blocker
        .as_deref()
        .filter(|_| task.status == Status::Blocked);
    format!(
        "{} {}{}",
        clip(&task.id),
        brief(&task.description),
        reason
            .map(|reason| format!(" -- {}", brief(reason)))
            .unwrap_or_default()
    )
}

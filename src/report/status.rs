//! The status screen: unfinished specs in full, finished ones in a line.

use anstyle::Style;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{BOLD, CurrentFolder, DIM, GREEN, Printer, RED, YELLOW};
use crate::model::Status;
use crate::plan::{Progress, TaskState};
use crate::source::paths;
use crate::source::text::{clip, clip_to, count, fold_whitespace, list, printable};
use crate::workspace::Overview;

const NO_TASKS: &str = "No tasks recognised";
const FINISHED: &str = "Finished";
const FINISHED_TODAY: &str = "Finished today";
const BAR_WIDTH: usize = 20;
const LONGEST_DESCRIPTION: usize = 72;
const LONGEST_FOLD: usize = 300;
/// For each kind of line under a spec.
const MOST_LINES: usize = 3;

#[derive(Serialize)]
struct Output<'o> {
    version: u32,
    specs: Vec<Located<'o, Progress>>,
}

#[derive(Serialize)]
struct Located<'o, T> {
    path: String,
    #[serde(flatten)]
    rest: &'o T,
}

pub fn json(overview: &Overview, current_folder: &CurrentFolder) -> String {
    let specs = overview.specs.iter().map(|spec| Located {
        path: current_folder.show(&spec.folder),
        rest: spec,
    });
    super::pretty_json(&Output {
        version: 1,
        specs: specs.collect(),
    })
}

pub fn human(overview: &Overview, is_verbose: bool, printer: Printer) -> String {
    let specs = &overview.specs;
    if specs.is_empty() {
        let is_empty = overview.left_out.is_empty();
        return if is_empty {
            "No spec folder was found.\n"
        } else {
            ""
        }
        .to_owned();
    }
    let may_fold = !is_verbose && specs.len() > 1;
    let (folded, mut shown): (Vec<&Progress>, Vec<&Progress>) = specs
        .iter()
        .partition(|spec| may_fold && spec.open == 0 && !spec.has_drifted);
    // What is under way comes last, nearest the prompt.
    shown.sort_by_key(|spec| {
        (
            spec.open > 0,
            spec.tasks.iter().any(|task| task.status != Status::Pending),
        )
    });
    let mut text = folds(&folded, printer);
    for spec in shown {
        text += &Section::of(spec, printer);
    }
    text + &format!(
        "{}, {} unfinished: {} open, {} blocked.\n",
        count(specs.len(), "spec"),
        specs.iter().filter(|spec| spec.open > 0).count(),
        count(specs.iter().map(|spec| spec.open).sum(), "task"),
        specs.iter().map(|spec| spec.blocked.len()).sum::<usize>(),
    )
}

/// The specs that need no attention, by name alone.
fn folds(specs: &[&Progress], printer: Printer) -> String {
    let mut text = String::new();
    for label in [NO_TASKS, FINISHED, FINISHED_TODAY] {
        let members = specs.iter().filter(|spec| fold_label(spec) == label);
        let names: Vec<String> = members
            .map(|spec| paths::name(&printer.path(&spec.folder)).to_owned())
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

fn fold_label(spec: &Progress) -> &'static str {
    if spec.tasks.is_empty() {
        NO_TASKS
    } else if spec.recently_completed.is_empty() {
        FINISHED
    } else {
        FINISHED_TODAY
    }
}

/// The lines of one spec.
struct Section<'s> {
    printer: Printer<'s>,
    text: String,
}

impl<'s> Section<'s> {
    fn of(spec: &Progress, printer: Printer<'s>) -> String {
        let mut section = Self {
            printer,
            text: printer.paint(BOLD, &printer.path(&spec.folder)) + "\n",
        };
        section.add_bar(spec);
        section.add_tasks(spec);
        section.add_wave(spec);
        if spec.has_drifted {
            section.add_line(
                "drifted",
                RED,
                "tasks.md and tasks.json disagree; `taskdrift check` shows where",
            );
        }
        section.text + "\n"
    }

    fn add_bar(&mut self, spec: &Progress) {
        let total = spec.tasks.len();
        let done = spec
            .tasks
            .iter()
            .filter(|task| task.status == Status::Pass)
            .count();
        let filled = (done * BAR_WIDTH).checked_div(total).unwrap_or(0);
        self.text += &format!(
            "  {}{} {}%  {done} of {}\n",
            self.printer.paint(GREEN, &"█".repeat(filled)),
            self.printer.paint(DIM, &"░".repeat(BAR_WIDTH - filled)),
            spec.summary["overall_percent"],
            count(total, "task"),
        );
    }

    fn add_tasks(&mut self, spec: &Progress) {
        let by_id: FxHashMap<&String, &TaskState> =
            spec.tasks.iter().map(|task| (&task.id, task)).collect();
        let parents: FxHashSet<&String> = spec
            .tasks
            .iter()
            .filter_map(|task| task.parent.as_ref())
            .collect();
        let mut done: Vec<&TaskState> =
            spec.recently_completed.iter().map(|id| by_id[id]).collect();
        done.retain(|task| !parents.contains(&task.id));
        let mut started: Vec<&TaskState> = spec.tasks.iter().collect();
        started.retain(|task| task.status == Status::InProgress && !parents.contains(&task.id));
        let blocked: Vec<&TaskState> = spec.blocked.iter().map(|id| by_id[id]).collect();
        let next: Vec<&TaskState> = spec.next.iter().map(|id| by_id[id]).collect();
        self.add_lines("done today", GREEN, &done, MOST_LINES);
        self.add_lines("under way", YELLOW, &started, MOST_LINES);
        self.add_lines("blocked", RED, &blocked, usize::MAX);
        self.add_lines("next", BOLD, &next, MOST_LINES);
    }

    fn add_wave(&mut self, spec: &Progress) {
        let Some(wave) = spec.current_wave else {
            return;
        };
        let ready = list(spec.ready.iter().map(|id| clip(id)), "and");
        let manner = if spec.ready.len() > 1 {
            "can run in parallel"
        } else {
            "is left"
        };
        let mut standing = format!(
            "{} of {} done",
            spec.completed_waves,
            count(spec.total_waves, "wave")
        );
        if spec.remaining_minutes > 0 {
            standing += &format!("; about {} min to go", spec.remaining_minutes);
        }
        self.add_line(
            &format!("wave {wave}"),
            BOLD,
            &format!("{ready} {manner} ({standing})"),
        );
    }

    fn add_lines(&mut self, mut label: &str, style: Style, tasks: &[&TaskState], most: usize) {
        for task in tasks.iter().take(most) {
            self.add_line(label, style, &describe(task));
            label = "";
        }
        if tasks.len() > most {
            self.add_line("", style, &format!("and {} more", tasks.len() - most));
        }
    }

    fn add_line(&mut self, label: &str, style: Style, text: &str) {
        let label = self.printer.paint(style, &format!("{label:<10}"));
        self.text += &format!("  {label} {}\n", printable(text));
    }
}

fn describe(task: &TaskState) -> String {
    let mut text = format!("{} {}", clip(&task.id), brief(&task.description));
    if let (Status::Blocked, Some(reason)) = (task.status, &task.blocker) {
        text += &format!(" -- {}", brief(reason));
    }
    text
}

fn brief(text: &str) -> String {
    fold_whitespace(&clip_to(text, LONGEST_DESCRIPTION))
}

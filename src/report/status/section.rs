//! The lines of one spec, or of one set of assignments, on the status screen.

use std::collections::BTreeMap;

use anstyle::Style;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::assignment::Stage;
use crate::model::Status;
use crate::plan::{Count, Progress, Queue, TaskState};
use crate::report::claim::holding;
use crate::report::{BOLD, DIM, GREEN, Printer, RED, YELLOW};
use crate::source::text::{brief, clip, clip_to, clipped_list, count, duration, list, printable};

const MARKED_BLOCKED: &str = "the whole story, so no work is offered from it";
const BAR_WIDTH: usize = 20;
const LONGEST_NOTE: usize = 44;
/// For each kind of line under a spec.
const MOST_LINES: usize = 3;
const MOST_CLAIMS: usize = 20;

pub fn of_spec(spec: &Progress, printer: Printer) -> String {
    let mut section = Section::new(&spec.path, printer);
    section.text += &bar(spec.progress, spec.age, printer);
    if let Some(how) = spec.closed {
        section.add_line(
            "closed",
            DIM,
            &format!("as {}, so no work is offered from it", how.name()),
        );
    } else if spec.archived {
        section.add_line("archived", DIM, "no work is offered from it");
    } else {
        if spec.is_marked_blocked {
            section.add_line("blocked", RED, MARKED_BLOCKED);
        } else if spec.is_marked_done && !spec.is_finished() {
            section.add_line(
                "done",
                DIM,
                "it is marked so, and no work is offered from it",
            );
        }
        section.add_tasks(spec);
        section.add_wave(spec);
    }
    section.add_doubts(spec);
    section.text + "\n"
}

/// One line. `age` is in seconds.
pub fn bar(Count { done, total }: Count, age: Option<i64>, printer: Printer) -> String {
    let filled = (done * BAR_WIDTH).checked_div(total).unwrap_or(0);
    let rounded = (100 * done + total / 2).checked_div(total).unwrap_or(0);
    let percent = if done < total {
        rounded.min(99)
    } else {
        rounded
    };
    format!(
        "  {}{} {percent}%  {done} of {}{}\n",
        printer.paint(GREEN, &"█".repeat(filled)),
        printer.paint(DIM, &"░".repeat(BAR_WIDTH - filled)),
        count(total, "task"),
        age.map_or(String::new(), |age| format!(", last changed {}", ago(age))),
    )
}

fn ago(seconds: i64) -> String {
    match seconds {
        ..60 => "just now".to_owned(),
        _ => format!("{} ago", duration(seconds)),
    }
}

/// One line, with what is most pressing.
pub fn line_of_spec(spec: &Progress, name: &str, printer: Printer) -> String {
    let Count { done, total } = spec.progress;
    let task = |id: &String| spec.tasks.iter().find(|task| task.id == *id).map(describe);
    let (label, style, text) = if spec.has_drifted {
        ("drifted", RED, "`taskdrift check` shows where".to_owned())
    } else if spec.is_marked_blocked {
        ("blocked", RED, MARKED_BLOCKED.to_owned())
    } else if let Some(first) = spec.blocked.first().and_then(task) {
        ("blocked", RED, first)
    } else if !spec.likely_done.is_empty() {
        ("look done", YELLOW, ids(&spec.likely_done))
    } else if let Some(guess) = &spec.guess {
        ("shipped?", YELLOW, guess.clone())
    } else if spec.unread_lines > 0 {
        ("not read", YELLOW, count(spec.unread_lines, "line"))
    } else if let Some(first) = spec.claims().next() {
        (
            "under way",
            YELLOW,
            format!("{} ({})", clip(&first.id), holding(first)),
        )
    } else if let Some(next) = spec.next.as_ref().and_then(task) {
        ("next", BOLD, next)
    } else {
        (
            "open",
            BOLD,
            count(spec.open.len() + spec.open_boxes, "item"),
        )
    };
    let label = printer.paint(style, &format!("{label:<9}"));
    format!(
        "{name} {:>7}  {}{label} {}\n",
        format!("{done}/{total}"),
        spec.age.map_or(String::new(), |age| printer
            .paint(DIM, &format!("{:>14}  ", ago(age)))),
        printable(&clip_to(&text, LONGEST_NOTE))
    )
}

pub fn of_queue(queue: &Queue, printer: Printer) -> String {
    let mut section = Section::new(&queue.root, printer);
    let mut counts = Vec::new();
    for stage in Stage::ALL.map(Some).into_iter().chain([None]) {
        let number = queue
            .assignments
            .iter()
            .filter(|file| file.status == stage)
            .count();
        if number > 0 {
            counts.push(format!(
                "{number} {}",
                stage.map_or("unreadable", Stage::name)
            ));
        }
    }
    section.text += &format!(
        "  {}: {}\n",
        count(queue.assignments.len(), "assignment"),
        counts.join(", ")
    );
    let mut held: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for file in &queue.assignments {
        if let Some(stage @ (Stage::Assigned | Stage::InProgress)) = file.status {
            let worker = file.assigned_to.as_deref().unwrap_or("nobody");
            held.entry(worker)
                .or_default()
                .push(format!("{} ({})", clip(&file.id), stage.name()));
        }
    }
    let mut label = "held by";
    for (worker, files) in held {
        section.add_line(
            label,
            YELLOW,
            &format!("{}: {}", clip(worker), list(files, "and")),
        );
        label = "";
    }
    if !queue.available.is_empty() {
        section.add_line("available", BOLD, &ids(&queue.available));
    }
    section.text + "\n"
}

struct Section<'s> {
    printer: Printer<'s>,
    text: String,
}

impl<'s> Section<'s> {
    fn new(path: &str, printer: Printer<'s>) -> Self {
        Self {
            printer,
            text: printer.paint(BOLD, &printer.path(path)) + "\n",
        }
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
        let started: Vec<&TaskState> = spec.claims().collect();
        let blocked: Vec<&TaskState> = spec.blocked.iter().map(|id| by_id[id]).collect();
        let next: Vec<&TaskState> = spec.next.iter().map(|id| by_id[id]).collect();

        self.add_lines("done today", GREEN, &done, MOST_LINES);
        if let Some(evidence) = &spec.evidence {
            self.add_line(
                "look done",
                YELLOW,
                &format!("{}: {evidence}", ids(&spec.likely_done)),
            );
        }
        if let Some(guess) = &spec.guess {
            self.add_line("shipped?", YELLOW, guess);
        }
        self.add_lines("under way", YELLOW, &started, MOST_CLAIMS);
        self.add_lines("blocked", RED, &blocked, usize::MAX);
        let for_people: Vec<&TaskState> = spec.for_people.iter().map(|id| by_id[id]).collect();
        self.add_lines("by hand", YELLOW, &for_people, MOST_LINES);
        self.add_lines(
            if spec.open.is_empty() {
                "optional"
            } else {
                "next"
            },
            BOLD,
            &next,
            MOST_LINES,
        );
        if spec.available.len() > 1 && !spec.has_stated_waves {
            self.add_line("available", BOLD, &ids(&spec.available));
        }
        if started.is_empty() && blocked.is_empty() && next.is_empty() && for_people.is_empty() {
            let open: Vec<&TaskState> = spec.open.iter().map(|&task| &spec.tasks[task]).collect();
            self.add_lines("open", YELLOW, &open, MOST_LINES);
        }
    }

    fn add_wave(&mut self, spec: &Progress) {
        let Some(wave) = spec.current_wave else {
            return;
        };
        if !spec.has_stated_waves || spec.ready.is_empty() {
            return;
        }
        let manner = if spec.ready.len() > 1 {
            "can run in parallel"
        } else {
            "is left"
        };
        let mut standing = match spec.total_waves - spec.completed_waves - 1 {
            0 => "the last wave".to_owned(),
            later => format!("then {}", count(later, "more wave")),
        };
        if spec.remaining_minutes > 0 {
            standing += &format!("; about {} min to go", spec.remaining_minutes);
        }
        self.add_line(
            &format!("wave {wave}"),
            BOLD,
            &format!("{} {manner} ({standing})", ids(&spec.ready)),
        );
    }

    /// What the bar does not know of.
    fn add_doubts(&mut self, spec: &Progress) {
        match spec.open_boxes {
            0 => {}
            1 => self.add_line("also open", YELLOW, "1 box outside any task"),
            boxes => self.add_line(
                "also open",
                YELLOW,
                &format!("{boxes} boxes outside any task"),
            ),
        }
        if spec.unread_lines > 0 {
            let lines = count(spec.unread_lines, "line");
            self.add_line(
                "not read",
                YELLOW,
                &format!("{lines} that may be work; `taskdrift check` shows where"),
            );
        }
        if spec.has_drifted {
            self.add_line(
                "drifted",
                RED,
                "tasks.md and tasks.json disagree; `taskdrift check` shows where",
            );
        }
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

fn ids(ids: &[String]) -> String {
    clipped_list(ids.iter())
}

pub fn describe(task: &TaskState) -> String {
    let mut text = format!("{} {}", clip(&task.id), brief(&task.description));
    if let (Status::Blocked, Some(reason)) = (task.status, &task.blocker) {
        text += &format!(" -- {}", brief(reason));
    }
    if task.is_claimed {
        text += &format!(" ({})", holding(task));
    }
    text
}

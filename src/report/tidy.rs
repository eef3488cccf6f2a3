//! `tidy`: a screen for each list that needs a decision.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::blame::describe_fact;
use super::status::bar;
use super::{BOLD, CurrentFolder, DIM, GREEN, Printer, RED, YELLOW};
use crate::commands::{Case, OpenTask, Reason};
use crate::source::text::{column_width, count, fitted, fold_whitespace, printable, shell_word};
use crate::source::time;

pub const NOTHING: &str = "No list needs a decision.\n";
const MOST_WITH_EVIDENCE: usize = 12;
const MOST_WITHOUT: usize = 8;
const MOST_ALIKE: usize = 15;
const WIDEST_TASK: usize = 56;
const WIDEST_LINE: usize = 96;

pub fn json(cases: &[Case], current_folder: &CurrentFolder) -> String {
    let list = |case: &Case| {
        json!({
            "path": current_folder.show(case.id().path()),
            "reasons": case.reasons,
            "last_changed": case.last_changed.map(time::format),
            "open": case.open.iter().map(|task| &*task.id).collect::<Value>(),
            "likely_done": case.likely_done().iter().map(|task| &*task.id).collect::<Value>(),
        })
    };
    super::pretty_json(&json!({"version": 1, "lists": cases.iter().map(list).collect::<Value>()}))
}

/// For a run with no terminal: each list, with the commands that would settle it.
pub fn with_commands(cases: &[Case], now: Timestamp, printer: Printer) -> String {
    let mut text = String::new();
    for case in cases {
        text += &screen(case, "", now, printer);
        let spec = printer.current_folder.argument(case.id().path());
        let mut commands = Vec::new();
        if !case.likely_done().is_empty() && case.fault.is_none() {
            let needs_force = case.likely_done().iter().any(|task| task.open_checks > 0);
            let force = if needs_force { " --force" } else { "" };
            commands.push(format!(
                "taskdrift update {spec} --looks-done --status pass{force}"
            ));
        }
        if let Some(dispute) = &case.dispute {
            commands.push(format!("taskdrift sync {spec} --from list"));
            commands.extend(
                dispute
                    .stages
                    .map(|_| format!("taskdrift sync {spec} --from tracker")),
            );
        }
        if case
            .reasons
            .iter()
            .any(|reason| !matches!(reason, Reason::Tracker | Reason::Unarchived))
        {
            commands.extend(
                ["shipped", "abandoned"].map(|how| format!("taskdrift close {spec} --as {how}")),
            );
        }
        commands.extend(archive_command(case));
        for command in commands {
            text += &format!("  $ {}\n", printable(&command));
        }
        text += "\n";
    }
    let verb = if cases.len() == 1 { "needs" } else { "need" };
    text + &format!(
        "{} {verb} a decision. Nothing was written; at a terminal, `taskdrift tidy` asks about each.\n",
        count(cases.len(), "list")
    )
}

pub fn archive_command(case: &Case) -> Option<String> {
    Some(format!(
        "{} {}",
        case.archiver?,
        shell_word(case.id().name())
    ))
}

/// `place` goes before the list's path.
pub fn screen(case: &Case, place: &str, now: Timestamp, printer: Printer) -> String {
    let age = case
        .last_changed
        .map(|then| now.as_second() - then.as_second());
    let mut text = format!(
        "{place}{}\n{}",
        printer.paint(BOLD, &printer.path(case.id().path())),
        bar(case.count, age, printer)
    );
    let guess = case
        .guess
        .iter()
        .map(|guess| format!("it may have shipped: {guess}"));
    for remark in case.remarks.iter().cloned().chain(guess) {
        text += &format!("  {}\n", printer.paint(YELLOW, &remark));
    }
    if let Some(fault) = &case.fault {
        text += &format!(
            "  {}\n",
            printer.paint(
                RED,
                &format!("no task can be ticked until this is mended: {fault}")
            )
        );
    }
    let (likely, others): (Vec<&OpenTask>, Vec<&OpenTask>) =
        case.open.iter().partition(|task| !task.evidence.is_empty());
    if !likely.is_empty() {
        text += &format!(
            "  {}\n",
            printer.paint(
                GREEN,
                &format!("{} with evidence:", count(likely.len(), "open task"))
            )
        );
        text += &rows(&likely, MOST_WITH_EVIDENCE, printer);
    }
    if !others.is_empty() {
        text += &format!("  {} with no evidence:\n", count(others.len(), "open task"));
        text += &rows(&others, MOST_WITHOUT, printer);
    }
    if case.other_open > 0 {
        text += &format!(
            "  {} outside any task may be open too\n",
            count(case.other_open, "line")
        );
    }
    text
}

/// For lists that all disagree with their tracker in one way.
pub fn screen_of_alike(cases: &[Case], place: &str, printer: Printer) -> String {
    let title = format!("{} with the same disagreement", count(cases.len(), "list"));
    let mut text = format!("{place}{}\n", printer.paint(BOLD, &title));
    if let Some(remark) = cases.first().and_then(|case| case.remarks.first()) {
        text += &format!("  {}\n", printer.paint(YELLOW, remark));
    }
    for case in cases.iter().take(MOST_ALIKE) {
        let progress = format!("{}/{}", case.count.done, case.count.total);
        text += &format!("    {progress:>7}  {}\n", printer.path(case.id().path()));
    }
    text + &and_more(cases.len(), MOST_ALIKE, printer)
}

/// One line each, of at most this many columns.
pub fn choices(tasks: &[OpenTask], columns: usize, printer: Printer) -> Vec<String> {
    let width = column_width(tasks.iter().map(title), WIDEST_TASK.max(columns * 3 / 5));
    let line = |task: &OpenTask| match evidence(task, printer) {
        Some(evidence) => format!("{}  {evidence}", fitted(&title(task), width)),
        None => title(task),
    };
    tasks
        .iter()
        .map(|task| fitted(&line(task), columns).trim_end().to_owned())
        .collect()
}

fn rows(tasks: &[&OpenTask], most: usize, printer: Printer) -> String {
    let shown = &tasks[..tasks.len().min(most)];
    let width = column_width(shown.iter().map(|task| title(task)), WIDEST_TASK);
    let mut text = String::new();
    for task in shown {
        text += &match evidence(task, printer) {
            Some(evidence) => format!(
                "    {}  {}\n",
                fitted(&title(task), width),
                printer.paint(DIM, &evidence)
            ),
            None => format!("    {}\n", fitted(&title(task), WIDEST_LINE).trim_end()),
        };
    }
    text + &and_more(tasks.len(), most, printer)
}

fn and_more(all: usize, shown: usize, printer: Printer) -> String {
    match all.saturating_sub(shown) {
        0 => String::new(),
        more => format!("    {}\n", printer.paint(DIM, &format!("and {more} more"))),
    }
}

fn title(task: &OpenTask) -> String {
    format!("{} {}", task.id, fold_whitespace(&task.description))
}

fn evidence(task: &OpenTask, printer: Printer) -> Option<String> {
    let first = describe_fact(task.evidence.first()?, printer);
    Some(match task.evidence.len() - 1 {
        0 => first,
        more => format!("{first}, and {more} more"),
    })
}

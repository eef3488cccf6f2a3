//! `tidy`: a screen for each list that needs a decision.

use anstyle::Style;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::blame::describe_fact;
use super::status::bar;
use super::{BOLD, CurrentFolder, DIM, GREEN, Printer, RED, YELLOW};
use crate::commands::{Case, OpenTask, Reason};
use crate::source::text::{column_width, count, fitted, fold_whitespace, printable, shell_word};
use crate::source::time;

pub const NOTHING: &str = "No list needs a decision.\n";
/// So that a list's screen fits in 24 lines.
const MOST_WITH_EVIDENCE: usize = 7;
const MOST_WITHOUT: usize = 4;
const MOST_OTHERS: usize = 2;
const MOST_ALIKE: usize = 15;
/// Where there is no terminal to ask.
const USUAL_COLUMNS: usize = 132;
const INDENT: &str = "    ";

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
        text += &screen(case, "", now, USUAL_COLUMNS, printer);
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
pub fn screen(
    case: &Case,
    place: &str,
    now: Timestamp,
    columns: usize,
    printer: Printer,
) -> String {
    let age = case
        .last_changed
        .map(|then| now.as_second() - then.as_second());
    let reasons: Vec<&str> = case
        .reasons
        .iter()
        .map(|reason| match reason {
            Reason::LooksDone => "looks done",
            Reason::Tracker => "differs from its tracker",
            Reason::SaysFinished => "says it is finished",
            Reason::Idle => "idle",
            Reason::Unarchived => "finished, not archived",
        })
        .collect();
    let path = printer.paint(BOLD, &printer.path(case.id().path()));
    let mut text = format!("{place}{path}  {}", printer.paint(DIM, &reasons.join(", ")))
        .trim_end()
        .to_owned();
    text += &format!("\n{}", bar(case.count, age, printer));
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
    let columns = columns.saturating_sub(INDENT.len() + 1);
    let (likely, others): (Vec<&OpenTask>, Vec<&OpenTask>) =
        case.open.iter().partition(|task| !task.evidence.is_empty());
    let most_without = MOST_WITHOUT + MOST_WITH_EVIDENCE.saturating_sub(likely.len());
    let outside = case
        .other_open
        .iter()
        .map(|line| fitted(line.trim(), columns))
        .collect();
    for (style, noun, what, lines, most) in [
        (
            GREEN,
            "open task",
            "with evidence",
            lines(&likely, columns, printer),
            MOST_WITH_EVIDENCE,
        ),
        (
            Style::new(),
            "open task",
            "with no evidence",
            lines(&others, columns, printer),
            most_without,
        ),
        (
            Style::new(),
            "other line",
            "that may be open work",
            outside,
            MOST_OTHERS,
        ),
    ] {
        if !lines.is_empty() {
            text += &format!(
                "  {}\n",
                printer.paint(style, &format!("{} {what}:", count(lines.len(), noun)))
            );
            text.extend(
                lines
                    .iter()
                    .take(most)
                    .map(|line| format!("{INDENT}{}\n", line.trim_end())),
            );
            text += &and_more(lines.len(), most, printer);
        }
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
pub fn lines(tasks: &[&OpenTask], columns: usize, printer: Printer) -> Vec<String> {
    let width = column_width(tasks.iter().map(|task| title(task)), columns * 9 / 20);
    let line = |task: &OpenTask| match evidence(task, printer) {
        Some(evidence) => format!("{}  {evidence}", fitted(&title(task), width)),
        None => title(task),
    };
    tasks
        .iter()
        .map(|task| fitted(&line(task), columns).trim_end().to_owned())
        .collect()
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

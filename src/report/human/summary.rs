//! What a run looked at, and how it ended.

use std::fmt::Write;

use crate::diagnostic::{Command, Level, Report};
use crate::report::{BOLD, GREEN, Printer, RED, YELLOW};
use crate::source::text::{count, list, printable};

/// The closing line, and any advice after it.
pub fn totals(report: &Report, printer: Printer) -> String {
    let mut out = outcome(report, printer);
    out.push_str(&asides(report));
    out.push('\n');
    out.push_str(&likely_lists(&report.likely_lists, printer));
    if report.has_stale_lists {
        out.push_str("Run `taskdrift tidy` to go through the stale lists.\n");
    }
    if let Some(advice) = &report.advice {
        let _ = writeln!(out, "{}", printer.paint(BOLD, &printer.phrase(advice)));
    }
    out
}

/// How to have them read, or nothing if there are none.
pub fn likely_lists(paths: &[String], printer: Printer) -> String {
    let Some(first) = paths.first() else {
        return String::new();
    };
    format!(
        "{} {} tasks. Name a list, as in `{}`, or put `include = [{}]` in taskdrift.toml.\n",
        list(paths.iter().map(|path| printer.path(path)), "and"),
        if paths.len() == 1 { "has" } else { "have" },
        printer.phrase(&Command::on("check", first).into()),
        printable(&serde_json::json!(first).to_string()),
    )
}

/// For `--verbose`: a line for each path that was checked or passed over.
pub fn visits(report: &Report, printer: Printer) -> String {
    let mut out = String::new();
    for (verb, notes) in [
        ("checked", &report.checked),
        ("passed over", &report.passed_over),
    ] {
        for note in notes {
            let path = printer.path(&note.path);
            let _ = writeln!(out, "{verb} {path} ({})", note.outcome);
        }
    }
    out
}

fn outcome(report: &Report, printer: Printer) -> String {
    let checked = checked(report);
    let found = found(report, printer);
    if checked.is_empty() && found.is_empty() && report.deleted_specs + report.hidden_hints > 0 {
        "No problems.".to_owned()
    } else if checked.is_empty() && found.is_empty() {
        nothing_to_check(report, printer)
    } else if checked.is_empty() {
        format!("Found {found}.")
    } else if found.is_empty() {
        let verdict = match report.old_findings {
            None | Some(0) => "no problems",
            Some(_) => "no new problems",
        };
        format!("Checked {checked}: {}.", printer.paint(GREEN, verdict))
    } else {
        format!("Checked {checked}: {found}.")
    }
}

/// "2 specs and 1 assignment", or empty.
fn checked(report: &Report) -> String {
    let mut parts = Vec::new();
    if report.specs > 0 {
        parts.push(count(report.specs, "spec"));
    }
    if report.assignments > 0 {
        parts.push(count(report.assignments, "assignment"));
    }
    list(parts, "and")
}

/// "1 error and 2 warnings", or empty.
fn found(report: &Report, printer: Printer) -> String {
    let mut parts = Vec::new();
    let hints = report.hints();
    for (number, noun, style) in [
        (report.count(Level::Error), "error", RED),
        (report.count(Level::Warning) - hints, "warning", YELLOW),
        (hints, "hint", GREEN),
    ] {
        if number > 0 {
            parts.push(printer.paint(style, &count(number, noun)));
        }
    }
    list(parts, "and")
}

fn nothing_to_check(report: &Report, printer: Printer) -> String {
    if report.is_touched_only {
        return "Nothing to check: the change touches no spec and no assignment.".to_owned();
    }
    let place = match printer.path("").as_str() {
        "." => "this folder".to_owned(),
        root => format!("{root}/"),
    };
    format!(
        "Nothing to check in {place}: looked for tasks.md under specs/, .agent-os/ and \
         openspec/changes/, for BMAD stories, Conductor tracks, pairs of task files and assignments. --verbose lists what was \
         passed over."
    )
}

/// A sentence for each thing that the outcome leaves out.
fn asides(report: &Report) -> String {
    // That is news only to a team that keeps some.
    let keeps_json = report.has_pairs;
    let uncompared = if keeps_json {
        report.uncompared_specs
    } else {
        0
    };
    let deleted = format!(
        "deleted, with {}",
        count(report.deleted_open_tasks, "open task")
    );
    [
        aside(report.deleted_specs, "spec", &deleted),
        aside(report.hidden_hints, "hint", "not shown without `--hints`"),
        aside(
            report.fixable(),
            "finding",
            "fixable with `taskdrift check --fix`",
        ),
        aside(
            report.old_findings.unwrap_or(0),
            "older finding",
            "not shown",
        ),
        aside(report.ignored, "finding", "ignored by a comment"),
        aside(
            report.archived_findings,
            "finding",
            "in archived, closed or finished lists not shown (name one to see them)",
        ),
        aside(uncompared, "list", "with no tasks.json to compare"),
        aside(report.broken_specs.len(), "spec", "too broken to compare"),
        aside(
            report.stray_lists,
            "tasks.md file",
            "outside any spec folder passed over",
        ),
    ]
    .concat()
}

fn aside(number: usize, noun: &str, what: &str) -> String {
    if number == 0 {
        return String::new();
    }
    format!(" {} {what}.", count(number, noun))
}

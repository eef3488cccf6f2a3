//! GitHub Actions: annotations, the job summary and step outputs.

use std::fmt::Write;

use super::diff::Share;
use super::markdown::as_text;
use super::{Printer, diff, help_from_root, human};
use crate::commands::SpecDiff;
use crate::diagnostic::{Finding, Level, Report};
use crate::source::text::{clip_to, count, printable, visible};

/// GitHub shows this many annotations of each level for a step.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_ANNOTATION: usize = 2000;
/// With the limit on a cell, this keeps the table within a summary.
const MOST_ROWS: usize = 100;
/// GitHub drops a job summary of over 1 MiB.
const LONGEST_SUMMARY: usize = 1_000_000;

/// The runner obeys commands anywhere in a log, so text that quotes the user's files goes between
/// these lines. The token must be one that those files cannot know.
pub fn as_plain_text(text: &str, token: &str) -> String {
    format!("::stop-commands::{token}\n{text}::{token}::\n")
}

pub fn annotations(report: &Report) -> String {
    let mut out = String::new();
    let mut left_out = 0;
    for level in [Level::Error, Level::Warning] {
        let mut findings = report
            .findings
            .iter()
            .filter(|finding| finding.level == level);
        out.extend(findings.by_ref().take(MOST_ANNOTATIONS).map(annotation));
        left_out += findings.count();
    }
    if left_out > 0 {
        let more = count(left_out, "more finding");
        let _ = writeln!(
            out,
            "::notice title=taskdrift::{more} could not be annotated; see the log and the job summary"
        );
    }
    out
}

fn annotation(finding: &Finding) -> String {
    let level = finding.level.name();
    let rule = finding.rule.id;
    let file = escape_path(finding.main.path());
    let start = finding.main.start();
    let end = finding.main.end();
    let mut place = format!("line={},endLine={}", start.line, end.line);
    if start.line == end.line {
        let _ = write!(place, ",col={},endColumn={}", start.column, end.column);
    }
    let help = help_from_root(finding);
    let message = format!(
        "{}\nhelp: {}",
        printable(&finding.marked_message()),
        printable(&help)
    );
    let message = escape_data(&clip_to(&message, LONGEST_ANNOTATION));
    format!("::{level} file={file},{place},title={rule}::{message}\n")
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

/// Line breaks are escaped, not replaced, so that the path still names the file.
fn escape_path(path: &str) -> String {
    let path: String = path
        .chars()
        .map(|c| match c {
            '\r' | '\n' => c,
            _ => visible(c),
        })
        .collect();
    escape_data(&path).replace(':', "%3A").replace(',', "%2C")
}

/// In the order in which a reviewer should look: errors, second looks, warnings, and the rest of what
/// the change did to the tasks.
pub fn summary(report: &Report, changes: &[SpecDiff], printer: Printer) -> String {
    let totals = human::totals(
        report,
        Printer {
            has_colour: false,
            ..printer
        },
    );
    let closing_line = totals.lines().next().unwrap_or_default();
    let errors = format!(
        "### taskdrift\n\n{closing_line}\n\n{}",
        table(report, Level::Error)
    );
    let warnings = table(report, Level::Warning);
    let mut room = LONGEST_SUMMARY.saturating_sub(errors.len() + warnings.len());
    let [looks, rest] = [Share::SecondLooks, Share::Rest].map(|share| {
        let text = diff::markdown_of(changes, share, room, printer.current_folder);
        room = room.saturating_sub(text.len());
        text
    });
    [errors, looks, warnings, rest].concat()
}

fn table(report: &Report, level: Level) -> String {
    let mut findings = report
        .findings
        .iter()
        .filter(|finding| finding.level == level);
    let rows: String = findings.by_ref().take(MOST_ROWS).map(row).collect();
    if rows.is_empty() {
        return rows;
    }
    let more = match findings.count() {
        0 => String::new(),
        more => format!("\n{} not listed.\n", count(more, "more finding")),
    };
    format!("| Level | Rule | Where | Problem | Fix |\n|---|---|---|---|---|\n{rows}{more}\n")
}

fn row(finding: &Finding) -> String {
    let level = finding.level.name();
    let rule = finding.rule.id;
    let path = as_text(finding.main.path());
    let line = finding.main.start().line;
    let message = as_text(&finding.marked_message());
    let help = as_text(&help_from_root(finding));
    format!("| {level} | `{rule}` | {path}:{line} | {message} | {help} |\n")
}

pub fn outputs(report: &Report) -> String {
    format!(
        "errors={}\nwarnings={}\nspecs={}\n",
        report.count(Level::Error),
        report.count(Level::Warning) + report.hidden_hints,
        report.specs
    )
}

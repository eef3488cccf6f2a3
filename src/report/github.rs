//! GitHub Actions: annotations, the job summary and step outputs.

use std::fmt::Write;

use super::{Printer, human};
use crate::diagnostic::{Finding, Level, Report};
use crate::source::text::{clip_to, count, printable};

/// GitHub shows this many annotations of each level for a step.
const MOST_ANNOTATIONS: usize = 10;
/// With the limit on a cell, this keeps a summary under the 1 MiB at which GitHub drops it.
const MOST_ROWS: usize = 200;
const LONGEST_CELL: usize = 300;

/// The runner obeys commands anywhere in a log, so text that quotes the user's files goes between these lines.
/// The token must be one that those files cannot know.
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
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let file: String = finding
        .main
        .path()
        .chars()
        .map(|c| {
            if matches!(c, '\r' | '\n') {
                c
            } else {
                crate::source::text::visible(c)
            }
        })
        .collect();
    let file = data(&file).replace(':', "%3A").replace(',', "%2C");
    let (start, end) = (finding.main.start(), finding.main.end());
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, end.column)
    } else {
        String::new()
    };
    let message = format!(
        "{}\nhelp: {}",
        printable(&finding.message),
        printable(&super::help_from_root(finding))
    );
    let (level, rule, message) = (
        finding.level.name(),
        finding.rule.id,
        data(&clip_to(&message, 2000)),
    );
    format!(
        "::{level} file={file},line={},endLine={}{columns},title={rule}::{message}\n",
        start.line, end.line
    )
}

pub fn summary(report: &Report, printer: Printer) -> String {
    let totals = human::totals(
        report,
        Printer {
            has_colour: false,
            ..printer
        },
    );
    let mut out = format!(
        "### taskdrift\n\n{}\n\n",
        totals.lines().next().unwrap_or_default()
    );
    if report.findings.is_empty() {
        return out;
    }
    out.push_str("| Level | Rule | Where | Problem | Fix |\n|---|---|---|---|---|\n");
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    findings.sort_by_key(|finding| finding.level);
    for finding in findings.iter().take(MOST_ROWS) {
        let [path, message, help] = [
            finding.main.path(),
            &finding.message,
            &super::help_from_root(finding),
        ]
        .map(cell);
        let (level, rule, line) = (
            finding.level.name(),
            finding.rule.id,
            finding.main.start().line,
        );
        let _ = writeln!(
            out,
            "| {level} | `{rule}` | {path}:{line} | {message} | {help} |"
        );
    }
    if findings.len() > MOST_ROWS {
        let _ = writeln!(
            out,
            "\n{} not listed.",
            count(findings.len() - MOST_ROWS, "more finding")
        );
    }
    out + "\n"
}

/// Whatever could start markup, a link, a mention or a new cell becomes a character reference.
fn cell(text: &str) -> String {
    let escape = |c: char| {
        if "\\`*_~[]<>&|$!#@:".contains(c) {
            format!("&#{};", u32::from(c))
        } else {
            c.to_string()
        }
    };
    printable(&clip_to(text, LONGEST_CELL))
        .chars()
        .map(escape)
        .collect::<String>()
        .replace("www.", "www&#46;")
}

pub fn outputs(report: &Report) -> String {
    format!(
        "errors={}\nwarnings={}\nspecs={}\n",
        report.count(Level::Error),
        report.count(Level::Warning),
        report.specs
    )
}

//! JUnit XML: a test case for each finding, and a passing one for each spec or assignment that
//! has none.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::help_from_root;
use crate::diagnostic::{Finding, PathNote, Report};
use crate::source::Position;
use crate::source::text::printable;

pub fn render(report: &Report, strict: bool) -> String {
    let mut cases = String::new();
    let mut seen: FxHashMap<(&str, String), usize> = FxHashMap::default();
    let mut failures = 0;
    for finding in &report.findings {
        let Position { line, column } = finding.main.start();
        let mut name = format!("{} at {line}:{column}", finding.rule.id);
        // Readers drop a case whose name repeats.
        let occurrence = seen.entry((finding.main.path(), name.clone())).or_default();
        *occurrence += 1;
        if *occurrence > 1 {
            let _ = write!(name, " ({occurrence})");
        }
        let fails = finding.fails(strict);
        if fails {
            failures += 1;
        }
        let _ = writeln!(cases, "    {}", finding_case(finding, &name, fails));
    }
    let passed = passed(report);
    for note in &passed {
        let path = escape(&note.path);
        let name = note.outcome;
        let _ = writeln!(cases, r#"    <testcase classname="{path}" name="{name}"/>"#);
    }
    let tests = report.findings.len() + passed.len();
    let totals = format!(r#"name="taskdrift" tests="{tests}" failures="{failures}" errors="0""#);
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {totals}>
  <testsuite {totals}>
{cases}  </testsuite>
</testsuites>
"#
    )
}

fn finding_case(finding: &Finding, name: &str, fails: bool) -> String {
    let Position { line, column } = finding.main.start();
    let rule = finding.rule.id;
    let file = escape(finding.main.path());
    let message = escape(&finding.marked_message());
    let help = escape(&help_from_root(finding));
    let details = format!("{file}:{line}:{column}: {message}\nhelp: {help}");
    let body = if fails {
        format!(r#"<failure type="{rule}" message="{message}">{details}</failure>"#)
    } else {
        format!("<system-out>warning: {details}</system-out>")
    };
    let attributes = format!(r#"classname="{file}" name="{name}" file="{file}" line="{line}""#);
    format!("<testcase {attributes}>{body}</testcase>")
}

/// What was checked and has no finding.
fn passed(report: &Report) -> Vec<&PathNote> {
    let with_findings: FxHashSet<&str> = report
        .findings
        .iter()
        .flat_map(|finding| [&finding.scope, finding.main.path()])
        .collect();
    report
        .checked
        .iter()
        .filter(|note| !with_findings.contains(note.path.as_str()))
        .collect()
}

/// XML 1.0 cannot hold most control characters, even escaped.
fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

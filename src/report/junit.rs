//! JUnit XML: a test case for each finding, and a passing one for each spec or assignment that has none.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Level, Report};
use crate::source::text::printable;

pub fn render(report: &Report, strict: bool) -> String {
    let mut cases = String::new();
    let mut seen: FxHashMap<(&str, String), usize> = FxHashMap::default();
    let mut failures = 0;
    for finding in &report.findings {
        let (path, start) = (finding.main.path(), finding.main.start());
        let name = format!("{} at {}:{}", finding.rule.id, start.line, start.column);
        // Readers drop a case whose name repeats.
        let name = match seen
            .entry((path, name.clone()))
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => name,
            occurrence => format!("{name} ({occurrence})"),
        };
        let (file, message) = (escape(path), escape(&finding.message));
        let details = format!(
            "{file}:{}:{}: {message}\nhelp: {}",
            start.line,
            start.column,
            escape(&super::help_from_root(finding))
        );
        let body = if strict || finding.level == Level::Error {
            failures += 1;
            format!(
                r#"<failure type="{}" message="{message}">{details}</failure>"#,
                finding.rule.id
            )
        } else {
            format!("<system-out>warning: {details}</system-out>")
        };
        let _ = writeln!(
            cases,
            r#"    <testcase classname="{file}" name="{name}" file="{file}" line="{}">{body}</testcase>"#,
            start.line
        );
    }
    let at_fault: FxHashSet<&str> = report
        .findings
        .iter()
        .flat_map(|finding| [&finding.scope, finding.main.path()])
        .collect();
    let passed: Vec<_> = report
        .checked
        .iter()
        .filter(|visit| !at_fault.contains(visit.path.as_str()))
        .collect();
    for visit in &passed {
        let _ = writeln!(
            cases,
            r#"    <testcase classname="{}" name="{}"/>"#,
            escape(&visit.path),
            visit.outcome
        );
    }
    let totals = format!(
        r#"name="taskdrift" tests="{}" failures="{failures}" errors="0""#,
        report.findings.len() + passed.len()
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

/// XML 1.0 cannot hold most control characters, even escaped.
fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

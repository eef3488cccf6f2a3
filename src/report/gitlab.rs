//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::fingerprint::fingerprints;
use crate::diagnostic::{Finding, Level, Report};
use crate::source::text::printable;

pub fn render(report: &Report) -> String {
    let issues: Vec<Value> = fingerprints(&report.findings)
        .map(|(finding, fingerprint)| issue(finding, &fingerprint))
        .collect();
    super::pretty_json(&issues)
}

fn issue(finding: &Finding, fingerprint: &str) -> Value {
    let severity = match finding.level {
        Level::Error => "major",
        Level::Warning => "minor",
    };
    json!({
        "description": printable(&finding.marked_message()),
        "check_name": finding.rule.id,
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {
            "path": finding.main.path(),
            "lines": {"begin": finding.main.start().line},
        },
    })
}

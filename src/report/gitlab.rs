//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::fingerprint::fingerprints;
use crate::diagnostic::{Finding, Level, Report};

pub fn render(report: &Report) -> String {
    let issue = |(finding, fingerprint): (&Finding, String)| {
        json!({
            "description": crate::source::text::printable(&finding.message),
            "check_name": finding.rule.id,
            "fingerprint": fingerprint,
            "severity": if finding.level == Level::Error { "major" } else { "minor" },
            "location": {"path": finding.main.path(), "lines": {"begin": finding.main.start().line}},
        })
    };
    super::pretty_json(
        &fingerprints(&report.findings)
            .map(issue)
            .collect::<Vec<Value>>(),
    )
}

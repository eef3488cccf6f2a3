//! SARIF 2.1.0, as code scanning reads it.

use serde_json::{Value, json};

use super::fingerprint::fingerprints;
use crate::diagnostic::{Finding, Label, Report, Rule};
use crate::source::text::printable;

pub fn render(report: &Report, rules: &[&Rule]) -> String {
    let result = |(finding, fingerprint): (&Finding, String)| {
        let related = finding.related.iter().enumerate().map(|(index, label)| {
            json!({"id": index + 1, "physicalLocation": location(label), "message": {"text": plain(&label.message)}})
        });
        json!({
            "ruleId": finding.rule.id,
            "ruleIndex": rules.iter().position(|rule| rule.id == finding.rule.id),
            "level": finding.level.name(),
            "message": {"text": format!("{}\nhelp: {}", plain(&finding.message), plain(&super::help_from_root(finding)))},
            "locations": [{"physicalLocation": location(&finding.main)}],
            "relatedLocations": related.collect::<Vec<Value>>(),
            "partialFingerprints": {"taskdrift/v1": fingerprint},
        })
    };
    let rules: Vec<Value> = rules.iter().map(|rule| descriptor(rule)).collect();
    super::pretty_json(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "taskdrift", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": fingerprints(&report.findings).map(result).collect::<Vec<Value>>(),
        }],
    }))
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": crate::source::text::fold_whitespace(rule.section("What it does"))},
        "help": {"text": rule.section("Fix"), "markdown": rule.page},
        "defaultConfiguration": {"level": rule.level.name()},
    })
}

fn location(label: &Label) -> Value {
    let (start, end) = (label.start(), label.end());
    let encode = |byte: u8| match byte {
        b'-' | b'.' | b'_' | b'~' | b'/' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    json!({
        "artifactLocation": {"uri": label.path().bytes().map(encode).collect::<String>()},
        "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
    })
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn plain(text: &str) -> String {
    printable(text)
        .replace('\\', r"\\")
        .replace('[', r"\[")
        .replace(']', r"\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

//! SARIF 2.1.0, as code scanning reads it.

use std::fmt::Write;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::fingerprint::fingerprints;
use super::help_from_root;
use crate::diagnostic::{Finding, Label, Report, Rule};
use crate::source::paths::percent_encode;
use crate::source::text::{clip_to, fold_whitespace, printable};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Serialize)]
struct Log<'r> {
    #[serde(rename = "$schema")]
    schema: &'r str,
    version: &'r str,
    runs: [Run<'r>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'r> {
    tool: Value,
    column_kind: &'r str,
    results: Results<'r>,
}

/// Made one at a time as they are written, since each takes kilobytes as a value.
struct Results<'r> {
    report: &'r Report,
    rules: &'r [&'r Rule],
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let findings = fingerprints(&self.report.findings);
        serializer.collect_seq(
            findings.map(|(finding, fingerprint)| result(finding, &fingerprint, self.rules)),
        )
    }
}

pub fn render(report: &Report, rules: &[&Rule]) -> String {
    let descriptors: Vec<Value> = rules.iter().map(|rule| descriptor(rule)).collect();
    let tool = json!({"driver": {
      "name": "taskdrift",
      "version": env!("CARGO_PKG_VERSION"),
      "rules": descriptors,
    }});
    super::pretty_json(&Log {
        schema: SCHEMA,
        version: "2.1.0",
        runs: [Run {
            tool,
            column_kind: "unicodeCodePoints",
            results: Results { report, rules },
        }],
    })
}

fn result(finding: &Finding, fingerprint: &str, rules: &[&Rule]) -> Value {
    let message = plain(&finding.marked_message());
    let help = plain(&help_from_root(finding));
    let mut related = Vec::new();
    // GitHub shows a related location only where the message links to it.
    let mut links = String::new();
    for (index, label) in finding.related.iter().enumerate() {
        let place = plain(&format!("{}:{}", label.path(), label.start().line));
        let _ = write!(
            links,
            "\n[{place}]({}) {}",
            index + 1,
            plain(&label.message)
        );
        related.push(json!({
            "id": index + 1,
            "physicalLocation": location(label),
            "message": {"text": plain(&label.message)},
        }));
    }
    json!({
        "ruleId": finding.rule.id,
        "ruleIndex": rules.iter().position(|rule| rule.id == finding.rule.id),
        "level": finding.level.name(),
        "message": {"text": format!("{message}{links}\nhelp: {help}")},
        "locations": [{"physicalLocation": location(&finding.main)}],
        "relatedLocations": related,
        "partialFingerprints": {"taskdrift/v1": fingerprint, "primaryLocationLineHash": fingerprint},
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary()},
        // Code scanning takes only about a thousand characters here. The help has the whole page.
    "fullDescription": {"text": clip_to(&fold_whitespace(rule.section("What it does")), 1000)},
        "help": {"text": rule.section("Fix"), "markdown": rule.page},
        "defaultConfiguration": {"level": rule.weight.level().name()},
    })
}

fn location(label: &Label) -> Value {
    let start = label.start();
    let end = label.end();
    json!({
        "artifactLocation": {"uri": percent_encode(label.path())},
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        },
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

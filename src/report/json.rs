//! The JSON report. Its keys are public.

use serde::Serialize;

use super::CurrentFolder;
use crate::diagnostic::{Finding, Label, Level, Report};

#[derive(Serialize)]
struct Output<'r> {
    version: u32,
    findings: Vec<FindingJson<'r>>,
    summary: Summary,
}

#[derive(Serialize)]
struct FindingJson<'r> {
    rule: &'r str,
    severity: &'r str,
    hint: bool,
    message: &'r str,
    help: String,
    task: Option<&'r str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tasks: Option<&'r [String]>,
    fixable: bool,
    fix: Option<&'r str>,
    #[serde(flatten)]
    place: Place,
    related: Vec<Related<'r>>,
}

#[derive(Serialize)]
struct Related<'r> {
    #[serde(flatten)]
    place: Place,
    message: &'r str,
}

#[derive(Serialize)]
struct Place {
    path: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Summary {
    specs: usize,
    assignments: usize,
    errors: usize,
    warnings: usize,
    hints: usize,
    fixable: usize,
    archived_findings: usize,
    ignored: usize,
    deleted_open_tasks: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_findings: Option<usize>,
}

pub fn render(report: &Report, current_folder: &CurrentFolder) -> String {
    let summary = Summary {
        specs: report.specs,
        assignments: report.assignments,
        errors: report.count(Level::Error),
        warnings: report.count(Level::Warning),
        hints: report.hints(),
        fixable: report.fixable(),
        archived_findings: report.archived_findings,
        ignored: report.ignored,
        deleted_open_tasks: report.deleted_open_tasks,
        old_findings: report.old_findings,
    };
    let findings = report
        .findings
        .iter()
        .map(|finding| entry(finding, current_folder))
        .collect();
    super::pretty_json(&Output {
        version: 1,
        findings,
        summary,
    })
}

fn entry<'r>(finding: &'r Finding, current_folder: &CurrentFolder) -> FindingJson<'r> {
    let related = finding
        .related
        .iter()
        .map(|label| Related {
            place: place(label, current_folder),
            message: &label.message,
        })
        .collect();
    FindingJson {
        rule: finding.rule.id,
        severity: finding.level.name(),
        hint: finding.is_hint,
        message: &finding.message,
        help: current_folder.phrase(&finding.help),
        task: finding.task.as_deref(),
        tasks: finding.tasks.as_deref(),
        fixable: finding.fix.is_some(),
        fix: finding.fix.as_ref().map(|fix| &*fix.title),
        place: place(&finding.main, current_folder),
        related,
    }
}

fn place(label: &Label, current_folder: &CurrentFolder) -> Place {
    let start = label.start();
    let end = label.end();
    Place {
        path: current_folder.show(label.path()),
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
    }
}

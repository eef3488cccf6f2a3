//! Findings as the protocol's diagnostics.

use std::collections::BTreeMap;
use std::path::Path;

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message};

use super::documents::OpenProject;
use crate::commands::Workspace;
use crate::diagnostic::{Error, Finding, Label, Level};
use crate::report::CurrentFolder;
use crate::source::text::printable;

/// By project path. Each open task file has an entry, even with no finding.
pub fn of_project(
    open: &OpenProject,
    config_file: Option<&Path>,
) -> Result<BTreeMap<String, Vec<Diagnostic>>, Error> {
    let files: Vec<&str> = open.documents.keys().map(String::as_str).collect();
    let (report, checked) =
        Workspace::open_for_editor(&open.project, config_file)?.check_files(&files)?;
    let checked = checked
        .into_iter()
        .filter(|path| open.documents.contains_key(path));
    let mut all: BTreeMap<String, Vec<Diagnostic>> =
        checked.map(|path| (path, Vec::new())).collect();
    for finding in &report.findings {
        for side in sides(finding) {
            all.entry(side.path().to_owned())
                .or_default()
                .push(at(open, finding, side));
        }
    }
    Ok(all)
}

/// Where a finding shows. A disagreement shows in both its files.
pub fn sides(finding: &Finding) -> impl Iterator<Item = &Label> {
    let other = finding
        .related
        .first()
        .filter(|other| finding.is_two_sided && other.path() != finding.main.path());
    [&finding.main].into_iter().chain(other)
}

pub fn at(open: &OpenProject, finding: &Finding, side: &Label) -> Diagnostic {
    let others = finding.labels().filter(|label| !std::ptr::eq(*label, side));
    let related: Vec<_> = others
        .map(|label| DiagnosticRelatedInformation {
            location: open.location(label),
            message: printable(if label.message.is_empty() {
                "here"
            } else {
                &label.message
            })
            .into_owned(),
        })
        .collect();
    let help = CurrentFolder::default().phrase(&finding.help);
    Diagnostic {
        range: open.units.range(&side.source, side.span),
        severity: Some(match finding.level {
            Level::Error => DiagnosticSeverity::Error,
            Level::Warning if finding.is_hint => DiagnosticSeverity::Hint,
            Level::Warning => DiagnosticSeverity::Warning,
        }),
        code: Some(Code::String(finding.rule.id.to_owned())),
        source: Some("taskdrift".to_owned()),
        message: Message::String(format!(
            "{}\nhelp: {}",
            printable(&finding.message),
            printable(&help)
        )),
        related_information: Some(related).filter(|related| !related.is_empty()),
        ..Diagnostic::default()
    }
}

//! Findings as the protocol's diagnostics.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gen_lsp_types::{
    Code, CodeDescription, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message,
    Uri,
};

use super::documents::OpenProject;
use crate::diagnostic::{Error, Finding, Label, Level};
use crate::report::CurrentFolder;
use crate::source::text::printable;

#[derive(PartialEq)]
pub struct FileDiagnostics {
    pub uri: Uri,
    pub version: Option<i32>,
    /// Each with the scope of its finding.
    pub all: Vec<(String, Diagnostic)>,
}

impl FileDiagnostics {
    pub fn none(open: &OpenProject, path: &str) -> Self {
        Self {
            uri: open.uri(path),
            version: open.version(path),
            all: Vec::new(),
        }
    }
}

/// By decoded path. A file that is no longer there gets none.
pub fn by_file(open: &OpenProject, findings: &[Finding]) -> BTreeMap<PathBuf, FileDiagnostics> {
    let mut files: BTreeMap<&str, FileDiagnostics> = BTreeMap::new();
    for finding in findings {
        for side in sides(finding) {
            let file = files
                .entry(side.path())
                .or_insert_with(|| FileDiagnostics::none(open, side.path()));
            file.all
                .push((finding.scope.clone(), at(open, finding, side)));
        }
    }
    let placed = files
        .into_iter()
        .map(|(path, file)| (open.client_root.join(path), file));
    placed
        .filter(|(path, file)| file.version.is_some() || path.symlink_metadata().is_ok())
        .collect()
}

/// Why a project cannot be checked.
pub fn trouble(error: &Error) -> String {
    let place = error.label.as_ref().map_or(String::new(), |label| {
        format!("{}:{}: ", label.path(), label.start().line)
    });
    place + &CurrentFolder::default().phrase(&error.message)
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
        code_description: open.abilities.shows_rule_pages.then(|| CodeDescription {
            href: Uri(format!("taskdrift:/{}.md", finding.rule.id)),
        }),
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

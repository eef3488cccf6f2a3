//! An archive is history: its findings are counted, and shown only to someone who goes there.

use rustc_hash::FxHashSet;

use crate::diagnostic::Report;
use crate::formats;
use crate::source::paths;
use crate::workspace::Workspace;
use crate::workspace::discover::{Finder, Targets};
use crate::workspace::snapshots::touches_spec;

impl Workspace<'_> {
    pub(super) fn hide_archived(&self, report: &mut Report, targets: &Targets, finder: &Finder) {
        let changes = self.snapshots.changes();
        let mut hidden: FxHashSet<String> = report
            .findings
            .iter()
            .map(|finding| finding.scope.clone())
            .collect();
        hidden.retain(|folder| {
            let is_history = targets.specs.binary_search(folder).is_ok()
                && formats::is_archived(folder)
                && !finder.has_json(folder)
                && finder.witnessed_requirement(folder).is_none();
            is_history
                && !self.is_named_in_archive(folder)
                && !changes
                    .as_ref()
                    .is_some_and(|changes| touches_spec(changes, folder))
        });
        let before = report.findings.len();
        report
            .findings
            .retain(|finding| !hidden.contains(&finding.scope));
        report.archived_findings = before - report.findings.len();
    }

    fn is_named_in_archive(&self, folder: &str) -> bool {
        self.project.named.iter().any(|path| {
            formats::is_in_archive(path)
                && (paths::is_within(folder, path) || paths::parent(path) == folder)
        })
    }
}

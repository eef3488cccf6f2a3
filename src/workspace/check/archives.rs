//! An archive is history: its findings are counted, and shown only to someone who goes there.

use rustc_hash::FxHashSet;

use crate::diagnostic::Report;
use crate::formats;
use crate::source::{SpecId, paths};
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
        hidden.retain(|scope| {
            let Some(id) = targets.spec(scope) else {
                return false;
            };
            let is_history = formats::is_archived(id)
                && !finder.has_json(id)
                && finder.requirement_from_versions(id).is_none();
            is_history
                && !self.is_named_in_archive(id)
                && !changes
                    .as_ref()
                    .is_some_and(|changes| touches_spec(changes, id))
        });
        let before = report.findings.len();
        report
            .findings
            .retain(|finding| !hidden.contains(&finding.scope));
        report.archived_findings = before - report.findings.len();
    }

    fn is_named_in_archive(&self, id: &SpecId) -> bool {
        self.project.named.iter().any(|path| {
            formats::archive_of(path).is_some()
                && (paths::is_within(id.path(), path) || id.files().any(|file| file == *path))
        })
    }
}

//! An archive is history: its findings are counted, and shown only to someone who goes there. So
//! is a story or a track that is marked done, but for the findings that call that mark into doubt.

use rustc_hash::FxHashSet;

use crate::commands::Workspace;
use crate::diagnostic::Report;
use crate::discover::touches_files;
use crate::discover::{Finder, Targets};
use crate::formats;
use crate::rules;
use crate::source::{SpecId, paths};

impl Workspace<'_> {
    pub(super) fn hide_archived(&self, report: &mut Report, targets: &Targets, finder: &Finder) {
        let changes = self.versions().changes();
        let is_touched = |id| {
            changes
                .as_ref()
                .is_some_and(|changes| touches_files(changes, id))
        };
        let scopes: FxHashSet<&str> = report
            .findings
            .iter()
            .map(|finding| &*finding.scope)
            .collect();
        let (mut archived, mut marked_done) = (FxHashSet::default(), FxHashSet::default());
        for id in scopes.into_iter().filter_map(|scope| targets.spec(scope)) {
            if formats::is_archived(id) {
                let is_history =
                    !finder.has_json(id) && finder.requirement_from_versions(id).is_none();
                if is_history && !self.is_named_in_archive(id) && !is_touched(id) {
                    archived.insert(id.path());
                }
            } else if id.twin().is_none()
                && !self
                    .project
                    .named
                    .iter()
                    .any(|path| [id.path(), id.list()].contains(&&**path))
                && !is_touched(id)
                && finder.with_spec(id, |spec| spec.marked_done().is_some())
            {
                marked_done.insert(id.path());
            }
        }
        let before = report.findings.len();
        report.findings.retain(|finding| {
            let doubts_the_mark = [&rules::TRACKER_DRIFT, &rules::FINISHED_EARLY]
                .iter()
                .any(|check| check.rule.id == finding.rule.id);
            !archived.contains(&*finding.scope)
                && (doubts_the_mark || !marked_done.contains(&*finding.scope))
        });
        report.archived_findings = before - report.findings.len();
    }

    fn is_named_in_archive(&self, id: &SpecId) -> bool {
        self.project.named.iter().any(|path| {
            formats::archive_of(path).is_some()
                && (paths::is_within(id.path(), path) || id.files().any(|file| file == *path))
        })
    }
}

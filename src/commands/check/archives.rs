//! An archive or a closed list is history: its findings are counted, and shown only to someone who goes there. So
//! is a story or a track that is marked done, but for the findings that call that mark into doubt.

use rustc_hash::FxHashSet;

use crate::commands::Workspace;
use crate::diagnostic::Report;
use crate::discover::touches_files;
use crate::discover::{Finder, Targets};
use crate::formats;
use crate::rules;
use crate::snapshot::{Changes, Snapshot};
use crate::source::{Source, SpecId, paths, splice};
use crate::syntax::markdown::closure;

/// Nothing unless the list is closed.
fn without_closing_line(snapshot: &dyn Snapshot, id: &SpecId) -> Option<String> {
    let source = Source::new(String::new(), snapshot.read(id.list()));
    let (_, line) = closure(&source.text)?;
    Some(splice(&source.text, vec![(line, String::new())]).replace('\r', ""))
}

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
            let is_named = self
                .project
                .named
                .iter()
                .any(|path| [id.path(), id.list()].contains(&&**path));
            let is_history =
                || !finder.has_json(id) && finder.requirement_from_versions(id).is_none();
            if let Some(text) = without_closing_line(finder.snapshot, id) {
                // Closing a list, or closing it again, is no work on it.
                let is_edited = |changes: &Changes| {
                    without_closing_line(changes.old, id).is_some_and(|old| old != text)
                };
                if is_history() && !is_named && !changes.as_ref().is_some_and(is_edited) {
                    archived.insert(id.path());
                }
            } else if formats::is_archived(id) {
                if is_history() && !self.is_named_in_archive(id) && !is_touched(id) {
                    archived.insert(id.path());
                }
            } else if id.twin().is_none()
                && !is_named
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
                .any(|check| check.made(finding));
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

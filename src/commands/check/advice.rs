//! What to do about a refused commit.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::CheckOptions;
use super::baseline::drop_old;
use crate::commands::Workspace;
use crate::diagnostic::{Command, Error, Finding, Phrase, Report, phrase};
use crate::discover::{Finder, Targets};
use crate::engine::Engine;
use crate::rules;
use crate::snapshot::Changes;
use crate::versions::ProjectView;

impl Workspace<'_> {
    /// Checks the same specs on disk. Where that passes, the fix only needs staging.
    pub(super) fn advice(
        &self,
        report: &Report,
        targets: &Targets,
        old_findings: &[Finding],
        CheckOptions { strict, hints, .. }: CheckOptions,
    ) -> Result<Phrase, Error> {
        let view = ProjectView::new(self.project, self.versions().on_disk(), &self.config);
        let disk = &view.finder;
        let mut on_disk = Engine::new(&view)
            .check(&disk.same_targets(targets)?)?
            .findings;
        drop_old(&mut on_disk, old_findings);
        on_disk
            .retain(|finding| finding.fails(strict) && !(finding.is_hint && hints == Some(false)));
        let failing_on_disk: FxHashSet<&String> =
            on_disk.iter().map(|finding| &finding.scope).collect();

        let unstaged = Changes::between(self.versions().current, disk.snapshot);
        let mut to_add = BTreeSet::new();
        let mut needs_work = false;
        let mut seen = FxHashSet::default();
        for finding in report
            .findings
            .iter()
            .filter(|finding| finding.fails(strict))
        {
            if !seen.insert(&finding.scope) {
                continue;
            }
            if failing_on_disk.contains(&finding.scope) {
                // A repair goes by all that is on disk, so it passes only with all of that staged.
                needs_work = true;
                to_add.extend(files_of(finding, targets, disk));
            } else {
                let mut files = files_of(finding, targets, disk);
                files.retain(|path| unstaged.contains(path));
                needs_work |= files.is_empty();
                to_add.extend(files);
            }
        }
        let add = Command::GitAdd {
            files: to_add.iter().cloned().collect(),
        };
        Ok(if to_add.is_empty() {
            phrase!["To commit: follow the help above, `git add` the files, and commit again."]
        } else if needs_work {
            phrase![
                "To commit: follow the help above (`",
                Command::SyncAll,
                "` repairs drift), then run: ",
                add
            ]
        } else {
            phrase!["The fix is on disk, but not staged. Run: ", add]
        })
    }
}

/// The files in which a finding could be mended.
fn files_of(finding: &Finding, targets: &Targets, disk: &Finder) -> Vec<String> {
    let mut files: Vec<String> = finding
        .labels()
        .map(|label| label.path().to_owned())
        .collect();
    if let Some(id) = targets.spec(&finding.scope) {
        let makes_a_file = [&rules::JSON_MISSING, &rules::MARKDOWN_MISSING]
            .iter()
            .any(|check| check.made(finding));
        files.extend(
            id.files()
                .filter(|file| makes_a_file || disk.snapshot.kind(file).is_some()),
        );
    }
    files
}

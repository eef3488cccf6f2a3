//! What to do about a refused commit.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::baseline::drop_old;
use crate::diagnostic::{Command, Error, Finding, Phrase, Report, phrase};
use crate::source::paths;
use crate::workspace::Workspace;
use crate::workspace::analyse::Engine;
use crate::workspace::discover::Targets;
use crate::workspace::snapshots::Changes;

impl Workspace<'_> {
    /// Checks the same specs on disk. Where that passes, the fix only needs staging.
    pub(super) fn advice(
        &self,
        report: &Report,
        targets: &Targets,
        old_findings: &[Finding],
        strict: bool,
    ) -> Result<Vec<Phrase>, Error> {
        let disk = self.snapshots.work_tree_finder(&self.config);
        let base = self.base_finder();
        let mut on_disk = Engine::new(&disk, base.as_ref())
            .check(&disk.same_targets(targets)?)?
            .findings;
        drop_old(&mut on_disk, old_findings);
        on_disk.retain(|finding| finding.fails(strict));
        let failing_on_disk: FxHashSet<&String> =
            on_disk.iter().map(|finding| &finding.scope).collect();

        let unstaged = Changes::Between(self.snapshots.current(), &self.snapshots.work_tree);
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
            let mut files = files_of(finding, targets);
            files.retain(|path| unstaged.contains(path));
            if files.is_empty() || failing_on_disk.contains(&finding.scope) {
                needs_work = true;
            } else {
                to_add.extend(files);
            }
        }

        let mut advice = Vec::new();
        if needs_work {
            advice.push(phrase![
                "To commit: follow the help above (`",
                Command::SyncAll,
                "` repairs drift), `git add` the files, and commit again.",
            ]);
        }
        if !to_add.is_empty() {
            let add = Command::GitAdd {
                files: to_add.into_iter().collect(),
            };
            advice.push(phrase!["The fix is on disk, but not staged. Run: ", add]);
        }
        Ok(advice)
    }
}

/// The files in which a finding could be mended.
fn files_of(finding: &Finding, targets: &Targets) -> Vec<String> {
    if targets.specs.binary_search(&finding.scope).is_ok() {
        paths::pair_files(&finding.scope).to_vec()
    } else {
        finding
            .labels()
            .map(|label| label.path().to_owned())
            .collect()
    }
}

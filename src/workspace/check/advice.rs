//! What to do about a refused commit.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Request;
use super::baseline::{drop_old, same_targets};
use super::examine::examine;
use super::snapshots::{Changes, Snapshots};
use crate::diagnostic::{Error, Finding, Level, Report};
use crate::source::paths::{CurrentFolder, pair_files};
use crate::workspace::config::Config;
use crate::workspace::discover::Targets;

pub struct Refused<'r> {
    pub snapshots: &'r Snapshots<'r>,
    pub config: &'r Config,
    pub targets: &'r Targets,
    pub old_findings: &'r [Finding],
    pub request: &'r Request,
}

impl Refused<'_> {
    /// Checks the same specs on disk. Where that passes, the fix only needs staging.
    pub fn advice(
        &self,
        report: &Report,
        current_folder: &CurrentFolder,
    ) -> Result<Vec<String>, Error> {
        let fails = |finding: &&Finding| self.request.strict || finding.level == Level::Error;
        let disk = self.snapshots.disk_finder(self.config);
        let base = super::base_finder(self.snapshots, self.config);
        let mut on_disk = examine(
            &disk,
            &same_targets(&disk, self.targets)?,
            base.as_ref(),
            current_folder,
        )?
        .findings;
        drop_old(&mut on_disk, self.old_findings);
        let failing_on_disk: FxHashSet<&str> = on_disk
            .iter()
            .filter(fails)
            .map(|finding| finding.scope.as_str())
            .collect();
        let unstaged = Changes::Between(self.snapshots.current(), &self.snapshots.work_tree);
        let (mut to_add, mut needs_work, mut seen) = (BTreeSet::new(), false, FxHashSet::default());
        for finding in report
            .findings
            .iter()
            .filter(fails)
            .filter(|finding| seen.insert(&finding.scope))
        {
            let mut files = match self.targets.specs.binary_search(&finding.scope) {
                Ok(_) => pair_files(&finding.scope).to_vec(),
                Err(_) => [&finding.main]
                    .into_iter()
                    .chain(&finding.related)
                    .map(|label| label.path().to_owned())
                    .collect(),
            };
            files.retain(|path| {
                !failing_on_disk.contains(finding.scope.as_str()) && unstaged.contains(path)
            });
            needs_work |= files.is_empty();
            to_add.extend(files.iter().map(|path| current_folder.argument(path)));
        }
        let mut advice = Vec::new();
        if needs_work {
            advice.push(
                "To commit: follow the help above (`taskdrift sync` repairs drift), \
                 `git add` the files, and commit again."
                    .to_owned(),
            );
        }
        if !to_add.is_empty() {
            advice.push(format!(
                "The fix is on disk, but not staged. Run: git add {}",
                Vec::from_iter(to_add).join(" ")
            ));
        }
        Ok(advice)
    }
}

//! Which specs and sets a check covers: what is named, and with a base only what was touched.

use super::CheckOptions;
use crate::diagnostic::Error;
use crate::source::paths;
use crate::workspace::discover::{Finder, Targets};
use crate::workspace::snapshots::Changes;
use crate::workspace::{Workspace, config};

impl Workspace<'_> {
    pub(in crate::workspace) fn select(
        &self,
        finder: &Finder,
        options: CheckOptions,
    ) -> Result<Targets, Error> {
        let named = &self.project.named;
        let mut touched = self.snapshots.changes();
        if options.all
            || touched
                .as_ref()
                .is_some_and(|changes| self.has_new_configuration(changes))
        {
            touched = None;
        }
        let mut targets = match &touched {
            Some(Changes::Listed(paths)) if named.is_empty() && !options.deny_empty => {
                finder.around(paths.iter().copied())?
            }
            _ => finder.find(named)?,
        };
        if options.deny_empty && targets.is_empty() {
            return Err(
                Error::new("there is no spec folder and no assignment file to check").help(
                    "list other spec folders under `include` in taskdrift.toml; \
                 in the GitHub Action, `allow-empty: true` accepts this",
                ),
            );
        }
        let Some(base) = self.past().map(|past| past.base) else {
            return Ok(targets);
        };
        if let Some(changes) = &touched {
            keep_touched(&mut targets, changes, &base)?;
        }
        if let Some(head) = self.snapshots.head_of_sparse_checkout(self.project)
            && named.is_empty()
        {
            require_checked_out(&Finder::new(head, &self.config), &base, finder)?;
        }
        Ok(targets)
    }

    /// That touches everything.
    fn has_new_configuration(&self, changes: &Changes) -> bool {
        let others = self.given_config.iter().chain(&self.config.schema_files);
        others
            .map(String::as_str)
            .chain(config::FILE_NAMES)
            .any(|path| changes.contains(path))
    }
}

fn keep_touched(targets: &mut Targets, changes: &Changes, base: &Finder) -> Result<(), Error> {
    targets.is_touched_only = true;
    targets.specs.retain(|folder| changes.touch_spec(folder));
    targets
        .misnamed
        .retain(|path| changes.contains(path) || changes.touch_spec(paths::parent(path)));
    for (root, set) in std::mem::take(&mut targets.sets) {
        let has_changed_member = set.members.iter().any(|path| changes.contains(path));
        if has_changed_member || !base.members(&root)?.is_subset(&set.members) {
            targets.sets.insert(root, set);
        }
    }
    Ok(())
}

/// What a branch touched outside a sparse checkout must not pass unseen.
fn require_checked_out(head: &Finder, base: &Finder, disk: &Finder) -> Result<(), Error> {
    let mut touched = head.find(&[])?;
    keep_touched(
        &mut touched,
        &Changes::Between(base.snapshot, head.snapshot),
        base,
    )?;
    for folder in touched.specs.iter().chain(touched.sets.keys()) {
        if disk.snapshot.kind(folder).is_none() {
            return Err(Error::new(format!(
                "`{folder}` was touched, but is not in this sparse checkout"
            ))
            .help("add `--rev HEAD` to check the commit instead"));
        }
    }
    Ok(())
}

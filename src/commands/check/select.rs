//! Which specs and sets a check covers: what is named, and with a base only what was touched.

use super::CheckOptions;
use crate::commands::Workspace;
use crate::diagnostic::Error;
use crate::discover::config;
use crate::discover::{Finder, Targets};
use crate::formats;
use crate::snapshot::Changes;
use crate::source::{SpecId, paths};
use crate::versions::ProjectView;

impl Workspace<'_> {
    pub(in crate::commands) fn select(
        &self,
        view: &ProjectView,
        options: CheckOptions,
    ) -> Result<Targets, Error> {
        let (finder, named) = (&view.finder, &self.project.named);
        let mut touched = self.versions().changes();
        if options.all
            || touched
                .as_ref()
                .is_some_and(|changes| self.has_new_configuration(changes))
        {
            touched = None;
        }
        let mut targets = match &touched {
            Some(changes)
                if named.is_empty() && !options.deny_empty && !changes.may_bring_files() =>
            {
                finder.near(changes)?
            }
            _ => finder.find(named)?,
        };
        if options.deny_empty && targets.has_no_task_file() {
            return Err(
                Error::new("there is no spec folder and no assignment file to check").help(
                    "list other spec folders and markdown files under `include` in taskdrift.toml; \
                 in the GitHub Action, `allow-empty: true` accepts this",
                ),
            );
        }
        let Some(base) = view.past.as_ref().map(|past| &past.base) else {
            return Ok(targets);
        };
        if let Some(changes) = &touched {
            keep_touched(&mut targets, changes, base, finder)?;
        }
        self.require_checked_out(base, finder)?;
        Ok(targets)
    }

    /// What a branch touched outside a sparse checkout must not pass unseen.
    pub(in crate::commands) fn require_checked_out(
        &self,
        base: &Finder,
        disk: &Finder,
    ) -> Result<(), Error> {
        let versions = self.versions();
        let is_sparse = || {
            self.project
                .repository
                .as_ref()
                .is_some_and(|it| it.settings().is_sparse)
        };
        let Some(head) = versions
            .head
            .filter(|_| !versions.is_commit && self.project.named.is_empty() && is_sparse())
        else {
            return Ok(());
        };
        let committed = Finder::new(head, &self.config);
        let mut touched = committed.find(&[])?;
        keep_touched(
            &mut touched,
            &Changes::between(base.snapshot, head),
            base,
            &committed,
        )?;
        let sets = touched.sets.keys().map(String::as_str);
        for folder in touched.specs.iter().map(SpecId::path).chain(sets) {
            if disk.snapshot.kind(folder).is_none() {
                return Err(Error::new(format!(
                    "`{folder}` was touched, but is not in this sparse checkout"
                ))
                .help("add `--rev HEAD` to read the commit instead"));
            }
        }
        Ok(())
    }

    /// That touches everything.
    pub(in crate::commands) fn has_new_configuration(&self, changes: &Changes) -> bool {
        let others = self.given_config.iter().chain(&self.config.schema_files);
        others
            .map(String::as_str)
            .chain(config::FILE_NAMES)
            .any(|path| changes.contains(path))
    }
}

fn keep_touched(
    targets: &mut Targets,
    changes: &Changes,
    base: &Finder,
    now: &Finder,
) -> Result<(), Error> {
    targets.is_touched_only = true;
    targets.untouched = targets
        .specs
        .extract_if(.., |id| !now.touches_spec(base, id))
        .collect();
    let may_bring_work = changes.may_bring_files();
    targets
        .untouched
        .retain(|id| may_bring_work && !formats::is_archived(id));
    targets
        .registries
        .retain(|path| now.touches_registry(base, path));
    targets.misnamed.retain(|path| {
        changes.contains(path) || now.touches_spec(base, &SpecId::of_folder(paths::parent(path)))
    });
    for (root, set) in std::mem::take(&mut targets.sets) {
        let has_changed_member = set.members.iter().any(|path| changes.contains(path));
        if has_changed_member || !base.members(&root)?.is_subset(&set.members) {
            targets.sets.insert(root, set);
        }
    }
    Ok(())
}

//! The base of a run, and each spec's version in it, followed through moves.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::ProjectCache;
use crate::analysis::{Revision, Spec};
use crate::diagnostic::Error;
use crate::discover::Finder;
use crate::discover::config::Config;
use crate::discover::moves::{Fingerprint, VanishedSpecs};
use crate::snapshot::{Changes, Repository, Versions};
use crate::source::SpecId;
use crate::source::in_parallel;
use crate::syntax::markdown::plain_words;

pub struct Past<'p> {
    /// It reads with today's configuration, so that turning a rule on makes nothing new.
    pub base: Finder<'p>,
    pub changes: Changes<'p>,
    /// Whether what is checked is a commit, made or about to be.
    is_commit: bool,
    /// For each branch that is being merged in, where it parted from the base, and its tip.
    pub merged: Vec<[Finder<'p>; 2]>,
    repository: &'p Repository,
    cache: ProjectCache,
}

impl<'p> Past<'p> {
    /// Nothing without a base.
    pub(super) fn new(
        repository: &'p Repository,
        versions: Versions<'p>,
        config: &'p Config,
        cache: ProjectCache,
    ) -> Option<Self> {
        let merged = versions
            .merged
            .iter()
            .map(|branch| [&branch.fork, &branch.tip]);
        Some(Self {
            base: Finder::new(versions.base?, config),
            changes: versions.changes()?,
            is_commit: versions.is_commit,
            merged: merged
                .map(|ends| ends.map(|commit| Finder::new(commit, config)))
                .collect(),
            repository,
            cache,
        })
    }
    /// Where the base has this spec: at the same path, or else at one that is now empty and had most
    /// of the same tasks.
    pub fn origin_of(&self, id: &SpecId) -> Result<Option<SpecId>, Error> {
        if self.base.has_spec(id) {
            return Ok(Some(id.clone()));
        }
        let gone = self.gone()?;
        if gone.specs.is_empty() {
            return Ok(None);
        }
        let new = Fingerprint::read(self.changes.new, id);
        Ok(gone.origin_of(&new).cloned())
    }

    /// Holds a spec against its version in the base, which is `base_id`.
    pub fn with_revision<T>(
        &self,
        base_id: Option<&SpecId>,
        spec: Option<&Spec>,
        work: impl FnOnce(&Revision) -> T,
    ) -> T {
        let ids: Vec<&SpecId> = spec.map(Spec::id).into_iter().chain(base_id).collect();
        with_version(&self.base, base_id.as_slice(), |base| {
            let mut revision = Revision::new(base, spec);
            for [fork, tip] in &self.merged {
                with_version(fork, &ids, |fork| {
                    with_version(tip, &ids, |tip| {
                        revision.leave_out(&Revision::new(fork, tip));
                    });
                });
            }
            work(&revision)
        })
    }

    /// Whether some list has a task with these words that it did not have at the same path.
    pub fn has_new_task(&self, finder: &Finder, description: &str) -> bool {
        let gather = || {
            let mut new_tasks = FxHashSet::default();
            for id in finder.near(&self.changes).unwrap_or_default().specs {
                if self.changes.contains(id.list()) {
                    let [old, new] = [self.changes.old, self.changes.new]
                        .map(|snapshot| Fingerprint::read(snapshot, &id));
                    new_tasks.extend(new.tasks.difference(&old.tasks).cloned());
                }
            }
            new_tasks
        };
        self.cache
            .new_tasks
            .get_or_init(gather)
            .contains(&plain_words(description))
    }

    /// The base's specs that have no file left at their path, and did not become another spec.
    pub fn departed(&self, finder: &Finder) -> Result<Vec<SpecId>, Error> {
        let mut gone: BTreeSet<&SpecId> = self.gone()?.specs.iter().map(|old| &old.id).collect();
        if !gone.is_empty() {
            let specs = finder.near(&self.changes)?.specs;
            for origin in in_parallel(&specs, |id| self.origin_of(id)) {
                origin?.map(|id| gone.remove(&id));
            }
        }
        Ok(gone.into_iter().cloned().collect())
    }

    fn gone(&self) -> Result<&VanishedSpecs, Error> {
        let find = || {
            if !self.changes.may_remove_files() {
                return Ok(VanishedSpecs::default());
            }
            let mut specs = self.base.near(&self.changes)?.specs;
            specs.retain(|id| {
                id.files()
                    .all(|file| self.changes.new.kind(&file).is_none())
            });
            if !self.is_commit && !specs.is_empty() {
                let absent = self.repository.files_not_checked_out()?;
                let absent: FxHashSet<&str> = absent.iter().map(String::as_str).collect();
                specs.retain(|id| !id.files().any(|file| absent.contains(&*file)));
            }
            let read = |id: &SpecId| Fingerprint::read(self.changes.old, id);
            Ok(VanishedSpecs::new(specs.iter().map(read).collect()))
        };
        self.cache
            .gone
            .get_or_init(find)
            .as_ref()
            .map_err(Error::clone)
    }
}

/// The spec at the first of these paths that has one.
fn with_version<T>(finder: &Finder, ids: &[&SpecId], work: impl FnOnce(Option<&Spec>) -> T) -> T {
    match ids.iter().find(|id| finder.has_spec(id)) {
        Some(id) => finder.with_spec(id, |spec| work(Some(spec))),
        None => work(None),
    }
}

//! The files in which a tool keeps the status of its lists, and the lists that they lead to.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Finder, Targets};
use crate::diagnostic::Error;
use crate::discover::touches_files;
use crate::formats;
use crate::formats::tracker::{self, Registry, Tracked, TrackerEntry};
use crate::snapshot::{Changes, Filter};
use crate::source::{SourceError, SpecId, lock, paths};

impl Finder<'_> {
    /// The tracker at this path, if there is one.
    pub fn registry(&self, path: &str) -> Option<Arc<Registry>> {
        let tracker = tracker::at(path)?;
        let read = || Some(Arc::new(Registry::new(tracker, self.read_if_there(path)?)));
        let mut known = lock(&self.registries);
        known.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// The nearest tracker that could have an entry for the spec.
    pub(super) fn registry_for(&self, id: &SpecId) -> Option<Arc<Registry>> {
        tracker::files_for(id).find_map(|path| self.registry(&path))
    }

    pub fn tracked(&self, id: &SpecId) -> Option<Tracked> {
        let registry = self.registry_for(id)?;
        let &TrackerEntry { stage, span, .. } = registry.entry_for(id)?;
        let file = Arc::clone(&registry.file);
        Some(Tracked { file, stage, span })
    }

    /// What the spec's tracker calls it.
    pub fn tracker_key(&self, id: &SpecId) -> Option<String> {
        self.registry_for(id)?.entry_for(id)?.keys.first().cloned()
    }

    /// Whether a file is a list for the sake of a tracker near it.
    pub(super) fn is_declared(&self, id: &SpecId) -> bool {
        self.registry_for(id).is_some_and(|registry| {
            let looks_like_one = || {
                let file = self.read_if_there(id.list());
                file.is_some_and(|file| formats::of(&file).tracker().is_some())
            };
            registry.tracker.declares_lists()
                && (registry.has_key_of(id)
                    || (registry.tracker.may_lack_key(id) && looks_like_one()))
        })
    }

    /// The lists that a tracker declares, or that its entries lead to.
    pub fn lists_of(&self, registry: &Registry) -> Result<Vec<SpecId>, Error> {
        let mut lists: Vec<SpecId>;
        if registry.tracker.declares_lists() {
            let path = &registry.file.path;
            let is_served = |id: &SpecId| registry.tracker.files_for(id).contains(path);
            let filter = Filter {
                barrier: &|folder| (!is_served(&any_list_in(folder))).then_some("elsewhere"),
                wants: &|path| path.ends_with(".md"),
                private_places: &[],
                is_private_file: &|path| registry.has_key_of(&SpecId::of_file(path)),
            };
            let files = self.snapshot.list(paths::parent(path), filter)?.files;
            lists = files.iter().map(|path| SpecId::of_file(path)).collect();
            lists.retain(|id| self.is_declared(id));
        } else {
            let keys = registry.entries.iter().flat_map(|entry| &entry.keys);
            lists = keys.filter_map(|key| formats::spec_of(key)).collect();
            lists.retain(|id| self.has_spec(id));
        }
        lists.retain(|id| {
            let below_tracker = |path: &&str| path.len() > paths::parent(&registry.file.path).len();
            !paths::ancestors(id.list())
                .take_while(below_tracker)
                .any(|path| self.is_excluded(path))
        });
        Ok(lists)
    }

    /// Adds a tracker, and the lists that it declares.
    pub(super) fn add_tracker(&self, path: &str, targets: &mut Targets) -> Result<(), Error> {
        let Some(registry) = self.registry(path) else {
            return Ok(());
        };
        targets.registries.insert(path.to_owned());
        if registry.tracker.declares_lists() {
            if let Some(SourceError::Read(why)) = &registry.file.error {
                targets.unreadable.push((path.to_owned(), why.clone()));
            }
            targets.specs.extend(self.lists_of(&registry)?);
        }
        Ok(())
    }

    /// The lists below a folder that a tracker above it declares.
    pub(super) fn declared_from_above(&self, folder: &str) -> Result<Vec<SpecId>, Error> {
        let registry = self.registry_for(&any_list_in(folder));
        let Some(above) = registry.filter(|one| !paths::is_within(&one.file.path, folder)) else {
            return Ok(Vec::new());
        };
        let mut lists = self.lists_of(&above)?;
        lists.retain(|id| paths::is_within(id.list(), folder));
        Ok(lists)
    }

    /// The entries that should lead to a folder and do not.
    pub fn loose_entries<'r>(&self, registry: &'r Registry) -> Vec<&'r TrackerEntry> {
        if registry.tracker.declares_lists() {
            return Vec::new();
        }
        let is_there = |list: &String| {
            let track = paths::parent(list);
            let beside = || self.snapshot.folders_in(paths::parent(track));
            self.has(list) || beside().iter().any(|name| name == paths::name(track))
        };
        let entries = registry.entries.iter();
        entries
            .filter(|entry| !entry.keys.iter().any(is_there))
            .collect()
    }

    /// The lists that should have an entry in a tracker in which none can be read.
    pub fn unregistered(&self, registry: &Registry) -> Result<Vec<SpecId>, Error> {
        let Registry {
            tracker,
            file,
            entries,
            ..
        } = registry;
        if tracker.declares_lists() || !entries.is_empty() || file.error.is_some() {
            return Ok(Vec::new());
        }
        let mut lists = self.scan(paths::parent(&file.path), None)?.specs;
        lists.retain(|id| tracker.files_for(id).contains(&file.path) && !formats::is_archived(id));
        Ok(lists)
    }

    /// Whether the change from `base` edits a tracker, or alters what is wrong with it.
    pub fn touches_registry(&self, base: &Finder, path: &str) -> bool {
        let faults = |finder: &Finder| {
            let registry = finder.registry(path)?;
            Some((
                finder.loose_entries(&registry).len(),
                finder.unregistered(&registry).ok(),
            ))
        };
        Changes::between(base.snapshot, self.snapshot).contains(path)
            || faults(base) != faults(self)
    }

    /// Whether the change from `base` edits a spec's files, or gives it another status in its tracker.
    pub fn touches_spec(&self, base: &Finder, id: &SpecId) -> bool {
        let stage = |finder: &Finder| finder.tracked(id).map(|entry| entry.stage);
        touches_files(&Changes::between(base.snapshot, self.snapshot), id)
            || stage(base) != stage(self)
    }

    /// At least the trackers and the stories of this snapshot that a change from it bears on.
    pub fn stories_near(
        &self,
        changes: &Changes,
    ) -> Result<(Vec<Arc<Registry>>, BTreeSet<SpecId>), Error> {
        let mut files: Vec<String> = match changes.listed() {
            Some(paths) => paths.map(str::to_owned).collect(),
            None => {
                let wants = |path: &str| {
                    tracker::at(path).is_some() || formats::in_doubt_of(path).is_some()
                };
                self.snapshot
                    .list("", Filter::new(&super::places::barrier, &wants))?
                    .files
            }
        };
        files.retain(|path| {
            (path.ends_with(".md") || tracker::at(path).is_some()) && self.is_in_reach(path)
        });
        let registries: Vec<_> = files
            .iter()
            .filter_map(|path| self.registry(path))
            .collect();
        let mut stories: BTreeSet<SpecId> =
            files.iter().map(|path| SpecId::of_file(path)).collect();
        stories.retain(|id| id.list().ends_with(".md") && self.is_story(id));
        for registry in registries.iter().filter(|one| one.tracker.declares_lists()) {
            stories.extend(self.lists_of(registry)?);
        }
        Ok((registries, stories))
    }

    /// Whether a file that shares its folder is there, and is read as a list.
    pub fn is_story(&self, id: &SpecId) -> bool {
        (self.is_declared(id) && self.has_spec(id))
            || (self.spec_of(id.list()).as_ref() == Some(id) && self.is_spec(id))
    }
}

/// Stands for any list that shares this folder.
fn any_list_in(folder: &str) -> SpecId {
    SpecId::of_file(&paths::join(folder, "*.md"))
}

//! What lies beyond one spec: the other files, the base and the history. Nothing is read until it is
//! asked for.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::cache::Sightings;
use super::{Past, Project, ProjectCache};
use crate::diagnostic::{Error, PathNote};
use crate::discover::config::Config;
use crate::discover::moves::VanishedSpecs;
use crate::discover::{Finder, JsonRequirement};
use crate::snapshot::{Lookup, Versions};
use crate::source::{Source, SpecId, lock};

/// Nothing if they cannot all be read.
type Deleted = Option<Arc<VanishedSpecs>>;

pub struct ProjectView<'v> {
    /// For what is checked.
    pub finder: Finder<'v>,
    /// Nothing without a base.
    pub past: Option<Past<'v>>,
    /// Nothing without git.
    pub lookup: Option<Lookup<'v>>,
    /// Set once the code has been searched for the names that the lists use.
    pub sightings: Arc<OnceLock<Sightings>>,
    /// With the last commit as the base, to follow a move that is not committed yet.
    pub(super) since_tip: Option<Past<'v>>,
    /// The lists that a commit deletes, by its age and by whether they are named `tasks.md`.
    pub(super) vanished: Mutex<FxHashMap<(usize, bool), Deleted>>,
    /// What could not be read, and so turned some rules off.
    passed_over: Mutex<Vec<PathNote>>,
    /// Each new spec asks for the folders beside it.
    folders: Mutex<FxHashMap<String, Arc<[String]>>>,
    /// The first question that could not be answered. Carrying on would be a silent pass.
    failure: OnceLock<Error>,
}

impl<'v> ProjectView<'v> {
    pub fn new(project: &'v Project, versions: Versions<'v>, config: &'v Config) -> Self {
        let cache = project.cache.clone().unwrap_or_default();
        let mut view = Self::of_files(Finder::of_versions(versions, config));
        view.finder.roots_with_json = Arc::clone(&cache.roots_with_json);
        if let Some(repository) = &project.repository {
            view.lookup = Some(Lookup::new(
                repository,
                versions,
                Arc::clone(&cache.inventory),
                &cache.histories,
            ));
            view.sightings = Arc::clone(&cache.sightings);
            let since_tip = Versions {
                base: versions.tip,
                merged: &[],
                ..versions
            };
            view.since_tip = Past::new(repository, since_tip, config, ProjectCache::default());
            view.past = Past::new(repository, versions, config, cache);
        }
        view
    }

    /// With no base and no history.
    pub fn of_files(finder: Finder<'v>) -> Self {
        Self {
            finder,
            past: None,
            lookup: None,
            sightings: Arc::default(),
            since_tip: None,
            vanished: Mutex::default(),
            passed_over: Mutex::default(),
            folders: Mutex::default(),
            failure: OnceLock::new(),
        }
    }

    /// Why a spec folder that has tasks and no `tasks.json` should have one, if it should.
    pub fn json_requirement(&self, spec: &SpecId) -> Option<JsonRequirement> {
        self.answer(self.finder.json_requirement(spec))
    }

    /// The files of a set of assignments as the base has them. Nothing without a base.
    pub fn base_assignments(&self, set_root: &str) -> Option<Vec<Arc<Source>>> {
        let past = self.past.as_ref()?;
        let parents = [&past.base]
            .into_iter()
            .chain(past.merged.iter().map(|[_, tip]| tip));
        let files =
            parents.flat_map(|parent| parent.read_all(&self.answer(parent.members(set_root))));
        Some(files.collect())
    }

    /// Whether another list lies in the same folder.
    pub fn shares_folder(&self, spec: &SpecId) -> bool {
        let in_folder = self.answer(self.finder.only_folder(spec.folder()));
        in_folder.specs.iter().any(|other| other != spec)
    }

    /// The names of the folders directly in this one.
    pub fn folders_in(&self, folder: &str) -> Arc<[String]> {
        let mut known = lock(&self.folders);
        let list = || self.finder.snapshot.folders_in(folder).into();
        Arc::clone(known.entry(folder.to_owned()).or_insert_with(list))
    }

    /// Whether the folder has a task file, and had none in the base.
    pub fn is_new_spec(&self, folder: &str) -> bool {
        let id = SpecId::of_folder(folder);
        self.finder.has_spec(&id)
            && self
                .past
                .as_ref()
                .is_some_and(|past| !past.base.has_spec(&id))
    }

    /// Whether a branch that is being merged in has both folders.
    pub fn came_in_together(&self, folders: [&str; 2]) -> bool {
        let mut merged = self.past.iter().flat_map(|past| &past.merged);
        merged.any(|[_, tip]| folders.iter().all(|folder| tip.snapshot.has(folder)))
    }

    /// Whether the change gave any list a task with these words.
    pub fn has_new_task(&self, description: &str) -> bool {
        self.past
            .as_ref()
            .is_some_and(|past| past.has_new_task(&self.finder, description))
    }

    /// The lists of the same name in the archives beside a spec.
    pub fn archived_copies(&self, spec: &SpecId) -> Vec<Arc<Source>> {
        let copies = self
            .finder
            .archived_copies_among(spec, |folder| self.folders_in(folder));
        copies
            .iter()
            .filter_map(|copy| self.finder.read_if_there(copy.list()))
            .collect()
    }

    pub fn pass_over(&self, path: &str, outcome: &'static str) {
        let mut notes = lock(&self.passed_over);
        notes.push(PathNote {
            path: path.to_owned(),
            outcome,
        });
    }

    /// What was passed over since the last call, unless some question could not be answered.
    pub fn take_notes(&self) -> Result<Vec<PathNote>, Error> {
        let mut notes = lock(&self.passed_over);
        self.failure
            .get()
            .map_or(Ok(std::mem::take(&mut notes)), |error| Err(error.clone()))
    }

    fn answer<T: Default>(&self, result: Result<T, Error>) -> T {
        result.unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            T::default()
        })
    }
}

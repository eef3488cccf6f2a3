//! Sorts the files of one tree into spec folders, assignment files and the rest.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::requirement::ownership;
use super::{Finder, Targets, places};
use crate::diagnostic::Error;
use crate::formats::agent_os::{self, Ownership};
use crate::formats::{self, tracker};
use crate::snapshot::{Filter, Listing};
use crate::source::paths::{self, TASKS_MD};
use crate::source::{ReadError, Source, SpecId};

const EXCLUDED: &str = "excluded by the configuration";

impl Finder<'_> {
    /// `named_spec` counts as a spec folder whatever it holds.
    pub(super) fn scan(&self, top: &str, named_spec: Option<&str>) -> Result<Targets, Error> {
        let mut targets = Targets::default();
        let files = self.list_files(top, &mut targets)?;
        let mut specs: FxHashSet<SpecId> = named_spec.map(SpecId::of_folder).into_iter().collect();
        specs.extend(self.declared_from_above(top)?);
        let mut others = Vec::new();
        // In reverse, a folder's tasks.md comes first and settles the matter with no look at the disk.
        for path in files.iter().rev() {
            if tracker::at(path).is_some() {
                self.add_tracker(path, &mut targets)?;
                specs.extend(targets.specs.drain(..));
                continue;
            }
            let Some(id) = self.spec_of(path) else {
                others.push(path);
                continue;
            };
            let is_list = id.list() == path;
            if specs.contains(&id) || self.qualifies(&id, is_list || self.has(id.list())) {
                specs.insert(id);
            } else {
                targets.stray_lists += usize::from(is_list && id.owns_folder());
                targets.pass_over(path, "not in a spec folder");
            }
        }
        targets.misnamed = self.misnamed(&files, named_spec);
        let is_spec = |folder: &str| {
            if paths::is_within(folder, top) {
                specs.contains(&SpecId::of_folder(folder))
            } else {
                self.is_spec_folder(folder)
            }
        };
        for path in others.into_iter().rev() {
            if let Some(certainty) = self.assignment_certainty(path, &is_spec) {
                self.add_assignment(path, certainty, &is_spec, &mut targets);
            }
        }
        for path in &targets.misnamed {
            specs.remove(&SpecId::of_folder(paths::parent(path)));
        }
        targets.specs = specs.into_iter().collect();
        targets.specs.sort_unstable();
        Ok(targets)
    }

    /// The spec that a file would belong to, by its path and the configuration.
    pub(super) fn spec_of(&self, path: &str) -> Option<SpecId> {
        let included = || {
            self.config
                .include
                .names_list(path)
                .then(|| SpecId::of_file(path))
        };
        formats::spec_of(path).or_else(included)
    }

    /// The specs whose files lie directly in one folder.
    pub fn only_folder(&self, folder: &str) -> Result<Targets, Error> {
        let files = self.list(folder, &|_| Some(EXCLUDED))?.files;
        let mut targets = Targets {
            misnamed: self.misnamed(&files, None),
            ..Targets::default()
        };
        // The two files of a spec folder are read even if git ignores them.
        let mut specs = BTreeSet::from([SpecId::of_folder(folder)]);
        specs.extend(files.iter().filter_map(|path| self.spec_of(path)));
        specs.retain(|id| {
            (targets.misnamed.is_empty() || !id.owns_folder())
                && self.is_spec(id)
                && !self.is_excluded(id.list())
        });
        for path in files.iter().filter(|path| !self.is_excluded(path)) {
            self.add_tracker(path, &mut targets)?;
        }
        specs.extend(targets.specs.drain(..).filter(|id| id.folder() == folder));
        targets.specs.extend(specs);
        Ok(targets)
    }

    /// The files, of a sorted listing, that would make or complete a spec but for the case of their
    /// names. The listing is asked, and not the disk, which may be blind to case.
    pub(super) fn misnamed(&self, files: &[String], named_spec: Option<&str>) -> Vec<String> {
        let mut misnamed = Vec::new();
        for path in files
            .iter()
            .filter(|path| paths::is_misnamed_pair_file(path) && self.spec_of(path).is_none())
        {
            let folder = paths::parent(path);
            let wanted = paths::name(path).to_ascii_lowercase();
            let id = SpecId::of_folder(folder);
            let has_markdown = wanted == TASKS_MD || self.has(id.list());
            if files.binary_search(&paths::join(folder, &wanted)).is_err()
                && (named_spec == Some(folder) || self.qualifies(&id, has_markdown))
            {
                misnamed.push(path.clone());
            }
        }
        misnamed
    }

    /// The files below a folder that may be task files. The rest is noted in `targets`.
    fn list_files(&self, top: &str, targets: &mut Targets) -> Result<Vec<String>, Error> {
        // A folder that is asked for by name is checked even if it is excluded, with all that is in it.
        let is_asked_for = !top.is_empty()
            && paths::ancestors(&paths::join(top, "*")).any(|path| self.is_excluded(path));
        let is_excluded = |path: &str| !is_asked_for && self.is_excluded(path);
        let barrier = |folder: &str| match places::barrier(folder) {
            None if is_excluded(folder) => Some(EXCLUDED),
            reason => reason,
        };
        let mut listing = self.list(top, &barrier)?;
        targets.passed_over = listing.skipped;
        for (path, why) in listing.unreadable {
            match why {
                ReadError::Missing => {}
                _ if path == top || places::is_likely_to_matter(&path) => {
                    targets.unreadable.push((path, why))
                }
                _ => targets.pass_over(&path, "cannot be listed"),
            }
        }
        for path in listing.files.extract_if(.., |path| is_excluded(path)) {
            targets.pass_over(&path, EXCLUDED);
        }
        // Naming a folder of test data, or one within it, asks for its lists.
        let is_test_data = |path: &mut String| {
            self.test_data(path)
                .is_some_and(|folder| folder.len() > top.len())
        };
        for path in listing.files.extract_if(.., is_test_data) {
            targets.pass_over(&path, "test data");
        }
        Ok(listing.files)
    }

    /// The folder that makes a list or a tracker test data, unless the configuration includes it.
    fn test_data<'p>(&self, path: &'p str) -> Option<&'p str> {
        let folder = places::test_data(path)?;
        let id = self.spec_of(path);
        let is_assignment = id.is_none() && path.ends_with(".json");
        let is_included = || {
            self.config
                .include
                .covers(&id.unwrap_or_else(|| SpecId::of_file(path)))
        };
        (!is_assignment && !is_included()).then_some(folder)
    }

    fn list(
        &self,
        top: &str,
        barrier: &(dyn Fn(&str) -> Option<&'static str> + Sync),
    ) -> Result<Listing, Error> {
        // What git ignores of these holds someone's private plans.
        let include = &self.config.include;
        let mut private_places: Vec<&str> = formats::spec_roots().collect();
        private_places.extend(formats::ALL.iter().flat_map(|format| format.usual_places()));
        private_places.extend(include.list_folders());
        let filter = Filter {
            barrier,
            wants: &|path| self.may_be_task_file(path),
            private_places: &private_places,
            is_private_file: &|path| include.names_list(path) && !paths::is_pair_file(path),
        };
        self.snapshot.list(top, filter)
    }

    pub(super) fn may_be_task_file(&self, path: &str) -> bool {
        path.ends_with(".json")
            || self.spec_of(path).is_some()
            || tracker::at(path).is_some()
            || paths::is_misnamed_pair_file(path)
    }

    pub fn is_spec_folder(&self, folder: &str) -> bool {
        self.is_spec(&SpecId::of_folder(folder))
    }

    pub(super) fn is_spec(&self, id: &SpecId) -> bool {
        self.has_spec(id) && self.qualifies(id, self.has(id.list()))
    }

    /// Whether a walk from the root would come to this file.
    pub(super) fn is_in_reach(&self, path: &str) -> bool {
        let is_barred =
            paths::ancestors(paths::parent(path)).any(|folder| places::barrier(folder).is_some());
        !is_barred && self.test_data(path).is_none() && !self.is_in_excluded(path)
    }

    /// Whether the configuration excludes it, or a folder above it.
    pub fn is_in_excluded(&self, path: &str) -> bool {
        paths::ancestors(path).any(|above| !above.is_empty() && self.is_excluded(above))
    }

    /// Excluding either file of a pair excludes both.
    pub(super) fn is_excluded(&self, path: &str) -> bool {
        let exclude = &self.config.exclude;
        if exclude.is_empty() || !paths::is_pair_file(path) {
            return exclude.is_match(path);
        }
        SpecId::of_folder(paths::parent(path))
            .files()
            .any(|file| exclude.is_match(&file))
    }

    /// Whether files that are named as a spec's, of which at least one is there, make one.
    fn qualifies(&self, id: &SpecId, has_markdown: bool) -> bool {
        if id.twin().is_none() {
            return formats::in_doubt_of(id.list()).is_none_or(|format| {
                // What cannot be read may be a list.
                let is_list = |file: Arc<Source>| file.error.is_some() || format.recognises(&file);
                self.config.include.names_list(id.list())
                    || self.is_declared(id)
                    || self.read_if_there(id.list()).is_some_and(is_list)
            });
        }
        let folder = id.folder();
        if (has_markdown && formats::spec_root(folder).is_some()) || agent_os::is_in_root(folder) {
            return true;
        }
        let include = &self.config.include;
        if include.is_match(folder) || id.files().any(|file| include.is_match(&file)) {
            return true;
        }
        match ownership(self.snapshot, id) {
            Some(Ownership::NamesItsSpec) => true,
            Some(Ownership::Ours) => has_markdown,
            // Deleting or overwriting the JSON of a pair must not hide the pair.
            Some(Ownership::Foreign) | None => self.requirement_from_versions(id).is_some(),
        }
    }
}

//! The engine's answers to the rules' questions about the rest of the project.

use std::sync::{Arc, PoisonError};

use super::Engine;
use crate::diagnostic::PathNote;
use crate::rules::{JsonRequirement, ProjectView};
use crate::snapshot::Lookup;
use crate::source::{Source, SpecId};

impl ProjectView for Engine<'_> {
    fn json_requirement(&self, spec: &SpecId) -> Option<JsonRequirement> {
        self.answer(self.finder.json_requirement(spec))
    }

    fn base_assignments(&self, set_root: &str) -> Option<Vec<Arc<Source>>> {
        let past = self.past?;
        let parents = [&past.base]
            .into_iter()
            .chain(past.merged.iter().map(|[_, tip]| tip));
        let files =
            parents.flat_map(|parent| parent.read_all(&self.answer(parent.members(set_root))));
        Some(files.collect())
    }

    fn siblings(&self, spec: &SpecId) -> Vec<Arc<Source>> {
        let found = spec
            .siblings()
            .filter_map(|path| self.finder.read_if_there(&path));
        found.collect()
    }

    fn pass_over(&self, path: &str, outcome: &'static str) {
        let mut notes = self
            .passed_over
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        notes.push(PathNote {
            path: path.to_owned(),
            outcome,
        });
    }

    fn shares_folder(&self, spec: &SpecId) -> bool {
        let in_folder = self.answer(self.finder.only_folder(spec.folder()));
        in_folder.specs.iter().any(|other| other != spec)
    }

    fn folders_in(&self, folder: &str) -> Arc<[String]> {
        let mut known = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let list = || self.finder.snapshot.folders_in(folder).into();
        Arc::clone(known.entry(folder.to_owned()).or_insert_with(list))
    }

    fn is_new_spec(&self, folder: &str) -> bool {
        let id = SpecId::of_folder(folder);
        self.finder.has_spec(&id) && self.past.is_some_and(|past| !past.base.has_spec(&id))
    }

    fn came_in_together(&self, folders: [&str; 2]) -> bool {
        let mut merged = self.past.iter().flat_map(|past| &past.merged);
        merged.any(|[_, tip]| {
            folders
                .iter()
                .all(|folder| tip.snapshot.kind(folder).is_some())
        })
    }

    fn has_new_task(&self, description: &str) -> bool {
        self.past
            .is_some_and(|past| past.has_new_task(self.finder, description))
    }

    fn archived_copies(&self, spec: &SpecId) -> Vec<Arc<Source>> {
        let copies = self
            .finder
            .archived_copies_among(spec, |folder| self.folders_in(folder));
        copies
            .iter()
            .filter_map(|copy| self.finder.read_if_there(copy.list()))
            .collect()
    }

    fn lookup(&self) -> Option<&Lookup<'_>> {
        self.lookup
    }
}

//! Finds one of our specs in another checkout or commit that has it under another name.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::discover::Finder;
use crate::discover::moves::{Fingerprint, VanishedSpecs};
use crate::snapshot::{Snapshot, or_warn};
use crate::source::{SpecId, paths};

/// How far to look. There may be hundreds of branches, which is too many to list each one whole.
#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    Project,
    /// The folder that the spec lies in. If that has moved too, the project.
    Neighbours,
}

pub struct Renames<'r> {
    pub ours: &'r dyn Snapshot,
    /// The specs that we lack, by the name of the snapshot and the folder that was searched.
    theirs_alone: Mutex<FxHashMap<[String; 2], Arc<VanishedSpecs>>>,
}

impl<'r> Renames<'r> {
    pub fn new(ours: &'r dyn Snapshot) -> Self {
        Self {
            ours,
            theirs_alone: Mutex::default(),
        }
    }

    /// The spec of theirs that we lack, and that has most of the same tasks. `name` tells their
    /// snapshot from the others.
    pub fn find(
        &self,
        spec: &Fingerprint,
        theirs: &Finder,
        name: &str,
        range: Range,
    ) -> Option<SpecId> {
        let parent = paths::parent(spec.id.path());
        let is_near = range == Range::Neighbours && theirs.snapshot.kind(parent).is_some();
        let folder = if is_near { parent } else { "" };
        let gather = || {
            let mut specs = if is_near {
                neighbours(theirs, &spec.id)
            } else {
                or_warn(&format!("the specs of {name}"), theirs.find(&[]))
                    .unwrap_or_default()
                    .specs
            };
            specs.retain(|id| id.files().all(|file| self.ours.kind(&file).is_none()));
            let read = |id: &SpecId| Fingerprint::read(theirs.snapshot, id);
            Arc::new(VanishedSpecs::new(specs.iter().map(read).collect()))
        };
        let known = self.theirs_alone.lock();
        let candidates = known
            .unwrap_or_else(PoisonError::into_inner)
            .entry([name, folder].map(str::to_owned))
            .or_insert_with(gather)
            .clone();
        candidates.origin_of(spec).cloned()
    }
}

fn neighbours(finder: &Finder, id: &SpecId) -> Vec<SpecId> {
    let parent = paths::parent(id.path());
    if !id.owns_folder() {
        return finder.only_folder(parent).unwrap_or_default().specs;
    }
    let folders = finder.snapshot.folders_in(parent).into_iter();
    folders
        .map(|name| id.moved_to(&paths::join(parent, &name)))
        .collect()
}

//! The files in which a tool keeps the status of its lists, and the lists that they lead to.

use std::sync::Arc;

use super::{Finder, Targets};
use crate::formats::tracker::{self, Entry, Tracked};
use crate::snapshot::Changes;
use crate::source::{Source, SourceError, SpecId, paths};

impl Finder<'_> {
    pub fn tracked(&self, id: &SpecId) -> Option<Tracked> {
        tracker::entry_for(id, self.read_if_there(&tracker::file_for(id)?)?)
    }

    /// Adds a tracker, and the lists that it declares.
    pub(super) fn add_tracker(&self, path: &str, targets: &mut Targets) {
        let Some(tracker) = tracker::at(path) else {
            return;
        };
        let Some(file) = self.read_if_there(path) else {
            return;
        };
        targets.registries.insert(path.to_owned());
        if !tracker.declares_lists() {
            return;
        }
        if let Some(SourceError::Read(why)) = &file.error {
            targets.unreadable.push((path.to_owned(), why.clone()));
        }
        let declared = tracker
            .entries(&file)
            .into_iter()
            .flat_map(|entry| entry.specs);
        targets
            .specs
            .extend(declared.filter(|id| self.has_spec(id) && !self.is_excluded(id.list())));
    }

    /// A tracker, and its entries that should lead to a folder and do not.
    pub fn loose_entries(&self, path: &str) -> Option<(Arc<Source>, Vec<Entry>)> {
        let file = self.read_if_there(path)?;
        let tracker = tracker::at(path)?;
        if tracker.declares_lists() {
            return Some((file, Vec::new()));
        }
        let mut entries = tracker.entries(&file);
        let is_there = |id: &SpecId| {
            let beside = || self.snapshot.folders_in(paths::parent(id.path()));
            self.has_spec(id) || beside().iter().any(|name| name == id.name())
        };
        entries.retain(|entry| !entry.specs.iter().any(is_there));
        Some((file, entries))
    }

    /// Whether the change edits a registry, or takes away what it leads to.
    pub fn touches_registry(&self, changes: &Changes, path: &str) -> bool {
        let count = |snapshot| {
            Finder::new(snapshot, self.config)
                .loose_entries(path)
                .map(|(_, loose)| loose.len())
        };
        changes.contains(path) || count(changes.old) != count(changes.new)
    }
}

/// Whether the change gives a spec another status in its tracker.
pub fn touches_entry(changes: &Changes, id: &SpecId) -> bool {
    let Some(path) = tracker::file_for(id).filter(|path| changes.contains(path)) else {
        return false;
    };
    let [old, new] = [changes.old, changes.new].map(|snapshot| {
        let entry = tracker::entry_for(id, Source::new(path.clone(), snapshot.read(&path)));
        entry.map(|entry| entry.stage)
    });
    old != new
}

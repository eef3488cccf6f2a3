//! Questions about a path that a task names. It is only ever looked up, and never opened.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::ignores::Ignores;
use super::{Inventory, Kind, Repository, Snapshot};
use crate::source::paths;

pub struct Lookup<'l> {
    repository: &'l Repository,
    current: &'l dyn Snapshot,
    /// The work tree, when it is the index that is checked.
    disk: Option<&'l dyn Snapshot>,
    /// The commits whose files count too.
    earlier: Vec<&'l dyn Snapshot>,
    inventory: OnceLock<Option<Inventory>>,
    /// The base commit.
    base: Option<&'l str>,
    deleted: OnceLock<FxHashSet<String>>,
}

impl<'l> Lookup<'l> {
    pub fn new(
        repository: &'l Repository,
        current: &'l dyn Snapshot,
        disk: Option<&'l dyn Snapshot>,
        earlier: Vec<&'l dyn Snapshot>,
        base: Option<&'l str>,
    ) -> Self {
        Self {
            repository,
            current,
            disk,
            earlier,
            inventory: OnceLock::new(),
            base,
            deleted: OnceLock::new(),
        }
    }

    pub fn exists(&self, path: &str) -> bool {
        let has = |path: &str| kind_without_links(self.current, path).is_some();
        // macOS may decompose the accents of a name.
        has(path)
            || (!path.is_ascii()
                && (has(&path.nfd().collect::<String>()) || has(&path.nfc().collect::<String>())))
    }

    /// Whether the commit that is being made leaves out a file that `git add` would take.
    pub fn is_untracked(&self, path: &str) -> bool {
        let Some(disk) = self.disk else { return false };
        let is_other_repository =
            |folder: &str| !folder.is_empty() && disk.kind(&paths::join(folder, ".git")).is_some();
        kind_without_links(disk, path) == Some(Kind::File)
            && !self.exists(path)
            && !paths::ancestors(paths::parent(path)).any(is_other_repository)
            && !self.is_ignored(path)
    }

    /// Whether it would lie behind a link or in a submodule, where there is no telling.
    pub fn is_out_of_sight(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        let mut kinds = folders.map(|folder| self.current.kind(folder));
        kinds.find(|&kind| kind != Some(Kind::Folder)) == Some(Some(Kind::File))
    }

    /// Whether one of the commits that led to the base deleted it.
    pub fn was_deleted(&self, path: &str) -> bool {
        let list = || self.repository.lately_deleted(self.base?).ok();
        self.deleted
            .get_or_init(|| list().into_iter().flatten().collect())
            .contains(path)
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        let mut snapshots = [self.current].into_iter().chain(self.disk);
        snapshots.any(|snapshot| self.is_ignored_in(snapshot, path))
    }

    /// Of what is checked and of the earlier commits, taken on first use. Nothing if one of them
    /// cannot be listed.
    pub fn inventory(&self) -> Option<&Inventory> {
        let take = || {
            let mut inventory = Inventory::default();
            for snapshot in [&self.current].into_iter().chain(&self.earlier) {
                snapshot.take_stock(&mut inventory).ok()?;
            }
            Some(inventory)
        };
        self.inventory.get_or_init(take).as_ref()
    }

    fn is_ignored_in(&self, snapshot: &dyn Snapshot, path: &str) -> bool {
        let mut ignores = Ignores::new(self.repository);
        let way_up: Vec<&str> = paths::ancestors(path).collect();
        for step in way_up.windows(2).rev() {
            let (child, parent) = (step[0], step[1]);
            if let Ok(patterns) = snapshot.read(&paths::join(parent, ".gitignore")) {
                ignores.add_patterns(parent, &patterns);
            }
            if paths::name(child) == ".git" || ignores.matches(child, child != path) {
                return true;
            }
        }
        false
    }
}

/// Goes down a name at a time, since a link on the way could lead out of the repository.
fn kind_without_links(snapshot: &dyn Snapshot, path: &str) -> Option<Kind> {
    let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    if folders.all(|folder| snapshot.kind(folder) == Some(Kind::Folder)) {
        snapshot.kind(path)
    } else {
        None
    }
}

//! What a rule may ask of the repository: about a path that a task names, and about the history.

use std::sync::{Arc, OnceLock};

use unicode_normalization::UnicodeNormalization;

use super::ignores::Ignores;
use super::{
    Changes, Histories, History, Inventory, PathKind, Repository, Snapshot, Stored, Versions,
    or_warn,
};
use crate::source::paths;

pub struct Lookup<'l> {
    pub(super) repository: &'l Repository,
    pub versions: Versions<'l>,
    pub history: History<'l>,
    inventory: Arc<OnceLock<Option<Inventory>>>,
    /// Git's own lists of what to ignore, which lie outside the project.
    ignores: OnceLock<Ignores>,
    is_sparse: OnceLock<bool>,
}

impl<'l> Lookup<'l> {
    /// `inventory` and `histories` may have been filled by an earlier look at the same files.
    pub fn new(
        repository: &'l Repository,
        mut versions: Versions<'l>,
        inventory: Arc<OnceLock<Option<Inventory>>>,
        histories: &Histories,
    ) -> Self {
        versions.base = versions.base.filter(|_| !versions.is_idle);
        let commit = |version: Option<&'l Stored>| version?.commit.as_deref();
        Self {
            repository,
            versions,
            history: History::new(
                repository,
                commit(versions.tip),
                commit(versions.base),
                histories,
            ),
            inventory,
            ignores: OnceLock::new(),
            is_sparse: OnceLock::new(),
        }
    }

    /// The path as the project spells it, if a file is there. macOS may decompose the accents of a name.
    pub fn find(&self, path: &str) -> Option<String> {
        let find = |path: &str| {
            self.views()
                .any(|view| view.has(path))
                .then(|| path.to_owned())
        };
        find(path).or_else(|| {
            let mut others = (!path.is_ascii())
                .then(|| [path.nfd().collect::<String>(), path.nfc().collect()])
                .into_iter()
                .flatten();
            others.find_map(|spelling| find(&spelling))
        })
    }

    /// Whether the folder has an entry of this name.
    pub fn holds(&self, folder: &str, name: &str) -> bool {
        self.views().any(|view| {
            view.folder(folder)
                .is_ok_and(|folder| folder.get(name).is_some())
        })
    }

    pub fn is_in_base(&self, path: &str) -> bool {
        self.versions.base.is_some_and(|base| base.has(path))
    }

    pub fn is_in_tip(&self, path: &str) -> bool {
        self.versions.tip.is_some_and(|tip| tip.has(path))
    }

    /// Whether git ignores the file, so that no commit can be held against it.
    pub fn is_private(&self, path: &str) -> bool {
        !self.versions.is_commit
            && !self.is_in_base(path)
            && !self.is_in_tip(path)
            && self.is_ignored(path)
    }

    /// Every path that differs from the base. Nothing if that cannot be told.
    pub fn changed_paths(&self) -> Option<Vec<String>> {
        let Versions {
            tip,
            base,
            staged,
            is_commit,
            ..
        } = self.versions;
        if let Some(index) = staged {
            return Some(index.staged_paths().map(str::to_owned).collect());
        }
        let commit = tip?.commit.as_deref().filter(|_| is_commit);
        let base = base?.commit.as_deref()?;
        or_warn(
            "what has changed",
            self.repository.changed_paths(base, commit),
        )
    }

    /// Whether every file of up to this many bytes is at hand, now and as it was.
    pub(super) fn has_every_file(&self, size: usize) -> bool {
        self.views().count() == 1 && self.repository.has_blobs_up_to(size)
    }

    /// Before the first commit, nothing came after anything else.
    pub fn has_history(&self) -> bool {
        self.versions.tip.is_some_and(Stored::has_commit)
    }

    /// Whether the base, if there is one, lacks the file or has it empty.
    pub fn may_be_new(&self, path: &str) -> bool {
        self.versions
            .base
            .is_none_or(|base| !base.has(path) || base.is_empty(path))
    }

    /// The age of the oldest commit that the base lacks. With no base, any.
    pub fn oldest_in_question(&self) -> Option<usize> {
        match self.versions.base {
            Some(_) => self.history.oldest_new(),
            None => Some(usize::MAX),
        }
    }

    /// Whether the file differs from the last commit's.
    pub fn is_uncommitted(&self, path: &str) -> bool {
        let Versions { current, tip, .. } = self.versions;
        current.has(path) && tip.is_none_or(|tip| Changes::between(tip, current).contains(path))
    }

    /// Whether the commit that is being made leaves out a file that `git add` would take.
    pub fn is_untracked(&self, path: &str) -> bool {
        let Some(disk) = self.versions.disk else {
            return false;
        };
        let is_other_repository =
            |folder: &str| !folder.is_empty() && disk.kind(&paths::join(folder, ".git")).is_some();
        disk.has(path)
            && disk.kind(path) == Some(PathKind::File)
            && self.find(path).is_none()
            && !paths::ancestors(paths::parent(path)).any(is_other_repository)
            && !self.is_ignored(path)
    }

    /// Whether it would lie behind a link or in a submodule, where there is no telling.
    pub fn is_out_of_sight(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        let mut kinds = folders.map(|folder| self.versions.current.kind(folder));
        kinds.find(|&kind| kind != Some(PathKind::Folder)) == Some(Some(PathKind::File))
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        let mut snapshots = [self.versions.current]
            .into_iter()
            .chain(self.versions.disk);
        snapshots.any(|snapshot| self.is_ignored_in(snapshot, path))
    }

    /// Taken on first use. Nothing if the project cannot be listed.
    pub fn inventory(&self) -> Option<&Inventory> {
        let take = || or_warn("the project's files", Inventory::of(self.views()));
        self.inventory.get_or_init(take).as_ref()
    }

    /// What is checked, and `HEAD` if that is a work tree with only some of the files.
    fn views(&self) -> impl Iterator<Item = &dyn Snapshot> {
        let Versions {
            current,
            is_commit,
            tip,
            ..
        } = self.versions;
        let is_sparse = !is_commit
            && *self
                .is_sparse
                .get_or_init(|| self.repository.settings().is_sparse);
        let rest = tip.filter(|_| is_sparse).map(|tip| tip as &dyn Snapshot);
        [current].into_iter().chain(rest)
    }

    fn is_ignored_in(&self, snapshot: &dyn Snapshot, path: &str) -> bool {
        let mut ignores = self
            .ignores
            .get_or_init(|| Ignores::new(self.repository))
            .clone();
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

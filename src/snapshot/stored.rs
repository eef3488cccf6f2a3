//! The files of a commit, or of the index: a tree, with the staged changes laid over it.
//! Folders are read only when asked for, so a small commit in a large repository stays cheap.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::git::{Entry, Mode, hex, is_empty_blob};
use super::{
    Filter, Inventory, Kind, Listing, Repository, Snapshot, dangling_link, escaping_link,
    may_be_listed, not_a_file,
};
use crate::diagnostic::Error;
use crate::source::ReadError;
use crate::source::paths;

const MOST_LINKS: usize = 16;

type Folder = Arc<BTreeMap<String, Entry>>;

pub struct Stored<'r> {
    repository: &'r Repository,
    /// Nothing before the first commit.
    pub commit: Option<String>,
    tree: Option<String>,
    /// A removed file has no entry.
    changes: BTreeMap<String, Option<Entry>>,
    folders: Mutex<FxHashMap<String, Folder>>,
}

impl<'r> Stored<'r> {
    pub fn commit(repository: &'r Repository, commit: Option<&str>) -> Result<Self, Error> {
        let tree = match commit {
            Some(commit) => Some(repository.tree_of(commit)?),
            None => None,
        };
        Ok(Self {
            repository,
            commit: commit.map(str::to_owned),
            tree,
            changes: BTreeMap::new(),
            folders: Mutex::default(),
        })
    }

    pub fn index(repository: &'r Repository, head: Option<&str>) -> Result<Self, Error> {
        let mut index = Self::commit(repository, head)?;
        let changes = repository.staged_changes(index.tree.as_deref())?;
        index.changes = changes.into_iter().collect();
        Ok(index)
    }

    pub fn has_commit(&self) -> bool {
        self.tree.is_some()
    }

    /// The paths at which the index differs from `HEAD`.
    pub fn staged_paths(&self) -> impl Iterator<Item = &str> {
        self.changes.keys().map(String::as_str)
    }

    fn entry(&self, path: &str) -> Result<Option<Entry>, ReadError> {
        if path.is_empty() {
            return Ok(Some(Entry {
                mode: Mode::Folder,
                id: self.tree.clone().unwrap_or_default(),
            }));
        }
        let folder = self.folder(paths::parent(path))?;
        Ok(folder.get(paths::name(path)).cloned())
    }

    /// Follows links.
    fn blob_at(&self, path: &str) -> Result<String, ReadError> {
        let mut path = path.to_owned();
        for links in 0..MOST_LINKS {
            let entry = match self.entry(&path)? {
                Some(entry) => entry,
                None if links == 0 => return Err(ReadError::Missing),
                None => return Err(dangling_link()),
            };
            match entry.mode {
                Mode::File => return Ok(entry.id),
                Mode::Folder | Mode::Submodule => return Err(not_a_file()),
                Mode::Link => {
                    let target = self.repository.object(&entry.id)?;
                    let target = String::from_utf8_lossy(&target);
                    path =
                        paths::resolve(paths::parent(&path), &target).ok_or_else(escaping_link)?;
                }
            }
        }
        Err(dangling_link())
    }

    fn folder(&self, path: &str) -> Result<Folder, ReadError> {
        if let Some(folder) = self.cache().get(path) {
            return Ok(Arc::clone(folder));
        }
        let mut entries = match self.entry(path)? {
            Some(entry) if entry.mode == Mode::Folder && !entry.id.is_empty() => {
                self.repository.tree_entries(&entry.id)?
            }
            _ => BTreeMap::new(),
        };
        self.apply_changes(path, &mut entries);
        let folder = Arc::new(entries);
        self.cache().insert(path.to_owned(), Arc::clone(&folder));
        Ok(folder)
    }

    fn apply_changes(&self, folder: &str, entries: &mut BTreeMap<String, Entry>) {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        for (path, change) in self.changes.range(prefix.clone()..) {
            let Some(relative) = path.strip_prefix(&prefix) else {
                break;
            };
            if let Some((name, _)) = relative.split_once('/') {
                let has_folder = entries
                    .get(name)
                    .is_some_and(|entry| entry.mode == Mode::Folder);
                if change.is_some() && !has_folder {
                    // Only the index has this folder, so there is no tree for it to name.
                    let new_folder = Entry {
                        mode: Mode::Folder,
                        id: String::new(),
                    };
                    entries.insert(name.to_owned(), new_folder);
                }
            } else if let Some(entry) = change {
                entries.insert(relative.to_owned(), entry.clone());
            } else {
                entries.remove(relative);
            }
        }
    }

    /// Hands over each entry below a folder, with the folder that holds it. `visit` says whether to enter
    /// a folder. One with no staged change is read as it is stored, which is far cheaper.
    fn walk(
        &self,
        top: &str,
        mut visit: impl FnMut(&str, Mode, &[u8]) -> bool,
    ) -> Result<(), ReadError> {
        let top_entry = self.entry(top)?.filter(|entry| entry.mode == Mode::Folder);
        let mut waiting: Vec<(String, String)> = top_entry
            .map(|entry| (top.to_owned(), entry.id))
            .into_iter()
            .collect();
        while let Some((folder, id)) = waiting.pop() {
            let mut note = |mode, name: &[u8], id: &dyn Fn() -> String| {
                if visit(&folder, mode, name) && mode == Mode::Folder {
                    waiting.push((paths::join(&folder, &String::from_utf8_lossy(name)), id()));
                }
            };
            if id.is_empty() || self.has_changes_in(&folder) {
                for (name, entry) in self.folder(&folder)?.iter() {
                    note(entry.mode, name.as_bytes(), &|| entry.id.clone());
                }
            } else {
                self.repository
                    .visit_tree(&id, |mode, name, hash| note(mode, name, &|| hex(hash)))?;
            }
        }
        Ok(())
    }

    fn has_changes_in(&self, folder: &str) -> bool {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let first_change = self.changes.range(prefix.clone()..).next();
        first_change.is_some_and(|(path, _)| path.starts_with(&prefix))
    }

    /// A folder of `HEAD` stays in the index when all its files have been removed.
    fn has_files(&self, folder: &str) -> bool {
        if !self.has_changes_in(folder) {
            return true;
        }
        let entries = self.folder(folder).unwrap_or_default();
        entries.iter().any(|(name, entry)| {
            entry.mode != Mode::Folder || self.has_files(&paths::join(folder, name))
        })
    }

    fn cache(&self) -> MutexGuard<'_, FxHashMap<String, Folder>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Snapshot for Stored<'_> {
    fn list(&self, folder: &str, filter: Filter) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        let cannot_list = |why| Error::new(format!("cannot list `{folder}/`: {why}"));
        self.walk(folder, |folder, mode, name| {
            if mode != Mode::Folder && mode != Mode::Submodule && !may_be_listed(name) {
                return false;
            }
            let path = paths::join(folder, &String::from_utf8_lossy(name));
            if (mode != Mode::Folder || paths::is_pair_file(&path))
                && may_be_listed(name)
                && (filter.wants)(&path)
            {
                listing.files.push(path);
            } else if mode == Mode::Submodule {
                listing.skip(path, "another repository");
            } else if mode == Mode::Folder {
                match (filter.barrier)(&path) {
                    Some(reason) => listing.skip(path, reason),
                    None => return true,
                }
            }
            false
        })
        .map_err(cannot_list)?;
        listing.files.sort_unstable();
        Ok(listing)
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.repository.object(&self.blob_at(path)?)
    }

    fn stored_id(&self, path: &str) -> Option<String> {
        self.blob_at(path).ok()
    }

    fn folders_in(&self, folder: &str) -> Vec<String> {
        let entries = self.folder(folder).unwrap_or_default();
        let folders = entries.iter().filter(|(name, entry)| {
            entry.mode == Mode::Folder && self.has_files(&paths::join(folder, name))
        });
        folders.map(|(name, _)| name.clone()).collect()
    }

    fn take_stock(&self, inventory: &mut Inventory) -> Result<(), ReadError> {
        let mut current = (String::new(), inventory.add_folder(""));
        self.walk("", |folder, mode, name| {
            if current.0 != folder {
                current = (folder.to_owned(), inventory.add_folder(folder));
            }
            match mode {
                Mode::File | Mode::Link => inventory.add_file(current.1, name),
                Mode::Submodule => inventory
                    .add_other_repository(&paths::join(folder, &String::from_utf8_lossy(name))),
                Mode::Folder => {}
            }
            true
        })
    }

    fn is_empty(&self, path: &str) -> bool {
        self.stored_id(path).is_some_and(|id| is_empty_blob(&id))
    }

    /// What cannot be looked up counts as a file, so that reading it reports the cause.
    fn kind(&self, path: &str) -> Option<Kind> {
        match self.entry(path) {
            Ok(None) => None,
            Ok(Some(entry)) if entry.mode == Mode::Folder => Some(Kind::Folder),
            Ok(Some(_)) | Err(_) => Some(Kind::File),
        }
    }
}

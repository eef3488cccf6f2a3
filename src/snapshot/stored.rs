//! The files of a commit, or of the index: a tree, with the staged changes laid over it.
//! Folders are read only when asked for, so a small commit in a large repository stays cheap.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::folder::{Folder, FolderCache, FolderEntry};
use super::git::{Mode, StagedFile, hex, is_empty_blob};
use super::{
    Filter, Listing, Repository, Snapshot, dangling_link, escaping_link, not_a_file, walk,
};
use crate::diagnostic::Error;
use crate::source::ReadError;
use crate::source::paths;

const MOST_LINKS: usize = 16;

pub struct Stored<'r> {
    repository: &'r Repository,
    /// Nothing before the first commit.
    pub commit: Option<String>,
    tree: Option<String>,
    /// A removed file has no entry.
    changes: BTreeMap<String, Option<StagedFile>>,
    folders: FolderCache,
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
            folders: FolderCache::default(),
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

    /// Its mode and its object's id. A folder that only the index has, has no id.
    fn entry(&self, path: &str) -> Result<Option<(Mode, String)>, ReadError> {
        if path.is_empty() {
            return Ok(Some((Mode::Folder, self.tree.clone().unwrap_or_default())));
        }
        let folder = self.folder(paths::parent(path))?;
        Ok(folder
            .get(paths::name(path))
            .map(|entry| (entry.mode, hex(entry.hash))))
    }

    /// Follows links.
    fn blob_at(&self, path: &str) -> Result<String, ReadError> {
        let mut path = path.to_owned();
        for links in 0..MOST_LINKS {
            match self.entry(&path)? {
                None if links == 0 => return Err(ReadError::Missing),
                None => break,
                Some((Mode::File, id)) => return Ok(id),
                Some((Mode::Folder | Mode::Submodule, _)) => return Err(not_a_file()),
                Some((Mode::Link, id)) => {
                    let target = self.repository.object(&id)?;
                    let target = String::from_utf8_lossy(&target);
                    path =
                        paths::resolve(paths::parent(&path), &target).ok_or_else(escaping_link)?;
                }
            }
        }
        Err(dangling_link())
    }

    /// The staged changes below a folder, by their paths from it.
    fn changes_in(&self, folder: &str) -> impl Iterator<Item = (&str, &Option<StagedFile>)> {
        let prefix = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let from_folder = self.changes.range(prefix.clone()..);
        from_folder.map_while(move |(path, change)| Some((path.strip_prefix(&prefix)?, change)))
    }

    fn with_changes(&self, path: &str, committed: &Folder) -> Arc<Folder> {
        let mut entries: BTreeMap<&str, FolderEntry> = committed
            .entries()
            .map(|entry| (entry.name, entry))
            .collect();
        for (relative, change) in self.changes_in(path) {
            let (name, mode, hash) = match (relative.split_once('/'), change) {
                (None, None) => {
                    entries.remove(relative);
                    continue;
                }
                (None, Some(file)) => (relative, file.mode, &file.hash[..]),
                (Some((name, _)), Some(_))
                    if entries.get(name).is_none_or(|old| old.mode != Mode::Folder) =>
                {
                    (name, Mode::Folder, &[][..])
                }
                (Some(_), _) => continue,
            };
            entries.insert(name, FolderEntry { name, mode, hash });
        }
        let mut folder = Folder::default();
        entries.into_values().for_each(|entry| folder.push(entry));
        folder.sorted()
    }
}

impl Snapshot for Stored<'_> {
    fn folder(&self, path: &str) -> Result<Arc<Folder>, ReadError> {
        self.folders.get_or_list(path, || {
            let committed = match self.entry(path)? {
                Some((Mode::Folder, id)) if !id.is_empty() => self.repository.tree(&id)?,
                _ => Arc::default(),
            };
            let is_changed = self.changes_in(path).next().is_some();
            Ok(if is_changed {
                self.with_changes(path, &committed)
            } else {
                committed
            })
        })
    }

    fn walk(&self, folder: &str, filter: Filter) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        walk::walk(self, folder, None, filter, &mut listing);
        if let Some((_, why)) = listing.unreadable.first() {
            return Err(Error::new(format!("cannot list `{folder}/`: {why}")));
        }
        listing.files.sort_unstable();
        Ok(listing)
    }

    /// A folder of `HEAD` stays in the index when all its files have been removed.
    fn has_files(&self, path: &str) -> bool {
        let holds_file = |entry: FolderEntry| {
            entry.mode != Mode::Folder || self.has_files(&paths::join(path, entry.name))
        };
        self.changes_in(path).next().is_none()
            || self
                .folder(path)
                .is_ok_and(|folder| folder.entries().any(holds_file))
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.repository.object(&self.blob_at(path)?)
    }

    fn stored_id(&self, path: &str) -> Option<String> {
        self.blob_at(path).ok()
    }

    fn is_empty(&self, path: &str) -> bool {
        self.stored_id(path).is_some_and(|id| is_empty_blob(&id))
    }
}

//! The files of a commit, or of the index: a tree, with the staged changes laid over it.
//! Folders are read only when asked for, so a small commit in a large repository stays cheap.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::git::{Entry, Mode};
use super::{
    Barrier, Kind, Listing, Repository, Snapshot, dangling_link, escaping_link, is_listed,
    not_a_file,
};
use crate::diagnostic::{Error, PathNote};
use crate::source::ReadError;
use crate::source::paths;

const MOST_LINKS: usize = 16;

type Folder = Arc<BTreeMap<String, Entry>>;

pub struct Stored<'r> {
    repository: &'r Repository,
    /// Nothing before the first commit.
    tree: Option<String>,
    /// A removed file has no entry.
    changes: BTreeMap<String, Option<Entry>>,
    folders: Mutex<FxHashMap<String, Folder>>,
}

impl<'r> Stored<'r> {
    pub fn commit(repository: &'r Repository, commit: Option<&str>) -> Result<Self, Error> {
        let tree = commit
            .map(|commit| repository.tree_of(commit))
            .transpose()?;
        Ok(Self {
            repository,
            tree,
            changes: BTreeMap::new(),
            folders: Mutex::default(),
        })
    }

    pub fn index(repository: &'r Repository, head: Option<&str>) -> Result<Self, Error> {
        let mut index = Self::commit(repository, head)?;
        index.changes = repository
            .staged_changes(index.tree.as_deref())?
            .into_iter()
            .collect();
        Ok(index)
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
        Ok(self
            .folder(paths::parent(path))?
            .get(paths::name(path))
            .cloned())
    }

    fn folder(&self, path: &str) -> Result<Folder, ReadError> {
        let cache = || self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = cache().get(path) {
            return Ok(Arc::clone(folder));
        }
        let mut entries = match self.entry(path)? {
            Some(Entry {
                mode: Mode::Folder,
                id,
            }) if !id.is_empty() => self.repository.tree_entries(&id)?,
            _ => BTreeMap::new(),
        };
        let prefix = if path.is_empty() {
            String::new()
        } else {
            format!("{path}/")
        };
        let below = self.changes.range(prefix.clone()..);
        for (rest, change) in
            below.map_while(|(changed, change)| Some((changed.strip_prefix(&prefix)?, change)))
        {
            match (rest.split_once('/'), change) {
                (None, Some(entry)) => drop(entries.insert(rest.to_owned(), entry.clone())),
                (None, None) => drop(entries.remove(rest)),
                (Some((name, _)), Some(_))
                    if entries
                        .get(name)
                        .is_none_or(|entry| entry.mode != Mode::Folder) =>
                {
                    entries.insert(
                        name.to_owned(),
                        Entry {
                            mode: Mode::Folder,
                            id: String::new(),
                        },
                    );
                }
                (Some(_), _) => {}
            }
        }
        Ok(Arc::clone(
            cache().entry(path.to_owned()).or_insert(Arc::new(entries)),
        ))
    }
}

impl Snapshot for Stored<'_> {
    fn list(&self, folder: &str, barrier: Barrier) -> Result<Listing, Error> {
        let mut listing = Listing::default();
        let mut waiting = vec![folder.to_owned()];
        while let Some(folder) = waiting.pop() {
            let entries = self
                .folder(&folder)
                .map_err(|why| Error::new(format!("cannot list `{folder}/`: {why}")))?;
            for (name, entry) in entries.iter() {
                let path = || paths::join(&folder, name);
                if is_listed(name) && (entry.mode != Mode::Folder || paths::is_pair_file(name)) {
                    listing.files.push(path());
                } else if entry.mode == Mode::Submodule {
                    listing.skipped.push(PathNote {
                        path: path(),
                        outcome: "another repository",
                    });
                } else if entry.mode == Mode::Folder {
                    match barrier(&path()) {
                        Some(outcome) => listing.skipped.push(PathNote {
                            path: path(),
                            outcome,
                        }),
                        None => waiting.push(path()),
                    }
                }
            }
        }
        listing.files.sort_unstable();
        Ok(listing)
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let mut path = path.to_owned();
        for links in 0..MOST_LINKS {
            let entry = self.entry(&path)?.ok_or_else(|| {
                if links == 0 {
                    ReadError::Missing
                } else {
                    dangling_link()
                }
            })?;
            match entry.mode {
                Mode::File => return self.repository.object(&entry.id),
                Mode::Folder | Mode::Submodule => return Err(not_a_file()),
                Mode::Link => {
                    let target =
                        String::from_utf8_lossy(&self.repository.object(&entry.id)?).into_owned();
                    path =
                        paths::resolve(paths::parent(&path), &target).ok_or_else(escaping_link)?;
                }
            }
        }
        Err(dangling_link())
    }

    /// What cannot be looked up counts as a file, so that reading it reports the cause.
    fn kind(&self, path: &str) -> Option<Kind> {
        let is_folder = self
            .entry(path)
            .transpose()?
            .is_ok_and(|entry| entry.mode == Mode::Folder);
        Some(if is_folder { Kind::Folder } else { Kind::File })
    }
}

//! The one index of which files there are: each folder is listed once, on first use.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::git::Mode;
use crate::source::ReadError;

/// A folder's entries, sorted by name. They are packed, since a project may have a million.
#[derive(Default)]
pub struct Folder {
    names: String,
    hashes: Vec<u8>,
    slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    mode: Mode,
    name: (u32, u32),
    hash: (u32, u32),
}

#[derive(Clone, Copy)]
pub struct FolderEntry<'f> {
    pub name: &'f str,
    pub mode: Mode,
    /// Of its object. Empty for what git does not hold.
    pub hash: &'f [u8],
}

impl Folder {
    pub fn with_room(entries: usize, hash_bytes: usize) -> Self {
        Self {
            names: String::with_capacity(8 * entries),
            hashes: Vec::with_capacity(hash_bytes * entries),
            slots: Vec::with_capacity(entries),
        }
    }

    pub fn push(&mut self, FolderEntry { name, mode, hash }: FolderEntry) {
        let starts = (self.names.len() as u32, self.hashes.len() as u32);
        self.names.push_str(name);
        self.hashes.extend_from_slice(hash);
        self.slots.push(Slot {
            mode,
            name: (starts.0, self.names.len() as u32),
            hash: (starts.1, self.hashes.len() as u32),
        });
    }

    /// To be called once all are in.
    pub fn sorted(mut self) -> Arc<Self> {
        let name = |slot: &Slot| &self.names.as_bytes()[slot.name.0 as usize..slot.name.1 as usize];
        self.slots
            .sort_by(|left, right| name(left).cmp(name(right)));
        Arc::new(self)
    }

    pub fn get(&self, name: &str) -> Option<FolderEntry<'_>> {
        let place = self
            .slots
            .binary_search_by(|&slot| self.entry(slot).name.cmp(name));
        Some(self.nth(place.ok()?))
    }

    pub fn nth(&self, place: usize) -> FolderEntry<'_> {
        self.entry(self.slots[place])
    }

    pub fn entries(&self) -> impl Iterator<Item = FolderEntry<'_>> {
        self.slots.iter().map(|&slot| self.entry(slot))
    }

    fn entry(&self, Slot { mode, name, hash }: Slot) -> FolderEntry<'_> {
        FolderEntry {
            name: &self.names[name.0 as usize..name.1 as usize],
            mode,
            hash: &self.hashes[hash.0 as usize..hash.1 as usize],
        }
    }
}

/// Folders by their path, or by the id of their tree.
#[derive(Default)]
pub struct FolderCache(RwLock<FxHashMap<String, Arc<Folder>>>);

impl FolderCache {
    pub fn get(&self, key: &str) -> Option<Arc<Folder>> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        known.get(key).cloned()
    }

    pub fn get_or_list(
        &self,
        key: &str,
        list: impl FnOnce() -> Result<Arc<Folder>, ReadError>,
    ) -> Result<Arc<Folder>, ReadError> {
        if let Some(folder) = self.get(key) {
            return Ok(folder);
        }
        let folder = list()?;
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(key.to_owned(), Arc::clone(&folder));
        Ok(folder)
    }

    pub fn clear(&self) {
        self.0
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .clear();
    }
}

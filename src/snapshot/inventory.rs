//! All the files and folders of a project, to be searched by name.

use std::hash::Hasher;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use unicode_normalization::UnicodeNormalization;

use super::folder::Folder;
use super::git::Mode;
use super::walk::OTHER_REPOSITORY;
use super::{Filter, Snapshot};
use crate::diagnostic::Error;
use crate::source::{in_parallel, paths};

#[derive(Default)]
pub struct Inventory {
    folders: Vec<(String, Arc<Folder>)>,
    /// For each folder, the hash of each stem and the place of its file.
    stems: Vec<Vec<(u32, u32)>>,
    /// The same by hash, with the folder too. Sorting pays only once there have been many searches.
    sorted: OnceLock<Vec<(u32, u32, u32)>>,
    searches: AtomicUsize,
    by_name: FxHashMap<String, Vec<usize>>,
    /// Submodules, and clones that lie in the work tree.
    other_repositories: FxHashSet<String>,
}

impl Inventory {
    /// Of every folder that git does not ignore.
    pub(super) fn of<'s>(snapshots: impl Iterator<Item = &'s dyn Snapshot>) -> Result<Self, Error> {
        let mut inventory = Self::default();
        let barrier = |folder: &str| (paths::name(folder) == ".git").then_some("git's own");
        for snapshot in snapshots {
            let listing = snapshot.walk("", Filter::new(&barrier, &|_| false))?;
            let others = listing
                .skipped
                .into_iter()
                .filter(|note| note.outcome == OTHER_REPOSITORY);
            inventory
                .other_repositories
                .extend(others.map(|note| note.path));
            inventory.folders.extend(listing.folders);
        }
        for (index, (path, _)) in inventory.folders.iter().enumerate() {
            inventory
                .by_name
                .entry(paths::name(path).to_owned())
                .or_default()
                .push(index);
        }
        inventory.stems = in_parallel(&inventory.folders, |(_, folder)| stems_of(folder));
        Ok(inventory)
    }

    /// The files with this name, whatever its extension, case, `-` and `_`. A name of several words
    /// may be the start of a longer one.
    pub fn namesakes(&self, name: &str) -> impl Iterator<Item = String> {
        let wanted = stem_hash(name.as_bytes(), |_| ());
        const MANY_SEARCHES: usize = 32;
        let all = (0..).zip(&self.stems).flat_map(|(folder, stems)| {
            stems
                .iter()
                .map(move |&(hash, place)| (hash, folder, place))
        });
        let is_wanted = |&(hash, ..): &(u32, u32, u32)| hash == wanted;
        let found: Vec<_> = if self.searches.fetch_add(1, Ordering::Relaxed) < MANY_SEARCHES {
            all.filter(is_wanted).collect()
        } else {
            let sorted = self.sorted.get_or_init(|| {
                let mut sorted: Vec<_> = all.collect();
                sorted.sort_unstable();
                sorted
            });
            let first = sorted.partition_point(|&(hash, ..)| hash < wanted);
            sorted[first..]
                .iter()
                .copied()
                .take_while(is_wanted)
                .collect()
        };
        found.into_iter().map(|(_, folder, place)| {
            let (path, folder) = &self.folders[folder as usize];
            paths::join(path, folder.nth(place as usize).name)
        })
    }

    pub fn files(&self) -> impl Iterator<Item = String> {
        self.folders.iter().flat_map(|(path, folder)| {
            let files = folder.entries().filter(|entry| entry.mode == Mode::File);
            files.map(|entry| paths::join(path, entry.name))
        })
    }

    pub fn folders_named(&self, name: &str) -> impl Iterator<Item = &str> {
        self.by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|&index| &*self.folders[index].0)
    }

    pub fn is_in_other_repository(&self, path: &str) -> bool {
        paths::ancestors(path).any(|above| self.other_repositories.contains(above))
    }
}

fn stems_of(folder: &Folder) -> Vec<(u32, u32)> {
    let mut stems = Vec::with_capacity(folder.entries().size_hint().0);
    for (place, entry) in (0..).zip(folder.entries()) {
        if matches!(entry.mode, Mode::File | Mode::Link) {
            let whole = stem_hash(entry.name.as_bytes(), |start| stems.push((start, place)));
            stems.push((whole, place));
        }
    }
    stems
}

/// Returns the hash of the name without its extension. `each_start` gets that of its first two words,
/// of its first three, and so on.
fn stem_hash(name: &[u8], mut each_start: impl FnMut(u32)) -> u32 {
    let stem = match name.iter().rposition(|&byte| byte == b'.') {
        Some(dot) if dot > 0 => &name[..dot],
        _ => name,
    };
    let lowered;
    let stem = if stem.is_ascii() {
        stem
    } else {
        lowered = String::from_utf8_lossy(stem)
            .nfc()
            .collect::<String>()
            .to_lowercase();
        lowered.as_bytes()
    };
    let mut hasher = FxHasher::default();
    let mut words = 0;
    for byte in stem {
        if !matches!(byte, b'-' | b'_') {
            hasher.write_u8(byte.to_ascii_lowercase());
            continue;
        }
        words += 1;
        if words >= 2 {
            each_start(hasher.finish() as u32);
        }
    }
    hasher.finish() as u32
}

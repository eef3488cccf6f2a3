//! The paths of all the files and folders in a project, to be searched by name.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use unicode_normalization::UnicodeNormalization;

use crate::source::paths;

#[derive(Default)]
pub struct Inventory {
    folders: Vec<String>,
    /// Every file's name, one after the other, since there may be a million.
    names: Vec<u8>,
    /// For each file, its folder and where its name ends.
    files: Vec<(u32, u32)>,
    /// The hash of a stem, and its file. Sorted once all are in.
    stems: Vec<(u32, u32)>,
    by_name: FxHashMap<String, Vec<usize>>,
    other_repositories: FxHashSet<String>,
}

impl Inventory {
    /// Returns what `add_file` knows it by.
    pub(super) fn add_folder(&mut self, path: &str) -> usize {
        let index = self.folders.len();
        self.by_name
            .entry(paths::name(path).to_owned())
            .or_default()
            .push(index);
        self.folders.push(path.to_owned());
        index
    }

    pub(super) fn add_file(&mut self, folder: usize, name: &[u8]) {
        let file = self.files.len() as u32;
        self.names.extend_from_slice(name);
        self.files.push((folder as u32, self.names.len() as u32));
        let whole = stem_hash(name, |start| self.stems.push((start, file)));
        self.stems.push((whole, file));
    }

    /// A submodule, or a clone that lies in the work tree.
    pub(super) fn add_other_repository(&mut self, path: &str) {
        self.other_repositories.insert(path.to_owned());
    }

    pub(super) fn finish(mut self) -> Self {
        self.stems.sort_unstable_by_key(|&(hash, _)| hash);
        self
    }

    /// The files with this name, whatever its extension, case, `-` and `_`. A name of several words
    /// may be the start of a longer one.
    pub fn namesakes(&self, name: &str) -> impl Iterator<Item = String> {
        let wanted = stem_hash(name.as_bytes(), |_| ());
        let first = self.stems.partition_point(|&(hash, _)| hash < wanted);
        let found = self.stems[first..]
            .iter()
            .take_while(move |&&(hash, _)| hash == wanted);
        found.map(|&(_, file)| self.path(file as usize))
    }

    pub fn folders_named(&self, name: &str) -> impl Iterator<Item = &str> {
        self.by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|&index| &*self.folders[index])
    }

    pub fn is_in_other_repository(&self, path: &str) -> bool {
        paths::ancestors(path).any(|above| self.other_repositories.contains(above))
    }

    fn path(&self, file: usize) -> String {
        let start = file.checked_sub(1).map_or(0, |before| self.files[before].1);
        let (folder, end) = self.files[file];
        let name = String::from_utf8_lossy(&self.names[start as usize..end as usize]);
        paths::join(&self.folders[folder as usize], &name)
    }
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

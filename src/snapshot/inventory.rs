//! The names of all the files and folders in a project.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use unicode_normalization::UnicodeNormalization;

use crate::source::paths;

#[derive(Default)]
pub struct Inventory {
    /// Only hashes, since there may be a million. Two that collide cost a warning at most. Few are
    /// looked for, so a search costs less than a set would.
    stems: Vec<u32>,
    /// The paths of the folders that have each name.
    folders: FxHashMap<String, Vec<String>>,
    other_repositories: FxHashSet<String>,
}

impl Inventory {
    pub(super) fn add_file(&mut self, name: &[u8]) {
        let whole = stem_hash(name, |start| self.stems.push(start));
        self.stems.push(whole);
    }

    pub(super) fn add_folder(&mut self, path: &str) {
        let same_name = self
            .folders
            .entry(paths::name(path).to_owned())
            .or_default();
        same_name.push(path.to_owned());
    }

    /// A submodule, or a clone that lies in the work tree.
    pub(super) fn add_other_repository(&mut self, path: &str) {
        self.other_repositories.insert(path.to_owned());
    }

    /// Whether any file has this name, whatever its extension, case, `-` and `_`. A name of several
    /// words may be the start of a longer one.
    pub fn has_name_like(&self, name: &str) -> bool {
        self.stems.contains(&stem_hash(name.as_bytes(), |_| ()))
    }

    pub fn folders_named(&self, name: &str) -> &[String] {
        self.folders.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn is_in_other_repository(&self, path: &str) -> bool {
        paths::ancestors(path).any(|above| self.other_repositories.contains(above))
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

//! A small JSON file in which one run of the hook leaves a note for the next. If it cannot be read or
//! written, something is only said once more.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::store::{self, Replacement};

pub struct Memory {
    path: PathBuf,
    stored: Option<Vec<u8>>,
}

impl Memory {
    pub fn open(path: PathBuf) -> Self {
        // Opening a pipe would block.
        let stored = if path.is_file() {
            std::fs::read(&path).ok()
        } else {
            None
        };
        Self { path, stored }
    }

    pub fn recall<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_slice(self.stored.as_deref().unwrap_or_default()).unwrap_or_default()
    }

    pub fn keep<T: Serialize + DeserializeOwned + Default + PartialEq>(&self, note: &T) {
        if *note == self.recall() {
            return;
        }
        let _ = store::replace(&[Replacement {
            path: self.path.clone(),
            old: self.stored.clone(),
            new: serde_json::to_vec(note).unwrap_or_default(),
            is_executable: false,
        }]);
    }
}

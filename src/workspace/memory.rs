//! A small JSON file in which one run leaves a note for the next. It is never the only record of
//! anything, so a file that cannot be read or written counts as empty.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Project;
use super::store::{self, Replacement};

pub struct Memory {
    path: PathBuf,
    stored: Option<Vec<u8>>,
}

impl Memory {
    /// A checkout's note of one kind about one thing: in git's folder, or else in the system's
    /// temporary one.
    pub fn of(project: &Project, kind: &str, subject: &str) -> Self {
        Self::open(match &project.repository {
            Some(repository) => {
                let name = format!("taskdrift/{kind}-{}.json", store::digest(subject));
                repository.git_dir.join(name)
            }
            None => store::temporary_file_for((&project.root, subject), kind),
        })
    }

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
        let _ = self.path.parent().map(std::fs::create_dir_all);
        let _ = store::replace(&[Replacement {
            path: self.path.clone(),
            old: self.stored.clone(),
            new: serde_json::to_vec(note).unwrap_or_default(),
            is_executable: false,
        }]);
    }
}

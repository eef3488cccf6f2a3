//! A small JSON file in which one run leaves a note for the next. It is never the only record of
//! anything, so a file that cannot be read or written counts as empty.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lock::Lock;
use super::store;
use crate::versions::Project;

const SESSION_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const SESSION_FILE: &str = "session.json";

pub struct Memory {
    path: PathBuf,
    stored: Option<Vec<u8>>,
    _lock: Option<Lock>,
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

    /// A session's note, which all worktrees share. It is locked for as long as it is open.
    pub fn of_session(project: &Project, id: &str) -> Self {
        let name = store::digest(id);
        let in_git = project
            .repository
            .as_ref()
            .map(|repository| repository.common_dir.join("taskdrift/sessions").join(&name));
        // The guard against loops has to count somewhere, even if git's folder is read-only.
        let folder = in_git
            .filter(|folder| can_hold_note(folder))
            .unwrap_or_else(|| store::temporary_file_for(&project.root, "sessions").join(&name));
        if let Some(all) = folder.parent() {
            remove_expired(all);
        }
        let _ = fs::create_dir_all(&folder);
        let lock = Lock::acquire(&folder).ok();
        let memory = Self::open(folder.join(SESSION_FILE));
        if memory.stored.is_some() {
            let file = fs::File::options().append(true).open(&memory.path);
            let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        }
        Self {
            _lock: lock,
            ..memory
        }
    }

    fn open(path: PathBuf) -> Self {
        // Opening a pipe would block.
        let stored = if path.is_file() {
            fs::read(&path).ok()
        } else {
            None
        };
        Self {
            path,
            stored,
            _lock: None,
        }
    }

    pub fn recall<T: DeserializeOwned + Default>(&self) -> T {
        serde_json::from_slice(self.stored.as_deref().unwrap_or_default()).unwrap_or_default()
    }

    pub fn keep<T: Serialize + DeserializeOwned + Default + PartialEq>(&self, note: &T) {
        if *note == self.recall() {
            return;
        }
        let new = serde_json::to_vec(note).unwrap_or_default();
        let _ = store::write(&self.path, self.stored.clone(), new, false);
    }
}

fn can_hold_note(folder: &Path) -> bool {
    let file = folder.join(SESSION_FILE);
    fs::create_dir_all(folder).is_ok()
        && (file.is_file() || !file.exists())
        && tempfile::tempfile_in(folder).is_ok()
}

fn remove_expired(sessions: &Path) {
    for session in fs::read_dir(sessions).into_iter().flatten().flatten() {
        let file = session.path().join(SESSION_FILE);
        let used = file
            .metadata()
            .or(session.metadata())
            .and_then(|metadata| metadata.modified());
        if used.is_ok_and(|used| used.elapsed().is_ok_and(|age| age > SESSION_LIFETIME)) {
            // Nothing else goes, since a link in the temporary folder could lead anywhere.
            let _ = fs::remove_file(file);
            let _ = fs::remove_dir(session.path());
        }
    }
}

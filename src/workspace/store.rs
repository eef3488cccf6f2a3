//! Writing files so that a crash, a full disk or a second writer never leaves one half written.

use std::fs::{self, File, Metadata, TryLockError};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::{Builder, TempPath};

const TEMPORARY_PREFIX: &str = ".taskdrift-";
const TEMPORARY_SUFFIX: &str = ".tmp";
const LOCK_PATIENCE: Duration = Duration::from_secs(60);

/// Keeps other taskdrift processes out of a folder. The system frees it when its holder dies.
pub struct Lock {
    _held: File,
}

impl Lock {
    /// Locks the folder itself where the system allows that, so that there is no lock file to leave
    /// behind.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        let lock = match File::open(folder).and_then(Self::wait_for) {
            Ok(lock) => lock,
            Err(error) if error.kind() == io::ErrorKind::TimedOut => return Err(error),
            Err(_) => Self::wait_for(open_lock_file(folder)?)?,
        };
        remove_leftovers(folder);
        Ok(lock)
    }

    fn wait_for(file: File) -> io::Result<Self> {
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _held: file }),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if start.elapsed() > LOCK_PATIENCE => {
                    return Err(io::Error::new(
                        io::ErrorKind::TimedOut,
                        "another process has held its lock for a minute",
                    ));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }
}

/// A file in the system's temporary folder that belongs to this folder.
pub fn temporary_file_for(folder: &Path, extension: &str) -> PathBuf {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(folder);
    std::env::temp_dir().join(format!("taskdrift-{hash:016x}.{extension}"))
}

/// Stands in for a folder that cannot be locked.
fn open_lock_file(folder: &Path) -> io::Result<File> {
    let path = temporary_file_for(folder, "lock");
    File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(path)
}

/// With the lock held, any temporary file of ours is from a run that was killed.
fn remove_leftovers(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary(name: &str) -> bool {
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
}

pub struct Replacement {
    /// With links already followed.
    pub path: PathBuf,
    /// What the file held when it was read, if it existed.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
    /// For a new file. An old one keeps its mode.
    pub is_executable: bool,
}

impl Replacement {
    fn folder(&self) -> &Path {
        match self.path.parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder,
            _ => Path::new("."),
        }
    }

    fn has_changed_on_disk(&self) -> bool {
        fs::read(&self.path).ok() != self.old
    }

    /// Writes the new content beside the file, since a rename is atomic only on one file system.
    fn write_draft(&self) -> io::Result<TempPath> {
        let (mut file, draft) = Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .suffix(TEMPORARY_SUFFIX)
            .make_in(self.folder(), |path| create(path, self.is_executable))?
            .into_parts();
        if let Ok(metadata) = self.path.metadata() {
            copy_owner(&file, &metadata);
            file.set_permissions(metadata.permissions())?;
        }
        file.write_all(&self.new)?;
        file.sync_all()?;
        Ok(draft)
    }
}

/// Replaces the files in order. All the new content is safely on disk before the first of them
/// changes.
pub fn replace(replacements: &[Replacement]) -> io::Result<()> {
    let mut drafts = Vec::new();
    for replacement in replacements {
        drafts.push(replacement.write_draft()?);
    }
    if replacements.iter().any(Replacement::has_changed_on_disk) {
        return Err(io::Error::other(
            "a file changed while it was being worked on",
        ));
    }
    for (draft, replacement) in drafts.into_iter().zip(replacements) {
        draft
            .persist(&replacement.path)
            .map_err(|failure| failure.error)?;
    }
    for replacement in replacements {
        // Makes the rename itself last. Not every system can do that to a folder.
        if let Ok(folder) = File::open(replacement.folder()) {
            let _ = folder.sync_all();
        }
    }
    Ok(())
}

/// Leaves the mode to the umask, where tempfile's own would make the file private.
#[cfg(unix)]
fn create(path: &Path, is_executable: bool) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if is_executable { 0o777 } else { 0o666 };
    File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

#[cfg(not(unix))]
fn create(path: &Path, _is_executable: bool) -> io::Result<File> {
    File::create_new(path)
}

/// Only root may give a file away, and only root needs to.
#[cfg(unix)]
fn copy_owner(file: &File, from: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(from.uid()), Some(from.gid()));
}

#[cfg(not(unix))]
fn copy_owner(_: &File, _: &Metadata) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_written_if_any_file_changed_since_it_was_read() {
        let folder = tempfile::tempdir().unwrap();
        let replacement = |name: &str, now: &str| {
            fs::write(folder.path().join(name), now).unwrap();
            Replacement {
                path: folder.path().join(name),
                old: Some("read".into()),
                new: "new".into(),
                is_executable: false,
            }
        };
        assert!(
            replace(&[
                replacement("a", "read"),
                replacement("b", "edited meanwhile")
            ])
            .is_err()
        );
        assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "read");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

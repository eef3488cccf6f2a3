//! Writing files so that a crash, a full disk or a second writer never leaves one half written.

use std::fs::{self, File, TryLockError};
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
    /// Locks the folder itself where the system allows that, so that there is no lock file to leave behind.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        let lock = match File::open(folder).and_then(Self::wait_for) {
            Err(error) if error.kind() != io::ErrorKind::TimedOut => {
                let name = format!(
                    "taskdrift-{:016x}.lock",
                    BuildHasherDefault::<DefaultHasher>::default().hash_one(folder)
                );
                let path = std::env::temp_dir().join(name);
                Self::wait_for(
                    File::options()
                        .create(true)
                        .write(true)
                        .truncate(false)
                        .open(path)?,
                )
            }
            lock => lock,
        }?;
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

/// With the lock held, any temporary file of ours is from a run that was killed.
fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| {
            name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
        }) {
            let _ = fs::remove_file(entry.path());
        }
    }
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

/// Replaces the files in order. All the new content is safely on disk before the first of them changes.
pub fn replace(replacements: &[Replacement]) -> io::Result<()> {
    let drafts = replacements
        .iter()
        .map(Draft::write)
        .collect::<io::Result<Vec<_>>>()?;
    if replacements
        .iter()
        .any(|replacement| fs::read(&replacement.path).ok() != replacement.old)
    {
        return Err(io::Error::other(
            "a file changed while it was being worked on",
        ));
    }
    let name =
        |(draft, replacement): (Draft, &Replacement)| draft.named(folder_of(&replacement.path));
    let names = drafts
        .into_iter()
        .zip(replacements)
        .map(name)
        .collect::<io::Result<Vec<_>>>()?;
    for (name, replacement) in names.into_iter().zip(replacements) {
        name.persist(&replacement.path)
            .map_err(|failure| failure.error)?;
    }
    for replacement in replacements {
        // Makes the rename itself last. Not every system can do that to a folder.
        let _ = File::open(folder_of(&replacement.path)).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn temporary_name() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
    builder
}

/// New content beside the file that it will replace. On Linux it has no name until it is whole.
struct Draft {
    file: File,
    name: Option<TempPath>,
}

impl Draft {
    fn write(replacement: &Replacement) -> io::Result<Self> {
        let (folder, mode) = (
            folder_of(&replacement.path),
            if replacement.is_executable {
                0o777
            } else {
                0o666
            },
        );
        let mut draft = match platform::open_unnamed(folder, mode) {
            Some(file) => Self { file, name: None },
            None => {
                let (file, name) = temporary_name()
                    .make_in(folder, |path| platform::create(path, mode))?
                    .into_parts();
                Self {
                    file,
                    name: Some(name),
                }
            }
        };
        if let Ok(metadata) = replacement.path.metadata() {
            platform::copy_owner(&draft.file, &metadata);
            draft.file.set_permissions(metadata.permissions())?;
        }
        draft.file.write_all(&replacement.new)?;
        draft.file.sync_all()?;
        Ok(draft)
    }

    fn named(self, folder: &Path) -> io::Result<TempPath> {
        let link = || {
            Ok(temporary_name()
                .make_in(folder, |path| platform::link(&self.file, path))?
                .into_temp_path())
        };
        self.name.map_or_else(link, Ok)
    }
}

mod platform {
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::Path;

    pub fn create(
        path: &Path,
        #[cfg_attr(not(unix), expect(unused_variables))] mode: u32,
    ) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        options.write(true).create_new(true).open(path)
    }

    /// Only root may give a file away, and only root needs to.
    #[cfg(unix)]
    pub fn copy_owner(file: &File, from: &Metadata) {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(from.uid()), Some(from.gid()));
    }

    #[cfg(not(unix))]
    pub fn copy_owner(_: &File, _: &Metadata) {}

    #[cfg(target_os = "linux")]
    pub fn open_unnamed(folder: &Path, mode: u32) -> Option<File> {
        use rustix::fs::{Mode, OFlags, open};
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let can_be_named = Path::new("/proc/self/fd").is_dir();
        can_be_named.then(|| {
            open(folder, flags, Mode::from_raw_mode(mode))
                .ok()
                .map(File::from)
        })?
    }

    #[cfg(target_os = "linux")]
    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, linkat};
        let own_name = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
        Ok(linkat(CWD, own_name, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn open_unnamed(_: &Path, _: u32) -> Option<File> {
        None
    }

    #[cfg(not(target_os = "linux"))]
    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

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

//! Writing files so that a crash, a full disk or a second writer never leaves one half written.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{Builder, TempPath};

const TEMPORARY_PREFIX: &str = ".taskdrift-";
const TEMPORARY_SUFFIX: &str = ".tmp";

/// A file in the system's temporary folder that belongs to this folder, session or the like.
pub fn temporary_file_for(owner: impl Hash, extension: &str) -> PathBuf {
    std::env::temp_dir().join(format!("taskdrift-{}.{extension}", digest(owner)))
}

/// A short name for anything, fit for a file.
pub fn digest(owner: impl Hash) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(owner);
    format!("{hash:016x}")
}

/// Replaces or creates one file, and its folder too.
pub fn write(
    path: &Path,
    old: Option<Vec<u8>>,
    new: Vec<u8>,
    is_executable: bool,
) -> io::Result<()> {
    let path = path.to_owned();
    let replacement = Replacement {
        path,
        old,
        new,
        is_executable,
    };
    fs::create_dir_all(replacement.folder())?;
    replace(&[replacement])
}

/// With the folder's lock held, any temporary file of ours is from a run that was killed.
pub fn remove_leftovers(folder: &Path) {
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
        // Opening a pipe would block.
        let is_special = self
            .path
            .metadata()
            .is_ok_and(|metadata| !metadata.is_file());
        is_special || fs::read(&self.path).ok() != self.old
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
        sync(&file)?;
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
    for (mut draft, replacement) in drafts.into_iter().zip(replacements) {
        retried(cfg!(windows), || fs::rename(&draft, &replacement.path))?;
        // It has a new name, so there is nothing left to delete.
        draft.disable_cleanup(true);
    }
    for replacement in replacements {
        // Makes the rename itself last. Not every system can do that to a folder.
        if let Ok(folder) = File::open(replacement.folder()) {
            let _ = folder.sync_all();
        }
    }
    Ok(())
}

/// On Windows a rename fails while an editor, an indexer or a virus scanner has the file open.
fn retried(may_pass: bool, mut rename: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const PAUSES_MS: [u64; 7] = [10, 20, 40, 80, 160, 320, 640];
    for pause in PAUSES_MS {
        match rename() {
            Err(error) if may_pass && error.kind() != io::ErrorKind::NotFound => {
                std::thread::sleep(Duration::from_millis(pause))
            }
            result => return result,
        }
    }
    rename()
}

/// On macOS `sync_all` asks for a full flush, which network shares refuse. They take a plain one.
#[cfg(unix)]
fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(_) if cfg!(target_vendor = "apple") => Ok(rustix::fs::fsync(file)?),
        result => result,
    }
}

#[cfg(not(unix))]
fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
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
    fn a_rename_is_tried_again_only_where_a_failure_may_pass() {
        for (may_pass, wanted_tries) in [(true, 3), (false, 1)] {
            let mut tries = 0;
            let result = retried(may_pass, || {
                tries += 1;
                if tries < 3 {
                    Err(io::ErrorKind::PermissionDenied.into())
                } else {
                    Ok(())
                }
            });
            assert_eq!((result.is_ok(), tries), (may_pass, wanted_tries));
        }
    }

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

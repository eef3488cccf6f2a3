//! Keeps other taskdrift processes out of a folder. The system frees a lock when its holder dies.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Lock {
    _held: File,
}

impl Lock {
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        let start = Instant::now();
        loop {
            if let Some(file) = try_lock(folder, start.elapsed())? {
                return Ok(Self { _held: file });
            }
            if start.elapsed() > PATIENCE {
                return Err(io::Error::new(
                    io::ErrorKind::TimedOut,
                    "another process has held its lock for a minute",
                ));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

/// Locks the folder itself, so that there is no file to leave behind. Where the file system does not
/// allow that, as NFS, a temporary file stands in for it.
#[cfg(not(windows))]
fn try_lock(folder: &Path, _waited: Duration) -> io::Result<Option<File>> {
    let lock = |file: File| match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(std::fs::TryLockError::WouldBlock) => Ok(None),
        Err(std::fs::TryLockError::Error(error)) => Err(error),
    };
    File::open(folder).and_then(lock).or_else(|_| {
        let stand_in = super::store::temporary_file_for(folder, "lock");
        lock(File::options().create(true).append(true).open(stand_in)?)
    })
}

/// Windows cannot lock a folder. The lock is a file in it that nobody else may open, and that goes when
/// it is closed.
#[cfg(windows)]
fn try_lock(folder: &Path, waited: Duration) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let opened = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .share_mode(0)
        .custom_flags(FILE_FLAG_DELETE_ON_CLOSE)
        .open(folder.join(".taskdrift.lock"));
    match opened {
        Ok(file) => Ok(Some(file)),
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        // Access is also denied for a moment while the last holder's file is deleted.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && waited < PATIENCE / 6 => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

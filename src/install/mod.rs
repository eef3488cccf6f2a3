//! Puts taskdrift's hooks and merge driver into a repository, and takes them out again.

pub mod agent;
mod driver;
mod hooks;

use std::path::{Path, PathBuf};

pub use hooks::Owner;

use crate::diagnostic::Error;
use crate::snapshot::run_git;
use crate::storage::store;

/// Where the scripts look when the binary is not on their PATH.
const BINARY_KEY: &str = "taskdrift.binary";

#[derive(Default)]
pub struct Log {
    /// A line for each thing that was done or found done.
    pub steps: Vec<String>,
    /// Who has the hooks, if taskdrift may not write them.
    pub owner: Option<Owner>,
}

/// With `merged`, the configuration's `include` patterns, the merge driver is installed too.
pub fn install(root: &Path, binary: &Path, merged: Option<&[String]>) -> Result<Log, Error> {
    let mut log = Log::default();
    hooks::install(root, &mut log)?;
    if let Some(include) = merged {
        driver::install(root, include, &mut log)?;
    }
    if merged.is_some() || log.owner.is_none() {
        set_config(root, BINARY_KEY, &binary.to_string_lossy())?;
    }
    Ok(log)
}

pub fn uninstall(root: &Path, include: &[String]) -> Result<Log, Error> {
    let mut log = Log::default();
    hooks::uninstall(root, &mut log)?;
    driver::uninstall(root, include, &mut log)?;
    unset_config(root, BINARY_KEY)?;
    Ok(log)
}

fn set_config(root: &Path, key: &str, value: &str) -> Result<(), Error> {
    match run_git(root, &["config", "--local", "--replace-all", key, value])? {
        Some(_) => Ok(()),
        None => Err(Error::new(format!("git cannot set `{key}`"))),
    }
}

/// Returns whether the key was set.
fn unset_config(root: &Path, key: &str) -> Result<bool, Error> {
    let is_set = run_git(root, &["config", "--local", "--get-all", key])?.is_some();
    Ok(is_set && run_git(root, &["config", "--local", "--unset-all", key])?.is_some())
}

fn write(
    path: PathBuf,
    old: Option<Vec<u8>>,
    new: Vec<u8>,
    is_executable: bool,
) -> Result<(), Error> {
    store::write(&path, old, new, is_executable)
        .map_err(|error| Error::of_file("write", &path, &error))
}

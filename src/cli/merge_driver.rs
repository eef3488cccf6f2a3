//! `taskdrift merge-driver`

use std::path::{Path, PathBuf};

use super::workspace::read_file;
use super::{Exit, Outcome};
use crate::diagnostic::Error;
use crate::edit::merge::{Sides, merge};
use crate::model::TaskList;
use crate::source::paths::{self, TASKS_MD};
use crate::workspace::store::{self, Replacement};

#[derive(clap::Args)]
pub struct Arguments {
    /// The common ancestor (git's %O)
    base: PathBuf,
    /// Our version, which the result replaces (%A)
    ours: PathBuf,
    /// Their version (%B)
    theirs: PathBuf,
    /// The file's path in the repository (%P)
    path: PathBuf,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let failure = |file: &Path, error| Error::of_file("merge with", file, &error);
    let read = |file: &Path| std::fs::read(file).map_err(|error| failure(file, error));
    let sides = Sides {
        base: read(&arguments.base)?,
        ours: read(&arguments.ours)?,
        theirs: read(&arguments.theirs)?,
    };
    let markdown = read_file(&arguments.path.with_file_name(TASKS_MD), String::new());
    let merged = merge(
        &paths::from_native(&arguments.path),
        sides.as_ref().map(Vec::as_slice),
        Some(&TaskList::parse(&markdown)),
    );
    let replacement = Replacement {
        path: arguments.ours.clone(),
        old: Some(sides.ours),
        new: merged.content,
        is_executable: false,
    };
    store::replace(&[replacement]).map_err(|error| failure(&arguments.ours, error))?;
    Ok(Exit::failed_if(!merged.is_clean))
}

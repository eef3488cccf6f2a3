//! `taskdrift merge-driver`

use std::path::PathBuf;

use super::Exit;
use crate::commands::merge_files;
use crate::diagnostic::Error;
use crate::edit::merge::{MarkerSize, Sides};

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
    /// The length of a conflict marker (%L)
    #[arg(default_value_t = MarkerSize::default().0, value_parser = clap::value_parser!(u16).range(1..))]
    marker_size: u16,
}

pub fn run(arguments: &Arguments) -> Result<Exit, Error> {
    let files = Sides {
        base: &*arguments.base,
        ours: &arguments.ours,
        theirs: &arguments.theirs,
    };
    let is_clean = merge_files(files, &arguments.path, MarkerSize(arguments.marker_size))?;
    Ok(Exit::failed_if(!is_clean))
}

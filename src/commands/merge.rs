//! `merge-driver`: merges the three temporary files that git hands over.

use std::path::Path;

use super::read_file;
use crate::diagnostic::Error;
use crate::edit::merge::{MarkerSize, Sides, merge};
use crate::formats::list::TaskList;
use crate::source::paths::{self, TASKS_MD};
use crate::storage::store;

/// Puts the result in our file, and returns whether it is clean. `path` is the file's own.
pub fn merge_files(files: Sides<&Path>, path: &Path, size: MarkerSize) -> Result<bool, Error> {
    let sides = Sides {
        base: read(files.base)?,
        ours: read(files.ours)?,
        theirs: read(files.theirs)?,
    };
    let beside = path.with_file_name(TASKS_MD);
    let markdown = read_file(&beside, paths::from_native(&beside));
    let list = TaskList::parse(&markdown);
    let merged = merge(
        &paths::from_native(path),
        sides.as_ref().map(Vec::as_slice),
        Some(&list),
        size,
    );
    store::write(files.ours, Some(sides.ours), merged.content, false)
        .map_err(|error| Error::of_file("merge with", files.ours, &error))?;
    Ok(merged.is_clean)
}

fn read(file: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(file).map_err(|error| Error::of_file("merge with", file, &error))
}

//! From what a user calls a spec to its folder.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::diagnostic::{Error, Phrase, phrase};
use crate::source::paths;

impl Workspace<'_> {
    /// The one spec that a `SPEC` argument means.
    pub fn one_spec(&self, spec: &Path) -> Result<String, Error> {
        let mut targets = self.targets()?;
        if let Some(named) = targets.named_specs.pop_first() {
            return Ok(named);
        }
        if self.project.named.is_empty() {
            targets.specs = called(spec, targets.specs);
        }
        only(spec, targets.specs)
    }

    /// The project paths of the command line's `arguments`. A bare word that leads to no task file
    /// is taken for a spec's name.
    pub(super) fn paths_or_names(&self, arguments: &[PathBuf]) -> Result<Vec<String>, Error> {
        let mut found = self.project.named.clone();
        for (argument, path) in arguments.iter().zip(&mut found) {
            if is_name(argument) && self.finder().find(std::slice::from_ref(path)).is_err() {
                *path = only(argument, called(argument, self.targets_at(&[])?.specs))?;
            }
        }
        Ok(found)
    }
}

pub fn is_name(argument: &Path) -> bool {
    argument.file_name() == Some(argument.as_os_str())
}

/// The folders with this name, or else those that have it after a leading date or number.
fn called(name: &Path, mut folders: Vec<String>) -> Vec<String> {
    let is_exact = |folder: &String| Path::new(paths::name(folder)) == name;
    if folders.iter().any(is_exact) {
        folders.retain(is_exact);
    } else {
        let name = name.to_string_lossy();
        folders.retain(|folder| {
            paths::name(folder)
                .strip_suffix(&*name)
                .is_some_and(is_date_or_number)
        });
    }
    folders
}

/// As in `001-` or `2026-01-05-`.
fn is_date_or_number(prefix: &str) -> bool {
    const SEPARATORS: [char; 3] = ['-', '_', '.'];
    prefix.starts_with(|c: char| c.is_ascii_digit())
        && prefix.ends_with(SEPARATORS)
        && prefix
            .chars()
            .all(|c| c.is_ascii_digit() || SEPARATORS.contains(&c))
}

fn only(argument: &Path, mut folders: Vec<String>) -> Result<String, Error> {
    let argument = argument.display();
    match folders.len() {
        1 => Ok(folders.remove(0)),
        0 => Err(Error::new(format!("no spec folder is named `{argument}`"))
            .help("`taskdrift status --verbose` lists them")),
        several => Err(
            Error::new(format!("`{argument}` could mean {several} specs"))
                .help(phrase!["give the path of one: ", Phrase::any_of(&folders)]),
        ),
    }
}

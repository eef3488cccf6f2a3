//! From what a user calls a spec to the spec.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::diagnostic::{Error, Phrase, phrase};
use crate::source::SpecId;

impl Workspace<'_> {
    /// The one spec that a `SPEC` argument means.
    pub fn one_spec(&self, spec: &Path) -> Result<SpecId, Error> {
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
                *path = only(argument, called(argument, self.targets_at(&[])?.specs))?
                    .path()
                    .to_owned();
            }
        }
        Ok(found)
    }
}

pub fn is_name(argument: &Path) -> bool {
    argument.file_name() == Some(argument.as_os_str())
}

/// The specs with this name, or else those that have it after a leading date or number.
fn called(name: &Path, mut specs: Vec<SpecId>) -> Vec<SpecId> {
    let is_exact = |id: &SpecId| Path::new(id.name()) == name;
    if specs.iter().any(is_exact) {
        specs.retain(is_exact);
    } else {
        let name = name.to_string_lossy();
        specs.retain(|id| {
            id.name()
                .strip_suffix(&*name)
                .is_some_and(is_date_or_number)
        });
    }
    specs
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

fn only(argument: &Path, mut specs: Vec<SpecId>) -> Result<SpecId, Error> {
    let argument = argument.display();
    match specs.len() {
        1 => Ok(specs.remove(0)),
        0 => Err(Error::new(format!("no spec folder is named `{argument}`"))
            .help("`taskdrift status --verbose` lists them")),
        several => Err(
            Error::new(format!("`{argument}` could mean {several} specs")).help(phrase![
                "give the path of one: ",
                Phrase::any_of(specs.iter().map(SpecId::path))
            ]),
        ),
    }
}

//! From what a user calls a spec to the spec.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::diagnostic::{Error, Phrase, phrase};
use crate::formats;
use crate::source::{SpecId, paths};
use crate::versions::is_name;

const SEPARATORS: [char; 3] = ['-', '_', '.'];

impl Workspace<'_> {
    /// The one spec that a `SPEC` argument means.
    pub fn one_spec(&self, spec: &Path) -> Result<SpecId, Error> {
        let mut targets = self.targets()?;
        if let Some(named) = targets.named_specs.pop_first() {
            return Ok(named);
        }
        if self.project.named.is_empty() {
            return self.called(spec, targets.specs);
        }
        only(spec, targets.specs)
    }

    /// The one that each of the command line's `arguments` means.
    pub fn each_spec(&self, arguments: &[PathBuf]) -> Result<Vec<SpecId>, Error> {
        let one = |(argument, path): (&PathBuf, String)| {
            let mut targets = self.targets_at(&[path])?;
            targets
                .named_specs
                .pop_first()
                .map_or_else(|| only(argument, targets.specs), Ok)
        };
        arguments
            .iter()
            .zip(self.paths_or_names(arguments)?)
            .map(one)
            .collect()
    }

    /// Nothing if no spec has the name.
    pub fn spec_called(&self, name: &Path) -> Result<Option<SpecId>, Error> {
        let specs = self.all_called(name, self.finder().find(&[])?.specs);
        (!specs.is_empty()).then(|| only(name, specs)).transpose()
    }

    fn called(&self, name: &Path, all: Vec<SpecId>) -> Result<SpecId, Error> {
        only(name, self.all_called(name, all))
    }

    /// Of several with this name, those in the project where the user stands.
    fn all_called(&self, name: &Path, all: Vec<SpecId>) -> Vec<SpecId> {
        let text = name.to_string_lossy();
        let finder = self.finder();
        let has_key = |spec: &SpecId| finder.tracker_key(spec).is_some_and(|key| key == text);
        let mut specs = answering_to(&text, all, &has_key);
        let here = &self.project.current;
        let projects = specs.iter().map(formats::project_of);
        if let Some(nearest) = projects
            .filter(|project| paths::is_within(here, project))
            .max()
        {
            let nearest = nearest.to_owned();
            specs.retain(|spec| formats::project_of(spec) == nearest);
        }
        if specs.is_empty() {
            let file = paths::join(here, &format!("{text}.md"));
            specs = finder.find(&[file]).unwrap_or_default().specs;
        }
        specs
    }

    /// The project paths of the command line's `arguments`. A bare word that leads to no task file
    /// is taken for a spec's name.
    pub(super) fn paths_or_names(&self, arguments: &[PathBuf]) -> Result<Vec<String>, Error> {
        let mut found = self.project.named.clone();
        for (argument, path) in arguments.iter().zip(&mut found) {
            if is_name(argument) && self.finder().find(std::slice::from_ref(path)).is_err() {
                let spec = self.called(argument, self.targets_at(&[])?.specs)?;
                *path = spec.path().to_owned();
            }
        }
        Ok(found)
    }
}

/// The specs with this name or this key in a tracker, or else those that have the name after a leading
/// date or number, or else those with this number.
fn answering_to(
    name: &str,
    mut specs: Vec<SpecId>,
    has_key: &dyn Fn(&SpecId) -> bool,
) -> Vec<SpecId> {
    let number = formats::story_number(name);
    let is_story_number = number.len() > 1 && number.len() == name.split(SEPARATORS).count();
    let is_story = |spec: &SpecId| is_story_number && !spec.owns_folder();
    let tests: [&dyn Fn(&SpecId) -> bool; 7] = [
        &|spec| spec.name() == name || paths::name(spec.path()) == name,
        has_key,
        &|spec| !spec.owns_folder() && formats::story_name(spec.name()) == name,
        &|spec| {
            formats::story_name(spec.name())
                .strip_suffix(name)
                .is_some_and(is_date_or_number)
        },
        &|spec| {
            let own = spec.name().split(SEPARATORS).next().unwrap_or_default();
            own.parse::<u64>()
                .is_ok_and(|number| name.parse() == Ok(number))
        },
        // `2-5` is story 2-5 if there is one, and else the stories of epic 2-5.
        &|spec| is_story(spec) && formats::story_number(spec.name()) == number,
        &|spec| is_story(spec) && formats::story_number(spec.name()).starts_with(&number),
    ];
    match tests.into_iter().find(|test| specs.iter().any(test)) {
        Some(test) => specs.retain(test),
        None => specs.clear(),
    }
    specs
}

/// As in `001-` or `2026-01-05-`.
fn is_date_or_number(prefix: &str) -> bool {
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
        0 => Err(Error::new(format!("no spec is named `{argument}`"))
            .help("`taskdrift status --verbose` lists them")),
        several => Err(
            Error::new(format!("`{argument}` could mean {several} specs")).help(phrase![
                "give the path of one: ",
                Phrase::any_of(specs.iter().map(SpecId::path))
            ]),
        ),
    }
}

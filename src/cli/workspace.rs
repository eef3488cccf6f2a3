//! What a command runs in: the project, its specs, the configuration and the clock.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::console::Console;
use super::{Common, Outcome};
use crate::diagnostic::Error;
use crate::edit::Surroundings;
use crate::rules;
use crate::snapshot::WorkTree;
use crate::source::paths;
use crate::source::{Source, io_reason};
use crate::workspace::check::{Selection, Snapshots};
use crate::workspace::config::Config;
use crate::workspace::discover::{Finder, Targets};
use crate::workspace::project::Project;

pub fn locate(named: &[PathBuf], console: &mut Console) -> Result<Project, Error> {
    let current = std::env::current_dir().and_then(dunce::canonicalize);
    let current = current.map_err(|error| {
        Error::new(format!(
            "cannot find the current folder: {}",
            io_reason(&error)
        ))
    })?;
    let project = Project::locate(&current, named);
    console.current_folder = project.current_folder.clone();
    Ok(project)
}

/// A file from the command line, wherever it lies.
pub fn read_file(file: &Path, path: String) -> Arc<Source> {
    Source::new(
        path,
        file.metadata()
            .map_err(Into::into)
            .and_then(|metadata| WorkTree::read_native(file, &metadata)),
    )
}

pub fn given_config(common: &Common, project: &Project) -> Option<Arc<Source>> {
    let file = common.config.as_deref()?;
    let real = dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    Some(read_file(
        file,
        paths::from_native(real.strip_prefix(&project.root).unwrap_or(&real)),
    ))
}

pub fn now() -> Result<Timestamp, Error> {
    let Some(text) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|text| !text.is_empty()) else {
        return Ok(Timestamp::now());
    };
    let seconds = text
        .to_str()
        .and_then(|text| text.parse::<i64>().ok())
        .filter(|&seconds| seconds >= 0);
    let now = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
    now.ok_or_else(|| {
        Error::new(format!(
            "SOURCE_DATE_EPOCH must be seconds since 1970, not `{}`",
            text.display()
        ))
    })
}

pub struct Workspace<'w> {
    pub project: &'w Project,
    pub finder: Finder<'w>,
    pub surroundings: Surroundings<'w>,
    pub work_tree: &'w WorkTree<'w>,
    pub is_quiet: bool,
}

pub fn with_workspace(
    named: &[PathBuf],
    force: bool,
    common: &Common,
    console: &mut Console,
    work: impl FnOnce(&Workspace, &mut Console) -> Outcome,
) -> Outcome {
    let project = locate(named, console)?;
    let snapshots = Snapshots::open(&project, &Selection::default())?;
    let config = Config::load(
        snapshots.current(),
        given_config(common, &project),
        &rules::ALL,
    )?;
    let root_name = project.root_name();
    let surroundings = Surroundings {
        now: now()?,
        force,
        current_folder: &project.current_folder,
        root_name: &root_name,
    };
    let finder = snapshots.finder(&config);
    work(
        &Workspace {
            project: &project,
            finder,
            surroundings,
            work_tree: &snapshots.work_tree,
            is_quiet: common.quiet,
        },
        console,
    )
}

/// The paths to open for a `SPEC` argument. A folder's name is looked up later, in the whole project.
pub fn as_paths(spec: &Path) -> Vec<PathBuf> {
    let is_spec = spec.is_file()
        || [paths::TASKS_MD, paths::TASKS_JSON]
            .iter()
            .any(|name| spec.join(name).exists());
    let is_name = spec.file_name() == Some(spec.as_os_str());
    if is_name && !is_spec {
        Vec::new()
    } else {
        vec![spec.to_owned()]
    }
}

impl Workspace<'_> {
    /// A folder that cannot be listed may hide specs, so it stops the command.
    pub fn targets(&self) -> Result<Targets, Error> {
        let targets = self
            .finder
            .find(&self.project.named, &self.project.current_folder)?;
        match targets.unreadable.first() {
            Some((path, why)) => Err(Error::new(format!(
                "cannot list `{}`: {why}",
                self.project.current_folder.show(path)
            ))),
            None => Ok(targets),
        }
    }

    /// The one spec that a `SPEC` argument means.
    pub fn one_spec(&self, spec: &Path) -> Result<String, Error> {
        let mut targets = self.targets()?;
        if let Some(named) = targets.named_specs.pop_first() {
            return Ok(named);
        }
        targets.specs.retain(|folder| {
            !self.project.named.is_empty() || Path::new(paths::name(folder)) == spec
        });
        match &targets.specs[..] {
            [only] => Ok(only.clone()),
            [] => Err(
                Error::new(format!("no spec folder is named `{}`", spec.display()))
                    .help("`taskdrift status --verbose` lists them"),
            ),
            several => {
                let paths = crate::source::text::list(
                    several
                        .iter()
                        .map(|folder| self.project.current_folder.show(folder)),
                    "or",
                );
                Err(Error::new(format!(
                    "`{}` could mean {} specs",
                    spec.display(),
                    several.len()
                ))
                .help(format!("give the path of one: {paths}")))
            }
        }
    }
}

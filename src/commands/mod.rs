//! What each command does, apart from its arguments and its output. Each goes through a [`Workspace`].

mod blame;
mod check;
mod claim;
mod diff;
mod editor;
mod fix;
mod merge;
mod names;
mod plan;
mod status;
mod sync;
mod tidy;
mod turn;
mod update;
pub mod validate;
mod write;

use std::path::Path;
use std::sync::Arc;

pub use blame::{Blame, BlamedTask};
pub use check::CheckOptions;
pub use diff::{FileFact, FileState, Heading, SpecDiff, TaskChange};
pub use editor::{Reference, StaleList, check_project};
pub use merge::merge_files;
pub use plan::Planned;
pub use status::Overview;
pub use sync::Truth;
pub use tidy::{Answer, Case, OpenTask, Reason, Tidying};
pub use turn::{Bookmark, findings_since};
pub use update::TickReview;
pub use write::{Outcome, WriteOptions};

use crate::diagnostic::{Error, ProjectPath, phrase};
use crate::discover::config::Config;
use crate::discover::{Finder, Targets};
use crate::evidence::{self, Scope};
use crate::formats;
use crate::rules;
use crate::snapshot::{Versions, WorkTree};
use crate::source::{ReadError, Source, SpecId, paths};
pub use crate::versions::{ManualRun, Project, ProjectCache, Selection};
use crate::versions::{ProjectView, Snapshots, Team};

/// A project with its configuration, and the versions of it that a command was asked about.
pub struct Workspace<'p> {
    project: &'p Project,
    snapshots: Snapshots<'p>,
    config: Config,
    /// The project path of a configuration file that was given on the command line.
    given_config: Option<String>,
}

impl<'p> Workspace<'p> {
    /// Reads `config_file`, or else the project's own configuration.
    pub fn open(
        project: &'p Project,
        selection: &Selection,
        config_file: Option<&Path>,
    ) -> Result<Self, Error> {
        let snapshots = Snapshots::open(project, selection)?;
        let given = config_file.map(|file| read_file(file, project.path_of(file)));
        let given_config = given
            .as_ref()
            .and_then(|source| paths::resolve("", &source.path));
        let config =
            Config::load(snapshots.versions().current, given, &rules::all()).map_err(|error| {
                Error {
                    is_of_configuration: true,
                    ..error
                }
            })?;
        Ok(Self {
            project,
            snapshots,
            config,
            given_config,
        })
    }

    /// Those of `include`, and one for each tracker's folder that is in no usual place.
    pub fn include_patterns(&self) -> Vec<String> {
        let trackers = self.finder().find(&[]).unwrap_or_default().registries;
        let unusual = trackers
            .iter()
            .filter(|path| formats::home_of(path).is_none());
        let stories = unusual.flat_map(|path| {
            ["[0-9]*.md", "spec-*.md", "stories/**/*.md"]
                .map(|story| paths::join(paths::parent(path), story))
        });
        self.config
            .include
            .texts
            .iter()
            .cloned()
            .chain(stories)
            .collect()
    }

    /// Nothing without git.
    fn team(&self) -> Result<Option<Team<'_>>, Error> {
        let repository = self.project.repository.as_ref();
        repository
            .map(|repository| Team::new(repository, &self.config, self.versions().current))
            .transpose()
    }

    fn versions(&self) -> Versions<'_> {
        self.snapshots.versions()
    }

    fn view(&self) -> ProjectView<'_> {
        ProjectView::new(self.project, self.versions(), &self.config)
    }

    /// Gives the view what it needs for the evidence of names, in one pass for all these specs.
    fn search_names<'i>(&self, view: &ProjectView, specs: impl IntoIterator<Item = &'i SpecId>) {
        let is_wanted = |id: &&SpecId| !self.config.is_off(&rules::UNTICKED_WORK.rule, id);
        let specs: Vec<&SpecId> = specs.into_iter().filter(is_wanted).collect();
        evidence::search_names(view, &specs, Scope::Pending);
    }

    fn finder(&self) -> Finder<'_> {
        Finder::of_versions(self.versions(), &self.config)
    }

    /// The files on disk, which are what is written whichever version is checked.
    fn disk(&self) -> Finder<'_> {
        Finder::of_versions(self.versions().on_disk(), &self.config)
    }

    /// What the command line names.
    fn targets(&self) -> Result<Targets, Error> {
        self.targets_at(&self.project.named)
    }

    /// A folder that cannot be listed, or a misnamed file, may hide a spec, so it is an error.
    fn targets_at(&self, paths: &[String]) -> Result<Targets, Error> {
        let targets = self.finder().find(paths)?;
        if let Some(file) = targets.misnamed.first() {
            let wanted = paths::name(file).to_ascii_lowercase();
            return Err(
                Error::new(phrase!["`", ProjectPath(file), "` must be named ", wanted])
                    .help("rename it"),
            );
        }
        match targets.unreadable.first() {
            Some((path, why)) => Err(Error::new(phrase![
                "cannot list `",
                ProjectPath(path),
                format!("`: {why}")
            ])),
            None => Ok(targets),
        }
    }
}

/// A file from the command line, wherever it lies. `path` is what reports call it.
fn read_file(file: &Path, path: String) -> Arc<Source> {
    let metadata = file.metadata().map_err(ReadError::from);
    Source::new(
        path,
        metadata.and_then(|metadata| WorkTree::read_native(file, &metadata)),
    )
}

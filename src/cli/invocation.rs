//! What every command runs with: the common options, the console, the current folder and the clock.

use std::path::PathBuf;

use jiff::Timestamp;

use super::console::Console;
use super::{Common, Exit};
use crate::commands::{Outcome, Project, Selection, Workspace, WriteOptions};
use crate::diagnostic::{Error, Phrase};
use crate::report::{CurrentFolder, edit};
use crate::source::{io_reason, time};
use crate::versions::is_name;

pub struct Invocation {
    pub common: Common,
    pub console: Console,
}

impl Invocation {
    /// From here on, the console shows that project's paths from the current folder.
    pub fn locate(&mut self, named: &[PathBuf]) -> Result<Project, Error> {
        let current = std::env::current_dir()
            .and_then(dunce::canonicalize)
            .map_err(|error| {
                Error::new(format!(
                    "cannot find the current folder: {}",
                    io_reason(&error)
                ))
            })?;
        let project = Project::locate(&current, named);
        self.console.current_folder = CurrentFolder::new(&project.root, &current);
        Ok(project)
    }

    /// The same, where a bare word that is no path may be a spec's name.
    pub fn locate_specs(&mut self, arguments: &[PathBuf]) -> Result<Project, Error> {
        let mut project = self.locate(arguments)?;
        for (at, argument) in arguments.iter().enumerate() {
            // What is not on disk may still be a path in a commit, so no spec of that name is no error yet.
            if is_name(argument)
                && !argument.exists()
                && let Some(spec) = self
                    .open_work_tree(&project)
                    .ok()
                    .map(|workspace| workspace.spec_called(argument))
                    .transpose()?
                    .flatten()
            {
                project.named[at] = spec.path().to_owned();
            }
        }
        Ok(project)
    }

    pub fn open<'p>(
        &self,
        project: &'p Project,
        selection: &Selection,
    ) -> Result<Workspace<'p>, Error> {
        Workspace::open(project, selection, self.common.config.as_deref())
    }

    pub fn open_work_tree<'p>(&self, project: &'p Project) -> Result<Workspace<'p>, Error> {
        self.open(project, &Selection::default())
    }

    /// A commit with nothing wrong prints nothing, whichever hook manager runs us.
    pub fn hush_during_commit(&mut self) {
        self.common.quiet |= is_during_commit() && !self.common.verbose;
    }

    /// Prints a line that `--quiet` leaves out.
    pub fn say(&self, text: &str) {
        if !self.common.quiet {
            self.console.print(text);
        }
    }

    /// The same on stderr, for what is no result.
    pub fn note(&self, note: &Phrase) {
        if !self.common.quiet {
            let text = self.console.error_printer().phrase(note);
            self.console.print_error(&format!("note: {text}\n"));
        }
    }

    /// Says what became of a spec. A dry run shows its diff, and fails if there is one.
    pub fn show_outcome(&self, outcome: Outcome, is_dry_run: bool) -> Exit {
        let printer = self.console.printer();
        match outcome {
            Outcome::Edited(edit) if is_dry_run => {
                self.console.print(&edit::diff(&edit, printer));
                Exit::failed_if(!edit.changed_files().is_empty())
            }
            Outcome::Edited(edit) => {
                self.say(&edit::changes(&edit, printer));
                Exit::Fine
            }
            Outcome::PassedOver => Exit::Fine,
            Outcome::Refused { path, refusal } => {
                self.console
                    .print(&edit::refusal(&path, "was left as it is", refusal, printer));
                Exit::Failed
            }
            Outcome::Failed(error) => {
                self.console.report(&error);
                Exit::CouldNotRun
            }
        }
    }
}

/// `SOURCE_DATE_EPOCH` sets the clock.
pub fn now() -> Result<Timestamp, Error> {
    let text = std::env::var_os("SOURCE_DATE_EPOCH").unwrap_or_default();
    if text.is_empty() {
        return Ok(Timestamp::now());
    }
    if let Ok(seconds @ 0..) = text.to_string_lossy().parse::<i64>()
        && let Ok(now) = Timestamp::from_second(seconds)
    {
        return Ok(now);
    }
    Err(Error::new(format!(
        "SOURCE_DATE_EPOCH must be seconds since 1970, not `{}`",
        text.display()
    )))
}

pub fn write_options(force: bool) -> Result<WriteOptions, Error> {
    Ok(WriteOptions {
        now: now()?,
        force,
        is_dry_run: false,
    })
}

/// What `--since` means if it is a date. Git is not asked, since it takes any mistyped revision for "now".
pub fn since_time(since: Option<&str>) -> Result<Option<i64>, Error> {
    since.map_or(Ok(None), |since| Ok(time::parse_since(since, now()?)))
}

/// Git names the index to every hook that it runs for a commit.
pub fn is_during_commit() -> bool {
    std::env::var_os("GIT_INDEX_FILE").is_some()
}

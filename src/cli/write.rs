//! Carries out an edit of one spec under its lock, and says what happened.

use std::io;

use super::Exit;
use super::console::Console;
use super::workspace::Workspace;
use crate::diagnostic::Error;
use crate::edit::{Edit, Refusal};
use crate::report::edit as show;
use crate::source::paths;
use crate::source::{SIZE_LIMIT, Source, io_reason};
use crate::spec::SpecFiles;
use crate::workspace::store::{self, Lock, Replacement};

/// What became of one spec.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Unchanged,
    /// Or would be, under `--diff`.
    Changed,
    Refused,
    /// It could not be written.
    Failed,
}

impl Fate {
    pub fn exit(self, fails_on_change: bool) -> Exit {
        match self {
            Self::Failed => Exit::CouldNotRun,
            _ => {
                Exit::failed_if(self == Self::Refused || (self == Self::Changed && fails_on_change))
            }
        }
    }
}

enum Stop {
    Refused(Refusal),
    Failed(io::Error),
}

impl Workspace<'_> {
    pub fn edit(
        &self,
        folder: &str,
        is_diff: bool,
        console: &mut Console,
        edit: impl FnOnce(&SpecFiles) -> Result<Edit, Refusal>,
    ) -> Fate {
        let printer = console.printer(&self.project.current_folder);
        match self.attempt(folder, is_diff, edit) {
            Ok((old, edit)) => {
                if is_diff {
                    console.print(&show::diff(&old, &edit, printer));
                } else if !self.is_quiet {
                    console.print(&show::changes(&old, &edit, printer));
                }
                if edit.changed_files(&old).is_empty() {
                    Fate::Unchanged
                } else {
                    Fate::Changed
                }
            }
            Err(Stop::Refused(refusal)) => {
                console.print(&show::refusal(
                    folder,
                    "was left as it is",
                    refusal,
                    printer,
                ));
                Fate::Refused
            }
            Err(Stop::Failed(error)) => {
                let message = format!(
                    "cannot write to {}: {}",
                    printer.path(folder),
                    io_reason(&error)
                );
                console.report(
                    &Error::new(message)
                        .help("its files are whole; remove the cause and run this again"),
                );
                Fate::Failed
            }
        }
    }

    fn attempt(
        &self,
        folder: &str,
        is_diff: bool,
        edit: impl FnOnce(&SpecFiles) -> Result<Edit, Refusal>,
    ) -> Result<(SpecFiles, Edit), Stop> {
        let _lock = (!is_diff)
            .then(|| Lock::acquire(&self.project.root.join(folder)))
            .transpose()
            .map_err(Stop::Failed)?;
        let old = self.finder.read_spec(folder);
        let edit = edit(&old).map_err(Stop::Refused)?;
        if !is_diff {
            let replacements = edit
                .changed_files(&old)
                .into_iter()
                .map(|(old, new)| self.replacement(old, new));
            replacements
                .collect::<io::Result<Vec<_>>>()
                .and_then(|all| store::replace(&all))
                .map_err(Stop::Failed)?;
        }
        Ok((old, edit))
    }

    fn replacement(&self, old: Option<&Source>, new: &Source) -> io::Result<Replacement> {
        let path = match old {
            Some(_) => self
                .work_tree
                .real_path(&new.path)
                .map_err(|why| io::Error::other(why.to_string()))?,
            None => self.project.root.join(&new.path),
        };
        if new.text.len() as u64 > SIZE_LIMIT {
            return Err(io::Error::other(format!(
                "{} would be over the limit of {} MiB",
                paths::name(&new.path),
                SIZE_LIMIT >> 20
            )));
        }
        Ok(Replacement {
            path,
            old: old.map(Source::bytes),
            new: new.bytes(),
            is_executable: false,
        })
    }
}

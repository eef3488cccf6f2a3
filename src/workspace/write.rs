//! The one way to write a spec: under its lock, read it, edit it, and replace what changed.

use std::io;

use super::Workspace;
use super::store::{self, Lock, Replacement};
use crate::diagnostic::{Error, ProjectPath, phrase};
use crate::edit::update::{Request, update};
use crate::edit::{ChangedFile, Edit, EditOptions, Refusal};
use crate::source::{SIZE_LIMIT, Source, io_reason, paths};
use crate::spec::Spec;

#[derive(Clone, Copy)]
pub struct WriteOptions {
    pub now: jiff::Timestamp,
    pub force: bool,
    /// Work out the edit, and write nothing.
    pub is_dry_run: bool,
}

/// What became of one spec.
pub enum Outcome {
    /// Perhaps with nothing to change.
    Edited(Edit),
    /// The command is not for this spec.
    PassedOver,
    Refused {
        folder: String,
        refusal: Refusal,
    },
    Failed(Error),
}

impl Outcome {
    pub fn has_changes(&self) -> bool {
        matches!(self, Self::Edited(edit) if !edit.changed_files().is_empty())
    }
}

impl Workspace<'_> {
    pub fn update(&self, folder: &str, request: &Request, options: WriteOptions) -> Outcome {
        self.write(folder, options, |spec, options| {
            update(spec, request, options).map(Some)
        })
    }

    /// `edit` gives nothing to pass the spec over.
    pub(super) fn write(
        &self,
        folder: &str,
        options: WriteOptions,
        edit: impl FnOnce(&Spec, &EditOptions) -> Result<Option<Edit>, Refusal>,
    ) -> Outcome {
        self.try_to_write(folder, options, edit)
            .unwrap_or_else(|error| {
                let message = phrase![
                    "cannot write to ",
                    ProjectPath(folder),
                    ": ",
                    io_reason(&error)
                ];
                let help = "its files are whole; remove the cause and run this again";
                Outcome::Failed(Error::new(message).help(help))
            })
    }

    fn try_to_write(
        &self,
        folder: &str,
        options: WriteOptions,
        edit: impl FnOnce(&Spec, &EditOptions) -> Result<Option<Edit>, Refusal>,
    ) -> io::Result<Outcome> {
        let _lock = if options.is_dry_run {
            None
        } else {
            Some(Lock::acquire(&self.project.root.join(folder))?)
        };
        let edit_options = EditOptions {
            now: options.now,
            force: options.force,
            root_name: self.project.root_name(),
        };
        let edit = match self
            .finder()
            .with_spec(folder, |spec| edit(spec, &edit_options))
        {
            Ok(Some(edit)) => edit,
            Ok(None) => return Ok(Outcome::PassedOver),
            Err(refusal) => {
                return Ok(Outcome::Refused {
                    folder: folder.to_owned(),
                    refusal,
                });
            }
        };
        if !options.is_dry_run {
            let mut replacements = Vec::new();
            for file in edit.changed_files() {
                replacements.push(self.replacement(file)?);
            }
            store::replace(&replacements)?;
        }
        Ok(Outcome::Edited(edit))
    }

    fn replacement(&self, ChangedFile { old, new }: ChangedFile) -> io::Result<Replacement> {
        if new.text.len() as u64 > SIZE_LIMIT {
            let (name, limit) = (paths::name(&new.path), SIZE_LIMIT >> 20);
            return Err(io::Error::other(format!(
                "{name} would be over the limit of {limit} MiB"
            )));
        }
        let path = match old {
            Some(_) => {
                let real = self.snapshots.work_tree.real_path(&new.path);
                real.map_err(|why| io::Error::other(why.to_string()))?
            }
            None => self.project.root.join(&new.path),
        };
        Ok(Replacement {
            path,
            old: old.map(Source::bytes),
            new: new.bytes(),
            is_executable: false,
        })
    }
}

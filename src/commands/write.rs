//! The one way to write a spec: under its lock, read it, edit it, and replace what changed.

use std::io;

use super::Workspace;
use crate::analysis::Spec;
use crate::diagnostic::{Error, ProjectPath, phrase};
use crate::edit::{ChangedFile, Edit, EditOptions, Refusal};
use crate::source::{SIZE_LIMIT, Source, SpecId, io_reason, paths};
use crate::storage::lock::Lock;
use crate::storage::store::{self, Replacement};

#[derive(Clone, Copy)]
pub struct WriteOptions {
    pub now: jiff::Timestamp,
    pub force: bool,
    /// Work out the edit, and write nothing.
    pub is_dry_run: bool,
}

impl WriteOptions {
    pub fn dry_if(self, is_dry_run: bool) -> Self {
        Self { is_dry_run, ..self }
    }
}

/// What became of one spec.
pub enum Outcome {
    /// Perhaps with nothing to change.
    Edited(Edit),
    /// The command is not for this spec.
    PassedOver,
    Refused {
        path: String,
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
    /// `edit` gives nothing to pass the spec over. It is the work tree that is read and written,
    /// whichever snapshot the spec was selected from.
    pub(super) fn write(
        &self,
        id: &SpecId,
        options: WriteOptions,
        edit: impl FnOnce(&Spec, &EditOptions) -> Result<Option<Edit>, Refusal>,
    ) -> Outcome {
        let finder = self.disk();
        let edit_options = EditOptions {
            now: options.now,
            force: options.force,
            root_name: &self.project.root_name(),
            committed: &|| finder.committed(id),
        };
        self.under_lock(id, options, || {
            finder.with_spec(id, |spec| edit(spec, &edit_options))
        })
    }

    /// For an edit that was made without the lock. It fails if a file has changed since.
    pub(super) fn write_edit(&self, edit: Edit, options: WriteOptions) -> Outcome {
        self.under_lock(&edit.before.id.clone(), options, || Ok(Some(edit)))
    }

    fn under_lock(
        &self,
        id: &SpecId,
        options: WriteOptions,
        edit: impl FnOnce() -> Result<Option<Edit>, Refusal>,
    ) -> Outcome {
        let _lock = if options.is_dry_run {
            None
        } else {
            let on_disk = self.project.root.join(id.folder());
            match Lock::acquire(&on_disk) {
                Ok(lock) => {
                    store::remove_leftovers(&on_disk);
                    self.snapshots.work_tree.look_afresh();
                    Some(lock)
                }
                Err(error) => return failure(id.path(), &error),
            }
        };
        let edit = match edit().and_then(|edit| self.require_writable(edit, options)) {
            Ok(Some(edit)) => edit,
            Ok(None) => return Outcome::PassedOver,
            Err(refusal) => {
                return Outcome::Refused {
                    path: id.path().to_owned(),
                    refusal,
                };
            }
        };
        if !options.is_dry_run
            && let Err(error) = self.store(&edit)
        {
            return failure(id.path(), &error);
        }
        Outcome::Edited(edit)
    }

    /// A rename would replace a read-only file without complaint.
    fn require_writable(
        &self,
        edit: Option<Edit>,
        options: WriteOptions,
    ) -> Result<Option<Edit>, Refusal> {
        for file in edit.iter().flat_map(Edit::changed_files) {
            let metadata = self.project.root.join(&file.new.path).metadata();
            if !options.force && metadata.is_ok_and(|metadata| metadata.permissions().readonly()) {
                let reason = format!("{} is read-only", paths::name(&file.new.path));
                return Err(Refusal::new(reason, "make it writable, and run this again"));
            }
        }
        Ok(edit)
    }

    fn store(&self, edit: &Edit) -> io::Result<()> {
        let mut replacements = Vec::new();
        for file in edit.changed_files() {
            replacements.push(self.replacement(file)?);
        }
        self.snapshots.work_tree.look_afresh();
        store::replace(&replacements)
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

fn failure(path: &str, error: &io::Error) -> Outcome {
    let message = phrase![
        "cannot write to ",
        ProjectPath(path),
        ": ",
        io_reason(error)
    ];
    Outcome::Failed(
        Error::new(message).help("its files are whole; remove the cause and run this again"),
    )
}

//! The versions of a project that one run compares.

use super::{Changes, Snapshot, Stored};

#[derive(Clone, Copy)]
pub struct Versions<'v> {
    /// What is checked.
    pub current: &'v dyn Snapshot,
    /// Whether that is a commit, made or about to be.
    pub is_commit: bool,
    /// The work tree, when it is the index that is checked.
    pub disk: Option<&'v dyn Snapshot>,
    /// The index, when it is held against `HEAD`.
    pub staged: Option<&'v Stored<'v>>,
    /// Nothing when another commit is checked.
    pub head: Option<&'v Stored<'v>>,
    /// The commit that is checked, or else `HEAD`.
    pub tip: Option<&'v Stored<'v>>,
    pub base: Option<&'v Stored<'v>>,
    /// During a merge, the branches that come in.
    pub merged: &'v [MergedBranch<'v>],
    /// Whether the base is only the `HEAD` of a manual run with nothing staged, and so judges nothing.
    pub is_idle: bool,
}

pub struct MergedBranch<'r> {
    pub tip: Stored<'r>,
    /// Where it parted from the base.
    pub fork: Stored<'r>,
}

impl<'v> Versions<'v> {
    /// Nothing without a base.
    pub fn changes(self) -> Option<Changes<'v>> {
        Some(Changes {
            old: self.base?,
            new: self.current,
            index: self.staged,
        })
    }

    /// Whether it is the index that is checked.
    pub fn is_staged(self) -> bool {
        self.disk.is_some()
    }

    /// The files on disk in the place of the index, against the same base.
    pub fn on_disk(self) -> Self {
        match self.disk {
            Some(current) => Self {
                current,
                is_commit: false,
                disk: None,
                staged: None,
                ..self
            },
            None => self,
        }
    }
}

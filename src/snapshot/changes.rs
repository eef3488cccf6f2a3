//! What a change did to the files.

use super::{Snapshot, Stored};
use crate::source::ReadError;

#[derive(Clone, Copy)]
pub struct Changes<'s> {
    pub old: &'s dyn Snapshot,
    pub new: &'s dyn Snapshot,
    /// Set if that is the new side and `HEAD` the old, since it can name the paths with no walk.
    pub(super) index: Option<&'s Stored<'s>>,
}

impl<'s> Changes<'s> {
    pub fn between(old: &'s dyn Snapshot, new: &'s dyn Snapshot) -> Self {
        Self {
            old,
            new,
            index: None,
        }
    }

    /// Every path that differs, if that is known without a walk.
    pub fn listed(&self) -> Option<impl Iterator<Item = &'s str> + use<'s>> {
        Some(self.index?.staged_paths())
    }

    /// False only if that is known without a walk.
    pub fn may_bring_files(&self) -> bool {
        let is_new = |path| {
            self.new.kind(path).is_some()
                && (self.old.kind(path).is_none() || self.old.is_empty(path))
        };
        self.listed().is_none_or(|mut paths| paths.any(is_new))
    }

    /// Likewise.
    pub fn may_remove_files(&self) -> bool {
        self.listed()
            .is_none_or(|mut paths| paths.any(|path| self.new.kind(path).is_none()))
    }

    /// Whether reading the path gives something else than it did, which a link's target decides.
    pub fn contains(&self, path: &str) -> bool {
        if let (Some(old), Some(new)) = (self.old.stored_id(path), self.new.stored_id(path)) {
            return old != new;
        }
        match (self.old.read(path), self.new.read(path)) {
            (Ok(old), Ok(new)) => old != new && !without_cr(&old).eq(without_cr(&new)),
            (Err(ReadError::TooLarge), Err(ReadError::TooLarge)) => {
                self.old.content_id(path) != self.new.content_id(path)
            }
            (old, new) => old != new,
        }
    }
}

/// With `core.autocrlf` a file and its blob differ in nothing but line endings.
fn without_cr(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    bytes.iter().filter(|&&byte| byte != b'\r')
}

//! The commits that made a list what it is, followed through its moves.

use std::sync::Arc;

use super::ProjectView;
use crate::discover::moves::{Fingerprint, VanishedSpecs};
use crate::snapshot::{Commit, FileChange, History};
use crate::source::{Source, SpecId, lock, paths};

/// A commit that changed a list.
#[derive(Clone)]
pub struct ListVersion {
    pub commit: Arc<Commit>,
    /// The list's, in that commit.
    pub path: String,
    pub before: Before,
    /// Whether the commit moved it and changed nothing in it.
    pub is_move_only: bool,
}

/// The list in the commit's parent.
#[derive(Clone, PartialEq)]
pub enum Before {
    At(String),
    Nowhere,
    /// This clone lacks what would tell.
    Unknown,
}

impl ListVersion {
    pub fn read(&self, history: &History) -> Option<Arc<Source>> {
        let bytes = history.file_in(&self.commit.id, &self.path)?;
        Some(Source::new(self.path.clone(), Ok(bytes)))
    }

    /// Nothing if there was none, or if it cannot be had.
    pub fn read_before(&self, history: &History) -> Option<Arc<Source>> {
        let Before::At(path) = &self.before else {
            return None;
        };
        Some(Source::new(
            path.clone(),
            Ok(history.file_in(&self.commit.parent(), path)?),
        ))
    }
}

impl ProjectView<'_> {
    /// Newest first, among the commits of at most this age. The history is read only as far as it is asked for.
    pub fn lineage(&self, id: &SpecId, oldest: usize) -> impl Iterator<Item = ListVersion> {
        let (mut path, mut from) = (self.committed_path(id), 0);
        std::iter::from_fn(move || {
            let history = &self.lookup.as_ref()?.history;
            let own = path.take()?;
            let mut changes = history.changes_to(&own, from..=oldest);
            let (commit, change) = changes.find(|(_, change)| *change != FileChange::Deleted)?;
            drop(changes);
            let before = match change {
                FileChange::Edited => Before::At(own.clone()),
                _ => self.origin_in(history, &commit, &own),
            };
            if let Before::At(earlier) = &before {
                (path, from) = (Some(earlier.clone()), commit.age + 1);
            }
            Some(ListVersion {
                is_move_only: change == FileChange::Moved && before != Before::Nowhere,
                commit,
                path: own,
                before,
            })
        })
    }

    /// Where the last commit has the list, which may have been moved since.
    pub fn committed_path(&self, id: &SpecId) -> Option<String> {
        if self.lookup.as_ref()?.is_in_tip(id.list()) {
            return Some(id.list().to_owned());
        }
        let origin = self.since_tip.as_ref()?.origin_of(id).ok()??;
        Some(origin.list().to_owned())
    }

    /// Of the lists that the commit deletes, the one that it adds again at `path`.
    fn origin_in(&self, history: &History, commit: &Commit, path: &str) -> Before {
        if commit.is_first {
            return if history.is_shallow() {
                Before::Unknown
            } else {
                Before::Nowhere
            };
        }
        let read = |commit: &str, path: &str| {
            let id = match paths::name(path) {
                paths::TASKS_MD => SpecId::in_own_folder(path),
                _ => SpecId::of_file(path),
            };
            Some(Fingerprint::of(
                id,
                Ok(history.file_in(commit, path)?),
                || None,
            ))
        };
        // A list keeps its file's name when its folder moves, and else it stays a file of its own.
        let own_name = Some(paths::name(path)).filter(|&name| name == paths::TASKS_MD);
        let find = || {
            let deleted = history.deleted_in(commit);
            let lists = deleted.iter().filter(|gone| match own_name {
                Some(name) => paths::name(gone) == name,
                None => gone.ends_with(".md"),
            });
            let all: Option<Vec<_>> = lists.map(|gone| read(&commit.parent(), gone)).collect();
            all.map(|all| Arc::new(VanishedSpecs::new(all)))
        };
        let mut known = lock(&self.vanished);
        let vanished = known
            .entry((commit.age, own_name.is_some()))
            .or_insert_with(find)
            .clone();
        drop(known);
        let origin = || match vanished? {
            vanished if vanished.specs.is_empty() => Some(Before::Nowhere),
            vanished => Some(match vanished.origin_of(&read(&commit.id, path)?) {
                Some(origin) => Before::At(origin.list().to_owned()),
                None => Before::Nowhere,
            }),
        };
        origin().unwrap_or(Before::Unknown)
    }
}

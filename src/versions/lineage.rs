//! The commits that made a list what it is, followed through its moves.

use std::cell::OnceCell;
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
        read(history, &self.commit.id, &self.path)
    }

    /// Nothing if there was none, or if it cannot be had.
    pub fn read_before(&self, history: &History) -> Option<Arc<Source>> {
        let Before::At(path) = &self.before else {
            return None;
        };
        read(history, &self.commit.parent(), path)
    }
}

/// All the versions of one list, which are sought when first asked for.
pub struct Lineage<'l> {
    project: &'l ProjectView<'l>,
    id: &'l SpecId,
    versions: OnceCell<Vec<ListVersion>>,
}

impl<'l> Lineage<'l> {
    pub fn new(project: &'l ProjectView<'l>, id: &'l SpecId) -> Self {
        let versions = OnceCell::new();
        Self {
            project,
            id,
            versions,
        }
    }

    /// Newest first.
    pub fn versions(&self) -> &[ListVersion] {
        self.versions
            .get_or_init(|| self.project.lineage(self.id, usize::MAX).collect())
    }

    /// The commit that added the list, if it is in sight.
    pub fn first(&self) -> Option<&Commit> {
        let first = self.versions().last()?;
        (!matches!(first.before, Before::At(_))).then_some(&first.commit)
    }

    /// The age of that commit, or any age if it is too long ago. Nothing if the list is uncommitted.
    pub fn oldest_age(&self) -> Option<usize> {
        let unseen = || self.project.committed_path(self.id).map(|_| usize::MAX);
        self.first().map(|first| first.age).or_else(unseen)
    }

    /// The list in a revision of this age, wherever it then lay.
    pub fn list_in(&self, revision: &str, age: usize) -> Option<Arc<Source>> {
        let later = self.versions().iter().rfind(|later| later.commit.age < age);
        let path = match later.map(|later| &later.before) {
            Some(Before::At(path)) => path.clone(),
            Some(_) => return None,
            None => self.project.committed_path(self.id)?,
        };
        read(&self.project.lookup.as_ref()?.history, revision, &path)
    }
}

fn read(history: &History, revision: &str, path: &str) -> Option<Arc<Source>> {
    let bytes = history.file_in(revision, path)?;
    Some(Source::new(path.to_owned(), Ok(bytes)))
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

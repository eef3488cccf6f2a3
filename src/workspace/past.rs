//! The base of a run, and each spec's version in it, followed through moves.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::discover::Finder;
use super::snapshots::Changes;
use crate::diagnostic::Error;
use crate::formats::list::TaskList;
use crate::snapshot::{Lookup, Snapshot};
use crate::source::Source;
use crate::source::paths::{self, TASKS_JSON, TASKS_MD};
use crate::syntax::markdown::plain_words;

pub struct Past<'p> {
    /// It reads with today's configuration, so that turning a rule on makes nothing new.
    pub base: Finder<'p>,
    pub changes: Changes<'p>,
    pub lookup: Lookup<'p>,
    /// Whether what is checked is a commit, made or about to be.
    pub is_commit: bool,
    current: &'p dyn Snapshot,
    gone: OnceLock<Result<Vec<Likeness>, Error>>,
    new_tasks: OnceLock<FxHashSet<String>>,
}

/// What tells a list again after a move.
struct Likeness {
    folder: String,
    /// The list, or the JSON if it is alone.
    bytes: Option<Vec<u8>>,
    tasks: FxHashSet<String>,
}

impl Workspace<'_> {
    /// Nothing without a base.
    pub(super) fn past(&self) -> Option<Past<'_>> {
        let snapshots = &self.snapshots;
        let disk = snapshots
            .is_staged
            .then_some(&snapshots.work_tree as &dyn Snapshot);
        let lookup = Lookup::new(
            self.project.repository.as_ref()?,
            snapshots.current(),
            disk,
            snapshots.earlier_commits(),
            snapshots.base_commit(),
        );
        Some(Past {
            base: Finder::new(snapshots.base()?, &self.config),
            changes: snapshots.changes()?,
            lookup,
            is_commit: snapshots.is_stored(),
            current: snapshots.current(),
            gone: OnceLock::new(),
            new_tasks: OnceLock::new(),
        })
    }

    /// The same base, held against the files on disk.
    pub(super) fn past_of_work_tree(&self) -> Option<Past<'_>> {
        let (base, disk) = (self.snapshots.base()?, &self.snapshots.work_tree);
        Some(Past {
            changes: Changes::Between(base, disk),
            lookup: Lookup::new(
                self.project.repository.as_ref()?,
                disk,
                None,
                vec![base],
                self.snapshots.base_commit(),
            ),
            is_commit: false,
            current: disk,
            ..self.past()?
        })
    }
}

impl Past<'_> {
    /// Where the base has this spec: at the same path, or else at one that is now empty and had most
    /// of the same tasks.
    pub fn folder_of(&self, folder: &str) -> Result<Option<String>, Error> {
        if self.base.has_pair_file(folder) {
            return Ok(Some(folder.to_owned()));
        }
        let gone = self.gone()?;
        if gone.is_empty() {
            return Ok(None);
        }
        let new = Likeness::read(self.current, folder);
        // Archiving may put a date before the name. This also spares a mass move a search for each.
        let mut namesakes = gone
            .iter()
            .filter(|old| paths::name(folder).ends_with(paths::name(&old.folder)));
        let found = namesakes.find(|old| old.is_same(&new)).or_else(|| {
            let scored = gone.iter().filter_map(|old| Some((old.score(&new)?, old)));
            scored
                .rev()
                .max_by_key(|&(score, _)| score)
                .map(|(_, old)| old)
        });
        Ok(found.map(|old| old.folder.clone()))
    }

    /// Whether some list has a task with these words that it did not have at the same path.
    pub fn has_new_task(&self, finder: &Finder, description: &str) -> bool {
        let gather = || {
            let touched = match &self.changes {
                Changes::Listed(paths) => finder.around(paths.iter().copied()),
                Changes::Between(..) => finder.find(&[]),
            };
            let mut new_tasks = FxHashSet::default();
            for folder in touched.unwrap_or_default().specs {
                if self.changes.contains(&paths::join(&folder, TASKS_MD)) {
                    let [old, new] = [self.base.snapshot, self.current]
                        .map(|snapshot| Likeness::read(snapshot, &folder));
                    new_tasks.extend(new.tasks.difference(&old.tasks).cloned());
                }
            }
            new_tasks
        };
        self.new_tasks
            .get_or_init(gather)
            .contains(&plain_words(description))
    }

    /// The base's specs that have no file left at their path.
    pub fn gone_folders(&self) -> Result<impl Iterator<Item = &str>, Error> {
        Ok(self.gone()?.iter().map(|old| old.folder.as_str()))
    }

    fn gone(&self) -> Result<&[Likeness], Error> {
        let find = || {
            let mut specs = match &self.changes {
                Changes::Listed(paths) => {
                    let removed = paths
                        .iter()
                        .copied()
                        .filter(|path| paths::is_pair_file(path));
                    self.base.around(removed)?.specs
                }
                Changes::Between(..) => self.base.find(&[])?.specs,
            };
            specs.retain(|folder| {
                paths::pair_files(folder)
                    .iter()
                    .all(|file| self.current.kind(file).is_none())
            });
            Ok(specs
                .iter()
                .map(|folder| Likeness::read(self.base.snapshot, folder))
                .collect())
        };
        self.gone.get_or_init(find).as_deref().map_err(Error::clone)
    }
}

impl Likeness {
    fn read(snapshot: &dyn Snapshot, folder: &str) -> Self {
        let path = paths::join(folder, TASKS_MD);
        let content = snapshot.read(&path);
        let source = Source::new(path, content.clone());
        let list = TaskList::parse_alone(&source);
        Self {
            folder: folder.to_owned(),
            bytes: content
                .or_else(|_| snapshot.read(&paths::join(folder, TASKS_JSON)))
                .ok(),
            tasks: (0..list.tasks.len())
                .map(|task| plain_words(list.description(task)))
                .collect(),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.bytes.is_some() && self.bytes == other.bytes
    }

    /// Higher is more alike. Nothing unless they share most of the shorter list, and enough of the
    /// longer that stock phrases alone would not do.
    fn score(&self, other: &Self) -> Option<usize> {
        if self.is_same(other) {
            return Some(usize::MAX);
        }
        let shared = self.tasks.intersection(&other.tasks).count();
        let sizes = [self.tasks.len(), other.tasks.len()];
        let (shorter, longer) = (sizes[0].min(sizes[1]), sizes[0].max(sizes[1]));
        (2 * shared > shorter && 3 * shared >= longer).then_some(shared)
    }
}

//! The commits that led to what is checked, newest first. Git is started when the first question is
//! asked, and read only as far as the answers need.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Repository;
pub use super::git::FileChange;
use super::git::Log;
use crate::source::paths;

const MOST_COMMITS: usize = 5_000;
/// Of all those commits together. This bounds the memory.
const MOST_FILES: usize = 2_000_000;

pub struct Commit {
    pub id: String,
    /// How many are newer.
    pub age: usize,
    /// Seconds since the epoch.
    pub time: i64,
    pub subject: String,
    /// The first commit, or the edge of a shallow clone. It seems to add every file, in no order.
    pub is_first: bool,
    /// Whether the base lacks it. With no base, true.
    pub is_new: bool,
    pub files: Vec<Arc<str>>,
}

impl Commit {
    pub fn short_id(&self) -> &str {
        self.id.get(..7).unwrap_or(&self.id)
    }
}

pub struct History<'h> {
    repository: &'h Repository,
    tip: Option<&'h str>,
    read: Mutex<Read>,
}

#[derive(Default)]
struct Read {
    is_started: bool,
    log: Option<Log>,
    commits: Vec<Arc<Commit>>,
    /// For each path, the age of each commit that changed it.
    changes: FxHashMap<Arc<str>, Vec<(usize, FileChange)>>,
    by_name: FxHashMap<String, Vec<Arc<str>>>,
    files: usize,
    ids: FxHashSet<String>,
    /// The commits that are still to come, by whether the base holds them.
    old_ahead: FxHashSet<String>,
    new_ahead: FxHashSet<String>,
}

impl<'h> History<'h> {
    pub fn new(repository: &'h Repository, tip: Option<&'h str>, base: Option<&str>) -> Self {
        let read = Read {
            old_ahead: base.map(str::to_owned).into_iter().collect(),
            new_ahead: tip
                .filter(|_| tip != base)
                .map(str::to_owned)
                .into_iter()
                .collect(),
            ..Read::default()
        };
        Self {
            repository,
            tip,
            read: Mutex::new(read),
        }
    }

    pub fn commits(&self) -> impl Iterator<Item = Arc<Commit>> {
        (0..).map_while(|age| {
            let mut read = self.lock();
            while read.commits.len() <= age {
                self.read_on(&mut read)?;
            }
            Some(Arc::clone(&read.commits[age]))
        })
    }

    /// The commits that changed a path, among those of at most this age.
    pub fn changes_to(
        &self,
        path: &str,
        oldest: usize,
    ) -> impl Iterator<Item = (Arc<Commit>, FileChange)> {
        (0..).map_while(move |nth| {
            let mut read = self.lock();
            loop {
                if let Some(&(age, change)) =
                    read.changes.get(path).and_then(|changes| changes.get(nth))
                {
                    return (age <= oldest).then(|| (Arc::clone(&read.commits[age]), change));
                }
                if read.commits.len() > oldest {
                    return None;
                }
                self.read_on(&mut read)?;
            }
        })
    }

    /// The paths with this file name that commits of at most this age changed.
    pub fn paths_named(&self, name: &str, oldest: usize) -> Vec<Arc<str>> {
        let mut read = self.lock();
        while read.commits.len() <= oldest && self.read_on(&mut read).is_some() {}
        let named = read.by_name.get(name).into_iter().flatten();
        named
            .filter(|path| read.changes[*path][0].0 <= oldest)
            .cloned()
            .collect()
    }

    /// The newest commit that put a file at this path.
    pub fn arrival_of(&self, path: &str, oldest: usize) -> Option<(Arc<Commit>, FileChange)> {
        self.changes_to(path, oldest)
            .find(|(_, change)| matches!(change, FileChange::Added | FileChange::Moved))
    }

    /// The age of the oldest commit that the base lacks, if it lacks any.
    pub fn oldest_new(&self) -> Option<usize> {
        let mut read = self.lock();
        while !read.new_ahead.is_empty() && self.read_on(&mut read).is_some() {}
        read.commits.iter().rposition(|commit| commit.is_new)
    }

    /// Whether the questions so far have come to an end that is not the project's beginning.
    pub fn is_cut_off(&self) -> bool {
        let read = self.lock();
        let has_ended = read.is_started && read.log.is_none();
        let is_missing_some = !(read.new_ahead.is_empty() && read.old_ahead.is_empty());
        (has_ended && is_missing_some)
            || (read.commits.last().is_some_and(|commit| commit.is_first)
                && self.repository.is_shallow())
    }

    /// A file as a commit has it, unless a partial clone would have to fetch it.
    pub fn file_in(&self, commit: &Commit, path: &str) -> Option<Vec<u8>> {
        self.repository.file_at_hand(&commit.id, path)
    }

    /// Reads one more commit, if there is one.
    fn read_on(&self, read: &mut Read) -> Option<()> {
        if !std::mem::replace(&mut read.is_started, true) {
            read.log = self.repository.log(self.tip?, MOST_COMMITS);
        }
        let has_room = read.files < MOST_FILES;
        let Some(logged) = read.log.as_mut()?.next().filter(|_| has_room) else {
            read.log = None;
            return None;
        };
        let age = read.commits.len();
        let is_new = !read.old_ahead.remove(&logged.id);
        read.new_ahead.remove(&logged.id);
        read.ids.insert(logged.id.clone());
        // Where dates are equal, git may print a parent before its last child.
        for parent in logged
            .parents
            .iter()
            .filter(|parent| !read.ids.contains(*parent))
        {
            if !is_new {
                read.new_ahead.remove(parent);
                read.old_ahead.insert(parent.clone());
            } else if !read.old_ahead.contains(parent) {
                read.new_ahead.insert(parent.clone());
            }
        }
        let mut files = Vec::with_capacity(logged.files.len());
        for (path, change) in logged.files {
            let path: Arc<str> = path.into();
            let changes = read.changes.entry(Arc::clone(&path)).or_default();
            if changes.is_empty() {
                read.by_name
                    .entry(paths::name(&path).to_owned())
                    .or_default()
                    .push(Arc::clone(&path));
            }
            changes.push((age, change));
            files.push(path);
        }
        read.files += files.len();
        read.commits.push(Arc::new(Commit {
            id: logged.id,
            age,
            time: logged.time,
            subject: logged.subject,
            is_first: logged.parents.is_empty(),
            is_new,
            files,
        }));
        Some(())
    }

    fn lock(&self) -> MutexGuard<'_, Read> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

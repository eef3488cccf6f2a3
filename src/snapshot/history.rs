//! The commits that led to what is checked, newest first by ancestry. Git is started when the first
//! question is asked, and what the commits changed is read only as far as the answers need.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashMap;

pub use super::git::FileChange;
use super::git::{Ancestry, Log, LoggedCommit};
use super::{Repository, or_warn, warn};
use crate::diagnostic::Error;
use crate::source::{lock, paths};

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
    pub author: String,
    /// When it was written, which a rebase keeps. In RFC 3339, in the author's zone.
    pub author_time: String,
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

    pub fn is_revert(&self) -> bool {
        self.subject.to_lowercase().starts_with("revert")
    }

    /// A revision that names its first parent.
    pub fn parent(&self) -> String {
        format!("{}^", self.id)
    }
}

pub struct History<'h> {
    repository: &'h Repository,
    tip: Option<&'h str>,
    base: Option<&'h str>,
    known: Arc<Known>,
}

/// What has been read of one tip's history, for each base.
#[derive(Default)]
pub struct Histories(Mutex<FxHashMap<[Option<String>; 2], Arc<Known>>>);

#[derive(Default)]
struct Known {
    /// Nothing if git failed.
    ancestry: OnceLock<Option<Ancestry>>,
    read: Mutex<Read>,
}

#[derive(Default)]
struct Read {
    has_ended: bool,
    log: Option<Log>,
    commits: Vec<Arc<Commit>>,
    /// For each path, the age of each commit that changed it.
    changes: FxHashMap<Arc<str>, Vec<(usize, FileChange)>>,
    by_name: FxHashMap<String, Vec<Arc<str>>>,
    files: usize,
}

impl<'h> History<'h> {
    pub fn new(
        repository: &'h Repository,
        tip: Option<&'h str>,
        base: Option<&'h str>,
        histories: &Histories,
    ) -> Self {
        let mut all = lock(&histories.0);
        all.retain(|[other, _], _| other.as_deref() == tip);
        let known = all
            .entry([tip, base].map(|commit| commit.map(str::to_owned)))
            .or_default();
        Self {
            repository,
            tip,
            base,
            known: Arc::clone(known),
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

    /// The commits of these ages that changed a path.
    pub fn changes_to(
        &self,
        path: &str,
        ages: RangeInclusive<usize>,
    ) -> impl Iterator<Item = (Arc<Commit>, FileChange)> {
        let (mut from, oldest) = ages.into_inner();
        std::iter::from_fn(move || {
            let mut read = self.lock();
            loop {
                let all = read.changes.get(path).map_or(&[][..], Vec::as_slice);
                if let Some(&(age, change)) = all.get(all.partition_point(|&(age, _)| age < from)) {
                    from = age + 1;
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
        self.changes_to(path, 0..=oldest)
            .find(|(_, change)| matches!(change, FileChange::Added | FileChange::Moved))
    }

    /// The one with the latest date, among this commit and the older ones that changed a path.
    pub fn latest_change_to(&self, path: &str, newest: Arc<Commit>) -> Option<Arc<Commit>> {
        let all = &self.ancestry()?.commits;
        let oldest = all.iter().rposition(|other| other.time > newest.time);
        let others = self.changes_to(path, newest.age..=oldest.unwrap_or(0));
        let later = others
            .filter(|(other, change)| other.time > newest.time && *change != FileChange::Moved);
        let latest = later.map(|(other, _)| other).max_by_key(|other| other.time);
        latest.or(Some(newest))
    }

    pub fn deleted_in(&self, commit: &Commit) -> Vec<Arc<str>> {
        let read = self.lock();
        let deletion = (commit.age, FileChange::Deleted);
        let files = commit
            .files
            .iter()
            .filter(|path| read.changes[*path].contains(&deletion));
        files.cloned().collect()
    }

    pub fn is_shallow(&self) -> bool {
        self.repository.is_shallow()
    }

    /// The age of the oldest commit that the base lacks, if it lacks any.
    pub fn oldest_new(&self) -> Option<usize> {
        if self.tip == self.base {
            return None;
        }
        let all = &self.ancestry()?.commits;
        all.iter().rposition(|commit| commit.is_new)
    }

    /// Whether the questions so far have come to an end that is not the project's beginning.
    pub fn is_cut_off(&self) -> bool {
        let read = self.lock();
        match self.known.ancestry.get() {
            None => false,
            Some(None) => true,
            Some(Some(all)) if read.commits.len() < all.commits.len() => read.has_ended,
            Some(Some(all)) => all.has_more || self.repository.is_shallow(),
        }
    }

    /// A file as a revision has it, unless a partial clone would have to fetch it.
    pub fn file_in(&self, revision: &str, path: &str) -> Option<Vec<u8>> {
        self.repository.file_at_hand(revision, path)
    }

    fn ancestry(&self) -> Option<&Ancestry> {
        let tip = self.tip?;
        let ask = || self.repository.ancestry(tip, self.base, MOST_COMMITS);
        self.known
            .ancestry
            .get_or_init(|| or_warn("the history", ask()))
            .as_ref()
    }

    /// Reads one more commit, if there is one.
    fn read_on(&self, read: &mut Read) -> Option<()> {
        let ancestry = self.ancestry()?;
        let age = read.commits.len();
        let ancestor = ancestry.commits.get(age)?;
        read.has_ended |= read.files >= MOST_FILES;
        if read.has_ended {
            return None;
        }
        let logged = match self.next_logged(read, ancestry) {
            Ok(logged) => logged,
            Err(error) => {
                read.has_ended = true;
                // A partial clone may lack old trees, and we do not fetch them.
                if !self.repository.is_partial() {
                    warn(format!("cannot read the history: {}", error.message));
                }
                return None;
            }
        };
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
            id: ancestor.id.clone(),
            age,
            time: ancestor.time,
            subject: logged.subject,
            author: logged.author,
            author_time: logged.author_time,
            is_first: ancestor.is_first,
            is_new: ancestor.is_new,
            files,
        }));
        Some(())
    }

    fn next_logged(&self, read: &mut Read, ancestry: &Ancestry) -> Result<LoggedCommit, Error> {
        let mut log = match read.log.take() {
            Some(log) => log,
            None => self.repository.log(ancestry)?,
        };
        let Some(logged) = log.next() else {
            return Err(log.failure());
        };
        read.log = Some(log);
        Ok(logged)
    }

    fn lock(&self) -> MutexGuard<'_, Read> {
        lock(&self.known.read)
    }
}

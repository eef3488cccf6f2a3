//! Which snapshots a run reads, and what differs between them.

use rustc_hash::FxHashSet;

use crate::diagnostic::Error;
use crate::snapshot::{Repository, Snapshot, Stored, WorkTree};
use crate::source::ReadError;
use crate::workspace::config::Config;
use crate::workspace::discover::{Finder, Need};
use crate::workspace::project::Project;

/// By default, the work tree with no base.
#[derive(Default)]
pub struct Selection {
    pub staged: bool,
    pub rev: Option<String>,
    pub since: Option<String>,
}

pub struct Snapshots<'p> {
    pub work_tree: WorkTree<'p>,
    /// The index or a commit, when that is what is checked.
    stored: Option<Stored<'p>>,
    head: Option<Stored<'p>>,
    merge_base: Option<Stored<'p>>,
    is_staged: bool,
}

impl<'p> Snapshots<'p> {
    pub fn open(project: &'p Project, selection: &Selection) -> Result<Self, Error> {
        let work_tree = WorkTree::new(&project.root, project.repository.as_ref());
        let mut snapshots = Self {
            work_tree,
            stored: None,
            head: None,
            merge_base: None,
            is_staged: selection.staged,
        };
        let is_bare = project
            .repository
            .as_ref()
            .is_some_and(|repository| repository.work_tree.is_none());
        if is_bare && selection.rev.is_none() {
            return Err(Error::new("this repository has no work tree")
                .help("check one of its commits with --rev"));
        }
        let flags = [
            ("--staged", selection.staged),
            ("--rev", selection.rev.is_some()),
            ("--since", selection.since.is_some()),
        ];
        let Some((flag, _)) = flags.into_iter().find(|&(_, is_given)| is_given) else {
            let head = |repository| {
                Stored::commit(
                    repository,
                    Some(&Repository::resolve(repository, "HEAD").ok()??),
                )
                .ok()
            };
            snapshots.head = project.repository.as_ref().and_then(head);
            return Ok(snapshots);
        };
        let repository = project.require_repository(flag)?;
        let tip = match &selection.rev {
            Some(rev) => Some(require_commit(repository, rev)?),
            None => repository.resolve("HEAD")?,
        };
        let at_tip = Some(Stored::commit(repository, tip.as_deref())?);
        (snapshots.stored, snapshots.head) = match (&selection.rev, selection.staged) {
            (Some(_), _) => (at_tip, None),
            (None, true) => (Some(Stored::index(repository, tip.as_deref())?), at_tip),
            (None, false) => (None, at_tip),
        };
        if let Some(since) = &selection.since {
            snapshots.merge_base = Some(Stored::commit(
                repository,
                Some(&merge_base(repository, since, tip.as_deref())?),
            )?);
        }
        Ok(snapshots)
    }

    pub fn current(&self) -> &dyn Snapshot {
        self.stored
            .as_ref()
            .map_or(&self.work_tree, |stored| stored)
    }

    pub fn base(&self) -> Option<&dyn Snapshot> {
        Some(
            self.merge_base
                .as_ref()
                .or(self.head.as_ref().filter(|_| self.is_staged))?,
        )
    }

    /// `HEAD`, when the work tree is checked against a base but holds only some of the files.
    pub fn head_of_sparse_checkout(&self, project: &Project) -> Option<&dyn Snapshot> {
        let is_sparse = || {
            project
                .repository
                .as_ref()
                .is_some_and(|repository| repository.settings().is_sparse)
        };
        Some(
            self.head
                .as_ref()
                .filter(|_| self.stored.is_none() && self.merge_base.is_some() && is_sparse())?,
        )
    }

    pub fn is_staged(&self) -> bool {
        self.is_staged
    }

    pub fn finder<'f>(&'f self, config: &'f Config) -> Finder<'f> {
        let mut finder = Finder {
            snapshot: self.current(),
            ..self.disk_finder(config)
        };
        if self.is_staged {
            finder
                .witnesses
                .insert(0, (&self.work_tree, Need::Untracked));
        }
        finder
    }

    pub fn disk_finder<'f>(&'f self, config: &'f Config) -> Finder<'f> {
        let committed = [&self.head, &self.merge_base].into_iter().flatten();
        let witnesses = committed
            .map(|stored| (stored as &dyn Snapshot, Need::Committed))
            .collect();
        Finder {
            snapshot: &self.work_tree,
            config,
            witnesses,
        }
    }

    /// Nothing without a base.
    pub fn changes(&self) -> Option<Changes<'_>> {
        Some(match &self.stored {
            Some(index) if self.is_staged && self.merge_base.is_none() => {
                Changes::Listed(index.staged_paths().collect())
            }
            _ => Changes::Between(self.base()?, self.current()),
        })
    }
}

pub enum Changes<'v> {
    Listed(FxHashSet<&'v str>),
    Between(&'v dyn Snapshot, &'v dyn Snapshot),
}

impl Changes<'_> {
    pub fn contains(&self, path: &str) -> bool {
        // With `core.autocrlf` a file and its blob differ in nothing but line endings.
        let without_cr = |content: Result<Vec<u8>, ReadError>| {
            content.map(|bytes| {
                bytes
                    .into_iter()
                    .filter(|&b| b != b'\r')
                    .collect::<Vec<_>>()
            })
        };
        match self {
            Self::Listed(paths) => paths.contains(path),
            Self::Between(old, new) => {
                let (old, new) = (old.read(path), new.read(path));
                old != new && without_cr(old) != without_cr(new)
            }
        }
    }
}

const FETCH_HISTORY: &str = "this clone is shallow: run `git fetch --unshallow` and fetch the base branch \
                             (on GitHub, set `fetch-depth: 0` on actions/checkout)";

fn require_commit(repository: &Repository, revision: &str) -> Result<String, Error> {
    let help = if repository.is_shallow() {
        FETCH_HISTORY
    } else {
        "check its spelling, or `git fetch` it first"
    };
    repository.resolve(revision)?.ok_or_else(|| {
        Error::new(format!(
            "the revision `{revision}` is not in this repository"
        ))
        .help(help)
    })
}

fn merge_base(repository: &Repository, since: &str, tip: Option<&str>) -> Result<String, Error> {
    let other = require_commit(repository, since)?;
    let found = tip
        .map(|tip| repository.merge_base(&other, tip))
        .transpose()?
        .flatten();
    let help = if repository.is_shallow() {
        FETCH_HISTORY
    } else {
        "name a revision that this branch grew from"
    };
    found.ok_or_else(|| Error::new(format!("no history is shared with `{since}`")).help(help))
}

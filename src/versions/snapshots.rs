//! Which snapshots a run reads, and what differs between them.

use super::Project;
use crate::diagnostic::Error;

use crate::snapshot::{MergedBranch, Repository, Stored, Versions, WorkTree, or_warn};

/// By default, the work tree with no base.
#[derive(Default)]
pub struct Selection {
    pub staged: bool,
    pub rev: Option<String>,
    pub since: Option<String>,
    /// What `since` means if it is a date, and no revision has that name.
    pub since_time: Option<i64>,
    pub exact_base: Option<ExactBase>,
    /// With no other base, hold it against `HEAD`. A commit that `HEAD` holds already goes against its
    /// parent.
    pub needs_base: bool,
    /// For a check of the whole index while no commit is being made.
    pub manual_run: Option<ManualRun>,
}

/// A commit that is the base itself, wherever it lies, or else an empty project.
pub struct ExactBase(pub Option<String>);

/// As by `pre-commit run`. If nothing is staged, `HEAD` is no base: it would excuse every finding.
pub struct ManualRun {
    pub base: Option<String>,
}

impl Selection {
    /// The first flag that needs git.
    fn git_flag(&self) -> Option<&'static str> {
        if self.staged {
            Some("--staged")
        } else if self.rev.is_some() {
            Some("--rev")
        } else if self.since.is_some() {
            Some("--since")
        } else if self.needs_base || self.exact_base.is_some() {
            Some("comparing with HEAD")
        } else {
            None
        }
    }
}

pub struct Snapshots<'p> {
    pub work_tree: WorkTree<'p>,
    /// The index or a commit, when that is what is checked.
    stored: Option<Stored<'p>>,
    head: Option<Stored<'p>>,
    /// The base, unless that is only `HEAD` beneath the index.
    named_base: Option<Stored<'p>>,
    /// During a merge, the branches that come in.
    merged: Vec<MergedBranch<'p>>,
    is_staged: bool,
    /// Whether it is a manual run with nothing staged.
    pub is_idle: bool,
}

impl<'p> Snapshots<'p> {
    pub fn open(project: &'p Project, selection: &Selection) -> Result<Self, Error> {
        let repository = project.repository.as_ref();
        let is_bare = repository.is_some_and(|repository| repository.work_tree.is_none());
        if is_bare && selection.rev.is_none() {
            return Err(Error::new("this repository has no work tree")
                .help("check one of its commits with --rev"));
        }
        let mut snapshots = Self {
            work_tree: WorkTree::new(&project.root, repository).with_buffers(&project.buffers),
            stored: None,
            head: None,
            named_base: None,
            merged: Vec::new(),
            is_staged: selection.staged,
            is_idle: false,
        };
        match selection.git_flag() {
            Some(flag) => snapshots.open_history(project.require_repository(flag)?, selection)?,
            None => snapshots.head = repository.and_then(head_if_readable),
        }
        Ok(snapshots)
    }

    fn open_history(
        &mut self,
        repository: &'p Repository,
        selection: &Selection,
    ) -> Result<(), Error> {
        let tip = match &selection.rev {
            Some(rev) => Some(require_commit(repository, rev)?),
            None => repository.resolve("HEAD")?,
        };
        let tip = tip.as_deref();
        if selection.rev.is_some() {
            self.stored = Some(Stored::commit(repository, tip)?);
        } else {
            self.head = Some(Stored::commit(repository, tip)?);
        }
        let mut since = selection.since.as_ref();
        if selection.staged {
            let index = Stored::index(repository, tip)?;
            if let Some(run) = &selection.manual_run
                && index.staged_paths().next().is_none()
            {
                self.is_idle = true;
                since = since.or(run.base.as_ref());
            }
            self.stored = Some(index);
        }
        if let Some(ExactBase(commit)) = &selection.exact_base {
            self.named_base = Some(Stored::commit(repository, commit.as_deref())?);
        } else if let Some((name, seconds)) = since.zip(selection.since_time)
            && repository.resolve(name)?.is_none()
        {
            let commit = last_commit_before(repository, tip, seconds, name)?;
            self.named_base = Some(Stored::commit(repository, commit.as_deref())?);
            since = None;
        } else if let Some(since) = since {
            let commit = merge_base(repository, since, tip)?;
            self.named_base = Some(Stored::commit(repository, Some(&commit))?);
        } else if selection.needs_base && !selection.staged {
            let commit = match (&selection.rev, tip) {
                (Some(_), Some(tip)) => base_of_commit(repository, tip)?,
                _ => tip.map(str::to_owned),
            };
            self.named_base = Some(Stored::commit(repository, commit.as_deref())?);
        }
        if selection.rev.is_none() {
            self.open_merged(repository, since, tip)?;
        }
        Ok(())
    }

    fn open_merged(
        &mut self,
        repository: &'p Repository,
        since: Option<&String>,
        tip: Option<&str>,
    ) -> Result<(), Error> {
        let base = self.named_base.as_ref().or(self.head.as_ref());
        let Some(base) = base.and_then(|base| base.commit.clone()) else {
            return Ok(());
        };
        for head in repository.merge_heads() {
            // Against another branch, only what that branch has of it is old.
            let old = match since {
                Some(since) if repository.resolve(since)?.as_deref() != tip => {
                    repository.merge_base(&require_commit(repository, since)?, &head)?
                }
                _ => Some(head),
            };
            if let Some(old) = old {
                let fork = repository.merge_base(&base, &old)?;
                self.merged.push(MergedBranch {
                    tip: Stored::commit(repository, Some(&old))?,
                    fork: Stored::commit(repository, fork.as_deref())?,
                });
            }
        }
        Ok(())
    }

    pub fn versions(&self) -> Versions<'_> {
        let is_against_head = self.is_staged && self.named_base.is_none();
        Versions {
            current: match &self.stored {
                Some(stored) => stored,
                None => &self.work_tree,
            },
            is_commit: self.stored.is_some(),
            disk: self.is_staged.then_some(&self.work_tree),
            staged: self.stored.as_ref().filter(|_| is_against_head),
            head: self.head.as_ref(),
            tip: self.head.as_ref().or(self.stored.as_ref()),
            base: self
                .named_base
                .as_ref()
                .or(self.head.as_ref().filter(|_| is_against_head)),
            merged: &self.merged,
            is_idle: self.is_idle && is_against_head,
        }
    }
}

/// A plain check only glances at `HEAD`, so a repository that has none is no error.
fn head_if_readable(repository: &Repository) -> Option<Stored<'_>> {
    let commit = or_warn("HEAD", repository.resolve("HEAD"))??;
    or_warn("HEAD", Stored::commit(repository, Some(&commit)))
}

fn require_commit(repository: &Repository, revision: &str) -> Result<String, Error> {
    repository.resolve(revision)?.ok_or_else(|| {
        Error::new(format!(
            "the revision `{revision}` is not in this repository"
        ))
        .help(unless_shallow(
            repository,
            "check its spelling, or `git fetch` it first; --since also takes a date such as 2026-03-01 or \"2 weeks ago\"",
        ))
    })
}

fn merge_base(repository: &Repository, since: &str, tip: Option<&str>) -> Result<String, Error> {
    let other = require_commit(repository, since)?;
    if let Some(tip) = tip
        && let Some(found) = repository.merge_base(&other, tip)?
    {
        return Ok(found);
    }
    Err(
        Error::new(format!("no history is shared with `{since}`")).help(unless_shallow(
            repository,
            "name a revision that this branch grew from",
        )),
    )
}

/// Nothing if the project is younger than that.
fn last_commit_before(
    repository: &Repository,
    tip: Option<&str>,
    seconds: i64,
    date: &str,
) -> Result<Option<String>, Error> {
    let Some(tip) = tip else { return Ok(None) };
    match repository.last_commit_before(tip, seconds)? {
        None if repository.is_shallow() => Err(Error::new(format!(
            "this clone has no commit from before `{date}`"
        ))
        .help(unless_shallow(repository, ""))),
        commit => Ok(commit),
    }
}

/// Nothing for a first commit.
fn base_of_commit(repository: &Repository, commit: &str) -> Result<Option<String>, Error> {
    let shared = merge_base(repository, "HEAD", Some(commit))?;
    if shared != commit {
        return Ok(Some(shared));
    }
    let parent = format!("{commit}^");
    if repository.is_shallow() {
        return require_commit(repository, &parent).map(Some);
    }
    repository.resolve(&parent)
}

fn unless_shallow(repository: &Repository, help: &'static str) -> &'static str {
    if repository.is_shallow() {
        "this clone is shallow: run `git fetch --unshallow` and fetch the base branch \
         (on GitHub, set `fetch-depth: 0` on actions/checkout)"
    } else {
        help
    }
}

//! A repository's branches and worktrees, and where its `HEAD` has been. Only the git program is
//! asked: libgit2 creates a reflog by reading it, and cannot resolve another worktree's `HEAD`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::command::{answer, git_in_other_checkout, output};
use super::{Repository, uncommitted};
use crate::diagnostic::Error;
use crate::snapshot::or_warn;

/// One entry of `HEAD`'s reflog.
pub struct HeadMove {
    /// Where it went.
    pub commit: String,
    /// Such as `commit (amend)` or `pull --rebase (pick)`.
    action: String,
    /// As against a fast-forward to a merge that someone else made.
    is_new_merge: bool,
}

impl HeadMove {
    pub fn makes_merge(&self) -> bool {
        self.is_new_merge
    }

    pub fn is_reset(&self) -> bool {
        self.action == "reset"
    }

    pub fn starts_rebase(&self) -> bool {
        self.action.ends_with("(start)")
    }

    pub fn ends_rebase(&self) -> bool {
        self.action.ends_with("(finish)")
    }

    /// Whether it made a commit here, as against bringing commits in or going elsewhere.
    pub fn is_own_commit(&self) -> bool {
        let command = self.action.split(' ').next().unwrap_or_default();
        matches!(command, "commit" | "cherry-pick" | "revert" | "am") && !self.is_new_merge
    }
}

pub struct Branch {
    pub name: String,
    pub commit: String,
    /// In seconds since 1970.
    pub time: Option<i64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CheckoutState {
    InPlace,
    /// Its folder is not there, but it is locked, as on a drive that is unplugged.
    Away,
    /// Its folder was deleted, or moved without telling git.
    Gone,
    /// The main worktree under `--separate-git-dir`, whose folder git does not record.
    Unlocated,
}

pub struct Checkout {
    /// Canonical, if it is in place.
    pub folder: PathBuf,
    pub state: CheckoutState,
    pub is_sparse: bool,
    /// Nothing if it is detached.
    pub branch: Option<String>,
    /// Nothing before the branch's first commit.
    pub commit: Option<String>,
    /// Commits with work that it is about to put back.
    pub set_aside: Vec<String>,
}

impl Checkout {
    /// When it last got a commit or an edit, in seconds since 1970.
    pub fn last_change(&self) -> Option<i64> {
        if self.state != CheckoutState::InPlace {
            return None;
        }
        let git = || git_in_other_checkout(&self.folder);
        let committed = self.commit.as_ref().and_then(|commit| {
            let line = answer(git().args(["rev-list", "-1", "--timestamp", commit, "--"]));
            line.ok()?.split(' ').next()?.parse().ok()
        });
        let what = format!("what has changed in `{}`", self.folder.display());
        let changed = or_warn(&what, uncommitted::paths(&self.folder, &git));
        let edited = changed.into_iter().flatten().filter_map(|path| {
            let file = self.folder.join(path);
            let modified = file.symlink_metadata().ok()?.modified().ok()?;
            modified
                .duration_since(SystemTime::UNIX_EPOCH)
                .ok()?
                .as_secs()
                .try_into()
                .ok()
        });
        edited.chain(committed).max()
    }
}

impl Repository {
    /// Oldest first. Empty if git keeps no reflog here.
    pub fn head_moves(&self) -> Vec<HeadMove> {
        if matches!(self.resolve("HEAD"), Ok(None)) {
            return Vec::new();
        }
        let log = [
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--encoding=UTF-8",
            "-z",
            "--format=%H %gs",
            "HEAD",
            "--",
        ];
        let entries = or_warn("the reflog", self.program.answer(&log)).unwrap_or_default();
        let read = |entry: &str| {
            let (commit, subject) = entry.split_once(' ')?;
            Some(HeadMove {
                commit: commit.to_owned(),
                action: subject.split(':').next()?.to_owned(),
                is_new_merge: subject.starts_with("commit (merge)")
                    || subject.contains(": Merge made by"),
            })
        };
        entries.rsplit_terminator('\0').filter_map(read).collect()
    }

    /// The local branches that have commits which `head` lacks.
    pub fn unmerged_branches(&self, head: Option<&str>) -> Result<Vec<Branch>, Error> {
        let format = "--format=%(objectname) %(committerdate:unix) %(refname:lstrip=2)";
        let filter = head.map(|head| format!("--no-merged={head}"));
        let mut arguments = vec!["for-each-ref", format];
        arguments.extend(filter.as_deref());
        arguments.push("refs/heads");
        let read = |line: &str| {
            let mut words = line.split(' ');
            Some(Branch {
                commit: words.next()?.to_owned(),
                time: words.next()?.parse().ok(),
                name: words.next()?.to_owned(),
            })
        };
        Ok(self
            .program
            .answer(&arguments)?
            .lines()
            .filter_map(read)
            .collect())
    }

    pub fn other_checkouts(&self) -> Result<Vec<Checkout>, Error> {
        if !self.common_dir.join("worktrees").is_dir() {
            return Ok(Vec::new());
        }
        let listing = self.program.answer(&["worktree", "list", "--porcelain"])?;
        let mut checkouts: Vec<Checkout> =
            listing.split("\n\n").filter_map(read_checkout).collect();
        // If this worktree has moved, git lists it under the folder that it had.
        let recorded = read(&self.git_dir.join("gitdir")).unwrap_or_default();
        checkouts.retain(|checkout| match checkout.state {
            CheckoutState::InPlace => Some(&checkout.folder) != self.work_tree.as_ref(),
            CheckoutState::Unlocated => self.is_linked_worktree(),
            _ => checkout.folder.join(".git") != Path::new(&recorded),
        });
        Ok(checkouts)
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.git_dir.join("commondir").is_file()
    }
}

fn read_checkout(record: &str) -> Option<Checkout> {
    let value = |key: &str| record.lines().find_map(|line| line.strip_prefix(key));
    // A bare repository is listed too, with no `HEAD`.
    let (listed, commit) = (Path::new(value("worktree ")?), value("HEAD ")?);
    let (mut folder, mut state) = (listed.to_owned(), CheckoutState::InPlace);
    // For a submodule, and under `--separate-git-dir`, git names its own folder.
    if listed.join("HEAD").is_file() && !listed.join(".git").exists() {
        let ask = ["--git-dir=.", "config", "core.worktree"];
        match output(git_in_other_checkout(listed).args(ask)) {
            Ok(Some(work_tree)) => folder.push(work_tree),
            _ => state = CheckoutState::Unlocated,
        }
    }
    match dunce::canonicalize(&folder) {
        Ok(real) if state == CheckoutState::Unlocated || real.join(".git").exists() => {
            folder = real
        }
        _ if value("locked").is_some() => state = CheckoutState::Away,
        _ => state = CheckoutState::Gone,
    }
    let mut checkout = Checkout {
        folder,
        state,
        is_sparse: false,
        branch: value("branch refs/heads/").map(str::to_owned),
        commit: commit
            .contains(|digit| digit != '0')
            .then(|| commit.to_owned()),
        set_aside: Vec::new(),
    };
    let git_dir = checkout.git_dir();
    checkout.is_sparse = git_dir.join("info/sparse-checkout").exists();
    checkout.note_unfinished_command(&git_dir);
    Some(checkout)
}

impl Checkout {
    fn git_dir(&self) -> PathBuf {
        let dot_git = self.folder.join(".git");
        let linked =
            read(&dot_git).and_then(|text| Some(self.folder.join(text.strip_prefix("gitdir: ")?)));
        linked.unwrap_or(dot_git)
    }

    /// A rebase, or a merge that stashes, takes work out of the files until it ends.
    fn note_unfinished_command(&mut self, git_dir: &Path) {
        self.set_aside
            .extend(read(&git_dir.join("MERGE_AUTOSTASH")));
        for state in ["rebase-merge", "rebase-apply"].map(|name| git_dir.join(name)) {
            let commits = ["orig-head", "autostash"].map(|name| read(&state.join(name)));
            self.set_aside.extend(commits.into_iter().flatten());
            if let Some(branch) = read(&state.join("head-name")) {
                self.branch = branch.strip_prefix("refs/heads/").map(str::to_owned);
            }
        }
    }
}

fn read(file: &Path) -> Option<String> {
    Some(std::fs::read_to_string(file).ok()?.trim().to_owned())
}

//! A repository's branches and worktrees, and where its `HEAD` has been. Only the git program is
//! asked: libgit2 creates a reflog by reading it, and cannot resolve another worktree's `HEAD`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Repository;
use super::program::run_in_other_checkout;
use crate::diagnostic::Error;

/// One entry of `HEAD`'s reflog.
pub struct HeadMove {
    /// Where it went.
    pub commit: String,
    /// Such as `commit (amend)` or `pull --rebase (pick)`.
    action: String,
}

impl HeadMove {
    /// Whether it made a commit here, as against bringing commits in or going elsewhere.
    pub fn is_own_commit(&self) -> bool {
        let command = self.action.split(' ').next().unwrap_or_default();
        matches!(command, "commit" | "cherry-pick" | "revert" | "am")
            && !self.action.contains("(merge)")
    }
}

pub struct Branch {
    pub name: String,
    pub commit: String,
    /// In seconds since 1970.
    pub time: Option<i64>,
}

#[derive(Default)]
pub struct Checkout {
    /// Canonical.
    pub folder: PathBuf,
    /// Nothing if it is detached.
    pub branch: Option<String>,
    /// Nothing before the branch's first commit.
    pub commit: Option<String>,
}

impl Checkout {
    /// When it last got a commit or an edit, in seconds since 1970.
    pub fn last_change(&self) -> Option<i64> {
        let ask =
            |arguments: &[&str]| run_in_other_checkout(&self.folder, arguments).unwrap_or_default();
        let committed = ask(&["log", "-1", "--no-show-signature", "--format=%ct"])
            .parse()
            .ok();
        let status = ask(&[
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
        ]);
        let edited = status.split_terminator('\0').filter_map(|line| {
            let file = self.folder.join(line.get("XY ".len()..)?);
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
        let log = [
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "-z",
            "--format=%H %gs",
            "HEAD",
            "--",
        ];
        let entries = self.program.answer(&log).unwrap_or_default();
        let read = |entry: &str| {
            let (commit, subject) = entry.split_once(' ')?;
            Some(HeadMove {
                commit: commit.to_owned(),
                action: subject.split(':').next()?.to_owned(),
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

    /// The other worktrees whose folders are still there.
    pub fn other_checkouts(&self) -> Result<Vec<Checkout>, Error> {
        if self.linked_worktree_names().is_empty() {
            return Ok(Vec::new());
        }
        let listing = self.program.answer(&["worktree", "list", "--porcelain"])?;
        let mut checkouts: Vec<Checkout> =
            listing.split("\n\n").filter_map(read_checkout).collect();
        checkouts.retain(|checkout| Some(&checkout.folder) != self.work_tree.as_ref());
        Ok(checkouts)
    }

    /// What git calls each in its own folder.
    pub fn linked_worktree_names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.common_dir.join("worktrees"));
        let entries = entries.into_iter().flatten().flatten();
        entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect()
    }

    /// The same for this one. Nothing in the main worktree.
    pub fn worktree_name(&self) -> Option<String> {
        let is_linked = self.git_dir.join("commondir").is_file();
        let name = self.git_dir.file_name().filter(|_| is_linked)?;
        Some(name.to_string_lossy().into_owned())
    }
}

fn read_checkout(record: &str) -> Option<Checkout> {
    let value = |key: &str| record.lines().find_map(|line| line.strip_prefix(key));
    let folder = dunce::canonicalize(Path::new(value("worktree ")?)).ok()?;
    // A bare repository is listed too, with no `HEAD`.
    let commit = value("HEAD ")?;
    Some(Checkout {
        folder,
        branch: value("branch refs/heads/").map(str::to_owned),
        commit: commit
            .contains(|digit| digit != '0')
            .then(|| commit.to_owned()),
    })
}

//! What the repository's other worktrees and unmerged branches have taken. The lists are the only
//! record of that, since a second one would drift.

mod reach;
mod renamed;
mod search;

use std::sync::OnceLock;

use renamed::Renames;
use search::Search;

use crate::analysis::Spec;
use crate::diagnostic::Error;
use crate::discover::config::Config;
use crate::plan::Holders;
use crate::snapshot::{Branch, Checkout, Repository, Snapshot, Stored, or_warn};

pub struct Team<'r> {
    repository: &'r Repository,
    config: &'r Config,
    head: Option<String>,
    renames: Renames<'r>,
    worktrees: Vec<Worktree<'r>>,
    /// Listed after the worktrees are read, so that work is seen even as its worktree is removed.
    branches: OnceLock<Vec<(Branch, Peer<'r>)>>,
}

struct Worktree<'r> {
    checkout: Checkout,
    name: String,
    peer: Peer<'r>,
    set_aside: Vec<Peer<'r>>,
    last_change: OnceLock<Option<i64>>,
}

struct Peer<'r> {
    tip: Stored<'r>,
    /// Where it parted from this checkout.
    fork: OnceLock<Option<Stored<'r>>>,
}

impl<'r> Team<'r> {
    /// `ours` is this checkout's files.
    pub fn new(
        repository: &'r Repository,
        config: &'r Config,
        ours: &'r dyn Snapshot,
    ) -> Result<Self, Error> {
        let mut worktrees = Vec::new();
        for checkout in repository.other_checkouts()? {
            let folder = || checkout.folder.display().to_string();
            worktrees.push(Worktree {
                name: checkout.branch.clone().unwrap_or_else(folder),
                peer: Peer::new(repository, checkout.commit.as_deref())
                    .or_else(|_| Peer::new(repository, None))?,
                set_aside: checkout
                    .set_aside
                    .iter()
                    .flat_map(|commit| Peer::new(repository, Some(commit)))
                    .collect(),
                checkout,
                last_change: OnceLock::new(),
            });
        }
        Ok(Self {
            repository,
            config,
            head: repository.resolve("HEAD").ok().flatten(),
            renames: Renames::new(ours),
            worktrees,
            branches: OnceLock::new(),
        })
    }

    pub fn holders(&self, spec: &Spec) -> Holders {
        let Some(mut search) = Search::new(self, spec) else {
            return Holders::default();
        };
        for worktree in &self.worktrees {
            search.add_worktree(worktree);
        }
        for (branch, peer) in self.branches() {
            search.add_branch(&branch.name, peer);
        }
        search.holders
    }

    /// Of the holder with this name, in seconds since 1970.
    pub fn last_change(&self, name: &str) -> Option<i64> {
        let mut worktrees = self.worktrees.iter();
        let of_worktree = worktrees
            .find(|one| one.name == name)
            .and_then(|one| *one.last_change.get_or_init(|| one.checkout.last_change()));
        of_worktree.or_else(|| {
            let mut branches = self.branches().iter().map(|(branch, _)| branch);
            branches.find(|branch| branch.name == name)?.time
        })
    }

    fn branches(&self) -> &[(Branch, Peer<'r>)] {
        self.branches.get_or_init(|| {
            let all = self.repository.unmerged_branches(self.head.as_deref());
            let with_peer = |branch: Branch| {
                let peer = Peer::new(self.repository, Some(&branch.commit));
                let peer = or_warn(&format!("the claims of {}", branch.name), peer)?;
                Some((branch, peer))
            };
            or_warn("the claims of other branches", all)
                .into_iter()
                .flatten()
                .filter_map(with_peer)
                .collect()
        })
    }

    fn fork_of<'p>(&self, peer: &'p Peer<'r>) -> Option<&'p Stored<'r>> {
        let find = || {
            let commit = self
                .repository
                .merge_base(self.head.as_ref()?, peer.tip.commit.as_ref()?);
            let commit = or_warn("the history", commit)??;
            or_warn(
                "the history",
                Stored::commit(self.repository, Some(&commit)),
            )
        };
        peer.fork.get_or_init(find).as_ref()
    }
}

impl<'r> Peer<'r> {
    fn new(repository: &'r Repository, commit: Option<&str>) -> Result<Self, Error> {
        Ok(Self {
            tip: Stored::commit(repository, commit)?,
            fork: OnceLock::new(),
        })
    }
}

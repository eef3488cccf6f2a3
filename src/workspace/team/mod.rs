//! What the repository's other worktrees and unmerged branches have taken. The lists are the only
//! record of that, since a second one would drift.

mod reach;

use std::rc::Rc;
use std::sync::OnceLock;

use reach::Reaches;
use rustc_hash::FxHashMap;

use super::config::Config;
use super::discover::Finder;
use crate::analysis::Spec;
use crate::diagnostic::Error;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, TaskIndex};
use crate::plan::{Holder, Holders, Reach};
use crate::snapshot::{Branch, Checkout, Repository, Snapshot, Stored, WorkTree};
use crate::source::SpecId;

pub struct Team<'r> {
    repository: &'r Repository,
    config: &'r Config,
    head: Option<String>,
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
    pub fn new(repository: &'r Repository, config: &'r Config) -> Result<Self, Error> {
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
            worktrees,
            branches: OnceLock::new(),
        })
    }

    pub fn holders(&self, spec: &Spec) -> Holders {
        let Some(mut search) = Search::new(self, spec) else {
            return Holders::default();
        };
        for Worktree {
            checkout,
            name,
            peer,
            set_aside,
            ..
        } in &self.worktrees
        {
            let on_disk = search.read(&WorkTree::new(&checkout.folder, None));
            let reaches = on_disk.or_else(|| search.read(&peer.tip));
            search.add(name, peer, reaches, Reach::Started);
            for peer in set_aside {
                let reaches = search.read(&peer.tip);
                search.add(name, peer, reaches, Reach::Started);
            }
        }
        for (branch, peer) in self.branches() {
            let reaches = search.read(&peer.tip);
            search.add(&branch.name, peer, reaches, Reach::Finished);
        }
        search.holders
    }

    /// Of the holder with this name, in seconds since 1970.
    pub fn last_change(&self, name: &str) -> Option<i64> {
        match self.worktrees.iter().find(|worktree| worktree.name == name) {
            Some(worktree) => *worktree
                .last_change
                .get_or_init(|| worktree.checkout.last_change()),
            None => {
                self.branches()
                    .iter()
                    .find(|(branch, _)| branch.name == name)?
                    .0
                    .time
            }
        }
    }

    fn branches(&self) -> &[(Branch, Peer<'r>)] {
        self.branches.get_or_init(|| {
            let all = self.repository.unmerged_branches(self.head.as_deref());
            let with_peer = |branch: Branch| {
                let peer = Peer::new(self.repository, Some(&branch.commit)).ok()?;
                Some((branch, peer))
            };
            all.into_iter().flatten().filter_map(with_peer).collect()
        })
    }

    fn fork_of<'p>(&self, peer: &'p Peer<'r>) -> Option<&'p Stored<'r>> {
        let find = || {
            let commit = self
                .repository
                .merge_base(self.head.as_ref()?, peer.tip.commit.as_ref()?);
            Stored::commit(self.repository, Some(&commit.ok()??)).ok()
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

/// The holders of one spec's tasks, as they are found.
struct Search<'s, 'r> {
    team: &'s Team<'r>,
    id: &'s SpecId,
    ours: &'s TaskList<'s>,
    /// The tasks that could be taken.
    open: FxHashMap<ListIndex, TaskIndex>,
    /// By the blobs of its files, which most branches share.
    versions: FxHashMap<Vec<Option<String>>, Option<Rc<Reaches>>>,
    holders: Holders,
}

impl<'s, 'r> Search<'s, 'r> {
    fn new(team: &'s Team<'r>, spec: &'s Spec<'s>) -> Option<Self> {
        let tasks = &spec.tasks;
        let open: FxHashMap<ListIndex, TaskIndex> = tasks
            .indices()
            .filter(|&task| tasks.tree.is_leaf(task) && !tasks.all[task].is_done())
            .filter_map(|task| Some((spec.markdown_task(task)?, task)))
            .collect();
        if open.is_empty() || spec.is_archived() {
            return None;
        }
        Some(Self {
            team,
            id: spec.id(),
            ours: spec.sound_list()?,
            open,
            versions: FxHashMap::default(),
            holders: Holders::default(),
        })
    }

    /// The spec at the same path, or else in an archive.
    fn read(&mut self, snapshot: &dyn Snapshot) -> Option<Rc<Reaches>> {
        let finder = Finder::new(snapshot, self.team.config);
        let id = match finder.has_spec(self.id) {
            true => self.id.clone(),
            false => finder.archived_copies(self.id).pop()?,
        };
        let read = || reach::of_version(&finder.read_spec(&id), self.ours).map(Rc::new);
        let blobs: Vec<Option<String>> = id.files().map(|file| snapshot.stored_id(&file)).collect();
        if blobs[0].is_none() {
            return read();
        }
        self.versions.entry(blobs).or_insert_with(read).clone()
    }

    fn add(&mut self, name: &str, peer: &Peer<'r>, reaches: Option<Rc<Reaches>>, least: Reach) {
        let mut news = Vec::new();
        for (listed, &reach) in reaches.as_deref().into_iter().flatten() {
            if let Some(&task) = self.open.get(listed)
                && reach >= least
                && self
                    .holders
                    .get(&task)
                    .is_none_or(|holder| holder.reach < reach)
            {
                news.push((listed, task, reach));
            }
        }
        // Finding the fork may mean a long walk, so it is left until it matters.
        if news.is_empty() {
            return;
        }
        let before = self.team.fork_of(peer).and_then(|fork| self.read(fork));
        for (listed, task, reach) in news {
            if before.as_ref().and_then(|before| before.get(listed)) != Some(&reach) {
                let name = name.to_owned();
                self.holders.insert(task, Holder { name, reach });
            }
        }
    }
}

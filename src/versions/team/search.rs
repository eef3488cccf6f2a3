//! Finds the holders of one spec's tasks.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::reach::{self, Version};
use super::renamed::Range;
use super::{Peer, Team, Worktree};
use crate::analysis::Spec;
use crate::diagnostic::Error;
use crate::discover::Finder;
use crate::discover::moves::Fingerprint;
use crate::formats::list::TaskList;
use crate::model::{ListIndex, TaskIndex};
use crate::plan::{Holder, Holders, Reach};
use crate::snapshot::{CheckoutState, Snapshot, Stored, WorkTree, or_warn, warn};
use crate::source::SpecId;

pub struct Search<'s, 'r> {
    team: &'s Team<'r>,
    id: &'s SpecId,
    ours: &'s TaskList<'s>,
    fingerprint: OnceCell<Fingerprint>,
    /// The tasks that could be taken.
    open: FxHashMap<ListIndex, TaskIndex>,
    /// By the blobs of its files, which most branches share.
    versions: FxHashMap<Vec<Option<String>>, Rc<Version>>,
    /// By the fork and the spec's files. Most branches share both, and each answer takes a git process.
    our_ticks: FxHashMap<(String, Vec<String>), Rc<Ticks>>,
    pub holders: Holders,
}

/// Our spec, as another checkout or a commit has it.
struct Theirs {
    id: SpecId,
    /// Whether only its tasks say that it is the same spec.
    is_renamed: bool,
    version: Rc<Version>,
}

/// Someone who may hold tasks.
#[derive(Clone, Copy)]
struct Claimant<'c, 'r> {
    name: &'c str,
    peer: &'c Peer<'r>,
    /// How far a task must have come to count as taken.
    least: Reach,
    range: Range,
}

/// For each task that is open here, the commits that ticked it.
type Ticks = FxHashMap<ListIndex, Vec<String>>;

impl<'s, 'r> Search<'s, 'r> {
    pub fn new(team: &'s Team<'r>, spec: &'s Spec<'s>) -> Option<Self> {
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
            fingerprint: OnceCell::new(),
            open,
            versions: FxHashMap::default(),
            our_ticks: FxHashMap::default(),
            holders: Holders::default(),
        })
    }

    pub fn add_worktree(&mut self, worktree: &Worktree<'r>) {
        let Worktree { checkout, name, .. } = worktree;
        let claimant = Claimant {
            name,
            peer: &worktree.peer,
            least: Reach::Started,
            range: Range::Project,
        };
        let folder = checkout.folder.display().to_string();
        let unread = |why: &str| warn(format!("cannot read the claims of {name}: {why}"));
        match checkout.state {
            CheckoutState::InPlace => {
                let disk = WorkTree::new(&checkout.folder, None);
                // A walk of the disk would enter its build folders, so its last commit is searched instead.
                let on_disk = self.read(&disk, &folder, Range::Neighbours).or_else(|| {
                    let committed = self.read_commit(&worktree.peer.tip, Range::Project)?;
                    let finder = Finder::new(&disk, self.team.config);
                    finder.has_spec(&committed.id).then(|| Theirs {
                        version: self.version(&finder, &committed.id),
                        ..committed
                    })
                });
                if let Some(theirs) = &on_disk {
                    self.add(claimant, theirs);
                }
                if !on_disk.as_ref().is_some_and(|it| it.version.has_tasks) {
                    let is_committed = self.add_tip(claimant);
                    if is_committed && on_disk.is_none() && !checkout.is_sparse {
                        self.warn_unread(name, &format!("it is missing from `{folder}`"));
                    }
                }
            }
            CheckoutState::Away => {
                unread(&format!("its locked worktree is not at `{folder}`"));
                self.add_tip(claimant);
            }
            CheckoutState::Unlocated => {
                unread(
                    "git does not record where the main worktree is. Run `git config core.worktree \"$PWD\"` there",
                );
                self.add_tip(claimant);
            }
            CheckoutState::Gone => unread(&format!(
                "its worktree is not at `{folder}`. Run `git worktree repair` in it if it has moved, or else `git worktree prune`"
            )),
        }
        for peer in &worktree.set_aside {
            self.add_tip(Claimant { peer, ..claimant });
        }
    }

    pub fn add_branch(&mut self, name: &str, peer: &Peer<'r>) {
        self.add_tip(Claimant {
            name,
            peer,
            least: Reach::Finished,
            range: Range::Neighbours,
        });
    }

    /// Returns whether the claimant's last commit has the spec.
    fn add_tip(&mut self, claimant: Claimant<'_, 'r>) -> bool {
        let theirs = self.read_commit(&claimant.peer.tip, claimant.range);
        theirs.map(|theirs| self.add(claimant, &theirs)).is_some()
    }

    fn add(&mut self, claimant: Claimant<'_, 'r>, theirs: &Theirs) {
        let mut news = Vec::new();
        for (&listed, &reach) in &theirs.version.reaches {
            if let Some(&task) = self.open.get(&listed)
                && reach >= claimant.least
                && self
                    .holders
                    .get(&task)
                    .is_none_or(|holder| holder.reach < reach)
            {
                news.push((listed, task, reach));
            }
        }
        // Finding the fork may mean a long walk, so it is left until it matters.
        if news.is_empty() && theirs.version.fault.is_none() {
            return;
        }
        let fork = self.team.fork_of(claimant.peer);
        let before = fork.and_then(|fork| self.read_commit(fork, claimant.range));
        // Two lists that were written apart are two specs, however alike.
        if theirs.is_renamed && before.is_none() {
            return;
        }
        let old = before.as_ref().map(|before| &*before.version);
        if let Some(fault) = theirs.version.fault
            && old.is_none_or(|old| old.fault != Some(fault))
        {
            self.warn_unread(claimant.name, fault);
        }
        news.retain(|(listed, _, reach)| {
            old.and_then(|old| old.reaches.get(listed)) != Some(reach)
        });
        let mut merged = Vec::new();
        if news.iter().any(|(.., reach)| *reach == Reach::Finished) {
            let ids = [self.id, &theirs.id].into_iter();
            let ids = ids.chain(before.as_ref().map(|before| &before.id));
            let files: Vec<String> = ids.flat_map(SpecId::files).collect();
            merged =
                or_warn("the history", self.merged_ticks(claimant, &files)).unwrap_or_default();
        }
        for (listed, task, reach) in news {
            if reach != Reach::Finished || !merged.contains(&listed) {
                let name = claimant.name.to_owned();
                self.holders.insert(task, Holder { name, reach });
            }
        }
    }

    /// The tasks whose ticks came here by a squash or a cherry-pick, which ancestry does not show. Our
    /// history then has the tick, and a change to one of the files that they had changed by then.
    fn merged_ticks(
        &mut self,
        claimant: Claimant<'_, 'r>,
        spec_files: &[String],
    ) -> Result<Vec<ListIndex>, Error> {
        let Team {
            repository, head, ..
        } = self.team;
        let fork = self.team.fork_of(claimant.peer);
        let fork = fork.and_then(|fork| fork.commit.as_deref());
        let (Some(fork), Some(head), Some(tip)) = (fork, head, &claimant.peer.tip.commit) else {
            return Ok(Vec::new());
        };
        let key = (fork.to_owned(), spec_files.to_vec());
        let ours = match self.our_ticks.get(&key) {
            Some(known) => Rc::clone(known),
            None => Rc::new(self.ticks_between(fork, head, spec_files, claimant.range)?),
        };
        self.our_ticks.insert(key, Rc::clone(&ours));
        if ours.is_empty() {
            return Ok(Vec::new());
        }
        let theirs = self.ticks_between(fork, tip, spec_files, claimant.range)?;
        let work = |commit: &str| {
            let mut paths = repository.changed_paths(fork, Some(commit))?;
            paths.retain(|path| !spec_files.contains(path));
            Ok::<_, Error>(paths)
        };
        let mut merged = Vec::new();
        for (task, their_ticks) in theirs {
            // Each tick of theirs needs one of ours, or else they have done the task again.
            let our_ticks = ours.get(&task).map_or(&[][..], Vec::as_slice);
            let (Some(our_tick), Some(their_tick)) = (our_ticks.last(), their_ticks.last()) else {
                continue;
            };
            if our_ticks.len() >= their_ticks.len() {
                let (our_work, their_work) = (work(our_tick)?, work(their_tick)?);
                if their_work.is_empty() || their_work.iter().any(|path| our_work.contains(path)) {
                    merged.push(task);
                }
            }
        }
        Ok(merged)
    }

    /// Of the commits after `fork`.
    fn ticks_between(
        &mut self,
        fork: &str,
        tip: &str,
        spec_files: &[String],
        range: Range,
    ) -> Result<Ticks, Error> {
        let repository = self.team.repository;
        let mut ticks = Ticks::default();
        let mut previous = Rc::<Version>::default();
        for commit in repository.commits_changing(spec_files, fork, tip)? {
            let stored = Stored::commit(repository, Some(&commit))?;
            let Some(Theirs { version, .. }) = self.read_commit(&stored, range) else {
                continue;
            };
            for (task, &reach) in &version.reaches {
                if reach == Reach::Finished
                    && self.open.contains_key(task)
                    && previous.reaches.get(task) != Some(&reach)
                {
                    ticks.entry(*task).or_default().push(commit.clone());
                }
            }
            previous = version;
        }
        Ok(ticks)
    }

    fn read_commit(&mut self, commit: &Stored, range: Range) -> Option<Theirs> {
        self.read(commit, commit.commit.as_deref()?, range)
    }

    /// The spec at the same path, or else in an archive, or else under another name.
    fn read(&mut self, snapshot: &dyn Snapshot, name: &str, range: Range) -> Option<Theirs> {
        let finder = Finder::new(snapshot, self.team.config);
        let known = match finder.has_spec(self.id) {
            true => Some(self.id.clone()),
            false => finder.archived_copies(self.id).pop(),
        };
        let is_renamed = known.is_none();
        let id = known.or_else(|| {
            let renames = &self.team.renames;
            let read = || Fingerprint::read(renames.ours, self.id);
            renames.find(self.fingerprint.get_or_init(read), &finder, name, range)
        })?;
        Some(Theirs {
            version: self.version(&finder, &id),
            id,
            is_renamed,
        })
    }

    fn version(&mut self, finder: &Finder, id: &SpecId) -> Rc<Version> {
        let read = || {
            Rc::new(reach::of_version(
                &finder.read_version(id, self.ours),
                self.ours,
            ))
        };
        let blobs: Vec<Option<String>> = id
            .files()
            .map(|file| finder.snapshot.stored_id(&file))
            .collect();
        match blobs[0] {
            Some(_) => Rc::clone(self.versions.entry(blobs).or_insert_with(read)),
            None => read(),
        }
    }

    fn warn_unread(&self, name: &str, why: &str) {
        let spec = self.id.path();
        warn(format!("cannot read the claims of {name} on {spec}: {why}"));
    }
}

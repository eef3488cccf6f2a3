//! What one session of an agent has been told, and the one guard against loops.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::AgentEvent;
use crate::commands::{Bookmark, Project};
use crate::diagnostic::{Finding, Level};
use crate::storage::memory::Memory;
use crate::storage::store::digest;

const MOST_TIMES_RUNNING: u32 = 3;

/// One identity of a finding, which outlasts a change to its line or its wording.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    checkout: String,
    finding: String,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Record {
    /// By checkout.
    notes: BTreeMap<String, Note>,
    /// The findings that were there at the start.
    standing: BTreeSet<Key>,
    /// If so, a worktree that has no note was made while the session ran.
    has_started: bool,
    agent: Listener,
    subagents: BTreeMap<String, Listener>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Note {
    bookmark: Bookmark,
    /// If not, it moves on at each stop.
    is_of_start: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Listener {
    told: BTreeSet<Key>,
    times_running: u32,
    /// It was sent back for these as often as it may be.
    given_up: BTreeSet<Key>,
}

/// Other hooks of the same session wait until this is dropped.
pub struct Session<'e> {
    event: &'e AgentEvent,
    memory: Memory,
    record: Record,
    /// What this stop has to tell.
    due: BTreeSet<Key>,
}

impl<'e> Session<'e> {
    /// An event with no session id counts for the checkout.
    pub fn open(project: &Project, event: &'e AgentEvent) -> Self {
        let id = event
            .session()
            .map_or_else(|| checkout(project), str::to_owned);
        let memory = Memory::of_session(project, &id);
        Self {
            event,
            record: memory.recall(),
            memory,
            due: BTreeSet::new(),
        }
    }

    /// A session keeps its first note.
    pub fn wants_note(&self, project: &Project) -> bool {
        let is_another = self.event.session().is_none() && !self.event.is_resumed();
        is_another || !self.record.notes.contains_key(&checkout(project))
    }

    pub fn take_note(&mut self, project: &Project, standing: &[Finding]) {
        let note = Note {
            bookmark: Bookmark::now(project),
            is_of_start: true,
        };
        let record = &mut self.record;
        record.notes.insert(checkout(project), note);
        record.has_started = true;
        // It may go on to work in one of these, or send a subagent there.
        for (root, bookmark) in Bookmark::of_other_checkouts(project) {
            let is_of_start = true;
            record.notes.entry(digest(&root)).or_insert(Note {
                bookmark,
                is_of_start,
            });
        }
        // What stands in a resumed session may be its own doing.
        if !self.event.is_resumed() {
            record
                .standing
                .extend(standing.iter().flat_map(|finding| keys(project, finding)));
        }
    }

    /// Where its work in this checkout began, if that is known.
    pub fn bookmark(&self, project: &Project) -> Option<Bookmark> {
        if let Some(note) = self.record.notes.get(&checkout(project)) {
            return Some(note.bookmark.clone());
        }
        let is_new = self.record.has_started && project.repository.as_ref()?.is_linked_worktree();
        is_new.then(|| Bookmark::first(project))?
    }

    /// Keeps those of a checkout's findings that are to be told now.
    pub fn sift(&mut self, project: &Project, findings: &mut Vec<Finding>) {
        self.forget_mended(project, findings);
        findings.retain(|finding| self.is_due(keys(project, finding).collect(), finding.level));
        let follows_stops = match self.record.notes.get(&checkout(project)) {
            Some(note) => !note.is_of_start,
            None => self.bookmark(project).is_none(),
        };
        if follows_stops && self.event.subagent().is_none() {
            let note = Note {
                bookmark: Bookmark::now(project),
                is_of_start: false,
            };
            self.record.notes.insert(checkout(project), note);
        }
    }

    /// The same for a fault that keeps the check from running.
    pub fn is_trouble_due(&mut self, project: &Project) -> bool {
        self.is_due(vec![trouble_key(project)], Level::Error)
    }

    /// To be asked once, when all is sifted.
    pub fn may_send_back(&mut self) -> bool {
        let due = std::mem::take(&mut self.due);
        let listener = self.listener();
        if listener.times_running < MOST_TIMES_RUNNING && !due.is_subset(&listener.given_up) {
            listener.times_running += 1;
            return true;
        }
        listener.times_running = 0;
        listener
            .given_up
            .extend(due.intersection(&listener.told).cloned());
        false
    }

    pub fn note_told(&mut self, project: &Project, findings: &[&Finding]) {
        let told = findings.iter().flat_map(|finding| keys(project, finding));
        self.listener().told.extend(told);
    }

    pub fn note_trouble_told(&mut self, project: &Project) {
        self.listener().told.insert(trouble_key(project));
    }

    pub fn close(self) {
        self.memory.keep(&self.record);
    }

    /// A warning is told once, and an error once a turn.
    fn is_due(&mut self, keys: Vec<Key>, level: Level) -> bool {
        let are_all_in = |set: &BTreeSet<Key>| keys.iter().all(|key| set.contains(key));
        let is_excused = are_all_in(&self.record.standing)
            || (level == Level::Warning && are_all_in(&self.record.agent.told));
        let was_told = are_all_in(&self.listener().told);
        let is_due = if self.event.is_repeat() {
            // With no id, what this session was told cannot be known.
            self.event.session().is_some() && !was_told
        } else {
            level == Level::Error || !was_told
        };
        if is_due && !is_excused {
            self.due.extend(keys);
        }
        is_due && !is_excused
    }

    /// A finding that goes and comes back is told again.
    fn forget_mended(&mut self, project: &Project, findings: &[Finding]) {
        let own = checkout(project);
        let there: BTreeSet<Key> = findings
            .iter()
            .flat_map(|finding| keys(project, finding))
            .collect();
        let stands = |key: &Key| key.checkout != own || there.contains(key);
        // Someone else's edit may only be in a stash for now.
        let mut repository = project.repository.iter();
        let may_come_back = !self.record.standing.iter().all(stands)
            && repository.any(|repository| matches!(repository.resolve("refs/stash"), Ok(Some(_))));
        if !may_come_back {
            self.record.standing.retain(stands);
        }
        let listener = self.listener();
        listener.told.retain(stands);
        listener.given_up.retain(stands);
    }

    fn listener(&mut self) -> &mut Listener {
        match self.event.subagent() {
            Some(id) => self.record.subagents.entry(digest(id)).or_default(),
            None => &mut self.record.agent,
        }
    }
}

fn checkout(project: &Project) -> String {
    digest(&project.root)
}

fn keys(project: &Project, finding: &Finding) -> impl Iterator<Item = Key> {
    finding.identities().map(|identity| Key {
        checkout: checkout(project),
        finding: digest(identity),
    })
}

fn trouble_key(project: &Project) -> Key {
    Key {
        checkout: checkout(project),
        finding: String::new(),
    }
}

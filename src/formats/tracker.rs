//! A file in which a tool keeps the status of many lists a second time.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ALL;
use crate::source::{Source, Span, SpecId};

/// How far a whole story or track has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Backlog,
    Ready,
    InProgress,
    Review,
    Done,
    Blocked,
}

pub struct TrackerEntry {
    /// The [keys](Tracker::key_of) of the specs that it may mean.
    pub keys: Vec<String>,
    /// For a spec that goes by [its number](Tracker::number_of).
    pub number: Option<String>,
    /// Where it names its spec.
    pub name: Span,
    /// Nothing for a word that we do not know.
    pub stage: Option<Stage>,
    /// Of that word or mark.
    pub span: Span,
}

/// The stage that a list states for itself.
#[derive(Clone, Copy)]
pub struct OwnStage {
    pub stage: Stage,
    pub span: Span,
    /// One that the tool has the tracker give beside it on purpose.
    pub also_fits: Option<Stage>,
}

pub trait Tracker: Sync {
    fn is_its_file(&self, path: &str) -> bool;

    /// Where a spec's tracker may lie, nearest first.
    fn files_for(&self, spec: &SpecId) -> Vec<String>;

    fn entries(&self, file: &Source) -> Vec<TrackerEntry>;

    /// The word for a stage, to take the place of the one at `old` in the tracker or in a list.
    fn spell(&self, stage: Stage, file: &Source, old: Span) -> String;

    /// What an entry calls the spec.
    fn key_of<'s>(&self, spec: &'s SpecId) -> &'s str;

    /// If no entry has the spec's key, the only entry with this number is the spec's.
    fn number_of(&self, _spec: &SpecId) -> Option<String> {
        None
    }

    /// Whether a file of this name, near the tracker, may be a list with no entry of its own name.
    fn may_lack_key(&self, _spec: &SpecId) -> bool {
        false
    }

    /// Whether an entry is all that makes a file a list. Then it may come before its file; otherwise
    /// it should lead somewhere.
    fn declares_lists(&self) -> bool;
}

/// What a spec's tracker says of it.
#[derive(Clone)]
pub struct Tracked {
    pub file: Arc<Source>,
    pub stage: Option<Stage>,
    pub span: Span,
}

fn all() -> impl Iterator<Item = &'static dyn Tracker> {
    ALL.iter().filter_map(|format| format.tracker())
}

pub fn at(path: &str) -> Option<&'static dyn Tracker> {
    all().find(|tracker| tracker.is_its_file(path))
}

pub fn files_for(spec: &SpecId) -> impl Iterator<Item = String> {
    all().flat_map(|tracker| tracker.files_for(spec))
}

/// One tracker's file, read once for all its specs.
pub struct Registry {
    pub tracker: &'static dyn Tracker,
    pub file: Arc<Source>,
    pub entries: Vec<TrackerEntry>,
    /// Of repeated entries the last counts, as for most YAML readers.
    by_key: FxHashMap<String, usize>,
    /// Nothing for a number that several keys share.
    by_number: FxHashMap<String, Option<usize>>,
}

impl Registry {
    pub fn new(tracker: &'static dyn Tracker, file: Arc<Source>) -> Self {
        let entries = tracker.entries(&file);
        let mut by_key = FxHashMap::default();
        for (index, entry) in entries.iter().enumerate() {
            by_key.extend(entry.keys.iter().map(|key| (key.clone(), index)));
        }
        let mut by_number = FxHashMap::default();
        for &index in by_key.values() {
            if let Some(number) = entries[index].number.clone() {
                let slot = by_number.entry(number);
                slot.and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        Self {
            tracker,
            file,
            entries,
            by_key,
            by_number,
        }
    }

    pub fn has_key_of(&self, spec: &SpecId) -> bool {
        self.by_key.contains_key(self.tracker.key_of(spec))
    }

    pub fn entry_for(&self, spec: &SpecId) -> Option<&TrackerEntry> {
        let by_key = self.by_key.get(self.tracker.key_of(spec)).copied();
        let index = by_key.or_else(|| *self.by_number.get(&self.tracker.number_of(spec)?)?)?;
        Some(&self.entries[index])
    }
}

//! A file in which a tool keeps the status of many lists a second time.

use std::sync::Arc;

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
}

pub struct Entry {
    /// The specs that it may mean, of which one should be there.
    pub specs: Vec<SpecId>,
    /// Where it names them.
    pub name: Span,
    /// Nothing for a word that we do not know.
    pub stage: Option<Stage>,
    /// Of that word or mark.
    pub span: Span,
}

/// The stage that a list states for itself.
pub struct OwnStage {
    pub stage: Stage,
    pub span: Span,
    /// One that the tool has the tracker give beside it on purpose.
    pub also_fits: Option<Stage>,
}

pub trait Tracker: Sync {
    fn is_its_file(&self, path: &str) -> bool;

    /// Where a spec's would lie.
    fn file_for(&self, spec: &SpecId) -> Option<String>;

    fn entries(&self, file: &Source) -> Vec<Entry>;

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

pub fn file_for(spec: &SpecId) -> Option<String> {
    all().find_map(|tracker| tracker.file_for(spec))
}

/// Of repeated entries the last counts, as for most YAML readers.
pub fn entry_for(spec: &SpecId, file: Arc<Source>) -> Option<Tracked> {
    let entries = at(&file.path)?.entries(&file);
    let Entry { stage, span, .. } = entries
        .into_iter()
        .rfind(|entry| entry.specs.contains(spec))?;
    Some(Tracked { file, stage, span })
}

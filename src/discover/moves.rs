//! Follows a spec to the path that it had in an earlier snapshot.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::snapshot::Snapshot;
use crate::source::{ReadError, Source, SpecId};
use crate::syntax::markdown::plain_words;

/// How many lists one task may suggest. A stock phrase stands in all, and would make a mass move
/// quadratic.
const MOST_SUGGESTIONS: usize = 16;

/// What tells a list again after a move.
pub struct Fingerprint {
    pub id: SpecId,
    /// A hash of the list, or of the JSON if it is alone.
    content: Option<u64>,
    pub tasks: FxHashSet<String>,
}

/// The specs that have no file left at their path.
#[derive(Default)]
pub struct VanishedSpecs {
    pub specs: Vec<Fingerprint>,
    by_name: FxHashMap<String, Vec<usize>>,
    by_content: FxHashMap<u64, usize>,
    by_task: FxHashMap<String, Vec<usize>>,
}

impl VanishedSpecs {
    pub fn new(specs: Vec<Fingerprint>) -> Self {
        let mut gone = Self::default();
        for (index, spec) in specs.iter().enumerate() {
            let name = spec.id.name().to_owned();
            gone.by_name.entry(name).or_default().push(index);
            if let Some(content) = spec.content {
                gone.by_content.entry(content).or_insert(index);
            }
            for task in &spec.tasks {
                gone.by_task.entry(task.clone()).or_default().push(index);
            }
        }
        Self { specs, ..gone }
    }

    /// The one that is most like it, and of equals one with its name.
    pub fn origin_of(&self, new: &Fingerprint) -> Option<&SpecId> {
        // Archiving may put a date before the name, or a word after it.
        let name = new.id.name();
        let cuts = name.match_indices(['-', '_', '.']).map(|(at, _)| at);
        let parts = cuts.flat_map(|at| [&name[at + 1..], &name[..at]]);
        let namesakes: FxHashSet<usize> = parts
            .chain([name])
            .filter_map(|part| self.by_name.get(part))
            .flat_map(|specs| specs.iter().take(MOST_SUGGESTIONS).copied())
            .collect();
        let mut candidates = namesakes.clone();
        candidates.extend(
            new.content
                .and_then(|content| self.by_content.get(&content)),
        );
        for specs in new.tasks.iter().filter_map(|task| self.by_task.get(task)) {
            candidates.extend(specs.iter().take(MOST_SUGGESTIONS));
        }
        let scored = candidates.into_iter().filter_map(|index| {
            let score = self.specs[index].likeness(new)?;
            Some((score, namesakes.contains(&index), Reverse(index)))
        });
        let (.., Reverse(best)) = scored.max()?;
        Some(&self.specs[best].id)
    }
}

/// A task that is struck through, perhaps with a reason, is known by the words that it had.
fn words_before_strike(list: &TaskList, task: ListIndex) -> String {
    let words = list.description(task);
    let written = list.text(list.entry(task).description.span);
    match written
        .rsplit_once("~~")
        .filter(|_| list.is_withdrawn(task))
    {
        Some((struck, _)) => plain_words(&struck.replace("~~", "")),
        None => plain_words(words),
    }
}

impl Fingerprint {
    pub fn read(snapshot: &dyn Snapshot, id: &SpecId) -> Self {
        Self::of(id.clone(), snapshot.read(id.list()), || {
            snapshot.read(&id.twin()?).ok()
        })
    }

    pub fn of(
        id: SpecId,
        content: Result<Vec<u8>, ReadError>,
        twin: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Self {
        let source = Source::new(id.list().to_owned(), content.clone());
        let list = TaskList::parse_alone(&source);
        let bytes = content.ok().or_else(twin);
        Self {
            id,
            content: bytes.map(|bytes| FxBuildHasher.hash_one(bytes)),
            tasks: list
                .indices()
                .map(|task| words_before_strike(&list, task))
                .collect(),
        }
    }

    /// Higher is more alike. Nothing unless they share most of the shorter list, and enough of the
    /// longer that stock phrases alone would not do.
    fn likeness(&self, other: &Self) -> Option<usize> {
        let shared = self.tasks.intersection(&other.tasks).count();
        if self.content.is_some() && self.content == other.content {
            return Some(shared);
        }
        let sizes = [self.tasks.len(), other.tasks.len()];
        let (shorter, longer) = (sizes[0].min(sizes[1]), sizes[0].max(sizes[1]));
        (2 * shared > shorter && 3 * shared >= longer).then_some(shared)
    }
}

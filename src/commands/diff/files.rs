//! What backs each tick. These are facts for a reviewer, and no rule.

use serde::Serialize;

use super::SpecDiff;
use crate::evidence::Places;
use crate::formats;
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::snapshot::{Changes, Lookup};

#[derive(Clone, Serialize)]
pub struct FileFact {
    pub path: String,
    pub state: FileState,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileState {
    Added,
    Changed,
    Untouched,
    Empty,
    Deleted,
    Missing,
}

impl FileState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Untouched => "untouched",
            Self::Empty => "empty",
            Self::Deleted => "deleted",
            Self::Missing => "missing",
        }
    }
}

pub fn of_task(list: &TaskList, task: ListIndex, places: Places) -> Vec<FileFact> {
    let lookup = places.lookup;
    let fact = |named: &str| {
        let Some(path) = places.find(named) else {
            let mut meanings = places.meanings(named).into_iter();
            return match meanings.find(|path| lookup.is_in_base(path)) {
                Some(path) => (path, FileState::Deleted),
                None => (named.to_owned(), FileState::Missing),
            };
        };
        let current = lookup.versions.current;
        let state = match lookup.versions.base {
            // A sparse checkout may leave it out.
            _ if current.kind(&path).is_none() => FileState::Untouched,
            _ if current.is_empty(&path) => FileState::Empty,
            Some(base) if lookup.is_in_base(&path) => {
                if Changes::between(base, current).contains(&path) {
                    FileState::Changed
                } else {
                    FileState::Untouched
                }
            }
            _ => FileState::Added,
        };
        (path, state)
    };
    let facts = list
        .named_files(task)
        .into_iter()
        .map(|file| fact(&file.path));
    facts
        .map(|(path, state)| FileFact { path, state })
        .collect()
}

/// Marks the specs with ticks, if the change touches nothing but specs.
pub fn note_bare_ticks(specs: &mut [SpecDiff], lookup: &Lookup) {
    let has_ticks = |spec: &SpecDiff| spec.changes.iter().any(|change| change.files.is_some());
    let is_of_spec = |path: &String| {
        formats::spec_root(path).is_some()
            || formats::home_of(path).is_some()
            || formats::tracker::at(path).is_some()
            || specs.iter().any(|spec| {
                spec.id
                    .files()
                    .chain(spec.id.siblings())
                    .any(|file| file == *path)
            })
    };
    if specs.iter().any(has_ticks)
        && lookup
            .changed_paths()
            .is_some_and(|paths| paths.iter().all(is_of_spec))
    {
        for spec in specs {
            spec.has_only_ticks = has_ticks(spec);
        }
    }
}

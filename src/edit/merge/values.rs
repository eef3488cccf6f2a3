//! Merges JSON values: objects by key, tasks and waves by id, lists of strings as sets. The result
//! has our layout, and each value keeps the spelling of the side that it came from.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Sides;
use crate::formats::agent_os::merging;
use crate::syntax::json::{Container, Json, Member};

/// Which side wins a true conflict.
#[derive(Clone, Copy)]
pub enum Favour {
    Ours,
    Theirs,
}

pub struct Merger<'m> {
    pub favour: Favour,
    /// The ids of the tasks whose status follows from their subtasks.
    pub parents: &'m FxHashSet<String>,
    /// The ids of the tasks whose two versions must not be mixed.
    pub conflicts: &'m FxHashSet<String>,
}

impl Merger<'_> {
    /// A side that lacks the value has nothing. `path` holds the keys and ids that lead here.
    pub fn merge<'a>(
        &self,
        sides: Sides<Option<&Json<'a>>>,
        path: &mut Vec<String>,
    ) -> Option<Json<'a>> {
        if sides.theirs == sides.base || sides.theirs == sides.ours {
            return sides.ours.cloned();
        }
        let is_divisible = merging::task_at(path).is_none_or(|id| !self.conflicts.contains(id));
        match (sides.ours, sides.theirs, sides.try_map(Parts::of)) {
            _ if !is_divisible => {}
            (Some(Json::Object(ours)), Some(Json::Object(_)), Some(parts)) => {
                return Some(Json::Object(self.merge_parts(ours, parts, path)));
            }
            (Some(Json::Array(ours)), Some(Json::Array(_)), Some(parts)) => {
                return Some(Json::Array(self.merge_parts(ours, parts, path)));
            }
            _ => {}
        }
        if sides.ours != sides.base && !self.prefers_theirs(sides, path) {
            return sides.ours.cloned();
        }
        let mut merged = sides.ours.cloned().unwrap_or(Json::NULL);
        merged.assign(sides.theirs?.clone().without_layout());
        Some(merged)
    }

    fn prefers_theirs(&self, sides: Sides<Option<&Json>>, path: &[String]) -> bool {
        let path: Vec<&str> = path.iter().map(String::as_str).collect();
        if let (Some(ours), Some(theirs)) = (sides.ours, sides.theirs)
            && let Some(choice) =
                merging::prefers_theirs(&path, ours, theirs, &|id| self.parents.contains(id))
        {
            return choice;
        }
        matches!(self.favour, Favour::Theirs)
    }

    fn merge_parts<'a>(
        &self,
        ours: &Container<'a>,
        sides: Sides<Parts<'_, 'a>>,
        path: &mut Vec<String>,
    ) -> Container<'a> {
        let names = if sides.ours.names == sides.base.names {
            interleave(&sides.theirs, &sides.ours)
        } else {
            interleave(&sides.ours, &sides.theirs)
        };
        let mut entries = Vec::new();
        for name in names {
            let found = sides.as_ref().map(|parts| parts.entries.get(name).copied());
            path.push(name.to_owned());
            let merged = self.merge(found.map(|entry| entry.map(|entry| &entry.value)), path);
            path.pop();
            match (merged, found.ours, found.theirs) {
                (Some(value), Some(own), _) => entries.push(own.with_value(value)),
                (Some(value), None, Some(other)) => {
                    entries.push(Member::new(&other.key.value, value))
                }
                _ => {}
            }
        }
        ours.with_entries(entries)
    }
}

/// A container's entries by name.
#[derive(Default)]
struct Parts<'j, 'a> {
    names: Vec<String>,
    entries: FxHashMap<String, &'j Member<'a>>,
}

impl<'j, 'a> Parts<'j, 'a> {
    /// Nothing unless each entry has a name of its own. What is no container has no entries.
    fn of(value: Option<&'j Json<'a>>) -> Option<Self> {
        let mut parts = Self::default();
        match value {
            Some(Json::Object(object)) => {
                for member in &object.entries {
                    parts.add(member.key.value.to_string(), member)?;
                }
            }
            Some(Json::Array(array)) => {
                for element in &array.entries {
                    parts.add(merging::element_name(&element.value)?, element)?;
                }
            }
            _ => {}
        }
        Some(parts)
    }

    fn add(&mut self, name: String, entry: &'j Member<'a>) -> Option<()> {
        self.names.push(name.clone());
        self.entries.insert(name, entry).is_none().then_some(())
    }
}

/// The names of `main` in its order, with each that only `other` has after the one it follows there.
fn interleave<'p>(main: &'p Parts, other: &'p Parts) -> Vec<&'p str> {
    let mut followers: FxHashMap<Option<&str>, Vec<&str>> = FxHashMap::default();
    let mut last_shared = None;
    for name in &other.names {
        if main.entries.contains_key(name) {
            last_shared = Some(name.as_str());
        } else {
            followers.entry(last_shared).or_default().push(name);
        }
    }
    let mut names = followers.remove(&None).unwrap_or_default();
    for name in &main.names {
        names.push(name);
        names.extend(followers.remove(&Some(name.as_str())).unwrap_or_default());
    }
    names
}

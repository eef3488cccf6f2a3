//! When a `tasks.md` must have a `tasks.json` beside it.

use rustc_hash::FxHashMap;

use super::{Finder, places, sniff};
use crate::diagnostic::Error;
use crate::model::Dialect;
use crate::source::paths::{self, TASKS_JSON};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// The file is on disk, but not in the commit being checked.
    Untracked,
    /// `HEAD` or the base has it.
    Committed,
    Configured,
    AgentOs,
    /// Another spec folder under the same root has one.
    Neighbours,
}

impl Finder<'_> {
    pub(super) fn witnessed_need(&self, folder: &str) -> Option<Need> {
        let json = paths::join(folder, TASKS_JSON);
        let is_ours = |snapshot| {
            sniff::dialect(snapshot, &json).is_some_and(|dialect| dialect != Dialect::Foreign)
        };
        self.witnesses
            .iter()
            .find(|(snapshot, _)| is_ours(*snapshot))
            .map(|&(_, need)| need)
    }
}

/// Answers for many folders, looking through each spec root once.
pub struct Needs<'f> {
    finder: &'f Finder<'f>,
    root_has_json: FxHashMap<String, bool>,
}

impl<'f> Needs<'f> {
    pub fn new(finder: &'f Finder<'f>) -> Self {
        Self {
            finder,
            root_has_json: FxHashMap::default(),
        }
    }

    /// For a spec folder that has tasks and no `tasks.json`.
    pub fn of(&mut self, folder: &str) -> Result<Option<Need>, Error> {
        Ok(match self.finder.config.require_json {
            Some(false) => None,
            configured => match self.finder.witnessed_need(folder) {
                Some(need) => Some(need),
                None if configured.is_some() => Some(Need::Configured),
                None if places::is_below_dot_agent_os(folder) => Some(Need::AgentOs),
                None => self
                    .has_neighbour_with_json(folder)?
                    .then_some(Need::Neighbours),
            },
        })
    }

    fn has_neighbour_with_json(&mut self, folder: &str) -> Result<bool, Error> {
        let Some(root) = places::spec_root(folder) else {
            return Ok(false);
        };
        if !self.root_has_json.contains_key(root) {
            let has_ours = |other: &String| {
                places::spec_root(other) == Some(root)
                    && sniff::dialect(self.finder.snapshot, &paths::join(other, TASKS_JSON))
                        == Some(Dialect::NamesItsSpec)
            };
            self.root_has_json.insert(
                root.to_owned(),
                self.finder.scan(root)?.specs.iter().any(has_ours),
            );
        }
        Ok(self.root_has_json[root])
    }
}

//! When a `tasks.md` must have a `tasks.json` beside it.

use super::{Finder, read_if_there};
use crate::analysis::SpecFiles;
use crate::diagnostic::Error;
use crate::formats;
use crate::formats::agent_os::{self, Ownership};

use crate::snapshot::Snapshot;
use crate::source::{SpecId, lock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonRequirement {
    /// The file is on disk, but not in the commit being checked.
    Untracked,
    /// `HEAD` or the base has it.
    Committed,
    Configured,
    /// It lies below `.agent-os`.
    AgentOs,
    /// Most other spec folders under the same root have one.
    Neighbours,
}

impl Finder<'_> {
    /// For a spec folder that has tasks and no `tasks.json`.
    pub fn json_requirement(&self, id: &SpecId) -> Result<Option<JsonRequirement>, Error> {
        if self.config.require_json == Some(false) || id.twin().is_none() {
            return Ok(None);
        }
        Ok(if let Some(required) = self.requirement_from_versions(id) {
            Some(required)
        } else if self.config.require_json == Some(true) {
            Some(JsonRequirement::Configured)
        } else if self.neighbours_keep_json(id)? {
            Some(JsonRequirement::Neighbours)
        } else if agent_os::expects_json(id.folder()) {
            Some(JsonRequirement::AgentOs)
        } else {
            None
        })
    }

    pub fn requirement_from_versions(&self, id: &SpecId) -> Option<JsonRequirement> {
        if self.versions?.disk.is_some_and(|disk| has_ours(disk, id)) {
            return Some(JsonRequirement::Untracked);
        }
        self.was_ours(id).then_some(JsonRequirement::Committed)
    }

    /// The spec as `HEAD` has it. Nothing before the first commit.
    pub fn committed(&self, id: &SpecId) -> Option<SpecFiles> {
        let head = self.versions?.head.filter(|head| head.has_commit())?;
        Some(Finder::new(head, self.config).read_spec(id))
    }

    /// Whether `HEAD` or the base has a `tasks.json` of ours in this folder.
    pub(super) fn was_ours(&self, id: &SpecId) -> bool {
        let mut commits = self
            .versions
            .iter()
            .flat_map(|versions| [versions.head, versions.base])
            .flatten();
        commits.any(|commit| has_ours(commit, id))
    }

    /// Whether more than half of the others do, for a spec that has none.
    fn neighbours_keep_json(&self, id: &SpecId) -> Result<bool, Error> {
        let Some(root) = formats::spec_root(id.folder()) else {
            return Ok(false);
        };
        let mut known = lock(&self.roots_with_json);
        if let Some(&keeps_json) = known.get(root) {
            return Ok(keeps_json);
        }
        let mut specs = self.scan(root, None)?.specs;
        specs.retain(|other| {
            formats::spec_root(other.folder()) == Some(root) && other.twin().is_some()
        });
        let others = specs.len().saturating_sub(1);
        let mut with_json = specs.iter().filter(|other| {
            self.has_json(other) && ownership(self.snapshot, other) == Some(Ownership::NamesItsSpec)
        });
        let keeps_json = with_json.nth(others / 2).is_some();
        known.insert(root.to_owned(), keeps_json);
        Ok(keeps_json)
    }
}

fn has_ours(snapshot: &dyn Snapshot, id: &SpecId) -> bool {
    ownership(snapshot, id).is_some_and(|ownership| ownership != Ownership::Foreign)
}

/// Whose format a folder's `tasks.json` is in, if it has one.
pub fn ownership(snapshot: &dyn Snapshot, id: &SpecId) -> Option<Ownership> {
    let source = read_if_there(snapshot, id.twin()?)?;
    Some(Ownership::of_source(&source))
}

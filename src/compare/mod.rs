//! Which task is which, and how `tasks.md` differs from `tasks.json`. The rules report those changes,
//! and sync applies them.

mod candidates;
pub mod checklist;
pub mod history;
mod matching;
mod status;
pub mod words;

pub use candidates::{Candidate, Candidates};
pub use matching::Matching;
pub use status::JsonStatus;

use typed_index_collections::TiVec;

use crate::formats::agent_os::TaskFile;
use crate::formats::list::TaskList;
use crate::model::{JsonIndex, ListIndex, Status};

/// A task that both files have, by its index in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub markdown: ListIndex,
    pub json: JsonIndex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A task of the markdown that the JSON lacks.
    Missing(ListIndex),
    /// A task of the JSON that the markdown lacks.
    Extra(JsonIndex),
    /// A task whose id differs, other than by following its parent's.
    Renumbered(Match),
    Status(Match),
    Description(Match),
    Blocker(Match),
}

pub struct Comparison {
    /// For each task of the markdown, the JSON's.
    pub json_of: TiVec<ListIndex, Option<JsonIndex>>,
    /// For each task of the JSON, the markdown's.
    pub markdown_of: TiVec<JsonIndex, Option<ListIndex>>,
    /// For each task of the markdown, the status that the JSON has once it agrees: its own if that
    /// fits, and else the one that the markdown gives.
    pub right_status: TiVec<ListIndex, Status>,
    pub changes: Vec<Change>,
    /// The JSON's tasks whose match is only a guess.
    pub guesses: Vec<JsonIndex>,
}

/// A task of the markdown whose status is being set in both files, so that its parents must follow.
#[derive(Clone, Copy)]
pub struct Update {
    pub task: ListIndex,
    pub json: JsonStatus,
}

impl Comparison {
    /// Both files must be sound.
    pub fn new(list: &TaskList, file: &TaskFile) -> Self {
        let json = Candidates::of_json(file, Some(list));
        let markdown = Candidates::of_markdown(list);
        let matching = Matching::new(&json, &markdown);
        let mut comparison = Self {
            json_of: matching.old_of,
            markdown_of: matching.new_of,
            right_status: TiVec::new(),
            changes: Vec::new(),
            guesses: matching.guesses,
        };
        comparison.compare_ids(&json, &markdown);
        comparison.with_changes(list, file, &[])
    }

    /// For the same tasks with new marks. Their words may have grown, but each is still the same task.
    pub fn after_updates(&self, list: &TaskList, file: &TaskFile, updates: &[Update]) -> Self {
        let matched = Self {
            json_of: self.json_of.clone(),
            markdown_of: self.markdown_of.clone(),
            right_status: TiVec::new(),
            changes: Vec::new(),
            guesses: self.guesses.clone(),
        };
        matched.with_changes(list, file, updates)
    }

    fn with_changes(mut self, list: &TaskList, file: &TaskFile, updates: &[Update]) -> Self {
        self.compare_tasks(list, file);
        status::compare(&mut self, list, file, updates);
        self.compare_words(list, file);
        self
    }

    pub fn matches(&self) -> impl Iterator<Item = Match> {
        let tasks = self.json_of.iter_enumerated();
        tasks.filter_map(|(markdown, json)| {
            Some(Match {
                markdown,
                json: (*json)?,
            })
        })
    }

    /// The JSON's tasks that the markdown should have and does not, in order.
    pub fn extra_tasks(&self) -> impl Iterator<Item = JsonIndex> {
        self.changes.iter().filter_map(|&change| match change {
            Change::Extra(task) => Some(task),
            _ => None,
        })
    }

    fn compare_tasks(&mut self, list: &TaskList, file: &TaskFile) {
        for (task, json) in self.json_of.iter_enumerated() {
            if json.is_none() && file.is_complete {
                self.changes.push(Change::Missing(task));
            }
        }
        for (task, markdown) in self.markdown_of.iter_enumerated() {
            if markdown.is_none() && list.format.shows(file, task) {
                self.changes.push(Change::Extra(task));
            }
        }
    }

    fn compare_ids(&mut self, json: &Candidates<JsonIndex>, markdown: &Candidates<ListIndex>) {
        let mut changes = Vec::new();
        for task in self.matches() {
            if json.tasks[task.json].id == markdown.tasks[task.markdown].id {
                continue;
            }
            let parent = markdown
                .tree
                .parent(task.markdown)
                .and_then(|parent| self.json_of[parent]);
            let only_followed = parent.is_some()
                && parent == json.tree.parent(task.json)
                && json.number(task.json) == markdown.number(task.markdown);
            if !only_followed {
                changes.push(Change::Renumbered(task));
            }
        }
        self.changes.extend(changes);
    }

    fn compare_words(&mut self, list: &TaskList, file: &TaskFile) {
        let mut changes = Vec::new();
        for task in self.matches() {
            if !has_same_description(list, file, task) {
                changes.push(Change::Description(task));
            }
            if !has_same_blocker(list, file, task) {
                changes.push(Change::Blocker(task));
            }
        }
        self.changes.extend(changes);
    }
}

fn has_same_description(list: &TaskList, file: &TaskFile, task: Match) -> bool {
    let json = &file.tasks[task.json];
    let Some(in_json) = json.description.as_deref() else {
        return true;
    };
    let written = &list.entry(task.markdown).description;
    written.agrees_with(in_json) || list.format.is_own_wording(list, task.markdown, json)
}

/// A task that only one file blocks differs in its status, if at all.
fn has_same_blocker(list: &TaskList, file: &TaskFile, task: Match) -> bool {
    let json = &file.tasks[task.json];
    match list.blocker(task.markdown) {
        Some(blocker) if json.status == Some(Status::Blocked) => {
            blocker.agrees_with(json.blocker.as_deref().unwrap_or_default())
        }
        _ => true,
    }
}

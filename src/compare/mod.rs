//! The one comparison of `tasks.md` with `tasks.json`. The rules report its changes, and sync
//! applies them.

pub mod matching;
mod status;
pub mod words;

pub use status::JsonStatus;

use crate::formats::agent_os::TaskFile;
use crate::formats::list::TaskList;
use crate::model::Status;
use crate::syntax::markdown::same_words;

/// A task that both files have, by its index in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub markdown: usize,
    pub json: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A task of the markdown that the JSON lacks.
    Missing(usize),
    /// A task of the JSON that the markdown lacks.
    Extra(usize),
    Status(Match),
    Description(Match),
    Blocker(Match),
}

pub struct Comparison {
    /// For each task of the markdown, the JSON's.
    pub json_of: Vec<Option<usize>>,
    /// For each task of the JSON, the markdown's.
    pub markdown_of: Vec<Option<usize>>,
    /// For each task of the markdown, the status that the JSON has once it agrees: its own if that
    /// fits, and else the one that the markdown gives.
    pub right_status: Vec<Status>,
    pub changes: Vec<Change>,
}

/// A task of the markdown whose status is being set in both files, so that its parents must follow.
#[derive(Clone, Copy)]
pub struct Update {
    pub task: usize,
    pub json: JsonStatus,
}

impl Comparison {
    /// Both files must be sound.
    pub fn new(list: &TaskList, file: &TaskFile) -> Self {
        Self::of_matches(list, file, matching::by_id(list, file), &[])
    }

    /// `json_of` gives, for each task of the markdown, the JSON's.
    pub fn of_matches(
        list: &TaskList,
        file: &TaskFile,
        json_of: Vec<Option<usize>>,
        updates: &[Update],
    ) -> Self {
        let mut markdown_of = vec![None; file.tasks.len()];
        for (markdown, json) in json_of.iter().enumerate() {
            if let Some(json) = *json {
                markdown_of[json] = Some(markdown);
            }
        }
        let mut comparison = Self {
            json_of,
            markdown_of,
            right_status: Vec::new(),
            changes: Vec::new(),
        };
        comparison.compare_tasks(list, file);
        status::compare(&mut comparison, list, file, updates);
        comparison.compare_words(list, file);
        comparison
    }

    pub fn matches(&self) -> impl Iterator<Item = Match> {
        let tasks = self.json_of.iter().enumerate();
        tasks.filter_map(|(markdown, json)| {
            Some(Match {
                markdown,
                json: (*json)?,
            })
        })
    }

    /// The JSON's tasks that the markdown should have and does not, in order.
    pub fn extra_tasks(&self) -> impl Iterator<Item = usize> {
        self.changes.iter().filter_map(|&change| match change {
            Change::Extra(task) => Some(task),
            _ => None,
        })
    }

    fn compare_tasks(&mut self, list: &TaskList, file: &TaskFile) {
        for (task, json) in self.json_of.iter().enumerate() {
            if json.is_none() && file.is_complete {
                self.changes.push(Change::Missing(task));
            }
        }
        for (task, markdown) in self.markdown_of.iter().enumerate() {
            if markdown.is_none() && list.format.shows(file, task) {
                self.changes.push(Change::Extra(task));
            }
        }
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
    // Some tools copy only the first line of a wrapped description.
    same_words(&written.text, in_json)
        || same_words(written.first_line(), in_json)
        || list.format.is_own_wording(list, task.markdown, json)
}

/// A task that only one file blocks differs in its status, if at all.
fn has_same_blocker(list: &TaskList, file: &TaskFile, task: Match) -> bool {
    let json = &file.tasks[task.json];
    match list.blocker(task.markdown) {
        Some(blocker) if json.status == Some(Status::Blocked) => {
            same_words(blocker.reason, json.blocker.as_deref().unwrap_or_default())
        }
        _ => true,
    }
}

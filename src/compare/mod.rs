//! The one comparison of `tasks.md` with `tasks.json`. The rules report its changes, and sync applies them.

mod description;
pub mod hierarchy;
pub mod matching;
pub mod status;

use crate::model::{Status, TaskFile, TaskList};
use crate::syntax::markdown::{id, same_words};

/// A task in both files, by its index in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub listed: usize,
    pub stored: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A task of the markdown that the JSON lacks.
    Missing(usize),
    /// A task of the JSON that the markdown lacks.
    Extra(usize),
    Status(Pair),
    Description(Pair),
    Blocker(Pair),
}

impl Change {
    /// The id of the task that it is about.
    pub fn id<'s>(self, list: &'s TaskList, file: &'s TaskFile) -> &'s str {
        match self {
            Self::Extra(stored) => &file.tasks[stored].id,
            Self::Missing(listed) => list.tasks[listed].id,
            Self::Status(pair) | Self::Description(pair) | Self::Blocker(pair) => {
                list.tasks[pair.listed].id
            }
        }
    }
}

pub struct Comparison {
    /// For each task of the markdown, the JSON's.
    pub stored_of: Vec<Option<usize>>,
    /// For each task of the JSON, the markdown's.
    pub listed_of: Vec<Option<usize>>,
    /// For each task of the markdown, the status that the JSON holds once it agrees.
    pub settled: Vec<Status>,
    pub changes: Vec<Change>,
}

impl Comparison {
    /// Both files must be sound.
    pub fn new(list: &TaskList, file: &TaskFile) -> Self {
        Self::after_update(list, file, None)
    }

    /// `updated` is a task of the markdown that just changed in both files, so that its parents must follow.
    pub fn after_update(list: &TaskList, file: &TaskFile, updated: Option<usize>) -> Self {
        let find = |(listed, task): (usize, &crate::model::Task)| {
            let stored = file
                .find(task.id)
                .or_else(|| file.find(list.entry(listed).id?))?;
            // `1.0` is only another name for task 1 while no task has it as its own.
            (list.find(&file.tasks[stored].id) == Some(listed)).then_some(stored)
        };
        let stored_of: Vec<Option<usize>> = list.tasks.iter().enumerate().map(find).collect();
        let mut listed_of = vec![None; file.tasks.len()];
        let mut comparison = Self {
            stored_of,
            listed_of: Vec::new(),
            settled: Vec::new(),
            changes: Vec::new(),
        };
        comparison
            .pairs()
            .for_each(|pair| listed_of[pair.stored] = Some(pair.listed));
        comparison.listed_of = listed_of;
        comparison.find_unpaired(list, file);
        status::settle(&mut comparison, list, file, updated);
        let reworded: Vec<Change> = comparison
            .pairs()
            .flat_map(|pair| comparison.rewordings(pair, list, file))
            .collect();
        comparison.changes.extend(reworded);
        comparison
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.stored_of
            .iter()
            .enumerate()
            .filter_map(|(listed, stored)| {
                Some(Pair {
                    listed,
                    stored: (*stored)?,
                })
            })
    }

    fn find_unpaired(&mut self, list: &TaskList, file: &TaskFile) {
        let missing = (0..list.tasks.len())
            .filter(|&listed| file.is_complete && self.stored_of[listed].is_none());
        self.changes.extend(missing.map(Change::Missing));
        let unlisted = (0..file.tasks.len()).filter(|&stored| self.listed_of[stored].is_none());
        self.changes.extend(
            unlisted
                .filter(|&stored| belongs_in_markdown(stored, list, file))
                .map(Change::Extra),
        );
    }

    fn rewordings(
        &self,
        pair: Pair,
        list: &TaskList,
        file: &TaskFile,
    ) -> impl Iterator<Item = Change> {
        let task = &file.tasks[pair.stored];
        let is_reworded = !description::agrees(list, pair.listed, task);
        let blocker = list
            .blocker(pair.listed)
            .filter(|_| task.status == Some(Status::Blocked));
        let is_other_blocker =
            blocker.is_some_and(|b| !same_words(b.reason, task.blocker.as_deref().unwrap_or("")));
        is_reworded
            .then_some(Change::Description(pair))
            .into_iter()
            .chain(is_other_blocker.then_some(Change::Blocker(pair)))
    }
}

/// Generators show two levels and no subtask of an infrastructure task. People cannot write a free id at all.
pub fn belongs_in_markdown(stored: usize, list: &TaskList, file: &TaskFile) -> bool {
    if list.is_generated {
        let is_shown =
            |parent| file.tree.parent(parent).is_none() && !file.tasks[parent].is_infrastructure;
        return file.tree.parent(stored).is_none_or(is_shown);
    }
    let top = &file.tasks[file.tree.top(stored)];
    !top.is_infrastructure || matches!(id::split(&top.id), Some((_, "")))
}

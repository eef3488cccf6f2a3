//! A list's tasks, as far as matching cares.

use std::borrow::Cow;

use typed_index_collections::TiVec;

use crate::formats::agent_os::TaskFile;
use crate::formats::list::TaskList;
use crate::model::{JsonIndex, ListIndex, Numbered, Tree};
use crate::syntax::markdown::{id, plain_words};

#[derive(Clone, PartialEq)]
pub struct Candidate<'c> {
    pub id: &'c str,
    pub description: &'c str,
    first_line: &'c str,
    /// A line id says nothing of which task it is.
    pub has_line_id: bool,
}

impl<'c> Candidate<'c> {
    pub fn of_task(list: &'c TaskList, task: ListIndex) -> Self {
        let description = &list.entry(task).description;
        Self {
            id: list.id(task),
            description: &description.text,
            first_line: description.first_line(),
            has_line_id: list.has_line_id(task),
        }
    }

    /// Something that is known by its words and its place alone.
    pub fn unnumbered(words: &'c str) -> Self {
        Self {
            id: "",
            description: words,
            first_line: words,
            has_line_id: true,
        }
    }

    /// Those of the whole description, and of its first line.
    pub fn plain_words(&self) -> [String; 2] {
        let whole = plain_words(self.description);
        if self.first_line == self.description {
            [whole.clone(), whole]
        } else {
            [whole, plain_words(self.first_line)]
        }
    }
}

pub struct Candidates<'c, I: Numbered = usize> {
    pub tasks: TiVec<I, Candidate<'c>>,
    pub tree: Cow<'c, Tree<I>>,
}

impl<'c> Candidates<'c, ListIndex> {
    pub fn of_markdown(list: &'c TaskList) -> Self {
        let tasks = list.indices().map(|task| Candidate::of_task(list, task));
        Self {
            tasks: tasks.collect(),
            tree: Cow::Borrowed(&list.tree),
        }
    }
}

impl<'c> Candidates<'c, JsonIndex> {
    /// Parents go by the ids, as in the markdown, so that a mistyped `parent` makes no task another.
    /// Beside a list that writes task 1 as `1.0`, the JSON's `1.0` is task `1`.
    pub fn of_json(file: &'c TaskFile, beside: Option<&TaskList>) -> Self {
        let mut tasks = TiVec::with_capacity(file.tasks.len());
        let mut parents = TiVec::with_capacity(file.tasks.len());
        let uses_zeros = beside.is_some_and(|list| {
            list.indices()
                .any(|task| list.id(task) != list.written_id(task))
        });
        for (index, task) in file.tasks.iter_enumerated() {
            let mut id = &*task.id;
            if let Some(short) = id.strip_suffix(".0")
                && uses_zeros
                && file.find(short).is_none()
                && beside.is_some_and(|list| list.find(id).is_none_or(|task| list.id(task) != id))
            {
                id = short;
            }
            let description = task.description.as_deref().unwrap_or_default();
            tasks.push(Candidate {
                id,
                description,
                first_line: description,
                has_line_id: false,
            });
            parents.push(parent_by_id(file, index));
        }
        let is_as_stated = file
            .indices()
            .all(|task| parents[task] == file.tree.parent(task));
        let tree = if is_as_stated {
            Cow::Borrowed(&file.tree)
        } else {
            Cow::Owned(Tree::new(parents.into_iter()))
        };
        Self { tasks, tree }
    }
}

impl<'c, I: Numbered> Candidates<'c, I>
where
    usize: From<I>,
{
    pub(super) fn untyped(&self) -> Candidates<'c> {
        Candidates {
            tasks: self.tasks.raw.clone().into(),
            tree: Cow::Owned(self.tree.retyped()),
        }
    }

    /// What tells a task from its siblings: the last part of its id.
    pub fn number(&self, task: I) -> Option<&'c str> {
        if self.tasks[task].has_line_id {
            return None;
        }
        let id = self.tasks[task].id;
        let Some(parent) = self.parent_id(task) else {
            return Some(id);
        };
        id.strip_prefix(parent)
            .or(Some(&id[id.rfind('.').unwrap_or(0)..]))
    }

    pub fn parent_id(&self, task: I) -> Option<&'c str> {
        Some(self.tasks[self.tree.parent(task)?].id)
    }
}

fn parent_by_id(file: &TaskFile, task: JsonIndex) -> Option<JsonIndex> {
    let stated = file.tree.parent(task);
    for prefix in id::prefixes(file.id(task)) {
        if let Some(parent) = stated
            && matches!(file.id(parent).strip_prefix(prefix), Some("" | ".0"))
        {
            return stated;
        }
        if let Some(parent) = file.find(prefix) {
            return Some(parent);
        }
    }
    None
}

//! A spec whose two files are both sound, with their comparison.

use crate::compare::{Change, Comparison};
use crate::formats::agent_os::TaskFile;
use crate::formats::list::TaskList;
use crate::model::{JsonIndex, ListIndex, Status};
use crate::source::text::clipped_list;

#[derive(Clone, Copy)]
pub struct Pair<'s, 'a> {
    pub list: &'s TaskList<'a>,
    pub file: &'s TaskFile<'a>,
    pub comparison: &'s Comparison,
}

impl<'s> Pair<'s, '_> {
    pub fn has_drifted(self) -> bool {
        !self.comparison.changes.is_empty()
    }

    /// The tasks that these changes are about, for a message.
    pub fn ids_of(self, changes: &[Change]) -> String {
        let mut ids: Vec<&str> = changes.iter().map(|&change| self.id_of(change)).collect();
        ids.dedup();
        clipped_list(ids.into_iter())
    }

    /// The id of the task that a change is about.
    pub fn id_of(self, change: Change) -> &'s str {
        match change {
            Change::Extra(task) => self.file.id(task),
            Change::Missing(task) => self.list.id(task),
            Change::Renumbered(task)
            | Change::Status(task)
            | Change::Description(task)
            | Change::Blocker(task) => self.list.id(task.markdown),
        }
    }

    /// The id that the JSON has for a task of the markdown once it agrees. For a task `1` that is
    /// written `1.0`, it stays with the form that it uses.
    pub fn right_id(self, task: ListIndex) -> &'s str {
        match self.comparison.json_of[task] {
            Some(json) if self.file.id(json).ends_with(".0") => self.list.written_id(task),
            _ => self.list.id(task),
        }
    }

    /// Whether applying the change would reopen work that the JSON calls finished.
    pub fn reopens(self, change: Change) -> bool {
        matches!(change, Change::Status(task) if self.file.tasks[task.json].status == Some(Status::Pass))
    }

    /// Whether the markdown gives a task of the JSON another parent. It does not if the task is
    /// renumbered or either parent is in one file only, since those are changes of their own.
    pub fn has_other_parent(self, json_task: JsonIndex) -> bool {
        let Some(task) = self.comparison.markdown_of[json_task] else {
            return false;
        };
        let is_renumbered = self.file.id(json_task) != self.right_id(task);
        if is_renumbered || !self.list.format.is_written_by_hand() {
            return false;
        }
        match (
            self.list.tree.parent(task),
            self.file.tree.parent(json_task),
        ) {
            (Some(in_markdown), _) if self.comparison.json_of[in_markdown].is_none() => false,
            (_, Some(in_json)) if self.comparison.markdown_of[in_json].is_none() => false,
            (in_markdown, in_json) => {
                in_markdown.and_then(|parent| self.comparison.json_of[parent]) != in_json
            }
        }
    }
}

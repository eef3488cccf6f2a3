//! Whether the two files give a task the same status, where JSON can say more than a box.

use typed_index_collections::{TiSlice, TiVec, ti_vec};

use super::{Change, Comparison, Match, Update};
use crate::formats::agent_os::{JsonTask, TaskFile};
use crate::formats::list::TaskList;
use crate::model::{ListIndex, Rollup, Status};

/// What the JSON says of a task.
#[derive(Clone, Copy)]
pub struct JsonStatus {
    pub status: Status,
    pub has_started: bool,
}

impl JsonStatus {
    pub fn of(task: &JsonTask) -> Option<Self> {
        Some(Self {
            status: task.status?,
            has_started: task.started_at.is_some(),
        })
    }

    /// The status of a parent whose subtasks have changed and now give `derived`.
    pub fn following(self, derived: Status) -> Status {
        if self.fits_subtasks(derived) {
            self.status
        } else {
            derived
        }
    }

    /// Whether it is what a box shows, or something that an empty box stands for.
    fn fits_box(self, shown: Status) -> bool {
        let is_under_way = self.status == Status::InProgress && self.has_started;
        self.status == shown || (shown == Status::Pending && (is_under_way || self.is_set_aside()))
    }

    /// An unfinished parent may also be blocked or skipped as a whole.
    fn fits_subtasks(self, derived: Status) -> bool {
        self.fits_box(derived) || (derived != Status::Pass && self.is_set_aside())
    }

    fn is_set_aside(self) -> bool {
        matches!(self.status, Status::Blocked | Status::Skipped)
    }
}

/// Fills in the right statuses, subtasks first, and adds a change for each task that is itself wrong.
pub fn compare(comparison: &mut Comparison, list: &TaskList, file: &TaskFile, updates: &[Update]) {
    let mut in_json: TiVec<ListIndex, Option<JsonStatus>> = comparison
        .json_of
        .iter()
        .map(|&task| JsonStatus::of(&file.tasks[task?]))
        .collect();
    let mut has_change_below = ti_vec![false; list.tasks.len()];
    for update in updates {
        in_json[update.task] = Some(update.json);
        if let Some(parent) = list.tree.parent(update.task) {
            has_change_below[parent] = true;
        }
    }
    for &change in &comparison.changes {
        let (old_parent, new_parent) = match change {
            Change::Extra(task) => (file.tree.parent(task), None),
            Change::Renumbered(task) => {
                (file.tree.parent(task.json), list.tree.parent(task.markdown))
            }
            _ => continue,
        };
        // A subtask that is removed or moved changes what its parents are made of.
        let old_parent = old_parent.and_then(|parent| comparison.markdown_of[parent]);
        if old_parent != new_parent {
            for parent in old_parent.into_iter().chain(new_parent) {
                has_change_below[parent] = true;
            }
        }
    }
    let mut right = ti_vec![Status::Pending; list.tasks.len()];
    for task in list.tree.bottom_up() {
        let held = in_json[task].map(|json| json.status);
        right[task] = match list.format.json_status(list, task, held) {
            Some(status) => status,
            None if list.tree.is_leaf(task) => leaf_status(list, file, task, in_json[task]),
            None => Parent::new(list, task, &right).status(in_json[task], has_change_below[task]),
        };
        // A parent is not reported for what follows from its subtasks.
        let is_explained = has_change_below[task] && list.format.is_written_by_hand();
        if let Some(json) = comparison.json_of[task]
            && held.is_some_and(|held| held != right[task])
            && !is_explained
        {
            comparison.changes.push(Change::Status(Match {
                markdown: task,
                json,
            }));
        }
        if let Some(parent) = list.tree.parent(task) {
            has_change_below[parent] |= held != Some(right[task]) || has_change_below[task];
        }
    }
    comparison.right_status = right;
}

fn leaf_status(
    list: &TaskList,
    file: &TaskFile,
    task: ListIndex,
    json: Option<JsonStatus>,
) -> Status {
    let shown = match list.tasks[task].own_status {
        Some(Status::Skipped) if !file.version.has_skipped() => Some(Status::Pending),
        shown => shown,
    };
    let (Some(shown), Some(json)) = (shown, json) else {
        return shown
            .or(json.map(|json| json.status))
            .unwrap_or(Status::Pending);
    };
    let fits = if list.shows_status(task) {
        json.fits_box(shown)
    } else {
        // A heading's checklist is to it what subtasks are to a parent.
        json.fits_subtasks(shown)
    };
    if fits { json.status } else { shown }
}

/// Each status that a parent could be said to have.
struct Parent {
    /// People often leave a parent's box alone, or tick it early.
    own_box: Option<Status>,
    /// What its subtasks give as the JSON will have them.
    by_json: Option<Status>,
    /// The same to a tool that reads only the JSON, and cannot know which are optional.
    by_json_alone: Option<Status>,
    /// What their boxes give, which know nothing of work that has only been started.
    by_markdown: Option<Status>,
}

impl Parent {
    fn new(list: &TaskList, task: ListIndex, right: &TiSlice<ListIndex, Status>) -> Self {
        let mut by_json = Rollup::default();
        let mut by_json_alone = Rollup::default();
        let mut by_markdown = Rollup::default();
        for child in list.tree.children(task) {
            let subtask = &list.tasks[child];
            by_json.add(right[child], !subtask.counts_for_parent);
            by_json_alone.add(right[child], false);
            by_markdown.add(
                subtask.status.unwrap_or(right[child]),
                !subtask.counts_for_parent,
            );
        }
        Self {
            own_box: list.tasks[task].own_status,
            by_json: by_json.status(),
            by_json_alone: by_json_alone.status(),
            by_markdown: by_markdown.status(),
        }
    }

    /// Tools differ in how they work out a parent, and none of their ways is drift. So the JSON keeps
    /// any status that one of them gives, until a subtask changes and the parent has to follow it.
    fn status(&self, json: Option<JsonStatus>, subtasks_changed: bool) -> Status {
        let derived = self
            .by_json
            .or(self.own_box)
            .or(self.by_markdown)
            .unwrap_or(Status::Pending);
        let is_blocked = self.own_box == Some(Status::Blocked) && derived != Status::Pass;
        let wanted = if is_blocked { Status::Blocked } else { derived };
        let Some(json) = json else { return wanted };
        let is_ticked_in_both = self.own_box == Some(Status::Pass) && json.status == Status::Pass;
        if subtasks_changed && !is_ticked_in_both {
            return json.following(wanted);
        }
        // Every subtask is skipped, or open and optional.
        let has_nothing_left = self.by_json.is_none() && json.status == Status::Pass;
        let is_defensible = json.fits_subtasks(derived)
            || self
                .by_markdown
                .is_some_and(|status| json.fits_subtasks(status))
            || self.own_box.is_some_and(|status| json.fits_box(status))
            || self.by_json_alone == Some(json.status)
            || has_nothing_left;
        if is_defensible { json.status } else { wanted }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::source::Source;

    /// `statuses` are those of tasks 1, 1.1 and 1.2, as far as they go; `started` is `in_progress`
    /// with a `started_at`. Returns what sync would leave, with a `!` on each task that is reported.
    fn compared(markdown: &str, statuses: &str) -> String {
        let mut tasks = Vec::new();
        for (id, word) in ["1", "1.1", "1.2"].into_iter().zip(statuses.split(' ')) {
            let mut task =
                json!({"id": id, "status": word, "parent": id.get(..1).filter(|_| id != "1")});
            if word == "started" {
                task["status"] = "in_progress".into();
                task["started_at"] = "2026-05-04T09:00:00Z".into();
            }
            tasks.push(task);
        }
        let markdown = Source::new(String::new(), Ok(markdown.into()));
        let json = Source::new(
            String::new(),
            Ok(json!({"tasks": tasks}).to_string().into()),
        );
        let list = TaskList::parse(&markdown);
        let comparison = Comparison::new(&list, &TaskFile::read_edited(&json).unwrap());
        let mut words = Vec::new();
        for task in comparison.matches() {
            let mark = if comparison.changes.contains(&Change::Status(task)) {
                "!"
            } else {
                ""
            };
            words.push(format!("{}{mark}", comparison.right_status[task.markdown]));
        }
        words.join(" ")
    }

    #[test]
    fn each_box_against_each_status() {
        let in_json = [
            "pending",
            "in_progress",
            "started",
            "pass",
            "blocked",
            "skipped",
        ];
        for (mark, wanted) in [
            (" ", "pending pending! in_progress pending! blocked skipped"),
            ("x", "pass! pass! pass! pass pass! pass!"),
            (
                "-",
                "in_progress! in_progress in_progress in_progress! in_progress! in_progress!",
            ),
            ("!", "blocked! blocked! blocked! blocked! blocked blocked!"),
        ] {
            let found = in_json.map(|status| compared(&format!("- [{mark}] 1. A"), status));
            assert_eq!(found.join(" "), wanted, "[{mark}]");
        }
    }

    #[test]
    fn parents_and_headings() {
        let family = |[parent, one, two]: [&str; 3]| {
            format!("- {parent} 1. A\n  - {one} 1.1 B\n  - {two} 1.2 C\n")
        };
        let half_done = family(["[ ]", "[x]", "[ ]"]);
        let generated =
            "> Auto-generated from tasks.json\n## Task 1: A\n**Status**: pass\n- [ ] **1.1** B\n";
        for (markdown, statuses, wanted) in [
            (
                &*half_done,
                "in_progress pass pending",
                "in_progress pass pending",
            ),
            // Its own box, and being set aside, are both excuses.
            (&half_done, "pending pass pending", "pending pass pending"),
            (&half_done, "blocked pass pending", "blocked pass pending"),
            (&half_done, "pass pass pending", "in_progress! pass pending"),
            // Only the subtask is reported, and the parent follows it.
            (
                &half_done,
                "pending pending pending",
                "in_progress pass! pending",
            ),
            (
                &family(["[ ]", "[x]", "[x]"]),
                "blocked pass pending",
                "pass pass pass!",
            ),
            (
                &family(["[x]", "[x]", "[ ]"]),
                "pass pass pending",
                "pass pass pending",
            ),
            (
                &family(["[ ]", "[x]", "[ ]*"]),
                "pass pass pending",
                "pass pass pending",
            ),
            (
                &family(["[x]", "[x]", "[ ]*"]),
                "in_progress pass pending",
                "in_progress pass pending",
            ),
            (
                &family(["[ ]", "[x]", "[ ]"]),
                "pass pass skipped",
                "pass pass skipped",
            ),
            ("## Task 1: A\n", "pass", "pass"),
            (
                "## Task 1: A\n- [x] one\n- [ ] two\n",
                "pending",
                "in_progress!",
            ),
            ("## Task 1: A\n- [x] one\n- [ ] two\n", "blocked", "blocked"),
            (generated, "pass in_progress", "pass in_progress"),
            (generated, "pending blocked", "pass! pending!"),
        ] {
            assert_eq!(compared(markdown, statuses), wanted, "{markdown}{statuses}");
        }
    }
}

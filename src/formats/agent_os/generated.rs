//! A `tasks.md` that Agent OS generates from the JSON: a banner, free ids, status lines and a table.

use super::{JsonTask, TaskFile};
use crate::formats::Format;
use crate::formats::list::TaskList;
use crate::model::{JsonIndex, ListIndex, Status};
use crate::source::paths::TASKS_JSON;
use crate::source::text::strip_prefix_any_case;
use crate::source::{Source, lines};
use crate::syntax::markdown::{Grammar, Lead, Row, plain_words, preamble};

const TDD_PHASES: [&str; 4] = ["red", "green", "refactor", "verify"];

pub struct Generated;

impl Format for Generated {
    fn recognises(&self, list: &Source) -> bool {
        list.text.contains(TASKS_JSON) && preamble(&list.text).any(is_banner)
    }

    fn grammar(&self) -> &dyn Grammar {
        self
    }

    fn is_written_by_hand(&self) -> bool {
        false
    }

    /// Two levels, and no subtask of an infrastructure task.
    fn shows(&self, file: &TaskFile, task: JsonIndex) -> bool {
        let Some(parent) = file.tree.parent(task) else {
            return true;
        };
        file.tree.parent(parent).is_none() && !file.tasks[parent].is_infrastructure
    }

    /// The generator prints the first line, and may append the blocker and the TDD phase.
    fn is_own_wording(&self, list: &TaskList, task: ListIndex, json: &JsonTask) -> bool {
        let written = plain_words(list.description(task));
        let Some(appended) = written.strip_prefix(&first_line(json.description.as_deref())) else {
            return false;
        };
        let shows_blocked = list.tasks[task].own_status == Some(Status::Blocked);
        if shows_blocked && json.status != Some(Status::Blocked) {
            // What is appended is a blocker that the JSON no longer has, and the status is reported.
            return true;
        }
        let appended = appended.replacen(&first_line(json.blocker.as_deref()), " ", 1);
        appended
            .split(|c: char| !c.is_alphanumeric())
            .all(|word| word.is_empty() || TDD_PHASES.contains(&word))
    }

    /// An empty box also stands for `in_progress` and `skipped`.
    fn json_status(
        &self,
        list: &TaskList,
        task: ListIndex,
        held: Option<Status>,
    ) -> Option<Status> {
        let shown = list.tasks[task].own_status;
        let is_empty_box = shown == Some(Status::Pending) && list.checkbox(task).is_some();
        if is_empty_box && matches!(held, Some(Status::InProgress | Status::Skipped)) {
            return held;
        }
        Some(shown.or(held).unwrap_or(Status::Pending))
    }
}

impl Grammar for Generated {
    /// `Task ANY-ID: Title`
    fn heading_lead<'a>(&self, title: &'a str) -> Option<Lead<'a>> {
        let (id, rest) = title.strip_prefix("Task ")?.split_once(':')?;
        free_lead(id, rest)
    }

    /// `**ANY-ID** Description`
    fn box_lead<'a>(&self, text: &'a str) -> Option<Lead<'a>> {
        let (id, rest) = text.strip_prefix("**")?.split_once("**")?;
        free_lead(id, rest)
    }

    fn reads_annotations(&self) -> bool {
        false
    }

    fn starts_task_table(&self, line: &str) -> bool {
        let cells = line.split('|').skip(1).map(str::trim);
        cells.take(4).eq(["ID", "Type", "Description", "Status"])
    }

    /// `| [G] ID | type | description | ⏳ status | depends on | assigned |`. Cells are counted from
    /// both ends, since the generator does not escape a `|` in the description.
    fn table_row<'a>(&self, line: &'a str) -> Option<Row<'a>> {
        let mut from_left = line.strip_prefix('|')?.strip_suffix('|')?.splitn(3, '|');
        let id = from_left.next()?.split_whitespace().next_back()?;
        let mut from_right = from_left.nth(1)?.rsplitn(4, '|');
        let status = first_word(from_right.nth(2)?)?;
        Some(Row {
            id,
            status,
            description: from_right.next()?,
        })
    }
}

fn is_banner(line: &str) -> bool {
    let words = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    strip_prefix_any_case(words, "Auto-generated from ")
        .is_some_and(|rest| rest.trim_start_matches('`').starts_with(TASKS_JSON))
}

fn free_lead<'a>(id: &'a str, rest: &'a str) -> Option<Lead<'a>> {
    if id.is_empty() || id.contains(char::is_whitespace) {
        return None;
    }
    Some(Lead::new(id, rest))
}

fn first_word(text: &str) -> Option<&str> {
    text.split_whitespace()
        .find(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))
}

fn first_line(text: Option<&str>) -> String {
    plain_words(lines(text.unwrap_or_default()).next().unwrap_or_default())
}

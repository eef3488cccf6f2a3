//! What Agent OS adds when it generates `tasks.md` from the JSON: a banner, free ids, status lines and a table.

use crate::source::text::strip_prefix_any_case;
use crate::syntax::markdown::{Grammar, Lead, Row};

pub fn is_banner(content: &str) -> bool {
    let words = content.trim_start_matches(|c: char| !c.is_alphanumeric());
    let after = strip_prefix_any_case(words, "Auto-generated from ");
    after.is_some_and(|rest| rest.trim_start_matches('`').starts_with("tasks.json"))
}

/// `Task ANY-ID: Title`
pub fn heading_lead(title: &str) -> Option<Lead<'_>> {
    free_lead(title.strip_prefix("Task ")?.split_once(':')?)
}

/// `**ANY-ID** Description`
pub fn box_lead(text: &str) -> Option<Lead<'_>> {
    free_lead(text.strip_prefix("**")?.split_once("**")?)
}

fn free_lead<'a>((id, rest): (&'a str, &'a str)) -> Option<Lead<'a>> {
    let is_id = !id.is_empty() && !id.contains(char::is_whitespace);
    is_id.then_some(Lead::new(id, rest))
}

/// The status on a `**Status**: ⏳ pending [░░] 0%` line.
pub fn status_line(content: &str) -> Option<&str> {
    status_word(
        content
            .strip_prefix("**Status**:")
            .or_else(|| content.strip_prefix("**Status:**"))?,
    )
}

fn status_word(text: &str) -> Option<&str> {
    text.split_whitespace()
        .find(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))
}

pub fn is_task_table_header(content: &str) -> bool {
    content
        .split('|')
        .map(str::trim)
        .skip(1)
        .take(4)
        .eq(["ID", "Type", "Description", "Status"])
}

pub struct Generated;

impl Grammar for Generated {
    fn heading_lead<'a>(&self, title: &'a str) -> Option<Lead<'a>> {
        heading_lead(title)
    }
    fn box_lead<'a>(&self, text: &'a str) -> Option<Lead<'a>> {
        box_lead(text)
    }
    fn reads_annotations(&self) -> bool {
        false
    }
    fn status_word<'a>(&self, line: &'a str) -> Option<&'a str> {
        status_line(line)
    }
    fn starts_task_table(&self, line: &str) -> bool {
        is_task_table_header(line)
    }
    fn table_row<'a>(&self, line: &'a str) -> Option<Row<'a>> {
        row(line)
    }
}

/// `| [G] ID | type | description | ⏳ status | depends on | assigned |`.
/// Cells are counted from both ends, since the generator does not escape a `|` in the description.
pub fn row(content: &str) -> Option<Row<'_>> {
    let mut from_left = content.strip_prefix('|')?.strip_suffix('|')?.splitn(3, '|');
    let id = from_left.next()?.split_whitespace().next_back()?;
    let mut from_right = from_left.nth(1)?.rsplitn(4, '|');
    let status = status_word(from_right.nth(2)?)?;
    Some(Row {
        id,
        status,
        description: from_right.next()?,
    })
}

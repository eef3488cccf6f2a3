//! Headings, and the ones that declare a task.

use super::id::{self, Lead};
use super::{EMPHASIS, checkbox};
use crate::source::text::strip_prefix_any_case;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadingForm {
    /// `Task 1: Title`
    Task,
    /// `Task Group 1: Title`
    Group,
    /// `1. Title` or `Phase 1: Title`, a task only if boxes beneath it need a parent.
    Numbered,
    Other,
}

/// The level and title of a `#` heading.
pub fn atx(content: &str) -> Option<(usize, &str)> {
    let rest = content.trim_start_matches('#');
    let level = content.len() - rest.len();
    let is_heading =
        (1..=6).contains(&level) && (rest.is_empty() || rest.starts_with(char::is_whitespace));
    let title = rest.trim();
    let unclosed = title.trim_end_matches('#');
    is_heading.then(|| {
        (
            level,
            if unclosed.ends_with(' ') {
                unclosed.trim_end()
            } else {
                title
            },
        )
    })
}

/// The level that this line gives to the line above it, if it is an underline.
pub fn underline_level(line: &str) -> Option<usize> {
    let line = line.trim();
    let is_all = |mark| line.len() >= 3 && line.bytes().all(|byte| byte == mark);
    [b'=', b'-']
        .into_iter()
        .position(is_all)
        .map(|index| index + 1)
}

pub fn task(title: &str) -> Option<(HeadingForm, Lead<'_>)> {
    let (lead, word) = id::lead(
        after_emoji(title),
        &["Task Group", "Task", "Subtask", "Phase"],
    )?;
    let is_number = id::is_bare_number(lead.id);
    let form = match (word, lead.punctuation) {
        (Some("Task Group"), Some(':')) => HeadingForm::Group,
        (Some("Task" | "Subtask"), Some(':')) => HeadingForm::Task,
        (Some("Phase"), Some(':')) | (None, Some(_)) if is_number => HeadingForm::Numbered,
        _ => return None,
    };
    Some((form, lead))
}

/// Whether a heading that declares no task looks as if it was meant to, and with which id.
pub fn resembles_task(title: &str) -> Option<Option<&str>> {
    let title = after_emoji(title).trim_start_matches(EMPHASIS);
    if let Some(rest) = checkbox::after_box(title) {
        return Some(checkbox::task_lead(rest).map(|lead| lead.id));
    }
    let ends_id = |rest: &str| {
        let rest = rest.trim_start_matches(EMPHASIS);
        rest.starts_with([':', '.'])
            || [" - ", " – ", " — ", " : "]
                .iter()
                .any(|dash| rest.starts_with(dash))
    };
    let prefixed = ["Task Group ", "Task ", "TASK-"]
        .iter()
        .find_map(|word| strip_prefix_any_case(title, word));
    let (id, rest) = id::split(prefixed.or(title.starts_with('T').then_some(title))?)?;
    (prefixed.is_some() || ends_id(rest)).then_some(Some(id))
}

/// Whether the heading has a number of its own, so that what stands under it is not about the task above it.
pub fn is_numbered(title: &str) -> bool {
    id::lead(
        after_emoji(title),
        &["Task Group", "Task", "Phase", "Step", "Section"],
    )
    .is_some()
}

fn after_emoji(title: &str) -> &str {
    let is_ornament = |c: char| c.is_whitespace() || !(c.is_ascii() || c.is_alphanumeric());
    let marked = title.trim_start_matches(EMPHASIS);
    if marked.starts_with(is_ornament) {
        marked
    } else {
        title
    }
    .trim_start_matches(is_ornament)
}

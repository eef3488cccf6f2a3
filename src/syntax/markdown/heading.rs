//! Headings, and the ones that declare a task.

use super::id::{self, Lead};
use super::{EMPHASIS, checkbox, line};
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
    if !is_heading {
        return None;
    }
    let title = rest.trim();
    let unclosed = title.trim_end_matches('#');
    // Closing marks need a space before them, which keeps `C#` whole.
    if unclosed.ends_with(' ') {
        Some((level, unclosed.trim_end()))
    } else {
        Some((level, title))
    }
}

/// The level that this line gives to the line above it, if it is an underline.
pub fn underline_level(line: &str) -> Option<usize> {
    match line.trim().as_bytes() {
        [b'=', b'=', b'=', rest @ ..] if rest.iter().all(|&byte| byte == b'=') => Some(1),
        [b'-', b'-', b'-', rest @ ..] if rest.iter().all(|&byte| byte == b'-') => Some(2),
        _ => None,
    }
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
    for word in ["Task Group ", "Task ", "TASK-"] {
        if let Some(rest) = strip_prefix_any_case(title, word) {
            let (id, _) = id::split(rest)?;
            return Some(Some(id));
        }
    }
    match id::split(title) {
        Some((id, rest)) if id.starts_with('T') && starts_with_separator(rest) => Some(Some(id)),
        _ => None,
    }
}

/// Whether the text after an id sets it apart from a title.
fn starts_with_separator(text: &str) -> bool {
    const SEPARATORS: [&str; 6] = [":", ".", " - ", " – ", " — ", " : "];
    let text = text.trim_start_matches(EMPHASIS);
    SEPARATORS
        .iter()
        .any(|separator| text.starts_with(separator))
}

/// Whether the heading has a number of its own, so that what stands under it is not about the task
/// above it.
pub fn is_numbered(title: &str) -> bool {
    let words = ["Task Group", "Task", "Phase", "Step", "Section"];
    id::lead(after_emoji(title), &words).is_some()
}

fn after_emoji(title: &str) -> &str {
    let unmarked = title.trim_start_matches(EMPHASIS);
    let rest = unmarked.trim_start_matches(|c: char| c.is_whitespace() || line::is_ornament(c));
    // With no emoji in between, the emphasis belongs to the id.
    if rest.len() < unmarked.len() {
        rest
    } else {
        title
    }
}

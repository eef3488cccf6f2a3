//! Headings, and the ones that declare a task.

use super::checkbox::{BoxItem, Item, Mark};
use super::id::{self, Lead};
use super::{EMPHASIS, checkbox, line};
use crate::source::text::{is_any_of, strip_prefix_any_case};

const NUMBERING_WORDS: [&str; 5] = ["Task Group", "Task", "Phase", "Step", "Section"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadingForm {
    /// `Task 1: Title`, `T001: Title` or `[x] 1. Title`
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
    let title = after_emoji(title);
    let (mut lead, word) = id::lead(title, &["Task Group", "Task", "Subtask", "Phase"])
        .or_else(|| id::translated_lead(title))?;
    // French puts a space before a colon.
    if lead.punctuation.is_none()
        && let Some(rest) = lead.rest.trim_start().strip_prefix(is_any_of(":"))
    {
        (lead.punctuation, lead.rest) = (Some(':'), rest);
    }
    let is_number = id::is_bare_number(lead.id);
    let form = match (word, lead.punctuation) {
        (Some("Task Group"), Some(':' | '.')) => HeadingForm::Group,
        (Some("Task" | "Subtask"), Some(':' | '.')) => HeadingForm::Task,
        (None, Some(':')) if matches!(id::series(lead.id), "T" | "TASK") => HeadingForm::Task,
        (Some("Phase"), Some(':')) | (None, Some(_)) if is_number => HeadingForm::Numbered,
        _ => return None,
    };
    Some((form, lead))
}

/// The box of `- [ ] T002 Title` or `[x] 2. Title`. Its `lead` is there.
pub fn boxed_task(title: &str) -> Option<BoxItem<'_>> {
    let text = checkbox::after_list_marker(title).unwrap_or(title);
    match checkbox::item_with_box(title, text.trim_start(), true)? {
        Item::Box(item) if item.lead.is_some() && item.mark != Mark::Unknown => Some(item),
        _ => None,
    }
}

/// Whether a heading that declares no task looks as if it was meant to, and with which id.
pub fn resembles_task(title: &str) -> Option<Option<&str>> {
    let title = after_emoji(title).trim_start_matches(EMPHASIS);
    let unlisted = checkbox::after_list_marker(title).map_or(title, str::trim_start);
    if let Some(rest) = checkbox::after_box(unlisted) {
        return Some(checkbox::task_lead(rest).map(|lead| lead.id));
    }
    for word in ["Task Group ", "Task ", "TASK-"] {
        if let Some(rest) = strip_prefix_any_case(title, word) {
            return match id::split(rest) {
                Some((id, _)) if !id::is_tag(id) => Some(Some(id)),
                _ => is_strange_id(rest).then_some(None),
            };
        }
    }
    if let Some((id, _)) = id::after_task_word(title).and_then(|rest| id::split(rest.trim_start()))
    {
        return Some(Some(id));
    }
    match id::split(title) {
        Some((id, rest)) if id::series(id) == "T" && starts_with_separator(rest) => Some(Some(id)),
        _ => None,
    }
}

/// The id of `Word 2: Title`, whatever the word.
pub fn id_after_any_word(title: &str) -> Option<&str> {
    const MOST_WORDS: usize = 2;
    let title = after_emoji(title).trim_start_matches(EMPHASIS);
    let from_id = title.trim_start_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    let words = title[..title.len() - from_id.len()]
        .split_whitespace()
        .count();
    let (id, rest) = id::split(from_id)?;
    ((1..=MOST_WORDS).contains(&words) && starts_with_separator(rest)).then_some(id)
}

/// Whether the text starts like the `QA-001:` of `TASK-QA-001:`.
fn is_strange_id(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let word = &text[..text.len() - rest.len()];
    word.contains(|c: char| c.is_ascii_digit()) && starts_with_separator(rest)
}

/// Whether the text after an id sets it apart from a title.
fn starts_with_separator(text: &str) -> bool {
    const SEPARATORS: [&str; 6] = [":", ".", " - ", " – ", " — ", " : "];
    let text = text.trim_start_matches(EMPHASIS);
    SEPARATORS
        .iter()
        .any(|separator| strip_prefix_any_case(text, separator).is_some())
}

/// The title on a heading's line, less any number such as `Phase 5:`.
pub fn section_title(line: &str) -> &str {
    let title = after_emoji(atx(line).map_or(line, |(_, title)| title));
    let title = super::before_comments(title);
    id::lead(title, &NUMBERING_WORDS).map_or(title, |(lead, _)| {
        lead.rest.trim_start_matches([' ', '-', '–', '—'])
    })
}

/// Whether the heading has a number of its own, so that what stands under it is not about the task
/// above it.
pub fn is_numbered(title: &str) -> bool {
    id::lead(after_emoji(title), &NUMBERING_WORDS).is_some_and(|(lead, _)| !id::is_tag(lead.id))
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

//! List items, and the box that may start one.

use super::id::{self, Lead};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `[ ]` or `[~]`.
    Open,
    Ticked,
    Started,
    Blocked,
    Unknown,
}

pub enum Item<'a> {
    Box(BoxItem<'a>),
    /// A numbered task with a box that no renderer would show as one.
    Mistyped {
        written: &'a str,
        id: &'a str,
    },
    /// Any other list item, with its text.
    Plain(&'a str),
}

pub struct BoxItem<'a> {
    pub mark: Mark,
    pub brackets: &'a str,
    pub is_optional: bool,
    pub lead: Option<Lead<'a>>,
    /// Everything after the box.
    pub text: &'a str,
}

/// Reads a line, less its indentation, as a list item.
pub fn item(content: &str) -> Option<Item<'_>> {
    let after_marker = after_list_marker(content)?;
    let text = after_marker.trim_start();
    let has_gap = text.len() < after_marker.len() || text.is_empty();
    let Some((brackets, after_box)) = split_brackets(text) else {
        return has_gap.then_some(Item::Plain(text));
    };
    let after_star = ["*", "\\*"]
        .iter()
        .find_map(|star| after_box.strip_prefix(star));
    let after_star = after_star.filter(|rest| rest.starts_with(char::is_whitespace));
    let rest = after_star.unwrap_or(after_box);
    let is_spaced = has_gap && (rest.is_empty() || rest.starts_with(char::is_whitespace));
    let inside = &brackets[1..brackets.len() - 1];
    let lead = task_lead(rest.trim_start());
    match (mark(inside), lead) {
        // `[P]` in Spec Kit's legend, or `[1]` in a list of references.
        (Some(Mark::Unknown), None) if inside.starts_with(char::is_alphanumeric) => {}
        (Some(mark), lead) if is_spaced => {
            let is_optional =
                after_star.is_some() || lead.as_ref().is_some_and(|lead| lead.is_optional);
            return Some(Item::Box(BoxItem {
                mark,
                brackets,
                is_optional,
                lead,
                text: rest.trim_start(),
            }));
        }
        (mark, Some(lead)) if mark.is_some() || inside.chars().all(is_box_filling) => {
            let written = &content[..content.len() - after_box.len()];
            return Some(Item::Mistyped {
                written,
                id: lead.id,
            });
        }
        _ => {}
    }
    has_gap.then_some(Item::Plain(text))
}

/// The id of a line that has a box and an id, whether or not it is a proper list item.
pub fn numbered_box(content: &str) -> Option<&str> {
    match item(content)? {
        Item::Box(item) => item.lead.map(|lead| lead.id),
        Item::Mistyped { id, .. } => Some(id),
        Item::Plain(_) => None,
    }
}

/// The text after a box that starts `text`.
pub fn after_box(text: &str) -> Option<&str> {
    let (brackets, rest) = split_brackets(text)?;
    let mark = mark(&brackets[1..brackets.len() - 1])?;
    (mark != Mark::Unknown && rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}

/// The id after something like a box, on a line that is no checkbox item: `[ ] 2.`, `**[x] 2.**`, `[WIP] 2.`
pub fn id_after_false_box(text: &str) -> Option<&str> {
    let (_, rest) =
        split_brackets(text.trim_start_matches(|c: char| c != '[' && !c.is_alphanumeric()))?;
    Some(task_lead(rest.trim_start_matches([':', ' ', '*', '~']))?.id)
}

/// An id that is not quite at the start of a box's text, or not quite an id: `[P] T002`, `🔴 3.`, `[T003]`, `1.1A`.
pub fn misplaced_id(text: &str) -> Option<&str> {
    let in_brackets = || {
        id::split(text.strip_prefix('[')?)
            .filter(|(id, rest)| rest.starts_with(']') && !id::is_bare_number(id))
    };
    let after_emoji = || {
        task_lead(
            text.trim_start_matches(|c: char| c == ' ' || !(c.is_ascii() || c.is_alphanumeric())),
        )
    };
    let with_capital = || {
        let word = text.split_whitespace().next()?;
        let number = word.strip_suffix(|c| matches!(c, 'A'..='F'))?;
        (matches!(id::split(number), Some((_, ""))) && number.contains('.')).then_some(word)
    };
    let plain = in_brackets()
        .map(|(id, _)| id)
        .or_else(|| after_emoji().map(|lead| lead.id));
    plain
        .or_else(|| id_after_false_box(text))
        .or_else(with_capital)
}

pub fn task_lead(text: &str) -> Option<Lead<'_>> {
    let (lead, word) = id::lead(text, &["Task", "Subtask"])?;
    (word.is_some() || lead.punctuation.is_some() || !id::is_bare_number(lead.id)).then_some(lead)
}

pub fn after_list_marker(content: &str) -> Option<&str> {
    content.strip_prefix(['-', '*', '+']).or_else(|| {
        let rest = content.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix(['.', ')'])
            .filter(|_| rest.len() < content.len())
    })
}

fn split_brackets(text: &str) -> Option<(&str, &str)> {
    // Room for the longest emoji sequences.
    const LONGEST_BOX: usize = 32;
    let close = text
        .strip_prefix('[')?
        .bytes()
        .take(LONGEST_BOX)
        .position(|byte| byte == b']')?;
    Some(text.split_at(close + 2))
}

fn mark(inside: &str) -> Option<Mark> {
    Some(match inside {
        " " | "~" | "\u{a0}" | "\t" => Mark::Open,
        "x" | "X" => Mark::Ticked,
        "-" => Mark::Started,
        "!" => Mark::Blocked,
        _ if is_one_symbol(inside) => Mark::Unknown,
        _ => return None,
    })
}

/// One character, or one emoji made of several.
fn is_one_symbol(text: &str) -> bool {
    let is_modifier =
        |c: char| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{20e3}' | '\u{1f3fb}'..='\u{1f3ff}');
    text.split('\u{200d}')
        .all(|part| part.chars().filter(|&c| !is_modifier(c)).count() == 1)
}

fn is_box_filling(c: char) -> bool {
    matches!(c, 'x' | 'X') || !c.is_alphanumeric()
}

//! List items, and the box that may start one.

use super::id::{self, Lead};
use super::near_miss::without_emoji;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `[ ]` or `[~]`.
    Open,
    Ticked,
    Started,
    Blocked,
    /// `[N/A]`
    NotApplicable,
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
    match item_with_box(content, text, has_gap) {
        None if has_gap => Some(Item::Plain(text)),
        item => item,
    }
}

/// Reads an item whose `text` starts with a box, well formed or not. `has_gap` is whether
/// whitespace parts that text from the list marker.
pub fn item_with_box<'a>(content: &'a str, text: &'a str, has_gap: bool) -> Option<Item<'a>> {
    // A formatter that knows no boxes escapes their brackets.
    let (_, after_box) = split_brackets(text.strip_prefix('\\').unwrap_or(text))?;
    let brackets = &text[..text.len() - after_box.len()];
    let after_star = after_optional_star(after_box);
    let rest = after_star.unwrap_or(after_box);
    let is_spaced = has_gap && (rest.is_empty() || rest.starts_with(char::is_whitespace));
    let inside = brackets.trim_start_matches('\\');
    let inside = inside[1..inside.len() - 1].trim_end_matches('\\');
    let text = rest.trim_start();
    match (mark(inside), task_lead(after_signs(text))) {
        // `[P]` in Spec Kit's legend, or `[1]` in a list of references.
        (Some(Mark::Unknown), None) if inside.starts_with(char::is_alphanumeric) => None,
        (Some(mark), lead) if is_spaced => {
            let is_optional =
                after_star.is_some() || lead.as_ref().is_some_and(|lead| lead.is_optional);
            Some(Item::Box(BoxItem {
                mark,
                brackets,
                is_optional,
                lead,
                text,
            }))
        }
        (mark, Some(lead)) if mark.is_some() || inside.chars().all(is_box_filling) => {
            let written = &content[..content.len() - after_box.len()];
            Some(Item::Mistyped {
                written,
                id: lead.id,
            })
        }
        _ => None,
    }
}

/// The text after any emoji or `(P)` that stands before an id.
fn after_signs(text: &str) -> &str {
    let text = without_emoji(text);
    text.strip_prefix("(P)").map_or(text, without_emoji)
}

/// The text after the star of `[ ]* 2.`, which makes a task optional.
fn after_optional_star(after_box: &str) -> Option<&str> {
    let unescaped = after_box.strip_prefix('\\').unwrap_or(after_box);
    let rest = unescaped.strip_prefix('*')?;
    rest.starts_with(char::is_whitespace).then_some(rest)
}

/// The id of a line that has a box and an id, whether or not it is a proper list item.
pub fn numbered_box(content: &str) -> Option<&str> {
    match item(content)? {
        Item::Box(item) => item.lead.map(|lead| lead.id),
        Item::Mistyped { id, .. } => Some(id),
        Item::Plain(_) => None,
    }
}

pub fn is_box_line(line: &str) -> bool {
    matches!(item(line.trim_start()), Some(Item::Box(_)))
}

/// The text after a box that starts `text`.
pub fn after_box(text: &str) -> Option<&str> {
    let (brackets, rest) = split_brackets(text)?;
    let mark = mark(&brackets[1..brackets.len() - 1])?;
    if mark == Mark::Unknown || !rest.starts_with(char::is_whitespace) {
        return None;
    }
    Some(rest.trim_start())
}

pub fn task_lead(text: &str) -> Option<Lead<'_>> {
    let (lead, word) = id::lead(text, &["Task", "Subtask"])?;
    let is_quantity = word.is_none()
        && lead.punctuation.is_none()
        && id::is_bare_number(lead.id)
        && !lead.rest.trim_start().starts_with("(P)");
    if is_quantity { None } else { Some(lead) }
}

pub fn after_list_marker(content: &str) -> Option<&str> {
    let after_digits = content.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.len() < content.len() {
        after_digits.strip_prefix(['.', ')'])
    } else {
        content.strip_prefix(['-', '*', '+'])
    }
}

pub fn split_brackets(text: &str) -> Option<(&str, &str)> {
    // Room for the longest emoji sequences.
    const LONGEST_BOX: usize = 32;
    let rest = text.strip_prefix('[')?;
    let close = rest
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
        "N/A" | "n/a" => Mark::NotApplicable,
        _ if is_one_symbol(inside) => Mark::Unknown,
        _ => return None,
    })
}

/// One character, or one emoji made of several.
fn is_one_symbol(text: &str) -> bool {
    const JOINER: char = '\u{200d}';
    text.split(JOINER)
        .all(|part| part.chars().filter(|&c| !is_emoji_modifier(c)).count() == 1)
}

/// A variation selector, a keycap or a skin tone.
fn is_emoji_modifier(c: char) -> bool {
    matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{20e3}' | '\u{1f3fb}'..='\u{1f3ff}')
}

fn is_box_filling(c: char) -> bool {
    matches!(c, 'x' | 'X') || !c.is_alphanumeric()
}

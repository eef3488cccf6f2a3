//! Lines that look like a task and are not read as one.

use super::checkbox::{self, split_brackets, task_lead};
use super::line::is_ornament;
use super::{HeadingForm, heading, hidden, id};
use crate::source::Span;

/// What people draw for a box.
const BOX_SIGNS: [char; 11] = ['☐', '☑', '☒', '□', '■', '◻', '⬜', '⬛', '🔲', '🔳', '［'];

#[derive(Debug)]
pub struct NearMiss<'a> {
    pub kind: NearMissKind,
    pub id: Option<&'a str>,
    pub span: Span,
    /// As [`super::Checkbox::list`], if it is a list item.
    pub list: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearMissKind {
    MistypedBox,
    /// The same with no id, where every box is a task.
    LooseBox,
    /// Each of these holds the span of the opening line.
    InUnclosedFence(Span),
    InUnclosedComment(Span),
    /// In a fence that only closes because another block's end is taken for its own.
    InRunawayFence(Span),
    /// `[WIP] 2.` or `☐ 2.`
    FalseBox,
    /// `- ⏳ 2.`, with a sign that does not say "done".
    SignForBox,
    /// `- 1.2 Draw` or `- ✅ 1.2 Draw`
    NoBox,
    /// `- 2. [ ] Draw`. The span ends with the box.
    IdBeforeBox,
    MisplacedId,
    OtherHeading,
    /// `##Task 2:`
    UnspacedHeading,
    /// `**Task 2: Title**`
    BoldTitle,
    /// `## Feladat 2: Title`, after the heading of task 1.
    UnknownWord,
    /// `| T002 | Print cards | [ ] |`
    TableRow,
    /// A task's heading or box, with a terminal's colour codes in its way.
    Coloured,
    /// A heading or a recap with the id of a task whose title is quite another.
    RepeatedId,
}

impl<'a> NearMiss<'a> {
    pub fn new(kind: NearMissKind, id: Option<&'a str>, span: Span) -> Self {
        Self {
            kind,
            id,
            span,
            list: None,
        }
    }
}

impl NearMissKind {
    /// Whether a task is surely lost, so that the list cannot be compared.
    pub fn is_malformed(self) -> bool {
        matches!(
            self,
            Self::MistypedBox | Self::InUnclosedFence(_) | Self::InUnclosedComment(_)
        )
    }

    /// Whether the line could well be ordinary text, and so is read as that too.
    pub fn may_be_prose(self) -> bool {
        matches!(
            self,
            Self::SignForBox | Self::NoBox | Self::BoldTitle | Self::TableRow
        )
    }
}

/// A near miss in a line, its id, and the part of the line that it covers.
type Sighting<'a> = (NearMissKind, Option<&'a str>, &'a str);

/// Looks at a line with no box. `text` is its `content` less any list marker.
pub fn in_line<'a>(content: &'a str, text: &'a str) -> Option<Sighting<'a>> {
    if let Some((id, rest)) = id_before_box(text) {
        return Some((
            NearMissKind::IdBeforeBox,
            Some(id),
            &content[..content.len() - rest.len()],
        ));
    }
    let is_item = text.len() < content.len();
    let (kind, id) = match id_after_false_box(text) {
        _ if content.starts_with('|') => (NearMissKind::TableRow, id_in_row(content)?),
        Some(id) => (NearMissKind::FalseBox, id),
        None if is_item || text.starts_with(BOX_SIGNS) => numbered_item(text)?,
        None => title(text)?,
    };
    Some((kind, Some(id), content))
}

/// Whether the line would be a task or a box, but for its colour codes.
pub fn is_coloured_task(content: &str) -> bool {
    let reading = |line: &str| (hidden::task_id(line).is_some(), checkbox::is_box_line(line));
    content.contains('\x1b') && reading(hidden::without_colours(content).trim()) != reading(content)
}

/// The same where a task needs no id.
pub fn in_unnumbered_line(content: &str) -> Option<Sighting<'_>> {
    let text = checkbox::after_list_marker(content)?.trim_start();
    if text.starts_with(BOX_SIGNS) {
        return Some((NearMissKind::FalseBox, None, content));
    }
    let (brackets, rest) = split_brackets(text)?;
    let is_box = matches!(brackets.trim_matches(['[', ']', ' ']), "" | "x" | "X");
    let is_link = rest.starts_with(['(', '[']);
    (is_box && !is_link).then(|| {
        (
            NearMissKind::LooseBox,
            None,
            &content[..content.len() - rest.len()],
        )
    })
}

/// The first id that starts a cell, in a row that has a box too.
fn id_in_row(row: &str) -> Option<&str> {
    let (mut has_box, mut id) = (false, None);
    for cell in row.split('|') {
        let mut cell = cell.trim_matches(|c: char| c.is_whitespace() || "-`".contains(c));
        if let Some(rest) = cell
            .strip_prefix(BOX_SIGNS)
            .or_else(|| after_bare_box(cell))
        {
            has_box = true;
            cell = rest.trim_start();
        }
        let lead = id::lead(cell, &["Task"]).map(|(lead, _)| lead);
        // A number among words is a quantity.
        let lead = lead.filter(|lead| lead.rest.is_empty() || task_lead(cell).is_some());
        id = id.or(lead.map(|lead| lead.id));
    }
    id.filter(|_| has_box)
}

fn after_bare_box(cell: &str) -> Option<&str> {
    let (brackets, rest) = split_brackets(cell)?;
    matches!(
        brackets,
        "[ ]" | "[]" | "[x]" | "[X]" | "[-]" | "[~]" | "[!]"
    )
    .then_some(rest)
}

/// The id, and the text after the box.
fn id_before_box(text: &str) -> Option<(&str, &str)> {
    let (lead, _) = id::lead(text, &[])?;
    let from_box = lead.rest.trim_start();
    checkbox::after_box(from_box)?;
    Some((lead.id, split_brackets(from_box)?.1))
}

fn numbered_item(text: &str) -> Option<(NearMissKind, &str)> {
    let after_signs = match text.strip_prefix('［') {
        Some(inside) => inside.split_once('］')?.1,
        None => text,
    };
    let has_box_sign = text.starts_with(BOX_SIGNS);
    // After a drawn box, a bare number is no quantity.
    let bare = || Some(id::lead(without_emoji(after_signs), &[])?.0.id).filter(|_| has_box_sign);
    let id = id_after_emoji(after_signs)
        .or_else(bare)
        .filter(|id| !id::is_tag(id))?;
    let kind = if has_box_sign {
        NearMissKind::FalseBox
    } else if text.starts_with(is_open_sign) {
        NearMissKind::SignForBox
    } else {
        NearMissKind::NoBox
    };
    Some((kind, id))
}

/// A pictograph, which `§` and `→` are not, other than a check mark.
fn is_open_sign(c: char) -> bool {
    c >= '\u{2300}' && is_ornament(c) && !matches!(c, '✅' | '✓' | '✔')
}

fn title(text: &str) -> Option<(NearMissKind, &str)> {
    let (kind, title) = if text.starts_with('#') {
        (NearMissKind::UnspacedHeading, text.trim_start_matches('#'))
    } else if text.starts_with("**") && text.ends_with("**") {
        (NearMissKind::BoldTitle, text)
    } else {
        return None;
    };
    let (form, lead) = heading::task(title)?;
    (form != HeadingForm::Numbered).then_some((kind, lead.id))
}

/// The id after something like a box, on a line that is no checkbox item: `[ ] 2.`, `**[x] 2.**`,
/// `[WIP] 2.`
fn id_after_false_box(text: &str) -> Option<&str> {
    let from_box = text.trim_start_matches(|c: char| c != '[' && !c.is_alphanumeric());
    let (_, rest) = split_brackets(from_box)?;
    let lead = task_lead(rest.trim_start_matches([':', ' ', '*', '~']))?;
    Some(lead.id)
}

/// An id that is not quite at the start of a box's text, or not quite an id: `[P] T002`,
/// `[T003]`, `1.1A`.
pub fn misplaced_id(text: &str) -> Option<&str> {
    id_in_brackets(text)
        .or_else(|| id_after_false_box(text))
        .or_else(|| id_with_capital(text))
        .filter(|id| !id::is_tag(id))
}

fn id_in_brackets(text: &str) -> Option<&str> {
    let (id, rest) = id::split(text.strip_prefix('[')?)?;
    if !rest.starts_with(']') || id::is_bare_number(id) {
        return None;
    }
    Some(id)
}

fn id_after_emoji(text: &str) -> Option<&str> {
    Some(task_lead(without_emoji(text))?.id)
}

pub fn without_emoji(text: &str) -> &str {
    text.trim_start_matches(|c| c == ' ' || is_ornament(c))
}

fn id_with_capital(text: &str) -> Option<&str> {
    let word = text.split_whitespace().next()?;
    let number = word.strip_suffix(|c| matches!(c, 'A'..='F'))?;
    match id::split(number) {
        Some((_, "")) if number.contains('.') => Some(word),
        _ => None,
    }
}

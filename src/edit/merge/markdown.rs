//! Merges `tasks.md`. Git takes changes to neighbouring lines for a conflict, so each box's line is
//! merged by itself first and written into all three sides. The text merge then sees only the rest.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Merged, Sides, text};
use crate::compare::matching::{Candidate, is_renumbered};
use crate::edit::marks::Marks;
use crate::formats::list::TaskList;
use crate::model::Status;
use crate::source::{Source, Span, splice};

/// Nothing where only a text merge is safe.
pub fn merge(sources: Sides<&Arc<Source>>) -> Option<Merged<String>> {
    let lists = sources.map(TaskList::parse);
    if !lists
        .as_ref()
        .all(|list| list.is_sound() && list.format.is_written_by_hand())
    {
        return None;
    }
    let candidates = lists.as_ref().map(Candidate::of_markdown);
    if is_renumbered(&candidates.base, &candidates.ours)
        || is_renumbered(&candidates.base, &candidates.theirs)
    {
        return None;
    }
    let boxes = lists.as_ref().map(box_lines);
    let mut edits: Sides<Vec<(Span, String)>> = Sides::default();
    for key in boxes.base.keys() {
        let Some(lines) = boxes.as_ref().try_map(|boxes| *boxes.get(key)?) else {
            continue;
        };
        let Some(line) = merge_line(lines) else {
            continue;
        };
        edits.base.push((lines.base.span, line.clone()));
        edits.ours.push((lines.ours.span, line.clone()));
        edits.theirs.push((lines.theirs.span, line));
    }
    let texts = sources
        .zip(edits)
        .map(|(source, edits)| splice(&source.text, edits));
    let mut merged = text::merge(texts.as_ref().map(String::as_str));
    if merged.is_clean {
        merged.content =
            with_parents_in_step(&sources.ours.with_text(merged.content), lists.as_ref());
    }
    Some(merged)
}

/// A line from its box on.
#[derive(Clone, Copy)]
struct BoxLine<'a> {
    span: Span,
    mark: &'a str,
    rest: &'a str,
    is_blocked: bool,
}

/// A task by its id, a checklist item by its text. A text that stands twice names no line.
fn box_lines<'a>(list: &TaskList<'a>) -> FxHashMap<(bool, &'a str), Option<BoxLine<'a>>> {
    let mut lines = FxHashMap::default();
    for entry in &list.outline.entries {
        let Some(checkbox) = entry.checkbox() else {
            continue;
        };
        let line = BoxLine {
            span: Span::new(checkbox.span.start, entry.line.end),
            mark: list.text(checkbox.span),
            rest: list.text(Span::new(checkbox.span.end, entry.line.end)),
            is_blocked: !entry.blockers.is_empty(),
        };
        let key = (entry.id.is_some(), entry.id.unwrap_or(line.rest));
        lines
            .entry(key)
            .and_modify(|only| *only = None)
            .or_insert(Some(line));
    }
    lines
}

/// A tick on one side and a rewording on the other merge. A tick and a new blocker do not.
fn merge_line(lines: Sides<BoxLine>) -> Option<String> {
    let states = lines.map(|line| (line.mark.to_ascii_lowercase(), line.is_blocked));
    let (mark, _) = states.only_change()?;
    let written = if lines.ours.mark.eq_ignore_ascii_case(&mark) {
        lines.ours.mark
    } else {
        lines.theirs.mark
    };
    Some([written, lines.map(|line| line.rest).only_change()?].concat())
}

/// Where each branch finished some of a parent's subtasks, neither could tick the parent.
fn with_parents_in_step(merged: &Arc<Source>, sides: Sides<&TaskList>) -> String {
    let list = TaskList::parse(merged);
    let mut marks = Marks::new(&list);
    for parent in (0..list.tasks.len()).filter(|&task| !list.tree.is_leaf(task)) {
        if is_in_step(sides.ours, list.id(parent)) && is_in_step(sides.theirs, list.id(parent)) {
            marks.keep_in_step(parent);
        }
    }
    marks.into_text()
}

fn is_in_step(list: &TaskList, id: &str) -> bool {
    let Some(task) = list.find(id) else {
        return false;
    };
    list.is_ticked(task) == (list.tasks[task].status == Some(Status::Pass))
}

//! Merges `tasks.md`. Git takes changes to neighbouring lines for a conflict, so each box's line is merged by
//! itself first and written into all three sides. The text merge then sees only the other changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Merged, Sides, text};
use crate::compare::matching::{Candidate, is_renumbered};
use crate::edit::boxes::Marks;
use crate::model::{Status, TaskList};
use crate::source::{Source, Span, splice};

/// Nothing where only a text merge is safe.
pub fn merge(sources: Sides<&Arc<Source>>) -> Option<Merged<String>> {
    let lists = sources.try_map(|source| {
        Some(TaskList::parse(source)).filter(|list| list.is_sound() && !list.is_generated)
    })?;
    let candidates = lists.as_ref().map(Candidate::all_listed);
    if is_renumbered(&candidates.base, &candidates.ours)
        || is_renumbered(&candidates.base, &candidates.theirs)
    {
        return None;
    }
    let boxes = lists.as_ref().map(box_lines);
    let mut edits = Sides {
        base: Vec::new(),
        ours: Vec::new(),
        theirs: Vec::new(),
    };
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
    let texts = Sides {
        base: splice(&sources.base.text, edits.base),
        ours: splice(&sources.ours.text, edits.ours),
        theirs: splice(&sources.theirs.text, edits.theirs),
    };
    let merged = text::merge(texts.as_ref().map(String::as_str));
    if !merged.is_clean {
        return Some(merged);
    }
    Some(Merged {
        content: with_parents_in_step(&sources.ours.with_text(merged.content), lists.as_ref()),
        is_clean: true,
    })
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
    let text = &list.source.text;
    let mut lines = FxHashMap::default();
    for (entry, checkbox) in list
        .outline
        .entries
        .iter()
        .filter_map(|entry| Some((entry, entry.checkbox()?)))
    {
        let (mark, rest) = (
            &text[checkbox.span.range()],
            &text[checkbox.span.end..entry.line.end],
        );
        let line = BoxLine {
            span: Span::new(checkbox.span.start, entry.line.end),
            mark,
            rest,
            is_blocked: !entry.blockers.is_empty(),
        };
        lines
            .entry((entry.id.is_some(), entry.id.unwrap_or(rest)))
            .and_modify(|only| *only = None)
            .or_insert(Some(line));
    }
    lines
}

/// A tick on one side and a rewording on the other merge. A tick and a new blocker do not.
fn merge_line(lines: Sides<BoxLine>) -> Option<String> {
    let (mark, _) = lines
        .map(|line| (line.mark.to_ascii_lowercase(), line.is_blocked))
        .settle()?;
    let written = [lines.ours.mark, lines.theirs.mark]
        .into_iter()
        .find(|written| written.eq_ignore_ascii_case(&mark))?;
    Some([written, lines.map(|line| line.rest).settle()?].concat())
}

/// Where each branch finished some of a parent's subtasks, neither could tick the parent.
fn with_parents_in_step(merged: &Arc<Source>, sides: Sides<&TaskList>) -> String {
    let list = TaskList::parse(merged);
    let mut marks = Marks::new(&list);
    let is_in_step = |side: &TaskList, id: &str| {
        side.find(id).is_some_and(|task| {
            let is_ticked = side.is_ticked(task);
            is_ticked == (side.tasks[task].status == Some(Status::Pass))
        })
    };
    for (parent, task) in list
        .tasks
        .iter()
        .enumerate()
        .filter(|&(task, _)| !list.tree.is_leaf(task))
    {
        if is_in_step(sides.ours, task.id) && is_in_step(sides.theirs, task.id) {
            marks.keep_in_step(parent);
        }
    }
    marks.into_text()
}
